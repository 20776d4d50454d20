"""Written answers as a whole: the samples, the course's own text, labels, and part (d)."""

import json
import shutil
import textwrap
from dataclasses import replace

import pytest
from conftest import fix_seed
from written_answers import CAKE, EVERY, ONCE, PARTS, SAMPLES, STAFF, assert_all_read, hand_in, read

from harness.model.assignment import WrittenPart
from harness.written.answers import documents
from reference.cake.example import exact_totals
from reference.cake.public.layout import tidy
from reference.cake.public.lists import find_lists

EXPECTED = json.loads((SAMPLES / "expected.json").read_text())


def folder(path):
    return {file.name: file.read_bytes() for file in path.iterdir() if file.is_file()}


@pytest.mark.parametrize("name", EXPECTED)
def test_sample(name):
    expected, answers = EXPECTED[name], read(folder(SAMPLES / name))
    assert answers["a"].status == expected["a"]
    assert answers["a"].example == (expected["row"] and tuple(expected["row"]))
    assert answers["a"].settled == expected.get("settled", False)
    assert answers["a"].share == {"valid": 1, "unreadable": None}.get(expected["a"], 0)
    assert answers["c"].share == (0 if expected["a"] == "absent" else expected["c"])
    assert not answers["c"].settled
    assert answers["d"].text == (EVERY if expected["row"] else "")


def test_model_answers_verify():
    files = {name: (CAKE / name).read_bytes() for name in ("cake_picker.py", "answers.md")}
    answers = read(files, replace(ONCE, abilities={"starts": True}))
    assert answers["a"].settled
    assert [answer.share for answer in answers.values()] == [1, 1, 1]


@pytest.mark.parametrize("width", [None, 43, 71])
def test_the_course_text_handed_back_is_no_answer(width):
    text = (CAKE / "public" / "assignment.md").read_text(encoding="utf-8")
    if width:
        text = "\n".join(textwrap.fill(part, width) for part in text.split("\n\n"))
    answers = read(folder(CAKE / "public" / "starter") | {"copy.txt": text})
    assert [(a.status, a.share) for a in answers.values()] == [("absent", 0)] * 3


@pytest.mark.parametrize("name", ["starter/answers.md", "assignment.md"])
def test_answers_typed_into_the_course_text(name):
    text = (CAKE / "public" / name).read_text(encoding="utf-8").split("\n")
    typed = {"(a)": "7, 9, 6, 5, 6", "(c)": "O(n^2)", "(d)": EVERY}
    lines = [f"{line}\n{typed.get(line.lstrip('# ')[:3], '')}" for line in text]
    assert_all_read(read({"mine.md": "\n".join(line.rstrip("\n") for line in lines)}))


LABELS = [
    "({x}) ", "{x}) ", "{x}. ", "{x}.) ", "{X}: ", "{X}.\n", "[{x}] ", "{x} - ", "{X}\n",
    "Part {X}\n", "PART {X}:\n", "Part ({x}) - ", "part {x}) ", "Part {X} – ", "Part-{X}\n",
    "Q1({x}) ", "Q1{x}: ", "Q{x}. ", "1{x}) ", "1({x}) ", "1.{x} \n", "1{x} ", "2. ({x}) ",
    "Question 1, part {x}\n", "Question {X}\n======\n", "Task {x}\n", "Answer to ({x}): ",
    "Answer {x}: ", "## {x}\n", "### ({x})\n", "**{x})** ", "**Part {X}:** ", "- {x}) ",
    "**{X}**\n", "=== Part {X} ===\n", "（{x}）", "\\section*{{Part {X}}}\n", "\\item[({x})] ",
    "| {x} | ", "> ({x}) ", "For part {x}, ", "{n}. ", "{n}) ", "Q{n}: ", "Question {n}\n",
    "{i}. ", "Part {i}\n", "({r}) ", "Assignment 2 part {x}\n", "({x}) [2 marks] ",
]  # fmt: skip


@pytest.mark.parametrize("label", LABELS)
def test_labels(label):
    said = {"a": "7 9 6 5 6\nGreedy gets 18, not 19.", "c": "O(n^2)", "d": EVERY}
    text = "Ada Example 20261234\nCourse 159.271, due 12/05/2026\n\n"
    for i, (x, answer) in enumerate(said.items(), 1):
        n = "abcd".index(x) + 1
        text += label.format(x=x, X=x.upper(), n=n, i=i, r=["i", "", "iii", "iv"][n - 1])
        text += f"{answer}\n\n"
    assert_all_read(read({"report.md": text}))


