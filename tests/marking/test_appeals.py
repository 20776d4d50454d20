"""Rules that make a mark defensible, each tried on a seeded class of generated faulty code."""

from dataclasses import replace
from itertools import permutations
from random import Random
from types import SimpleNamespace

import pytest
from conftest import mark_class, results_in, run_grade, write_files
from hypothesis import given
from hypothesis import strategies as st

from harness.marking.rubric import mark_code
from harness.model.folder import load_assignment
from harness.model.records import Mend
from harness.workspace.store import read_stored

FARE = """
def fare(zone, miles):
    if miles < 0:
        {illegal}
    if zone == "city":
        return {city}
    return {country}
"""
# What may go in each gap, with the right code first. Each of the others is always wrong.
GAPS = {
    "illegal": ["raise ValueError(miles)", "return [zone]"],
    "city": ["3 * miles + 2", "str(miles).center(9)", "zone.upper[miles]"],
    "country": ["miles * miles + 7", "dict(far=miles)", "miles * miles + 8"],
}
TOTAL = """
def total(xs):
    {name} = 0
    {loop}
    return {name}
"""
KEEP_THE_BUG = [
    "for i in range(1, len(xs), 1): {name} += xs[i]",
    "for x in xs[1:]: {name} = x + {name}",
    "for i in range(1, len(xs) - 1): {name} += xs[i]",
    "for i in range(len(xs) - 1, 0, -1): {name} += xs[i]",
    "{name} += sum(xs[1:])",
]
NO_CREDIT = {
    "forbidden": "def fare(zone, miles):\n    return pow(miles, 2)\n",
    "unreadable": "def fare(zone, miles)\n  return ((miles\n if\n",
    "always-raises": "def fare(zone, miles):\n    raise ValueError(zone)\n",
    "fails-on-import": "import nowhere\nimport not_there\nprint(1 / 0)\n",
}
STARTER = {
    "fare.py": "def fare(zone, miles):\n    pass\n",
    "total.py": TOTAL.format(name="t", loop="for i in range(1, len(xs)): t += xs[i]"),
}
MIXES = {"illegal": (16, 2, 2), "city": (1, 18, 1), "country": (1, 1, 18)}
WEEK = {
    "fare.py": FARE.format(**{gap: options[0] for gap, options in GAPS.items()}),
    "total.py": "def total(xs):\n    return sum(xs)\n",
    **{f"public/starter/{name}": text for name, text in STARTER.items()},
    "public/assignment.md": "Write fare, and mend total.",
    "assignment.py": f"""
        from harness import Assignment, Calls, CodePart

        def fares(illegal, city, country):
            return [
                *(("city", -1 - n) for n in range(4 * illegal)),
                *(("city", n) for n in range(4 * city)),
                *(("country", n) for n in range(4 * country)),
            ]

        def lists(rng, size):
            while True:
                yield (rng.choices(range(1, 50), k=size),)

        ASSIGNMENT = Assignment("week", "Week", [
            *(CodePart(label, "Fare", Calls("fare.py", "fare", fares(*mix)), 5, forbid=["pow"])
              for label, mix in {MIXES}.items()),
            CodePart("bug", "Find the bug", Calls("total.py", "total", lists, size=6), 4),
        ])
    """,
}


def _generated():
    """By id: which gaps of `fare` are wrong, and the files."""
    rng, made = Random(20), {}
    wrongs = [(a, b, c) for a in (0, 1) for b in (0, 1) for c in (0, 1) if a + b + c]
    for number, wrong in enumerate([*wrongs, *rng.sample(wrongs, 3)]):
        gaps = {
            gap: rng.choice(options[1:]) if is_wrong else options[0]
            for (gap, options), is_wrong in zip(GAPS.items(), wrong, strict=True)
        }
        name = rng.choice(["t", "result", "so_far"])
        loop = KEEP_THE_BUG[number % len(KEEP_THE_BUG)].format(name=name)
        files = {"fare.py": FARE.format(**gaps), "total.py": TOTAL.format(name=name, loop=loop)}
        made[f"s{number}"] = {gap for gap, bad in zip(GAPS, wrong, strict=True) if bad}, files
    return made


