"""Counts the items that Python's own operations go through, for each line of a student's code.

An operation is known by the object that is really called or indexed, so an alias changes nothing.
Items that are compared or added up count as searched. Items that are only shifted along, copied
or hashed count as moved, since lecturers differ on whether those break a bound.
"""

import bisect
import functools
import heapq
import itertools
import math
import operator
import sys
from array import array
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from types import BuiltinFunctionType, FunctionType, GeneratorType, MethodDescriptorType, ModuleType
from typing import Any

FEW = 4  # items; so few cost no more than a step does
OWN_DEPTH = 2  # calls of ours round a built-in, which must not bring the code's limit nearer
_depth_limit, _limit_depth = sys.getrecursionlimit, sys.setrecursionlimit
LISTS = (list, bytearray, array)  # whose items shift when one is put in or taken out
SEQUENCES: tuple[type[Any], ...] = (list, tuple, deque, array, type({}.values()))
TEXTS = (str, bytes, bytearray)
TABLES = (dict, set, frozenset)
SIZED: tuple[type[Any], ...] = (
    *SEQUENCES,
    *TEXTS,
    *TABLES,
    range,
    type({}.keys()),
    type({}.items()),
)
CACHED = type(functools.cache(len))

# From an operation's arguments, how many items the first had or gave, and its result: the numbers
# of items searched and moved. A method's first argument is its object. A failure's result is None.
Charge = Callable[[Sequence[Any], int, Any], tuple[int, int]]


@dataclass(frozen=True, eq=False)
class Rule:
    charge: Charge
    stops_early: bool = False  # so the items that it takes from its first argument are counted
    finds_first: bool = False  # `count` is then how far into the first argument the second is


def _size(thing: Any) -> int:
    """It calls nothing of the student's, such as a subclass's own `__len__`."""
    if type(thing) is list or type(thing) is tuple:
        return len(thing)
    kind: Any
    for kind in type(thing).__mro__:
        if kind in SIZED:
            return len(thing[: sys.maxsize]) if kind is range else int(kind.__len__(thing))
    return int(thing.size) if _is_numpys(type(thing)) and hasattr(thing, "ndim") else 0


def _is_numpys(thing: Any) -> bool:
    """What numpy does with an array is not known, so it is charged as for copying the array."""
    return str(thing.__module__).startswith("numpy")


def _hashed(key: Any) -> int:
    """A tuple does not remember its hash."""
    if type(key) is not tuple:
        return 0
    return len(key) + sum(len(item) for item in key[:FEW] if type(item) is tuple)


def _after(place: Any, length: int) -> int:
    """How many items lie from `place` to the end."""
    return len(range(length)[place:]) if hasattr(place, "__index__") else 0


def _until_found(arguments: Sequence[Any], count: int, result: Any) -> tuple[int, int]:
    span = _after(arguments[2], count) if len(arguments) > 2 else count
    is_found = type(result) is int and result >= 0
    return (result + 1 - (count - span) if is_found else span), 0


SEARCH = Rule(lambda arguments, count, result: (count, 0))
SCAN = Rule(SEARCH.charge, stops_early=True)
FIND = Rule(_until_found)
COPY = Rule(lambda arguments, count, result: (0, count))
MAKE = Rule(lambda arguments, count, result: (0, _size(result)))
TAKE_IN = Rule(lambda arguments, count, result: (0, sum(map(_size, arguments[1:]))))
HASH = Rule(lambda arguments, count, result: (0, _hashed(arguments[1])))
CALL_CACHED = Rule(lambda arguments, count, result: (0, sum(map(_hashed, arguments))))
PASS_ON = Rule(lambda arguments, count, result: (0, 0))  # for the function that it is given
EXTREME = Rule(lambda arguments, count, result: (count if len(arguments) == 1 else 0, 0))
SEARCH_SECOND = Rule(lambda arguments, count, result: (_size(arguments[1]), 0))

