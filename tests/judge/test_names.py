"""Mistakes are named by their mends, which are those that a teacher would show."""

from functools import reduce

import pytest
from conftest import write_files
from courses import Course

PEAKS = """
def peaks(xs):
    out = []
    for x in xs:
        keep = True
        for y in out:
            if y > x:
                keep = False
        if keep:
            out.append(x)
    return out
"""
LOWS = "def lows(xs):\n    return [-p for p in peaks([-x for x in xs])]\n"
MEAN = "count = int(input())\nprint(sum(int(input()) for _ in range(count)) // count)\n"
TALLY = """
def tally(text):
    counts = {}
    for word in text.lower().split():
        counts[word] = counts.get(word, 0) + 1
    return counts
"""
WEEK = {
    "tally.py": TALLY,
    "quiet.py": "def quiet(text):\n    return ''.join(letter.casefold() for letter in text)\n",
    "peaks.py": PEAKS + LOWS,
    "mean.py": MEAN,
    "public/starter/peaks.py": "def peaks(xs):\n    pass\n",
    "assignment.py": """
        from harness import Assignment, Calls, CodePart, Program

        def lists(rng, size):
            while True:
                yield (rng.choices(range(-9, 9), k=size),)

        def inputs(rng, size):
            while size:
                yield "".join(f"{n}\\n" for n in [size, *rng.choices(range(99), k=size)])

        def texts(rng, size):
            while True:
                yield (" ".join(rng.choices(["to", "To", "be", "or"], k=size)),)

        ASSIGNMENT = Assignment("week", "A week", [
            CodePart("peaks", "", Calls("peaks.py", "peaks", lists), 4),
            CodePart("lows", "", Calls("peaks.py", "lows", lists), 4),
            CodePart("mean", "", Program("mean.py", inputs), 4),
            CodePart("tally", "", Calls("tally.py", "tally", texts), 4),
            CodePart("quiet", "", Calls("quiet.py", "quiet", texts), 4),
        ])
    """,
}
KEEP, LOOP = "        keep = True\n", "    for x in xs:\n"
# What is put in place of part of the model, then the name, and the lines that its mend adds.
SLIPS = {
    "square-brackets": (("append(x)", "append[x]"), "wrong-brackets", ["out.append(x)"]),
    "none": (("out.append", "out = out.append"), "in-place-gives-none", ["out.append(x)"]),
    "flag": ((LOOP + KEEP, KEEP[4:] + LOOP), "not-reset", ["keep = True"]),
    "ties": (("y > x", "y >= x"), "equal-values", ["if y > x:"]),
    "early": (("    return", "        return"), "returns-inside-loop", ["return out"]),
    "too-soon": (("    return out", "    return xs\n    return out"), "returns-too-soon", []),
    # The empty list runs the last line, so this `return` keeps no line from running.
    "not-too-soon": (
        ("append(x)\n", "insert(0, x)\n    if out:\n        out.reverse()\n        return xs\n"),
        "wrong-result",
        [],
    ),
    "empty-inside": (
        (
            f"{LOOP}{KEEP}",
            f"{LOOP}        if xs == []:\n            return []\n{KEEP}",
            "\n    return out",
            "\n        last = out\n    return last",
        ),
        "check-inside-loop",
        ["if xs == []:", "return []"],
    ),
    "brackets": (("out.append(x)", "out += (x)"), "item-or-list", ["out += [x]"]),
    "prints": (("return out", "print(out)"), "print-or-return", ["return out"]),
    # `x < -9` and the like would pass too.
    "special": (
        (KEEP, f"        if x < 0:\n            continue\n{KEEP}"),
        "extra-special-case",
        [],
    ),
    "in-a-test": (("if keep:", "if keep and x != 3:"), "extra-condition", ["if keep:"]),
    "shadows": (
        (
            "def peaks(xs)",
            "def peaks(xs):\n    scan = scan(xs, 1)\n    return scan\ndef scan(xs, _)",
        ),
        "name-reused",
        ["my_scan = scan(xs, 1)", "return my_scan"],
    ),
    # `global out` would pass every first call.
    "outside": (
        (
            PEAKS,
            "out = []\n" + PEAKS.replace("    out = []\n", "").replace(".append(x)", " += [x]"),
        ),
        "used-before-set",
        ["out = []"],
    ),
}
NEW_KEY, NOT_LOWER = ("= counts.get(word, 0) +", "+="), (".lower()", "")
# The changes to the model, and the name of the one that shows first.
TALLIES = {
    "new-key": ([NEW_KEY], "key-not-started"),
    "capitals": ([NOT_LOWER], "letter-case"),
    "characters": ([NOT_LOWER, (".split()", "")], "characters-for-words"),
    # No answer shows what the other edits do, until what was built is returned.
    "unreturned": ([NEW_KEY, NOT_LOWER, ("return counts", "return text")], "wrong-result"),
}
NO_WORK = {
    "renames": "result = text\n    return result",
    "copies": "out = ''\n    for letter in text:\n        out += letter\n    return out",
}
# Until it returns something, no answer shows what the other two edits do.
THREE_SLIPS = (PEAKS + LOWS).replace("y > x", "y < x").replace("return ", "")


