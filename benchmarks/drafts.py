"""How many faulty mutants lose marks under an unedited draft, and how many right ones do.

Takes a checkout of TheAlgorithms/Python. Each target is a function or class with type hints and
doctests. `grade new --from` drafts its part, Cosmic Ray mutates it, and the real judge marks a
seeded sample of the mutants. A check that shares no code with the marker says which are faulty:
the doctests, and thousands of inputs near theirs. Results are kept in FOLDER, so a run can be
stopped and resumed.
"""

import argparse
import ast
import copy
import doctest
import hashlib
import json
import math
import os
import re
import resource
import shutil
import signal
import subprocess
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial, wraps
from itertools import islice
from pathlib import Path
from random import Random
from string import ascii_lowercase, ascii_uppercase, digits
from tempfile import TemporaryDirectory
from types import FunctionType, ModuleType
from typing import Any
from unittest.mock import patch

WANTED = {"tuning": (40, 10), "held-out": (48, 14)}  # functions and classes
MUTANTS = 20  # of each target
INPUTS = 5000  # for the independent check
LIBRARIES = [
    "__future__",
    "abc",
    "bisect",
    "collections",
    "copy",
    "dataclasses",
    "decimal",
    "doctest",
    "enum",
    "fractions",
    "functools",
    "heapq",
    "itertools",
    "math",
    "operator",
    "re",
    "string",
    "sys",
    "timeit",
    "typing",
]


# Choosing the targets. A file's name alone decides its set, and it gives at most one target.


@dataclass(frozen=True)
class Target:
    path: Path
    name: str
    is_class: bool
    lines: set[int]  # its own, and those of what it uses


def digest(text: str) -> int:
    return int(hashlib.sha256(text.encode()).hexdigest(), 16)


def targets(checkout: Path, chosen: str) -> Iterator[Target]:
    names = [path.relative_to(checkout).as_posix() for path in checkout.rglob("*.py")]
    for name in sorted(names, key=digest):
        if (digest(name) % 2 == 1) == (chosen == "held-out"):
            found = sorted(
                _targets_in(checkout / name), key=lambda t: (-t.is_class, digest(t.name))
            )
            yield from found[:1]


def _targets_in(path: Path) -> Iterator[Target]:
    from harness.source.reach import reached

    try:
        module = ast.parse(path.read_bytes())
    except SyntaxError:
        return
    imported = [a.name for n in module.body if isinstance(n, ast.Import) for a in n.names]
    imported += [n.module or "" for n in module.body if isinstance(n, ast.ImportFrom)]
    if not path.stem.isidentifier() or any(n.split(".")[0] not in LIBRARIES for n in imported):
        return
    for node in module.body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and _is_eligible(node):
            used = [each for _, each in reached({path.name: module}, [node.name])]
            calls = [n for each in used for n in ast.walk(each) if isinstance(n, ast.Call)]
            if not {ast.unparse(call.func) for call in calls} & {"input", "open", "print"}:
                lines = {n for each in used for n in range(each.lineno, each.end_lineno + 1)}
                yield Target(path, node.name, isinstance(node, ast.ClassDef), lines)


def _is_eligible(node: ast.FunctionDef | ast.ClassDef) -> bool:
    """It is public, has doctests, and takes arguments that all have hints."""
    functions = [node] if isinstance(node, ast.FunctionDef) else node.body
    functions = [each for each in functions if isinstance(each, ast.FunctionDef)]
    parameters = [p for each in functions for p in each.args.args if p.arg not in ("self", "cls")]
    is_hinted = bool(parameters) and all(parameter.annotation for parameter in parameters)
    answers = any(f.returns and not f.name.startswith("_") for f in functions)
    is_public = not re.match("_|test|main", node.name)
    return is_hinted and answers and is_public and ">>>" in ast.unparse(node)


