"""What macOS and Windows are documented to do, simulated where the tests run elsewhere."""

import ctypes
import json
import os
import re
import signal
import subprocess
import sys
import sysconfig
import time
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
from conftest import ROOT, needs_linux, needs_posix, needs_sandbox

from harness.model.errors import SetupError, UserError
from harness.model.faults import Fault
from harness.model.folder import load_assignment
from harness.sandbox import clocks, forked, seatbelt, stopwatch
from harness.sandbox.launch import open_launcher
from harness.sandbox.process import clean_environment, make_setting
from harness.sandbox.session import open_session
from harness.sandbox.setting import Limits
from harness.sandbox.spawned import spawning

CAKE = load_assignment(ROOT / "reference" / "cake")
LIMITS = Limits(seconds=0.3)
BLOCKS = "import threading; threading.Event().wait(60)"
WORKS = "sum(range(10**10))"


def load(launcher, source):
    with open_session(launcher, CAKE, "b", {"cake_picker.py": source.encode()}) as session:
        return session.load(10_000), session.spent()


class TaskInfo(ctypes.Structure):
    """struct proc_taskinfo, in the order of macOS's sys/proc_info.h."""

    WIDE = "virtual_size resident_size total_user total_system threads_user threads_system"
    NARROW = "policy faults pageins cow_faults sent received mach unix csw threads running priority"
    _fields_ = (
        *((name, ctypes.c_uint64) for name in WIDE.split()),
        *((name, ctypes.c_int32) for name in NARROW.split()),
    )


class AppleSilicon:
    """The system's library, whose times are in ticks of 24 MHz. Linux supplies the facts."""

    rate = 24_000_000
    linux = clocks.LinuxClock()

    def sysctlbyname(self, name, value, size, new, new_size):
        assert name == b"hw.tbfrequency"
        value.contents.value = self.rate
        return 0

    def proc_pidinfo(self, pid, flavor, argument, buffer, size):
        assert (flavor, size) == (4, ctypes.sizeof(TaskInfo))
        info, half = TaskInfo.from_buffer(buffer), int(self.linux.seconds(pid) * 12_000_000)
        info.total_user = info.total_system = half
        info.threads, info.running, info.priority = 1, not self.linux.is_waiting(pid), 31
        return size


@pytest.fixture
def macos(monkeypatch):
    def linux_clock():
        raise OSError("not Linux")

    system = AppleSilicon()
    monkeypatch.setattr(clocks, "LinuxClock", linux_clock)
    monkeypatch.setattr(ctypes, "CDLL", lambda path: system)
    monkeypatch.setattr(psutil.Process, "status", lambda self: psutil.STATUS_RUNNING)
    monkeypatch.delattr(psutil.Process, "cpu_times")
    monkeypatch.setattr(forked, "best_clock", clocks.best_clock.__wrapped__)
    return system


@needs_linux
def test_limits_hold_on_macos(macos, tmp_path):
    with open_launcher(CAKE, LIMITS, "kernel", tmp_path) as launcher:
        assert load(launcher, BLOCKS)[0].fault is Fault.IDLE
        assert load(launcher, WORKS)[0].fault is Fault.CLOCK
        measured = "import time\nwhile time.process_time() < 0.1:\n    sum(range(10**5))"
        reply, spent = load(launcher, measured)
        assert reply.fault is None and 0.05 < spent < 0.2


@needs_linux
def test_a_clock_in_the_wrong_unit_gives_way_to_the_wall_clock(macos, tmp_path):
    macos.rate = 10**9  # as Rosetta's mach_timebase_info has it
    assert isinstance(forked.best_clock(), clocks.WallClock)
    with open_launcher(CAKE, LIMITS, "kernel", tmp_path) as launcher:
        assert load(launcher, BLOCKS)[0].fault is Fault.CLOCK


@needs_sandbox
def test_waiting_for_a_thread_that_works_is_not_idling(tmp_path):
    source = "import threading\nt = threading.Thread(target=sum, args=[range(10**10)])\n"
    with open_launcher(CAKE, LIMITS, "kernel", tmp_path) as launcher:
        assert load(launcher, source + "t.start(); t.join()")[0].fault is Fault.CLOCK


@needs_sandbox
def test_a_process_that_never_gets_a_turn_is_given_up_and_not_blamed(monkeypatch, tmp_path):
    class Starved(clocks.WallClock):
        def seconds(self, pid):
            return 0.0

    monkeypatch.setattr(forked, "best_clock", Starved)
    with open_launcher(CAKE, LIMITS, "kernel", tmp_path) as launcher:
        monkeypatch.setattr(stopwatch, "STARVED", 2)
        with pytest.raises(UserError, match="too busy"):
            load(launcher, BLOCKS)


@needs_sandbox
@pytest.mark.parametrize("while_running", [False, True])
def test_a_zygote_that_hangs_stops_the_command_and_is_ended(monkeypatch, tmp_path, while_running):
    before = set(psutil.Process().children())
    monkeypatch.setattr(forked, "LEAVING_SECONDS", 0.5)
    with open_launcher(CAKE, LIMITS, "kernel", tmp_path) as launcher:
        (zygote,) = set(psutil.Process().children()) - before
        process = launcher.start()
        process._orders.settimeout(0.5)
        if not while_running:
            process.close()
        family = [zygote, *zygote.children()]
        zygote.send_signal(signal.SIGSTOP)
        with pytest.raises(SetupError, match="answer"):
            process.close() if while_running else launcher.start()
    assert not any(map(is_alive, family))