FAULTY = _generated()
WRONG = {id: wrong for id, (wrong, _) in FAULTY.items()}
OTHERS = {
    "starter": STARTER,
    "one-edit": {
        "fare.py": WEEK["fare.py"].replace("< 0", ">= 0"),
        "total.py": "def total(xs):\n    return sum(xs[1:]) + xs[0]\n",
    },
    **{id: {**STARTER, "fare.py": code} for id, code in NO_CREDIT.items()},
}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    home = tmp_path_factory.mktemp("appeals")
    write_files(home / "week", WEEK)
    (home / "config.yaml").write_text("seed: 1\nassignment: week\nmoves: 1000\n")
    hand_ins = {id: files for id, (_, files) in FAULTY.items()} | OTHERS
    results = mark_class(home, hand_ins)
    return SimpleNamespace(
        home=home,
        marks={id: result["parts"] for id, result in results.items()},
        parts={part.label: part for part in load_assignment(home / "week").code_parts},
        found={id: read_stored(home / "reports", id).record.findings for id in results},
    )


def by_score(marked, id, label):
    """The mark or suggestion that the code would have had if no mend had been found."""
    unmended = replace(marked.found[id][label], mend=None)
    return mark_code(marked.parts[label], unmended).suggested or 0


SHARES = st.integers(0, 99).map(lambda percent: percent / 100)


@given(st.sampled_from(list(FAULTY)), st.sampled_from(list(MIXES)), st.integers(1, 3), SHARES)
def test_finding_a_mend_never_lowers_a_mark(marked, id, label, edits, share):
    part = replace(marked.parts[label], mends=(share, share))
    mended = replace(marked.found[id][label], mend=Mend("fare.py", (1,), edits, ""))
    assert (mark_code(part, mended).suggested or 0) >= by_score(marked, id, label)


def test_the_mix_of_cases_does_not_decide_the_mark(marked):
    for id in FAULTY:
        assert len({by_score(marked, id, label) for label in MIXES}) == 1, WRONG[id]


def test_a_kind_that_is_wholly_right_earns_its_share(marked):
    for id, wrong in WRONG.items():
        due = 5 * 0.375 * len({"city", "country"} - wrong)
        assert by_score(marked, id, "illegal") >= due - 0.01, wrong
        assert (marked.marks[id]["illegal"]["mark"] or 0) >= due - 0.01, wrong


def test_partial_credit_is_no_less_for_failing_fewer_kinds(marked):
    for one, other in permutations(FAULTY, 2):
        if WRONG[one] < WRONG[other]:
            assert by_score(marked, one, "city") >= by_score(marked, other, "city")


def test_code_that_fails_wherever_the_starter_does_earns_no_more(marked):
    for id in FAULTY:
        part = marked.marks[id]["bug"]
        assert (part["mark"], part["suggested"], part["mend"]) == (None, None, None), id
    assert marked.marks["starter"]["bug"]["mark"] == 0
    assert marked.marks["one-edit"]["bug"]["mark"] == 3  # it mends the bug, and adds a rare one


@given(st.integers(4, 400), SHARES.filter(lambda share: share >= 0.75))
def test_a_share_is_exact(marked, quarters, share):
    assert marked.marks["one-edit"]["city"]["mark"] == 3.75
    part = replace(marked.parts["city"], correct=quarters / 4, mends=(share, share))
    mark = mark_code(part, marked.found["one-edit"]["city"]).mark
    assert mark == pytest.approx(share * quarters / 4, abs=0.00501)


def test_zero_is_suggested_only_for_no_attempt(marked):
    assert {marked.marks["starter"][label]["mark"] for label in MIXES} == {0}
    assert run_grade("mark", "--accept-suggested", cwd=marked.home).returncode == 0
    accepted = results_in(marked.home / "reports")
    for id in [*FAULTY, *NO_CREDIT]:
        for label in MIXES:
            assert marked.marks[id][label]["suggested"] != 0, id
            assert accepted[id]["parts"][label]["mark"] != 0, id
    assert all(accepted[id]["parts"]["city"]["mark"] is None for id in NO_CREDIT)
