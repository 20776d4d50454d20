"""Proposes what a student evidently meant, where the code as handed in fails."""

from collections.abc import Mapping
from dataclasses import dataclass

from harness.assignment import Assignment


@dataclass(frozen=True)
class Repair:
    change: str
    code: dict[str, bytes]


def repairs(code: Mapping[str, bytes], assignment: Assignment) -> list[Repair]:
    return []
