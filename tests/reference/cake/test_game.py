"""The lecture game, played through pygame's own event queue."""

import argparse
import json
import random
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from courses import Course

from harness.model.errors import UserError
from harness.workspace.course import open_course
from reference.cake import play
from reference.cake.lecture import captions, keys, options, players, screen, table
from reference.cake.lecture.game import LEFT, RIGHT, Game
from reference.cake.lecture.starter import cake_io
from reference.cake.lecture.window import Window

pygame = cake_io.pygame
SIZE = (800, 450)
PICKERS = Path(__file__).parents[2] / "samples" / "pickers"


class Lecturer:
    """Sits at the window, with a mouse and a keyboard."""

    def __init__(self, lesson):
        cake_io.open_window(SIZE)
        self.lesson, self.window = lesson, Window(lesson, SIZE)
        self.window.draw()

    @property
    def moves(self):
        return self.lesson.game.moves

    @property
    def headline(self):
        return captions.headline(self.lesson)

    @property
    def places(self):
        return screen.places(self.lesson, cake_io.window().get_size())

    def send(self, kind, **details):
        pygame.event.post(pygame.event.Event(kind, **details))
        self.window.frame(0)

    def press(self, *names):
        for name in names:
            self.send(pygame.KEYDOWN, key=pygame.key.key_code(name))

    def spot(self, index, circle=None):
        angle = sum(cake_io.slices(self.lesson.game.pieces)[index]) / 2
        return tuple(map(round, (circle or self.places.boards[0].cake).point(angle, 0.45)))

    def click(self, index):
        self.send(pygame.MOUSEBUTTONDOWN, pos=self.spot(index), button=1)

    def sees(self, colour, point):
        return cake_io.window().get_at(point)[:3] == pytest.approx(colour, abs=4)

    def wait(self):
        """Let time pass until nothing more happens by itself."""
        for _ in range(250):
            if self.lesson.thinking:
                self.lesson.thinking.exception(timeout=60)
            self.window.frame(1)
            if not self.lesson.running:
                return self.window.frame(1)
        raise AssertionError("the game never came to rest")


@pytest.fixture
def start(monkeypatch, tmp_path):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.chdir(tmp_path)
    Course(tmp_path).configure()
    parser = argparse.ArgumentParser()
    parser.set_defaults(
        assignment=None, config=None, reports=tmp_path / "reports", trusted=False, jobs=1
    )
    play.add_arguments(parser)
    with ExitStack() as stack:

        def start(*words):
            args = parser.parse_args(map(str, words))
            return Lecturer(stack.enter_context(options.open_lesson(args, open_course(args))))

        yield start
    pygame.quit()


@pytest.mark.parametrize(
    ("words", "clicks", "headline"),
    [
        ("--cake 5,7,9,6,5,6", [0, 2, 3], "You win, 20 to 18"),
        ("--cake 5,7,9,6,5,6 --right optimal", [0, 1, 4], "You lose, 17 to 21"),
        ("--cake 7,9,6,5,6", [1, 2, 3], "You win, 20 to 13"),
        ("--cake 7,9,6,5,6 --starts computer", [0, 3], "You lose, 12 to 21"),
        ("--cake 0,0,0", [1, 2], "A draw, 0 each"),
        ("--cake 3", [0], "You win, 3 to 0"),
        ("--cake 1,2 --right human", [0, 1], "Human 2 wins, 2 to 1"),
    ],
)
def test_whole_games_with_the_mouse(start, words, clicks, headline):
    lecturer = start(*words.split())
    for index in clicks:
        lecturer.wait()
        lecturer.click(index)
    lecturer.wait()
    assert lecturer.headline == headline


def test_a_whole_game_with_the_keys(start):
    lecturer = start("--seed", 4, "--right", "random")
    for _ in range(16):
        lecturer.press("left", "return")
        lecturer.wait()
    assert lecturer.moves[0] == 31
    assert sorted(lecturer.moves) == list(range(32))
    lecturer.press("q")
    lecturer.window.frame(0)
    assert lecturer.window.closed


def test_illegal_and_early_clicks_take_nothing(start):
    lecturer = start("--cake", "5,7,9,6,5,6")
    lecturer.click(0)
    lecturer.click(5)
    lecturer.wait()
    lecturer.click(3)
    lecturer.click(0)
    assert lecturer.moves == (0, 1)


