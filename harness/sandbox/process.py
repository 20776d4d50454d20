"""What the parent needs of a student's process, however it was started."""

import json
import os
import sys
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Protocol

from harness.model.assignment import Assignment
from harness.model.folder import blaming_author
from harness.model.portable import for_child
from harness.sandbox.packages import locate
from harness.sandbox.setting import Confinement, Limits, Setting


class Stopped(Exception):
    """The process sends no more. `why` is "clock", "idle", "memory", "died" or "garbled"."""

    def __init__(self, why: str) -> None:
        self.why = why


class Process(Protocol):
    def send(self, data: bytes) -> None:
        """Never blocks."""

    def allow(self, seconds: float) -> None:
        """Start a new allowance of time."""

    def receive(self) -> bytes:
        """The next line. Raises Stopped."""

    def spent(self) -> float:
        """The seconds that it has used, working or waiting of its own accord."""

    def close(self) -> int:
        """End it, and return its exit status."""


@dataclass(frozen=True)
class Launcher:
    setting: Setting
    start: Callable[[], Process]


def make_setting(
    assignment: Assignment, stage: Path, limits: Limits, confinement: Confinement
) -> Setting:
    stage.mkdir(parents=True, exist_ok=True)
    tasks, packages = {}, list(limits.packages)
    for part in assignment.code_parts:
        with blaming_author(assignment.folder, part.line):
            tasks[part.label] = for_child(part.task, assignment.folder)
        packages += part.task.PACKAGES
    return Setting(
        str(assignment.folder),
        str(stage.resolve()),
        tasks,
        list(assignment.fixed),
        *locate(packages),
        limits.memory_mb,
        limits.seconds,
        confinement,
    )


def boot_command(module: str, setting: Setting) -> list[str]:
    here = Path(__file__).resolve()
    import_path = [str(here.parents[2]), *filter(os.path.isabs, sys.path)]
    script = [str(here.with_name("boot.py")), module]
    options = ["-S", "-P", "-B", "-X", "utf8"]
    file = Path(setting.stage).with_name("setting.json")  # it may be too long for a command line
    file.write_text(json.dumps(asdict(setting)))
    return [sys.executable, *options, *script, str(file), json.dumps(import_path)]


def clean_environment() -> dict[str, str]:
    """None of the tutor's variables but those that Python needs to start."""
    kept = {
        name: os.environ[name] for name in ("SYSTEMROOT", "LD_LIBRARY_PATH") if name in os.environ
    }
    return kept | {
        "PYTHONHASHSEED": "0",
        "SDL_VIDEODRIVER": "dummy",
        "SDL_AUDIODRIVER": "dummy",
        "PYGAME_HIDE_SUPPORT_PROMPT": "1",
        # Each thread and arena reserves address space, which counts against the memory limit.
        "OPENBLAS_NUM_THREADS": "1",
        "OMP_NUM_THREADS": "1",
        "MALLOC_ARENA_MAX": "1",
    }
