"""Results for Piece of Cake, written by hand, for the tests of pages and tables."""

from dataclasses import replace

from conftest import sample

from harness.model.marks import Mark, Result
from harness.model.records import (
    Cause,
    Cost,
    Failure,
    Findings,
    Growth,
    Record,
)
from harness.model.values import encode
from harness.reports.overview import write_overview
from harness.reports.student import student_page
from harness.tasks.game.details import BestResponse, FailedGame
from reference.cake.assignment import ASSIGNMENT as CAKE

CODE = sample("bottom-up")
GAME = replace(CAKE, parts=CAKE.parts[:2])
COSTS = tuple(Cost(n, 3 * n * n, n / 1000) for n in (9, 13, 19, 27, 39, 55, 77, 109))
RIGHT = Findings(
    "optimal", "Every move was a best move.", 4000, growth=Growth("polynomial", COSTS, 2)
)
POOR = Findings(
    "suboptimal",
    "It does not always play a best move.",
    failure=Failure(
        "Poor.",
        encode((5, 5, 5, 7, 9, 6, 5, 6)),
        vars(FailedGame((0, 1, 2, 3), False, (7,), 18, 19, endings=((4, 7, 5, 6), (3, 4, 5, 6)))),
    ),
    cause=Cause("greedy", "Still greedy", "It always took the thicker end.", "Look further."),
    details={
        "adversary": vars(
            BestResponse(encode((5, 7, 9, 6, 5, 6)), (0, 1, 2, 3, 5, 4), False, 18, 19, 40)
        )
    },
)
WAITS = Mark(None, 1.75, 2, "Your tutor will read it.")


def result(id="s1", findings=RIGHT, a=WAITS, b=6.0, penalty=None, **fields):
    record = replace(Record(id, id, "", {"b": findings}, {}, {"cake_picker.py": CODE}), **fields)
    return Result(record, {"a": a, "b": Mark(b, b, 6, "As it played.")}, penalty)


def publish(results, folder, options=""):
    write_overview(results, GAME, folder, options)
    (folder / "students").mkdir()
    for each in results:
        (folder / "students" / f"{each.record.id}.html").write_text(student_page(each, GAME))
    return (folder / "index.html").as_uri()
