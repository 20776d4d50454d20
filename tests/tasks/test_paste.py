"""The lines to paste that a game gets from its seat, where it gives none of its own."""

from harness import Rules, Seat
from harness.tasks.game.paste import from_seat


def test_a_seat_that_builds_an_object_gives_lines_unless_it_shares_live_data():
    def lines(seat):
        rules = Rules(int, lambda _, n: [1], lambda _, n, move: n - move, lambda *_: 0, seat)
        return from_seat(rules, "bot", 5, [1, 1], True).split("\n")

    def told(student, pile):
        player = student.Bot(pile)
        return Seat(lambda left: int(player.choose([left])), player.saw)

    def shared(student, pile):
        history = []
        player = student.Bot(history)
        return Seat(lambda left: player.choose(), history.append)

    assert lines(told) == [
        *("from bot import Bot", "player = Bot(5)", "player.choose([5])"),
        *("player.saw(1)", "player.saw(1)", "print(player.choose([3]))"),
    ]
    assert lines(shared) == [""]
