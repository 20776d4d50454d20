"""`grade play --assignment nim`, in print and in its window, and the starter's own game."""

import os
import re
import subprocess
import sys
from random import Random

import pygame
import pytest
from conftest import ROOT

from reference import screen
from reference.nim import window
from reference.nim.game import Game
from reference.nim.table import Table

NO_DISPLAY = {k: v for k, v in os.environ.items() if "DISPLAY" not in k and "SDL" not in k}


@pytest.fixture
def play(grade):
    return lambda *args, typed="": grade(
        "play", "--assignment", "nim", *args, input=typed, env=NO_DISPLAY
    )


def test_a_human_plays_in_print_where_there_is_no_display(play):
    out = play(typed="4\nx\n1\n2\n3\n").stdout
    assert out.startswith("There is no display") and out.count("not one of the choices") == 2
    assert re.findall(r"leaving (\d+)", out) == ["11", "8", "6", "4", "1", "0"]
    assert out.endswith("Player 2 (optimal) wins.\n") and "multiple" not in out


def test_the_end_of_input_ends_the_game(play):
    done = play("--transcript", typed="1\n")
    assert done.returncode == 0 and "unfinished" in done.stdout


def test_the_optimal_second_player_always_wins_by_leaving_multiples(play):
    out = play("--first", "random", "--games", 500, "--multiples").stdout
    assert "(random) won 0, and Player 2 (optimal) won 500" in out
    assert out.count("leaving 8, a multiple of 4") == 3


def test_random_players_repeat_with_their_seed(play):
    both = ("--first", "random", "--second", "random", "--games", 200, "--seed")
    one, again, other = (play(*both, seed).stdout for seed in (1, 1, 2))
    assert one == again != other
    assert all(60 < int(count) < 140 for count in re.findall(r"won (\d+)", one))


def test_a_screenshot_needs_no_display(play, tmp_path):
    assert play("--screenshot", "plain.png").stdout == ""
    play("--screenshot", "marked.png", "--multiples")
    assert pygame.image.load(tmp_path / "plain.png").get_size() == (1280, 720)
    assert (tmp_path / "plain.png").read_bytes() != (tmp_path / "marked.png").read_bytes()


@pytest.mark.parametrize("args", [("--tokens", 0), ("--first", "me"), ("--screenshot", "a.jpg")])
def test_a_wrong_option_is_one_message(play, args):
    done = play(*args)
    assert done.returncode == 2 and done.stderr.count("\n") == 1 and args[0] in done.stderr


def test_a_game_is_played_through_the_windows_events(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    table, opened = Table(Game(12, ("human", "optimal")), Random(0), False), screen.open_window("")

    def keys(text):
        return [pygame.event.Event(pygame.KEYDOWN, key=ord(key)) for key in text]

    def click(box):
        place = [round(2 * n / 3) for n in box.center]
        return pygame.event.Event(pygame.MOUSEBUTTONDOWN, button=1, pos=place)

    def send(*events):
        for event in (*events, pygame.event.Event(pygame.QUIT)):
            pygame.event.post(event)
        window.run(table, opened)
        return table.game.taken

    try:
        assert send(click(window.token(12, 9))) == ()
        assert send(click(window.token(12, 11)), *keys("3 ")) == (2, 2)
        assert send(*keys("1 u")) == (2, 2)
        assert send(click(window.button(2)), *keys(" 1 m")) == (2, 2, 3, 1, 1, 3)
        assert table.multiples and table.wins == [0, 1]
        assert send(*keys("r")) == () and table.wins == [0, 1]
    finally:
        pygame.quit()


def test_machines_move_by_themselves(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(window, "PAUSE", 0.01)
    table, turns = (
        Table(Game(12, ("random", "optimal")), Random(0), False),
        iter(range(200, -1, -1)),
    )
    monkeypatch.setattr(screen, "closes", lambda event: not (table.game.tokens and next(turns)))
    window.run(table, screen.open_window(""))
    pygame.quit()
    assert table.wins == [0, 1]


def test_the_starters_game_can_be_won():
    game = ROOT / "reference" / "nim" / "public" / "starter" / "nim_game.py"
    command = [sys.executable, "-B", game]
    done = subprocess.run(command, input="3\n3\n1\n2\n", capture_output=True, text=True, timeout=60)
    assert done.stdout.endswith("You win.\n")
