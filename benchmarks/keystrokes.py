"""Counts the keys that finishing a mixed class of 60 takes in `grade review`.

The class is drawn from tests/samples/pickers and the model-written answers below. A scripted tutor
then works through the real page in Chromium, and the marks are checked against those intended.
For written parts the tutor has a mark in mind for each answer, and takes a student out of a group
that it does not fit. For code it accepts the suggestion. It writes no comments.
A key that is pressed with Alt counts as one.
"""

import argparse
import json
import random
import shutil
import signal
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from command import GRADE
from playwright.sync_api import Page, sync_playwright

SAMPLES = Path(__file__).resolve().parents[1] / "tests" / "samples"
SIZE, RIGHT, GREEDY, SCANS = 60, 36, 6, 2

# (weight, the tutor's mark, wordings)
EXAMPLES = (
    (70, 2, ("[7, 9, 6, 5, 6]", "8 9 7 5 7", "6, 5, 7, 9, 7", "7 5 6 9 8", "[3, 20, 4, 1, 2]")),
    (12, 0, ("[5, 9, 5, 5, 5]", "6 9 5", "5, 6, 7, 8, 9")),
    (6, 1, ("[3, 9, 1, 2]", "6 9 5 5")),
    (4, 1, ("Any cake with a thick piece hidden just behind the thicker end",)),
    (8, 0, ("",)),
)
TIMES = ("O(n^2)", "O(n**2), one step for each cell", "Quadratic in the pieces", "O(n²) a move")
OPENINGS = ("", "I think ", "If the computer starts, ", "In that case ", "Not much changes: ")
STARTS = (
    (60, 1, (
        "try every piece as the first one and keep the best",
        "we loop over all n first pieces and solve the row that is left",
        "the table must cover every arc, and we take the best opening",
        "the first move has n choices and not two, and the rest is the same",
        "run the same algorithm once for each possible first piece",
    )),
    (15, 0.5, ("it has more choices", "the number of pieces left is even", "it takes longer")),
    (13, 0, ("it should take the thickest piece", "it always wins")),
    (12, 0, ("",)),
)  # fmt: skip
ENDINGS = (".", ". That is all.", ", as in the lecture.", ". I did not implement this.")


def write_class(folder: Path, chance: random.Random) -> dict[str, dict[str, float]]:
    """Gives the marks that the tutor has in mind, by id and part."""
    known = json.loads((SAMPLES / "pickers" / "expected.json").read_text())
    right = sorted(name for name in known if known[name]["verdict"] == "optimal")
    faulty = sorted(known.keys() - {*right, "untouched-greedy"})
    pickers = chance.choices(right, k=RIGHT) + ["untouched-greedy"] * GREEDY
    pickers += chance.choices(faulty, k=SIZE - len(pickers))
    chance.shuffle(pickers)

    def draw(kinds: tuple[tuple[int, float, tuple[str, ...]], ...]) -> tuple[float, str]:
        _, mark, wordings = chance.choices(kinds, [kind[0] for kind in kinds])[0]
        return mark, chance.choice(wordings)

    intended: dict[str, dict[str, float]] = {}
    for number, picker in enumerate(pickers):
        id = f"s{1001 + number}"
        shutil.copytree(SAMPLES / "pickers" / picker, folder / id)
        if number < SCANS:
            shutil.copy(SAMPLES / "answers" / "scan" / "answers.pdf", folder / id)
            intended[id] = {"a": 2, "c": 1, "d": 1}
            continue
        (a, example), (d, start) = draw(EXAMPLES), draw(STARTS)
        time = chance.choices([*TIMES, "O(n)", "O(2^n)", "It is fast", ""], [5] * 4 + [2, 2, 1, 2])
        answers = {
            "a": example and f"{example}. Greedy does worse here.",
            "c": time[0],
            "d": start and chance.choice(OPENINGS) + start + chance.choice(ENDINGS),
        }
        text = "".join(f"({part}) {answer}\n\n" for part, answer in answers.items() if answer)
        (folder / id / "answers.txt").write_text(text, "utf-8")
        intended[id] = {"a": a, "d": d} | ({"c": 0} if time[0] in ("It is fast", "") else {})
    return intended


def review(page: Page, wanted: dict[str, dict[str, float]], before: dict) -> Counter[str]:
    keys: Counter[str] = Counter()
    ready = page.locator("#enter[aria-disabled=false]")
    ready.wait_for()
    while page.inner_text("#waiting") != "Nothing waits":
        part = page.inner_text("#parts [aria-current=true]")[1]
        ids = page.locator("article h3 > :first-child").all_text_contents()
        marks = [wanted[id][part] for id in ids]
        usual = Counter(marks).most_common(1)[0][0]
        out_of = before[ids[0]][part]["out_of"]
        if marks == [before[id][part]["suggested"] for id in ids]:
            presses = ["Enter"]
        elif len(set(marks)) > 1:
            odd = next(n for n, mark in enumerate(marks) if mark != usual)
            presses = ["Alt+n"] * odd + ["Alt+x"]
        elif page.inner_text("#again").startswith(f"Same again: {usual:g} "):
            presses = ["Alt+Enter"]
        else:
            one_key = {0: "Alt+z", out_of / 2: "Alt+h", out_of: "Alt+f"}
            presses = [one_key[usual], "Enter"]
        for key in presses:
            page.keyboard.press(key)
            ready.wait_for()
        keys[part] += len(presses)
    return keys


def read_parts(home: Path) -> dict:
    results = json.loads((home / "reports" / "results.json").read_text("utf-8"))
    return {student["id"]: student["parts"] for student in results["submissions"]}


def measure(home: Path, seed: int) -> None:
    intended = write_class(home / "class", random.Random(seed))
    subprocess.run([GRADE, "class", "--jobs", "1"], cwd=home, check=True, capture_output=True)
    before = read_parts(home)
    waiting = [(id, part) for id in before for part in "abcd" if before[id][part]["mark"] is None]
    wanted: dict[str, dict[str, float]] = {id: {} for id in before}
    for id, part in waiting:
        wanted[id][part] = intended[id].get(part, before[id][part]["suggested"] or 0)

    command = [GRADE, "review", "--no-browser"]
    with subprocess.Popen(command, cwd=home, stdout=subprocess.PIPE, text=True) as server:
        try:
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page()
                page.goto(server.stdout.readline().split()[-1])
                keys = review(page, wanted, before)
        finally:
            server.send_signal(signal.SIGINT)
    after = read_parts(home)
    if wrong := [(id, p) for id, p in waiting if after[id][p]["mark"] != wanted[id][p]]:
        sys.exit(f"These marks are not the ones intended: {wrong}")
    for part, count in sorted(Counter(part for _, part in waiting).items()):
        print(f"({part}): {keys[part]} keys for {count} waiting marks")
    print(f"{keys.total()} keys finish {SIZE} students ({len(waiting)} waiting marks)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    with TemporaryDirectory() as scratch:
        measure(Path(scratch), parser.parse_args().seed)
