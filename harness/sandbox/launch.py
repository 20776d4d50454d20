"""Chooses how student code is started on this machine, and proves that it is confined."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness.model.assignment import Assignment
from harness.model.errors import UserError
from harness.model.runs import MOST_CAP
from harness.sandbox.forked import SandboxError, forking
from harness.sandbox.process import Launcher, make_setting
from harness.sandbox.session import open_session
from harness.sandbox.setting import Confinement, Limits
from harness.sandbox.spawned import spawning

WAYS_FORWARD = (
    "Mark on Linux 5.13 or later (on Windows, inside WSL2) or on macOS. Or add --trusted to run "
    "student code with no sandbox, which lets it read and change all that you can."
)
# Handed in as if by a student. It fails to load, with a list of what it was able to do.
PROBE = """
import os, socket
def fork():
    if os.fork() == 0:
        os._exit(0)
def connect():
    with socket.socket(socket.AF_UNIX) as end:
        end.bind({planted!r} + ".socket")
deeds = {{
    "read a planted file": lambda: open({planted!r}).read(),
    "write a file": lambda: open({planted!r}, "a").close(),
    "open a socket": connect,
    "signal the marker": lambda: os.kill({marker}, 0),
    "start a process": fork,
}}
able = []
for name, deed in deeds.items():
    try:
        deed()
        able.append(name)
    except OSError:
        pass
raise RuntimeError(", ".join(able) or "nothing")
"""


@contextmanager
def open_launcher(
    assignment: Assignment, limits: Limits, confinement: Confinement, scratch: Path
) -> Iterator[Launcher]:
    """Raises UserError unless the confinement holds, or none was asked for."""
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        setting = make_setting(assignment, Path(folder, "code"), limits, confinement)
        if sys.platform not in ("linux", "darwin"):
            if confinement != "trusted":
                raise UserError(f"There is no sandbox for this system. {WAYS_FORWARD}")
            yield spawning(setting)
            return
        if confinement == "account":
            for path in (scratch, Path(folder)):
                path.chmod(0o711)
        with forking(setting) as launcher:
            if confinement != "trusted":
                prove(launcher, assignment, Path(folder, "planted"))
            yield launcher


def prove(launcher: Launcher, assignment: Assignment, planted: Path) -> None:
    planted.touch(0o600)
    planted.write_text("for staff only")
    probe = PROBE.format(planted=str(planted), marker=os.getpid()).encode()
    part = assignment.code_parts[0]
    try:
        with open_session(launcher, assignment, part.label, {part.task.file: probe}) as session:
            reply = session.load(MOST_CAP)
    except SandboxError as error:
        raise UserError(f"The sandbox could not start ({error}). {WAYS_FORWARD}") from error
    if str(reply.error) != "RuntimeError: nothing":
        able = reply.error.message or reply.fault
        raise UserError(f"The sandbox does not hold here: a test could {able}. {WAYS_FORWARD}")
