"""What a student's process is told about how it runs."""

import os
from dataclasses import dataclass
from typing import Any, Literal

# kernel:  the operating system confines it.
# account: started as root, it runs as nobody, and file permissions keep it out.
# mimic:   unconfined, but Python refuses what the kernel would, so a self-check fails alike.
# trusted: unconfined.
Confinement = Literal["kernel", "account", "mimic", "trusted"]
UNCONFINED = ("mimic", "trusted")

LONGEST_LINE = 8 << 20  # that a process may send
MOST_IN_A_FILE, MOST_IN_FILES, MOST_FILES = 16 << 20, 64 << 20, 5000  # that code may write
OUT_OF_MEMORY = 77  # the exit status of a process with too little memory left to say so


def confinement_for(trusted: bool) -> Confinement:
    """For a staff command, by whether it was given --trusted."""
    return "trusted" if trusted else "kernel"


@dataclass(frozen=True)
class Limits:
    memory_mb: int = 512
    seconds: float = 2.0  # of processor time, or of waiting, beyond what counted steps explain
    packages: tuple[str, ...] = ("numpy", "pygame")


@dataclass(frozen=True)
class Setting:
    folder: str  # the assignment's; only public/ is ever loaded from it
    stage: str  # where the submission's code is laid out, to be read and never changed
    tasks: dict[str, Any]  # by part, as portable.for_child writes them
    fixed: list[str]  # our own files among the code, of those that import no student's
    packages: dict[str, str]  # import name: its file or folder
    readable: list[str]  # the packages' other files
    memory_mb: int
    seconds: float
    confinement: Confinement

    @property
    def work(self) -> str:
        """The folder in which each case starts."""
        return os.path.join(os.path.dirname(self.stage), "work")

    @property
    def temporary(self) -> str:
        return os.path.join(os.path.dirname(self.stage), "temporary")

    @property
    def writable(self) -> list[str]:
        return [self.work, self.temporary]
