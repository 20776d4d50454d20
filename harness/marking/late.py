"""Late penalties, worked out only from times that the LMS gives."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from harness.marking.dates import readings, say
from harness.marking.names import words
from harness.model.errors import UserError
from harness.model.groups import grouped
from harness.model.marks import Penalty, Result
from harness.model.records import Record
from harness.model.words import counted

MINUTES = {"m": 1, "h": 60, "d": 24 * 60, "w": 7 * 24 * 60}
NUMBER = r"(\d{1,4}(?:[.,]\d{1,2})?)"
LENGTH = rf"\+?{NUMBER}\s*(m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?)"
MOST_NAMED = 10  # students in a notice

# Why a total waits.
GIVE_IT = "give it in the config, under `late:` and `submitted:`, as in `s1024: 2026-10-23 16:40`."
UNREADABLE = f"The time cannot be read. Download the worksheet afresh in English, or {GIVE_IT}"
CONFLICTING = f"The worksheet's times allow more than one penalty. Find the time, and {GIVE_IT}"
SHARED_NAME = "A name under `late:` in the config fits several students. Give the id instead."
NO_TIME_YET = {  # for the downloads that should come with a time
    "moodle": "The late penalty needs the time in Moodle's worksheet: run `grade export moodle` on "
    f"one downloaded since this hand-in changed. Or {GIVE_IT}",
    "blackboard": f"The time in the download cannot be read. Find it in the LMS, and {GIVE_IT}",
    "brightspace": f"The time in the download cannot be read. Find it in the LMS, and {GIVE_IT}",
}


@dataclass(frozen=True)
class LatePolicy:
    due: datetime  # on the LMS's clock, which is all that its downloads give
    per_day: float  # the share of the available points lost for each day or part of one
    maximum: float = 1
    grace: timedelta = timedelta()
    extensions: Mapping[str, datetime] = field(default_factory=dict)  # by id or name, as typed
    submitted: Mapping[str, datetime] = field(default_factory=dict)  # in place of the LMS's times


@dataclass(frozen=True)
class SheetTime:
    """What one row of Moodle's worksheet says of a hand-in's time."""

    written: str  # empty if it gives none
    submitted: list[datetime]  # each time that this could mean
    deadlines: list[datetime | None]  # the student's own; None for one that cannot be read


def read_policy(raw: Mapping[str, object], where: str) -> LatePolicy | None:
    """Read the config's `late:` mapping, whose scalars are the strings that the user typed."""
    if not raw:
        return None
    for key, example in (("due", "2026-10-23 17:00"), ("per_day", "5%")):
        if not raw.get(key):
            raise UserError(f"{where}: `{key}` is missing. Add it, as in `{key}: {example}`.")
    due = _time(raw["due"], f"{where}: `due`")
    grace = _length(raw.get("grace") or "0")
    if grace is None:
        raise UserError(f"{where}: `grace` is {raw['grace']!r}. Give a length, like `15 minutes`.")
    given = raw.get("extensions") or {}
    if not isinstance(given, dict):
        raise UserError(f"{where}: `extensions` takes one line per student, like `s1024: 3 days`.")
    times = raw.get("submitted") or {}
    if not isinstance(times, dict):
        raise UserError(f"{where}: `submitted` takes lines like `s1024: 2026-10-23 16:40`.")
    return LatePolicy(
        due,
        _share(raw["per_day"], f"{where}: `per_day`"),
        _share(raw.get("maximum") or "100%", f"{where}: `maximum`"),
        grace,
        {who: _extended(due, to, f"{where}: `extensions`, `{who}`") for who, to in given.items()},
        {who: _time(time, f"{where}: `submitted`, `{who}`") for who, time in times.items()},
    )


def _share(raw: object, where: str) -> float:
    # A bare 0.5 or 1 could be a share, a percentage or a number of marks.
    match = re.fullmatch(rf"{NUMBER}\s*%", str(raw).strip())
    if not match or (percent := float(match[1].replace(",", "."))) > 100:
        raise UserError(
            f"{where} is {raw!r}. Give a percentage of the available marks, with its % sign, "
            "from `0%` to `100%`."
        )
    return percent / 100


def _length(raw: object) -> timedelta | None:
    if raw == "0":
        return timedelta()
    match = re.fullmatch(LENGTH, str(raw).strip().lower())
    if not match:
        return None
    return timedelta(minutes=float(match[1].replace(",", ".")) * MINUTES[match[2][0]])


def _time(raw: object, where: str, otherwise: str = "") -> datetime:
    times = sorted(readings(raw)) if isinstance(raw, str) else []
    if len(times) > 1:
        raise UserError(
            f"{where} is {raw!r}, which could be {say(times[0])} or {say(times[1])}. "
            f"Write the year first, like `{times[0]:%Y-%m-%d %H:%M}`."
        )
    if not times or not 2000 <= times[0].year < 3000:
        raise UserError(
            f"{where} is {raw!r}. Give a date with its year, like `2026-10-23 17:00`, as your "
            f"LMS shows it and with no time zone{otherwise}."
        )
    return times[0]


def _extended(due: datetime, raw: object, where: str) -> datetime:
    length = _length(raw)
    time = _time(raw, where, ", or a length, like `3 days`") if length is None else due + length
    if time < due:
        raise UserError(f"{where} is {raw!r}, which is before `due`. Give a later date.")
    return time


