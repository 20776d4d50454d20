"""A fault retold for people. The page, the kit, the review and Gradescope show any task's alike."""

from dataclasses import dataclass
from typing import Literal

Tone = Literal["", "good", "bad"]


@dataclass(frozen=True)
class Fact:
    label: str  # such as "Your code returned"
    text: str
    tone: Tone = ""
    is_code: bool = False


@dataclass(frozen=True)
class Step:
    """One move of a game, or one call of several."""

    number: int
    before: str  # the position, or the call
    who: str
    what: str  # the move, or the answer
    note: str = ""
    wrong: bool = False
    picture: str = ""  # SVG, from the assignment's own code


@dataclass(frozen=True)
class Story:
    """The facts say what was asked, what the code did and what was right. Steps lead up to it."""

    facts: tuple[Fact, ...] = ()
    picture: str = ""  # SVG
    steps: tuple[Step, ...] = ()
    steps_title: str = ""
    other_steps: tuple[Step, ...] = ()  # what could have happened instead
    other_title: str = ""
    aside: "Aside | None" = None


@dataclass(frozen=True)
class Aside:
    """Something else that was tried on the code, under a heading of its own."""

    title: str
    text: str
    story: Story
