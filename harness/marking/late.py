"""Late penalties, worked out only from times that the LMS gives."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from harness.lms.names import words
from harness.marking.dates import readings, say
from harness.model.errors import UserError
from harness.model.marks import Penalty
from harness.model.records import Record
from harness.model.words import counted

KEYS = ("due", "per_day", "maximum", "grace", "extensions")
MINUTES = {"m": 1, "h": 60, "d": 24 * 60, "w": 7 * 24 * 60}
NUMBER = r"(\d{1,4}(?:[.,]\d{1,2})?)"
LENGTH = rf"\+?{NUMBER}\s*(m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?)"


@dataclass(frozen=True)
class LatePolicy:
    due: datetime  # on the LMS's clock, which is all that its downloads give
    per_day: float  # the share of the available points lost for each day or part of one
    maximum: float = 1
    grace: timedelta = timedelta()
    extensions: Mapping[str, datetime] = field(default_factory=dict)  # by id or name, as typed


def read_policy(raw: object, where: str) -> LatePolicy | None:
    """Read the config's `late:` mapping, whose scalars are the strings that the user typed."""
    if not raw:
        return None
    if not isinstance(raw, dict):
        raise UserError(f"{where}: give `due` and `per_day`, each on its own indented line.")
    for key in raw:
        if key not in KEYS:
            raise UserError(f"{where}: `{key}` is not a known key. Use {', '.join(KEYS)}.")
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
    return LatePolicy(
        due,
        _share(raw["per_day"], f"{where}: `per_day`"),
        _share(raw.get("maximum") or "100%", f"{where}: `maximum`"),
        grace,
        {who: _extended(due, to, f"{where}: `extensions`, `{who}`") for who, to in given.items()},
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


def _means(who: str, record: Record) -> bool:
    return sorted(words(who)) in (sorted(words(record.id)), sorted(words(record.name)))


def extension(policy: LatePolicy, record: Record) -> datetime | None:
    """The student's own deadline, if they have one."""
    return max((to for who, to in policy.extensions.items() if _means(who, record)), default=None)


def penalty(policy: LatePolicy | None, record: Record) -> Penalty | None:
    if policy is None or record.submitted is None:
        return None
    # Whole minutes, since some systems give no seconds: 17:00:40 meets a deadline of 17:00.
    time = datetime.fromisoformat(record.submitted).replace(second=0, microsecond=0, tzinfo=None)
    extended = extension(policy, record)
    due = extended or policy.due
    if time <= due + policy.grace:
        return None
    days = math.ceil((time - due) / timedelta(days=1))
    share = round(min(days * policy.per_day, policy.maximum), 6)
    if not share:
        return None
    return Penalty(
        share,
        f"Handed in on {say(time)}, {counted(days, 'day')} late "
        f"({'extended to' if extended else 'due'} {say(due)}): "
        f"{share * 100:g}% of the available marks taken off.",
    )


def late_notices(policy: LatePolicy | None, records: Sequence[Record]) -> list[str]:
    """What the tutor must know about lateness. The lines hold students' text, unescaped."""
    untimed = [record for record in records if record.submitted is None]
    flagged = ", ".join(record.id for record in untimed if record.late)
    if policy is None:
        return [f"Late according to the LMS, with no penalty set: {flagged}."] if flagged else []
    lines = []
    if late := sum(penalty(policy, record) is not None for record in records):
        lines.append(f"Late penalties: {late}, for a deadline of {say(policy.due)}.")
    if flagged:
        lines.append(
            f"Late according to the LMS, which gives no time, so NOT penalised here: {flagged}. "
            "Use the LMS's own late policy."
        )
    elif count := sum(record.headline.verdict != "no-submission" for record in untimed):
        lines.append(
            f"No late penalty is applied to the {count} handed in with no time given. "
            "Moodle's times are in its worksheet, so `grade export moodle` applies them."
        )
    return lines + extension_faults(policy, records)


def extension_faults(policy: LatePolicy, records: Sequence[Record]) -> list[str]:
    return [
        f"The extension for {who!r} could be for {' or '.join(ids)}. Give the student's id."
        if ids
        else f"The extension for {who!r} matches no student's id or name."
        for who, ids in extended_students(policy, records).items()
        if len(ids) != 1
    ]


def extended_students(policy: LatePolicy, records: Sequence[Record]) -> dict[str, list[str]]:
    """The ids that each extension could be meant for."""
    return {who: [r.id for r in records if _means(who, r)] for who in policy.extensions}
