"""The file of tutors' marks: nothing is lost, and a mark counts only for its own work."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from harness.marking.tutor import Change, Class, Overtaken, TutorMarks
from harness.marking.tutor_file import Given
from harness.model.errors import UserError
from harness.model.records import Answer, Findings, Record

STARTER = "def pick():\n    return 0\n"


def hand_in(id, work, name=None):
    """`work` is "starter", "empty", or any other word for the student's own code."""
    code = {} if work == "empty" else {"a.py": STARTER if work == "starter" else f"x = {work!r}"}
    findings = {"b": Findings("suboptimal", "")}
    return Record(id, name or id, work, findings, {"d": Answer("absent", "")}, code)


def plain(works):
    return [hand_in(f"s{n}", work) for n, work in enumerate(works.split(), 1) if work != "-"]


@pytest.fixture
def store(tmp_path):
    starter = tmp_path / "starter"
    starter.mkdir()
    (starter / "a.py").write_text(STARTER)

    def open_store(records, reports="ours", cohort=None, assignment="cake", file="m.json"):
        return TutorMarks(tmp_path / file, Class(assignment, cohort, reports, records, starter))

    return open_store


def give(marks, records, value=1, comment="", part="d"):
    marks.save(
        [
            Change(r.id, part, marks.given(r.id).get(part), Given(value, 2, r.digest, comment))
            for r in records
        ]
    )


def values(marks, records):
    return [given.value if (given := marks.given(r.id).get("d")) else None for r in records]


@pytest.mark.parametrize(
    ("before", "after", "setting", "outcome"),
    [
        ("a", hand_in("s1", "a"), {}, "counts"),
        ("a", hand_in("s1", "a"), {"reports": "other"}, "counts"),
        ("a", hand_in("s1", "b"), {}, "earlier"),
        ("a", hand_in("s1", "a", "Ada"), {}, "earlier"),
        ("a", hand_in("s9", "a"), {}, "earlier"),
        ("a", hand_in("s1", "a"), {"cohort": "2027"}, "earlier"),
        ("a", hand_in("s1", "a"), {"assignment": "nim"}, "kept"),
        ("a", hand_in("s9", "b"), {}, "kept"),
        ("starter", hand_in("s1", "starter"), {}, "counts"),
        ("starter", hand_in("s1", "starter"), {"reports": "other"}, "earlier"),
        ("empty", hand_in("s1", "empty"), {"reports": "other"}, "earlier"),
        ("empty", hand_in("s9", "empty"), {}, "kept"),
    ],
)
def test_a_mark_counts_only_for_the_work_it_was_given_for(store, before, after, setting, outcome):
    give(store(plain(before)), plain(before))
    marks = store([after], **setting)
    assert bool(marks.given(after.id)) == (outcome == "counts")
    assert bool(marks.earlier(after.id)) == bool(marks.notices) == (outcome == "earlier")
    give(marks, [after], 2)
    assert values(store([after], **setting), [after]) == [2]
    assert values(store(plain(before)), plain(before)) == [2 if outcome == "counts" else 1]


@pytest.mark.parametrize(("before", "after"), [("a", "a"), ("a", "b"), ("starter", "starter")])
def test_a_mark_is_offered_when_the_name_it_was_given_to_becomes_the_id(store, before, after):
    old = [hand_in("101", before, "N0123"), hand_in("102", before, "N0124")]
    give(store(old), old[:1], 1)
    give(store(old), old[1:], 2)
    marks = store([hand_in("N0123", after, "Ann Lee")])
    assert (marks.given("N0123"), marks.earlier("N0123")["d"].value) == ({}, 1)


def test_a_classmates_mark_is_not_offered_for_the_same_files(store):
    records = plain("a a")
    give(store(records), records[:1])
    assert store(records).earlier("s2") == {}


def test_the_earlier_mark_is_the_students_own_latest(store):
    for value, record in enumerate(
        [hand_in("s1", "a"), hand_in("s1", "b"), hand_in("s1", "c", "Al")]
    ):
        give(store([record]), [record], value)
    assert store(plain("z")).earlier("s1")["d"].value == 1


