"""Reads written answers to Piece of Cake, without marking any code."""

from dataclasses import replace

from conftest import ROOT

from harness.model.records import Findings, Growth
from harness.model.submission import Code, Submission
from harness.written.answers import read_answers
from reference.cake.assignment import ASSIGNMENT

CAKE = ROOT / "reference" / "cake"
SAMPLES = ROOT / "tests" / "samples" / "answers"
STAFF = replace(ASSIGNMENT, folder=CAKE)
PARTS = STAFF.parts
EACH_MOVE = Findings("optimal", "", growth=Growth("polynomial", (), 1.9, repeats=True))
ONCE = Findings("optimal", "", growth=Growth("polynomial", (), 1.95, repeats=False))
ROW = (7, 9, 6, 5, 6)
EVERY = "Try every piece as the first one, solve the rest as before and keep the best."


def hand_in(files):
    files = {"answers.txt": files} if isinstance(files, str) else files
    data = {name: v.encode() if isinstance(v, str) else v for name, v in files.items()}
    code = {name: source for name, source in data.items() if name.endswith(".py")}
    return Submission("s1", "s1", data, {"cake_picker.py": Code(code)})


def read(files, findings=EACH_MOVE, assignment=STAFF):
    return read_answers(hand_in(files), assignment, {assignment.code_parts[0].label: findings})


def assert_all_read(answers):
    assert (answers["a"].share, answers["a"].example) == (1, ROW), answers["a"]
    assert answers["c"].share == 1, answers["c"]
    assert " ".join(answers["d"].text.split()).strip("| ") == EVERY, answers["d"]
