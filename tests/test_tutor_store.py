"""The file of human marks: nothing is lost, and nothing reaches another class."""

import json
import os
import random
import subprocess
import sys
import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from harness.marking.tutor import Change, Overtaken, open_tutor_marks
from harness.marking.tutor_file import Given
from harness.model.errors import UserError
from harness.model.records import Answer, Findings, Record

STARTER = "def pick():\n    return 0\n"


def hand_in(id, work, name=None):
    """`work` is "starter", "empty", or any other word for the student's own (faulty) code."""
    code = {} if work == "empty" else {"a.py": STARTER if work == "starter" else f"x = {work!r}"}
    answers = {"d": Answer("absent", "")}
    return Record(id, name or id, work, Findings("suboptimal", ""), answers, code)


def plain(works):
    return [hand_in(f"s{n}", work) for n, work in enumerate(works.split(), 1) if work != "-"]


def moodle(people):
    pairs = [person.split(":") for person in people.split()]
    return [hand_in(str(n), work, name) for n, (name, work) in enumerate(pairs, 1001)]


@pytest.fixture
def store(tmp_path):
    starter = tmp_path / "starter"
    starter.mkdir()
    (starter / "a.py").write_text(STARTER)

    def open_store(records, source="submissions", cohort=None, assignment="cake", file="m.json"):
        (tmp_path / source).mkdir(parents=True, exist_ok=True)
        return open_tutor_marks(
            tmp_path / file, assignment, cohort, tmp_path / source, records, starter
        )

    return open_store


def give(marks, records, value=1, comment="", part="d"):
    marks.save(
        [
            Change(r.id, part, marks.given(r.id).get(part), Given(value, 2, r.digest, comment))
            for r in records
        ]
    )


def marked(marks, records):
    return [record.id for record in records if marks.of(record)]


def age(path, days):
    data = json.loads(path.read_text())
    for stored in data["classes"]:
        stored["seen"] = (datetime.now(UTC) - timedelta(days)).isoformat()
    path.write_text(json.dumps(data))


def test_a_run_with_no_marks_creates_nothing(store, tmp_path):
    assert store(plain("a b")).notices == ()
    assert {path.name for path in tmp_path.iterdir()} == {"starter", "submissions"}


SAME = {
    "unchanged elsewhere": (plain("a b c"), plain("a b c"), "moved", "s1 s2 s3"),
    "fresh download": (plain("a b c d"), plain("a B - d e f"), "download2", "s1 s2 s4"),
    "many late": (plain("a b"), plain("a b c d e f g h"), "download2", "s1 s2"),
    "one resubmits": (plain("a"), plain("A"), "submissions", "s1"),
    "starter replaced": (plain("starter"), plain("A"), "submissions", "s1"),
    "beside a starter": (plain("a starter"), plain("A starter"), "submissions", "s1 s2"),
    "two of three": (plain("a b c"), plain("A B c"), "submissions", "s1 s2 s3"),
    "alone": (plain("a b c"), plain("- b"), "submissions/s2", "s2"),
    "alone, resubmitted": (plain("a b c"), plain("- B"), "submissions/s2", "s2"),
    "named": (moodle("Al:a Bo:b Cy:c"), moodle("Al:A Bo:B Cy:c"), "new", "1001 1002 1003"),
    "named alone": (moodle("Al:a Bo:b Cy:c"), moodle("Al:A"), "new", "1001"),
    "new name": (moodle("Al:a Bo:b Cy:c"), moodle("Al:a Bo:b Di:c"), "new", "1001 1002 1003"),
    "reused number": (moodle("Al:a Bo:b Cy:c"), moodle("Al:a Bo:b Di:d"), "new", "1001 1002"),
}


@pytest.mark.parametrize("case", SAME)
def test_marks_follow_their_class(store, case):
    before, after, source, expected = SAME[case]
    give(store(before), before)
    marks = store(after, source)
    assert marked(marks, after) == expected.split()
    assert marks.notices == ()
    given_on = {record.id: record.digest for record in before}
    assert all(marks.of(r)["d"].digest == given_on[r.id] for r in after if marks.of(r))


