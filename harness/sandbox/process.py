"""What the parent needs of a student's process, however it was started."""

import json
import os
import sys
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Protocol

from harness.model.assignment import Assignment
from harness.model.folder import blaming_author
from harness.model.portable import for_child
from harness.sandbox.packages import locate
from harness.sandbox.setting import Confinement, Limits, Setting
from harness.sandbox.stopwatch import Stopwatch
from harness.source.drivers import imported_by_fixed

SETUP_SECONDS = 60  # to start Python or import a package, on a cold disk under a virus scanner
WAYS_FORWARD = (
    "Mark on Linux 5.13 or later (on Windows, inside WSL2) or on macOS. Or add --trusted to run "
    "student code with no sandbox, which lets it read and change all that you can."
)
# Landlock knows a folder by its inode, and 9p, by which WSL2 reaches Windows, keeps none for long.
OFF_SHARED_DRIVES = (
    "The sandbox cannot open files on some shared drives, such as /mnt/c in WSL2. Keep the marker, "
    "its virtual environment and the temporary folder (TMPDIR) on the system's own disk, such as "
    "in your home folder, and install it again there."
)
# Python and its packages find libraries and folders by these. pygame reads PATH on import.
WINDOWS_VARIABLES = (
    *("PATH", "PATHEXT", "SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "TEMP", "TMP"),
    *("USERPROFILE", "APPDATA", "LOCALAPPDATA", "PROCESSOR_ARCHITECTURE"),
)


class Process(Protocol):
    watch: Stopwatch

    def send(self, data: bytes) -> None:
        """Never blocks."""

    def receive(self) -> bytes:
        """The next line. Raises Stopped."""

    def close(self) -> int:
        """End it, and return its exit status."""


@dataclass(frozen=True)
class Launcher:
    setting: Setting
    start: Callable[[], Process]  # raises SetupError
    importable: set[str] = field(default_factory=set)  # as has been proven so far


def make_setting(
    assignment: Assignment, stage: Path, limits: Limits, confinement: Confinement
) -> Setting:
    tasks, packages = {}, list(limits.packages)
    for part in assignment.code_parts:
        with blaming_author(assignment.folder, part.line):
            tasks[part.label] = for_child(part.task, assignment.folder)
        packages += part.task.PACKAGES
    handed_in = {*assignment.files, *assignment.starter_files}
    setting = Setting(
        str(assignment.folder),
        str(stage.resolve()),
        tasks,
        [name for name in assignment.fixed if not imported_by_fixed(assignment, name) & handed_in],
        *locate(packages),
        limits.memory_mb,
        limits.seconds,
        confinement,
    )
    for folder in (setting.stage, *setting.writable):
        os.makedirs(folder, exist_ok=True)
    return setting


def boot_command(module: str, setting: Setting) -> list[str]:
    here = Path(__file__).resolve()
    import_path = [str(here.parents[2]), *filter(os.path.isabs, sys.path)]
    script = [str(here.with_name("boot.py")), module]
    options = ["-S", "-P", "-X", "utf8"]
    file = Path(setting.stage).with_name("setting.json")  # it may be too long for a command line
    file.write_text(json.dumps(asdict(setting)))
    python = sys.executable
    if sys.platform == "win32":
        # A virtual environment's python.exe starts the real one, which would outlive our kill.
        python = getattr(sys, "_base_executable", python)
    return [python, *options, *script, str(file), json.dumps(import_path)]


def clean_environment() -> dict[str, str]:
    """None of the tutor's variables but those that Python and its packages need."""
    needed = WINDOWS_VARIABLES if sys.platform == "win32" else ("LD_LIBRARY_PATH",)
    kept = {"PATH": os.defpath} | {name: os.environ[name] for name in needed if name in os.environ}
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
