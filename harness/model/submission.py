"""One student's hand-in, unpacked and ready to be examined."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field

# A doubt that matters only if the code then fails.
EVERY_CELL = "All the notebook's cells were run as one file, though some may be experiments."


@dataclass(frozen=True)
class Code:
    """What is run for one of the files that the assignment asks for."""

    # That file under its proper name, with its helpers and data. Empty if there is none to run.
    files: Mapping[str, bytes] = field(default_factory=dict)
    # For code taken from a notebook: where each line came from, as "cell 3, line 2".
    origins: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    doubts: tuple[str, ...] = ()  # why a person must decide the marks of the parts in this file


@dataclass(frozen=True)
class Submission:
    id: str  # unique in its class even ignoring case, and safe as a file name
    name: str
    files: Mapping[str, bytes]  # all that was handed in, by relative POSIX path
    code: Mapping[str, Code]  # by each of the assignment's `files`
    notes: tuple[str, ...] = ()  # what intake did or left out
    submitted: str | None = None  # ISO 8601, only where the LMS gives it
    late: bool = False  # the LMS's own flag
    # Some of the student's work is not in `files`: it could not be opened, or is only in an
    # earlier attempt. So nothing that is missing can be taken as not done.
    unread: bool = False

    @property
    def digest(self) -> str:
        """Depends on contents alone, since an LMS renames files from one download to the next."""
        hashes = sorted(hashlib.sha256(data).digest() for data in self.files.values())
        return hashlib.sha256(b"".join(hashes)).hexdigest()

    @property
    def file_hashes(self) -> dict[str, str]:
        """By name. A file that is marked under a required name is listed under that as well."""
        marked = {
            name: code.files[name]
            for name, code in self.code.items()
            if code.files.get(name) in self.files.values()
        }
        return {name: short_hash(data) for name, data in {**self.files, **marked}.items()}


def short_hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]
