"""A part's criteria: the author's, with the tutors' edits laid over them."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec import structs

from harness.marking.history import Stamp, standing
from harness.marking.tutor_file import Edit, Given
from harness.model.assignment import Part
from harness.model.errors import UserError
from harness.model.groups import grouped
from harness.model.marks import Criterion
from harness.model.submission import short_hash

LONGEST = 1_000  # characters of a criterion


def written(part: Part, text: str, points: float, others: Sequence[Criterion]) -> Criterion:
    """Its id comes from its words, so two tutors who add one sentence add one criterion."""
    text = " ".join(text.split()).encode("utf-8", "replace").decode()
    if not 0 < len(text) <= LONGEST:
        raise UserError(f"A criterion needs a sentence, of at most {LONGEST:,} characters.")
    if not abs(points) <= part.points:
        raise UserError(f"A criterion's points must be from -{part.points:g} to {part.points:g}.")
    if any(other.text.casefold() == text.casefold() for other in others):
        raise UserError(f"Part ({part.label}) already has the criterion “{text}”.")
    id = _id(text)
    while any(other.id == id for other in others):  # it once had these words
        id = _id(id)
    return Criterion(id, text, points)


def _id(text: str) -> str:
    return short_hash(" ".join(text.split()).casefold().encode())


def listed(part: Part, edits: Sequence[Edit], ticked: Iterable[Criterion]) -> dict[str, Criterion]:
    """By id. A criterion that is ticked for anyone stays on the list, whoever removed it."""
    in_use = {criterion.id: criterion for criterion in ticked}
    found = {_id(text): Criterion(_id(text), text, worth) for text, worth in part.criteria.items()}
    for id, edit in latest(edits).items():
        if edit.now or id in in_use:
            found[id] = edit.criterion
        else:
            found.pop(id, None)
    return found | {id: criterion for id, criterion in in_use.items() if id not in found}


def latest(edits: Sequence[Edit]) -> dict[str, Edit]:
    return {edit.criterion.id: edit for edit in standing(edits)}


def total(ticked: Iterable[Criterion], out_of: float) -> float:
    return max(0, min(out_of, round(sum(criterion.points for criterion in ticked), 4)))


def following(given: Given, criteria: Mapping[str, Criterion]) -> Given:
    """The mark with its criteria as they now are."""
    if not given.ticked:
        return given
    ticked = tuple(criteria.get(criterion.id, criterion) for criterion in given.ticked)
    value = total(ticked, given.out_of) if given.follows else given.value
    return structs.replace(given, ticked=ticked, value=value)


def merged(ours: Sequence[Edit], theirs: Sequence[Edit], stamp: Stamp) -> list[Edit]:
    """Where both tutors have changed a criterion, ours counts and theirs is its rival."""
    edits = list(ours)
    our_edits = grouped(((e.place, e.criterion.id), e) for e in ours)
    for (place, id), their in grouped(((e.place, e.criterion.id), e) for e in theirs).items():
        our = our_edits.get((place, id), [])
        new = [edit for edit in their if edit not in our]
        edits += new
        mine, yours = latest(our).get(id), latest(their).get(id)
        if mine and mine not in their and yours in new and mine.now != yours.now:
            rival = yours.now if mine.now else None
            kept = mine.now or yours.now  # removing it cannot win over someone's use of it
            edits.append(Edit(place, yours.now, kept, stamp, rival))
    return edits


def say_criterion(criterion: Criterion) -> str:
    return f"“{criterion.text}” ({criterion.points:g})"
