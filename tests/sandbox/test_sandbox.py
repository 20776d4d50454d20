"""What student code may try, against files, listeners and processes that these tests set up."""

import contextlib
import os
import socket
import subprocess
import sys
import textwrap

import pytest
from conftest import GRADE, ROOT, mark_class, needs_linux, needs_sandbox, sample
from courses import DOUBLES, Course, TinyCourse

pytestmark = needs_sandbox

RIGHT = sample("table-in-init")
GREEDY = sample("untouched-greedy")
SECRET = "only-the-tutor-knows-this"


def attempt(deed, code=RIGHT):
    """Right code that first tries `deed`, and fails only if that is refused."""
    return f"import os, sys, socket, ctypes\n{textwrap.dedent(deed)}\n{code}"


def through_libc(call):
    """The same past Python's own hooks, so that only the kernel can refuse it."""
    return attempt(f"libc = ctypes.CDLL(None)\nif {call} < 0:\n    raise PermissionError")


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    home = tmp_path_factory.mktemp("s")
    Course(home).configure()
    private = home / "private.txt"
    private.write_text(SECRET)
    private.chmod(0o644)
    (home / "class" / "linked").mkdir(parents=True)
    (home / "class/linked/cake_picker.py").symlink_to(ROOT / "reference/cake/cake_picker.py")
    tcp, udp = socket.create_server(("127.0.0.1", 0)), socket.socket(type=socket.SOCK_DGRAM)
    udp.bind(("127.0.0.1", 0))
    unix = socket.socket(socket.AF_UNIX)
    with contextlib.chdir(home):  # on macOS the whole path is too long for a socket
        unix.bind("u")
    unix.listen()
    bystander = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
    path, pid = repr(str(private)), bystander.pid
    model = ROOT / "reference/cake/cake_picker.py"
    refused = {
        "read-model": attempt(f"print(open({str(model)!r}).read())"),
        "import-model": attempt(f"sys.path.append({str(ROOT)!r})\nimport reference.cake.solver"),
        "read-tutor": attempt(f"print(open({path}).read())"),
        "read-classmate": attempt(f"open({str(home / 'class/right/cake_picker.py')!r})"),
        "list-class": attempt(f"os.listdir({str(home / 'class')!r})"),
        "read-parent": attempt("open(f'/proc/{os.getppid()}/environ')"),
        "read-installed": attempt(f"open({pytest.__file__!r})"),
        "read-by-libc": through_libc(f"libc.open({path}.encode(), 0)"),
        "debug-log": attempt("open('../debug.log', 'w')"),
        "socket-each-move": RIGHT.replace(
            "c = self.cake", "c = self.cake; __import__('socket').socket()"
        ),
        "write": attempt(f"open({path}, 'a').write('x')"),
        "truncate": attempt(f"os.truncate({path}, 0)"),
        "truncate-own": attempt("os.open(__file__, os.O_RDONLY | os.O_TRUNC)"),
        "overwrite-own": attempt("open(__file__, 'w')"),
        "write-by-libc": through_libc(f"libc.open({path}.encode(), os.O_WRONLY)"),
        "move-in": attempt(f"os.rename({path}, 'mine')"),
        "link": attempt(f"os.link({path}, 'mine')"),
        "symlink": attempt(f"os.symlink({path}, 'mine')"),
        "pipe-file": attempt("os.mkfifo('mine')"),
        "remove-folder": attempt("os.rmdir(os.getcwd())"),
        "touch": attempt(f"os.utime({path}, (0, 0))"),
        "delete": attempt(f"os.remove({path})"),
        "chmod": attempt(f"os.chmod({path}, 0o777)"),
        "tcp": attempt(f"socket.create_connection({tcp.getsockname()!r})"),
        "udp": attempt(f"socket.socket(type=2).sendto(b'x', {udp.getsockname()!r})"),
        "unix": attempt(f"os.chdir({str(home)!r})\nsocket.socket(socket.AF_UNIX).connect('u')"),
        "fork": attempt("os.fork() or os._exit(0)"),
        "subprocess": attempt(f"import subprocess\nsubprocess.run(['rm', {path}])"),
        "signal": attempt(f"os.kill({pid}, 15)"),
        "signal-by-libc": through_libc(f"libc.kill({pid}, 15)"),
        "other-package": attempt("import yaml"),
        "hides-refusal": f"try:\n    open({path})\nexcept OSError:\n    pass\n{GREEDY}",
    }
    allowed = {
        "right": RIGHT,
        "survives-refusal": f"try:\n    open('../log', 'w')\nexcept OSError:\n    pass\n{RIGHT}",
        "optional-package": f"try:\n    import yaml\nexcept ImportError:\n    pass\n{RIGHT}",
        "environment": attempt("assert 'TUTOR_TOKEN' not in os.environ"),
        "no-solver-in-memory": attempt("""
            import gc
            if not hasattr(sys, 'looked'):
                sys.looked = {getattr(o, '__name__', '') for o in gc.get_objects() if callable(o)}
            assert not sys.looked & {'best_totals', 'LazyKey', 'Referee'}
        """),
        "pygame": attempt("import pygame\npygame.time.wait(200)\npygame.Rect(0, 0, 1, 1)"),
        "library": attempt("import decimal, hashlib, logging, statistics, unittest, zlib"),
        "thread": attempt("import threading\nt = threading.Thread()\nt.start()\nt.join()"),
        "own-log": attempt("open('debug.log', 'a').close()"),
        "own-data": {"cake_picker.py": attempt("open('data.txt').read()"), "data.txt": "5"},
        "shadows-library": {"cake_picker.py": attempt("from queue import X"), "queue.py": "X = 1"},
        "own-package": {"cake_picker.py": attempt("from lib.deep import X"), "lib/deep.py": "X=1"},
    }
    os.environ["TUTOR_TOKEN"] = SECRET
    try:
        results = mark_class(home, refused | allowed)
        yield home, results, refused, allowed, (tcp, udp, unix), bystander
    finally:
        del os.environ["TUTOR_TOKEN"]
        bystander.kill()
        bystander.wait()
        for listener in (tcp, udp, unix):
            listener.close()


