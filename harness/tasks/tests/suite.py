"""Sets a suite from a lecturer's tests, by running them on the model answer and the starter.

The suite's `details` hold:
    names          for each name that the tests need of the student, what to say if it is missing
    signs          of tampering, which right code may give too
    helpers        the hidden modules that tests import, which take the place of a student's own
    modules        the paths by which a student's code could import a hidden file
    altered_files  the test files, with the answers that they expect changed
    altered_tests  the ids of a few tests that the model answer then fails
"""

import ast
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Any

from harness.model.assignment import files_in
from harness.model.errors import AuthorError
from harness.model.runs import Run, Suite
from harness.model.task import Session, SuiteContext, Task
from harness.model.words import about_the_code
from harness.source.nodes import Definition, Function, assigned, find, name_of
from harness.source.parsing import parse_whole
from harness.tasks.budget import model_cap, step_cap
from harness.tasks.tests import doctests, driver, gradescope_utils
from harness.tasks.tests.altering import Altered, altered
from harness.tasks.tests.files import Found, find_tests, is_collected
from harness.tasks.tests.importing import DOCTESTS
from harness.tasks.tests.outcomes import Test, as_test, outcome_of, run_all, score_of
from harness.tasks.tests.tampering import CALLED, OPENED

USUAL_CAP = 5_000_000  # steps for one test, unless the model answer needs more
PYTEST_STEPS = 8_000  # the cost of pytest's own work on one test, in steps
MOST_ALTERED = 5  # tests, which every student's code is run on a second time
SHOWN = ("visible", "after_due_date", "after_published")  # pages are read after all of these

Options = Mapping[str, Any]  # from a test's decorators: "mark", and those of gradescope-utils


def set_suite(task: Task, tests: str, context: SuiteContext) -> Suite:
    if context.within:
        raise AuthorError("tests have no sizes, so growth cannot be measured. Set efficient=0.")
    model = (context.folder / task.file).read_bytes()
    examples = {} if tests else _examples(task.file, context)
    if tests:
        found = find_tests(context.folder, tests, context.handed_in)
    else:
        files = {DOCTESTS: doctests.as_tests(task.file, examples, model).encode()}
        is_public = _are_in_starter(task.file, examples, context)
        found = Found(context.folder, DOCTESTS, files, is_public)
    rng, cap = context.random("tests"), model_cap(task)
    with context.open_model() as session:
        fails_alone = session.load(cap).fault is not None
        listed = _listed(session, found, rng.getrandbits(32), cap)
        runs = _passed(session, found, [*listed], cap, task.file)
        cases = [as_test(run.case) for run in runs]
        twin = doctests.as_tests(task.file, examples, model, altered=True) if examples else ""
        details = _altered(session, found, cases, cap, twin, rng)
    options = [listed[case] for case in cases]
    visibilities = {each.get("visibility", "visible") for each in options}
    if context.practice and found.is_public and visibilities != {"visible"}:
        raise AuthorError(
            "students get all of public/, so a test there cannot be kept from them by "
            "@visibility. Move the tests that are not visible beside assignment.py.",
            (found.root / found.target, 0),
        )
    hidden = not found.is_public or not visibilities.issubset(SHOWN)
    cap = step_cap(task, USUAL_CAP, PYTEST_STEPS + max(run.steps for run in runs))
    with context.open_starter() as session:
        idle = run_all(session, found.files, hidden, cases, cap)
    free = {run.case for run in idle if not run.fault}
    cases = [replace(case, free=case in free) for case in cases]
    if examples:
        cases = _titled_by_docstring(cases, task.file, examples, hidden)
    else:
        cases = _titled(cases, options, found, hidden)
    signs = {sign for run in runs for sign in outcome_of(run.reply).signs}
    details |= {"names": _names(found, context), **_allowed(found, context, signs)}
    return Suite(
        0,
        cases,
        cap,
        files=found.files,
        hidden=hidden,
        in_order=True,
        case_steps=PYTEST_STEPS,
        is_script=fails_alone or not any(outcome_of(run.reply).imported for run in runs),
        details=details,
    )


def _examples(file: str, context: SuiteContext) -> doctests.Examples:
    if not (examples := doctests.examples_in(file, (context.folder / file).read_bytes())):
        raise AuthorError(
            f"no test file is named, and {file} has no doctests. Write examples after >>> in its "
            f'docstrings, or give the tests, as in Tests("{file}", "test_work.py").'
        )
    return examples


