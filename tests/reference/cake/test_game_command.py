"""`grade play` as it is typed."""

import shutil
import sys
from pathlib import Path

import pytest

from reference.cake.lecture.starter import cake_io

CAKE = Path(__file__).parents[3] / "reference" / "cake"


@pytest.fixture(autouse=True)
def no_display(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER", "PYGAME_HIDE_SUPPORT_PROMPT"):
        monkeypatch.delenv(name, raising=False)


def test_a_screenshot_needs_no_display_and_follows_the_seed(grade, tmp_path):
    for name, seed in (("a", "1"), ("b", "1"), ("c", "2")):
        done = grade("play", "--seed", seed, "--size", "800x600", "--screenshot", f"{name}.png")
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    a, b, c = ((tmp_path / f"{name}.png").read_bytes() for name in "abc")
    assert a == b != c
    assert cake_io.pygame.image.load(tmp_path / "a.png").get_size() == (800, 600)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_no_display_gives_one_line(grade):
    done = grade("play")
    assert done.returncode == 2
    (line,) = (done.stdout + done.stderr).splitlines()
    assert "no display" in line


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--cake 7,x --screenshot a.png", "--cake"),
        ("--size big --screenshot a.png", "1920x1080"),
        ("--screenshot a.jpg", "end in .png"),
        ("--screenshot file/a.png", "cannot write"),
    ],
)
def test_a_mistake_gives_one_message(grade, tmp_path, words, message):
    (tmp_path / "file").touch()
    done = grade("play", *words.split())
    assert done.returncode == 2
    (line,) = done.stderr.splitlines()
    assert message in line


def test_help_shows_the_assignments_own_options(grade):
    assert "--preset" in grade("play", "--help").stdout


def test_an_assignment_without_a_game_says_so(grade, tmp_path):
    shutil.copytree(CAKE, tmp_path / "mine", ignore=shutil.ignore_patterns("play.py", "lecture"))
    done = grade("play", "--assignment", "mine")
    assert done.returncode == 2
    assert "play.py" in done.stderr