def mutants_of(target: Target) -> tuple[int, list[str]]:
    """How many there are, and a sample. Those that change only a hint are left out of it."""
    from cosmic_ray import plugins
    from cosmic_ray.ast import ast_nodes, get_ast
    from cosmic_ray.mutating import mutate_code

    from harness.source.nodes import shape

    source = target.path.read_text()
    nodes, every = list(ast_nodes(get_ast(source))), []
    for name in sorted(plugins.operator_names()):
        if not (kind := plugins.get_operator(name)).arguments():
            operator = kind()
            starts = [start for node in nodes for start, _ in operator.mutation_positions(node)]
            every += [(operator, n) for n, (line, _) in enumerate(starts) if line in target.lines]
    Random(target.name).shuffle(every)
    seen, sample = {shape(ast.parse(source).body)}, []
    for operator, occurrence in every:
        if len(sample) == MUTANTS:
            break
        mutant = mutate_code(source, operator, occurrence)
        try:
            form = shape(ast.parse(mutant).body)
        except SyntaxError:
            continue
        sample += [mutant] * (form not in seen)
        seen.add(form)
    return len(every), sample


# The independent check. It runs in a process of its own, with limits on time and memory.

Call = tuple[str, tuple[Any, ...]]  # a name, and the arguments
PLAIN = (int, float, str, bytes, bool, type(None))


class Late(BaseException):
    pass


def within(seconds: float, work: Callable[[], Any]) -> Any:
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        return work()
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def load(source: str) -> ModuleType:
    module = sys.modules["subject"] = ModuleType("subject")
    exec(compile(source, "subject", "exec"), vars(module))
    return module


def passes_doctests(module: ModuleType, name: str) -> bool:
    """The wording of an error earns no marks, so it is not compared."""
    runner = doctest.DocTestRunner(optionflags=doctest.IGNORE_EXCEPTION_DETAIL | doctest.FAIL_FAST)
    for test in doctest.DocTestFinder().find(getattr(module, name), name, module):
        if runner.run(test, out=lambda text: None).failed:
            return False
    return True


def is_plain(value: Any) -> bool:
    if isinstance(value, list | tuple | set | dict):
        return all(map(is_plain, value.items() if isinstance(value, dict) else value))
    return type(value) in PLAIN


def doctest_calls(source: str, name: str) -> list[Call]:
    """The calls that the doctests themselves make and get an answer to."""
    module, calls, depth = load(source), [], 0

    def spy(function: Callable[..., Any], called: str, skip: int) -> Callable[..., Any]:
        @wraps(function)
        def spied(*arguments: Any, **keywords: Any) -> Any:
            nonlocal depth
            order = [n for n in function.__code__.co_varnames[len(arguments) :] if n in keywords]
            given = (*arguments[skip:], *(keywords[each] for each in order))
            wanted = depth == 0 and is_plain(given) and len(repr(given)) < 500
            given, depth = copy.deepcopy(given) if wanted else (), depth + 1
            try:
                answer = function(*arguments, **keywords)
            finally:
                depth -= 1
            calls.extend([(called, given)] * wanted)
            return answer

        return spied

    if isinstance(subject := getattr(module, name), type):
        for called, method in list(vars(subject).items()):
            if isinstance(method, FunctionType) and re.match(r"[^_]|__\w+__", called):
                setattr(subject, called, spy(method, called, 1))
    else:
        setattr(module, name, spy(getattr(subject, "__wrapped__", subject), name, 0))
    passes_doctests(module, name)
    return calls


