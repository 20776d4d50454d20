"""Code that never ends is stopped by its steps, and one part's set-up leaves the others alone."""

import pytest
from conftest import mark_class, write_files

WEEK = {
    "config.yaml": "seed: 1\nmoves: 1000\nassignment: week\n",
    "week/assignment.py": """
        from harness import Assignment, CodePart, Program, Tests

        ASSIGNMENT = Assignment("week", "Week", [
            CodePart("a", "Total", Program("total.py", ["2\\n3\\n4", "1\\n7"]), 4),
            CodePart("b", "Chain", Tests("chain.py", "test_chain.py", steps=50), 4),
        ])
    """,
    "week/test_chain.py": """
        from chain import chain

        def test_length():
            link, length = chain(300), 0
            while link:
                link, length = link[0], length + 1
            assert length == 300
    """,
}
TOTAL = "print(sum(int(input()) for _ in range(int(input()))))"
CHAIN = """
def chain(n):
    link = None
    for _ in range(n):
        link = [link]
    return link
"""
RETRIES = """
while True:
    try:
        int(input())
    except:
        print("Try again")
"""


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    home = tmp_path_factory.mktemp("endless")
    write_files(home, WEEK | {"week/total.py": TOTAL, "week/chain.py": CHAIN})
    hand_ins = {
        "ends": {
            "total.py": TOTAL,
            "chain.py": CHAIN.replace("link = None", "link = None; [0 for _ in range(200_000)]"),
        },
        "loops": {"total.py": RETRIES, "chain.py": CHAIN.replace("[link]", "[]; link += [link]")},
    }
    return {id: row["parts"] for id, row in mark_class(home, hand_ins).items()}


def test_a_low_steps_leaves_room_for_slower_code_and_pytest_leaves_input_alone(parts):
    assert [parts["ends"][label]["mark"] for label in "ab"] == [4, 4]


def test_a_program_that_retries_input_for_ever_is_shown_its_input(parts):
    found = parts["loops"]["a"]
    assert (found["verdict"], found["diagnosis"]) == ("timeout", "asks-for-input")
    assert found["failure"]["case"] == "1\n7"
    assert "kept on asking for input" in found["summary"]


def test_a_loop_in_a_test_is_stopped_by_steps_too(parts):
    assert "had not finished after" in parts["loops"]["b"]["summary"]
