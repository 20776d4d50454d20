"""Runs `grade` in a fork of a process that has already imported the harness.

Starting Python and importing cost more than most commands do, and the tests run hundreds. Each
fork still has its own arguments, folder, environment, descriptors and exit status, and calls the
same `main` as the installed script. Forks share their server's hash seed, so two servers take
turns: output that depends on the order of a set still differs from one command to the next.
"""

import atexit
import gc
import importlib
import json
import os
import pkgutil
import select
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import cache
from itertools import cycle
from pathlib import Path

STREAMS = ("stdin", "stdout", "stderr")
READ_AT_START = ("PYTHON", "LC_", "LANG", "LD_", "TZ")  # variables that a fork cannot change
PRELOADED = ("commands", "judge", "kit", "lms", "tasks", "workspace")
NOT_PRELOADED = ("harness.commands.review",)  # tests launch it, and it brings in Flask
STARTED_WITH = {name: value for name, value in os.environ.items() if name != "PYTHONUTF8"}
TURNS = cycle(range(2))


def can_run(env):
    changed = {name for name, _ in env.items() ^ STARTED_WITH.items()}
    return sys.platform == "linux" and not any(name.startswith(READ_AT_START) for name in changed)


def run(command, cwd, env, input, timeout):
    """As `subprocess.run` does, with text captured."""
    server = _server(next(TURNS))
    with tempfile.TemporaryDirectory() as folder:
        stdin, stdout, stderr = (Path(folder, name) for name in STREAMS)
        stdin.write_text(input)
        request = {"argv": command, "cwd": os.path.abspath(cwd), "env": env, "folder": folder}
        server.stdin.write(f"{json.dumps(request)}\n".encode())
        pid = int(server.stdout.readline())
        try:
            if not select.select([server.stdout], [], [], timeout)[0]:
                raise subprocess.TimeoutExpired(command, timeout)
        except BaseException:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
            raise
        finally:
            status = int(server.stdout.readline())
        return subprocess.CompletedProcess(command, status, stdout.read_text(), stderr.read_text())


@cache
def _server(number):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    command = [sys.executable, "-P", __file__]
    # In its own session, so that Ctrl-C stops pytest, which then ends the command.
    server = subprocess.Popen(command, env=STARTED_WITH, start_new_session=True, **pipes)
    atexit.register(server.communicate)
    return server


# The rest runs in the server.


def _preload():
    import filelock  # noqa: F401

    from harness.reports.pages import template

    for name in PRELOADED:
        package = importlib.import_module(f"harness.{name}")
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if module.name not in NOT_PRELOADED:
                importlib.import_module(module.name)
    for path in Path(sys.modules["harness.reports"].__file__).with_name("templates").iterdir():
        template(path.name)
    gc.freeze()  # or each fork would copy every page of memory, as it collects its garbage


def _serve():
    """Returns only in a fork, with the request that it is to carry out."""
    while line := sys.stdin.buffer.raw.readline():
        if (pid := os.fork()) == 0:
            return json.loads(line)
        os.write(1, b"%d\n" % pid)
        os.write(1, b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
    sys.exit()


def _become(request):
    for number, name in enumerate(STREAMS):
        with open(Path(request["folder"], name), "ab" if number else "rb") as file:
            os.dup2(file.fileno(), number)
    os.chdir(request["cwd"])
    os.environ.clear()
    os.environ.update(request["env"])
    tempfile.tempdir = None  # so that TMPDIR is read again
    sys.argv = request["argv"]


if __name__ == "__main__":
    from harness.commands.cli import main

    _preload()
    _become(_serve())
    sys.exit(main())
