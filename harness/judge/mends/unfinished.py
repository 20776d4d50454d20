"""Items that a loop never deals with, and the edits that deal with them."""

import ast
from collections.abc import Iterator

from harness.judge.mends.parsed import COMMON, LIKELY, POSSIBLE, Edit, Loop, Parsed
from harness.judge.mends.scope import Scope
from harness.judge.mistake import Mistake
from harness.source.nodes import called, find, last_line, names_in

NO_PLACE_AT_END = Mistake(
    "belongs-at-the-end",
    "An item that belongs last is never put in",
    "If the loop finds no place before another item, it ends without inserting anything.",
    {
        "for k in j:\n  if k:\n    xs.insert(k, i)\n    break": "for k in j:\n  if k:\n"
        "    xs.insert(k, i)\n    break\nelse:\n  xs.append(i)",
        "for k in j:\n  if k:\n    return xs[:k] + [i] + xs[k:]": "for k in j:\n  if k:\n"
        "    return xs[:k] + [i] + xs[k:]\nreturn xs + [i]",
    },
)
ELSE_OF_LOOP = Mistake(
    "else-inside-loop",
    "An `else` runs for each item, and should run once if none matches",
    "An `else` in line with the `for` runs only when the loop ends without a `break`.",
    {
        "for x in xs:\n  if x:\n    break\n  else:\n    j(i)": "for x in xs:\n  if x:\n    break\n"
        "else:\n  j(i)"
    },
)
REST_LEFT_OUT = Mistake(
    "rest-left-out",
    "When one list runs out, the rest of the other is left out",
    "The loop stops as soon as either list is used up, so add what remains afterwards.",
    {
        "while i < len(xs) and j:\n    n.append(0)": "while i < len(xs) and j:\n    n.append(0)\n"
        "n += xs[i:] + j"
    },
)
OTHERS_DROPPED = Mistake(
    "others-dropped",
    "Items that fail the test are dropped, and should be kept as they are",
    "An `if` with no `else` adds nothing for the other items, so they go missing from the answer.",
    {"for x in xs:\n  if x:\n    i += j": "for x in xs:\n  if x:\n    i += j\n  else:\n    i += x"},
)


def unfinished(file: Parsed, scope: Scope, loop: ast.stmt) -> Iterator[Edit]:
    if not isinstance(loop, Loop) or loop.orelse or not file.starts_line(last := loop.body[-1]):
        return
    if isinstance(loop, ast.While):
        yield from _rests(file, scope, loop)
    if not isinstance(last, ast.If) or not file.starts_line(last.body[0]):
        return
    if isinstance(last.body[-1], ast.Break):
        yield from _if_none_matches(file, loop, last)
    elif isinstance(end := last.body[-1], ast.Return):
        match end.value:  # as in `xs[:i] + [x] + xs[i:]`
            case ast.BinOp(ast.BinOp(ast.Subscript(items, ast.Slice()), ast.Add(), item)):
                line = f"return {file.of(items)} + {file.of(item)}"
                yield file.edit(loop, NO_PLACE_AT_END, COMMON, file.put_after(loop, line))
    elif isinstance(loop, ast.For) and not last.orelse:
        for step in last.body:
            if added := _added(step):
                kept = file.text[file.start(step) : file.start(added[1])] + _item(file, loop)
                kept += file.text[file.end(added[1]) : file.end(step)]
                otherwise = file.put_after(last, f"else:\n{file.indent(step)}{kept}")
                yield file.edit(loop, OTHERS_DROPPED, POSSIBLE, otherwise)


def _if_none_matches(file: Parsed, loop: Loop, branch: ast.If) -> Iterator[Edit]:
    def otherwise(lines: str) -> str:
        return f"{file.indent(loop)}else:\n{lines}"

    end, rest = file.below(loop), branch.orelse
    if rest and file.starts_line(rest[0]) and not file.is_elif(rest[0]):
        moved = otherwise(file.indented(rest[0], rest[-1], file.indent(branch)))
        yield file.edit(loop, ELSE_OF_LOOP, COMMON, (file.below(branch.body[-1]), end, moved))
    for step in branch.body:
        match step:
            case ast.Expr(ast.Call(ast.Attribute(items, "insert"), [_, item])):
                last = f"{file.indent(branch)}{file.of(items)}.append({file.of(item)})\n"
                yield file.edit(loop, NO_PLACE_AT_END, COMMON, (end, end, otherwise(last)))


def _rests(file: Parsed, scope: Scope, loop: ast.While) -> Iterator[Edit]:
    """Of each list that the test looks at, and no later line does."""
    lines = range(last_line(loop) + 1, len(file.lines))
    later = {name for name, uses in scope.uses.items() if uses[-1].lineno in lines}
    rests = []
    for test in loop.test.values if isinstance(loop.test, ast.BoolOp) else ():
        match test:
            case ast.Compare(ast.Name(place), [ast.Lt()], [ast.Call(_, [ast.Name(items)])]):
                rests.append(f"{items}[{place}:]" * (items not in later))
            case ast.Name() | ast.Compare():
                rests += sorted(names_in(test) - {"len"} - later)[:1]
    built = dict.fromkeys(file.of(each[0]) for each in map(_added, find(ast.stmt, loop)) if each)
    for name in (each for each in built if any(rests) and each not in names_in(loop.test)):
        line = f"{name} += {' + '.join(filter(None, rests))}"
        yield file.edit(loop, REST_LEFT_OUT, LIKELY, file.put_after(loop, line))


def _added(step: ast.stmt) -> tuple[ast.expr, ast.expr] | None:
    """What a statement adds to, and what it adds."""
    match step:
        case ast.Expr(ast.Call(ast.Attribute(whole, "append"), [item])):
            return whole, item
        case ast.AugAssign(whole, ast.Add(), item):
            return whole, item
        case ast.Assign([ast.Name(name)], ast.BinOp(ast.Name(same) as whole, ast.Add(), item)):
            return (whole, item) if name == same else None
    return None


def _item(file: Parsed, loop: ast.For) -> str:
    """The one that this turn of the loop is about."""
    match loop.iter:
        case ast.Call(args=[*_, ast.Call(ast.Name("len"), [whole])]) if (
            called(loop.iter) == "range"
        ):
            return f"{file.of(whole)}[{file.of(loop.target)}]"
    return file.of(loop.target)
