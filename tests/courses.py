"""A course's folder, driven through the real command and read as a tutor would read it."""

import csv
import html
import re
import shutil
import zipfile
from dataclasses import dataclass
from pathlib import Path

from conftest import SAMPLES, results_in, run_grade, run_script, sample

RIGHT, GREEDY = sample("table-in-init"), sample("untouched-greedy")
QUICK = "moves: 1000\n"
TINY = SAMPLES / "tiny"
# Hand-ins for the tiny assignment, which earn 6, 3 and 0.
DOUBLES, NEGATES, CONSTANT = (f"def double(n):\n    return {x}\n" for x in ("n + n", "-2 * n", 0))
KILLED = Path(__file__).with_name("killed_grade.py")


@dataclass(frozen=True)
class Course:
    home: Path

    def run(self, *words, cwd=None):
        done = run_grade(*words, "--jobs", 1, cwd=cwd or self.home)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def refused(self, *words, cwd=None):
        done = run_grade(*words, "--jobs", 1, cwd=cwd or self.home)
        assert done.returncode == 2, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done.stderr

    def killed(self, step, *words):
        """Whether the command had that many steps, and so was killed."""
        done = run_script(KILLED, step, *words, "--jobs", 1, cwd=self.home)
        assert done.returncode in (0, -9), done.stderr
        return done.returncode != 0

    def write(self, name, text):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
        return path

    def read(self, name):
        return (self.home / name).read_text("utf-8-sig")

    def configure(self, text="", seed=1):
        """With `seed=None`, the course is left to make its secret one."""
        self.write("config.yaml", QUICK + ("" if seed is None else f"seed: {seed}\n") + text)

    def copy(self, home):
        return type(self)(shutil.copytree(self.home, home, dirs_exist_ok=True))

    def files(self, folder="."):
        paths = (self.home / folder).rglob("*")
        return {p.relative_to(self.home).as_posix(): p.read_bytes() for p in paths if p.is_file()}

    def rows(self, name):
        with (self.home / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    @property
    def results(self):
        return results_in(self.home / "reports")

    def marks(self, part):
        return {id: row["parts"][part]["mark"] for id, row in self.results.items()}

    def shown(self):
        """All the text in the pages, tables and exports."""
        names = ["index.html", "marks.csv", "results.json", "students/*", "export/*.csv"]
        paths = [path for name in names for path in (self.home / "reports").glob(name)]
        return html.unescape("".join(path.read_text("utf-8") for path in paths))

    def totals(self):
        """By id, once every page, table and Moodle export is found to give the same."""
        results = self.results
        totals = {id: row["total"] for id, row in results.items()}
        assert {r["id"]: number(r["total"]) for r in self.rows("reports/marks.csv")} == totals
        pages = {p.stem: p.read_bytes() for p in (self.home / "reports/students").glob("*.html")}
        assert {id: page_total(page.decode()) for id, page in pages.items()} == totals
        if (self.home / "reports/export/moodle.csv").exists():
            sure = {
                id: total
                for id, total in totals.items()
                if total is not None and not any(p["flag"] for p in results[id]["parts"].values())
            }
            rows = [row for row in self.rows("reports/export/moodle.csv") if row["Grade"]]
            scaled = {
                id: round(total * 10 / results[id]["out_of"], 2) for id, total in sure.items()
            }
            assert {row["Identifier"].split()[1]: number(row["Grade"]) for row in rows} == scaled
            with zipfile.ZipFile(self.home / "reports/export/moodle-feedback.zip") as archive:
                sent = {name.split("_")[1]: archive.read(name) for name in archive.namelist()}
            assert sent == {id: pages[id] for id in sure}
        return totals


class TinyCourse(Course):
    """Its assignment is samples/tiny, for a test in which the assignment is not the subject."""

    def configure(self, text="", seed=1):
        if not (self.home / "tiny").exists():
            shutil.copytree(TINY, self.home / "tiny")
        super().configure(f"assignment: tiny\n{text}", seed)


def number(text):
    return float(text) if text else None


def page_total(page):
    text = re.search(r'(?s)class="total".*?<b[^>]*>(.*?)</b>', page)[1]
    return None if "wait" in text.lower() else float(text)


def worksheet(times):
    """Moodle's, out of 10, from {(number, name): the time of the hand-in}."""
    header = "Identifier,Full name,Grade,Maximum grade,Last modified (submission),"
    rows = [f'Participant {id},{name},,10,"{time}",-,\n' for (id, name), time in times.items()]
    return f"{header}Last modified (grade),Feedback comments\n{''.join(rows)}"