def test_only_a_legal_piece_lights_under_the_mouse(start):
    lecturer = start("--cake", "5,7,9,6,5,6", "--taken", "0,1")
    for index, colour in ((2, cake_io.PLAYERS[LEFT]), (3, cake_io.SPONGE)):
        lecturer.send(pygame.MOUSEMOTION, pos=lecturer.spot(index))
        assert lecturer.sees(colour, lecturer.spot(index))
    assert lecturer.sees(cake_io.CREAM, lecturer.spot(2))


def test_a_piece_glides_to_its_plate(start):
    lecturer = start("--cake", "5,7,9", "--right", "human")
    layout, blue = lecturer.places.boards[0], cake_io.PLAYERS[LEFT]
    plate = layout.plates[LEFT].scaled(0.9)
    lecturer.click(2)
    for progress in (0, 0.5, 1):
        assert lecturer.sees(blue, lecturer.spot(2, layout.cake.towards(plate, progress)))
        assert lecturer.sees(blue, lecturer.spot(2, plate)) == (progress == 1)
        lecturer.window.frame(cake_io.GLIDE_SECONDS / 2)


def test_undo_takes_back_a_move_with_its_answer_but_steps_singly(start):
    lecturer = start("--seed", 1)
    lecturer.click(3)
    lecturer.wait()
    lecturer.press("space", "page down", "u")
    lecturer.wait()
    assert len(lecturer.moves) == 3
    lecturer.press("u", "u")
    assert lecturer.moves == ()
    lecturer.press("u", "space", "r")
    assert lecturer.moves == ()


def test_computers_wait_for_autoplay_and_a_seed_repeats_their_game(start):
    games = []
    for seed in (7, 7, 8):
        lecturer = start("--seed", seed, "--pieces", 12, "--left", "random", "--right", "random")
        lecturer.wait()
        assert lecturer.moves == ()
        lecturer.press("a")
        lecturer.wait()
        games.append(lecturer.lesson.game)
    assert len(games[0].moves) == 12
    assert games[0] == games[1] != games[2]


def test_keys_change_the_players_and_who_starts(start):
    lecturer = start("--cake", "5,7,9,6")
    lecturer.press("2", "s")
    lecturer.wait()
    assert captions.names(lecturer.lesson) == ("Human", "Optimal")
    assert list(lecturer.lesson.game.taken.values()) == [RIGHT]


def test_the_bar_can_be_clicked(start):
    lecturer = start("--seed", 1)
    for key, cap, _ in keys.place(keys.keys(lecturer.lesson, SIZE), lecturer.places.bar):
        if key.cap in ("Right", "G"):
            lecturer.send(pygame.MOUSEBUTTONDOWN, pos=cap.center, button=1)
    assert (lecturer.lesson.chosen, lecturer.lesson.guarantees) == (0, True)


def test_the_counterexample(start):
    lecturer = start()
    lecturer.press("p")
    assert lecturer.lesson.game.worths == {1: 18, 5: 19}
    lecturer.press("c", "a")
    lecturer.wait()
    assert lecturer.headline == "Greedy gets 18, and optimal gets 19"
    lecturer.press("c")
    assert lecturer.moves == (0,)


def test_starting_loses(start):
    lecturer = start("--preset", "Starting-Loses", "--autoplay")
    assert table.working(lecturer.lesson.game, None)[0] == "Starting guarantees 9 − 5 = 4"
    lecturer.wait()
    assert lecturer.headline == "You lose, 4 to 5"


def test_the_table_fills_in_and_marks_the_position(start):
    lecturer = start("--preset", "counterexample")
    lecturer.press("t")
    area, game = lecturer.places.table, lecturer.lesson.game
    corner = table.entry_box(area, 6, (1, 5)).move(8, 8).topleft
    assert lecturer.sees(cake_io.PAPER, corner)
    lecturer.window.frame(60)
    assert lecturer.sees(cake_io.PLAYERS[RIGHT], corner)
    assert table.working(game, None)[0] == "best[5][1] = 33 − min(14, 15) = 19"

    lecturer.send(pygame.MOUSEMOTION, pos=table.entry_box(area, 6, (2, 2)).center)
    lit = [index for index in range(6) if lecturer.sees(table.SOURCE, lecturer.spot(index))]
    assert lit == [2, 3]


def test_greedy_breaks_ties_as_the_starter_does():
    assert players.greedy(Game((5, 7, 9, 7), moves=(0,))) == 3