class Lateness:
    """A late policy, as it bears on one class."""

    def __init__(self, policy: LatePolicy | None, records: Sequence[Record]) -> None:
        self._policy = policy
        self._extended: dict[str, datetime] = {}
        self._submitted: dict[str, datetime] = {}
        self._unclear: set[str] = set()
        if policy is None:
            return
        pairs = (policy.extensions, self._extended), (policy.submitted, self._submitted)
        for typed, by_id in pairs:
            for who, ids in _students_named(typed, records).items():
                self._unclear.update(ids if len(ids) > 1 else ())
                by_id |= {id: max(typed[who], by_id.get(id, typed[who])) for id in ids}

    def apply(self, result: Result, lms: str = "", rows: Sequence[SheetTime] = ()) -> Result:
        """With its penalty, or with why that is not known. `lms` is whose download it is from."""
        record, policy = result.record, self._policy
        if policy is None:
            return result
        extended = self._extended.get(record.id)
        granted = [[time for time in row.deadlines if time] for row in rows] or [[]]
        deadlines = {max([extended or policy.due, *times]) for times in granted}
        if record.id in self._submitted:
            times = {self._submitted[record.id]}
            deadlines = deadlines if len(deadlines) == 1 else {extended or policy.due}
        elif record.submitted:
            times = {datetime.fromisoformat(record.submitted)}
        elif rows and not any(row.written for row in rows) and _nothing_handed_in(record):
            return result
        elif rows:
            if any(not row.submitted or None in row.deadlines for row in rows):
                return replace(result, untimed=UNREADABLE)
            times = {time for row in rows for time in row.submitted}
        else:
            return replace(result, untimed=NO_TIME_YET.get(lms, ""))
        if record.id in self._unclear:
            return replace(result, untimed=SHARED_NAME)
        penalties = {_penalty(policy, time, due) for time in times for due in deadlines}
        if len(penalties) > 1:
            return replace(result, untimed=CONFLICTING)
        if record.id in self._submitted or not record.submitted:
            record = replace(record, submitted=max(times).isoformat())
        return replace(result, record=record, penalty=penalties.pop())


def _nothing_handed_in(record: Record) -> bool:
    return all(findings.verdict == "no-submission" for findings in record.findings.values())


def _penalty(policy: LatePolicy, time: datetime, due: datetime) -> Penalty | None:
    # Whole minutes, since some systems give no seconds: 17:00:40 meets a deadline of 17:00.
    time = time.replace(second=0, microsecond=0, tzinfo=None)
    if time <= due + policy.grace:
        return None
    days = math.ceil((time - due) / timedelta(days=1))
    share = round(min(days * policy.per_day, policy.maximum), 6)
    if not share:
        return None
    return Penalty(
        share,
        f"Handed in on {say(time)}, {counted(days, 'day')} late "
        f"({'extended to' if due > policy.due else 'due'} {say(due)}): "
        f"{share * 100:g}% of the available marks taken off.",
    )


def late_notices(policy: LatePolicy | None, results: Sequence[Result]) -> list[str]:
    """What the tutor must know about lateness. The lines hold students' text, unescaped."""
    timeless = [r.record for r in results if r.record.submitted is None and not r.untimed]
    flagged = ", ".join(record.id for record in timeless if record.late)
    if policy is None:
        return [f"Late according to the LMS, with no penalty set: {flagged}."] if flagged else []
    lines = []
    if late := sum(result.penalty is not None for result in results):
        lines.append(f"Late penalties: {late}, for a deadline of {say(policy.due)}.")
    for why, ids in grouped((r.untimed, r.record.id) for r in results if r.untimed).items():
        who = ", ".join(ids) if len(ids) <= MOST_NAMED else counted(len(ids), "student")
        lines.append(f"No total yet for {who}. {why}")
    if flagged:
        lines.append(
            f"Late according to the LMS, which gives no time, so NOT penalised here: {flagged}. "
            "Use the LMS's own late policy."
        )
    elif count := sum(not _nothing_handed_in(record) for record in timeless):
        lines.append(
            f"No late penalty is applied to {counted(count, 'hand-in')} with no time of "
            "submission. To give one, use `submitted:` under `late:` in the config."
        )
    return lines + name_faults(policy, [result.record for result in results])


def name_faults(policy: LatePolicy, records: Sequence[Record]) -> list[str]:
    """The policy's lines that do not name exactly one student."""
    return [
        f"The {what} for {who!r} could be for {' or '.join(ids)}. Give the student's id."
        if ids
        else f"The {what} for {who!r} matches no student's id or name."
        for what, typed in (("extension", policy.extensions), ("time", policy.submitted))
        for who, ids in _students_named(typed, records).items()
        if len(ids) != 1
    ]


def _students_named(typed: Collection[str], records: Sequence[Record]) -> dict[str, list[str]]:
    """The ids that each id or name could mean, whatever the order of its words."""

    def key(text: str) -> tuple[str, ...]:
        return tuple(sorted(words(text)))

    index = grouped((k, r.id) for r in records if typed for k in {key(r.id), key(r.name)})
    return {who: index.get(key(who), []) for who in typed}
