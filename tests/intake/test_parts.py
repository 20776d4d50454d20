"""An assignment with several code parts: each file is chosen alone."""

import subprocess
import sys

import pytest
from downloads import notebook, small_assignment, write_folder

from harness import Assignment, CodePart, Methods
from harness.intake.repairs import repairs
from harness.intake.roster.find import find_hand_ins
from harness.intake.unpack import read_folder

MERGE = "def merge_sort(xs):\n    return sorted(xs)\n"
QUICK = "def quick_sort(xs):\n    return sorted(xs)\n"
SACK = "def best_items(xs):\n    return max(xs)\n"
ROUTES = "n = int(input())\nprint(n + 1)\n"
WORK = {"sorts.py": MERGE + QUICK, "sack.py": SACK, "routes.py": ROUTES}
STARTER = {
    "sorts.py": "def merge_sort(xs): ...\ndef quick_sort(xs): ...\n",
    "sack.py": "def best_items(xs): ...\n",
    "routes.py": "print(0)\n",
    "data/towns.csv": "a,b\n",
}


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    return small_assignment(
        tmp_path_factory.mktemp("week"),
        ("sorts.py", "merge_sort"),
        ("sorts.py", "quick_sort"),
        ("sack.py", "best_items"),
        ("routes.py",),
        starter=STARTER,
        fixed=("data/towns.csv",),
    )


@pytest.fixture
def read(tmp_path, week):
    return lambda files, task=week: read_folder(write_folder(tmp_path / "ada", files), task)


def chosen(submission):
    return {name: code.files.get(name, b"").decode() for name, code in submission.code.items()}


def waiting(submission):
    return {name for name, code in submission.code.items() if code.doubts}


def without(name):
    return {path: text for path, text in WORK.items() if path != name}


@pytest.mark.parametrize(
    "files",
    [
        WORK,
        WORK | {"scratch.py": "print(1)", "data/towns.csv": "a,b\r\n"},
        {f"q{n}/{name.title()}": text for n, (name, text) in enumerate(WORK.items())},
        STARTER | {name.replace(".", " (1)."): text for name, text in WORK.items()},
        {"one.py": MERGE + QUICK, "two.py": SACK, "three.py": ROUTES},
    ],
)
def test_each_file_is_found(read, files):
    submission = read(files)
    assert (chosen(submission), waiting(submission)) == (WORK, set())


@pytest.mark.parametrize("name", WORK)
def test_a_missing_file_costs_no_other_and_none_stands_in_for_it(read, name):
    submission = read(without(name))
    assert chosen(submission) == WORK | {name: ""}
    assert waiting(submission) == {name}
    assert f"{name} was not found" in submission.code[name].doubts[0]


@pytest.mark.parametrize(
    ("more", "waits"),
    [
        ({"sack.py": "def best_items(:"}, set()),
        ({"sack.py": b"%PDF-1.4"}, {"sack.py"}),
        ({"old/sack.py": SACK.replace("max", "min")}, {"sack.py"}),
        ({"sack.py": ""}, {"sack.py"}),
        ({"final.rar": b"Rar!\x1a\x07"}, set(WORK)),
    ],
)
def test_who_waits_for_a_bad_file(read, more, waits):
    submission = read(WORK | more)
    assert waiting(submission) == waits
    assert chosen(submission)["sorts.py"] == WORK["sorts.py"]


@pytest.mark.parametrize("beside", [{}, {"sack.py": STARTER["sack.py"]}])
def test_work_in_another_required_file_waits(read, beside):
    submission = read(without("sack.py") | {"sorts.py": MERGE + SACK} | beside)
    assert submission.code["sack.py"].doubts == ("sorts.py defines what sack.py should.",)
    assert chosen(submission)["sack.py"] == beside.get("sack.py", "")
    assert waiting(submission) == {"sack.py"}


@pytest.mark.parametrize(
    "own",
    [
        {"all.py": MERGE + SACK},
        {"sorts.ipynb": notebook(MERGE, "1 / 0", SACK)},
        STARTER | {"week.ipynb": notebook(MERGE, SACK, "def spare(): return 1")},
    ],
)
def test_one_file_supplies_several(read, own):
    submission = read(own | {"routes.py": ROUTES})
    assert waiting(submission) == set()
    assert MERGE in chosen(submission)["sorts.py"]
    assert SACK in chosen(submission)["sack.py"]


def test_a_helper_or_a_test_does_not_stand_in_for_a_program(read):
    files = {"sack.py": "import util\n" + SACK, "util.py": "N = 1", "test_it.py": "import routes"}
    assert not read(without("routes.py") | files).code["routes.py"].files


def test_a_program_beside_the_untouched_starter_is_run_and_waits(read):
    submission = read(WORK | {"routes.py": STARTER["routes.py"], "mine.py": ROUTES})
    assert (chosen(submission), waiting(submission)) == (WORK, {"routes.py"})