RECURSES = """
from resource import RUSAGE_SELF, getrusage
def down(n):
    return n and down(n - 1)
def page_faults():
    before = getrusage(RUSAGE_SELF).ru_minflt
    for _ in range(8):
        down(500)
    return getrusage(RUSAGE_SELF).ru_minflt - before
page_faults()
assert page_faults() < 8
"""


@needs_linux
def test_a_recursion_does_not_ask_the_kernel_for_memory_each_time(tmp_path):
    with open_launcher(CAKE, LIMITS, "kernel", tmp_path) as launcher:
        assert load(launcher, RECURSES)[0].fault is None


def is_alive(process, patience=100):
    for _ in range(patience):
        try:
            if process.status() == psutil.STATUS_ZOMBIE:
                return False
        except psutil.NoSuchProcess:
            return False
        time.sleep(0.05)
    return True


def test_a_python_that_cannot_start_is_not_the_students_fault(tmp_path):
    setting = make_setting(CAKE, tmp_path / "code", LIMITS, "mimic")
    launcher = spawning(replace(setting, tasks={"b": [["import", "absent", ""], {}]}))
    with pytest.raises(SetupError, match="No module named 'absent'"):
        launcher.start()


def seatbelt_reads(profile, path):
    """Whether any rule lets the file be read, by the documented meaning of each filter."""
    stack = [[]]
    for word in re.findall(r'#?"(?:\\.|[^"])*"|[()]|[^\s()]+', profile):
        if word == "(":
            stack.append([])
        else:
            item = stack.pop() if word == ")" else word
            stack[-1].append(item)
    (rules,), path = stack, os.path.realpath(path)

    def matches(kind, *arguments):
        if kind == "subpath":
            return Path(path).is_relative_to(json.loads(arguments[0]))
        if kind == "regex":
            return re.search(arguments[0][2:-1], path)
        every = all(matches(*argument) for argument in arguments)
        return {"require-all": every, "require-not": not every}[kind]

    return any(matches(*rule[-1]) for rule in rules if rule[:2] == ["allow", "file-read*"])


@needs_posix
def test_the_seatbelt_profile_is_small_and_keeps_the_solver_out(monkeypatch, tmp_path):
    prefix, link = tmp_path / 'a "Python" é', tmp_path / "link"
    library = prefix / "lib" / "python3"
    library.mkdir(parents=True)
    link.symlink_to(prefix)  # as /var and /tmp are links on macOS
    for name in ("base_prefix", "base_exec_prefix"):
        monkeypatch.setattr(sys, name, str(link))
    setting = replace(
        make_setting(CAKE, tmp_path / "code", LIMITS, "kernel"),
        folder=str(library / "course"),
        packages={"numpy": str(library / "site-packages" / "numpy")},
        readable=[],
    )
    profile = seatbelt.profile(setting, [str(link / "lib" / "python3")])
    for number in range(300):
        (library / f"module{number}.py").touch()
        (prefix / "lib" / f"lib{number}.dylib").touch()
    assert seatbelt.profile(setting, [str(link / "lib" / "python3")]) == profile
    allowed = ["os.py", "json/decoder.py", "site-packages/numpy/a.py", "../libssl.3.dylib"]
    allowed += [tmp_path / "code/x.py", "/opt/homebrew/Cellar/xz/5/lib/liblzma.5.dylib"]
    private = ["site-packages/reference/cake/solver.py", "site-packages/other/fast.so"]
    private += ["site-packages/numpy2/a.py", "course/assignment.py", "../notes.txt"]
    private += [tmp_path / "setting.json", "/opt/homebrew/Cellar/x/solver.py"]
    assert [
        path for path in allowed + private if seatbelt_reads(profile, library / path)
    ] == allowed


@needs_posix
def test_the_seatbelt_profile_for_this_python_is_far_below_the_limit(tmp_path):
    setting = make_setting(CAKE, tmp_path / "code", LIMITS, "kernel")
    profile = seatbelt.profile(setting, [sysconfig.get_path("stdlib")])
    assert len(profile) < 65_535 / 10
    assert seatbelt_reads(profile, os.__file__)
    assert not seatbelt_reads(profile, CAKE.folder / "solver.py")
    assert not seatbelt_reads(profile, pytest.__file__)


def test_windows_keeps_its_path_and_none_of_the_tutors_secrets(monkeypatch):
    for name in ("PATH", "SYSTEMROOT", "TUTOR_TOKEN"):
        monkeypatch.setenv(name, f"the {name}")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        kept = clean_environment()
    assert (kept["PATH"], kept["SYSTEMROOT"]) == ("the PATH", "the SYSTEMROOT")
    assert "TUTOR_TOKEN" not in kept


WINDOWS_PATHS = r"""
import ntpath, os, sys
from harness.sandbox import refusals
os.devnull, os.path.normcase = "nul", ntpath.normcase
os.path.abspath = lambda path: r"\\.\nul" if path == "nul" else path
refusals.watch([r"C:\Temp\code"], [], "mimic", print, lambda: None, lambda: False)
sys.audit("open", r"\\.\nul", "w", os.O_WRONLY)  # as pytest's log is opened
sys.audit("open", "c:/TEMP/code/data.txt", "r", os.O_RDONLY)
sys.audit("open", "C:/Users/ada/notes.txt", "r", os.O_RDONLY)
"""


def test_the_kit_knows_a_windows_path_however_it_is_spelt():
    done = subprocess.run([sys.executable, "-c", WINDOWS_PATHS], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("read a file outside the hand-in\n", "")