FUNCTIONS: dict[object, Rule] = {
    **dict.fromkeys([min, max], EXTREME),
    **dict.fromkeys([sum, sorted, math.fsum, math.prod, heapq.heapify, Counter], SEARCH),
    **dict.fromkeys([any, all], SCAN),
    **dict.fromkeys([heapq.nsmallest, heapq.nlargest, functools.reduce], SEARCH_SECOND),
    **dict.fromkeys([list, tuple, set, frozenset, dict, deque, bytearray, str, repr], MAKE),
    **dict.fromkeys([map, filter, itertools.starmap, functools.partial], PASS_ON),
    operator.countOf: SEARCH,
    operator.indexOf: FIND,
    **dict.fromkeys([bisect.insort_left, bisect.insort_right], Rule(lambda a, n, r: (0, n // 2))),
}
READERS = (min, max, sum, sorted, any, all)  # these treat every iterable alike
# By name: the types whose method it is, with the rule for each.
METHODS: dict[str, list[tuple[tuple[type, ...], Rule]]] = defaultdict(list)
for _names, _types, _rule in [
    ("count sort replace split rsplit splitlines rfind rindex", SEQUENCES + TEXTS, SEARCH),
    ("index find", SEQUENCES + TEXTS, FIND),
    ("copy reverse lower upper", SIZED, COPY),
    ("join strip lstrip rstrip removeprefix removesuffix", TEXTS, MAKE),
    ("union difference symmetric_difference intersection fromkeys", TABLES, MAKE),
    ("extend extendleft update difference_update", SIZED, TAKE_IN),
    ("get setdefault add", TABLES, HASH),
    ("pop", LISTS, Rule(lambda a, n, r: (0, _after(a[1], n) - 1 if a[1:] else 0))),
    ("insert", LISTS, Rule(lambda a, n, r: (0, _after(a[1], n)))),
    ("remove", LISTS, Rule(lambda a, n, r: (n, _size(a[0]) + 1 - n), finds_first=True)),
    ("remove", (deque,), Rule(SEARCH.charge, finds_first=True)),
]:
    for _name in _names.split():
        METHODS[_name].append((_types, _rule))


@functools.cache
def _method_rule(kind: type, name: str) -> Rule | None:
    rules = (rule for types, rule in METHODS.get(name, ()) if issubclass(kind, types))
    return COPY if _is_numpys(kind) else next(rules, None)


class BuiltIns:
    """instrument.py has the code call these. Each returns its operand, or a stand-in for it."""

    def __init__(self, folder: str) -> None:
        self._folder = folder  # of the student's files
        self.tally: dict[tuple[str, int], list[int]] = {}  # by file and line: searched, and moved

    def charge(self, searched: int, moved: int) -> None:
        if searched + moved <= FEW:
            return
        frame: Any = sys._getframe(1)
        while frame and not frame.f_code.co_filename.startswith(self._folder):
            frame = frame.f_back
        if frame:
            counts = self.tally.setdefault((frame.f_code.co_filename, frame.f_lineno), [0, 0])
            counts[0] += max(0, searched)
            counts[1] += max(0, moved)

    def copied(self, value: Any) -> Any:
        if type(value) is not range:
            self.charge(0, _size(value))
        return value

    def joined(self, value: Any) -> Any:
        """Python adds to a string in place where it can, so that is not charged."""
        kind = type(value)
        return value if kind is int or kind is float or kind is str else self.copied(value)

    def added(self, target: Any, value: Any) -> Any:
        """For `target += value`, which copies a tuple and extends a list."""
        if isinstance(target, tuple | frozenset):
            self.charge(0, _size(target))
        return self.joined(value)

    def looked_in(self, container: Any) -> Any:
        kind = type(container)
        is_known = kind in SEQUENCES or kind in TEXTS or kind in TABLES
        is_plain_list = isinstance(container, list) and kind.__contains__ is list.__contains__
        return _Searched(container, self) if is_known or is_plain_list else container

    def changed(self, container: Any) -> Any:
        return _Changed(container, self) if isinstance(container, LISTS) else container

    def called(self, function: Any) -> Any:
        kind: Any = type(function)
        if kind is BuiltinFunctionType:
            owner = function.__self__
            if type(owner) is ModuleType:
                return self._charged(function, FUNCTIONS.get(function))
            kind = type(owner)
            return self._charged(function, _method_rule(kind, function.__name__), owner)
        if kind is MethodDescriptorType:
            return self._charged(function, _method_rule(function.__objclass__, function.__name__))
        if kind is CACHED:
            return self._charged(function, CALL_CACHED)
        if _is_numpys(function if kind is FunctionType else kind):
            return self._charged(function, COPY)
        is_hashable = kind is FunctionType or kind is type
        return self._charged(function, FUNCTIONS.get(function)) if is_hashable else function

    def _charged(self, function: Any, rule: Rule | None, *owner: Any) -> Any:
        if rule is None:
            return function

        def call(*given: Any, **options: Any) -> Any:
            if rule is EXTREME and len(given) > 1 and not options:
                return function(*given)
            return self._call(function, owner, rule, given, options)

        return call

    def _call(self, function: Any, owner: Any, rule: Rule, given: Any, options: Any) -> Any:
        if "key" in options:
            options["key"] = self.called(options["key"])
        if given and rule in (PASS_ON, SEARCH_SECOND):
            given = (self.called(given[0]), *given[1:])
        arguments, taken, result = (*owner, *given), None, None
        count = _size(arguments[0]) if arguments else 0
        if rule.finds_first and len(arguments) == 2:
            count = _find(arguments[1], arguments[0])[1]
        elif function in READERS and given and _is_read(given[0], rule):
            taken = itertools.count(1)
            given = (itertools.compress(given[0], taken), *given[1:])
        _limit_depth(_depth_limit() + OWN_DEPTH)
        try:
            result = function(*given, **options)
        finally:
            self._settle(rule, arguments, next(taken) - 1 if taken else count, result)
            _limit_depth(_depth_limit() - OWN_DEPTH)
        return result

    def _settle(self, rule: Rule, arguments: Sequence[Any], count: int, result: Any) -> None:
        try:
            searched, moved = rule.charge(arguments, count, result)
        except (IndexError, TypeError):  # it was called wrongly, and has raised its own error
            return
        self.charge(searched, moved)


def _is_read(first: Any, rule: Rule) -> bool:
    """Whether its items must be counted as they are read. A generator counts its own steps."""
    if isinstance(first, Iterator):
        return type(first) is not GeneratorType
    return rule.stops_early and isinstance(first, SIZED)


def _find(item: Any, items: Any) -> tuple[bool, int]:
    """Whether it is among them, and how many were looked at."""
    rest = iter(items)
    return item in rest, _size(items) - operator.length_hint(rest)


class _Searched:
    """Stands to the right of `in`."""

    def __init__(self, container: Any, built_ins: BuiltIns) -> None:
        self.container, self.built_ins = container, built_ins

    def __contains__(self, item: Any) -> bool:
        container = self.container
        if isinstance(container, TABLES):
            self.built_ins.charge(0, _hashed(item))
        elif isinstance(container, str) and isinstance(item, str):
            self.built_ins.charge(container.find(item) + 1 or len(container), 0)
        elif isinstance(container, SEQUENCES):
            found, count = _find(item, container)
            self.built_ins.charge(count, 0)
            return found
        return item in container


class _Changed:
    """Stands for a list from which something is deleted, or into which a slice is put."""

    def __init__(self, items: Any, built_ins: BuiltIns) -> None:
        self.items, self.built_ins = items, built_ins

    def __getitem__(self, place: Any) -> Any:
        return self.items[place]

    def __setitem__(self, place: slice, value: Any) -> None:
        before = _size(self.items)
        self.items[place] = value
        self._charge(place, before, _size(value))

    def __delitem__(self, place: Any) -> None:
        before = _size(self.items)
        del self.items[place]
        self._charge(place, before, 0)

    def _charge(self, place: Any, before: int, written: int) -> None:
        end = place.stop if isinstance(place, slice) else place
        shifted = _after(end, before) if _size(self.items) != before else 0
        self.built_ins.charge(0, written + shifted)