@pytest.mark.parametrize(
    "files",
    [
        f"(a) 7 9 6 5 6 (b) see the code. (c) O(n^2) (d) {EVERY}",
        f"d) {EVERY}\nc) O(n^2)\na) 7 9 6 5 6",
        f"Part A\n7 9 6 5 6\na) greedy 18\nb) 19\nc) a loss\nPart C\nO(n^2)\nPart D\n{EVERY}",
        f"(a) 7 9 6 5 6\nC: 7\nH: 9\nC: 6\nH: 6\nC: 5\n(c) O(n^2)\n(d) {EVERY}",
        f"(a) 7 9 6 5 6\n(b) See the code\n(c)\nPart (b) runs in O(n^2).\n(d) {EVERY}",
        f"(a) 7 9 6 5 6\n(c) The table in part\n(b) takes O(n^2).\n(d) {EVERY}",
        f"a) 7 9 6 5 6\nc) Two steps:\n  (a) the row, O(n)\n  (b) the table, O(n^2)\nd) {EVERY}",
        f"(a) 7 9 6 5 6\n(c) O(n^2)\n(d) {EVERY}\n\nTesting\nI ran [5, 6, 7, 8, 9].",
        f"# Counterexample\n7 9 6 5 6, with 18 against 19\n# Complexity\nO(n^2)\n\n{EVERY}",
        f"Greedy fails on 7 9 6 5 6: 18 < 19.\n\nMy picker is O(n^2).\n\n{EVERY}",
        {"part_a.txt": "7 9 6 5 6", "Q1c.txt": "O(n^2)", "docs/d.md": EVERY},
        {"p.py": f'"""\n(a) 7 9 6 5 6\n\n(c) O(n^2)\n(d) {EVERY}\n"""\nc = [5, 9, 5, 5, 5]'},
        {"p.py": f"def f(:\n  '''a) 7 9 6 5 6'''\n  x = '#'  # c) O(n^2)\n  y\n#d) {EVERY}"},
        {"p.py": f"# Part (a)\nexample = [7,9,6,5,6]\n\n# c: O(n^2)\n# Part d: {EVERY}"},
        {"p.py.txt": f"# a) 7 9 6 5 6\n# c) O(n^2)\n# d) {EVERY}\nx = 1\n# [1, 5, 2, 4, 3]"},
    ],
)
def test_layouts(files):
    assert_all_read(read(files))


def test_answers_in_comments_fill_an_empty_form():
    files = folder(CAKE / "public" / "starter") | folder(SAMPLES / "in-comments")
    assert read(files)["a"].share == 1


@pytest.mark.parametrize("text", ["(a) TODO\n(c)\n(d) n/a", "", "Ada Example\n(b) see the code"])
def test_no_answer_suggests_nothing_earned(text):
    assert {(a.status, a.share, a.settled) for a in read(text).values()} == {("absent", 0, False)}


QUESTION = """Cost
Which of these is the running time of your code?

- O(1)
- O(n)
- It is not known for a list of any length
"""


@pytest.mark.parametrize(
    ("answer", "is_absent"),
    [
        *((text, True) for text in (QUESTION, f"{QUESTION}TODO", "Cost", "...", "Cost\n> ???")),
        *(
            (text, False)
            for text in ("O(1)", "It is not known for a list of any length", "[]", "∞")
        ),
        (f"{QUESTION}\nO(n)", False),
        (QUESTION.partition("- O(n)")[0], False),
    ],
)
def test_a_chosen_option_or_a_symbol_is_never_offered_a_zero(tmp_path, answer, is_absent):
    (tmp_path / "public").mkdir()
    (tmp_path / "public/assignment.md").write_text(f"## (c) {QUESTION}")
    parts = PARTS[1], WrittenPart("c", "Cost", 1)
    found = read(f"(c) {answer}", assignment=replace(STAFF, folder=tmp_path, parts=parts, fixed=()))
    assert (found["c"].share, found["c"].text) == ((0, "") if is_absent else (None, answer.strip()))


def test_an_answer_typed_as_a_heading_is_shown_not_zeroed():
    form = (CAKE / "public/starter/answers.md").read_text(encoding="utf-8")
    answers = read({"answers.md": f"{form}# It has n openings."})
    assert [(a.text, a.share) for a in answers.values()] == [
        ("", 0),
        ("", 0),
        ("# It has n openings.", None),
    ]


def test_text_that_cannot_be_placed_is_shown_not_zeroed():
    answers = read("Greedy uncovers big pieces. Doubling the cake takes four times as long.")
    assert {(a.status, a.share) for a in answers.values()} == {("unclear", None)}


def test_a_part_with_no_judge_is_shown():
    plain = replace(STAFF, parts=(replace(PARTS[1], label="a"), WrittenPart("b", "", 1)))
    answer = read("b) Leave a multiple of 4.", assignment=plain)["b"]
    assert (answer.text, answer.share) == ("Leave a multiple of 4.", None)


