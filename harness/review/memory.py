"""Keeps what the page has not saved as a mark, so that a reload or a restart loses nothing.

That is the typed marks and comments, the tutor's place, and how the page is set up. The page gives
it its meaning. A browser cannot keep it, since each run of the review has a new address.
"""

import threading
from pathlib import Path

import msgspec

from harness.model.submission import short_hash
from harness.system.files import write_whole
from harness.workspace import store


class Memory:
    def __init__(self, reports: Path, tutor: str) -> None:
        self._path = reports / store.PRIVATE / "review" / f"{short_hash(tutor.encode())}.json"
        self._lock = threading.Lock()

    def read(self) -> dict[str, object]:
        return store.read_json(self._path, dict[str, object]) or {}

    def update(self, changes: dict[str, object]) -> None:
        """None forgets a name."""
        with self._lock:
            kept = {name: value for name, value in (self.read() | changes).items() if value}
            write_whole(self._path, msgspec.json.encode(kept))
