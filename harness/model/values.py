"""Carries values between processes as tagged JSON, compares them, and writes them for people.

Numbers, strings, None and lists are themselves. Anything else is an object with one key, its tag.
Booleans are tagged too, so that equal JSON always means the same value: True is not 1.
"""

import _json
import json
import math
from collections.abc import Callable, ItemsView, Iterator, KeysView, ValuesView
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from typing import Any, TypeAlias

Json: TypeAlias = Any

MOST_ITEMS = 1_000_000  # read out of an iterator, which may be endless
DECIMAL_BITS = 14_000  # Python refuses to write a longer integer in decimal
TOLERANCE = 1e-7  # relative: far above rounding error, and far below a wrong formula's
NEAR_ZERO = 1e-12  # no relative tolerance can accept the rounding error of a result that is 0
_PLAIN = (int, str)
_CONTAINERS = (list, tuple, set, frozenset, dict)
_WORD = 64  # bits; longer integers are tagged, since not every JSON reader takes them


@dataclass(frozen=True, eq=False)
class Opaque:
    """Stands for a value that is not plain data. It equals nothing."""

    description: str

    def __repr__(self) -> str:
        return f"<{self.description}>"


def encode(value: Any) -> Json:
    """An iterator is read out as a list, and a subclass of a plain type becomes that type."""
    kind = type(value)
    if kind is str or value is None:
        return value
    if kind is int:
        return value if value.bit_length() < _WORD else {"int": hex(value)}
    if kind is list:
        return _each(value)
    if kind is tuple:
        return {"tuple": _each(value)}
    if kind is bool:
        return {"bool": int(value)}
    if kind is float:
        return value if math.isfinite(value) else {"float": repr(value)}
    return _encode_other(value)


def _each(items: Any) -> list[Json]:
    """The commonest items are dealt with here, since a call for each would double the time."""
    encoded = []
    for item in items:
        kind = type(item)
        if kind is str or (kind is int and item.bit_length() < _WORD):
            encoded.append(item)
        else:
            encoded.append({"tuple": _each(item)} if kind is tuple else encode(item))
    return encoded


def _encode_other(value: Any) -> Json:
    if type(value).__module__ == "numpy" and type(plain := value.tolist()) is not type(value):
        return encode(plain)
    if isinstance(value, dict):
        return {"dict": [[encode(key), encode(item)] for key, item in value.items()]}
    if isinstance(value, set | frozenset | KeysView | ItemsView):
        tag = "frozenset" if isinstance(value, frozenset) else "set"
        return {tag: sorted(_each(value), key=repr)}
    if isinstance(value, bytes | bytearray):
        return {"bytes" if isinstance(value, bytes) else "bytearray": value.hex()}
    if isinstance(value, complex):
        return {"complex": _each((value.real, value.imag))}
    if isinstance(value, Fraction):
        return {"fraction": _each(value.as_integer_ratio())}
    if isinstance(value, Decimal):
        return {"decimal": str(value)}
    if isinstance(value, str):
        return str.__str__(value)
    kind: Any
    for kind in (int, float, list, tuple):
        if isinstance(value, kind):
            return encode(kind(value))
    if isinstance(value, Iterator | range | ValuesView):
        items = _each(islice(value, MOST_ITEMS + 1))
        return items if len(items) <= MOST_ITEMS else {"object": "an endless iterator"}
    if isinstance(value, Opaque):
        return {"object": value.description}
    return {"object": f"{type(value).__name__:.60} object"}


_BUILDERS: dict[str, Callable[[Any], Any]] = {
    "tuple": tuple,
    "bool": bool,
    "int": lambda digits: int(digits, 16),
    "float": float,
    "dict": dict,
    "set": set,
    "frozenset": frozenset,
    "bytes": bytes.fromhex,
    "bytearray": bytearray.fromhex,
    "complex": lambda parts: complex(*parts),
    "fraction": lambda parts: Fraction(int(parts[0]), int(parts[1])),
    "decimal": lambda digits: Decimal(str(digits)),
    "object": lambda description: Opaque(f"{description!s:.80}"),
}


def untag(tagged: dict[str, Any]) -> Any:
    """One tagged object whose contents are already decoded, as json's `object_hook` gives it."""
    if "tuple" in tagged:  # by far the commonest
        return tuple(tagged["tuple"])
    ((tag, contents),) = tagged.items()
    return _BUILDERS[tag](contents)


