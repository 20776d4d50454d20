"""The file of tutors' marks: nothing is lost, and a mark counts only for its own work."""

import subprocess
import sys
import time
from dataclasses import replace
from random import Random

import pytest

from harness import Assignment, Calls, CodePart, WrittenPart
from harness.marking.belonging import Class
from harness.marking.notices import disagreements, notices
from harness.marking.tutor import Change, Overtaken, TutorMarks
from harness.marking.tutor_file import Given
from harness.marking.tutor_words import say
from harness.model.errors import UserError
from harness.model.marks import Criterion
from harness.model.records import Answer, Findings, Record

STARTER = "def pick():\n    return 0\n"


def hand_in(id, work, name=None):
    """`work` is "starter", "empty", or any other word for the student's own code."""
    code = {} if work == "empty" else {"a.py": STARTER if work == "starter" else f"x = {work!r}"}
    findings = {"b": Findings("suboptimal", "")}
    return Record(id, name or id, work, findings, {"d": Answer("absent", "")}, code)


def plain(works):
    return [hand_in(f"s{n}", work) for n, work in enumerate(works.split(), 1) if work != "-"]


@pytest.fixture
def store(tmp_path):
    starter = tmp_path / "public/starter"
    starter.mkdir(parents=True)
    (starter / "a.py").write_text(STARTER)

    def open_store(records, reports="ours", cohort=None, name="cake", file="m.json", parts="d:Why"):
        written = [WrittenPart(*part.split(":"), 2) for part in parts.split()]
        code = CodePart("b", "Pick", Calls("a.py", "pick", [()]), correct=2)
        assignment = Assignment(name, "", [code, *written], folder=tmp_path)
        return TutorMarks(tmp_path / file, Class(assignment, cohort, reports, records))

    return open_store


def give(marks, records, value=1, comment="", part="d"):
    marks.save(
        [
            Change(r.id, part, marks.given(r.id).get(part), Given(value, 2, r.digest, comment))
            for r in records
        ]
    )


def values(marks, records):
    return [given.value if (given := marks.given(r.id).get("d")) else None for r in records]


@pytest.mark.parametrize(
    ("before", "after", "setting", "outcome"),
    [
        ("a", hand_in("s1", "a"), {}, "counts"),
        ("a", hand_in("s1", "a"), {"reports": "other"}, "counts"),
        ("a", hand_in("s1", "b"), {}, "earlier"),
        ("a", hand_in("s1", "a", "Ada"), {}, "earlier"),
        ("a", hand_in("s9", "a"), {}, "earlier"),
        ("a", hand_in("s1", "a"), {"cohort": "2027"}, "earlier"),
        ("a", hand_in("s1", "a"), {"parts": "d:How"}, "earlier"),
        ("a", hand_in("s1", "a"), {"name": "renamed"}, "earlier"),
        ("a", hand_in("s1", "a"), {"name": "renamed", "reports": "other"}, "earlier"),
        ("a", hand_in("s1", "a"), {"name": "renamed", "parts": "d:How"}, "earlier"),
        ("empty", hand_in("s1", "empty"), {"name": "renamed"}, "earlier"),
        ("a", hand_in("s1", "b"), {"name": "nim"}, "kept"),
        ("a", hand_in("s9", "a"), {"name": "nim"}, "kept"),
        ("a", hand_in("s1", "a"), {"name": "nim", "reports": "other", "parts": "d:How"}, "kept"),
        ("empty", hand_in("s1", "empty"), {"name": "nim", "reports": "other"}, "kept"),
        ("a", hand_in("s9", "b"), {}, "kept"),
        ("starter", hand_in("s1", "starter"), {}, "counts"),
        ("starter", hand_in("s1", "starter"), {"reports": "other"}, "earlier"),
        ("empty", hand_in("s1", "empty"), {"reports": "other"}, "earlier"),
        ("empty", hand_in("s9", "empty"), {}, "kept"),
    ],
)
def test_a_mark_counts_only_for_the_work_it_was_given_for(store, before, after, setting, outcome):
    give(store(plain(before)), plain(before))
    marks = store([after], **setting)
    assert bool(marks.given(after.id)) == (outcome == "counts")
    assert bool(marks.earlier(after.id)) == bool(notices(marks)) == (outcome == "earlier")
    give(marks, [after], 2)
    assert values(store([after], **setting), [after]) == [2]
    assert values(store(plain(before)), plain(before)) == [2 if outcome == "counts" else 1]