@pytest.mark.parametrize("names", [(), ("solve",)])
def test_a_file_that_could_be_either_of_two_waits(tmp_path, read, names):
    two = small_assignment(tmp_path / "none", ("part-1.py", *names), ("part-2.py", *names))
    assert waiting(read({"mine.py": "def solve(): return 1"}, two)) == set(two.files)
    submission = read({"part-2.py": "def solve(): return 2"}, two)
    assert [text[-1] for text in chosen(submission).values()] == ["1", "2"]


@pytest.mark.parametrize("name", ["sorts.py", "my sorts.py", "a.ipynb"])
def test_the_files_import_each_other(tmp_path, read, name):
    sack = "from sorts import merge_sort\ndef best_items(xs): return merge_sort(xs)[-1]"
    sorts = notebook(MERGE) if name.endswith("ipynb") else MERGE
    submission = read(STARTER | {name: sorts, "sack.py": sack})
    folder = write_folder(tmp_path / "run", submission.code["sack.py"].files)
    command = [sys.executable, "-S", "-c", "import sack; print(sack.best_items([7, 1]))"]
    assert subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout == "7\n"
    assert waiting(submission) == set()


def test_a_doubt_reaches_a_file_that_imports_the_doubtful_one(read):
    submission = read(without("sorts.py") | {"sack.py": "import sorts\n" + SACK})
    assert waiting(submission) == {"sorts.py", "sack.py"}


def test_a_changed_data_file_of_the_starter_is_noted(read):
    submission = read(WORK | {"data/towns.csv": "c,d\n"})
    assert submission.notes == ("data/towns.csv was changed. Marking uses the course's copy.",)


def test_repairs_are_for_one_task(week):
    merge, quick, _, routes = (part.task for part in week.code_parts)
    files = {"sorts.py": MERGE.encode(), "sack.py": SACK.encode(), "routes.py": ROUTES.encode()}
    assert [repairs(files, week, task) for task in (merge, quick, routes)] == [[], [], []]
    files["sorts.py"] += b"def quicksort(xs): return xs\n"
    assert repairs(files, week, merge) == []
    assert [each.change for each in repairs(files, week, quick)] == [
        "Used quicksort as quick_sort."
    ]
    [repair] = repairs({"routes.py": b"!pip install x\n" + ROUTES.encode()}, week, routes)
    assert repair.code["routes.py"].decode() == "pass\n" + ROUTES


@pytest.mark.parametrize(
    ("files", "ids"),
    [
        (WORK, ["top"]),
        ({"one.py": MERGE, "two.py": SACK, "three.py": ROUTES}, ["top"]),
        (WORK | {"assignment.py": "", "public/starter/sorts.py": MERGE}, ["top"]),
        ({"ada/sorts.py": MERGE, "bo/sack.py": SACK}, ["ada", "bo"]),
        ({"ada.py": MERGE + SACK, "bo.py": SACK}, ["ada", "bo"]),
    ],
)
def test_class_or_one_submission(tmp_path, week, files, ids):
    found = find_hand_ins(write_folder(tmp_path / "top", files), week, tmp_path)
    assert [hand_in.id for hand_in in found] == ids


@pytest.mark.parametrize(
    ("files", "ids"),
    [
        ({"ada.py": ROUTES, "bo.py": ROUTES}, ["ada", "bo"]),
        ({"main.py": "import graph", "graph.py": ""}, ["top"]),
        ({"routes.py": ROUTES, "one.py": "", "two.py": ""}, ["top"]),
    ],
)
def test_a_class_of_programs(tmp_path, files, ids):
    program = small_assignment(tmp_path / "none", ("routes.py",))
    found = find_hand_ins(write_folder(tmp_path / "top", files), program, tmp_path)
    assert [hand_in.id for hand_in in found] == ids


def test_a_stand_in_for_one_task_stops_no_other_in_its_file(read, week):
    source = MERGE + "def quicksort(xs): return xs\nprint(quicksort([]))\n"
    submission = read(WORK | {"sorts.py": source})
    assert waiting(submission) == set()
    merge, quick = (
        repairs(submission.code["sorts.py"].files, week, part.task) for part in week.code_parts[:2]
    )
    assert (any(repair.in_use for repair in merge), quick[0].in_use) == (False, True)


def test_a_class_whose_methods_only_the_starter_lists(tmp_path):
    stub = "class Heap:\n    def push(self, x): ...\n    def pop(self): ...\n"
    write_folder(tmp_path, {"public/starter/heap.py": stub})
    task = Methods("heap.py", "Heap", [[("push", 1), ("pop",)]])
    heaps = Assignment("heaps", "Heaps", [CodePart("a", "A", task, 1)], folder=tmp_path)

    def code(who, files):
        return read_folder(write_folder(tmp_path / who, files), heaps).code["heap.py"]

    own = stub + "    def pop_min(self): return 1\nHeap().pop_min()\n"
    assert "calls pop_min()" in code("ada", {"heap.py": own}).doubts[0]
    renamed = stub.replace("Heap", "MinHeap")
    assert not code("bo", {"heap.py": renamed + "def f(): return 1\nprint(f())"}).doubts
    files = code("cy", {"a.ipynb": notebook(renamed)}).files
    assert repairs(files, heaps, task)[0].change == "Used MinHeap as Heap."
