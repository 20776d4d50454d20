"""The search for a mend knows the types that a run has shown, and the answers that are due."""

import ast

import pytest
from conftest import results_in, run_grade, write_files
from courses import Course
from hypothesis import given
from hypothesis import strategies as st

from harness.judge.mends.clashes import Checker
from harness.judge.mends.facts import facts_from
from harness.judge.mends.parsed import RARE
from harness.judge.mends.ranking import ranked_edits
from harness.judge.mends.trials import Trial, without_empty_input
from harness.model.runs import Due
from harness.model.samples import agree, merged, sample
from harness.sandbox.meter import LineTracer
from harness.sandbox.types_seen import TypesSeen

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


def test_no_later_edit_is_tried_that_would_bring_a_clash():
    text = "def f(word, n):\n    return word * n\n"

    def versions(**facts):
        results = {0: Trial(False, 1, lines=frozenset({2}), **facts)}
        edits = ranked_edits(text, results, [0], (), is_last=False, is_first=False)
        return {each.apply(text) for each in edits}

    known = versions(types={("f", "word"): "1", ("f", "n"): 1}, call=Due("f", ("a", 2), "a"))
    assert text.replace("* n", "* (n - 1)") in known
    assert text.replace("*", "+") in versions() - known


def test_what_a_function_was_seen_to_return_rules_edits_out():
    source = "def f(xs): return g(xs)\ndef g(xs): return [*h(xs)]\ndef h(xs): yield 1"
    seen, tracer, names = TypesSeen(), LineTracer("/student"), {}
    exec(compile(source, "/student/f.py", "exec"), names)
    tracer.start(seen.look)
    try:
        names["f"]([1])
    finally:
        tracer.stop()
    results = {0: Trial(False, 1, types=dict(seen.samples))}
    checker = facts_from(results).checker("f", ())
    assert [checker.count(line) for line in ("g(xs) + 1", "g(xs) + xs")] == [1, 0]
    assert checker.count("for x in h(xs):") == 0  # what a generator yields is not its result


def test_an_argument_that_is_always_empty_does_not_make_an_empty_input():
    def kept(*calls):
        results = {n: Trial(False, 1, call=Due("f", call, 0)) for n, call in enumerate(calls)}
        return [*without_empty_input(results)]

    assert kept(([], [0]), ([1], [0])) == [1]
    assert kept(([2], []), ([1], [])) == [0, 1]


def test_a_late_test_for_no_items_is_moved_rather_than_written_again():
    text = "def f(xs):\n    if xs[0]:\n        return 1\n    elif not xs:\n        return 0\n"
    results = {0: Trial(False, 1, lines=frozenset({2}), call=Due("f", ([],), 0))}
    edits = ranked_edits(text, results, [0], (), is_last=False)
    (moved,) = (each for each in edits if each.mistake.label == "branch-order")
    (again,) = (each for each in edits if "if len(xs) == 0:" in each.apply(text))
    assert again.oddness == RARE > moved.oddness


