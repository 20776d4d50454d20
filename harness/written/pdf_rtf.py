"""Reads PDF and RTF in a process of their own, since their parsers can be made to run for ever."""

import json
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from harness.written.document import MOST_CHARACTERS, CannotRead, Document

_WAIT = 120  # seconds; the limit that normally binds is on processor time, which load cannot move


def read_in_subprocess(kind: str, data: bytes) -> Document:
    package = {"pdf": "pypdf", "rtf": "striprtf"}[kind]
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(name=package)
    script = Path(__file__).with_name("extract.py")
    packages = Path(spec.origin).parent.parent
    command = [sys.executable, "-I", "-S", str(script), kind, str(packages), str(MOST_CHARACTERS)]
    try:
        done = subprocess.run(
            command,
            input=data,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            timeout=_WAIT,
            check=True,
        )
    except subprocess.SubprocessError as error:
        raise CannotRead("takes more time or memory to read than is allowed") from error
    reply = json.loads(done.stdout)
    if "problem" in reply:
        raise CannotRead(reply["problem"])
    return Document(reply["text"], pictures=reply["pictures"], gaps=tuple(reply["gaps"]))
