"""Times the real `grade` command on large classes of distinct right pickers. Linux."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from command import GRADE
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[1]
PICKER = ROOT / "tests/samples/pickers/bottom-up/cake_picker.py"
CORES = sorted(os.sched_getaffinity(0))


def make_class(home: Path, size: int) -> Path:
    folder = home / f"class{size}"
    for number in range(size):
        (student := folder / f"s{number:04}").mkdir(parents=True, exist_ok=True)
        source = PICKER.read_text().replace("prefix", f"prefix{number}")
        (student / "cake_picker.py").write_text(source)
        (student / "answers.txt").write_text(f"(a) 7 9 6 5 6\n(c) O(n^2)\n(d) Try all {number}.\n")
    return folder


def grade(folder: Path, reports: str, jobs: int) -> tuple[float, float]:
    """Wall seconds on `jobs` cores, and the parent's peak memory in MB."""
    os.sched_setaffinity(0, CORES[:jobs])
    began, peak = time.perf_counter(), 0
    command = [GRADE, folder, "--reports", reports, "--jobs", str(jobs)]
    run = psutil.Popen(command, cwd=folder.parent, env={}, stdout=subprocess.DEVNULL)
    while run.poll() is None:
        status = Path(f"/proc/{run.pid}/status").read_text()
        if "VmHWM:" in status:
            peak = int(status.split("VmHWM:")[1].split()[0])
        time.sleep(0.05)
    seconds = time.perf_counter() - began
    results = json.loads((folder.parent / reports / "results.json").read_text())["submissions"]
    assert all(r["parts"]["b"]["mark"] == 6 and r["moves_judged"] >= 4000 for r in results)
    return seconds, peak / 1024


def scale(home: Path) -> None:
    folder = make_class(home, 300)
    first, again = grade(folder, "300", 2)[0], grade(folder, "300", 2)[0]
    print(f"300: {first:.1f} s; unchanged: {again:.1f} s, or {again / first:.3f} of that")
    print(f"two cores mark {grade(folder, 'one core', 1)[0] / first:.1f} times as fast as one")
    seconds, peak = grade(make_class(home, 3000), "3000", 2)
    page = (home / "3000/index.html").stat().st_size / 1e6
    print(f"3,000: {seconds:.1f} s, or {seconds / first:.1f} times as long")
    print(f"parent's peak: {peak:.0f} MB; class page: {page:.1f} MB")
    class_page(home / "3000/index.html")
    resume(make_class(home, 60))
    command = [sys.executable, "-X", "importtime", GRADE, "--help"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    print(
        "--help loads:", {"pygame", "hypothesis", "flask"}.intersection(imports) or "nothing heavy"
    )


def class_page(path: Path) -> None:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        began = time.perf_counter()
        page.goto(path.as_uri())
        loaded = time.perf_counter()
        page.get_by_placeholder("Name, id").fill("s2999")
        page.get_by_text(re.compile(r"^1 of 3,?000")).wait_for()
        found = time.perf_counter()
        print(f"it loads in {loaded - began:.1f} s, and finds one in {found - loaded:.1f} s")


def resume(folder: Path) -> None:
    command, records = (
        [GRADE, folder, "--reports", "stopped"],
        folder.parent / "stopped/.grade/staged/records",
    )
    run = subprocess.Popen(command, cwd=folder.parent, stderr=subprocess.DEVNULL)
    while run.poll() is None and len(list(records.glob("*.json"))) < 30:
        time.sleep(0.05)
    run.send_signal(signal.SIGINT)
    run.wait()
    done = len(list(records.glob("*.json")))
    again = subprocess.run(command, cwd=folder.parent, capture_output=True, text=True, check=True)
    print(f"stopped after {done}, and then: {again.stdout.splitlines()[0]}")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        scale(Path(scratch))
