"""The listings in docs/authors.md, marked on right, slow and faulty hand-ins."""

import re

import pytest
from conftest import ROOT, mark_class, run_grade, write_files

HOW_TO = (ROOT / "docs" / "authors.md").read_text(encoding="utf-8")
LISTINGS = dict(re.findall(r"```python\n# (\S+)\n(.*?)```", HOW_TO, re.DOTALL))


def listing(name, old="", new=""):
    (text,) = [text for path, text in LISTINGS.items() if path.partition("/")[2] == name]
    assert old in text
    return text.replace(old, new)


WEEK = {
    "right": {
        "sorts.py": listing("sorts.py", ">", ">="),
        "sack.py": listing("sack.py", "ways[max(ways)]", "tuple(reversed(ways[max(ways)]))"),
        "heap.py": listing("heap.py", "items", "tree"),
        "total.py": listing("total.py", "input()", "input('Number: ')"),
        "change.py": listing("change.py", "amount % 10 // 5", "(amount % 10 > 4)"),
    },
    "slow": {
        "sorts.py": """
            def merge_sort(items):
                items = list(items)
                for end in range(len(items), 0, -1):
                    for at in range(end - 1):
                        if items[at] > items[at + 1]:
                            items[at], items[at + 1] = items[at + 1], items[at]
                return items
        """,
        "sack.py": """
            def best_items(weights, limit):
                ways = [[]]
                for place in range(len(weights)):
                    ways += [way + [place] for way in ways]
                loads = [(sum(weights[n] for n in way), way) for way in ways]
                return max(load for load in loads if load[0] <= limit)[1]
        """,
        "heap.py": """
            class Heap(list):
                push = list.append

                def pop(self):
                    if not self:
                        raise IndexError
                    return super().pop(self.index(min(self)))
        """,
        "total.py": """
            total = 0
            for _ in range(int(input())):
                number = int(input())
                for _ in range(abs(number)):
                    total += 1 if number > 0 else -1
            print(total)
        """,
        "change.py": """
            def coins(amount):
                best = [0]
                for due in range(1, amount + 1):
                    best.append(1 + min(best[due - coin] for coin in (1, 5, 10) if coin <= due))
                return best[amount]
        """,
    },
    "faulty": {
        "sorts.py": listing("sorts.py", "left + right +", "left +"),
        "sack.py": listing("sack.py", "<= limit", "< limit"),
        "heap.py": listing("heap.py", "heapq.heappush(self.items, item)", "self.items += [item]"),
        "total.py": listing("total.py", "int(input()) for", "abs(int(input())) for"),
        "change.py": listing("change.py", "amount % 10 // 5 + amount % 5", "amount % 10"),
    },
    "idle": {"sorts.py": listing("public/starter/sorts.py")},
}
NOUGHTS = {
    "right": listing("player.py", "range(9)", "range(8, -1, -1)"),
    "slow": listing("player.py", "@cache\n", ""),
    "faulty": listing("player.py", "-max(", "-min("),
    "off-the-board": listing("player.py", "[0], 3)", "[0], 4)"),
}


def follow(factory, name):
    home = factory.mktemp(name)
    assert run_grade("new", name, cwd=home).returncode == 0
    write_files(home, {path: text for path, text in LISTINGS.items() if path.startswith(name)})
    (home / "config.yaml").write_text(f"seed: 1\nassignment: {name}\n")
    return home


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    return mark_class(follow(tmp_path_factory, "week3"), WEEK)


@pytest.fixture(scope="module")
def noughts(tmp_path_factory):
    found = mark_class(follow(tmp_path_factory, "noughts"), NOUGHTS, entry="player.py")
    return {id: row["parts"]["a"] for id, row in found.items()}


def column(week, id, field):
    return [week[id]["parts"][label][field] for label in "abcde"]


def test_right_code_gets_every_point(week):
    assert column(week, "right", "mark") == [6, 4, 6, 4, 4]


def test_slow_code_loses_only_the_points_for_growth(week):
    assert column(week, "slow", "mark") == [4, 4, 4, 4, 4]


def test_faulty_code_loses_points_in_every_part(week):
    assert column(week, "faulty", "verdict") == ["wrong-answer"] * 5
    assert all(mark < 4 for mark in column(week, "faulty", "suggested"))


def test_the_starter_earns_nothing_for_the_lists_that_were_in_order(week):
    assert week["idle"]["parts"]["a"]["mark"] == 0


def test_tic_tac_toe_takes_under_40_lines():
    assert sum(text.count("\n") for path, text in LISTINGS.items() if "noughts" in path) < 40


def test_textbook_minimax_gets_every_point(noughts):
    assert [noughts[id]["mark"] for id in ("right", "slow")] == [10, 10]


def test_poor_and_illegal_moves_lose_points(noughts):
    assert noughts["faulty"]["verdict"] == "suboptimal"
    assert noughts["off-the-board"]["verdict"] == "illegal-move"
    assert all(noughts[id]["suggested"] < 10 for id in ("faulty", "off-the-board"))
