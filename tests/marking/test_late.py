from dataclasses import replace
from datetime import datetime

import pytest

from harness.marking.late import Lateness, SheetTime, late_notices, read_policy
from harness.model.errors import UserError
from harness.model.marks import Mark, Result
from harness.model.records import Findings, Record

WHERE = "config.yaml: late"


def policy(**changes):
    return read_policy({"due": "2026-10-23 17:00", "per_day": "10%"} | changes, WHERE)


def student(submitted=None, id="007", name="Zoë Quill", late=False):
    record = Record(id, name, "digest", {"b": Findings("optimal", "")}, {}, {})
    return replace(record, submitted=submitted, late=late)


def timed(rules, *records, **source):
    lateness, parts = Lateness(rules, records), {"b": Mark(10, 10, 10, "")}
    return [lateness.apply(Result(record, parts), **source) for record in records]


def penalty(rules, record):
    return timed(rules, record)[0].penalty


def notices(rules, records):
    return late_notices(rules, timed(rules, *records))


def share(rules, submitted, **who):
    lost = penalty(rules, student(submitted, **who))
    return lost.share if lost else 0


def test_no_policy_takes_nothing_off():
    assert read_policy({}, WHERE) is None
    assert penalty(None, student("2030-01-01T00:00:00")) is None


@pytest.mark.parametrize(
    "due",
    [
        "2026-10-23T17:00:00",
        "2026/10/23 17:00",
        "23/10/2026 17:00",
        "10/23/2026 5:00 PM",
        "23.10.2026 17.00",
        "23rd October 2026 at 5pm",
        "Friday, 23 October 2026, 5:00 PM",
        "Oct 23, 2026  5 pm",
    ],
)
def test_a_deadline_in_its_usual_spellings(due):
    assert policy(due=due).due == datetime(2026, 10, 23, 17, 0)


def test_a_date_that_starts_with_its_year_is_never_read_day_first():
    assert policy(due="2026-02-03 09:00").due == datetime(2026, 2, 3, 9, 0)


def test_a_date_with_no_time_lasts_all_day():
    rules = policy(due="2026-10-23")
    assert share(rules, "2026-10-23T23:59:59") == 0
    assert share(rules, "2026-10-24T00:00:00") == 0.1


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"due": "02/03/2026 17:00"}, ["`due`", "3 February 2026", "2 March 2026", "year first"]),
        ({"due": "23 October"}, ["`due`", "with its year"]),
        ({"due": "October 2026"}, ["`due`"]),
        ({"due": "Friday October 2026"}, ["`due`"]),
        ({"due": "2026-02-30"}, ["`due`"]),
        ({"due": "2026-23-10"}, ["`due`"]),
        ({"due": "2026-10-23T17:00Z"}, ["`due`", "no time zone"]),
        ({"due": "2026-10-23 17:00 BST"}, ["`due`", "no time zone"]),
        ({"due": ["2026-10-23"]}, ["`due`"]),
        ({"due": ""}, ["`due` is missing"]),
        ({"per_day": "1"}, ["`per_day`", "% sign"]),
        ({"per_day": "0.5"}, ["`per_day`", "% sign"]),
        ({"maximum": "150%"}, ["`maximum`", "100%"]),
        ({"grace": "15"}, ["`grace`", "15 minutes"]),
        ({"extensions": ["007"]}, ["`extensions`", "one line per student"]),
        ({"extensions": {"007": "3"}}, ["`007`", "3 days"]),
        ({"extensions": {"007": "2025-10-30"}}, ["`007`", "before `due`"]),
    ],
)
def test_a_mistake_names_the_key_and_the_remedy(changes, words):
    with pytest.raises(UserError) as error:
        policy(**changes)
    assert str(error.value).startswith(WHERE)
    assert all(word in str(error.value) for word in words), error.value


@pytest.mark.parametrize(
    ("submitted", "lost"),
    [
        ("2026-10-23T17:00:59", 0),
        ("2026-10-23T17:01:00", 0.1),
        ("2026-10-24T17:00:00", 0.1),
        ("2026-10-24T17:01:00", 0.2),
        ("2026-10-26T09:00:00+01:00", 0.3),
        ("2026-12-01T09:00:00", 0.35),
    ],
)
def test_each_day_begun_costs_a_share_up_to_the_maximum(submitted, lost):
    assert share(policy(maximum="35 %"), submitted) == lost


def test_grace_forgives_but_does_not_move_the_deadline():
    rules = policy(grace="15 minutes")
    assert share(rules, "2026-10-23T17:15:00") == 0
    assert share(rules, "2026-10-23T17:16:00") == 0.1
    assert share(rules, "2026-10-24T17:10:00") == 0.2


@pytest.mark.parametrize("who", ["007", "zoë quill", "Quill, Zoe\u0308"])
@pytest.mark.parametrize("to", ["3 days", "3\xa0Days", "72h", "2026-10-26 17:00"])
def test_an_extension_moves_one_students_deadline(who, to):
    rules = policy(extensions={who: to})
    assert share(rules, "2026-10-26T17:00:00") == 0
    assert share(rules, "2026-10-26T17:01:00") == 0.1
    assert share(rules, "2026-10-26T17:00:00", id="7", name="Ravi Moss") == 0.3


def test_an_extension_finds_a_name_typed_without_its_accents():
    assert share(policy(extensions={"quill, zoe": "3 days"}), "2026-10-26T17:00:00") == 0


def test_the_reason_gives_the_student_the_facts():
    assert penalty(policy(), student("2026-10-25T09:05:00")).reason == (
        "Handed in on 25 October 2026 at 09:05, 2 days late (due 23 October 2026 at 17:00): "
        "20% of the available marks taken off."
    )


@pytest.mark.parametrize("rules", [None, policy()])
def test_a_flag_with_no_time_costs_nothing_and_the_tutor_is_told(rules):
    flagged = student(late=True)
    assert penalty(rules, flagged) is None
    (notice,) = notices(rules, [flagged, student(id="8")])
    assert "007" in notice
    assert "8" not in notice


def test_the_tutor_is_told_when_a_policy_has_no_times_to_work_on():
    (notice,) = notices(policy(), [student()])
    assert "No late penalty is applied to 1 hand-in " in notice
    assert notices(None, [student()]) == []


def test_extensions_that_fit_nobody_or_several_are_reported():
    rules = policy(extensions={"7": "1 day", "Zoë Quill": "1 day", "008": "1 day"})
    records = [student("2026-10-01T00:00:00", id=id) for id in ("007", "008")]
    waiting, *faults = notices(rules, records)
    assert waiting.startswith("No total yet for 007, 008.")
    assert faults == [
        "The extension for '7' matches no student's id or name.",
        "The extension for 'Zoë Quill' could be for 007 or 008. Give the student's id.",
    ]


def test_a_group_whose_members_have_different_deadlines_waits_until_the_config_decides():
    time, later = datetime(2026, 10, 24, 9), datetime(2026, 10, 30)
    rows = [SheetTime("x", [time], []), SheetTime("x", [time], [later])]
    assert timed(policy(), student(), rows=rows)[0].total is None
    assert timed(policy(extensions={"007": "2 days"}), student(), rows=rows)[0].total == 10
    assert timed(policy(submitted={"007": "2026-10-24 09:00"}), student(), rows=rows)[0].total == 9
