"""A kind of mistake that code for any task can have, with its name."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, eq=False)
class Mistake:
    """Its words are fixed, so they can give away neither a mend nor a hidden test."""

    label: str  # stable, since configs and results.json use it
    title: str
    lesson: str  # one sentence
    # For one that an edit undoes: code that has it, and what was meant. Each pair is a test.
    examples: Mapping[str, str] = field(default_factory=dict)
