"""Mistakes in how functions and methods are called, and the edits that undo them."""

import ast
import re
from collections.abc import Iterator
from itertools import combinations

from harness.judge.mends.arithmetic import SWAPPED
from harness.judge.mends.parsed import COMMON, LIKELY, NEEDED, POSSIBLE, RARE, Edit, Parsed
from harness.judge.mends.scope import Scope
from harness.judge.mistake import Mistake
from harness.source.nodes import called, name_of

_TYPES = ("list", "tuple", "dict", "str", "int", "float", "bool")
IN_PLACE = ("sort", "reverse", "append", "extend", "insert", "remove", "add", "update")

NONE_AS_VALUE = Mistake(
    "in-place-gives-none",
    "It uses the result of a method that returns None",
    "Methods such as `reverse()`, `sort()` and `append()` change the list, and return None.",
    {
        "return xs.sort()": "xs.sort()\nreturn xs",
        "xs = xs.append(i)": "xs.append(i)",
        "back = xs.reverse()": "back = xs[::-1]",
        "return j(xs.append(i))": "return j(xs + [i])",
    },
)

THROWN_AWAY = Mistake(
    "result-not-kept",
    "A result is worked out and then thrown away",
    "An expression such as `sorted(xs)` or `n + 1` makes a new value, which is lost unless stored.",
    {
        "sorted(xs)": "xs = sorted(xs)",
        "xs[i] + 1": "xs[i] += 1",
        "k = input()\ninput()": "k = input()\nk = input()",
        "for x in xs:\n  f(x)\nreturn False": "for x in xs:\n  if f(x):\n      return True\n"
        "return False",
        "xs[0].upper()": "xs[0] = xs[0].upper()",
        "k = []\nf(xs, i, j)": "k = []\nk += f(xs, i, j)",
    },
)


def results_of_none(file: Parsed, scope: Scope, node: ast.expr) -> Iterator[Edit]:
    parent = file.parent[node]
    if not isinstance(node, ast.Call) or called(node) not in IN_PLACE:
        return
    if not isinstance(node.func, ast.Attribute) or isinstance(parent, ast.Expr):
        return
    changed = file.atom(node.func.value)
    arguments = _given(file, node)
    if isinstance(parent, ast.Assign):
        yield file.replace(parent, file.of(node), NONE_AS_VALUE, NEEDED)
    if isinstance(parent, ast.Return) and file.starts_line(parent):
        both = f"{file.of(node)}\n{file.indent(parent)}return {changed}"
        yield file.replace(parent, both, NONE_AS_VALUE, NEEDED)
    as_values = {
        "reverse": f"{changed}[::-1]",
        "sort": f"sorted({', '.join([changed, *arguments])})",
        "append": f"{changed} + [{', '.join(arguments)}]",
        "extend": f"{changed} + {', '.join(arguments)}",
    }
    if value := as_values.get(called(node)):
        oddness = COMMON if isinstance(parent, ast.Return) else NEEDED
        yield file.replace_operand(node, value, NONE_AS_VALUE, oddness)


def _given(file: Parsed, call: ast.Call) -> list[str]:
    return [*map(file.of, call.args), *map(file.of, call.keywords)]


NOT_CALLED = Mistake(
    "not-called",
    "A function is named, but never called",
    "A function runs only when its name is followed by round brackets.",
    {
        "xs.reverse": "xs.reverse()",
        "return xs.reverse": "return xs[::-1]",
        "return f == 0": "return f(xs, i, j) == 0",
    },
)
WRONG_BRACKETS = Mistake(
    "wrong-brackets",
    "Round and square brackets are mixed up",
    "Round brackets call a function, as in `f(x)`, and square ones pick an item, as in `items[i]`.",
    {"xs.append[i]": "xs.append(i)", "return xs(i)": "return xs[i]"},
)