OTHER = {
    "same path": (plain("a b c"), plain("x y z"), "submissions"),
    "same path, two": (plain("a b"), plain("x y"), "submissions"),
    "first to hand in": (plain("a b c"), plain("x"), "submissions"),
    "a larger class": (plain("a"), plain("x y z"), "submissions"),
    "blanks": (
        plain("starter empty starter a b"),
        plain("starter empty starter x y"),
        "submissions",
    ),
    "one copies last year's": (plain("a b c d e"), plain("a w x y z"), "submissions"),
    "one, elsewhere": (plain("a"), plain("x"), "next-year"),
    "a starter, elsewhere": (plain("starter"), plain("starter"), "next-year"),
    "other names": (moodle("Al:a Bo:starter"), moodle("Cy:x Di:starter"), "submissions"),
    "other names, same files": (moodle("Al:a Bo:b"), moodle("Cy:a Di:b"), "submissions"),
    "one other name": (moodle("Al:a"), moodle("Cy:x"), "submissions"),
    "a repeater": (moodle("Al:a Bo:b Cy:c"), moodle("Al:a Di:x Ed:y"), "submissions"),
}


@pytest.mark.parametrize("case", OTHER)
def test_marks_never_reach_another_cohort(store, case):
    before, after, source = OTHER[case]
    give(store(before), before)
    marks = store(after, source)
    assert marked(marks, after) == []
    give(marks, after, 2)
    assert {store(after, source).of(record)["d"].value for record in after} == {2}
    assert {store(before).of(record)["d"].value for record in before} == {1}


def test_another_assignment_or_named_cohort_is_apart(store):
    records = plain("a b")
    give(store(records, cohort="2026"), records)
    for marks in store(records, cohort="2027"), store(records, assignment="nim"):
        assert (marked(marks, records), marks.notices) == ([], ())
    assert marked(store(plain("x y"), "new", cohort="2026"), records) == ["s1", "s2"]


def test_a_year_later_only_unchanged_work_counts(store, tmp_path):
    give(store(plain("a")), plain("a"))
    age(tmp_path / "m.json", 365)
    assert marked(store(plain("x")), plain("x")) == []
    assert marked(store(plain("a")), plain("a")) == ["s1"]


def test_one_of_next_years_class_marked_alone(store, tmp_path):
    give(store(plain("a b c")), plain("a b c"))
    age(tmp_path / "m.json", 30)
    for id in "s1", "s2", "s3":
        (tmp_path / "submissions" / id).mkdir()
    assert marked(store(plain("x"), "submissions/s1"), plain("x")) == []


def test_a_class_is_known_through_one_resubmission_after_another(store):
    give(store(plain("a b c")), plain("a b c"))
    for n, works in enumerate(["A b c", "A B c", "A B C"]):
        assert len(marked(store(plain(works), f"download{n}"), plain(works))) == 3


@pytest.mark.parametrize("seed", range(25))
def test_whatever_came_before_a_saved_mark_is_found_again_and_none_vanishes(store, tmp_path, seed):
    chance = random.Random(seed)
    for step in range(8):
        works = chance.choices(["a", "b", "c", "starter", "empty", "-"], k=chance.randint(1, 4))
        records = plain(" ".join(works)) or plain("a")
        if chance.random() < 0.3:
            records = [replace(record, name=chance.choice(["Al", "Bo"])) for record in records]
        source = chance.choice(["submissions", "submissions/s1", "other"])
        marks = store(records, source)
        if marks.notices and chance.random() < 0.5:
            marks.attach(marks.notices[-1].split()[-1])
        give(marks, records, part=f"part{step}")
        for _ in range(2):
            again = store(records, source)
            assert all(f"part{step}" in again.of(record) for record in records)
        text = (tmp_path / "m.json").read_text()
        assert all(f"part{earlier}" in text for earlier in range(step))


def test_ambiguous_marks_attach_with_one_command(store):
    give(store(plain("a b")), plain("a b"))
    after = plain("A B")
    (notice,) = store(after).notices
    with pytest.raises(UserError, match=notice.split()[-1]):
        store(after).attach("nonsense")
    store(after).attach(notice.split("grade mark --attach ")[1])
    marks = store(after)
    assert ([marks.of(r)["d"].digest for r in after], marks.notices) == (["a", "b"], ())


def test_two_tabs_merge_and_a_stale_one_is_refused(store):
    records = plain("a b")
    one, two = store(records), store(records)
    give(one, records[:1], 2)
    with pytest.raises(Overtaken):
        give(two, records, 0)
    give(two, records[1:], 1)
    assert [store(records).of(record)["d"].value for record in records] == [2, 1]


