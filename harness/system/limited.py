"""Runs a document reader in a process of its own, with its time and memory limited.

A student's file can make a parser run for ever. This file is also that process's script.
"""

import contextlib
import importlib
import json
import subprocess
import sys
from collections.abc import Callable, Iterable
from importlib.util import find_spec
from pathlib import Path

_WAIT = 120  # seconds; the limit that normally binds is on processor time, which load cannot move


class ReaderFailed(Exception):
    """It raised an error, or met a limit."""


def run_reader(
    reader: Callable[..., bytes],
    data: bytes,
    *arguments: str,
    packages: Iterable[str],
    seconds: int,
    memory: int,
) -> bytes:
    """What `reader(data, *arguments)` returns. It may import `packages` and what is beside them."""
    folders = [str(Path(__file__).parents[2])]
    for package in packages:
        if (spec := find_spec(package)) is None or spec.origin is None:
            raise ModuleNotFoundError(name=package)
        folders.append(str(Path(spec.origin).parents[1]))
    job = json.dumps([reader.__module__, reader.__name__, arguments, folders, seconds, memory])
    command = [sys.executable, "-I", "-S", __file__, job]
    try:
        return subprocess.check_output(
            command, input=data, stderr=subprocess.DEVNULL, timeout=_WAIT
        )
    except subprocess.SubprocessError as error:
        raise ReaderFailed from error


def _main() -> None:
    module, name, arguments, folders, seconds, memory = json.loads(sys.argv[1])
    if sys.platform != "win32":
        import resource

        limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_CPU: seconds, resource.RLIMIT_AS: memory}
        for kind, most in limits.items():
            with contextlib.suppress(ValueError, OSError):  # macOS refuses RLIMIT_AS
                resource.setrlimit(kind, (most, most))
    sys.path += folders
    reader = getattr(importlib.import_module(module), name)
    sys.stdout.buffer.write(reader(sys.stdin.buffer.read(), *arguments))


if __name__ == "__main__":
    _main()
