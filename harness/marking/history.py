"""Who changed a mark or a criterion and when, and which of the changes still stand."""

import getpass
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Annotated, Protocol, TypeVar

import msgspec

Time = Annotated[datetime, msgspec.Meta(tz=True)]


class Stamp(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, gc=False):
    """All that one command or button changes gets one stamp, so the time names that step."""

    by: str
    time: Time
    undoes: Time | None = None  # the step that this one takes back

    def __str__(self) -> str:
        return f"{self.time.astimezone():%d %b %Y %H:%M}, {self.by}".lstrip("0")


class Stamped(Protocol):
    @property
    def stamp(self) -> Stamp | None: ...


T = TypeVar("T", bound=Stamped)


def stamp_now(by: str, undoes: datetime | None = None) -> Stamp:
    return Stamp(by, datetime.now(UTC), undoes)


def tutor_name(typed: str | None = None) -> str:
    """The name that was typed, or else the one that the tutor is logged in with."""
    try:
        name = " ".join((typed or "").split()) or getpass.getuser()
    except (KeyError, OSError):  # as in a container whose user has no name
        name = "a tutor"
    return name.encode("utf-8", "replace").decode()


def standing(changes: Sequence[T]) -> list[T]:
    """Without those that were undone, and without the undoing."""
    if len(changes) < 2:
        return list(changes)
    undone = {change.stamp.undoes for change in changes if change.stamp}
    return [c for c in changes if not (c.stamp and (c.stamp.undoes or c.stamp.time in undone))]


def age(change: Stamped) -> float:
    """For sorting, oldest first. A mark from an older format has no stamp."""
    return change.stamp.time.timestamp() if change.stamp else 0
