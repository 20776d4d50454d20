"""Sets each part's suite, and checks the assignment with it before anyone is marked."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from harness.judge.audit import has_full_marks, never_run, with_lines
from harness.judge.forbid import excuses
from harness.judge.part import judge_part
from harness.judge.source import Source
from harness.judge.strengthen import strengthen
from harness.judge.submission import Judge
from harness.model.assignment import Assignment, CodePart, WrittenPart
from harness.model.audit import Place
from harness.model.errors import AuthorError
from harness.model.folder import MAIN, blaming_author
from harness.model.runs import Suite
from harness.model.submission import Code
from harness.model.task import SuiteContext
from harness.model.words import about_the_code, brief
from harness.sandbox.process import Launcher
from harness.sandbox.session import open_session
from harness.source.imports import with_needs
from harness.source.nodes import Function
from harness.source.parsing import ANY_SIZE, parse
from harness.system.terminal import status
from harness.written.complexity import judge_complexity

Files = Mapping[str, bytes]

FIRST_FEW = 4  # cases, in which a starter's fault usually shows


def make_judge(assignment: Assignment, launcher: Launcher, seed: int | str, moves: int) -> Judge:
    suites = checked_suites(assignment, launcher, seed, moves)
    check_reached(assignment, suites, launcher)
    return Judge(assignment, suites)


def checked_suites(
    assignment: Assignment, launcher: Launcher, seed: int | str, moves: int
) -> dict[str, Suite]:
    """Raises UserError unless the model answer gets full marks and the starter does not."""
    _check_subjects(assignment)
    suites = {}
    for part in assignment.code_parts:
        with status(f"Making the cases for ({part.label}), and checking them…"):
            suite = set_suite(assignment, part, launcher, seed, moves)
        with blaming_author(assignment.folder, part.line):
            suite = _checked_on_model(model := model_source(assignment, part), suite, launcher)
            if part.points:
                _check_starter(replace(model, code=Code(_starter_files(model))), suite, launcher)
        if suite.files:  # tests, whose reach is reported
            suite = with_lines(model, suite, launcher)
        suites[part.label] = suite
    return suites


def check_reached(assignment: Assignment, suites: Mapping[str, Suite], launcher: Launcher) -> None:
    """Raises UserError for a statement that no part runs, unless only tests use it."""
    for part in assignment.code_parts:
        own = suites[part.label].audit
        if own and own.unreached and not suites[part.label].files:  # tests define what is right
            every = (
                with_lines(model_source(assignment, other), suites[other.label], launcher).audit
                for other in assignment.code_parts
            )
            unrun = sorted(never_run([each for each in every if each]) & {*own.unreached})
            with blaming_author(assignment.folder, part.line):
                if unrun:
                    raise AuthorError(_say_unreached(part, unrun, own.piece_at(unrun[0])), unrun[0])


def _say_unreached(part: CodePart, places: Sequence[Place], piece: str) -> str:
    what = f"`{brief(piece)}` in this statement" if piece else "this statement"
    more = f" (or {len(places) - 1} more, which `grade audit` lists)" if places[1:] else ""
    return (
        f"no case of ({part.label}) runs {what}{more}, so code that gets it wrong would "
        f"get full marks. Add a case that runs it, to the part at line {part.line} of {MAIN}. If "
        "no case is meant to, end its line, or the `if` or `def` above it, with `# pragma: no "
        "cover`."
    )


def model_source(assignment: Assignment, part: CodePart) -> Source:
    return Source(assignment, part, Code(model_files(assignment, part)))


def set_suite(
    assignment: Assignment, part: CodePart, launcher: Launcher, seed: int | str, moves: int
) -> Suite:
    with blaming_author(assignment.folder, part.line):
        model = model_source(assignment, part)
        session = partial(open_session, launcher, assignment, part.label)
        replaceable = (name for name in assignment.starter_files if name not in assignment.fixed)
        context = SuiteContext(
            assignment.folder,
            f"{seed}/{part.label}",
            moves,
            part.within if part.efficient else None,
            partial(session, model.code.files),
            partial(session, _starter_files(model)),
            partial(strengthen, model, launcher, moves),
            {*model.code.files, *(name for name in replaceable if name.endswith(".py"))},
            practice=isinstance(seed, str),  # marking seeds are numbers
        )
        suite = part.task.set_suite(context)
        return replace(suite, excused=excuses(model.under(suite.files)))


def _starter_files(model: Source) -> Files:
    file = model.part.task.file
    return {file: doing_nothing(model.code.files[file]), **model.assignment.starter_files}


def doing_nothing(model: bytes) -> bytes:
    """The model's functions and classes with nothing in them, for a part that has no starter."""

    def lines(body: Sequence[ast.stmt], indent: str) -> Iterator[str]:
        for node in body:
            if isinstance(node, ast.ClassDef):
                yield f"{indent}class {node.name}:\n{indent} pass\n"
                yield from lines(node.body, f"{indent} ")
            elif isinstance(node, Function):
                yield f"{indent}def {node.name}(*_, **__): pass\n"

    module = parse(model, ANY_SIZE)
    return "".join(lines(module.body if module else [], "")).encode()