def near(value: Any, others: list[Any], rng: Random, is_checked: bool) -> Any:
    """A value like this one. It keeps to the signs, letters and order of those in its place.

    It may also be 0, or have other letters of the same kind, if the code checks its input or its
    doctests give it a 0.
    """
    others = [each for each in others if type(each) is type(value)]
    if type(value) in (int, float) and all(abs(each) < math.inf for each in others):
        top = rng.choice([3, 12, 100, min(2 * max(map(abs, others)), 10**6)])
        fresh = rng.uniform(-top if min(others) < 0 else 0, top)
        moved = rng.choice([round(fresh, 2), round(fresh), value + rng.randint(-2, 2), value, 0])
        least = -math.inf if min(others) < 0 else 0 if is_checked else min(1, *others)
        return type(value)(max(moved, least))
    if isinstance(value, bool):
        return rng.random() < 0.5
    if isinstance(value, dict):
        return {key: near(item, [*value.values()], rng, False) for key, item in value.items()}
    if not isinstance(value, str | list | tuple | set) or not value:
        return value
    items, kinds = list(value), set(map(type, value))
    alike = [each for each in others if set(map(type, each)) <= kinds]
    pool = [item for each in alike for item in each]
    if isinstance(value, tuple):
        return tuple(near(n, pool, rng, False) if rng.random() < 0.5 else n for n in items)
    for letters in (ascii_lowercase, ascii_uppercase, digits) * isinstance(value, str):
        is_open = is_checked or len(set(pool)) > 12  # and not, say, the digits of one base
        pool += letters * (is_open and not set(letters).isdisjoint(pool))
    for _ in range(rng.choice([1, 1, 2, 4, 12])):
        item, at = copy.deepcopy(rng.choice(pool)), rng.randrange(len(items) + 1)
        item = near(item, pool, rng, False) if type(item) in (int, float, tuple) else item
        items[at : at + rng.choice([0, 1, 1, len(items)])] = [item] * rng.randint(0, 1)
    if isinstance(value, str):
        return "".join(items)
    is_flat = kinds <= {int, float} or kinds == {str}
    in_order = is_flat and all(list(each) == sorted(each) for each in alike)
    return type(value)(sorted(items) if in_order else items)


def inputs(calls: list[Call], is_class: bool, is_checked: bool) -> Iterator[list[Call]]:
    """Scripts, which for a function have one call. Some leave out its last argument."""
    rng = Random(0)

    def varied(call: Call) -> Call:
        name, arguments = call
        like = [given for called, given in calls if (called, len(given)) == (name, len(arguments))]
        return name, tuple(
            near(value, [each[n] for each in like], rng, is_checked)
            if rng.random() < 0.7
            else value
            for n, value in enumerate(arguments[: len(arguments) - (rng.random() < 0.01)])
        )

    first = [call for call in calls if call[0] == "__init__"] or [("__init__", ())]
    steps = [call for call in calls if call[0] != "__init__"]
    while steps:
        script = [varied(rng.choice(first))] * is_class
        yield script + [varied(rng.choice(steps)) for _ in range(rng.randint(1, 1 + 29 * is_class))]


def with_a_negative(script: list[Call], rng: Random) -> list[Call]:
    """It counts only if the original refuses it."""
    name, arguments = script[-1]
    at = rng.randrange(len(arguments) or 1)
    kinds = [type(each) for each in arguments[at : at + 1] if type(each) in (int, float)]
    negative = [kind(rng.choice([-0.5, -1, -2, -30])) for kind in kinds]
    return [*script[:-1], (name, (*arguments[:at], *negative, *arguments[at + len(negative) :]))]


def outcome(module: ModuleType, name: str, script: list[Call]) -> list[Any]:
    """Each answer, or the kind of error with the line that raised it."""
    owner, answers = module, []
    for called, arguments in copy.deepcopy(script):
        try:
            if called == "__init__":
                owner = getattr(module, name)(*arguments)
                continue
            answer = getattr(owner, called)(*arguments)
            answer = list(islice(answer, 5000)) if isinstance(answer, Iterator) else answer
            answer = arguments if answer is None and owner is module else answer
            answers.append(copy.deepcopy(answer) if is_plain(answer) else type(answer).__name__)
        except Exception as error:
            *_, (frame, line) = traceback.walk_tb(error.__traceback__)
            answers.append(Raised(type(error).__name__, line * (frame.f_globals is vars(module))))
            if called == "__init__":
                break
    return answers


@dataclass(frozen=True)
class Raised:
    kind: str
    line: int


def agree(got: Any, due: Any) -> bool:
    if isinstance(due, Raised):
        return isinstance(got, Raised) and got.kind == due.kind
    if isinstance(due, float) and isinstance(got, int | float):
        return math.isclose(got, due, rel_tol=1e-6, abs_tol=1e-9) or (got != got and due != due)
    if isinstance(due, list | tuple):
        return type(got) is type(due) and len(got) == len(due) and all(map(agree, got, due))
    return bool(got == due)


