"""Tells the statements that some names need from the demonstrations and experiments beside them."""

import ast
import builtins
from collections.abc import Collection, Sequence

from harness.model.groups import grouped
from harness.source.effects import Effects, effects
from harness.source.main_guard import on_import
from harness.source.nodes import Definition, Import, called, reachable

MOST_STATEMENTS = 1_000  # a module or notebook with more at its top level is kept whole


def needs(
    cells: Sequence[Sequence[ast.stmt]], wanted: Collection[str]
) -> tuple[list[ast.stmt], set[str]]:
    """The statements needed for `wanted` to work, in order, and the global names that they use."""
    nodes = [node for cell in cells for node in cell if on_import([node])]
    facts = [effects(node) for node in nodes]
    if len(nodes) > MOST_STATEMENTS:
        return nodes, {name for fact in facts for name in fact.sets}
    trials = _trials(nodes, facts, wanted)
    doubtful = set()  # what follows the last definition in a cell that tries the code out
    for cell in cells:
        if not trials.isdisjoint(cell):
            ends = [at + 1 for at, node in enumerate(cell) if isinstance(node, Definition)]
            doubtful |= set(cell[max(ends, default=0) :])
    # By name: the places of the statements that set it, and of those that change it in place.
    setters = grouped((name, at) for at, fact in enumerate(facts) for name in fact.sets)
    changers: dict[str, list[int]] = {}

    def sources(name: str, before: int) -> list[int]:
        """The statements that give the name the value which it has at that place."""
        found = [at for at in setters.get(name, ()) if at < before]
        defined = [at for at in found if _defines(nodes[at])]
        if defined:  # the last definition counts, with what wraps it and not what reuses its name
            last = defined[-1]
            wraps = [at for at in found if at > last and nodes[at] not in trials]
            wraps = [at for at in wraps if name in wanted or name in facts[at].passes]
            # `import a.b` and `import a.c` both set a
            found = [at for at in defined if isinstance(nodes[at], ast.Import) and at != last]
            found = [*(found if isinstance(nodes[last], ast.Import) else ()), last, *wraps]
        else:
            sure = [at for at in found if nodes[at] not in doubtful and nodes[at] not in trials]
            found = sure or found[:1]
        start = min(found, default=0)
        return found + [at for at in changers.get(name, ()) if start < at < before]

    kept: set[int] = set()
    used = set(wanted)

    def follow(queue: list[tuple[str, int]]) -> None:
        asked = set()
        while queue:
            if (question := queue.pop()) not in asked:
                asked.add(question)
                used.add(question[0])
                for at in set(sources(*question)) - kept:
                    kept.add(at)
                    queue += [(name, at) for name in facts[at].reads]
                    queue += [(name, len(nodes)) for name in facts[at].reads_later]

    follow([(name, len(nodes)) for name in wanted])
    # A call to a function that the code itself calls is an experiment, though it fills a cache.
    # A call to any other that changes a needed name is setting up.
    for at, fact in enumerate(facts):
        if nodes[at] in trials:
            continue
        changed = set(fact.changes)
        for function in fact.calls - used:
            for callee in [facts[each] for each in setters.get(function, ()) if each < at][-1:]:
                changed |= callee.changes_later
                changed |= fact.passes if callee.changes_arguments else set()
        for name in changed:
            changers.setdefault(name, []).append(at)
    follow([(name, len(nodes)) for name in used])
    unknown = used - setters.keys() - vars(builtins).keys()
    for at, node in enumerate(nodes):
        if _is_setting(node) or (unknown and "*" in facts[at].sets):
            kept.add(at)
            used |= facts[at].sets
            follow([(name, at) for name in facts[at].reads])
    return [nodes[at] for at in sorted(kept)], used


def _defines(node: ast.stmt) -> bool:
    is_alias = isinstance(node, ast.Assign) and isinstance(node.value, ast.Name | ast.Lambda)
    return is_alias or isinstance(node, Definition | Import)


def _is_setting(node: ast.stmt) -> bool:
    if isinstance(node, ast.Expr):
        return called(node.value) == "setrecursionlimit"
    return isinstance(node, ast.ImportFrom) and node.module == "__future__"


def _trials(nodes: list[ast.stmt], facts: list[Effects], wanted: Collection[str]) -> set[ast.stmt]:
    """The statements that run the wanted code, or that wait for someone to type."""
    users: dict[str, set[str]] = {}
    for fact in facts:
        for name in fact.reads | fact.reads_later:
            users.setdefault(name, set()).update(fact.sets)
    reaching = reachable([*wanted, "input"], users)
    return {
        node
        for node, fact in zip(nodes, facts, strict=True)
        if fact.calls & reaching and not isinstance(node, Definition)
    }