def _check_subjects(assignment: Assignment) -> None:
    """A claimed running time must be held against the right code."""
    for part in assignment.parts if len(assignment.code_parts) > 1 else ():
        if isinstance(part, WrittenPart) and part.judge is judge_complexity and not part.about:
            with blaming_author(assignment.folder, part.line):
                raise AuthorError(
                    f"part ({part.label}) asks for a running time, and there are several code "
                    "parts. "
                    "Say which of them it is about, as in "
                    f'about="{assignment.code_parts[0].label}".'
                )


def model_files(assignment: Assignment, part: CodePart) -> Files:
    """The model answer's files and what they use, as a submission would hold them."""
    folder, file = assignment.folder, part.task.file
    if not (folder / file).is_file():
        raise AuthorError(f"there is no model answer {file}. Put it beside {MAIN}.")
    for name in assignment.fixed:
        if name not in assignment.starter_files:
            raise AuthorError(f"`fixed` names {name}, which is not in public/starter/. Add it.")
    others = [*assignment.files, *(n for n in assignment.starter_files if n.endswith(".py"))]
    return with_needs(
        folder, [*dict.fromkeys(n for n in [file, *others] if (folder / n).is_file())]
    )


def _checked_on_model(source: Source, suite: Suite, launcher: Launcher) -> Suite:
    part = source.part
    found = judge_part(source, replace(suite, packed=True), launcher).findings
    if found.growth and found.growth.only_moves:
        return _checked_on_model(source, replace(suite, model_moves=True), launcher)
    if found.passed and found.growth_kind is None and suite.timed:
        # Its own work may be beyond the count, as with huge integers. Then time says nothing.
        return _checked_on_model(source, replace(suite, timed=()), launcher)
    if has_full_marks(part, found):
        if not found.moves_judged:
            raise AuthorError("no case asks anything of the student's code. Give one that does.")
        return suite
    place = (part.task.file, 0)
    if failure := found.failure:
        facts = [f"{fact.label}: {brief(fact.text, 200)}." for fact in part.task.tell(found).facts]
        why = " ".join([failure.message, *facts[:1]])
        place = (failure.file, failure.line) if failure.file else place
    elif found.doubts:
        why = " ".join([*found.doubts, *found.advice])
    else:
        why = (
            f"Its growth is not within {part.within}. {found.cause.evidence if found.cause else ''}"
        )
    raise AuthorError(
        f"the model answer does not get full marks for ({part.label}), so nobody was marked. "
        f"{about_the_code(why).strip()} Correct the model answer, or what {MAIN} asks of it.",
        place,
    )


def _check_starter(source: Source, suite: Suite, launcher: Launcher) -> None:
    part, suite = source.part, replace(suite, packed=True)
    quick = replace(suite, cases=suite.cases[:FIRST_FEW], ladder=(), small_sizes=())
    if judge_part(source, quick, launcher).findings.scores:  # only faulty code has any
        return
    if not has_full_marks(part, judge_part(source, suite, launcher).findings):
        return
    if part.task.file not in source.assignment.starter_files:
        raise AuthorError(
            f"code that does nothing gets full marks for ({part.label}), so nobody was marked. "
            f"Set cases or tests that need the work in {part.task.file}."
        )
    raise AuthorError(
        f"the starter gets full marks for ({part.label}), so nobody was marked. Take the answer "
        "out of it, or set harder cases.",
        (f"public/starter/{part.task.file}", 0),
    )
