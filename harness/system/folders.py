"""Measures and empties a folder in which untrusted code has written. No link is followed."""

import os
from itertools import count
from stat import S_ISDIR

LONG_PATH = 200  # characters below the folder; every system can name a file in one so deep


def is_over(folders: list[str], most_bytes: int, most_entries: int) -> bool:
    """The code may be writing meanwhile. What cannot be measured counts as too large."""
    todo = folders[:]
    while todo:
        try:
            with os.scandir(todo.pop()) as entries:
                for entry in entries:
                    status = entry.stat(follow_symlinks=False)
                    todo += [entry.path] * S_ISDIR(status.st_mode)
                    most_bytes, most_entries = most_bytes - status.st_size, most_entries - 1
                    if most_bytes < 0 or most_entries < 0:
                        return True
        except (FileNotFoundError, NotADirectoryError):  # it has just been removed
            pass
        except OSError:
            return True
    return False


def empty(folder: str) -> None:
    """The folder itself stays. shutil.rmtree fails on inner folders that are very deep, or that
    were made with no permissions."""
    spare = (path for n in count() if not os.path.lexists(path := os.path.join(folder, f".{n}")))
    todo = _inside(folder)
    while todo:
        status = os.lstat(path := todo.pop())
        # The tag marks a link on Windows.
        if not S_ISDIR(status.st_mode) or getattr(status, "st_reparse_tag", None):
            os.unlink(path)
            continue
        if status.st_mode & 0o700 != 0o700:
            os.chmod(path, 0o700)
        if len(path) > len(folder) + LONG_PATH:
            os.rename(path, nearer := next(spare))
            todo.append(nearer)
        elif inner := _inside(path):
            todo += [path, *inner]
        else:
            os.rmdir(path)


def _inside(folder: str) -> list[str]:
    return [os.path.join(folder, name) for name in os.listdir(folder)]