def answer_key(source: str, name: str) -> list[tuple[list[Call], list[Any]]]:
    """Without the inputs on which the original is slow, or fails without a `raise` of its own."""
    calls, module, lines = doctest_calls(source, name), load(source), ["", *source.splitlines()]
    key, tried, end, rng = [], set(), time.process_time() + 1, Random(1)
    is_class, is_checked = isinstance(getattr(module, name), type), " raise " in source
    is_checked |= any(each == 0 and each is not False for _, given in calls for each in given)
    for usual in islice(inputs(calls, is_class, is_checked), INPUTS):
        script = with_a_negative(usual, rng) if is_checked and rng.random() < 0.1 else usual
        if time.process_time() > end or repr(script) in tried:
            continue
        tried.add(repr(script))
        try:
            answers = within(0.01, partial(outcome, module, name, script))
        except Late:
            continue
        is_meant = all("raise " in lines[each.line] for each in answers if isinstance(each, Raised))
        if is_meant and (script == usual or isinstance(answers[-1], Raised)):
            key.append((script, answers))
    return key


def fault_in(mutant: str, name: str, key: list[tuple[list[Call], list[Any]]]) -> str:
    module = within(1, lambda: load(mutant))
    for script, due in key:
        try:
            if not agree(within(0.5, partial(outcome, module, name, script)), due):
                return f"input {script}"
        except Late:
            return f"endless on {script}"
    return "" if within(10, lambda: passes_doctests(module, name)) else "doctest"


def check(source: str, name: str, mutants: list[str]) -> dict[str, Any]:
    """What is wrong with each mutant, if anything. Empty if the original fails its doctests."""

    def stop(*_: object) -> None:
        raise Late

    signal.signal(signal.SIGVTALRM, stop)
    resource.setrlimit(resource.RLIMIT_AS, (2**29, 2**29))
    resource.setrlimit(resource.RLIMIT_CPU, (5, 5))  # each fork has as much again
    if not within(1, lambda: passes_doctests(load(source), name)):
        return {}
    key, faults = answer_key(source, name), []
    for mutant in mutants:
        reader, writer = os.pipe()
        if not (child := os.fork()):
            try:
                os.write(writer, f"={fault_in(mutant, name, key):.300}".encode())
            finally:
                os._exit(0)
        os.close(writer)
        with open(reader) as pipe:
            faults.append((pipe.read() or "=crash")[1:])
        os.waitpid(child, 0)
    return {"inputs": len(key), "faults": faults}


def truth(target: Target) -> dict[str, Any]:
    count, mutants = mutants_of(target)
    asked = json.dumps([target.path.read_text(), target.name, mutants])
    with TemporaryDirectory() as scratch:
        done = subprocess.run(
            [sys.executable, "-B", Path(__file__).resolve(), "--check"],
            input=asked,
            cwd=scratch,
            env={"PYTHONHASHSEED": "0"},
            capture_output=True,
            text=True,
            timeout=900,
        )
    found = json.loads(done.stdout.splitlines()[-1]) if done.returncode == 0 else {}
    return found | {"of": count, "mutants": mutants} if found and mutants else {}


# Marking.


def draft(target: Target, folder: Path) -> None:
    """The file's other parts are taken out, so that none of them stops the target's."""
    shutil.rmtree(folder, ignore_errors=True)
    command = [Path(sys.executable).with_name("grade"), "new", folder, "--from", target.path]
    subprocess.run(command, check=True, capture_output=True, timeout=300)
    text = (folder / "assignment.py").read_text()
    others = rf'(?ms)^    CodePart\("\w+", "(?!{target.name}").*?^    \), correct=\d+\),\n'
    (folder / "assignment.py").write_text(re.sub(others, "", text))