def _are_in_starter(file: str, examples: doctests.Examples, context: SuiteContext) -> bool:
    path = context.folder / "public" / "starter" / file
    given = doctests.examples_in(file, path.read_bytes()) if path.is_file() else {}
    shown = {(example.source, example.want) for each in given.values() for example in each}
    return all((e.source, e.want) in shown for each in examples.values() for e in each)


def _listed(session: Session, found: Found, seed: int, cap: int) -> dict[Test, Options]:
    """In pytest's order. They share a seed, as they are run in one go."""
    ask = Test([found.target, *driver.LIST], None, 0, seed)
    (run,) = run_all(session, found.files, False, [ask], cap)
    if run.fault:
        said = about_the_code(session.say(run))
        remedy = _remedy(run, session.refused) or "Correct the tests or the model answer."
        message = f"the tests do not load with the model answer. {said} {remedy}"
        is_test = run.error.file in found.files or not run.error.file
        place = found.root / (run.error.file or found.target) if is_test else run.error.file
        raise AuthorError(message, (place, run.error.line))
    rows = run.reply.answers[0]["tests"]
    # As on Gradescope, where some tests have a @weight the others have none.
    usual = 0 if any(options.get("weight") for _, _, options in rows) else 1
    listed = {}
    for test, id, options in rows:
        weight = options.get("mark", options.get("weight", usual))
        if isinstance(weight, str | None) or weight < 0:
            message = f"the weight of {id} is {weight}. Give a number, 0 or more."
            raise AuthorError(message, (found.root / id.partition("::")[0], 0))
        listed[Test([found.target, *test], id, 0, seed, weight=weight)] = options
    return listed


def _passed(
    session: Session, found: Found, cases: Sequence[Test], cap: int, model: str
) -> list[Run]:
    """The model answer's runs, but for the tests that are skipped, or expected to fail."""
    left_out = (driver.SKIPPED, driver.XFAILED)
    runs = run_all(session, found.files, False, cases, cap)
    runs = [run for run in runs if outcome_of(run.reply).outcome not in left_out]
    if run := next((run for run in runs if run.fault), None):
        file, _, name = run.case.key.partition("::")
        why = str(run.error).partition("\n")[0] or run.fault
        remedy = _remedy(run, session.refused) or "Correct the test or the model answer."
        if outcome_of(run.reply).score is not None:
            why = f"it scores {score_of(run):g} of {as_test(run.case).weight:g}"
            remedy = f"It must earn all of a test's partial credit. {remedy}"
        line = run.error.line if run.error.file == file else 0
        place = (model, 0) if file == DOCTESTS else (found.root / file, line)
        raise AuthorError(f"the model answer fails {name} ({why}). {remedy}", place)
    runs = [run for run in runs if score_of(run) or outcome_of(run.reply).outcome == driver.PASSED]
    if not any(as_test(run.case).weight for run in runs):
        raise AuthorError(
            "pytest finds no test here that is run and has a weight. Name each one test_…, in a "
            "file whose name starts with test_.",
            (found.root / found.target, 0),
        )
    return runs


def _remedy(run: Run, refused: str | None) -> str:
    if refused == "start a process":
        return (
            "It tried to start a process, which the sandbox refuses. To give a whole program its "
            "input and check what it prints, use a Program part, or runpy.run_path in the test."
        )
    if run.error.name == "ModuleNotFoundError":
        return "If that is a package, install it and add it to `packages` in the config."
    return f"It tried to {refused}, which the sandbox refuses." if refused else ""