MODELS = {
    "digits(n)": "return [int(each) for each in str(n)]",
    "spelt(n)": "return '-'.join(str(n))",
    "values(words)": "return [int(word) for word in words]",
    "back(words)": "return words[::-1]",
    "mirrored(words)": "return ' '.join(word[::-1] for word in words)",
    "total(xs, k)": "return sum(xs[: len(xs) - k])",
    "ordered(xs)": "xs.sort()\nreturn dict.fromkeys(xs, 0)",
    "span(xs)": "return sum(x - min(xs) for x in xs)",
}
ASSIGNMENT = """
    from harness import Assignment, Calls, CodePart

    def numbers(rng, size):
        while True:
            yield (rng.randrange(10**size),)

    def lists(rng, size):
        while True:
            yield (rng.sample(range(999), size),)

    def words(rng, size):
        return (([*map(str, xs)],) for (xs,) in lists(rng, size))

    def cuts(rng, size):
        yield [17, 40, 23], 0
        while True:
            yield rng.sample(range(999), size + 1), rng.randint(1, size + 1)

    CASES = dict(digits=numbers, spelt=numbers, total=cuts, span=lists)
    CASES |= dict.fromkeys(["values", "back", "mirrored"], words)
    TASKS = {name: Calls("work.py", name, cases) for name, cases in CASES.items()}
    TASKS["ordered"] = Calls("work.py", "ordered", lists, arguments="compared")
    ASSIGNMENT = Assignment("week", "", [CodePart(name, "", TASKS[name], 4) for name in TASKS])
"""
COPIES = "out = []\nfor word in words:\n    out.append(word)\nreturn out"
THREE_SLIPS = (
    "low = xs[0]\nfor x in xs:\n    if x > low:\n        low = x\n"
    "out = 1\nfor x in xs:\n    out += x - low\nprint(out)"
)
ATTEMPTS = {
    "ann": {
        "digits(n)": "out = []\nfor each in str(n):\n    out.append(each)\nreturn out",
        "spelt(n)": "text = str(n)\nout = text[0]\ni = 1\nwhile i < len(text):\n"
        "    out = out + '-' + text[i] + out[:0]\nreturn out",
        "values(words)": COPIES,
        "back(words)": COPIES,
        "mirrored(words)": "out = []\nfor word in words:\n    out += word[::-1]\n"
        "out = ' '.join(out)\nreturn out",
        "total(xs, k)": "kept = xs[:-k]\nout = 0\nfor x in kept:\n    out += x\nreturn out",
        "ordered(xs)": "out = {}\nfor x in sorted(xs):\n    out[x] = 0\nreturn out",
    },
    "bob": {"digits(n)": "out = []\nwhile n:\n    out.insert(0, n % 10)\n    n //= 10\nreturn out"},
    "cat": {"span(xs)": THREE_SLIPS},
}


def defined(bodies):
    indented = {head: body.replace("\n", "\n    ") for head, body in bodies.items()}
    return {"work.py": "".join(f"def {head}:\n    {indented[head]}\n" for head in bodies)}


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    home = tmp_path_factory.mktemp("clashes")
    write_files(home / "week", {**defined(MODELS), "assignment.py": ASSIGNMENT})
    for id, bodies in ATTEMPTS.items():
        write_files(home / "class" / id, defined(MODELS | bodies))
    Course(home).configure()
    done = run_grade("class", "--assignment", "week", "--jobs", 1, cwd=home)
    assert done.returncode == 0, done.stderr
    return {id: result["parts"] for id, result in results_in(home / "reports").items()}


@pytest.mark.parametrize(
    ("id", "part", "label", "added"),
    [
        ("ann", "digits", "text-for-number", ["out.append(int(each))"]),
        ("bob", "digits", "smallest-input", ["if n == 0:", "return [0]"]),
        ("ann", "spelt", "loop-never-advances", ["i += 1"]),  # which first runs out of time
        ("ann", "mirrored", "item-or-list", ["out += [word[::-1]]"]),  # `out` changes its type
    ],
)
def test_the_mend_fits_what_the_run_showed(parts, id, part, label, added):
    found = parts[id][part]
    lines = found["mend"]["diff"].splitlines()[2:]
    assert [line[1:].strip() for line in lines if line[0] == "+"] == added
    assert found["diagnosis"] == label


def test_the_empty_input_may_have_a_fourth_edit(parts):
    mend = parts["cat"]["span"]["mend"]
    added = [line[1:].strip() for line in mend["diff"].splitlines()[2:] if line[0] == "+"]
    assert added == ["if len(xs) == 0:", "return 0", "if x < low:", "out = 0", "return out"]
    assert mend["edits"] == 4 and parts["cat"]["span"]["diagnosis"] == "empty-input"


@pytest.mark.parametrize("part", ["values", "back"])
def test_no_mend_is_the_whole_task(parts, part):
    assert parts["ann"][part]["verdict"] == "wrong-answer" and not parts["ann"][part]["mend"]


def test_no_mend_spells_out_the_answer_to_one_case(parts):
    found = parts["ann"]["total"]
    assert found["verdict"] == "wrong-answer" and "80" not in str(found["mend"])


def test_a_right_answer_is_not_blamed_for_a_wrong_argument(parts):
    assert parts["ann"]["ordered"]["verdict"] == "wrong-answer"
    assert parts["ann"]["ordered"]["diagnosis"] != "wrong-entries"