def changed(text, old, new, *more):
    return changed(text.replace(old, new), *more) if more else text.replace(old, new)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("names"))
    write_files(course.home / "week", WEEK)
    for id, (change, _, _) in SLIPS.items():
        write_files(course.home / "class" / id, {"peaks.py": changed(PEAKS, *change)})
    roomy = PEAKS.replace("append(x)", "insert(x, x)")
    course.write("class/roomy/peaks.py", roomy.replace(LOOP, f"    room = 500\n{LOOP}"))
    course.write("class/three/peaks.py", THREE_SLIPS)
    course.write("class/borrows/peaks.py", f"{PEAKS}def lows(xs):\n    return peaks(xs)\n")
    course.write("class/reads/mean.py", MEAN.replace("range(count)", "range(count + 1)"))
    for id, (changes, _) in TALLIES.items():
        text = reduce(lambda text, change: text.replace(*change), changes, TALLY)
        course.write(f"class/{id}/tally.py", text)
    for id, body in NO_WORK.items():
        course.write(f"class/{id}/quiet.py", f"def quiet(text):\n    {body}\n")
    course.configure("assignment: week")
    course.run("class")
    return course


@pytest.mark.parametrize("id", NO_WORK)
def test_no_mend_is_the_whole_solution(course, id):
    part = course.results[id]["parts"]["quiet"]
    assert (part["mend"], part["mark"]) == (None, None)


@pytest.mark.parametrize("id", TALLIES)
def test_mistakes_with_text_and_dictionaries_are_mended_together(course, id):
    part = course.results[id]["parts"]["tally"]
    changes, label = TALLIES[id]
    assert (part["diagnosis"], part["mend"]["edits"]) == (label, len(changes))
    assert part["mark"] == (3 if len(changes) == 1 else 2)


@pytest.mark.parametrize("id", SLIPS)
def test_the_name_and_the_mend_are_a_teachers(course, id):
    part = course.results[id]["parts"]["peaks"]
    added = [line[1:].strip() for line in part["mend"]["diff"].split("\n")[2:] if line[:1] == "+"]
    assert (part["diagnosis"], added, part["mend"]["edits"], part["mark"]) == (*SLIPS[id][1:], 1, 3)


def test_no_mend_puts_in_a_variable_that_is_only_large_enough(course):
    mend = course.results["roomy"]["parts"]["peaks"]["mend"]
    assert not mend or "insert(room" not in mend["diff"]


def test_a_part_is_mended_with_the_edits_of_a_part_that_it_calls(course):
    parts = course.results["three"]["parts"]
    assert [parts[label]["mend"]["edits"] for label in ("peaks", "lows")] == [2, 3]
    assert set(parts["peaks"]["mend"]["lines"]) < set(parts["lows"]["mend"]["lines"])


def test_no_mend_spoils_a_function_that_passed_its_own_part(course):
    """`y < x` in `peaks` would put `lows` right."""
    parts = course.results["borrows"]["parts"]
    assert (parts["peaks"]["verdict"], parts["lows"]["mend"]) == ("correct", None)


def test_the_page_teaches(course):
    assert "change the list, and return None" in course.read("reports/students/none.html")


def test_a_program_that_reads_too_much_is_told_so(course):
    page = course.read("reports/students/reads.html")
    assert course.results["reads"]["parts"]["mean"]["diagnosis"] == "asks-for-input"
    assert "reads more input than there is" in page and "keyboard" not in page


def test_a_share_for_returning_nothing_covers_each_way_of_doing_so(course, tmp_path):
    course = course.copy(tmp_path)
    shares = "{returns-nothing: 25%, equal-values: 50%}"
    course.configure(f"assignment: week\nrubric:\n  week:\n    peaks:\n      causes: {shares}")
    course.run("class")
    marks = course.marks("peaks")
    assert (marks["prints"], marks["ties"], marks["flag"]) == (1, 2, 3)