@pytest.mark.parametrize("cake", ["0", "1,9999", "7,9,6,5,6", ",".join("05" * 20)])
def test_any_keys_at_any_size_leave_a_legal_game(start, cake):
    lecturer, chance = start("--cake", cake, "--seed", 1), random.Random(cake)
    names = ["space"] * 5 + [*"agtcurs12", "left", "right", "return"]
    for size in ((1, 1), (40, 700), (700, 40), (320, 240), SIZE):
        pygame.display.set_mode(size)
        for _ in range(25):
            lecturer.press(chance.choice(names))
            lecturer.send(pygame.MOUSEMOTION, pos=tuple(chance.randrange(side) for side in size))
            lecturer.window.frame(chance.random())
            game = lecturer.lesson.game
            assert sum(map(game.cake.is_taken, range(len(game.pieces)))) == len(game.moves)


@pytest.mark.parametrize("words", [["7 9 6"], ["7,", "9,", "6"], ["[7, 9, 6]"], ["7;9;6;"]])
def test_a_cake_may_be_typed_in_any_usual_way(start, words):
    assert start("--cake", *words).lesson.game.pieces == (7, 9, 6)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--cake 7,x", "--cake: 'x' is not a whole number"),
        ("--cake 7,-1", "--cake: '-1'"),
        ("--cake 7.5,1", "--cake: '7.5'"),
        ("--cake ,", "1 to 100 numbers"),
        ("--cake " + "1," * 101, "1 to 100 numbers"),
        ("--cake 1,2 --preset counterexample", "cannot be used together"),
        ("--cake 1,2,3,4 --taken 0,2", "piece 2 is not beside the gap"),
        ("--pieces 0", "--pieces"),
        ("--seed many", "--seed"),
        ("--preset nice", "counterexample, starting-loses"),
        ("--left clever", "human, greedy, optimal, random"),
        ("--left student", "--student PATH"),
        ("--id s1", "--student CLASS"),
        ("--right human --starts computer", "no computer is playing"),
        ("--show table compare", "not both"),
    ],
)
def test_bad_values_are_named(start, words, message):
    with pytest.raises(UserError, match=message):
        start(*words.split())


def test_a_students_picker_plays_and_can_be_undone(start):
    lecturer = start("--preset", "counterexample", "--student", PICKERS, "--id", "bottom-up")
    for _ in range(2):
        lecturer.press("space")
        lecturer.wait()
        assert lecturer.moves == (0, 5)
        lecturer.press("u")
    lecturer.press("a")
    lecturer.wait()
    assert lecturer.headline == "A draw, 19 each"


def test_an_answer_that_comes_after_undo_is_dropped(start):
    lecturer = start("--preset", "counterexample", "--student", PICKERS / "bottom-up")
    lecturer.lesson.step()
    thinking = lecturer.lesson.thinking
    lecturer.press("u")
    assert thinking.result(timeout=60) == 5
    lecturer.wait()
    assert lecturer.moves == ()


@pytest.mark.parametrize(
    ("body", "shown"),
    [("raise KeyError('no\\0table')", "KeyError"), ("return 3", "3")],
)
def test_a_students_fault_is_shown_and_the_game_goes_on(start, tmp_path, body, shown):
    code = f"class CakePicker:\n def __init__(self, cake): pass\n def pick(self): {body}\n"
    (tmp_path / "zed").mkdir()
    (tmp_path / "zed" / "cake_picker.py").write_text(code)
    lecturer = start("--cake", "5,7,9,6,5,6", "--student", tmp_path / "zed")
    lecturer.click(0)
    lecturer.wait()
    assert lecturer.headline == "zed could not move"
    assert shown in " ".join(captions.note(lecturer.lesson))
    lecturer.press("2")
    lecturer.click(5)
    assert lecturer.moves == (0, 5)


def test_failing_games_are_replayed_from_the_reports(start, marked_pickers, tmp_path):
    shutil.copytree(marked_pickers().home, tmp_path, dirs_exist_ok=True)
    results = json.loads((tmp_path / "reports" / "results.json").read_text())["submissions"]
    failures = {result["id"]: result["failure"] for result in results}

    for name in ("untouched-greedy", "crash-on-last-piece", "returns-size"):
        lecturer = start(f"--replay={name}")
        assert lecturer.headline == "This is where it goes wrong"
        at_fault, worths = lecturer.moves, lecturer.lesson.game.worths
        lecturer.press("r", "a")
        lecturer.wait()
        assert lecturer.moves == at_fault
        lecturer.press("space")
        assert list(lecturer.lesson.game.pieces) == failures[name]["case"]
        assert list(lecturer.moves) == failures[name]["moves"]
        if name == "untouched-greedy":
            assert worths[lecturer.moves[-1]] < worths[lecturer.lesson.scene.fault.best[0]]

    for name, message in (("syntax-error", "no failing game"), ("nobody", "no student")):
        with pytest.raises(UserError, match=message):
            start("--replay", name)
