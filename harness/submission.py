"""One student's hand-in, unpacked and ready to be examined."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Submission:
    id: str  # unique in its class even ignoring case, and safe as a file name
    name: str
    files: Mapping[str, bytes]  # all that was handed in, by relative POSIX path
    # The folder to run: the entry file under its proper name, with its helpers and data.
    # Empty if there is no code to run.
    code: Mapping[str, bytes]
    # For code taken from a notebook: where each line came from, as "cell 3, line 2".
    origins: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()  # what intake did or left out
    hold: str | None = None  # why a person must decide the code's mark
    submitted: str | None = None  # ISO 8601, only where the LMS gives it
    late: bool = False  # the LMS's own flag
    unread: bool = False  # part of it could not be opened

    @property
    def digest(self) -> str:
        """Depends on contents alone, since an LMS renames files from one download to the next."""
        hashes = sorted(hashlib.sha256(data).digest() for data in self.files.values())
        return hashlib.sha256(b"".join(hashes)).hexdigest()
