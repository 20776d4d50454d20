"""Reading a claimed running time. The answers here are model-written and model-labelled."""

import pytest
from written_answers import EACH_MOVE, ONCE, read

from harness.model.records import Findings, Growth


def measured(kind, degree=None, repeats=None, with_moves=None):
    return Findings("optimal", "", growth=Growth(kind, (), degree, with_moves, repeats))


def part_c(text, findings=EACH_MOVE):
    return read(f"(c) {text}", findings)["c"]


@pytest.mark.parametrize(
    "text",
    [
        "O(n^2)", "O(n²)", "O(n2)", "O(N**2)", "O(n*n)", "O(n x n)", "O(n × n)", "o (n ^ 2)",
        "0(n^2)", "Θ(n²)", "Theta(n^2)", "$\\mathcal{O}(n^{2})$", "$\\Theta\\left(n^2\\right)$",
        "𝑂(𝑛2)", "O(n<sup>2</sup>)", "**O(n^2)**", "`O(n ** 2)`", "big-O of n squared", "n^2",
        "It grows quadratically.", "O(n(n+1)/2)", "O(n^2 + n)", "O(n^2/2)", "O(2n^2)", "O(m^2)",
        "O(len(pieces)^2)", "O(n) * O(n) = O(n^2)", "O(n^2) time and O(n) space",
        "O(n^2) time and space", "Time: O(n^2)\nSpace: O(n^2)", "Space O(n), time O(n^2)",
        "There are O(n^2) subproblems and each takes O(1).",
        "n^2 cells, constant time each",
        "Without the table it would be O(2^n). With it, O(n^2).",
        "Without memoisation it is exponential, with it O(n^2).",
        "O(n^2) with memoisation, O(2^n) without.",
        "Memoisation cuts it from O(2^n) to O(n^2).",
        "Memoisation reduces the O(2^n) recursion to O(n^2).",
        "O(n^2) rather than O(2^n)", "O(n^2), not exponential", "O(n^2), much better than O(2^n)",
        "Brute force is O(2^n), and DP is O(n^2).", "Greedy is O(1) per move; mine is O(n^2).",
        "Naive recursion: O(2^n)\nDynamic programming: O(n^2)",
        "A naive search would try every game, which\ntakes O(2^n). Mine takes O(n^2).",
        "Unlike the greedy picker, this takes O(n^2).",
        "Without memoisation, i.e. O(2^n), it is slow. With it, O(n^2).",
        "If we have n pieces there are n^2 arcs, so the running time is O(n^2).",
        "Without a table it would be\nO(2^n), and with it the time is\nO(n2).",
        "I would say O(n^2).",
        "Building the row is O(n) and the table is O(n^2), so O(n^2) overall.",
        "The outer loop is O(n), the inner loop is O(n), giving O(n^2).",
        "O(n^2), which for n = 32 is about O(1024).",
    ],
)  # fmt: skip
def test_spellings_of_quadratic(text):
    for findings in EACH_MOVE, ONCE:
        answer = part_c(text, findings)
        assert (answer.share, answer.settled) == (1, False), answer.evidence
        assert "The claim is O(n²)." in answer.evidence


@pytest.mark.parametrize(
    ("text", "each_move", "once"),
    [
        ("O(n^2) per move, O(n^3) for the whole game", 1, None),
        ("Each call to pick() is O(n^2). There are n/2 calls, so the game is O(n^3).", 1, None),
        ("Each move is O(n^2) and there are n/2 moves, so O(n^3) in total.", 1, None),
        ("Per move: O(n^2)\nWhole game: O(n^3)", 1, None),
        ("O(n^3)", 1, None),
        ("O(n^3) per move", None, None),
        ("O(n^2) for the whole game", None, 1),
        ("The table takes O(n^2) once, then each move is O(1).", None, 1),
        ("The first move is O(n^2), and every later move is O(1).", None, 1),
        ("O(1) per move", 0, None),
        ("O(n)", 0, 0),
        ("O(n) time, O(n^2) space", 0, 0),
        ("O(n log n)", 0, 0),
        ("O(n^2 log n)", None, None),
        ("O(2^n)", 0, 0),
        ("O(2n)", None, None),
        ("O(n!)", None, None),
        ("I could not get it down to O(n^2).", None, None),
        ("I don't think that it runs in O(n^2).", None, None),
        ("I aimed for O(n^2), but mine is slower.", None, None),
        ("O(n^2)?", None, None),
        ("O(n^5)", 0, 0),
        ("It is exponential, not O(n^2).", 0, 0),
        ("Either O(n) or O(n^2), I am not sure.", None, None),
        ("The table has n^2 cells, so it is O(n).", None, None),
        ("n^2 cells, and O(n) for each cell", None, None),
        ("Polynomial.", None, None),
        ("O(n*m)", None, None),
        ("It uses O(n^2) memory.", None, None),
    ],
)
def test_claims_against_what_was_measured(text, each_move, once):
    assert (part_c(text, EACH_MOVE).share, part_c(text, ONCE).share) == (each_move, once)


@pytest.mark.parametrize(
    ("text", "findings", "share"),
    [
        ("O(2^n)", measured("exponential"), 1),
        ("O(2^(n/2))", measured("exponential"), 1),
        ("O(n^2)", measured("exponential"), 0),
        ("O(2^n), though a table would make it O(n^2)", measured("exponential"), 1),
        ("O(n^3)", measured("polynomial", 2.7, True), 1),
        ("O(n^2)", measured("polynomial", 2.9, True), 0),
        ("O(n^2)", measured("polynomial", 2.4, True), None),
        ("O(n^2) per move", measured("polynomial", 1.0, True), None),
        ("O(n^3)", measured("polynomial", 2.0, False, with_moves=3.0), 1),
        ("O(n^2)", measured("polynomial", 2.0, False, with_moves=3.0), None),
        ("O(n)", measured("polynomial", 2.0, False, with_moves=3.0), 0),
        ("O(n^2)", measured(None), None),
        ("O(n^2)", Findings("crash", ""), None),
    ],
)
def test_other_growth(text, findings, share):
    assert part_c(text, findings).share == share


def test_a_remark_in_the_code_is_shown_without_a_suggestion():
    answer = read({"p.py": "x = 1  # O(1) look-up"})["c"]
    assert (answer.text, answer.share) == ("O(1) look-up", None)
    assert read({"p.py": "# The running time is O(n^2)."})["c"].share == 1
    assert read({"p.py": "# c: the cake", "notes.txt": "It takes O(n^2)."})["c"].share == 1


def test_a_group_is_one_claim_against_one_growth():
    assert part_c("O(n²)").group == part_c("It is quadratic.").group != ""
    assert part_c("O(n²)").group != part_c("O(n)").group
    assert part_c("O(n²)").group != part_c("O(n²)", measured("exponential")).group
    assert part_c("O(n²)", Findings("no-submission", "")).group == ""


def test_an_unchecked_claim_is_grouped_only_with_the_same_claim_about_the_same_code():
    def group(code, claim):
        files = {"cake_picker.py": code, "answers.txt": f"(c) {claim}"}
        return read(files, Findings("crash", ""))["c"].group

    assert group("x = 1", "O(n²)") == group("x = 1", "Quadratic") != ""
    assert group("x = 2", "O(n²)") != group("x = 1", "O(n²)") != group("x = 1", "O(n)")