def brackets(file: Parsed, scope: Scope, node: ast.expr) -> Iterator[Edit]:
    is_statement = isinstance(file.parent[node], ast.Expr)
    match node:
        case ast.Attribute() if file.is_read(node):
            is_method = is_statement or any(hasattr(kind, node.attr) for kind in (list, dict, str))
            is_method = is_method or f"def {node.attr}(" in file.text
            oddness = COMMON if is_method else RARE
            yield file.replace(node, f"{file.of(node)}()", NOT_CALLED, oddness)
            if node.attr == "reverse" and not is_statement:
                yield file.replace(node, f"{file.of(node.value)}[::-1]", NOT_CALLED, COMMON)
        case ast.Name(name) if file.is_read(node) and name not in scope.variables:
            for call in scope.calls_of(name):
                is_passed = isinstance(file.parent[node], ast.Call | ast.keyword)
                yield file.replace(node, call, NOT_CALLED, POSSIBLE if is_passed else NEEDED)
        case ast.Subscript(ast.Attribute() | ast.Name() as function, given, ast.Load()):
            if name_of(function) not in scope.variables and not isinstance(given, ast.Slice):
                call = f"{file.of(function)}({file.of(given)})"
                is_own = file.of(function).startswith("self.")
                yield file.replace(node, call, WRONG_BRACKETS, RARE if is_own else COMMON)
        case ast.Call(function, [index], []):
            is_data = file.of(function) in scope.sequences or name_of(function) in scope.variables
            if is_data or isinstance(function, ast.Subscript):
                item = f"{file.of(function)}[{file.of(index)}]"
                yield file.replace(node, item, WRONG_BRACKETS, COMMON)


METHOD_OR_FUNCTION = Mistake(
    "method-or-function",
    "A method is confused with a function",
    "A function is given the value, as in `len(s)`, while a method follows it, as in `s.lower()`.",
    {
        "return xs.length": "return len(xs)",
        "return xs.sum()": "return sum(xs)",
        "return lower(i)": "return i.lower()",
        "return index(i)": "return xs.index(i)",
    },
)
VALUE_FOR_TYPE = Mistake(
    "value-for-type",
    "A value is compared with a type",
    "No list is equal to `list`, so ask what a value is with `isinstance(value, list)`.",
    {"return i is list": "return isinstance(i, list)"},
)
_AS_FUNCTION = {"length": "len", "size": "len", **{f: f for f in ("len", "sum", "min", "max")}}


def methods_or_functions(file: Parsed, scope: Scope, node: ast.expr) -> Iterator[Edit]:
    match node:
        case ast.Attribute(owner, name, ast.Load()) if name in _AS_FUNCTION:
            if not re.search(rf"(def |self\.){name}\b", file.text):
                whole = file.parent[node] if file.is_called(node) else node
                assert isinstance(whole, ast.expr)
                call = f"{_AS_FUNCTION[name]}({file.of(owner)})"
                yield file.replace(whole, call, METHOD_OR_FUNCTION, COMMON)
        case ast.Compare(value, [ast.Is() | ast.Eq()], [ast.Name(kind)]) if kind in _TYPES:
            if called(value) != "type" and kind not in scope.variables:
                test = f"isinstance({file.of(value)}, {kind})"
                yield file.replace(node, test, VALUE_FOR_TYPE, NEEDED)
        case ast.Call(ast.Name(name), [first, *_]) if name in scope.undefined:
            if any(hasattr(kind, name) for kind in (list, str, dict)):
                given = _given(file, node)
                owners = dict.fromkeys(sorted(scope.sequences), given)
                owners[file.atom(first)] = given[1:]
                for thing, rest in owners.items():
                    call = f"{thing}.{name}({', '.join(rest)})"
                    yield file.replace(node, call, METHOD_OR_FUNCTION, COMMON)


EXTRA_CALL = Mistake(
    "extra-call",
    "A value goes through a function that it should not",
    "Print the value before and after the call, and see which of them you need.",
    {"return str(i)": "return i"},
)
WRONG_ARGUMENTS = Mistake(
    "wrong-arguments",
    "A function is given the wrong arguments",
    "Look up what the function takes, and compare that with what this call gives it.",
    {
        "return j(xs, i)": "return j(xs)",
        "xs.append(i, j)": "xs.append((i, j))",
        "f(xs, i)": "f(xs, i, j)",
    },
)
WRONG_END = Mistake(
    "wrong-end",
    "It takes an item from the wrong end",
    "`pop()` takes the last item of a list, and `pop(0)` takes the first.",
    {"return xs.pop()": "return xs.pop(0)", "return xs.pop(0)": "return xs.pop()"},
)
POP_OR_REMOVE = Mistake(
    "pop-or-remove",
    "An item is confused with its position when it is taken out",
    "`pop` is given a position, while `remove` is given the item itself.",
    {"xs.pop(i)": "xs.remove(i)", "return xs.pop(i)": "return xs.pop(xs.index(i))"},
)
BACKWARDS = Mistake(
    "reversed-order",
    "The items come in the opposite order",
    "Check which item should come first, remembering that sorting puts the smallest first.",
    {"xs.sort()": "xs.sort(reverse=True)", "return xs": "return xs[::-1]"},
)
TEXT_FOR_NUMBER = Mistake(
    "text-for-number",
    "Text is used where a number or another value is needed",
    '`input()` and anything in quotes give text, and the text `"1"` is not the number `1`.',
    {
        "i = input()": "i = int(input())",
        "return 'True', 'False'": "return True, False",
        "return type(i) == 'list'": "return type(i) == list",
    },
)


