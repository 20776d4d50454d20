"""Part (a): finding the example that the student offers. The answers here are model-written."""

from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from written_answers import PARTS, ROW, STAFF, read

from reference.cake.example import exact_totals
from reference.cake.public import answers as kit

KIT = replace(STAFF, parts=(replace(PARTS[0], judge=kit.judge_example), *PARTS[1:]))

MEANS_THE_ROW = [
    "7-9-6-5-6",
    "7 – 9 – 6 – 5 – 6",
    "7 -> 9 -> 6 -> 5 -> 6",
    "7; 9; 6; 5; 6",
    "7/9/6/5/6",
    "{7,9,6,5,6}.",
    "[7][9][6][5][6]",
    "7\t9\t6\t5\t6",
    "7,9, 6,5 ,6",
    "7，9，6，5，6",
    "7cm, 9cm, 6cm, 5cm, 6cm",
    "**7**, 9, 6, 5, **6**",
    "$[7,\\,9,\\,6,\\,5,\\,6]$",
    "Take 5 pieces: 7, 9, 6, 5 and 6.",
    "Five pieces of thickness 7, 9, 6, 5, and 6. Greedy: 18. Optimal: 19.",
    "Take the pieces 7, 9, 6,\n5, 6 in that order.",
    "pieces = [\n  7,\n  9,\n  6,\n  5,\n  6,\n]",
    "7\n9\n6\n5\n6\n\nGreedy gets 18.",
    "A=7, B=9, C=6, D=5, E=6. Greedy takes A.",
    "Piece 1: 7\nPiece 2: 9\nPiece 3: 6\nPiece 4: 5\nPiece 5: 6",
    "7 9 6 5 6 - 18 for greedy, 19 for best play",
    "7 9 6 5 6, 18 vs 19",
    "7,9,6,5,6 18 vs 19",
    "[7, 9, 6, 5, 6] 18 < 19",
    "7, 9, 6, 5, 6 (total 33)",
    "| 7 | 9 | 6 | 5 | 6 |\n|---|---|---|---|---|",
    "| Index | 0 | 1 | 2 | 3 | 4 |\n|-|-|-|-|-|-|\n| Size | 7 | 9 | 6 | 5 | 6 |",
    "| Piece | 12 | 13 | 14 | 15 | 16 |\n| Thickness | 7 | 9 | 6 | 5 | 6 |",
    "| Piece | Thickness |\n|--|--|\n| 1 | 7 |\n| 2 | 9 |\n| 3 | 6 |\n| 4 | 5 |\n| 5 | 6 |",
    "Piece,Thickness\n1,7\n2,9\n3,6\n4,5\n5,6",
    "| A | B | C | D | E |\n|-|-|-|-|-|\n| 7 | 9 | 6 | 5 | 6 |",
    "index: 0 1 2 3 4\nvalue: 7 9 6 5 6",
    "The pieces at indices 30, 31, 0, 1, 2 have thicknesses 7, 9, 6, 5, 6.",
    "Pieces 3, 4, 5, 6, 7 are left, with thicknesses 7, 9, 6, 5, 6.",
    "[7,9,6,5,6]\nGreedy picks: 7, 9, 6, 6, 5\nOptimal order: 6, 5, 7, 9, 6",
    "[7,9,6,5,6]\nGreedy: 7 -> 9 -> 6 -> 6 -> 5\nBest: 6 -> 5 -> 7 -> 9 -> 6",
    "[7,9,6,5,6]. Greedy gets (7, 6, 5), the human (9, 6). Best gets 6, 7, 6.",
    "7 9 6 5 6\n1. Greedy takes 7: 9 6 5 6\n2. Human takes 9: 6 5 6\n3. Greedy 6\n4. Human 6",
    "7 9 6 5 6\nTurn | Greedy | Sum | Human | Sum\n1 | 7 | 7 | 9 | 9\n2 | 6 | 13 | 6 | 15\n18, 19",
    "[7, 9, 6, 5, 6]\n[X, 9, 6, 5, 6] greedy\n[X, X, 6, 5, 6] human\n[X, X, 6, 5, X] greedy",
    "Each thickness is one of {5, 6, 7, 8, 9}. My example is 7 9 6 5 6.",
    "I tested with [7, 9, 6, 5, 6]: greedy 18, best 19.",
    "Greedy doesn't work on 7 9 6 5 6.",
    "Greedy is not optimal for 7 9 6 5 6, nor its mirror image 6 5 6 9 7.",
    "Give an example where greedy guarantees less than best play (2 marks).\nAnswer: 7 9 6 5 6",
    "Answer: a row of 7 9 6 5 6",
    "After the human takes the first piece, the cake is [7, 9, 6, 5, 6].",
    "Remaining pieces: [7, 9, 6, 5, 6]. The human took the first piece already.",
    "7 9 6 5 6. If we take 7, the human takes 9. If we take the 6 we get 19.",
    "7 9 6 5 6. If I take the 7 the opponent gets 9, so 18. Taking 6 gives 19.",
    "Row: 7 9 6 5 6\nGreedy: 7 (human takes 9), 6, 5 = 18",
    "[X, 7, 9, 6, 5, 6] where X is the gap",
    "[5, 6, _, 7, 9, 6]",
    "Cake [5, 7, 9, 6, 5, 6], the human takes index 0.",
    "Cake [5, 7, 9, 6, 5, 6], the human takes piece 0.",
    "Cake [5, 7, 9, 6, 5, 6]. Human takes the first 5.",
    "Cake [5, 7, 9, 6, 5, 6]. The human takes 5, greedy takes 7 and the human 9.",
    "Cake [5, 7, 9, 6, 5, 6]. The human opens with the 5. Greedy then gets 18, best play 19.",
    "Cake [6, 5, 6, 8, 7, 9], human starts with the 8.",
    "Cake [6, 5, 6, 8, 7, 9]; the player eats the fourth piece.",
    "Cake [6, 5, 6, 8, 7, 9] and the human takes piece 4 (8).",
    "Cake [6, 5, 6, 8, 7, 9], human takes 8 (index 3)",
    "Cake [6, 5, 6, 8, 7, 9]\nHuman's first piece: 8",
    "Cake [6, 5, 6, 8, 7, 9]\nHuman: 8\nGreedy: 7\nHuman: 9",
    "Cake [6, 5, 6, 8, 7, 9], where the 8 is taken first.",
    "c = Cake([6, 5, 6, 8, 7, 9])\nc.take_piece(3)",
    "The human takes the last piece of 7 9 6 5 6 8.",
    "Cake: 8 7 9 6 5 6. The human goes first and takes the 8, leaving 7 9 6 5 6.",
    "Cake: 8 7 9 6 5 6\nAfter the first move: 7 9 6 5 6",
    "Cake: 8 7 9 6 5 6. Human picks 8. Then the computer picks 7, and the human picks 9.",
    "Cake: 8 7 9 6 5 6. Human picks 8, 7 goes to greedy. Then the human picks 9.",
    "(8) 7 9 6 5 6, with the human's piece in brackets: 18 against 19",
]

