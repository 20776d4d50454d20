"""A temporary folder that a later command clears away if this one is killed."""

import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from harness.system.folders import empty

PREFIX = "grade-scratch-"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """The lock beside the folder is taken before it is made, and ends with the process."""
    from filelock import FileLock

    clear_abandoned()
    folder = Path(tempfile.gettempdir(), PREFIX + secrets.token_hex(8))
    lock = folder.with_suffix(".lock")
    try:
        with FileLock(lock, mode=0o600):
            folder.mkdir(0o700)
            try:
                yield folder
            finally:
                with suppress(OSError):
                    empty(str(folder))
                    folder.rmdir()
    finally:
        with suppress(OSError):
            lock.unlink()


def clear_abandoned() -> None:
    from filelock import FileLock

    for folder in Path(tempfile.gettempdir()).glob(PREFIX + "[0-9a-f]" * 16):
        lock = folder.with_suffix(".lock")
        with suppress(OSError):  # among them the timeout, for a folder that is in use
            if folder.is_symlink() or (os.name == "posix" and folder.lstat().st_uid != os.getuid()):
                continue
            with FileLock(lock, timeout=0, mode=0o600):
                empty(str(folder))
                folder.rmdir()
            lock.unlink()
