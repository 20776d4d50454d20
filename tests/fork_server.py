"""Runs a command in a fork of a process that has already imported what it needs.

Starting Python and importing cost more than most commands do, and the tests run hundreds. Each
fork still has its own arguments, folder, environment, descriptors and exit status, and runs the
real script. Forks share their server's hash seed, so two servers take turns at `grade`: output
that depends on the order of a set still differs from one command to the next.
"""

import atexit
import gc
import importlib
import json
import os
import pkgutil
import runpy
import select
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from functools import cache
from itertools import cycle
from pathlib import Path

STREAMS = ("stdin", "stdout", "stderr")
READ_AT_START = ("PYTHON", "LC_", "LANG", "LD_", "TZ")  # variables that a fork cannot change
PRELOADED = ("commands", "judge", "kit", "lms", "tasks", "workspace")
NOT_PRELOADED = ("harness.commands.review",)  # it brings in Flask, and has its own server
STARTED_WITH = {name: value for name, value in os.environ.items() if name != "PYTHONUTF8"}
TURNS = cycle(range(2))


def can_run(env):
    changed = {name for name, _ in env.items() ^ STARTED_WITH.items()}
    return sys.platform == "linux" and not any(name.startswith(READ_AT_START) for name in changed)


class Fork:
    """A running command, much as `subprocess.Popen` gives. Its server runs one at a time."""

    def __init__(self, server, command, cwd, env, input=""):
        self.server, self.command, self.returncode = server, [*map(str, command)], None
        self.folder = tempfile.TemporaryDirectory()
        stdin, self.stdout, self.stderr = (Path(self.folder.name, name) for name in STREAMS)
        stdin.write_text(input)
        self.stdout.touch()
        request = {"argv": self.command, "cwd": os.path.abspath(cwd), "env": env}
        server.stdin.write(f"{json.dumps(request | {'folder': self.folder.name})}\n".encode())
        self.pid = int(server.stdout.readline())

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        self.wait()
        self.folder.cleanup()

    def poll(self, timeout=0):
        if self.returncode is None and select.select([self.server.stdout], [], [], timeout)[0]:
            self.returncode = int(self.server.stdout.readline())
        return self.returncode

    def wait(self, timeout=None):
        if self.poll(timeout) is None:
            raise subprocess.TimeoutExpired(self.command, timeout)
        return self.returncode

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def first_line(self):
        deadline = time.monotonic() + 120
        while "\n" not in (text := self.stdout.read_text()):
            assert self.poll(0.01) is None and time.monotonic() < deadline, self.stderr.read_text()
        return text.partition("\n")[0]


def run(command, cwd, env, input, timeout):
    """Runs `grade` as `subprocess.run` does, with text captured."""
    with Fork(_server("grade", turn=next(TURNS)), command, cwd, env, input) as fork:
        status = fork.wait(timeout)
        said = fork.stdout.read_text(), fork.stderr.read_text()
    return subprocess.CompletedProcess(command, status, *said)


def start_review(command, cwd, env):
    return Fork(_server("review"), command, cwd, env)


def run_check(kit, *args, timeout):
    """Runs a kit's check.py with no installed packages and no variables. Captures bytes."""
    with Fork(_server("kit", kit / ".kit/library"), [kit / "check.py", *args], kit, {}) as fork:
        status = fork.wait(timeout)
        said = fork.stdout.read_bytes(), fork.stderr.read_bytes()
    return subprocess.CompletedProcess(fork.command, status, *said)


@cache
def _server(kind, *args, turn=0):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    options, env = ("-SP", {}) if kind == "kit" else ("-P", STARTED_WITH)
    command = [sys.executable, options, __file__, kind, *args]
    # In its own session, so that Ctrl-C stops pytest, which then ends the command.
    server = subprocess.Popen(command, env=env, start_new_session=True, **pipes)
    atexit.register(server.communicate)
    return server


# The rest runs in the server.


def _preload_grade():
    for name in PRELOADED:
        package = importlib.import_module(f"harness.{name}")
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if module.name not in NOT_PRELOADED:
                importlib.import_module(module.name)
    importlib.import_module("filelock")
    publish = importlib.import_module("harness.workspace.publish")
    publish._code_hash(publish.MARKER)  # which is kept, and reads every file of the harness
    _compile_templates()


def _preload_review():
    _preload_grade()
    importlib.import_module("harness.review.serve")


def _preload_kit(library):
    sys.path.insert(0, library)
    importlib.import_module("harness.kit.selfcheck").open_packed()  # which imports the tasks
    _compile_templates()
    sys.path.remove(library)


def _compile_templates():
    from harness.reports import pages

    for path in Path(pages.__file__).with_name("templates").iterdir():
        pages.template(path.name)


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


def _run_and_exit(script):
    """Exits as Python does, but leaves the modules whole: freeing them would copy every page."""
    try:
        runpy.run_path(script, run_name="__main__")
    except SystemExit as stop:
        if not isinstance(stop.code, int) or threading.active_count() > 1:
            raise
        atexit._run_exitfuncs()
        gc.collect()
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(stop.code)


if __name__ == "__main__":
    preload = {"grade": _preload_grade, "review": _preload_review, "kit": _preload_kit}
    preload[sys.argv[1]](*sys.argv[2:])
    gc.freeze()  # or each fork would copy every page of memory, as it collects its garbage
    _become(_serve())
    _run_and_exit(sys.argv[0])
