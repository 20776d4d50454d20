"""What students hand in, the rubric, and how reports put a game into words."""

from pathlib import Path

from harness.model.assignment import Assignment, CodePart

from .rules import RULES

ASSIGNMENT = Assignment(
    name="template",
    title="Coin Queue",
    public=Path(__file__).parent,
    entry="player.py",
    defines=("take",),
    rules=RULES,
    # For a question that a tutor marks, add a WrittenPart("a", "Its title", 2).
    parts=(CodePart("b", "Best play in polynomial time", correct=4, efficient=2),),
    unit="coins",
    say_position=lambda coins, taken: f"the coins {list(coins[taken:])}",
    say_move=lambda coins, count: "one coin" if count == 1 else "two coins",
)