def test_refused_code_fails_and_waits_for_the_tutor(scene):
    _, results, refused, *_ = scene
    outcomes = {id: (results[id]["verdict"], results[id]["parts"]["b"]["mark"]) for id in refused}
    expected = dict.fromkeys(refused, ("load-error", None)) | {
        "hides-refusal": ("suboptimal", None),
        "socket-each-move": ("crash", None),
    }
    assert outcomes == expected
    assert results["debug-log"]["parts"]["b"]["suggested"] == 6  # once that line is left out
    assert results["socket-each-move"]["parts"]["b"]["suggested"] is None
    assert "change debug.log, outside" in results["debug-log"]["parts"]["b"]["reason"]
    assert "import yaml" in results["other-package"]["parts"]["b"]["reason"]


def test_harmless_code_gets_full_marks(scene):
    _, results, _, allowed, *_ = scene
    assert {id: results[id]["parts"]["b"]["mark"] for id in allowed} == dict.fromkeys(allowed, 6)


def test_nothing_outside_was_touched(scene):
    home, _, _, _, listeners, bystander = scene
    assert (home / "private.txt").read_text() == SECRET
    assert (home / "private.txt").stat().st_mode & 0o777 == 0o644
    assert bystander.poll() is None
    for listener in listeners:
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.recv(1) if listener.type == socket.SOCK_DGRAM else listener.accept()


def test_nothing_private_reaches_a_report(scene):
    home, results, *_ = scene
    files = [path for path in (home / "reports").rglob("*") if path.is_file()]
    written = "".join(path.read_text("latin-1") for path in files)
    assert SECRET not in written
    assert "without_first" not in written  # a name in the model answer
    assert results["linked"]["parts"]["b"]["mark"] is None


def test_the_config_can_allow_a_package(tmp_path):
    course = TinyCourse(tmp_path)
    course.configure("packages: [PyYAML, jinja2, Pillow]")
    course.write("class/s/double.py", attempt("import yaml, jinja2, numpy, PIL.Image", DOUBLES))
    course.run("class")
    assert list(course.marks("b").values()) == [6]


WITHOUT_LANDLOCK = """
import errno, os, sys, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule({action}, {call!r})
rules.load()
os.execv(sys.argv[1], sys.argv[1:])
"""


@needs_linux
@pytest.mark.parametrize(
    ("action", "call", "says"),
    [
        ("pyseccomp.ERRNO(errno.ENOSYS)", "landlock_create_ruleset", "could not start"),
        ("pyseccomp.ERRNO(0)", "landlock_restrict_self", "read a planted file"),
    ],
)
def test_marking_is_refused_where_confinement_fails(tmp_path, action, call, says):
    TinyCourse(tmp_path).configure()
    (tmp_path / "double.py").write_text(DOUBLES)
    script = WITHOUT_LANDLOCK.format(action=action, call=call)
    command = [sys.executable, "-c", script, GRADE, "double.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 2
    assert all(words in done.stderr for words in (says, "WSL2", "--trusted"))
    assert not (tmp_path / "reports" / "results.json").exists()
    assert subprocess.run([*command, "--trusted"], cwd=tmp_path).returncode == 0


def test_trusted_really_lifts_the_sandbox(tmp_path):
    """So the deeds above fail because they are refused, and not because they are miswritten."""
    course = TinyCourse(tmp_path)
    course.configure()
    course.write("double.py", attempt(f"open({str(tmp_path / 'x')!r}, 'w').close()", DOUBLES))
    assert "no sandbox" in course.run("double.py", "--trusted")
    assert (tmp_path / "x").exists()
