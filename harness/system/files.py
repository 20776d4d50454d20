"""Writes files whole or not at all."""

import os
import secrets
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path

PAUSES = (0.01, 0.05, 0.2, 0.5)  # seconds: a virus scanner or another reader soon lets go


def write_whole(path: Path, content: str | bytes, *, durable: bool = False) -> None:
    """Replace `path` in one step. `durable` also waits for the disk, for what can't be remade."""
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(6)}.draft")
    try:
        with draft.open("xb") as file:
            with suppress(OSError):  # it is new, or its disk keeps no permissions
                shutil.copymode(path, draft)
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        _replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def _replace(draft: Path, path: Path) -> None:
    """Windows cannot replace a file that any program has open."""
    for pause in PAUSES if sys.platform == "win32" else ():
        with suppress(PermissionError):
            return os.replace(draft, path)
        time.sleep(pause)
    try:
        return os.replace(draft, path)
    except PermissionError as error:
        why = f"{error.strerror}. If it is open in another program, close it and try again"
        raise PermissionError(error.errno, why, str(path)) from None


def clear_drafts(folder: Path) -> None:
    """Remove what a killed `write_whole` left. Nothing else may be writing in the folder."""
    for draft in folder.glob(f".{'[0-9a-f]' * 12}.draft"):
        draft.unlink(missing_ok=True)


def file_state(path: Path) -> tuple[int, int, int] | None:
    """Differs once the file has been changed or replaced. None if it is not there."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ino
