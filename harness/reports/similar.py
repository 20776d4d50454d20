"""Finds submissions whose code matches, in time that grows in step with the class."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from markupsafe import Markup

from harness.model.assignment import Assignment
from harness.model.records import Record
from harness.reports.highlight import marked_listing
from harness.reports.similar_tokens import fingerprints, lines_with
from harness.reports.words import legible

LEAST_SHARED = 40  # fingerprints; fewer can be a template, or the only way to say something
LEAST_SHARE = 0.75  # of the shorter submission's own fingerprints
LARGEST_RING = 8  # code is common if held by more than this and by over a quarter of the class
MOST_CHARACTERS = 30_000  # compared in one submission
MOST_HOLDERS = 6  # remembered for one fingerprint, which keeps the search linear
MOST_CANDIDATES = 4
MOST_LINES = 300  # shown of each side


@dataclass(frozen=True)
class Side:
    record: Record
    files: dict[str, str]  # those that were compared
    own: Sequence[int]  # the fingerprints that are neither the starter's nor common


@dataclass(frozen=True)
class Pair:
    left: Side
    right: Side
    share: float

    def listings(self, side: Side) -> Iterator[tuple[str, Markup]]:
        """The side's files that hold a match, with the matching lines marked."""
        shared = set(self.left.own).intersection(self.right.own)
        for name, source in side.files.items():
            if lines := lines_with(source, shared):
                yield name, marked_listing(source, lines, MOST_LINES)


@dataclass(frozen=True)
class Ring:
    """Submissions joined by matches. There is a pair for each member but the first."""

    members: list[Record]
    pairs: list[Pair]


@dataclass(frozen=True)
class Matches:
    rings: list[Ring]
    common: list[Record]  # made almost wholly of what much of the class shares


def find_matches(records: Sequence[Record], assignment: Assignment) -> Matches:
    starter = {path.name: path.read_text("utf-8") for path in assignment.starter.glob("*.py")}
    given = set(chain.from_iterable(map(fingerprints, starter.values())))
    # Other versions of the starter's files are about, so these are known by name as well.
    ignored = (set(starter) | set(assignment.fixed)) - {assignment.entry}
    files = [_compared(record, ignored) for record in records]
    prints = [
        array("q", set(chain.from_iterable(map(fingerprints, each.values()))) - given)
        for each in files
    ]
    holders = Counter(chain.from_iterable(prints))
    most = max(LARGEST_RING, len(records) // 4)
    sides, common = [], []
    for record, compared, found in zip(records, files, prints, strict=True):
        own = array("q", [each for each in found if holders[each] <= most])
        if len(own) >= LEAST_SHARED:
            sides.append(Side(record, compared, own))
        elif len(found) >= LEAST_SHARED and len(own) < len(found) * (1 - LEAST_SHARE):
            common.append(record)
    return Matches(_rings(sides, holders), common)


def _compared(record: Record, ignored: set[str]) -> dict[str, str]:
    files, room = {}, MOST_CHARACTERS
    for name, source in record.code.items():
        if room > 0 and name.rpartition("/")[2] not in ignored:
            files[name] = legible(source[:room])
            room -= len(source)
    return files


def _matching(sides: list[Side], holders: Counter[int]) -> Iterator[tuple[float, int, int]]:
    """Each side is compared only with the few earlier ones in which it meets most of its code."""
    index: dict[int, list[int]] = defaultdict(list)
    twins: dict[int, int] = {}
    for at, side in enumerate(sides):
        own = frozenset(side.own)
        twin = twins.setdefault(hash(own), at)
        if twin != at:
            yield 1, twin, at
            continue
        lists = [index[each] for each in side.own if holders[each] > 1]
        for other, _ in Counter(chain.from_iterable(lists)).most_common(MOST_CANDIDATES):
            shared = len(own.intersection(sides[other].own))
            share = shared / min(len(own), len(sides[other].own))
            if shared >= LEAST_SHARED and share >= LEAST_SHARE:
                yield share, other, at
        for earlier in lists:
            if len(earlier) < MOST_HOLDERS:
                earlier.append(at)


def _rings(sides: list[Side], holders: Counter[int]) -> list[Ring]:
    """Joins the closest matches first, and leaves out a pair whose two are already joined."""
    members = [[at] for at in range(len(sides))]
    pairs = []
    for share, left, right in sorted(_matching(sides, holders), key=lambda match: -match[0]):
        if members[left] is not members[right]:
            smaller, larger = sorted((members[left], members[right]), key=len)
            larger += smaller
            for at in smaller:
                members[at] = larger
            pairs.append((left, Pair(sides[left], sides[right], share)))
    rings: dict[int, Ring] = {}
    for left, pair in pairs:
        first = members[left][0]
        if first not in rings:
            rings[first] = Ring([sides[at].record for at in sorted(members[left])], [])
        rings[first].pairs.append(pair)
    return list(rings.values())
