"""Draws different cases of every size from an author's source, and encodes them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from random import Random
from typing import Any

from harness.model.errors import AuthorError
from harness.model.groups import grouped
from harness.model.values import Json, decode, encode, first_opaque, to_text
from harness.tasks.sizes import rising
from harness.tasks.sources import asked, examples, is_strategy

Generator = Callable[[Random, int], Iterable[Any] | None]
Shape = Callable[[Any], Any]  # checks one case, and returns it in the task's own form
Drawn = tuple[int, Json]  # a size, and an encoded case

EVERY_SIZE = 256  # above this, sizes rise by steps
REPEATS = 100  # a generator that repeats itself this often in a row has no more to give


def draw(
    cases: Any, shape: Shape, rng: Random, size: int, count: int
) -> tuple[list[Drawn], list[Drawn]]:
    """Different cases: all that the author listed, and those drawn until there are `count`.

    The drawn ones come a size at a time in turn, so that any first few cover every size.
    """
    seen: set[str] = set()

    def new(offered: Iterable[Any], patience: float) -> Iterator[Json]:
        repeats = 0
        for case in offered:
            data = encoded(case, shape, cases)
            repeats = repeats + 1 if (text := to_text(data)) in seen else 0
            seen.add(text)
            if not repeats:
                yield data
            elif repeats > patience:
                return

    def by_length(offered: Iterable[Any]) -> list[Drawn]:
        return [(len(to_text(data)).bit_length(), data) for data in new(offered, float("inf"))]

    if is_strategy(cases):
        return [], by_length(examples(cases, rng, count))
    if not callable(cases):
        return by_length(cases), []
    sizes = {
        *range(min(size, EVERY_SIZE)),
        *(n for n in rising(EVERY_SIZE, size) if n < size),
        size,
    }
    listed: list[Drawn] = []
    drawn: list[Drawn] = []
    sources = {}
    for each in sorted(sizes):
        offered = asked(cases, Random(rng.random()), each)
        if isinstance(offered, Sequence):
            listed += [(each, data) for data in new(offered, float("inf"))]
        else:
            sources[each] = new(offered, REPEATS)
    while sources and len(drawn) < count:
        for each, source in list(sources.items()):
            taken = [(each, data) for data in islice(source, 1)]
            drawn += taken
            if not taken:
                del sources[each]
    return listed, drawn


def neighbours(listed: Sequence[Drawn], rng: Random, count: int) -> list[Drawn]:
    """New cases, each near one in a list. Some may not be valid, so no mark rests on them."""
    cases = [(size, decode(data)) for size, data in listed]
    arguments = (pair for _, case in cases if isinstance(case, tuple) for pair in enumerate(case))
    numbers = grouped((place, value) for place, value in arguments if type(value) is int)

    def shorter(items: Any) -> Any:
        """Leaving an item out keeps most promises, such as being sorted."""
        gone = rng.randrange(len(items))
        return items[:gone] + items[gone + 1 :] if len(items) > 1 else items

    def near(place: int, value: Any) -> Any:
        if type(value) is int:
            return rng.randint(min(numbers[place]), max(numbers[place]))
        return shorter(value) if isinstance(value, list | tuple | str) and value else value

    known, found = {to_text(data) for _, data in listed}, list[Drawn]()
    for _ in range(count):
        size, case = rng.choice(cases)
        if isinstance(case, tuple) and case:  # arguments
            place = rng.randrange(len(case))
            case = (*case[:place], near(place, case[place]), *case[place + 1 :])
        elif isinstance(case, list) and case[1:]:  # steps, of which the first may be __init__
            case = case[:1] + shorter(case[1:])
        if (text := to_text(data := encode(case))) not in known:
            known.add(text)
            found.append((size, data))
            cases.append((size, case))
    return found


def of_size(cases: Generator, shape: Shape, rng: Random, size: int, count: int) -> list[Json]:
    return [encoded(case, shape, cases) for case in islice(asked(cases, rng, size), count)]


def _check_arrives(values: Iterable[Any], cases: object) -> None:
    """These would arrive as plain data, and the model's errors on that would become the key."""
    for value in values:
        if isinstance(value, (int, str, float)):
            continue
        if type(value) is tuple or type(value) is list:  # most are, and need no closer look
            _check_arrives(value, cases)
            continue
        is_special = hasattr(value, "_fields") or hasattr(value, "__missing__")
        if is_special or bool(getattr(value, "ndim", False)):
            raise AuthorError(
                f"a case holds a {type(value).__name__}, which cannot be sent to students' code as "
                "it is. Give a plain tuple, list or dictionary.",
                cases,
            )
        if isinstance(value, list | tuple | set | frozenset | dict):
            _check_arrives(value.items() if isinstance(value, dict) else value, cases)


def encoded(case: Any, shape: Shape, cases: object) -> Json:
    try:
        data = encode(shape(case))
    except AuthorError as error:
        raise AuthorError(str(error), cases) from None
    _check_arrives(case if isinstance(case, list | tuple) else (), cases)
    if '{"object":' in to_text(data) and (thing := first_opaque(decode(data))):
        raise AuthorError(
            f"a case holds a {thing.description}. Build cases from numbers, strings, bytes, "
            "lists, tuples, sets and dictionaries.",
            cases,
        )
    return data