def decode(data: Json) -> Any:
    """What is malformed becomes Opaque, since it may have come from a student's process."""
    try:
        return _decode(data)
    except (ArithmeticError, LookupError, RecursionError, TypeError, ValueError):
        return Opaque("unreadable value")


def _decode(data: Json) -> Any:
    if type(data) is list:
        return [item if type(item) in _PLAIN else _decode(item) for item in data]
    if type(data) is dict:
        ((tag, contents),) = data.items()
        return _BUILDERS[tag](_decode(contents))
    return data


# json.dumps makes this anew for each value, which takes longer than a small case takes to run.
_pieces = _json.make_encoder(
    markers=None,  # no check for a value that holds itself
    default=json.JSONEncoder().default,
    encoder=_json.encode_basestring_ascii,
    indent=None,
    key_separator=":",
    item_separator=",",
    sort_keys=False,
    skipkeys=False,
    allow_nan=True,
)


def to_text(data: Json) -> str:
    return "".join(_pieces(data, 0))


def leaves(value: Any) -> Iterator[Any]:
    """Everything in the value that holds nothing else."""
    if not isinstance(value, _CONTAINERS):
        yield value
        return
    for item in value.items() if isinstance(value, dict) else value:
        if type(item) in _PLAIN:  # most are, and a call for each would take most of the time
            yield item
        else:
            yield from leaves(item)


def first_opaque(value: Any) -> Opaque | None:
    return next((leaf for leaf in leaves(value) if isinstance(leaf, Opaque)), None)


def same(got: Any, expected: Any, slack: Callable[[], float] = lambda: 0.0) -> bool:
    """As ==, but True is not 1, and an expected float has a tolerance and `slack()` more."""
    if type(got) is type(expected) and type(got) in _PLAIN:
        return bool(got == expected)
    if isinstance(got, bool) != isinstance(expected, bool):
        return False
    if isinstance(expected, float | complex) and isinstance(got, int | float | complex | Fraction):
        try:
            gap = abs(got - expected)
        except OverflowError:
            return False
        if not math.isfinite(gap):
            return bool(got == expected or (got != got and expected != expected))
        return gap <= max(TOLERANCE * abs(expected), slack(), 0 if expected else NEAR_ZERO)
    if isinstance(expected, list | tuple):
        alike = type(got) is type(expected) and len(got) == len(expected)
        return alike and all(same(a, b, slack) for a, b in zip(got, expected, strict=True))
    if isinstance(expected, dict):
        alike = isinstance(got, dict) and same(set(got), set(expected))
        return alike and all(same(got[key], expected[key], slack) for key in expected)
    if isinstance(expected, set | frozenset) and got == expected:
        own = {item: item for item in got}
        return all(same(own[item], item) for item in expected)
    if isinstance(expected, set | frozenset) and isinstance(got, set | frozenset):
        try:  # floats that are nearly equal fall in the same order
            return same(sorted(got), sorted(expected), slack)
        except (ArithmeticError, TypeError):
            return False
    return not (isinstance(got, Decimal) and got.is_snan()) and bool(got == expected)


def show(value: Any) -> str:
    """As Python source, with a set's items always in the same order."""
    if isinstance(value, int) and value.bit_length() > DECIMAL_BITS:
        return hex(value)
    if isinstance(value, list):
        return f"[{', '.join(map(show, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(show, value))}{',' * (len(value) == 1)})"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{show(key)}: {show(item)}' for key, item in value.items())}}}"
    if isinstance(value, set | frozenset) and value:
        items = f"{{{', '.join(sorted(map(show, value), key=lambda text: (len(text), text)))}}}"
        return items if isinstance(value, set) else f"frozenset({items})"
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    return repr(value)


def untagged(data: Json) -> Json:
    """For results.json: a tuple or a set is a list, and what JSON lacks is written as Python."""
    if isinstance(data, list | tuple):
        return [untagged(item) for item in data]
    if not isinstance(data, dict):
        return data
    if data.keys() & {"tuple", "set", "frozenset"}:
        return untagged(*data.values())
    value = decode(data)
    if isinstance(value, dict) and all(isinstance(key, str) for key in value):
        return {key: untagged(item) for key, item in data["dict"]}
    return value if isinstance(value, int) and value.bit_length() < DECIMAL_BITS else show(value)