def marked(target: Target, mutants: list[str], folder: Path) -> dict[str, Any]:
    """The verdicts with and without strengthening. No mend is searched for."""
    from harness.judge import validation
    from harness.judge.part import judge_part
    from harness.judge.source import Source
    from harness.model.errors import UserError
    from harness.model.folder import load_assignment
    from harness.model.submission import Code
    from harness.sandbox.launch import open_launcher
    from harness.sandbox.setting import Limits
    from harness.workspace.config import Config

    try:
        draft(target, folder)
        assignment = load_assignment(folder)
    except (UserError, subprocess.CalledProcessError) as error:
        return {"stopped": str(error)}
    (part,) = assignment.code_parts

    def suite() -> Any:
        return validation.make_judge(assignment, launcher, 0, Config.moves).suites[part.label]

    def judged(mutant: str, suite: Any) -> tuple[str, set[str]]:
        """Why it loses marks, if it does, and the cases that it fails."""
        source = Source(assignment, part, Code({target.path.name: mutant.encode()}))
        judgement = judge_part(source, suite, launcher)
        found, failed = judgement.findings, {run.case.order for run in judgement.faults}
        return "" if found.passed and not found.doubts else found.summary, failed

    with (
        TemporaryDirectory() as scratch,
        open_launcher(assignment, Limits(), "kernel", Path(scratch)) as launcher,
    ):
        try:
            strengthened = suite()
        except UserError as error:
            return {"stopped": str(error)}
        with patch.object(validation, "strengthen", lambda *_: ([], None)):
            plain = suite()
        verdicts: dict[str, list[str]] = {"strengthened": [], "plain": []}
        for mutant in mutants:
            why, failed = judged(mutant, strengthened)
            is_shared = any(case.order in failed for case in plain.cases)  # so it fails both
            verdicts["strengthened"].append(why)
            verdicts["plain"].append(why if is_shared else judged(mutant, plain)[0])
        return verdicts


def report(rows: dict[str, dict[str, Any]]) -> None:
    stopped = {name: row["stopped"] for name, row in rows.items() if "stopped" in row}
    rows = {name: row for name, row in rows.items() if name not in stopped}
    for name, why in stopped.items():
        print(f"stopped: {name}: {why.rpartition('/draft/')[2]:.200}")
    for name, row in rows.items():
        for number, (real, ours) in enumerate(zip(row["faults"], row["strengthened"], strict=True)):
            if bool(real) != bool(ours):
                print(f"{'missed' if real else 'failed'}: {name} #{number}: {real or ours:.200}")
    classes = sum(row["is_class"] for row in rows.values())
    print(f"{len(stopped)} drafts stopped. {len(rows)} marked, {classes} of them classes.")
    sampled = sum(len(row["faults"]) for row in rows.values())
    print(f"{sampled} of their {sum(row['of'] for row in rows.values())} mutants were marked.")
    for kind in ("strengthened", "plain"):
        pairs = [
            pair for row in rows.values() for pair in zip(row["faults"], row[kind], strict=True)
        ]
        faulty = [bool(ours) for real, ours in pairs if real]
        right = [bool(ours) for real, ours in pairs if not real]
        print(
            f"{kind}: {sum(faulty)} of {len(faulty)} faulty mutants lose marks "
            f"({sum(faulty) / len(faulty):.1%}), and {sum(right)} of {len(right)} right ones."
        )


def kept(path: Path, work: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(work(), indent=0))
    return dict(json.loads(path.read_text()))


def main(checkout: Path, folder: Path, chosen: str) -> None:
    left, rows = list(WANTED[chosen]), {}
    for target in targets(checkout, chosen):
        if not left[target.is_class]:
            continue
        home = folder / f"{target.path.parent.name}.{target.path.stem}.{target.name}"
        if real := kept(home / "truth.json", partial(truth, target)):
            left[target.is_class] -= 1
            found = kept(
                home / "marks.json", partial(marked, target, real["mutants"], home / "draft")
            )
            rows[home.name] = real | found | {"is_class": target.is_class}
    report(rows)


if __name__ == "__main__":
    if sys.argv[1:] == ["--check"]:
        print("\n" + json.dumps(check(*json.load(sys.stdin))))
        sys.exit()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--set", choices=list(WANTED), default="held-out")
    args = parser.parse_args()
    main(args.checkout.resolve(), args.folder.resolve() / args.set, args.set)