def test_a_tab_left_open_on_another_class_is_refused(store):
    with pytest.raises(Overtaken):
        give(store(plain("x y")), plain("a"))


WRITER = """
import sys
from pathlib import Path
from test_tutor_store import give, open_tutor_marks, plain
records = plain("a b c d")
marks = open_tutor_marks(Path("m.json"), "cake", None, Path("submissions"), records)
for n in range(int(sys.argv[2])):
    give(marks, records[:1], part=f"{sys.argv[1]}{n}")
    print(n, flush=True)
"""


def test_racing_and_killed_writers_lose_nothing(store, tmp_path):
    records = plain("a b c d")
    store(records)

    def start(name, count):
        env = os.environ | {"PYTHONPATH": str(Path(__file__).parent)}
        command = [sys.executable, "-c", WRITER, name, str(count)]
        return subprocess.Popen(command, cwd=tmp_path, env=env, stdout=subprocess.PIPE, text=True)

    with start("p", 15) as one, start("q", 15) as two, start("r", 2000) as doomed:
        saved = [f"r{doomed.stdout.readline().strip()}" for _ in range(5)]
        time.sleep(0.01)
        doomed.kill()
        assert (one.wait(60), two.wait(60)) == (0, 0)
    saved += [f"{name}{n}" for name in "pq" for n in range(15)]
    assert set(saved) <= store(records).of(records[0]).keys()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:-20], "damaged"),
        (lambda text: "", "damaged"),
        (lambda text: "[]", "damaged"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "Upgrade"),
        (lambda text: text.replace('"value": 1', '"value": 7'), "more than its 2 points"),
        (lambda text: text.replace('"value": 1', '"value": -1'), "value"),
        (lambda text: text.replace('"value"', '"coment": "x", "value"'), "coment"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_and_left_alone(store, tmp_path, damage, cause):
    records, path = plain("a b"), tmp_path / "m.json"
    marks = store(records)
    give(marks, records)
    path.write_text(text := damage(path.read_text()))
    for action in lambda: store(records), lambda: give(marks, records, 2):
        with pytest.raises(UserError, match=cause):
            action()
    assert path.read_text() == text


def test_the_file_is_readable_and_survives_notepad(store, tmp_path):
    records, path = plain("a"), tmp_path / "m.json"
    give(store(records), records, comment="Très bien")
    text = path.read_text("utf-8")
    assert '"comment": "Très bien"' in text
    path.write_text(text, "utf-8-sig", newline="\r\n")
    assert store(records).of(records[0])["d"].comment == "Très bien"


def test_shares_of_one_download_combine_and_disagreements_last(store, tmp_path):
    records = plain("a b c d")
    ours, theirs = store(records), store(records, "elsewhere", file="theirs.json")
    give(ours, records[:3])
    give(theirs, records[1:2], comment="Agreed")
    give(theirs, records[2:], 2)
    for _ in range(2):
        ours.combine([tmp_path / "theirs.json"])
    marks = store(records)
    assert [marks.of(record)["d"].value for record in records] == [1, 1, 1, 2]
    assert marks.of(records[1])["d"].comment == "Agreed"
    (notice,) = marks.notices
    assert "s3 (d): 1/2 counts for now, against 2/2." in notice
    give(marks, records[2:3], 2)
    assert store(records).notices == ()


@pytest.mark.parametrize("combined_on", ["a b - -", "a b c d"])
def test_separate_folders_combine(store, tmp_path, combined_on):
    first, second, whole = plain("a b"), plain("- - c d"), plain("a b c d")
    give(store(first, "first"), first)
    give(store(second, "second", file="theirs.json"), second, 2)
    store(plain(combined_on), "now").combine([tmp_path / "theirs.json"])
    assert [store(whole, "all").of(record)["d"].value for record in whole] == [1, 1, 2, 2]


def test_combining_another_cohorts_file_attaches_nothing(store, tmp_path):
    give(store(plain("a b"), file="old.json"), plain("a b"))
    marks = store(plain("x y"))
    marks.combine([tmp_path / "old.json"])
    assert marked(marks, plain("x y")) == []
    assert "--attach" in marks.notices[0]


def test_a_late_copy_does_not_inherit_a_dropped_students_mark(store):
    before = plain("a b c")
    give(store(before), before)
    after = [*before[:2], replace(before[2], id="s9", name="s9")]
    assert marked(store(after), after) == ["s1", "s2"]
