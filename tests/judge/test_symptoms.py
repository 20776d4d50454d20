"""Mistakes are named from the errors and answers of code that has no mend."""

import random
import textwrap

import pytest

from harness.judge.source import Source
from harness.judge.symptoms import by_symptom
from harness.model.evidence import Evidence
from harness.model.faults import Error, read_error
from harness.model.records import Failure
from harness.model.submission import Code
from harness.model.values import encode
from harness.sandbox.tracebacks import locate
from harness.tasks.compared.comparison import Call, Example
from reference.nim.assignment import ASSIGNMENT

FILE = "nim_player.py"
LISTS = [random.Random(n).sample(range(50), n % 7) for n in range(60)]


def named(body, model=sorted, lists=LISTS[3:7] + LISTS[10:14] * 5, hidden=False):
    """Runs the body as a function of `xs`. Every line is taken to have run."""
    text = f"def pick(xs):\n{textwrap.indent(body, '    ')}\n"
    exec(compile(text, f"stage/{FILE}", "exec"), names := {})
    calls, errors = [], []
    for xs in lists:
        example = Example(encode((xs,)), [encode(model(xs))], len(xs), 0)
        try:
            sent, error = encode(names["pick"](list(xs))), Error()
        except Exception as raised:
            error = read_error(vars(locate(raised, "stage")), hidden)
            sent = {"raised": [[error.name], vars(error)]}
        calls.append(Call(example, 0, [sent] == example.key, sent, True))
        errors += [] if calls[-1].right else [error]
    shown = next(call for call in calls if not call.right)
    source = Source(ASSIGNMENT, ASSIGNMENT.code_parts[0], Code({FILE: text.encode()}))
    evidence = Evidence(calls, Failure(""), source.syntax, shown=shown)
    mistake = by_symptom(evidence, source, errors[0], lambda: [(FILE, n) for n in range(9)])
    return mistake and mistake.label


@pytest.mark.parametrize(
    ("body", "label"),
    [
        ("return ys", "undefined-name"),
        ("n += 1", "used-before-set"),
        ("return xs.sort()[0]", "none-as-value"),
        ("tuple(xs).append(1)", "changes-immutable"),
        ("tuple(xs)[0] = 1", "changes-immutable"),
        ("xs.push(1)", "no-such-method"),
        ("xs.append[1]", "wrong-brackets"),
        ("xs(1)", "wrong-brackets"),
        ("xs.pop + 1", "not-called"),
        ("pick()", "wrong-arguments"),
        ("xs.append(1, 2)", "wrong-arguments"),
        ("xs[0][0]", "not-a-sequence"),
        ("xs[len(xs) / 2]", "not-a-whole-number"),
        ("xs + 1", "mixed-types"),
        ("xs[len(xs)]", "index-out-of-range"),
        ("xs.remove(-1)", "item-not-there"),
        ("a, b = xs", "wrong-unpacking"),
        ("1 / (len(xs) - 3)", "divides-by-zero"),
        ("for x in (s := set(xs)):\n    s.remove(x)", "changed-while-looping"),
        ("for x in xs:\n    xs.remove(x)\nreturn xs", "changed-while-looping"),
        ("return tuple(sorted(xs))", "wrong-type"),
        ("return [1]", "same-answer"),
        ("return sorted(xs)[::-1]", "reversed-order"),
        ("return xs", "wrong-order"),
        ("return xs[1:]", "loses-items"),
        ("return xs + xs", "extra-items"),
        ("max(xs[:0])", "nothing-to-choose-from"),
        ("int(str(xs))", "not-a-number"),
        ("{xs: 1}", "list-as-key"),
        ("''.join(xs)", "number-for-text"),
        ("''.join([xs])", None),
        ("return [str(x) for x in sorted(xs)]", "wrong-item-type"),
        ("return [[x] for x in sorted(xs)]", "wrong-item-type"),
        ("return xs[1:] if len(xs) < 6 else [-1]", "loses-items"),  # as most of its answers do
        ("return xs[1:] if len(xs) < 4 else [-1]", None),
        ("raise KeyError(1)", None),  # the student's own
        ("return [x + 1 for x in xs]", None),
        ("for x in xs:\n    xs.remove(x)\n    break\nreturn [-1, *xs]", None),
    ],
)
def test_the_name_fits_what_the_code_did(body, label):
    assert named(body) == label


def test_numbers_and_truth_values():
    assert named("return len(xs) + 1", len) == "off-by-one"
    assert named("return len(xs) > 4", lambda xs: len(xs) <= 4) == "opposite-test"


@pytest.mark.parametrize(
    ("body", "model", "label"),
    [
        ("return sum(xs + xs[3:])", sum, "answer-too-high"),
        ("return sum(xs[:3])", sum, "answer-too-low"),
        ("return max(xs)", sum, None),  # it is never right
        ("return 99", lambda xs: sum(xs) % 200, "same-answer"),
        ("return len(xs) > 3", lambda xs: len(xs) > 5, "accepts-too-much"),
        ("return len(xs) > 5", lambda xs: len(xs) > 3, "rejects-too-much"),
        ("return len(xs) in (3, 6)", lambda xs: len(xs) > 4, None),
        ("return dict.fromkeys(xs, 0)", lambda xs: dict.fromkeys(xs, 1), "wrong-entries"),
        ("return dict.fromkeys(xs[1:], 1)", lambda xs: dict.fromkeys(xs, 1), "loses-items"),
    ],
)
def test_answers_that_all_err_in_one_way(body, model, label):
    assert named(body, model) == label


def test_being_empty_is_blamed_only_if_that_is_what_matters():
    assert named("return [xs[0]]", lists=LISTS) == "empty-input"
    assert named("return sorted(xs) or 0", lists=LISTS) == "empty-input"
    assert named("xs[len(xs)]", lists=LISTS) == "index-out-of-range"
    assert named("return ys", lists=LISTS) == "undefined-name"


def test_nothing_is_named_from_a_hidden_tests_error():
    assert named("xs.remove(-1)", hidden=True) is None


@pytest.mark.parametrize(
    ("body", "label"),
    [("return str(xs).upper() + 'A'", "wrong-capitals"), ("return str(xs)", "loses-items")],
)
def test_text_is_looked_at_as_a_list_is(body, label):
    assert named(body, model=lambda xs: f"{xs}a") == label


@pytest.mark.parametrize(
    ("body", "label"),
    [
        ("return sum(set(xs))", "repeated-items"),
        ("return sum(map(abs, xs))", "negative-numbers"),
        ("return sum(xs[:4])", None),  # the longer lists have more repeats and negatives too
    ],
)
def test_a_kind_of_input_is_blamed_only_beyond_chance(body, label):
    lists = [random.Random(n).choices(range(-3, 15), k=1 + n % 7) for n in range(300)]
    assert named(body, model=sum, lists=lists) == label
