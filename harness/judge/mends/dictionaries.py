"""Mistakes with dictionaries, and the edits that undo them."""

import ast
from collections.abc import Iterator

from harness.judge.mends.assignments import OVERWRITES
from harness.judge.mends.parsed import COMMON, LIKELY, NEEDED, POSSIBLE, Edit, Parsed
from harness.judge.mends.scope import Scope
from harness.judge.mistake import Mistake
from harness.source.nodes import name_of

NEW_KEY = Mistake(
    "key-not-started",
    "A new key is not given its first value",
    "The first time that a key is met, the dictionary has nothing for it, so give it a start.",
    {
        "j = {}\nj[i] += 1": "j = {}\nj[i] = j.get(i, 0) + 1",
        "j = {}\nj[i] = j[i] + 1": "j = {}\nj[i] = j.get(i, 0) + 1",
        "j = {}\nj[i].append(n)": "j = {}\nj.setdefault(i, []).append(n)",
        "if i in j:\n  j[i] += 1": "if i in j:\n  j[i] += 1\nelse:\n  j[i] = 1",
        "j.get(i, []).append(n)": "j.setdefault(i, []).append(n)",
        "return j.get(i) + 1": "return j.get(i, 0) + 1",
    },
)
KEY_OR_VALUE = Mistake(
    "key-or-value",
    "A dictionary's keys are confused with its values",
    "A dictionary by itself gives only its keys, while `values()` and `items()` give the rest.",
    {
        "for k, v in j:\n    i += v": "for k, v in j.items():\n    i += v",
        "j = {}\nreturn sum(j)": "j = {}\nreturn sum(j.values())",
        "j = {}\nreturn max(j)": "j = {}\nreturn max(j, key=j.get)",
        "j = {}\nj[i] = n": "j = {}\nj[n] = i",
    },
)


def entries(file: Parsed, scope: Scope, node: ast.expr) -> Iterator[Edit]:
    parent, text = file.parent[node], file.of(node)
    match node:
        case ast.Call(ast.Attribute(attr="get"), [_], []):
            yield file.replace(node, f"{text[:-1]}, 0)", NEW_KEY, LIKELY)
        case ast.Call(ast.Attribute(table, "get"), [_, _]) if name_of(parent) == "append":
            yield file.replace(node.func, f"{file.of(table)}.setdefault", NEW_KEY, NEEDED)
        case ast.Subscript(table, key) if _is_dictionary(file, table):
            yield from _of_entry(file, node, file.of(table), key)
    is_known = _is_dictionary(file, node)
    if not (is_known or text in scope.parameters):
        return
    oddness = LIKELY if is_known else POSSIBLE
    match parent:
        case ast.For(target, used) | ast.comprehension(target, used) if used is node:
            if isinstance(target, ast.Tuple):
                yield file.replace(node, f"{text}.items()", KEY_OR_VALUE, LIKELY)
            else:
                yield file.replace(node, f"{text}.values()", KEY_OR_VALUE, oddness)
        case ast.Call(ast.Name("sum" | "min" | "max" | "sorted" as function), [_], []):
            yield file.replace(node, f"{text}.values()", KEY_OR_VALUE, oddness)
            if function != "sum":
                yield file.replace(node, f"{text}, key={text}.get", KEY_OR_VALUE, oddness)


def _of_entry(file: Parsed, node: ast.expr, table: str, key: ast.expr) -> Iterator[Edit]:
    or_zero = f"{table}.get({file.of(key)}, 0)"
    match parent := file.parent[node]:
        case ast.AugAssign(target, ast.Add(), value) if target is node:
            added = f"{file.of(node)} = {or_zero} + {file.of(value)}"
            yield file.replace(parent, added, NEW_KEY, COMMON)
        case ast.Assign([target], value) if target is node:
            yield file.swap(key, value, KEY_OR_VALUE, POSSIBLE)
            yield file.replace(value, f"{or_zero} + {file.of(value)}", OVERWRITES, POSSIBLE)
            gathered = f"{table}.setdefault({file.of(key)}, []).append({file.of(value)})"
            if not isinstance(value, ast.Constant):
                yield file.replace(parent, gathered, OVERWRITES, POSSIBLE)
            for call in file.nodes:  # a key's list starts with what later ones add to it
                match call:
                    case ast.Call(ast.Attribute(entry, "append"), [item]) if file.of(
                        entry
                    ) == file.of(node):
                        yield file.replace(value, f"[{file.of(item)}]", NEW_KEY, LIKELY)
        case ast.Attribute(attr="append"):
            yield file.replace(node, f"{table}.setdefault({file.of(key)}, [])", NEW_KEY, COMMON)
        case _ if file.is_read(node):
            yield file.replace(node, or_zero, NEW_KEY, LIKELY)


def _is_dictionary(file: Parsed, node: ast.expr) -> bool:
    return name_of(node) in file.dictionaries or type(file.type_of(node)) is dict


def new_keys(file: Parsed, scope: Scope, node: ast.stmt) -> Iterator[Edit]:
    match node:
        case ast.If(
            ast.Compare(_, [ast.In()]),
            [ast.AugAssign(ast.Subscript() as entry, _, value) as step],
            [],
        ):
            if file.starts_line(step):
                otherwise = f"else:\n{file.indent(step)}{file.of(entry)} = {file.of(value)}"
                yield file.edit(node, NEW_KEY, COMMON, file.put_after(node, otherwise))
