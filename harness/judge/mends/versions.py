"""A file with some edits made to it, and what they did for its cases."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field

from harness.judge.mends.parsed import NEEDED, Edit
from harness.judge.mends.ranking import all_edits
from harness.judge.mends.trials import Trials, any_failed, lines_in, progress

NEAREST = 4  # versions that are edited further, in search of a shorter way


@dataclass(frozen=True)
class Version:
    text: str
    edits: tuple[Edit, ...] = ()
    earlier: tuple[str, ...] = ()  # the text that each edit was made to
    before: Trials = field(default_factory=dict)  # the results without the last edit
    prior: float = 0  # its promise, apart from what the last edit did
    results: Trials = field(default_factory=dict)

    def edited(self, edit: Edit, cost: float = 0) -> "Version":
        edits, earlier = (*self.edits, edit), (*self.earlier, self.text)
        return Version(edit.apply(self.text), edits, earlier, self.results, self.prior - cost)

    @property
    def has_failed(self) -> bool:
        return any_failed(self.results)

    @property
    def behaviour(self) -> Hashable:
        """Equal for versions that go wrong on the same cases, in the same way."""
        return frozenset((case, result.outcome) for case, result in self.results.items())

    @property
    def identities(self) -> set[Hashable]:
        return {*map(Edit.identity, self.edits, self.earlier)}

    @property
    def switches_off(self) -> bool:
        """Whether a line that ran before the last edit is still there, and no longer runs."""
        if any(result.stopped for result in self.results.values()):
            return False
        ran, runs = lines_in(self.earlier[-1], self.before), lines_in(self.text, self.results)
        return not (ran - runs).isdisjoint(line.strip() for line in self.text.split("\n"))

    @property
    def merit(self) -> float:
        """An edit that is needed takes nothing away, even if it brings another fault to light."""
        edit = self.edits[-1]
        gain = progress(self.results, self.before, deletes=not any(new for *_, new in edit.splices))
        return self.prior + (max(0, gain) if edit.oddness == NEEDED else gain)


def shorter_ways(original: Version, goal: Version) -> Iterator[Version]:
    """Versions like `goal` that have fewer edits, but at least two."""
    ways = _towards(original, goal) if goal.edits[2:] else []
    for _ in goal.edits[2:]:
        ways = [further for way in ways[:NEAREST] for further in _towards(way, goal)]
        yield from ways


def _towards(version: Version, goal: Version) -> list[Version]:
    """The few with one more edit that differ from `goal` in the fewest lines."""
    wanted = Counter(goal.text.split("\n"))

    def distance(each: Version) -> int:
        lines = Counter(each.text.split("\n"))
        return (lines - wanted).total() + (wanted - lines).total()

    known, now = {*wanted, *version.text.split("\n")}, distance(version)
    made = goal.identities | version.identities
    nearer: dict[str, Version] = {}
    for edited in map(version.edited, all_edits(version.text)):
        is_known = known.issuperset(edited.text.split("\n"))
        if edited.identities <= made or (is_known and distance(edited) < now):
            nearer.setdefault(edited.text, edited)
    return sorted(nearer.values(), key=distance)[:NEAREST]