def arguments(file: Parsed, scope: Scope, node: ast.expr) -> Iterator[Edit]:
    if not isinstance(node, ast.Call):
        return
    name, function = called(node), file.of(node.func)
    given = _given(file, node)

    def call(texts: list[str], mistake: Mistake, oddness: int) -> Edit:
        return file.replace(node, f"{function}({', '.join(texts)})", mistake, oddness)

    if name in ("sort", "sorted"):
        yield call([*given, "reverse=True"], BACKWARDS, COMMON)
    if name == "input":
        yield file.replace(node, f"int({file.of(node)})", TEXT_FOR_NUMBER, LIKELY)
    if name == "pop" and given in ([], ["0"]):
        yield call([] if given else ["0"], WRONG_END, COMMON)
    elif name in ("pop", "remove") and isinstance(node.func, ast.Attribute) and len(given) == 1:
        owner, other = file.of(node.func.value), "remove" if name == "pop" else "pop"
        yield file.replace(node.func, f"{owner}.{other}", POP_OR_REMOVE, COMMON)
        if name == "pop":
            yield call([f"{owner}.index({given[0]})"], POP_OR_REMOVE, LIKELY)
    if name in ("append", "add", "remove") and len(given) > 1:
        yield call([f"({', '.join(given)})"], WRONG_ARGUMENTS, COMMON)
    if any(
        each.name == function and len(each.args.args) == len(given) + 1 for each in scope.functions
    ):
        for other in (name for name in scope.variables if name not in given and not node.keywords):
            yield call([*given, other], WRONG_ARGUMENTS, COMMON)
            yield call([other, *given], WRONG_ARGUMENTS, LIKELY)
    if len(given) == len(node.args) == 1 and not isinstance(file.parent[node], ast.Expr):
        yield file.replace_operand(node, given[0], EXTRA_CALL, POSSIBLE)
    if len(given) > 1 or name in ("input", "pop", "split", "strip", "reverse", "sort"):
        for index, text in enumerate(given):
            mistake = BACKWARDS if text.startswith("reverse") else WRONG_ARGUMENTS
            yield call(given[:index] + given[index + 1 :], mistake, POSSIBLE)
    if name not in ("min", "max") and len(node.args) <= 4:
        yield from (file.swap(*pair, SWAPPED, LIKELY) for pair in combinations(node.args, 2))


QUOTED_NAME = Mistake(
    "name-in-quotes",
    "A variable's name is in quotes",
    'In quotes, `"total"` is just those letters, while `total` is the value of the variable.',
    {"print('i')": "print(i)"},
)
WRONG_TEXT = Mistake(
    "wrong-text",
    "A piece of text is not the one that is needed",
    "Text must match exactly, in its capitals, spaces and punctuation too.",
    {"return i + 'Yes'": "return i + 'yes'"},
)


def strings(file: Parsed, scope: Scope, node: ast.expr) -> Iterator[Edit]:
    if not isinstance(node, ast.Constant) or not isinstance(node.value, str):
        return
    written = file.of(node)
    is_type = node.value in _TYPES and isinstance(file.parent[node], ast.Compare | ast.Call)
    if node.value in ("True", "False", "None") or node.value.isdecimal() or is_type:
        yield file.replace(node, node.value, TEXT_FOR_NUMBER, NEEDED if is_type else LIKELY)
    if node.value in scope.variables:
        yield file.replace(node, node.value, QUOTED_NAME, COMMON)
    if "\\" not in written:
        for text in (written.lower(), written.upper(), written.title(), '""', '" "'):
            yield file.replace(node, text, WRONG_TEXT, POSSIBLE)
    constants = (each for each in scope.nodes if isinstance(each, ast.Constant))
    others = dict.fromkeys(file.of(each) for each in constants if type(each.value) is str)
    for text in others if len(others) <= 6 else ():  # more are data
        yield file.replace(node, text, WRONG_TEXT, POSSIBLE)
