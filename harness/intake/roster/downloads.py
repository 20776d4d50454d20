"""Reads who handed in what from the names in an LMS's download."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from harness.intake.archives.tree import Entry
from harness.intake.names import code_kind, is_archive, usable
from harness.intake.roster import receipts
from harness.intake.roster.hand_in import Attempt, HandIn, Items
from harness.model.groups import grouped

_MOODLE = re.compile(r"(.*?)(?:_(\d+))?_assignsubmission_([a-z]+)(?:_(.*))?", re.S)
# Older versions put a member's name after the group's, and the number is then the member's.
_GROUP = re.compile(r"\b(?:group|team|gruppe|groupe|grupo|gruppo|groep|grupa)\d*(?: \w+)?$", re.I)
_CANVAS = re.compile(
    r"(?:(?P<early>LATE_)?anon_(?P<anonymous>[A-Za-z0-9]+)"
    # A group called team_1 leaves a short number before the two ids.
    r"|(?P<name>[^A-Z .]*?(?:_\d\d?(?=_\d{3,}_\d{3,}_))?)(?P<late>_LATE|_late)?_(?P<id>[1-9]\d*))"
    r"_(?:[1-9]\d*_(?P<file>.+)|(?P<typed>text|link)\.html)",
    re.S,
)
_BLACKBOARD = re.compile(r"(.+?)_attempt_(\d{4}(?:-\d\d){5})(?:\.txt|_(.+))", re.S)
_BRIGHTSPACE = re.compile(
    r"(?P<first>\d+)-(?P<second>\d+) - (?P<who>.+?)(?P<space> ?)- "
    r"(?P<when>(?:(?!- ).)*\b20\d\d(?!\d)(?:(?!- ).)*?)(?: - (?P<file>.+))?",
    re.S,
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WHEN = re.compile(
    r"(?:(?P<month>[a-z]+)\.? (?P<day>\d\d?)|(?P<day2>\d\d?) (?P<month2>[a-z]+)\.?),? "
    r"(?P<year>\d{4}),? (?P<hour>\d\d?)[:_.]?(?P<minute>\d\d)\s?(?:(?P<half>[ap])\.?m\.?)?"
)


@dataclass(frozen=True)
class _Upload:
    id: str
    name: str
    path: str | None  # in the hand-in; None for a receipt
    entry: Entry
    attempt: str = ""  # its date, as written
    time: str | None = None
    late: bool = False


def from_download(entries: Sequence[Entry]) -> tuple[list[HandIn], list[Entry]]:
    """The hand-ins among `entries` that an LMS named, and the entries that are left."""
    readers = {
        "moodle": _moodle,
        "blackboard": _blackboard,
        "brightspace": _brightspace,
        "canvas": _canvas,
    }
    read = ((lms, reader(entries)) for lms, reader in readers.items())
    lms, uploads = next((pair for pair in read if pair[1]), ("", []))
    students = grouped((upload.id, upload) for upload in uploads)
    taken = {id(upload.entry) for upload in uploads}
    rest = [entry for entry in entries if id(entry) not in taken]
    return [replace(_hand_in(own), lms=lms) for own in students.values()], rest


def _hand_in(uploads: list[_Upload]) -> HandIn:
    first = uploads[0]
    latest_first = sorted(uploads, key=lambda upload: upload.time or "", reverse=True)
    attempts = grouped((upload.time or upload.attempt, upload) for upload in latest_first)
    count = len(attempts)
    if count > 1 and not all(upload.time for upload in uploads):
        items = tuple((f"{usable(u.attempt)}/{u.path or ''}".rstrip("/"), u.entry) for u in uploads)
        note = f"There are {count} attempts. Their dates could not be read, so all were looked at."
        return HandIn(first.id, first.name, items, notes=(note,))
    latest, *earlier = attempts.values()
    return HandIn(
        first.id,
        first.name,
        _items(latest),
        earlier=tuple(Attempt(_items(each), _receipt(each)) for each in earlier),
        receipt=_receipt(latest),
        notes=(f"There are {count} attempts, and the latest counts.",) if earlier else (),
        submitted=latest[0].time,
        late=any(upload.late for upload in latest),
    )


def _items(uploads: list[_Upload]) -> Items:
    return tuple((u.path and usable(u.path), u.entry) for u in uploads if u.path is not None)


def _receipt(uploads: list[_Upload]) -> Entry | None:
    return next((upload.entry for upload in uploads if upload.path is None), None)


def _matches(
    pattern: re.Pattern[str], entries: Sequence[Entry]
) -> list[tuple[Entry, re.Match[str]]]:
    return [(entry, match) for entry in entries if (match := pattern.fullmatch(entry.name))]


def _moodle(entries: Sequence[Entry]) -> list[_Upload]:
    found = _matches(_MOODLE, entries)
    people = {match[2]: match[1] for _, match in found}
    # An assignment is by groups or it is not, and only the default group has no number.
    named_as_groups = sum(bool(_GROUP.search(name)) for name in people.values())
    groups = None in people or 2 * named_as_groups > len(people)
    blind = len(people) > 1 and len(set(people.values())) == 1
    uploads = []
    for entry, match in found:
        name, number, _, file = match.groups()
        if blind or name == "Participant":
            name = f"{name} {number}"
        who = f"group-{number or 'default'}" if groups else number
        uploads.append(_Upload(who, name, file or "", entry))
    return uploads


def _canvas(entries: Sequence[Entry]) -> list[_Upload]:
    uploads = []
    for entry, match in _matches(_CANVAS, [e for e in entries if e.kind != "folder"]):
        who = match["id"] or match["anonymous"]
        name = f"Anonymous {who}" if match["anonymous"] else match["name"] or who
        file = match["file"] or f"{match['typed']}.html"
        uploads.append(_Upload(who, name, file, entry, late=bool(match["early"] or match["late"])))
    # The pattern also fits other names, such as jane_2025_10_work.zip or plot_8_16_a.png.
    people = {(upload.id, upload.name) for upload in uploads}
    if len(people) != len(dict(people)):
        return []
    work = {u.id for u in uploads if code_kind(u.entry.name) or is_archive(u.entry.name)}
    mostly = len(work) > 1 and 2 * len(uploads) > len(entries)
    return uploads if mostly or len(uploads) == len(entries) else []


def _blackboard(entries: Sequence[Entry]) -> list[_Upload]:
    found = _matches(_BLACKBOARD, entries)
    # Titles and usernames can both hold underscores, so the receipts say where one ends.
    people = {m[1]: who for e, m in found if not m[3] and (who := receipts.student(e, m[1]))}
    titles = [start.removesuffix(username) for start, (username, _) in people.items()]
    shared = os.path.commonprefix(titles or [match[1] for _, match in found])  # noqa: RUF071
    title = shared[: shared.rfind("_") + 1]
    uploads = []
    for entry, match in found:
        username, name = people.get(match[1]) or (match[1].removeprefix(title),) * 2
        time = _iso(*map(int, match[2].split("-")))
        uploads.append(_Upload(username, name, match[3], entry, match[2], time))
    return uploads


def _brightspace(entries: Sequence[Entry]) -> list[_Upload]:
    found = _matches(_BRIGHTSPACE, entries)
    # One number is the student's and the other the assignment's. The order is not documented.
    firsts, seconds, people = ({m[key] for _, m in found} for key in ("first", "second", "who"))
    number = "second" if len(firsts) == 1 and len(seconds) > 1 and len(people) > 1 else "first"
    uploads = []
    for entry, match in found:
        # One layout has the institution's id before the name, and no space after the name.
        who, _, name = match["who"].partition(" - ")
        if not name or " " in who or (match["space"] and who.isalpha()):
            who, name = match[number], match["who"]
        when = match["when"]
        uploads.append(_Upload(who, name, match["file"] or "", entry, when, _english_time(when)))
    return uploads


def _english_time(text: str) -> str | None:
    when = _WHEN.fullmatch(text.lower())
    if not when or (month := (when["month"] or when["month2"])[:3]) not in _MONTHS:
        return None
    hour = int(when["hour"])
    if when["half"]:
        hour = hour % 12 + (12 if when["half"] == "p" else 0)
    day = int(when["day"] or when["day2"])
    return _iso(int(when["year"]), _MONTHS.index(month) + 1, day, hour, int(when["minute"]), 0)


def _iso(year: int, month: int, day: int, hour: int, minute: int, second: int) -> str | None:
    try:
        return datetime(year, month, day, hour, minute, second).isoformat()
    except ValueError:
        return None