@pytest.mark.parametrize(("before", "after"), [("a", "a"), ("a", "b"), ("starter", "starter")])
def test_a_mark_is_offered_when_the_name_it_was_given_to_becomes_the_id(store, before, after):
    old = [hand_in("101", before, "N0123"), hand_in("102", before, "N0124")]
    give(store(old), old[:1], 1)
    give(store(old), old[1:], 2)
    marks = store([hand_in("N0123", after, "Ann Lee")])
    assert (marks.given("N0123"), marks.earlier("N0123")["d"].value) == ({}, 1)


@pytest.mark.parametrize(
    ("before", "after", "counting", "offered"),
    [
        ("c:Why d:Cost", "d:Cost c:Why", {"c": 1, "d": 2}, {}),
        ("c:Why d:Cost", "c:Cost d:Why", {}, {"d": 1, "c": 2}),
        ("c:Why d:Cost", "c:New d:Why e:Cost", {}, {"d": 1, "e": 2}),
        ("c:Why d:Cost", "c:Why d:Time", {"c": 1}, {"d": 2}),
        ("c:Why d:Cost", "c:Cost", {}, {"c": 2}),
        ("c:Why d:Cost", "c:Why e:Time", {"c": 1}, {}),
        ("c:Why d:Why", "c:New d:Why e:Why", {}, {"d": 1, "e": 2}),
        ("c:Why d:Why", "d:Why", {}, {"d": 2}),
        ("c:Why d:Cost", "c:Why d:Cost e:Why", {"d": 2}, {"c": 1}),
    ],
)
def test_a_mark_follows_its_question(store, before, after, counting, offered):
    records = plain("a")
    for part, value in ("c", 1), ("d", 2):
        give(store(records, parts=before), records, value, part=part)
    marks = store(records, parts=after)
    assert {part: given.value for part, given in marks.given("s1").items()} == counting
    assert {part: entry.value for part, entry in marks.earlier("s1").items()} == offered
    assert any("has gone" in line for line in notices(marks)) == (len(counting | offered) < 2)
    assert len(store(records, parts=before).given("s1")) == 2


@pytest.mark.parametrize(
    ("files", "counts"),
    [
        ({"a.py": "1", "old.py": "2"}, True),
        ({"a.py": "1", "ann_7_a-1.py": "1", "ann_7_old.py": "2"}, True),
        ({"a.py": "2", "old.py": "1"}, False),
        ({"a.py": "2", "new.py": "2", "first.py": "1"}, False),
    ],
)
def test_files_may_be_renamed_but_not_take_each_others_place(store, files, counts):
    before = replace(hand_in("s1", "a"), files={"a.py": "1", "old.py": "2"})
    give(store([before]), [before])
    marks = store([replace(before, files=files)])
    assert (bool(marks.given("s1")), bool(marks.earlier("s1"))) == (counts, not counts)


def test_a_classmates_mark_is_not_offered_for_the_same_files(store):
    records = plain("a a")
    give(store(records), records[:1])
    assert store(records).earlier("s2") == {}


def test_the_earlier_mark_is_the_students_own_latest(store):
    for value, record in enumerate(
        [hand_in("s1", "a"), hand_in("s1", "b"), hand_in("s1", "c", "Al")]
    ):
        give(store([record]), [record], value)
    assert store(plain("z")).earlier("s1")["d"].value == 1


def test_two_tabs_merge_and_a_stale_one_is_refused(store):
    records = plain("a b")
    one, two = store(records), store(records)
    give(one, records[:1], 2)
    with pytest.raises(Overtaken):
        give(two, records, 0)
    give(two, records[1:], 1)
    assert values(store(records), records) == [2, 1]


def test_a_tab_left_open_on_another_class_is_refused(store):
    with pytest.raises(Overtaken):
        give(store(plain("x y")), plain("a"))


WRITER = """
import sys
from pathlib import Path
from harness import Assignment, Calls, CodePart
from harness.marking.belonging import Class
from harness.marking.tutor import Change, TutorMarks
from harness.marking.tutor_file import Given
from harness.model.records import Record
assignment = Assignment("cake", "", [CodePart("b", "Pick", Calls("a.py", "pick", [()]), correct=2)])
records = [Record("s1", "s1", "a", {}, {}, {})]
marks = TutorMarks(Path("m.json"), Class(assignment, None, "ours", records))
for n in range(int(sys.argv[2])):
    marks.save([Change("s1", f"{sys.argv[1]}{n}", None, Given(1, 2, "a"))])
    print(n, flush=True)
"""


