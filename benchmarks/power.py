"""How many faulty mutants the default marking catches, and how many right ones it fails.

Cosmic Ray mutates the model answer and the right, polynomial sample pickers. oracle.py says which
mutants are really faulty. Results are kept in FOLDER, so a run can be stopped and resumed.
"""

import argparse
import json
import os
import random
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from cosmic_ray import plugins
from cosmic_ray.mutating import mutate_code

from harness.judge.part import judge_part
from harness.judge.source import Source
from harness.judge.validation import make_judge
from harness.model.folder import find_folder, load_assignment
from harness.model.submission import Code
from harness.sandbox.launch import open_launcher
from harness.sandbox.setting import Limits
from harness.system.workers import each
from harness.workspace.config import Config

ROOT = Path(__file__).resolve().parents[1]
PICKERS = ROOT / "tests/samples/pickers"
ORACLE_GAMES = 1500
# Slips that a student might make. Swapping + for << or ** mostly gives a crash that anything finds.
OPERATORS = ("NumberReplacer", "AddNot", "RemoveDecorator", "ZeroIterationForLoop")
OPERATORS += (
    "ReplaceAndWithOr",
    "ReplaceOrWithAnd",
    "ReplaceTrueWithFalse",
    "ReplaceFalseWithTrue",
)
OPERATORS += ("_Add_Sub", "_Sub_Add", "_Mul_Add", "_Mod_Sub", "ReplaceUnaryOperator_Delete_")
OPERATORS += tuple(
    f"_{a}_{b}" for a in ("Eq", "Lt", "Gt", "LtE", "GtE", "NotEq") for b in ("Lt", "Gt")
)


def make_mutants(folder: Path) -> list[Path]:
    expected = json.loads((PICKERS / "expected.json").read_text())
    right = [name for name, facts in expected.items() if facts["growth"] == "polynomial"]
    sources = {name: sorted((PICKERS / name).glob("*.py")) for name in right}
    sources["model"] = [ROOT / "reference/cake/cake_picker.py"]
    names = [name for name in sorted(plugins.operator_names()) if any(o in name for o in OPERATORS)]
    mutants = []
    for source, paths in sources.items():
        files = {path.name: path.read_text() for path in paths}
        for file, text in files.items():
            for number, mutated in enumerate(dict.fromkeys(_mutations(text, names))):
                (mutant := folder / f"{source}-{file[:-3]}-{number}").mkdir(parents=True)
                for name, content in (files | {file: mutated}).items():
                    (mutant / name).write_text(content)
                mutants.append(mutant)
    return mutants


def _mutations(text: str, names: list[str]) -> Iterator[str]:
    for name in names:
        for occurrence in count():
            mutated = mutate_code(text, plugins.get_operator(name)(), occurrence)
            if mutated is None:
                break
            if mutated != text:
                yield mutated


def oracle(mutant: Path, games: int, seed: int, size: int = 32, cakes: str = "mixed") -> str:
    script = str(Path(__file__).with_name("oracle.py"))
    command = [sys.executable, "-B", script, *map(str, (mutant, games, seed, size)), cakes]
    env = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(
        command, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    return done.stdout or "faulty"


def truth(mutant: Path) -> str:
    """A mutant that is stuck on 32 pieces and right on 12 has only lost its memo."""
    verdict = oracle(mutant, ORACLE_GAMES, 1000)
    if verdict == "stuck":
        return "exponential" if oracle(mutant, ORACLE_GAMES, 1000, 12) == "right" else "faulty"
    return verdict


def marked(mutants: list[Path], seed: int, jobs: int) -> dict[str, str]:
    """The default suite and checks, without the shrinking and diagnosis that follow a verdict."""
    assignment = load_assignment(find_folder("cake", ROOT))
    (part,) = assignment.code_parts
    part = replace(part, task=replace(part.task, valid=None, diagnosers=()))

    @contextmanager
    def worker_context() -> Iterator[Callable[[Path], tuple[str, str]]]:
        with open_launcher(assignment, Limits(), "kernel", Path(scratch)) as launcher:
            suite = make_judge(assignment, launcher, seed, Config.moves).suites[part.label]

            def mark(mutant: Path) -> tuple[str, str]:
                code = Code({path.name: path.read_bytes() for path in mutant.glob("*.py")})
                found = judge_part(Source(assignment, part, code), suite, launcher).findings
                if not found.passed:
                    return mutant.name, "faulty"
                kind = "right" if found.growth_kind == "polynomial" else found.growth_kind
                return mutant.name, "waits" if found.doubts else str(kind)

            yield mark

    with TemporaryDirectory() as scratch:
        return dict(each(worker_context, mutants, jobs))


def main(folder: Path, seeds: int, jobs: int) -> None:
    everything = sorted((folder / "mutants").glob("*")) or sorted(make_mutants(folder / "mutants"))
    mutants = sorted(random.Random(0).sample(everything, min(520, len(everything))))

    def kept(name: str, work: Callable[[], dict[str, str]]) -> dict[str, str]:
        if not (path := folder / f"{name}.json").exists():
            path.write_text(json.dumps(work(), indent=0))
        return dict(json.loads(path.read_text()))

    def for_all(judge: Callable[[Path], str], some: list[Path]) -> dict[str, str]:
        with ThreadPoolExecutor(jobs) as pool:
            return dict(zip((m.name for m in some), pool.map(judge, some), strict=True))

    real = kept("truth", lambda: for_all(truth, mutants))
    faulty = [mutant for mutant in mutants if real[mutant.name] == "faulty"]
    print(f"{len(mutants)} of {len(everything)} mutants: {len(faulty)} faulty", flush=True)
    for seed in range(seeds):
        ours = kept(f"marker{seed}", lambda seed=seed: marked(mutants, seed, jobs))
        twenty = kept(
            f"twenty{seed}",
            lambda seed=seed: for_all(lambda m: oracle(m, 20, seed, 32, "plain"), faulty),
        )
        caught = sum(ours[mutant.name] == "faulty" for mutant in faulty)
        failed = sum(ours[name] == "faulty" != real[name] for name in real)
        plain = sum(verdict != "right" for verdict in twenty.values())
        others = {
            name: f"{real[name]}, marked {ours[name]}" for name in real if ours[name] != real[name]
        }
        print(
            f"seed {seed}: caught {caught} ({caught / len(faulty):.1%}), failed {failed} right; "
            f"20 random games caught {plain} ({plain / len(faulty):.1%}) {others or ''}",
            flush=True,
        )
    subtle_samples(seeds)


def subtle_samples(seeds: int) -> None:
    """Mutants are blunter than students' slips, so 20 random games meet the samples too."""
    for name, facts in json.loads((PICKERS / "expected.json").read_text()).items():
        if facts["wrong_rate"]:
            passes = sum(
                oracle(PICKERS / name, 20, s, 32, "plain") == "right" for s in range(seeds)
            )
            if passes:
                print(f"20 random games pass the faulty {name} on {passes} of {seeds} seeds")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--jobs", type=int, default=2)
    args = parser.parse_args()
    main(args.folder, args.seeds, args.jobs)