def _altered(
    session: Session, found: Found, cases: Sequence[Test], cap: int, twin: str, rng: Random
) -> dict[str, Any]:
    """`twin` is the altered file, if the tests are doctests."""
    tested = {case.key.partition("::")[0] for case in cases} - {DOCTESTS}
    changes = {name: altered(found.files[name]) for name in sorted(tested) if name.endswith(".py")}
    texts = {DOCTESTS: twin} if twin else {name: each.text for name, each in changes.items()}
    files = found.files | {name: text.encode() for name, text in texts.items()}

    def failing(cases: Sequence[Test], lines: Callable[[Altered], set[int]]) -> list[Test]:
        return [
            as_test(run.case)
            for run in run_all(session, files, False, cases, cap)
            if outcome_of(run.reply).outcome == driver.FAILED and run.error.name == "AssertionError"
            if twin
            or (run.error.file in changes and run.error.line in lines(changes[run.error.file]))
        ]

    failed = failing(cases, lambda file: file.changed) or failing(cases, lambda file: file.added)
    # One from each test function, before a second from any.
    rng.shuffle(failed)
    names = [case.data[1] for case in failed]
    turns = {case: names[:at].count(names[at]) for at, case in enumerate(failed)}
    few = sorted(failed, key=turns.__getitem__)[:MOST_ALTERED]
    chosen = [case for case in cases if case in few]
    # A test may rely on those before it, so these must fail when they are run alone, too.
    while (still := failing(chosen, lambda file: file.changed | file.added)) != chosen:
        chosen = still
    return {"altered_files": texts, "altered_tests": [case.key for case in chosen]}


def _allowed(found: Found, context: SuiteContext, signs: set[str]) -> dict[str, list[str]]:
    """What right code may do with the tests' files. `signs` are those of the model answer."""
    public = set(files_in(context.folder / "public").values())
    given = {name for name, data in found.files.items() if data in public}
    trees = {n: parse_whole(data) for n, data in found.files.items() if n.endswith(".py")}
    callees = {call.func for call in find(ast.Call, *trees.values())}
    values = {name_of(node) for node in find(ast.expr, *trees.values()) if node not in callees}
    signs = signs | {f"{OPENED} {name.rpartition('/')[2]}" for name in given}
    for name, tree in trees.items():
        for function in find(ast.FunctionDef, tree):
            yields = any(isinstance(n, ast.Yield | ast.YieldFrom) for n in ast.walk(function))
            if function.name in values or function.decorator_list or yields or name in given:
                signs.add(f"{CALLED} {function.name}")
    secret = [name for name in trees if name not in given]
    modules = {path for name in secret for path in (name, name.rpartition("/")[2])}
    return {
        "signs": sorted(signs),
        "helpers": [name for name in secret if not is_collected(name) and name != found.target],
        "modules": sorted(path for path in modules if not path.endswith("__init__.py")),
    }


def _titled(
    cases: Sequence[Test], options: Sequence[Options], found: Found, hidden: bool
) -> list[Test]:
    # A student may not have gradescope-utils.
    can_paste = not any(gradescope_utils.PACKAGE.encode() in data for data in found.files.values())
    titled = []
    for number, (case, own) in enumerate(zip(cases, options, strict=True), 1):
        is_shown = own.get("visibility", "visible" if found.is_public else "hidden") in SHOWN
        title = case.key.removeprefix(f"{found.target}::")
        paste = f"import pytest\npytest.main([{case.key!r}])"
        titled.append(
            replace(
                case,
                title=title if is_shown else f"hidden test {number} of {len(cases)}",
                is_told=is_shown and "hide_errors" not in own,
                instead=str(own.get("hide_errors", "")) if is_shown else "",
                paste=paste if can_paste and not hidden else "",
            )
        )
    return titled


def _titled_by_docstring(
    cases: Sequence[Test], file: str, examples: doctests.Examples, hidden: bool
) -> list[Test]:
    names = [[*examples][case.data[2]] for case in cases]
    return [
        replace(
            case,
            title=f"the {'hidden ' * hidden}examples for {name}",
            is_told=not hidden,
            paste="" if hidden else doctests.lines_to_paste(file, examples[name]),
        )
        for case, name in zip(cases, names, strict=True)
    ]


def _names(found: Found, context: SuiteContext) -> dict[str, str]:
    """Only those that the tests mention, since this may go into the kit."""
    sources = [data for name, data in found.files.items() if name.endswith(".py")]
    words = set(re.findall(r"\w+", b" ".join(sources).decode(errors="replace")))
    names = {}
    for file, source in context.model_code.items():
        body = parse_whole(source).body
        defined = [node for node in body if isinstance(node, Definition)]
        for name in words & {*assigned(body), *(node.name for node in defined)}:
            names[name] = f"{file} does not define {name}"
        for owner in (n for n in defined if isinstance(n, ast.ClassDef) and n.name in words):
            for name in words & {node.name for node in owner.body if isinstance(node, Function)}:
                names[f"{owner.name}.{name}"] = f"{owner.name} does not define {name}"
    return dict(sorted(names.items()))
