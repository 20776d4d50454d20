"""How well a part's cases test its model answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

Place = tuple[str, int]  # a file and a line
Piece = tuple[int, str]  # of a statement: where it starts in its file, and its text


@dataclass(frozen=True)
class Audit:
    statements: Sequence[Place]  # of the model answer, that the cases are meant to run
    unreached: Sequence[Place]  # those that they do not run, or not in full
    mutants: int = 0  # small faulty variants of the model answer that were tried
    survivors: Sequence[str] = ()  # a diff for each that passes every case
    # For the unreached that are run in part: what is not, such as `c` in `a if b else c`.
    pieces: Mapping[Place, set[Piece]] = field(default_factory=dict)

    def piece_at(self, place: Place) -> str:
        """The first that is not run, on one line. Empty if none of the statement is run."""
        return " ".join(min(self.pieces[place])[1].split()) if place in self.pieces else ""
