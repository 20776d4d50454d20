"""Finds code that matches a classmate's or the model answer, in time linear in the class."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from harness.model.assignment import Assignment
from harness.model.groups import grouped
from harness.model.records import Record
from harness.reports.similar_tokens import fingerprints
from harness.reports.words import legible

LEAST_SHARED = 40  # fingerprints; fewer can be a template, or the only way to say something
LEAST_SHARE = 0.75  # of the shorter submission's own fingerprints
LARGEST_RING = 8  # code is common if held by more than this and by over a quarter of the class
# Fingerprints in about 12 lines. There are few ways to write less, so in a hand-in so short, code
# is common as soon as it is held by more than LARGEST_RING.
SHORT = 80
MOST_CHARACTERS = 30_000  # compared in one submission
MOST_HOLDERS = 6  # remembered for one fingerprint, which keeps the search linear
MOST_CANDIDATES = 4  # earlier submissions that each is compared with in full


@dataclass(frozen=True)
class Side:
    record: Record
    files: dict[str, str]  # those that were compared
    own: Sequence[int]  # the fingerprints that are neither the starter's nor common


@dataclass(frozen=True)
class Match:
    """Two submissions, or one whose `own` fingerprints are those of the model answer."""

    sides: tuple[Side, ...]
    share: float

    @property
    def record(self) -> Record:
        return self.sides[0].record


@dataclass(frozen=True)
class Ring:
    """Submissions joined by matches. There is a pair for each member but the first."""

    members: list[Record]
    pairs: list[Match]


@dataclass(frozen=True)
class Matches:
    rings: list[Ring]
    common: list[Record]  # made almost wholly of what much of the class shares
    model: list[Match]


def find_matches(records: Sequence[Record], assignment: Assignment) -> Matches:
    starter = {path.name: _text(path) for path in assignment.starter.glob("*.py")}
    provided = set(chain.from_iterable(map(fingerprints, starter.values())))
    # Other versions of the starter's files are about, so these are known by name as well.
    ignored = (set(starter) | set(assignment.fixed)) - set(assignment.files)
    files = [_compared(record, ignored) for record in records]
    prints = [
        array("q", set(chain.from_iterable(map(fingerprints, each.values()))) - provided)
        for each in files
    ]
    holders = Counter(chain.from_iterable(prints))
    models = [
        (_unspaced(source), fingerprints(source) - provided)
        for source in (_text(assignment.folder / file) for file in assignment.files)
    ]
    sides, common, like_model = [], [], []
    for record, compared, found in zip(records, files, prints, strict=True):
        if match := _model_match(record, compared, found, models):
            like_model.append(match)
        most = max(LARGEST_RING, len(records) // 4 if len(found) > SHORT else 0)
        own = array("q", [each for each in found if holders[each] <= most])
        if len(own) >= LEAST_SHARED:
            sides.append(Side(record, compared, own))
        elif len(found) >= LEAST_SHARED and len(own) < len(found) * (1 - LEAST_SHARE):
            common.append(record)
    return Matches(_rings(sides, holders), common, sorted(like_model, key=lambda m: -m.share))


def _text(path: Path) -> str:
    return path.read_text("utf-8-sig", "replace") if path.is_file() else ""


def _unspaced(source: str) -> str:
    return "".join(source.split())


def _model_match(
    record: Record,
    files: dict[str, str],
    found: Sequence[int],
    models: list[tuple[str, set[int]]],
) -> Match | None:
    """A file of the model that is too short to recognise must be there word for word.

    What much of the class shares is not discounted here, since a leak can reach a whole class.
    """
    matched: set[int] = set()
    closest = 0.0
    for text, model in models:
        if not (shared := model.intersection(found)):
            continue
        share = len(shared) / min(len(model), len(found))
        recognised = len(shared) >= LEAST_SHARED and share >= LEAST_SHARE
        if recognised or any(text in _unspaced(source) for source in files.values()):
            matched |= shared
            closest = max(closest, share)
    return Match((Side(record, files, [*matched]),), closest) if matched else None


def _compared(record: Record, ignored: set[str]) -> dict[str, str]:
    files, left = {}, MOST_CHARACTERS
    for name, source in record.code.items():
        if left > 0 and name.rpartition("/")[2] not in ignored:
            files[name] = legible(source[:left])
            left -= len(source)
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
            pairs.append((left, Match((sides[left], sides[right]), share)))
    rings = grouped((members[left][0], pair) for left, pair in pairs)
    return [Ring([sides[at].record for at in sorted(members[one])], rings[one]) for one in rings]
