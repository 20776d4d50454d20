"""The listings in docs/authors.md, marked on right, slow and faulty hand-ins."""

import html
import re
import subprocess
import sys

import pytest
from conftest import ROOT, mark_class, run_grade, unpack, write_files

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
    (home / "config.yaml").write_text(f"seed: 1\nmoves: 1000\nassignment: {name}\n")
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
    assert all(mark is None or 0 < mark < 4 for mark in column(week, "faulty", "suggested"))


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


DIJKSTRA = """
import heapq

def dijkstra(graph, start):
    found, todo = {}, [(0, start)]
    while todo:
        far, node = heapq.heappop(todo)
        if node not in found:
            found[node] = far
            for end, length in graph.edges(node):
                heapq.heappush(todo, (far + length, end))
    return found
"""
SCANNING = """
def dijkstra(graph, start):
    found, seen = {}, {start: 0}
    while seen:
        node = min(seen, key=seen.get)
        far = found[node] = seen.pop(node)
        for end, length in graph.edges(node):
            if end not in found:
                seen[end] = min(seen.get(end, far + length), far + length)
    return found
"""
GRAPH = "class Graph(dict):\n    def edges(self, node):\n        return self[node]\n"
NODE = """
class Node:
    def __init__(self, key, left, right):
        self.key, self.left, self.right = key, left, right
"""
SEARCH = """
def contains(root, key):
    while root and root.key != key:
        root = root.left if key < root.key else root.right
    return root is not None
"""
WALK = """
def contains(root, key):
    return bool(root) and (root.key == key or contains(root.left, key) or contains(root.right, key))
"""
INSERT = """
def insert(root, key):
    if root is None:
        return Node(key, None, None)
    if key < root.key:
        root.left = insert(root.left, key)
    elif key > root.key:
        root.right = insert(root.right, key)
    return root
"""


def marked(factory, name, files, hand_ins, entry):
    home = follow(factory, name)
    write_files(home / name, files)
    found = mark_class(home, hand_ins, entry=entry)
    return home, {id: row["parts"]["a"] for id, row in found.items()}


def pasted(home, id, beside=()):
    """What the lines to paste on that student's page print, in the student's folder."""
    page = (home / "reports" / "students" / f"{id}.html").read_text("utf-8")
    blocks = (re.sub("<.*?>", "", block) for block in re.findall(r"(?s)<pre.*?</pre>", page))
    (lines,) = [
        html.unescape(block) for block in blocks if "(student, " in block and "import" in block
    ]
    write_files(home / "class" / id, dict(beside))
    command = [sys.executable, "-c", lines]
    return subprocess.run(command, cwd=home / "class" / id, capture_output=True, text=True).stdout


@pytest.mark.parametrize("name", ["paths", "tree", "count"])
def test_each_assignment_on_objects_or_files_takes_under_25_lines(name):
    assert 10 < sum(text.count("\n") for at, text in LISTINGS.items() if at.startswith(name)) < 25


def test_dijkstra_on_the_starters_graph(tmp_path_factory):
    hand_ins = {
        "right": DIJKSTRA.replace("todo", "queue"),
        "scans": SCANNING,
        "faulty": DIJKSTRA.replace("far + length", "length"),
    }
    files = {"paths.py": DIJKSTRA, "public/starter/graph.py": GRAPH}
    home, found = marked(tmp_path_factory, "paths", files, hand_ins, "paths.py")
    assert [found[id]["mark"] for id in ("right", "scans")] == [10, 6]
    asked, returned = found["faulty"]["failure"]["moves"]
    assert asked.startswith("dijkstra(*network(student, ")
    assert pasted(home, "faulty", {"graph.py": GRAPH}) == f"{returned}\n"


def test_a_search_tree_of_the_students_own_nodes(tmp_path_factory):
    hand_ins = {
        "right": NODE + SEARCH.replace("root", "node"),
        "walks": NODE + WALK,
        "faulty": NODE + SEARCH.replace("<", ">"),
        "no-node": SEARCH,
    }
    home, found = marked(tmp_path_factory, "tree", {"bst.py": NODE + SEARCH}, hand_ins, "bst.py")
    assert [found[id]["mark"] for id in hand_ins] == [10, 6, 4.5, None]
    assert found["no-node"]["diagnosis"] == "missing-name" and "Node" in found["no-node"]["summary"]
    assert pasted(home, "faulty") == "False\n"
    assert run_grade("kit", "kit.zip", cwd=home).returncode == 0
    kit = unpack(home / "kit.zip", home / "kit")
    checks = [[sys.executable, "check.py", home / "class" / id] for id in ("right", "faulty")]
    assert [subprocess.run(c, cwd=kit, capture_output=True).returncode for c in checks] == [0, 1]


def test_an_answer_that_is_a_tree_is_compared_and_pasted_as_plain_data(tmp_path_factory):
    call = 'Calls("bst.py", "insert", trees, build=tree, observe=shape)'
    assert call in HOW_TO
    files = {
        "assignment.py": "from .public.shapes import shape\n"
        + re.sub(r"Calls\(.*", call, LISTINGS["tree/assignment.py"]).replace("efficient=4, ", ""),
        "public/build.py": LISTINGS["tree/public/build.py"],
        "bst.py": NODE + INSERT,
    }
    hand_ins = {"right": NODE + INSERT, "faulty": NODE + INSERT.replace(">", ">=")}
    home, found = marked(tmp_path_factory, "insert", files, hand_ins, "bst.py")
    assert [found[id]["mark"] for id in hand_ins] == [6, 4.5]
    assert pasted(home, "faulty") == found["faulty"]["failure"]["moves"][-1] + "\n"


def test_functions_that_share_data_each_have_a_share(tmp_path_factory):
    hand_ins = {
        "right": listing("desk.py", "waiting", "line"),
        "no-place": listing("desk.py", "return len(waiting)", "print('Please wait')"),
    }
    _, found = marked(tmp_path_factory, "desk", {}, hand_ins, "desk.py")
    assert found["right"]["mark"] == 4
    assert 2 <= found["no-place"]["suggested"] < 4


def test_a_program_with_files(tmp_path_factory):
    unclosed = """
        import os, sys
        words = open(os.path.join(os.path.dirname(__file__), sys.argv[1])).read().split()
        report, log = open(sys.argv[2], "w"), open("debug.log", "a")
        log.write("begun")
        report.writelines(f"{word} {words.count(word)}\\n" for word in sorted(set(words)))
    """
    hand_ins = {
        "unclosed": unclosed,
        "prints": listing("count.py", ", file=report"),
        "no-file": "pass",
        "spoils-input": listing("count.py") + "open('in.txt', 'w').write('gone')",
    }
    _, found = marked(tmp_path_factory, "count", {}, hand_ins, "count.py")
    assert found["unclosed"]["mark"] == 4
    assert "left nothing in out.txt" in found["prints"]["summary"]
    assert "left no file out.txt" in found["no-file"]["summary"]
    assert "left “gone” in in.txt" in found["spoils-input"]["summary"]
