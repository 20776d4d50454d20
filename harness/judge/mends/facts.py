"""What a file's runs have shown: the types of its variables, and the answers that are due."""

from ast import literal_eval
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from harness.judge.mends.clashes import Checker
from harness.judge.mends.trials import Trials
from harness.model.runs import Due
from harness.model.samples import RESULTS, UNKNOWN, merged_by_key, sample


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
        results = [*merged_by_key((type(answer), answer) for answer in answers).values()]
        known = [] if UNKNOWN in results else results
        types = self.types.get(RESULTS, {}) | self.types.get(function, {}) if function else {}
        return _checker(repr((types, known, returned)))


NO_FACTS = Facts()


def facts_from(results: Trials) -> Facts:
    seen = merged_by_key(pair for result in results.values() for pair in result.types.items())
    types: dict[str, dict[str, Any]] = {}
    for (function, name), kind in seen.items():
        if kind is not UNKNOWN:
            types.setdefault(function, {})[name] = kind
    missed, met = (
        tuple(each.call for each in results.values() if each.call and each.passed is side)
        for side in (False, True)
    )
    return Facts(types, missed, met)


@lru_cache(maxsize=64)
def _checker(arguments: str) -> Checker:
    """Most versions of a file have the same types, so they share what a checker has found."""
    return Checker(*literal_eval(arguments))
