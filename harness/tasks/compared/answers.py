"""One answer of a function, a method or a program: how it is sent, read back and compared.

An answer is the encoded value that was returned, or an object with one of four further tags.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from harness.model.faults import Error, read_error
from harness.model.task import Child
from harness.model.values import NEAR_ZERO, Json, decode, encode, first_opaque, leaves, same, show
from harness.tasks.compared.reading_out import read_out

RAISED = "raised"  # [the exception's class and its bases, an Error]
UNOBSERVED = "unobserved"  # a value that `observe` could not take, as it stands
ATTRIBUTE = "attribute"  # a value that was read, where a method would have been called
CHANGED = "changed"  # [an answer, the arguments after the call]
_SIMPLE = {int, str, bool, float, type(None)}  # reading one out cannot fail


@dataclass(slots=True)
class Returned:
    value: Any = None
    raised: tuple[str, ...] = ()
    error: Error | None = None
    unobserved: bool = False
    is_attribute: bool = False
    arguments: tuple[Any, ...] | None = None
    style: Json = None  # of a model's answer, as in Example

    @property
    def arguments_text(self) -> str:
        return ", ".join(map(show, self.arguments or ()))

    def __str__(self) -> str:
        return f"raises {self.raised[0]}" if self.raised else show(self.value)


def answer(
    child: Child,
    function: Callable[..., Any],
    arguments: Sequence[Any],
    observe: Callable[[Any], Any] | None,
    with_arguments: bool,
) -> Json:
    """In the student's process: make the call."""
    try:
        value = function(*arguments)
        is_simple = not observe and type(value) in _SIMPLE
        sent = encode(value) if is_simple else _observed(child, value, observe)
    except Exception as error:
        return raised(child, error)
    if not with_arguments:
        return sent
    left = [read_out(child, argument) for argument in arguments]
    for place, data in enumerate(left):
        if observe and first_opaque(decode(data)):  # such as a tree from `build`
            left[place] = _observed(child, arguments[place], observe)
    return {CHANGED: [sent, {"tuple": left}]}


def attribute(child: Child, value: Any, observe: Callable[[Any], Any] | None) -> Json:
    return {ATTRIBUTE: _observed(child, value, observe)}


def raised(child: Child, error: Exception) -> Json:
    return {RAISED: [[kind.__name__ for kind in type(error).__mro__], vars(child.describe(error))]}


def _observed(child: Child, value: Any, observe: Callable[[Any], Any] | None) -> Json:
    try:
        return read_out(child, value, observe)
    except Exception as error:
        if not observe or child.describe(error).file:  # in the student's own method or generator
            raise
        return {UNOBSERVED: read_out(child, value)}


def read(data: Json) -> Returned:
    match data:
        case {"raised": [[str(), *_] as names, fields]} if {*map(type, names)} == {str}:
            try:
                error = read_error(fields) if fields else None
            except ValueError:
                error = None
            return Returned(raised=tuple([ascii(name)[1:-1][:100] for name in names]), error=error)
        case {"unobserved": value}:
            return Returned(decode(value), unobserved=True)
        case {"attribute": sent} if {ATTRIBUTE, CHANGED}.isdisjoint(_tags(sent)):
            return replace(read(sent), is_attribute=True)
        case {"changed": [sent, {"tuple": list()} as arguments]} if CHANGED not in _tags(sent):
            after = decode(arguments)
            return replace(read(sent), arguments=after if isinstance(after, tuple) else ())
    return Returned(decode(data))


def _tags(data: Json) -> Sequence[str]:
    return list(data) if isinstance(data, dict) else ()


def for_key(data: Json) -> Json:
    """The model's answer without its traceback, which would show its source."""
    return {RAISED: [data[RAISED][0][:1], None]} if RAISED in _tags(data) else data


def slack(asked: Any) -> float:
    """Where a case holds several floats, their rounding errors can be all that is left."""
    floats = [abs(leaf) for leaf in leaves(asked) if isinstance(leaf, float) and leaf - leaf == 0]
    return NEAR_ZERO * max(floats) if len(floats) > 1 else 0


def same_arguments(got: Returned, expected: Returned) -> bool:
    return expected.arguments is None or same(got.arguments, expected.arguments)
