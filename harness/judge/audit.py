"""Measures how well the cases test the model answer, for tasks that do not strengthen their own."""

import ast
from collections.abc import Collection, Mapping
from dataclasses import replace

from harness.judge.mutants import ModelCode, Mutant, MutantRunner
from harness.judge.part import judge_part
from harness.judge.source import Source
from harness.model.assignment import CodePart
from harness.model.audit import Audit, Place
from harness.model.evidence import spread
from harness.model.faults import Fault
from harness.model.groups import grouped
from harness.model.records import Findings
from harness.model.runs import RunOptions, Suite
from harness.model.words import counted
from harness.sandbox.process import Launcher
from harness.sandbox.session import open_session
from harness.source.nodes import find

MOST_MUTANTS = 100  # since each that passes the first few cases is judged in full
FIRST_FEW = 20  # cases, which most mutants fail


def with_lines(source: Source, suite: Suite, launcher: Launcher) -> Suite:
    """With the statements that the cases run. What is run on import is not seen, or counted."""
    if suite.audit:
        return suite
    code = ModelCode(source.under(suite.files))
    inside = set(
        find(ast.stmt, *(s for f in find(ast.FunctionDef, *code.source.syntax) for s in f.body))
    )
    statements = [place for place, node in code.statements.items() if node in inside]
    unreached, cases = statements, suite.cases
    # In order, since a test may rely on the one before.
    batches = [cases] if suite.in_order else [[case] for case in cases]
    with open_session(launcher, source.assignment, source.part.label, source.code.files) as session:
        session.bring(suite.files, hidden=False)
        for batch in batches:
            options = RunOptions(suite.cap, raise_limits=True, traced=True)
            for run in source.part.task.run(session, batch, options) if unreached else ():
                reached = code.reached(run.reply.lines, unreached)
                unreached = [place for place in unreached if place not in reached]
    return replace(suite, audit=Audit(statements, unreached))


def with_mutants(source: Source, suite: Suite, launcher: Launcher) -> Audit:
    """A mutant survives if it gets full marks."""
    audit = with_lines(source, suite, launcher).audit
    assert audit is not None
    if audit.mutants:
        return audit
    code, few = ModelCode(source.under(suite.files)), suite.cases[:FIRST_FEW]
    mutants = spread(
        [each for each in code.mutants if each.place not in audit.unreached], MOST_MUTANTS
    )
    with open_session(launcher, source.assignment, source.part.label, source.code.files) as session:
        session.bring(suite.files, hidden=False)
        runner, options = MutantRunner(code, session), RunOptions(suite.cap)
        lasting = [
            mutant
            for mutant in mutants
            if all(run.fault in (None, Fault.CLOCK) for run in runner.run([mutant], few, options))
        ]

    def survives(mutant: Mutant) -> bool:
        files = {**source.code.files, mutant.file: code.text([mutant]).encode()}
        mutated = replace(source, code=replace(source.code, files=files))
        return has_full_marks(source.part, judge_part(mutated, suite, launcher).findings)

    survivors = [code.diff(mutant) for mutant in lasting if survives(mutant)]
    return replace(audit, mutants=len(mutants), survivors=survivors)


def has_full_marks(part: CodePart, found: Findings) -> bool:
    efficient = found.growth is not None and found.growth.efficient
    return found.passed and not found.doubts and (efficient or not part.efficient)


def never_run(audits: Collection[Audit]) -> set[Place]:
    """Parts may share code, and then it is enough that they run it between them."""
    run = {place for audit in audits for place in {*audit.statements} - {*audit.unreached}}
    left = grouped(pair for audit in audits for pair in audit.pieces.items())
    run |= {place for place, pieces in left.items() if not set.intersection(*pieces)}
    return {place for audit in audits for place in audit.unreached} - run


def in_one_line(suites: Mapping[str, Suite]) -> str:
    """For the class page. Empty where nothing is known without `grade audit`."""
    audits = {label: suite.audit for label, suite in suites.items() if suite.audit}
    if not (total := len({place for audit in audits.values() for place in audit.statements})):
        return ""
    whose = "" if len(audits) == len(suites) else f" of {', '.join(f'({n})' for n in audits)}"
    run = total - len(never_run(audits.values()))
    line = f"The cases{whose} run {run:,} of {counted(total, 'statement')} in the model answer"
    if mutants := sum(audit.mutants for audit in audits.values()):
        caught = mutants - sum(len(audit.survivors) for audit in audits.values())
        line += f", and catch {caught:,} of {counted(mutants, 'small variant')} of it"
    return f"{line}."
