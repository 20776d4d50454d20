"""What a file's name says: its kind, whether it is junk, and its name before it was copied."""

import os
import re
import zlib
from collections.abc import Sequence

OPENED = (".zip", ".tar", ".tgz", ".gz", ".tbz2", ".bz2", ".txz", ".xz")
UNOPENED = (".rar", ".7z", ".zipx", ".zst", ".lz", ".lzma", ".cab", ".sitx", ".alz", ".dmg", ".iso")

_JUNK = frozenset(
    {"__macosx", "__pycache__", "node_modules", "site-packages", "dist-packages", "$recycle.bin"}
    | {".git", ".venv", ".ipynb_checkpoints", ".history", "thumbs.db", "desktop.ini", "icon\r"}
)
# What `python -m venv` makes. The folder itself is kept, since some run it among their own files.
_VENV = frozenset({"bin", "etc", "include", "lib", "lib64", "scripts", "share", "pyvenv.cfg"})
_COPY = re.compile(
    r"^copy of |(?: ?\(\d+\)|\[\d+\]|-[0-9a-f]{8}-[0-9a-f-]{27}|[- ]\d+|(?: -)? copy)+$", re.I
)
_CODE = re.compile(r"(.+?)\.(py|pyw|ipynb)(?:[- ]\(?\d+\)?)?(?:\.(?:py|txt|json))*", re.I | re.S)
_UNUSABLE = re.compile(
    r'[\x00-\x1f/\\:*?"<>|\ud800-\udfff]' if os.name == "nt" else r"[\x00/\ud800-\udfff]"
)


def is_junk(name: str, *, is_folder: bool, in_venv: bool) -> bool:
    name = name.lower()
    if name in _JUNK or (in_venv and name in _VENV):
        return True
    return not is_folder and (name.startswith((".", "~$")) or name.endswith("~"))


def is_archive(name: str) -> bool:
    return name.lower().endswith(OPENED + UNOPENED)


def leaf(path: str) -> str:
    return path.rpartition("/")[2]


def parent(path: str) -> str:
    """The folder of `path` with its slash, so that it can be put before another name."""
    return path[: path.rfind("/") + 1]


def stem(name: str) -> str:
    if code := _CODE.fullmatch(name):
        return code[1]
    return os.path.splitext(name)[0].removesuffix(".tar")


def code_kind(name: str) -> str | None:
    """Either "py" or "ipynb", whatever a browser or an editor has added to the name."""
    code = _CODE.fullmatch(name)
    return code[2].lower().removesuffix("w") if code else None


def uncopied(name: str) -> str:
    """The name before a browser, a file manager or an LMS numbered it: `a (1).py.txt` is `a.py`."""
    kind = code_kind(name)
    return _COPY.sub("", stem(name)) + (f".{kind}" if kind else os.path.splitext(name)[1])


def which_of(name: str, proper: Sequence[str]) -> str | None:
    """The proper name that `name` is, but for its ending, case, punctuation or copy number."""
    if name in proper:
        return name
    by_letters = {_letters(each): each for each in proper}
    return by_letters.get(_letters(uncopied(name))) or by_letters.get(_letters(name))


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", stem(name)).casefold()


def usable(name: str) -> str:
    """`name`, changed only if it could not be a file's name here or be written as UTF-8."""
    name = _UNUSABLE.sub(lambda char: f"%{ord(char[0]) & 0xFF:02X}", name)
    data = name.encode()
    if len(data) > 240:  # both ends matter: an LMS's prefix and the file's ending
        name = (data[:190] + b"~%08x~" % zlib.crc32(data) + data[-40:]).decode(errors="ignore")
    return name if name.strip(".") else "_"