def test_racing_and_killed_writers_lose_nothing(store, tmp_path):
    records = plain("a b c d")

    def start(name, count):
        command = [sys.executable, "-c", WRITER, name, str(count)]
        return subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True)

    with start("p", 15) as one, start("q", 15) as two, start("r", 2000) as doomed:
        saved = [f"r{doomed.stdout.readline().strip()}" for _ in range(5)]
        time.sleep(0.01)
        doomed.kill()
        assert (one.wait(60), two.wait(60)) == (0, 0)
    saved += [f"{name}{n}" for name in "pq" for n in range(15)]
    assert set(saved) <= store(records).given("s1").keys()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:-20], "damaged"),
        (lambda text: "", "damaged"),
        (lambda text: "[]", "damaged"),
        (lambda text: text.replace('"format": 3', '"format": 4'), "Upgrade"),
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
    assert store(records).given("s1")["d"].comment == "Très bien"


def test_shares_of_one_download_combine_and_disagreements_last(store, tmp_path):
    records = plain("a b c d")
    ours, theirs = store(records), store(records, "elsewhere", file="theirs.json")
    give(ours, records[:3])
    give(theirs, records[1:2], comment="Agreed")
    give(theirs, records[2:], 2)
    for _ in range(2):
        ours.combine([tmp_path / "theirs.json"])
    marks = store(records)
    assert values(marks, records) == [1, 1, 1, 2]
    assert marks.given("s2")["d"].comment == "Agreed"
    (notice,) = notices(marks)
    assert "s3 (d): 1/2 counts for now, against 2/2." in notice
    give(marks, records[2:3], 2)
    assert notices(store(records)) == ()


def test_a_disagreement_outlasts_a_new_title(store, tmp_path):
    records = plain("a")
    give(store(records), records, 1)
    give(store(records, "elsewhere", file="theirs.json"), records, 2)
    store(records).combine([tmp_path / "theirs.json"])
    marks = store(records, parts="d:How")
    marks.save([Change("s1", "d", None, marks.restored(records[0], "d"))])
    (notice,) = notices(store(records, parts="d:How"))
    assert "s1 (d): 1/2 counts for now, against 2/2." in notice


def test_separate_folders_combine(store, tmp_path):
    first, second, whole = plain("a b"), plain("- - c d"), plain("a b c d")
    give(store(first), first)
    give(store(second, "theirs", file="theirs.json"), second, 2)
    store(first).combine([tmp_path / "theirs.json"])
    assert values(store(whole), whole) == [1, 1, 2, 2]


def act_at_random(marks, records, chance):
    record, listed = chance.choice(records), list(marks.criteria["d"].values())
    before, points = marks.held(record.id, "d"), chance.choice([0, 0.5, 1])
    match chance.choice(["give", "give", "tick", "clear", "add", "change"]):
        case "add":
            marks.edit("d", None, Criterion(str(chance.random()), "Says so", points))
        case "change" if listed:
            was = chance.choice(listed)
            marks.edit("d", was, replace(was, points=points))
        case "tick" if listed:
            ticked = (chance.choice(listed),)
            after = Given(ticked[0].points, 2, record.digest, ticked=ticked, follows=True)
            marks.save([Change(record.id, "d", before, after)])
        case "clear" if before:
            marks.save([Change(record.id, "d", before, None)])
        case _:
            give(marks, chance.sample(records, 2), points, chance.choice(["", "Why?", "Good"]))


def state(marks, records):
    return [say(marks.held(record.id, "d")) for record in records], dict(marks.criteria["d"])


@pytest.mark.parametrize("seed", range(10))
def test_undo_retraces_any_run_of_changes(store, seed):
    chance, records, states = Random(seed), plain("a b c"), []
    for _ in range(25):
        marks = store(records)  # afresh, as after a restart
        if states and chance.random() < 0.35:
            marks.undo(marks.last_step().time)
            assert state(marks, records) == states.pop()
        else:
            states.append(state(marks, records))
            act_at_random(marks, records, chance)


@pytest.mark.parametrize("seed", range(10))
def test_tutors_who_swap_files_agree_or_are_told_and_lose_no_history(store, tmp_path, seed):
    chance, records, files = Random(seed), plain("a b c"), ["one.json", "two.json"]
    one, two = tutors = [store(records, file=file) for file in files]

    def stamps(marks):
        return {v.stamp for e in marks.file.marks for v in (*e.history, e)}

    for _ in range(3):
        for marks in tutors:
            give(marks, records[:1], chance.choice([0, 1]))
            for _ in range(3):
                act_at_random(marks, records, chance)
        known = stamps(one) | stamps(two)
        one.combine([tmp_path / files[1]])
        two.combine([tmp_path / files[0]])
        assert stamps(one) == stamps(two) == known
        for record in records:
            ours, theirs = (marks.given(record.id).get("d") for marks in tutors)
            assert (ours is None) == (theirs is None)
            if ours and ours.value != theirs.value:
                assert disagreements(one) and disagreements(two)