# Each holds a list that beats greedy, which is not clearly the student's example.
NOT_SETTLED = [
    "No row of 3, such as 5 9 5, beats greedy. With five: 7 9 6 5 6.",
    "I first tried 5 9 5 5 5 but both get 15. Then I found 7 9 6 5 6.",
    "Greedy is optimal on [5, 6, 7, 8, 9]. However it fails on [7, 9, 6, 5, 6].",
    "[5, 5, 5]\n[6, 7, 8]\n[7, 9, 6, 5, 6]\n[5, 9, 5]",
    "5 9 5 5 5. Greedy uncovers the 9.\n\nI tested my code on 7 9 6 5 6.",
    "5 9 5 5 5 or 7 9 6 5 6 or 5 5 5 5 6",
    "5 9 5 5 5. For comparison, look at 7 9 6 5 6.",
    "I couldn't find an example. I tried 7 9 6 5 6.",
    "Greedy is optimal on 7 9 6 5 6.",
    "7 9 6 5 6 is not a counterexample.",
    "There is no such example: greedy always wins, e.g. 7 9 6 5 6.",
    "The cake is 7 9 6 5 6 and the human takes the 7. Greedy then takes the 9.",
    "The cake is 7 9 6 5 6 and the human goes first.",
    "Human takes the 7 from the cake 7 9 6 5 6, then greedy takes 9.",
    "8 7 9 6 5 6. Greedy takes 8, leaving 7 9 6 5 6, and the human takes the 7.",
    "8 7 9 6 5 6\nGreedy: 8, which leaves 7 9 6 5 6",
    "The cake is 8 7 9 6 5 6.",
    "The cake is 8 7 9 6 5 6 and the human takes the 7.",
    "5 6 6 7 9, played in the order 7 9 6 5 6",
    "5 6 6 7 9\nGreedy: 7 9 6 5 6",
    "~~7 9 6 5 6~~ 5 9 5 5 5",
    "7 + 9 + 6 + 5 + 6 = 33",
    "7 9 6 5 6 5 5 5",
    "7, 9, 6, 5, 6 5, 5, 5",
    "[7, 9, 6, 5, 6, ...]",
    "[7, 9, 6, 5, 6, n, 2]",
    "[7, 9, 6, 5, 6, 2+3]",
    "[7, 9, 6, 5, 6] * 2",
    "[2, 4, 1, 0, 1]",
    "[-7, 9, 6, 5, 6]",
]


