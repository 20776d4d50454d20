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

SHORT_KEY = 4  # items; hashing so few costs no more than a step does
# A built-in is called from inside two functions of ours, so the recursion limit is raised by two.
OWN_CALLS = 2
_depth_limit, _limit_depth = sys.getrecursionlimit, sys.setrecursionlimit
_OWN_GLOBALS = globals()
LISTS = (list, bytearray, array)  # whose items shift when one is put in or taken out
SEQUENCES: tuple[type[Any], ...] = (list, tuple, deque, array, type({}.values()))
TEXTS = (str, bytes, bytearray)
TABLES = (dict, set, frozenset)
VIEWS: tuple[type[Any], ...] = (range, type({}.keys()), type({}.items()))
SIZED: tuple[type[Any], ...] = (*SEQUENCES, *TEXTS, *TABLES, *VIEWS)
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
    count = len(key) + sum(len(item) for item in key[:SHORT_KEY] if type(item) is tuple)
    return count if count > SHORT_KEY else 0


def _after(place: Any, length: int) -> int:
    """How many items lie from `place` to the end."""
    return len(range(length)[place:]) if hasattr(place, "__index__") else 0


def _span(arguments: Sequence[Any], count: int) -> range:
    """The places that a method such as `find` looks at, given its `start` and `end`."""
    start, end, *_ = (*arguments[2:], None, None)
    return range(count)[start:end]


def _find_first(arguments: Sequence[Any], count: int, result: Any) -> tuple[int, int]:
    span = _span(arguments, count)
    return (result + 1 - span.start if type(result) is int and result in span else len(span)), 0


def _find_last(arguments: Sequence[Any], count: int, result: Any) -> tuple[int, int]:
    span = _span(arguments, count)
    return (span.stop - result if type(result) is int and result in span else len(span)), 0


def _sum(arguments: Sequence[Any], count: int, result: Any) -> tuple[int, int]:
    """Adding up lists copies all that has been joined so far, for each one."""
    return count, count * _size(result) // 2


def _pop(arguments: Sequence[Any], count: int, result: Any) -> tuple[int, int]:
    return 0, max(0, _after(arguments[1], count) - 1) if arguments[1:] else 0


def _insert(arguments: Sequence[Any], count: int, result: Any) -> tuple[int, int]:
    later = _after(arguments[1], count)
    return 0, min(later, count - later) if isinstance(arguments[0], deque) else later


def _remove(arguments: Sequence[Any], count: int, result: Any) -> tuple[int, int]:
    return count, 0 if isinstance(arguments[0], deque) else _size(arguments[0]) + 1 - count


