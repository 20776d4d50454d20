"""How many cake pickers that are broken by one slip get a mend, and whether each mend is right.

The slips are those in slips.txt, which a model wrote, or with --mutants those that Cosmic Ray
made for power.py. oracle.py, which shares no code with the marker, says which pickers are really
faulty, and whether a mended one is right.
"""

import argparse
import random
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from command import mark, mended_copy, share

PICKERS = Path(__file__).resolve().parents[1] / "tests/samples/pickers"
GAMES = 150  # at each size, on cakes that the marker has not seen


def make_slips(folder: Path) -> list[Path]:
    made: list[Path] = []
    for line in Path(__file__).with_name("slips.txt").read_text().splitlines():
        if line.startswith("["):
            picker = line.strip("[]")
        elif line and not line.startswith("#"):
            kind, right, slip = (each[1:] for each in f" {line}".replace("\\n", "\n").split(" |"))
            hand_in = folder / f"{kind.replace(' ', '_')}-{picker}-{len(made)}"
            shutil.copytree(PICKERS / picker, hand_in)
            (file,) = [path for path in hand_in.glob("*.py") if right in path.read_text()]
            file.write_text(file.read_text().replace(right, slip, 1))
            made.append(hand_in)
    return made


def oracle(picker: Path, size: int) -> str:
    script = Path(__file__).with_name("oracle.py")
    command = [sys.executable, "-B", script, picker, str(GAMES), "77", str(size), "mixed"]
    return subprocess.run(command, capture_output=True, text=True).stdout or "faulty"


def is_right(picker: Path) -> bool:
    """Plain recursion is right too, though it is stuck on a whole cake."""
    return oracle(picker, 12) == "right" and oracle(picker, 32) != "faulty"


def main(scratch: Path, mutants: Path | None, sample: int | None, jobs: int) -> None:
    made = sorted(mutants.iterdir()) if mutants else make_slips(scratch / "made")
    (folder := scratch / "faulty").mkdir(parents=True)
    for picker in random.Random(0).sample(made, min(len(made), sample or len(made))):
        if not is_right(picker):
            shutil.copytree(picker, folder / picker.name)
    results, seconds = mark(folder, "cake", jobs)
    faulty: Counter[str] = Counter()
    mended: Counter[str] = Counter()
    wrong = single = 0
    for name, result in results.items():
        faulty[kind := name.partition("-")[0]] += 1
        if not (mend := result["mend"]):
            print(f"no mend: {name} ({result['verdict']})")
            continue
        mended[kind] += 1
        single += mend["edits"] == 1
        if not is_right(mended_copy(folder / name, mend)):
            wrong += 1
            print(f"WRONG MEND: {name}\n{mend['diff']}")
    for kind in [] if mutants else sorted(faulty):
        print(f"{kind.replace('_', ' ')}: {share(mended[kind], faulty[kind])}")
    print(f"mended: {share(mended.total(), faulty.total())}, {single} by one edit; wrong: {wrong}")
    print(f"processor seconds for each: {seconds / len(results):.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mutants", type=Path, help="the mutants folder that power.py left")
    parser.add_argument("--sample", type=int, help="how many pickers to break; default: all")
    parser.add_argument("--keep", type=Path, help="a new folder for the hand-ins and reports")
    parser.add_argument("--jobs", type=int, default=1)
    args = parser.parse_args()
    with TemporaryDirectory() as scratch:
        main((args.keep or Path(scratch)).resolve(), args.mutants, args.sample, args.jobs)