def part_a(text, assignment=STAFF):
    return read(f"(a) {text}\n(c) O(n^2)\n(d) Try 1, 2, 3 and so on.", assignment=assignment)["a"]


@pytest.mark.parametrize("text", MEANS_THE_ROW)
def test_the_offered_row_is_verified(text):
    answer = part_a(text)
    assert (answer.status, answer.example, answer.share) == ("valid", ROW, 1)
    assert part_a(f"{text}\n\nSo greedy is sure of 18, and best play of 19.").settled
    assert "greedy guarantees 18 and best play 19" in answer.evidence
    practice = part_a(text, KIT)
    assert replace(practice, evidence=answer.evidence) == answer
    assert "less than best play" in practice.evidence and "18" not in practice.evidence


@pytest.mark.parametrize("text", NOT_SETTLED)
def test_anything_in_doubt_waits(text):
    assert part_a(text).share != 1 and part_a(text, KIT).share != 1
    assert not part_a(f"{text}\n\nThe totals are 18 and 19.").settled


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ("0.7, 0.9, 0.6, 0.5, 0.6", (0.7, 0.9, 0.6, 0.5, 0.6)),
        ("7,5; 9; 6; 5; 6,5", (7.5, 9, 6, 5, 6.5)),
        ("[3/2, 10, 2, 1/2, 1]", (1.5, 10, 2, 0.5, 1)),
        ("3, 1,000,000, 4, 1, 2", (3, 10**6, 4, 1, 2)),
        ("3,100,4,1,2", (3, 100, 4, 1, 2)),
        ("[3, 10**30, 4, 1, 2]", (3, 1e30, 4, 1, 2)),
        ("3, 10⁶, 4, 1, 2", (3, 10**6, 4, 1, 2)),
        ("[3, 1e9, 4, 1, 2]", (3, 10**9, 4, 1, 2)),
        (" ".join(str(10**20 + piece) for piece in ROW), (1e20,) * 5),
        ("3 20 4 1 2 1 1", (3, 20, 4, 1, 2, 1, 1)),
        (
            f"Cake {[1, 3, 20, 4, 1, 2] + [1] * 26}, human takes index 0",
            (3, 20, 4, 1, 2) + (1,) * 26,
        ),
    ],
)
def test_any_positive_thicknesses_count(text, row):
    answer = part_a(text)
    assert (answer.share, answer.example) == (1, row)


@pytest.mark.parametrize(
    "text",
    ["5 9 5 5 5", "5 9 5", "3 9 1 2", "0.1 0.2 0.3 0.2 0.1", "8 7 9 6 5 6. Greedy takes the 8."],
)
def test_a_wrong_example_suggests_nothing_earned_and_gives_no_right_one(text):
    answer = part_a(text)
    assert (answer.status, answer.share, answer.settled) == ("invalid", 0, False)
    assert "7 9 6 5 6" not in answer.evidence.replace("8 7 9 6 5 6", "")


def test_long_rows_are_left_to_the_tutor():
    for answer in part_a("2 100 1 1 1 1 1", KIT), part_a("2 100" + " 1" * 63):
        assert (answer.status, answer.share) == ("unclear", None)


@pytest.mark.parametrize(
    "files",
    [
        {"p.py": "c = Cake([7, 9, 6, 5, 6])"},
        {"p.py": "# c = Cake([7, 9, 6, 5, 6])\nx = 1"},
        {"p.py": '"""Beats greedy.\n\n>>> solve([7, 9, 6, 5, 6])\n19\n"""'},
        {"p.py": "# (a) see my report\nx = 1\ndemo = [7, 9, 6, 5, 6]"},
        {"README.md": "Better than greedy.\n\nRun with --cake 7,9,6,5,6"},
        {"answers.txt": "(a) I ran out of time.\n(c) O(n^2), timed on 7 9 6 5 6"},
        {"answers.txt": "(a) 5 9 5 5 5", "p.py": "# (a) 7 9 6 5 6"},
    ],
)
def test_other_lists_earn_nothing_by_themselves(files):
    assert not read(files)["a"].share


def test_an_unlabelled_counterexample_in_a_comment_counts():
    assert read({"p.py": "# Greedy fails on [7, 9, 6, 5, 6]: 18 against 19.\n"})["a"].settled


@pytest.mark.parametrize(
    "text",
    [
        "7 9 6 5 6: 18 and 19",
        "7 9 6 5 6. Best play beats greedy by 19 to 18.",
        "7 9 6 5 6 gives 18 (greedy) and 19 (optimal).",
        "7 9 6 5 6. Greedy gets 18 and the human 15. The best play gets 19 of the 33.",
        "7 9 6 5 6. Greedy has 7, 13 and then 18. Best play gets 19.",
        "... gap | 7 9 6 5 6 | gap ...\nGreedy gets 18, and the right end gives 19.",
        "0.7 0.9 0.6 0.5 0.6. Greedy gets 1.80, best play 1.9.",
        "3, 1,000, 4, 1, 2 gives greedy 8 and best play 9",
    ],
)
def test_both_true_totals_settle_it(text):
    assert part_a(text).settled and part_a(text, KIT).settled


