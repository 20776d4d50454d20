"""What a file's runs have shown: the types of its variables, and the answers that are due."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from harness.judge.mends.clashes import Checker
from harness.judge.mends.trials import Trials
from harness.model.runs import Due
from harness.model.samples import merged, sample


@dataclass(frozen=True)
class Facts:
    """Types are given as samples. With no facts, nothing is ruled out."""

    types: dict[str, dict[str, Any]] = field(default_factory=dict)  # by function, then variable
    missed: tuple[Due, ...] = ()  # the calls that went wrong
    met: tuple[Due, ...] = ()

    def calls_of(self, function: str) -> list[Due]:
        return [call for call in (*self.missed, *self.met) if call.function == function]

    def checker(self, function: str, returned: tuple[str, ...]) -> Checker:
        answers = (sample(call.answer) for call in self.calls_of(function))
        results = [*_by_key((type(answer), answer) for answer in answers).values()]
        checker = Checker(self.types.get(function, {}), results, returned)
        return _like(repr(vars(checker)), checker)


NO_FACTS = Facts()


def facts_from(results: Trials) -> Facts:
    seen = _by_key(pair for result in results.values() for pair in result.types.items())
    types: dict[str, dict[str, Any]] = {}
    for (function, name), kind in seen.items():
        types.setdefault(function, {})[name] = kind
    missed, met = (
        tuple(each.call for each in results.values() if each.call and each.passed is side)
        for side in (False, True)
    )
    return Facts(types, missed, met)


def _like(key: str, checker: Checker) -> Checker:
    if len(_CHECKERS) > 50:
        _CHECKERS.clear()
    return _CHECKERS.setdefault(key, checker)


_CHECKERS: dict[str, Checker] = {}


def _by_key(samples: Iterable[tuple[Any, Any]]) -> dict[Any, Any]:
    found: dict[Any, Any] = {}
    for key, kind in samples:
        found[key] = merged(found.get(key, kind), kind)
    return found
