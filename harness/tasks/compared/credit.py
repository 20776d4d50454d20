"""What partial credit rests on: how code did on each kind of case, beside what takes no work."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from harness.model.groups import grouped
from harness.model.records import BY_CHANCE, Kind, Score
from harness.model.runs import Case
from harness.tasks.compared import answers
from harness.tasks.compared.comparison import Example

ONE_ANSWER = 0.25  # the most that a kind with a single answer is worth, beside kinds with many


def score(examples: Sequence[Example], right: Mapping[Case, bool]) -> Score:
    """`right` holds the cases that were tried."""
    by_kind = grouped((each.kind, each) for each in examples)
    kinds = tuple(
        Kind(
            name,
            share,
            right=sum(right.get(each, False) for each in by_kind[name]),
            tried=sum(each in right for each in by_kind[name]),
            free=_has_one_answer(by_kind[name]) or by_kind[name][0].kind_is_free,
        )
        for name, share in _shares(by_kind).items()
    )
    baseline = worth(examples, {each for each in examples if each.free})
    bug = [right[each] for each in examples if each.shows_bug and each in right]
    keeps_bug = bool(bug) and sum(bug) <= BY_CHANCE * len(bug)
    return Score(sum(right.values()), len(right), baseline, kinds, keeps_bug)


def worth(examples: Sequence[Example], right: Collection[Example]) -> float:
    """From 0 to 1: the score of code that gets just those cases right."""
    by_kind, counts = grouped((e.kind, e) for e in examples), Counter(e.kind for e in right)
    return sum(
        share * counts[name] / len(by_kind[name]) for name, share in _shares(by_kind).items()
    )


def _shares(by_kind: Mapping[str, Sequence[Example]]) -> dict[str, float]:
    single = {name for name, cases in by_kind.items() if _has_one_answer(cases)}
    equal, others = 1 / len(by_kind), len(by_kind) - len(single)
    each = min(equal, ONE_ANSWER) if others else equal
    return {name: each if name in single else (1 - each * len(single)) / others for name in by_kind}


def _has_one_answer(cases: Sequence[Example]) -> bool:
    """Scripts that all meet an exception count too, since that is what sets them apart."""
    if all(any(answers.read(answer).raised for answer in each.key) for each in cases):
        return True
    return all(each.key_text == cases[0].key_text for each in cases)
