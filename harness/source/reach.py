"""Finds the top-level statements that some names may use, and whether those are the starter's.

It errs towards too many, since its answer is searched for what is forbidden. `needs` errs towards
too few, since its answer is run.
"""

import ast
from collections.abc import Collection, Mapping

from harness.source.effects import Effects, effects
from harness.source.main_guard import on_import
from harness.source.nodes import Definition, Import, find, is_remark, shape

Modules = Mapping[str, ast.Module]  # by path


def reached(modules: Modules, names: Collection[str], main: str = "") -> list[tuple[str, ast.stmt]]:
    """Each statement with its file; all of them if no name is given. `main` is run as a script."""
    every = [
        (file, statement)
        for file, module in modules.items()
        for statement in (module.body if file == main else on_import(module.body))
    ]
    if not names:
        return every
    facts = {statement: effects(statement) for _, statement in every}
    supplies = _supplies(facts)
    wanted, chosen = {*names, "*"}, set[ast.stmt]()
    while more := [node for node in facts if node not in chosen and supplies[node] & wanted]:
        chosen.update(more)
        for node in more:
            wanted |= facts[node].reads | facts[node].reads_later
        if len(modules) > 1:  # these may be names in another of the modules
            wanted |= {each.attr for each in find(ast.Attribute, *more)}
            wanted |= {each.name for each in find(ast.alias, *more)}
    return [(file, statement) for file, statement in every if statement in chosen]


def _supplies(facts: Mapping[ast.stmt, Effects]) -> dict[ast.stmt, set[str]]:
    """For each statement, the names whose values it has a hand in."""
    called = {name for fact in facts.values() for name in fact.calls}
    defined = {node.name for node in facts if isinstance(node, Definition)}
    imported = {name for node in facts if isinstance(node, Import) for name in facts[node].sets}
    found = {}
    for node, fact in facts.items():
        # `numpy.sort(x)` does not change numpy.
        is_patch = isinstance(node, ast.Assign) and not fact.calls & imported
        found[node] = fact.sets | (fact.changes if is_patch else fact.changes - imported)
        # A function that is called on import sets globals up, unless it is a test of the others.
        if fact.sets & called and not fact.reads_later & defined:
            found[node] |= fact.changes_later - imported
    return found


def is_untouched(
    modules: Modules,
    starter: Modules,
    names: Collection[str],
    main: str = "",
    other_parts: Collection[str] = (),
) -> bool:
    """Whether the code for `names` is the starter's, but for comments, imports and demonstrations.

    A new definition may be the work under another name, unless the names in `other_parts` use it.
    """
    if _work(reached(modules, names, main)) != _work(reached(starter, names, main)):
        return False
    claimed = {node for _, node in reached(modules, [*names, *other_parts])}
    given = {shape([node]) for _, node in reached(starter, ())}
    definitions = (node for _, node in reached(modules, ()) if isinstance(node, Definition))
    return all(node in claimed or shape([node]) in given for node in definitions)


def _work(statements: list[tuple[str, ast.stmt]]) -> tuple[object, ...]:
    """Imports count only where there is nothing else."""
    every = [node for _, node in statements if not is_remark(node)]
    return shape([node for node in every if not isinstance(node, Import)] or every)