def test_valid_examples_without_both_totals_wait_in_one_group():
    texts = [
        "7 9 6 5 6",
        "8 6 8 9 8",
        "7 9 6 5 6. Greedy gets only 18.",
        "3 20 4 1 2 on turn 8 or 1",
    ]
    assert {(a.share, a.settled, a.group) for a in map(part_a, texts)} == {(1, False, "valid")}


@pytest.mark.parametrize(
    ("story", "shown"),
    [
        ("Greedy takes the 6 and gets 17, the dp takes the 7 and gets 22.", "17 for greedy"),
        ("Greedy takes 7. It gets 19. Best play takes 6. It gets 18.", "19 for greedy"),
        ("Greedy gets 19, not 18.", "19 for greedy"),
        ("19 for greedy and 18 for best play.", "19 for greedy"),
        ("Greedy gets 18. Best play gets 22, not 19.", "22 for best play"),
        ("That is 17 against 19.", "gives 17"),
        ("Greedy gets 16, maybe 17, or else 18. Best play gets 19.", "gives 16"),
    ],
)
def test_other_totals_wait_with_the_conflict_shown(story, shown):
    answer = part_a(f"7 9 6 5 6. {story}")
    assert (answer.share, answer.settled, answer.group) == (None, False, "")
    assert "guarantees 18 and best play 19" in answer.evidence and shown in answer.evidence


@pytest.mark.parametrize(
    "first", ["6 7 9 6 5 6, human takes a 6", "8 7 9 6 5 6, human takes piece 1"]
)
def test_the_totals_show_which_first_piece_was_taken(first):
    assert part_a(first).share is None
    assert part_a(f"{first}. Greedy gets 18, not 19.").settled


def test_several_valid_lists_wait_with_full_marks_suggested():
    answer = part_a("7 9 6 5 6 (another is 8 9 7 5 7)")
    assert (answer.share, answer.settled) == (1, False)


def guaranteed(row, tie=None):
    """By trying every game. With a tie rule the computer is greedy."""
    if len(row) == 1:
        return row[0]
    left, right = (
        piece + min(guaranteed(rest[1:], tie), guaranteed(rest[:-1], tie))
        for piece, rest in ((row[0], row[1:]), (row[-1], row[:-1]))
    )
    if tie is None:
        return max(left, right)
    return left if row[0] > row[-1] or (row[0] == row[-1] and tie == "left") else right


@settings(max_examples=150)
@given(st.lists(st.integers(1, 6), min_size=3, max_size=9).filter(lambda row: len(row) % 2))
def test_totals_match_brute_force(whole):
    row = tuple(Fraction(piece, 10) for piece in whole)
    totals = exact_totals(row)
    assert totals.best == guaranteed(row)
    assert totals.greedy == (guaranteed(row, "left"), guaranteed(row, "right"))


def test_the_kit_agrees_with_the_solver_on_every_row_of_five():
    rows = list(product(range(5, 10), repeat=5))
    assert all(kit._five_pieces(row) == exact_totals(row) for row in rows)
    assert sum(exact_totals(row).beats_greedy for row in rows) == 54


@pytest.mark.parametrize(
    "text",
    [
        "(7) (9) (6) (5) (6)",
        "Pieces 1, 2, 3, 4, 5 have the thicknesses 7, 9, 6, 5, 6.",
        "27 28 29 30 31\n7 9 6 5 6",
    ],
)
def test_a_row_in_brackets_or_under_its_numbering(text):
    answer = read(f"(a) {text}")["a"]
    assert (answer.example, answer.share) == (ROW, 1)


@pytest.mark.parametrize(
    "text",
    [
        "My example is 5 6 7 8 9. The lecture's one was 7 9 6 5 6.",
        "Example: 1, 2, 3, 4, 5\nIn class we saw 7 9 6 5 6",
        "5 6 7 8 9 or 7 9 6 5 6",
        "Greedy takes 7, 9, 6, 5, 6 in its five turns, while best takes 8, 9, 7, 5, 6",
        "On a random cake greedy scored 7, 9, 6, 5, 6 less than my picker over five games",
        "Human eats 7 9 6 5 6 and computer eats 5 5 5 5 5",
    ],
)
def test_a_valid_row_that_may_not_be_the_example_waits(text):
    answer = read(f"(a) {text}")["a"]
    assert (answer.status, answer.settled) == ("unclear", False)