SEARCH = Rule(lambda arguments, count, result: (count, 0))
SEARCH_SPAN = Rule(lambda arguments, count, result: (len(_span(arguments, count)), 0))
SEARCH_SECOND = Rule(lambda arguments, count, result: (_size(arguments[1]), 0))
SEARCH_UNTIL_SURE = Rule(SEARCH.charge, stops_early=True)
MIN_OR_MAX = Rule(lambda arguments, count, result: (count if len(arguments) == 1 else 0, 0))
COPY = Rule(lambda arguments, count, result: (0, count))
COPY_HALF = Rule(lambda arguments, count, result: (0, count // 2))
COPY_OTHERS = Rule(lambda arguments, count, result: (0, sum(map(_size, arguments[1:]))))
MAKE = Rule(lambda arguments, count, result: (0, _size(result)))
HASH = Rule(lambda arguments, count, result: (0, _hashed(arguments[1])))
HASH_ALL = Rule(lambda arguments, count, result: (0, sum(map(_hashed, arguments))))
APPLY = Rule(lambda arguments, count, result: (0, 0))  # the function that it is given is charged

FUNCTION_RULES: dict[object, Rule] = {
    sum: Rule(_sum),
    operator.indexOf: Rule(_find_first),
    **dict.fromkeys([min, max], MIN_OR_MAX),
    **dict.fromkeys(
        [sorted, math.fsum, math.prod, heapq.heapify, Counter, operator.countOf], SEARCH
    ),
    **dict.fromkeys([any, all], SEARCH_UNTIL_SURE),
    **dict.fromkeys([heapq.nsmallest, heapq.nlargest, functools.reduce], SEARCH_SECOND),
    **dict.fromkeys([list, tuple, set, frozenset, dict, deque, bytearray, str, repr], MAKE),
    **dict.fromkeys([operator.add, operator.concat], MAKE),
    **dict.fromkeys([map, filter, itertools.starmap, functools.partial], APPLY),
    **dict.fromkeys([bisect.insort_left, bisect.insort_right], COPY_HALF),
}
READERS = (min, max, sum, sorted, any, all)  # these treat every iterable alike
# By name: the types whose method it is, with the rule for each.
METHOD_RULES: dict[str, list[tuple[tuple[type, ...], Rule]]] = defaultdict(list)
for _names, _types, _rule in [
    ("sort", LISTS, SEARCH),
    ("count", SEQUENCES + TEXTS, SEARCH_SPAN),
    ("index find", SEQUENCES + TEXTS, Rule(_find_first)),
    ("rindex rfind", TEXTS, Rule(_find_last)),
    ("copy reverse lower upper replace split rsplit splitlines partition rpartition", SIZED, COPY),
    ("join strip lstrip rstrip removeprefix removesuffix", TEXTS, MAKE),
    ("union difference symmetric_difference intersection fromkeys", TABLES, MAKE),
    ("extend extendleft update difference_update", SIZED, COPY_OTHERS),
    ("get setdefault add", TABLES, HASH),
    ("pop", LISTS, Rule(_pop)),
    ("insert", (*LISTS, deque), Rule(_insert)),
    ("remove", (*LISTS, deque), Rule(_remove, finds_first=True)),
]:
    for _name in _names.split():
        METHOD_RULES[_name].append((_types, _rule))


@functools.cache
def _method_rule(kind: type, name: str) -> Rule | None:
    rules = (rule for types, rule in METHOD_RULES.get(name, ()) if issubclass(kind, types))
    return COPY if _is_numpys(kind) else next(rules, None)


class BuiltIns:
    """instrument.py has the code call these. Each returns its operand, or a stand-in for it."""

    def __init__(self, folder: str) -> None:
        self._folder = folder  # of the student's files
        self._functions = {each: self._charged(each, rule) for each, rule in FUNCTION_RULES.items()}
        self.tally: dict[tuple[str, int], list[int]] = {}  # by file and line: searched, and moved

    def charge(self, searched: int, moved: int) -> None:
        if not searched and not moved:
            return
        frame: Any = sys._getframe(1)
        while frame:
            # Each look at `f_code` calls the audit hook, so this file's frames are spared it.
            file = "" if frame.f_globals is _OWN_GLOBALS else frame.f_code.co_filename
            if file.startswith(self._folder):
                counts = self.tally.setdefault((file, frame.f_lineno), [0, 0])
                counts[0] += searched if searched > 0 else 0
                counts[1] += moved if moved > 0 else 0
                return
            frame = frame.f_back

    def copied(self, value: Any) -> Any:
        if type(value) is not range:
            self.charge(0, _size(value))
        return value

    def joined(self, value: Any) -> Any:
        kind = type(value)
        return value if kind is int or kind is float else self.copied(value)

    def appended(self, value: Any) -> Any:
        """For `text = text + more`, which Python does in place."""
        return value if type(value) is str else self.joined(value)

    def added(self, target: Any, value: Any) -> Any:
        """For `target += value`, which copies a tuple and extends a list."""
        if isinstance(target, tuple | frozenset):
            self.charge(0, _size(target))
        return self.joined(value)

    def looked_in(self, container: Any) -> Any:
        kind = type(container)
        is_known = kind in SEQUENCES or kind in TEXTS or kind in TABLES
        is_plain_list = isinstance(container, list) and kind.__contains__ is list.__contains__
        if isinstance(container, Iterator) and not hasattr(kind, "__contains__"):
            is_known = kind is not GeneratorType
        return _Searched(container, self) if is_known or is_plain_list else container

    def changed(self, container: Any) -> Any:
        return _Changed(container, self) if isinstance(container, LISTS) else container

    def called(self, function: Any) -> Any:
        kind: Any = type(function)
        if kind is BuiltinFunctionType:
            owner = function.__self__
            if type(owner) is ModuleType:
                return self._functions.get(function, function)
            kind = owner if type(owner) is type else type(owner)  # as for dict.fromkeys
            return self._charged(function, _method_rule(kind, function.__name__), owner)
        if kind is MethodDescriptorType:
            return self._charged(function, _method_rule(function.__objclass__, function.__name__))
        if kind is CACHED:
            return self._charged(function, HASH_ALL)
        if _is_numpys(function if kind is FunctionType else kind):
            return self._charged(function, COPY)
        is_hashable = kind is FunctionType or kind is type
        return self._functions.get(function, function) if is_hashable else function

    def _charged(self, function: Any, rule: Rule | None, *owner: Any) -> Any:
        if rule is None:
            return function

        def call(*given: Any, **options: Any) -> Any:
            if rule is MIN_OR_MAX and len(given) > 1 and not options:
                return function(*given)
            # As `key=table.get`, this runs once for each item, and only a tuple costs anything.
            if rule is HASH and owner and given and type(given[0]) is not tuple:
                return function(*given, **options)
            return self._call(function, owner, rule, given, options)

        return call

    def _call(self, function: Any, owner: Any, rule: Rule, given: Any, options: Any) -> Any:
        if "key" in options:
            options["key"] = self.called(options["key"])
        if given and rule in (APPLY, SEARCH_SECOND):
            given = (self.called(given[0]), *given[1:])
        arguments, taken, result = (*owner, *given), None, None
        count = _size(arguments[0]) if arguments else 0
        if rule.finds_first and len(arguments) == 2:
            # The student's own __eq__ must not be called twice, and counts its own steps.
            is_own = isinstance(type(arguments[1]).__eq__, FunctionType)
            count = 0 if is_own else _find(arguments[1], arguments[0])[1]
        elif function in READERS and given and _is_read(given[0], rule):
            taken = itertools.count(1)
            given = (itertools.compress(given[0], taken), *given[1:])
        extra = OWN_CALLS if _depth_limit() < 10**9 else 0
        _limit_depth(_depth_limit() + extra)
        try:
            result = function(*given, **options)
        finally:
            self._settle(rule, arguments, next(taken) - 1 if taken else count, result)
            _limit_depth(_depth_limit() - extra)
        return result

    def _settle(self, rule: Rule, arguments: Sequence[Any], count: int, result: Any) -> None:
        try:
            searched, moved = rule.charge(arguments, count, result)
        except (IndexError, TypeError):  # it was called wrongly, and has raised its own error
            return
        self.charge(searched, moved)


def _is_read(first: Any, rule: Rule) -> bool:
    """Whether its items must be counted as they are read."""
    return isinstance(first, Iterator) or (rule.stops_early and isinstance(first, SIZED))


def _find(item: Any, items: Any) -> tuple[bool, int]:
    """Whether it is among them, and how many were looked at."""
    taken = itertools.count(1)
    each = list.__iter__(items) if isinstance(items, list) else items
    if isinstance(items, list | tuple):  # quicker than counting
        return item in (rest := iter(each)), _size(items) - operator.length_hint(rest)
    return item in itertools.compress(each, taken), next(taken) - 1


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
        elif isinstance(container, (*SEQUENCES, Iterator)):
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