@pytest.mark.parametrize(
    ("text", "starts", "share"),
    [
        (EVERY, True, 1),
        (EVERY, False, None),
        (EVERY, None, None),
        ("The computer would try each first piece and pick the best result.", True, 1),
        ("Nothing changes.", True, None),
        ("Trying every first piece for the best is too slow, so pick at random.", True, None),
        ("Trying every opening to find the best is pointless. Take piece 0.", True, None),
        ("Rather than check each piece for the best, it opens in the middle.", True, None),
        ("A friend said to try every piece and keep the best. Nonsense.", True, None),
        ("Try every piece and keep the best?", True, None),
        ("Check every piece and take the thickest, which is best.", True, None),
    ],
)
def test_starting_is_suggested_only_where_words_and_code_agree(text, starts, share):
    findings = replace(ONCE, abilities={} if starts is None else {"starts": starts})
    answer = read(f"(d) {text}", findings)["d"]
    assert (answer.text, answer.share, answer.settled) == (text, share, False)
    assert ("opened with a best piece" in answer.evidence) == bool(starts)


def test_a_failing_judge_holds_its_part():
    broken = replace(STAFF, parts=(replace(PARTS[0], judge=lambda *_: 1 / 0), PARTS[1]))
    answer = read("a) Mine.", assignment=broken)["a"]
    assert (answer.status, answer.text, answer.share) == ("marker-error", "Mine.", None)


def test_the_kit_handed_in_whole_is_not_the_students_writing():
    theirs = {"kit/check.py": "", "kit/answers.md": "(a) 7 9 6 5 6"}
    ours = {"kit/lib/harness/written/x.py": "", "kit/lib/other/y.py": "# (a) 5 9 5 5 5\n# (d) x"}
    answers = read(theirs | ours)
    assert (answers["a"].share, answers["d"].status) == (1, "absent")


def test_only_like_answers_share_a_group():
    def group(text):
        return read(f"(d) {text}")["d"].group

    assert group(EVERY) == group(f"**{EVERY.upper()}**".replace(" ", "  ")) != ""
    assert group("It takes n/2 more.") != group("It takes n*2 more.")
    assert group("See my code.") == ""
    assert group("It is *not* __so__.") == group("it is not `so`")
    texts = (
        "2 ** n",
        "2 * n",
        "2 n",
        "(n-1)*(n)*2",
        "(n-1)**(n)**2",
        "__init__ of x_1",
        "init of x1",
    )
    assert len({group(text) for text in texts}) == len(texts)


def test_documents_are_what_a_tutor_may_open():
    wanted = ["a.ipynb", "answers.pdf", "notes.pages", "scans/IMG_1.JPG"]
    others = ["p.py", ".DS_Store", "__MACOSX/._a.pdf", "~$answers.docx", "requirements.txt"]
    assert documents(hand_in(dict.fromkeys(wanted + others, b"x"))) == wanted


def test_the_real_command_settles_and_suggests_only_what_is_safe(grade, tmp_path):
    for name in ("whole-cake", "depends-on-tie", "plausible-but-wrong", "scan"):
        shutil.copytree(SAMPLES / name, tmp_path / "class" / name)
    model = (CAKE / "cake_picker.py").read_text()
    summing = model.replace("totals[first] - min", "sum((pieces * 2)[first : first + count]) - min")
    rejected = "Trying every first piece and keeping the best takes too long, so any will do."
    for name, code, a, d in [
        ("false-story", summing, "7 9 6 5 6. Greedy gets 17 and the table gets 22.", rejected),
        ("guesses", model, "5 5 5\n6 7 8\n7 9 6 5 6\n5 9 5", EVERY),
    ]:
        (home := tmp_path / "class" / name).mkdir()
        (home / "cake_picker.py").write_text(code)
        (home / "answers.txt").write_text(f"(a) {a}\n(c) O(n^2)\n(d) {d}")
    fix_seed(tmp_path)
    assert grade("class", "--jobs", "1", cwd=tmp_path).returncode == 0
    results = json.loads((tmp_path / "reports" / "results.json").read_text())["submissions"]
    parts = {row["id"]: row["parts"] for row in results}
    assert {
        id: [(of[x]["mark"], of[x]["suggested"]) for x in "ac"] for id, of in parts.items()
    } == {
        "whole-cake": [(2, 2), (None, 1)],
        "depends-on-tie": [(None, 2), (None, 1)],
        "plausible-but-wrong": [(None, 0), (None, 1)],
        "scan": [(None, None), (None, None)],
        "false-story": [(None, None), (None, 0)],
        "guesses": [(None, None), (None, 1)],
    }
    assert [parts[id]["d"]["suggested"] for id in ("false-story", "guesses")] == [None, 1]


def test_the_students_files_give_no_example_away():
    for path in [*(CAKE / "public").glob("*.*"), *(CAKE / "public" / "starter").glob("*.*")]:
        text = path.read_text(encoding="utf-8")
        for row in (listed.numbers for listed in find_lists(tidy(text))):
            assert len(row) != 5 or not exact_totals(row).beats_greedy, path


def test_the_points_beside_a_label_are_not_part_of_the_answer():
    answers = read("Question 1c (1 mark)\nO(n^2)\n(d) [0.5 points]: Try each.")
    assert (answers["c"].text, answers["d"].text) == ("O(n^2)", "Try each.")
