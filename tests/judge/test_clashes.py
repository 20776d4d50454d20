"""The search for a mend knows the types that a run has shown, and the answers that are due."""

import ast

import pytest
from conftest import results_in, run_grade, write_files
from courses import Course
from hypothesis import given
from hypothesis import strategies as st

from harness.judge.mends.clashes import Checker
from harness.judge.mends.ranking import ranked_edits
from harness.judge.mends.trials import Trial
from harness.model.runs import Due
from harness.model.samples import agree, merged, sample

VALUES = {"n": 7, "word": "to", "words": ["to", "be"], "pairs": [("Bo", 3)], "ages": {"Bo": 3}}
TYPES = {name: sample(value) for name, value in VALUES.items()}
PLAIN = st.integers() | st.text(max_size=2) | st.booleans() | st.none()
DATA = st.recursive(
    PLAIN,
    lambda inner: st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(PLAIN, inner),
    max_leaves=12,
)


@given(DATA, DATA)
def test_what_two_samples_have_in_common_agrees_with_itself_and_is_a_sample(one, other):
    common = merged(sample(one), sample(other))
    assert agree(common, common) and sample(common) == common
    assert merged(sample(one), sample(one)) == sample(one)


def test_a_sample_runs_none_of_the_values_own_code():
    class Loud(list):
        def __iter__(self):
            raise AssertionError("it was called")

    assert sample([Loud([1])]) == []


@pytest.mark.parametrize(
    "line",
    [
        *("word + n", "word + str(n)", "words[n / 7]", "words[n // 7]", "words[word]", "n[0]"),
        *("pairs[0][1] > n", "pairs[0][0] > n", "pairs[0] > n", "len(n)", "len(word) > n"),
        *("ages['Bo'] + n", "ages['Bo'] + word", "word.append(n)", "words.append(word)"),
        *("' '.join(words)", "' '.join(pairs)", "range(words)", "words += n", "words += word"),
        *("'%d' % n", "word * n", "sum(words)", "-word", "words[:word]", "max(pairs)[1] + n"),
    ],
)
def test_a_line_has_a_clash_just_when_python_raises_an_error_about_types(line):
    try:
        exec(line, ast.literal_eval(repr(VALUES)))
        raises = False
    except (TypeError, AttributeError):
        raises = True
    assert Checker(TYPES, [], []).count(line) == raises


@pytest.mark.parametrize(
    ("line", "clashes"),
    [
        ("if word == n:", True),  # never true
        ("elif n in words:", True),
        ("while word in words:  # so far", False),
        ("return words", False),
        ("return pairs", True),
        ("return None", True),
        ("return other", False),
        ("out.append(n)", True),
        ("out.append(word)", False),
        ("out = [word,", False),
    ],
)
def test_a_value_that_is_of_no_use_in_its_place_is_a_clash(line, clashes):
    assert Checker(TYPES, [sample(["a"])], ["out"]).count(line) == clashes


@pytest.mark.parametrize(
    "line", ["word = word" + ".replace('a', 'b')" * 60, "n = 9 ** 9 ** 9 ** 9", "word * 10**12"]
)
def test_no_line_makes_much_work(line):
    assert Checker(TYPES, [], []).count(line) == 0


def test_no_edit_is_tried_that_would_bring_a_clash():
    text = "def f(word, n):\n    return word * n\n"

    def versions(**facts):
        results = {0: Trial(False, 1, lines=frozenset({2}), **facts)}
        return {each.apply(text) for each in ranked_edits(text, results, [0], (), is_last=False)}

    known = versions(types={("f", "word"): "1", ("f", "n"): 1}, call=Due("f", ("a", 2), "a"))
    assert text.replace("* n", "* (n - 1)") in known
    assert text.replace("*", "+") in versions() - known


MODELS = {
    "digits": "return [int(each) for each in str(n)]",
    "spelt": "return '-'.join(str(n))",
}
ASSIGNMENT = """
    from harness import Assignment, Calls, CodePart

    def numbers(rng, size):
        while True:
            yield (rng.randrange(10**size),)

    ASSIGNMENT = Assignment("week", "", [
        CodePart(name, "", Calls("work.py", name, numbers), 4) for name in ("digits", "spelt")
    ])
"""
ATTEMPTS = {
    "letters": "out = []\nfor each in str(n):\n    out.append(each)\nreturn out",
    "zero": "out = []\nwhile n > 0:\n    out.insert(0, n % 10)\n    n = n // 10\nreturn out",
    "endless": "text = str(n)\nout = text[0]\ni = 1\nwhile i < len(text):\n"
    "    out = out + '-' + text[i] + out[:0]\nreturn out",
}


def defined(**bodies):
    indented = {name: body.replace("\n", "\n    ") for name, body in bodies.items()}
    return {"work.py": "".join(f"def {name}(n):\n    {indented[name]}\n" for name in bodies)}


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    home = tmp_path_factory.mktemp("clashes")
    write_files(home / "week", {**defined(**MODELS), "assignment.py": ASSIGNMENT})
    for id, body in ATTEMPTS.items():
        part = "spelt" if id == "endless" else "digits"
        write_files(home / "class" / id, defined(**MODELS | {part: body}))
    Course(home).configure()
    done = run_grade("class", "--assignment", "week", "--jobs", 1, cwd=home)
    assert done.returncode == 0, done.stderr
    return {id: result["parts"] for id, result in results_in(home / "reports").items()}


@pytest.mark.parametrize(
    ("id", "part", "label", "added"),
    [
        ("letters", "digits", "text-for-number", ["out.append(int(each))"]),
        ("zero", "digits", "smallest-input", ["if n == 0:", "return [0]"]),
        ("endless", "spelt", "loop-never-advances", ["i += 1"]),
    ],
)
def test_the_mend_fits_what_the_run_showed(parts, id, part, label, added):
    found = parts[id][part]
    lines = found["mend"]["diff"].splitlines()[2:]
    assert [line[1:].strip() for line in lines if line[0] == "+"] == added
    assert found["diagnosis"] == label
