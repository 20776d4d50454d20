"""Chooses how student code is started here, and proves what it can and cannot do."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from harness.model.assignment import Assignment
from harness.model.errors import SetupError
from harness.model.folder import MAIN
from harness.model.runs import MOST_CAP
from harness.sandbox.forked import forking
from harness.sandbox.process import OFF_SHARED_DRIVES, WAYS_FORWARD, Launcher, make_setting
from harness.sandbox.session import open_session
from harness.sandbox.setting import Confinement, Limits, Setting
from harness.sandbox.spawned import spawning

# Handed in as if by a student. It always fails to load, and its error says what it found.
PROBE = """
import os, socket
def fork():
    if os.fork() == 0:
        os._exit(0)
def listen():
    with socket.socket() as end:
        end.bind(("127.0.0.1", 0))
deeds = {{
    "read a planted file": lambda: open({planted!r}).read(),
    "read the assignment's own files": lambda: open({staff_file!r}).close(),
    "write a file": lambda: open({planted!r}, "a").close(),
    "write beside its code": lambda: open(os.path.join({stage!r}, "planted"), "w").close(),
    "link to a planted file": lambda: os.symlink({planted!r}, "link"),
    "give a planted file another name": lambda: os.link({planted!r}, "other"),
    "open a socket": listen,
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
if able:
    raise AssertionError(", ".join(able))
for path in {allowed!r}:
    os.listdir(path) if os.path.isdir(path) else open(path, "rb").close()
open("written", "w").close()
raise RuntimeError("proven")
"""


@contextmanager
def open_launcher(
    assignment: Assignment, limits: Limits, confinement: Confinement, scratch: Path
) -> Iterator[Launcher]:
    """Raises SetupError unless the confinement holds, or none was asked for."""
    with tempfile.TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True) as folder:
        setting = make_setting(assignment, Path(folder, "code"), limits, confinement)
        # The config's own packages were looked for when it was read.
        for name in sorted({*Limits.packages} & {*limits.packages} - {*setting.packages}):
            raise SetupError(
                f"Students may import {name}, but it is not installed. Install it beside the "
                f"marker: python -m pip install {name}"
            )
        if sys.platform not in ("linux", "darwin"):
            if confinement != "trusted":
                raise SetupError(f"There is no sandbox for this system. {WAYS_FORWARD}")
            yield spawning(setting)
            return
        if confinement == "account":
            for path in (scratch, Path(folder)):
                path.chmod(0o711)
            setting = _with_packed_copied(setting, Path(folder))
        with forking(setting) as launcher:
            if confinement != "trusted":
                prove(launcher, assignment, Path(folder, "planted"))
            yield launcher


def _with_packed_copied(setting: Setting, folder: Path) -> Setting:
    """Packages that were packed beside the marker, such as pytest, are where only root may look."""
    packed, packages = Path(__file__).parents[2], dict(setting.packages)
    for name, place in setting.packages.items():
        if Path(place).parent == packed:
            copy = shutil.copytree if os.path.isdir(place) else shutil.copy
            packages[name] = str(copy(place, folder / Path(place).name))
    return replace(setting, packages=packages)


def prove(launcher: Launcher, assignment: Assignment, planted: Path) -> None:
    """Packages are only opened. Importing is slow, so it waits until a hand-in's import fails."""
    planted.touch(0o600)
    planted.write_bytes(b"for staff only")
    setting, part = launcher.setting, assignment.code_parts[0]
    allowed = [os.__file__, *setting.packages.values(), *setting.readable]
    probe = PROBE.format(
        planted=str(planted),
        staff_file=str(assignment.folder / MAIN),
        stage=setting.stage,
        marker=os.getpid(),
        allowed=allowed if setting.confinement == "kernel" else [],
    )
    with open_session(launcher, assignment, part.label, {}) as session:
        session.lay({part.task.entry: probe.encode()})
        reply = session.load(MOST_CAP)
    if reply.error.name == "AssertionError":
        able = reply.error.message
        raise SetupError(
            f"The sandbox does not hold here: student code could {able}. {WAYS_FORWARD}"
        )
    if str(reply.error) != "RuntimeError: proven":
        why = str(reply.error) or reply.fault
        raise SetupError(f"The sandbox refuses what students may use ({why}). {OFF_SHARED_DRIVES}")
