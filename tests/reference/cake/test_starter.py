"""The four files that students get, run as they run them."""

import importlib
import os
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reference.cake.public.starter import cake_io
from reference.cake.public.starter.cake import Cake

pygame = cake_io.pygame
STARTER = Path(cake_io.__file__).parent
MODULES = ("cake", "cake_io", "cake_picker", "cake_app")
CIRCLE = cake_io.Circle(300, 300, 240)
cakes = st.lists(st.integers(0, 9) | st.integers(0, 9999), min_size=1, max_size=40)


@pytest.fixture
def folder(tmp_path):
    for name in MODULES:
        shutil.copy(STARTER / f"{name}.py", tmp_path)
    return tmp_path


@pytest.fixture
def app(folder, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.syspath_prepend(folder)
    for name in MODULES:
        monkeypatch.delitem(sys.modules, name, raising=False)
    module = importlib.import_module("cake_app")
    module.THINKING_SECONDS = 0
    module.cake_io.open_window((640, 360))
    yield module
    pygame.quit()
    for name in MODULES:
        del sys.modules[name]


def python(folder, *args, **env):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER", "PYGAME_HIDE_SUPPORT_PROMPT")
    env = {key: value for key, value in os.environ.items() if key not in hidden} | env
    command = [sys.executable, *args]
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=60)


def click(app, game, index):
    point = app.layout().cake.point(sum(cake_io.slices(game.cake.pieces)[index]) / 2, 0.7)
    return pygame.event.Event(pygame.MOUSEBUTTONDOWN, pos=tuple(map(round, point)), button=1)


def key(code):
    return pygame.event.Event(pygame.KEYDOWN, key=code)


def play(app, game, turns):
    """Run the real loop, posting one list of events after each frame that it draws."""
    waiting, draw = iter(turns), game.draw

    def draw_and_post():
        draw()
        for event in next(waiting, [pygame.event.Event(pygame.QUIT)]):
            pygame.event.post(event)

    game.draw = draw_and_post
    app.play(game)


@pytest.mark.parametrize(
    ("pieces", "clicks", "headline"),
    [
        ([5, 7, 9, 6, 5, 6], [0, 2, 3], "You win, 20 to 18"),
        ([5, 9], [0], "You lose, 5 to 9"),
        ([0, 0, 0], [1, 2], "A draw, 0 each"),
        ([4], [0], "You win, 4 to 0"),
    ],
)
def test_a_whole_game_with_the_mouse(app, pieces, clicks, headline):
    game = app.Game(app.Cake(pieces))
    play(app, game, [[click(app, game, index)] for index in clicks])
    assert game.headline() == headline


def test_a_whole_game_with_the_keys_builds_one_picker(app, monkeypatch):
    built, picker = [], app.cake_picker.CakePicker
    monkeypatch.setattr(app.cake_picker, "CakePicker", lambda c: built.append(c) or picker(c))
    game = app.Game(app.Cake())
    play(app, game, [[key(pygame.K_RIGHT), key(pygame.K_RETURN)]] * 16)
    assert list(game.taken.values()) == [0, 1] * 16
    assert built == [game.cake]


def test_illegal_and_early_clicks_take_nothing(app):
    game = app.Game(app.Cake([5, 7, 9, 6, 5, 6]))
    play(app, game, [[click(app, game, 0), click(app, game, 5)], [click(app, game, 3)]])
    assert game.taken == {0: app.HUMAN, 1: app.COMPUTER}


def test_importing_prints_nothing_and_opens_no_window(folder):
    code = "import cake_app, pygame; assert not pygame.display.get_init()"
    done = python(folder, "-c", code, SDL_VIDEODRIVER="dummy")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_no_display_gives_one_line(folder):
    done = python(folder, "cake_app.py")
    assert done.returncode == 1
    assert "no display" in done.stderr
    assert len((done.stdout + done.stderr).splitlines()) == 1


def test_missing_pygame_gives_one_line(folder):
    (line,) = python(folder, "-S", "cake_app.py").stderr.splitlines()
    assert "pip install pygame" in line


def test_a_bad_cake_is_explained(folder):
    assert "whole numbers" in python(folder, "cake_app.py", "7", "nine").stderr


def test_angles_are_in_proportion_to_thickness():
    pieces = [5, 9] + [9] * 30
    for piece, (start, end) in zip(pieces, cake_io.slices(pieces), strict=True):
        assert end - start == pytest.approx(piece / sum(pieces))


@settings(max_examples=60)
@given(cakes)
def test_slices_fill_the_circle_and_each_can_be_clicked(pieces):
    angles = cake_io.slices(pieces)
    assert (angles[0][0], angles[-1][1]) == (0, 1)
    assert all(one[1] == other[0] for one, other in pairwise(angles))
    for index, (start, end) in enumerate(angles):
        assert (end - start) * 360 >= 3
        point = tuple(map(round, CIRCLE.point((start + end) / 2, 0.8)))
        assert cake_io.piece_at(Cake(pieces), CIRCLE, point) == index


@pytest.mark.parametrize("pieces", [[3], [0, 9], [7, 9, 6, 5, 6], [5, 9] * 16])
def test_the_cake_is_filled_and_its_border_unbroken(pieces):
    pygame.font.init()
    screen = pygame.Surface((600, 600), depth=32)
    cake_io.draw_cake(screen, CIRCLE, Cake(pieces), {})
    for step in range(1440):
        rim, inside = (tuple(map(int, CIRCLE.point(step / 1440, reach))) for reach in (0.98, 0.4))
        assert screen.get_at(rim)[:3] == pytest.approx(cake_io.CRUST, abs=4)
        assert screen.get_at(inside).b <= cake_io.CREAM[2]
