"""Whatever a tutor does, and wherever it is killed, every output tells the same story."""

import os
import re
import tempfile
from pathlib import Path

from conftest import needs_posix
from courses import CONSTANT, DOUBLES, TinyCourse, worksheet
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

NAMES = {"1": "Zoë Quill", "2": "Ravi Moss"}
LATE = "Saturday, 24 October 2026, 9:{minute:02} AM"
POLICY = "late:\n  due: 2026-10-23 17:00\n  per_day: 10%\n"
CONFIGS = {  # each with the points for right code and the share lost for lateness
    "": (6, None),
    "rubric: {tiny: {b: {correct: 16}}}": (16, None),
    POLICY: (6, 0.1),
    POLICY + "  extensions: {1: 2 days, 2: 2 days}": (6, 0),
}
FOREIGN = ["notes.txt", "originals/1/annotated.pdf", "export/sent.csv", "students/read me.txt"]
# How many renames and removals a command gets through before it is killed; None for no kill.
KILLS = st.none() | st.integers(1, 12)
STUDENTS = st.sampled_from(sorted(NAMES))


class Tutor(RuleBasedStateMachine):
    """Keeps its own account of the class, by version of each hand-in, and checks the reports."""

    def __init__(self, start, parent):
        super().__init__()
        self.course = start.copy(Path(tempfile.mkdtemp(dir=parent)))
        self.config = ""
        self.handed_in, self.marked = dict.fromkeys(NAMES, 0), dict.fromkeys(NAMES, 0)
        self.marks = {(id, 0, part): (1, "") for id in NAMES for part in "acd"}
        self.timed = set(NAMES)  # the ids whose present hand-in has had its time in a worksheet
        self.minutes = dict.fromkeys(NAMES, 0)  # Moodle's time moves on with each resubmission
        self.comments = 0

    def do(self, kill, *words):
        """Whether it was killed. A command that changes nothing then follows."""
        if kill is None:
            self.course.run(*words)
        elif self.course.killed(kill, *words):
            self.course.run("mark", "--clear", "1", "b")
            return True
        return False

    @rule(id=STUDENTS, parts=st.sampled_from(["d", "acd"]), value=st.integers(0, 1), kill=KILLS)
    def mark(self, id, parts, value, kill):
        for part in parts:
            self.comments += 1
            comment = f"Remark {self.comments}."
            killed = self.do(kill, "mark", id, part, str(value), "--comment", comment)
            if not killed or self.course.results[id]["parts"][part]["comment"] == comment:
                self.marks[id, self.marked[id], part] = (value, comment)
            kill = None
        self.check()

    @rule(id=STUDENTS, version=st.integers(0, 2), alone=st.booleans(), kill=KILLS)
    def resubmit_and_re_mark(self, id, version, alone, kill):
        self.handed_in[id] = version
        folder = hand_in(self.course, id, version)
        after = self.marked | {id: version} if alone else dict(self.handed_in)
        if self.do(kill, folder if alone else "class") and self.versions() != after:
            after = self.marked  # it is one or the other, never a mixture
        for changed in [id for id in NAMES if after[id] != self.marked[id]]:
            self.timed.discard(changed)
            self.minutes[changed] += 1
        self.marked = after
        self.check()

    @rule(config=st.sampled_from(sorted(CONFIGS)), re_mark=st.booleans(), kill=KILLS)
    def edit_the_config(self, config, re_mark, kill):
        self.config = config
        self.course.configure(config)
        if re_mark and self.handed_in == self.marked:
            self.do(kill, "class")
        else:
            self.do(kill, "mark", "--clear", "1", "b")
        self.check()

    @rule(kill=st.none() | st.integers(3, 8))  # by then the sheet has been taken in
    def export(self, kill):
        download_worksheet(self.course, self.minutes)
        self.do(kill, "export", "moodle", "sheet.csv")
        self.timed = set(NAMES)
        assert (self.course.home / "reports/export/moodle.csv").exists()
        self.check()

    def versions(self):
        pages = {id: self.course.read(f"reports/students/{id}.html") for id in NAMES}
        return {id: int(re.search(r"Version (\d)", page)[1]) for id, page in pages.items()}

    def total(self, id):
        version, (points, lost) = self.marked[id], CONFIGS[self.config]
        given = [self.marks.get((id, version, part)) for part in "acd"]
        if None in given or (lost is not None and id not in self.timed):
            return None
        earned = sum(value for value, _ in given) + (0 if version == 1 else points)
        return max(0, earned - (lost or 0) * (points + 4))

    def check(self):
        course = self.course
        assert self.versions() == self.marked
        assert course.totals() == {id: self.total(id) for id in NAMES}
        shown, kept = course.shown(), course.read("tutor-marks.json")
        for (id, version, _), (_, comment) in self.marks.items():
            assert comment in kept
            assert not comment or (comment in shown) == (version == self.marked[id])
        for id, version in self.marked.items():
            assert course.read(f"reports/originals/{id}/answers.txt") == f"(d) Version {version}."
        assert [course.read(f"reports/{name}") for name in FOREIGN] == FOREIGN
        assert not [name for name in course.files("reports/students") if name.endswith(".draft")]


def hand_in(course, id, version):
    folder = f"class/{NAMES[id]}_{id}_assignsubmission_file"
    course.write(f"{folder}/double.py", CONSTANT if version == 1 else DOUBLES)
    course.write(f"{folder}/answers.txt", f"(d) Version {version}.")
    return folder


def download_worksheet(course, minutes):
    times = {(id, name): LATE.format(minute=minutes[id]) for id, name in NAMES.items()}
    course.write("sheet.csv", worksheet(times))


@needs_posix
def test_every_output_agrees_after_every_step(tmp_path):
    start = TinyCourse(tmp_path / "start")
    start.configure()
    download_worksheet(start, dict.fromkeys(NAMES, 0))
    for id in NAMES:
        hand_in(start, id, 0)
    start.run("class")
    for id in NAMES:
        for part in "acd":
            start.run("mark", id, part, 1)
    start.run("export", "moodle", "sheet.csv")
    for name in FOREIGN:
        start.write(f"reports/{name}", name)
    quick = settings(
        max_examples=int(os.environ.get("SEQUENCES", 4)),
        stateful_step_count=12,
        phases=[Phase.generate],  # shrinking would take many minutes
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(seed(9)(lambda: Tutor(start, tmp_path)), settings=quick)
