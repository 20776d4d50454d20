"""How well a part's cases test its model answer."""

from collections.abc import Sequence
from dataclasses import dataclass

Place = tuple[str, int]  # a file and a line


@dataclass(frozen=True)
class Audit:
    statements: Sequence[Place]  # of the model answer, that the cases are meant to run
    unreached: Sequence[Place]  # those that none does
    mutants: int = 0  # small faulty variants of the model answer that were tried
    survivors: Sequence[str] = ()  # a diff for each that passes every case
