"""What a lesson starts from: a cake, a preset, or a student's failing game."""

from dataclasses import dataclass

from .game import LEFT, Game, bake


@dataclass(frozen=True)
class Fault:
    """Where a student's recorded game goes wrong."""

    before: Game
    played: int | None  # the poor move; None if the code gave no legal one
    best: tuple[int, ...]
    message: str


@dataclass(frozen=True)
class Scene:
    game: Game  # where a restart goes back to
    caption: str
    seats: tuple[str, str] | None = None  # the players that it calls for
    fault: Fault | None = None


PRESETS = {
    "counterexample": Scene(
        Game((5, 7, 9, 6, 5, 6), LEFT, (0,)),
        "The 5 has gone, leaving 7 9 6 5 6. Is the thicker end the better one?",
        ("human", "greedy"),
    ),
    "starting-loses": Scene(
        Game((0, 0, 1, 0, 1, 0, 0, 1, 0, 2, 0, 0, 2, 0, 2)),
        "There are 9 to share. Can whoever starts get more than 4?",
        ("human", "optimal"),
    ),
}


def seeded(seed: int, size: int, starts: int) -> Scene:
    return Scene(Game(bake(seed, size), starts), f"{size} pieces, seed {seed}")