def test_two_tabs_merge_and_a_stale_one_is_refused(store):
    records = plain("a b")
    one, two = store(records), store(records)
    give(one, records[:1], 2)
    with pytest.raises(Overtaken):
        give(two, records, 0)
    give(two, records[1:], 1)
    assert values(store(records), records) == [2, 1]


def test_a_tab_left_open_on_another_class_is_refused(store):
    with pytest.raises(Overtaken):
        give(store(plain("x y")), plain("a"))


WRITER = """
import sys
from pathlib import Path
from test_tutor_store import Class, TutorMarks, give, plain
records = plain("a b c d")
marks = TutorMarks(Path("m.json"), Class("cake", None, "ours", records, Path("starter")))
for n in range(int(sys.argv[2])):
    give(marks, records[:1], part=f"{sys.argv[1]}{n}")
    print(n, flush=True)
"""


def test_racing_and_killed_writers_lose_nothing(store, tmp_path):
    records = plain("a b c d")

    def start(name, count):
        env = os.environ | {"PYTHONPATH": str(Path(__file__).parent)}
        command = [sys.executable, "-c", WRITER, name, str(count)]
        return subprocess.Popen(command, cwd=tmp_path, env=env, stdout=subprocess.PIPE, text=True)

    with start("p", 15) as one, start("q", 15) as two, start("r", 2000) as doomed:
        saved = [f"r{doomed.stdout.readline().strip()}" for _ in range(5)]
        time.sleep(0.01)
        doomed.kill()
        assert (one.wait(60), two.wait(60)) == (0, 0)
    saved += [f"{name}{n}" for name in "pq" for n in range(15)]
    assert set(saved) <= store(records).given("s1").keys()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:-20], "damaged"),
        (lambda text: "", "damaged"),
        (lambda text: "[]", "damaged"),
        (lambda text: text.replace('"format": 2', '"format": 3'), "Upgrade"),
        (lambda text: text.replace('"value": 1', '"value": 7'), "more than its 2 points"),
        (lambda text: text.replace('"value": 1', '"value": -1'), "value"),
        (lambda text: text.replace('"value"', '"coment": "x", "value"'), "coment"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_and_left_alone(store, tmp_path, damage, cause):
    records, path = plain("a b"), tmp_path / "m.json"
    marks = store(records)
    give(marks, records)
    path.write_text(text := damage(path.read_text()))
    for action in lambda: store(records), lambda: give(marks, records, 2):
        with pytest.raises(UserError, match=cause):
            action()
    assert path.read_text() == text


def test_the_file_is_readable_and_survives_notepad(store, tmp_path):
    records, path = plain("a"), tmp_path / "m.json"
    give(store(records), records, comment="Très bien")
    text = path.read_text("utf-8")
    assert '"comment": "Très bien"' in text
    path.write_text(text, "utf-8-sig", newline="\r\n")
    assert store(records).given("s1")["d"].comment == "Très bien"


def test_shares_of_one_download_combine_and_disagreements_last(store, tmp_path):
    records = plain("a b c d")
    ours, theirs = store(records), store(records, "elsewhere", file="theirs.json")
    give(ours, records[:3])
    give(theirs, records[1:2], comment="Agreed")
    give(theirs, records[2:], 2)
    for _ in range(2):
        ours.combine([tmp_path / "theirs.json"])
    marks = store(records)
    assert values(marks, records) == [1, 1, 1, 2]
    assert marks.given("s2")["d"].comment == "Agreed"
    (notice,) = marks.notices
    assert "s3 (d): 1/2 counts for now, against 2/2." in notice
    give(marks, records[2:3], 2)
    assert store(records).notices == ()


def test_separate_folders_combine(store, tmp_path):
    first, second, whole = plain("a b"), plain("- - c d"), plain("a b c d")
    give(store(first), first)
    give(store(second, "theirs", file="theirs.json"), second, 2)
    store(first).combine([tmp_path / "theirs.json"])
    assert values(store(whole), whole) == [1, 1, 2, 2]
