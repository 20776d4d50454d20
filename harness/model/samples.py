"""Stands for a value's type by the smallest value of that type, such as `[("1", 1)]`.

None of a student's code is called to make one. `...` stands for a type that is not known, and an
empty container for one whose items are not known.
"""

from collections.abc import Iterable
from functools import reduce
from itertools import islice
from typing import Any

UNKNOWN: Any = ...
LONGEST_RECORD = 4  # a longer tuple is taken to hold items of one type
DEEPEST = 3
# Types are noted by function and variable. What `f` returns is noted under this and "f()".
RESULTS = ""
_PLAIN = {int: 1, float: 1.0, bool: True, str: "1", type(None): None}


def sample(value: Any, depth: int = DEEPEST) -> Any:
    kind = type(value)
    if kind not in (list, tuple, set, dict):
        return _PLAIN.get(kind, UNKNOWN)
    items = [sample(each, depth - 1) for each in islice(value, LONGEST_RECORD + 1) if depth]
    if kind is tuple and len(items) <= LONGEST_RECORD:
        return () if UNKNOWN in items else tuple(items)
    if kind is not dict:
        return _holding(kind, items)
    values = [sample(each, depth - 1) for each in islice(value.values(), len(items))]
    return _mapping(items, values)


def merged(one: Any, other: Any) -> Any:
    """What two samples have in common."""
    kind = type(one)
    if kind is not type(other):
        return 1.0 if {kind, type(other)} == {int, float} else UNKNOWN
    if kind is dict:
        return _mapping([*one, *other], [*one.values(), *other.values()])
    if kind is tuple and len(one) == len(other):
        parts = tuple(map(merged, one, other))
        return () if UNKNOWN in parts else parts
    return _holding(kind, [*one, *other]) if kind in (list, tuple, set) else one


def merged_by_key(samples: Iterable[tuple[Any, Any]]) -> dict[Any, Any]:
    found: dict[Any, Any] = {}
    for key, kind in samples:
        found[key] = merged(found.get(key, kind), kind)
    return found


def item_of(whole: Any) -> Any:
    """What a loop over the sample gives. Raises TypeError if there can be no such loop."""
    return UNKNOWN if whole is UNKNOWN else _common([*whole])


def agree(one: Any, other: Any) -> bool:
    """Whether two samples may stand for the same type. A float may be a whole number."""
    kind = type(one)
    if kind is not type(other):
        return UNKNOWN in (one, other) or {kind, type(other)} == {int, float}
    if kind is dict and not all(map(agree, one.values(), other.values())):
        return False
    if kind is tuple and len(one) == len(other):
        return all(map(agree, one, other))
    return kind not in (list, tuple, set, dict) or agree(item_of(one), item_of(other))


def _common(samples: list[Any]) -> Any:
    return reduce(merged, samples) if samples else UNKNOWN


def _holding(kind: type, items: list[Any]) -> Any:
    item = _common(items)
    return (
        kind() if item is UNKNOWN else kind([item] * (LONGEST_RECORD + 1 if kind is tuple else 1))
    )


def _mapping(keys: list[Any], values: list[Any]) -> dict[Any, Any]:
    key, value = _common(keys), _common(values)
    return {} if UNKNOWN in (key, value) else {key: value}
