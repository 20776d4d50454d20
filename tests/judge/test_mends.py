"""Mends, through the real command: one class, on an assignment with every kind of task."""

import shutil
import subprocess

import pytest
from conftest import SAMPLES, mark_class, results_in, run_grade, sample, write_files
from courses import Course

MODEL = {
    "lists.py": """
        def largest(items):
            best = None
            for item in items:
                if best is None or item > best:
                    best = item
            return best


        def backwards(items):
            return [items[-1 - n] for n in range(len(items))]


        def total(items):
            so_far = 0
            for item in items:
                so_far += item
            return so_far


        def is_prime(n):
            return all(n % factor for factor in range(2, n))
    """,
    "queues.py": """
        class Queue:
            def __init__(self):
                self.items = []

            def put(self, item):
                self.items.append(item)

            def get(self):
                return self.items.pop(0)
    """,
    "mean.py": """
        count = int(input())
        numbers = [int(input()) for _ in range(count)]
        print(sum(numbers) // count)
    """,
    "change.py": """
        def coins(amount):
            tens, rest = amount // 10, amount % 10
            return tens + rest // 5 + rest % 5
    """,
}
WEEK = {
    **MODEL,
    "public/starter/lists.py": """
        def largest(items):
            pass


        def backwards(items):
            return items


        def total(items):
            so_far = 1  # find the bug
            for item in items:
                so_far += item
            return so_far


        def is_prime(n):
            pass
    """,
    "public/starter/queues.py": "class Queue:\n    pass\n",
    "public/starter/mean.py": "count = int(input())\n",
    "public/starter/change.py": "def coins(amount):\n    pass\n",
    "test_change.py": """
        import pytest
        from change import coins

        @pytest.mark.parametrize("amount, due", [(0, 0), (4, 4), (5, 1), (17, 4), (31337, 3136)])
        def test_secret_amounts(amount, due):
            assert coins(amount) == due
    """,
    "assignment.py": """
        from harness import Assignment, Calls, CodePart, Methods, Program, Tests

        def lists(rng, size):
            while True:
                yield (rng.choice([list, sorted])(rng.choices(range(-99, 99), k=size)),)

        def scripts(rng, size):
            while True:
                yield [("put", rng.randrange(99)) for _ in range(size)] + [("get",)] * size

        def inputs(rng, size):
            while size:
                yield "".join(f"{n}\\n" for n in [size, *rng.choices(range(99), k=size)])

        FEW = [(2,), (3,), (4,), (7,), (8,), (29,), (30,)]
        ASSIGNMENT = Assignment("week", "A week", [
            CodePart("largest", "", Calls("lists.py", "largest", lists), 4, forbid=["max"]),
            CodePart("backwards", "", Calls("lists.py", "backwards", lists), 4),
            CodePart("total", "", Calls("lists.py", "total", lists), 4),
            CodePart("prime", "", Calls("lists.py", "is_prime", FEW), 4),
            CodePart("queue", "", Methods("queues.py", "Queue", scripts), 4),
            CodePart("mean", "", Program("mean.py", inputs), 4),
            CodePart("coins", "", Tests("change.py", "test_change.py"), 4),
        ])
    """,
}


def slipped(file, *changes):
    text = MODEL[file]
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    return {file: text}


HAND_INS = {
    "one": slipped("lists.py", ("item > best", "item < best"))
    | slipped("queues.py", ("pop(0)", "pop()"))
    | slipped("mean.py", ("//", "/"))
    | slipped("change.py", ("tens + rest", "tens - rest")),
    "two": slipped(
        "lists.py", ("item > best", "item < best"), ("return best", "print(best)"), ("all(", "any(")
    ),
    "colon": slipped("queues.py", ("def get(self):", "def get(self)")),
    "rarer": slipped(
        "lists.py",
        ("for item in items:\n                if", "for item in items[:11]:\n                if"),
    ),
    "idle": {
        "lists.py": """
            def largest(items):
                return min(items, default=None)

            def backwards(things):
                unused = [0, 1, 2, 3, 4, 5]
                return things

            def total(numbers):
                unused = [0, 1, 2, 3, 4, 5]
                result = 1
                for number in numbers:
                    result += number
                return result

            def is_prime(n):
                return n == 2 or n % 2 == 0
        """
    },
}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("mends")
    write_files(home / "week", WEEK)
    for id, files in HAND_INS.items():
        write_files(home / "class" / id, files)
    file = home / "class/one/lists.py"  # as Notepad saves it
    text = "# größer\n" + file.read_text().rstrip()
    file.write_bytes(text.replace("    ", "\t").replace("\n", "\r\n").encode("utf-8-sig"))
    Course(home).configure()
    done = run_grade("class", "--assignment", "week", "--jobs", 1, cwd=home)
    assert done.returncode == 0, done.stderr
    return home


def part(home, id, label):
    return results_in(home / "reports")[id]["parts"][label]


def added(mend):
    return [line[1:].strip() for line in mend["diff"].splitlines()[2:] if line.startswith("+")]


@pytest.mark.parametrize(
    ("label", "line", "mended"),
    [
        ("largest", 5, "if best is None or item > best:"),
        ("queue", 9, "return self.items.pop(0)"),
        ("mean", 3, "print(sum(numbers) // count)"),
    ],
)
def test_one_slip_in_any_task_is_found_and_earns_three_quarters(home, label, line, mended):
    found = part(home, "one", label)
    assert (found["mend"]["lines"], found["mend"]["edits"], found["mark"]) == ([line], 1, 3)
    assert added(found["mend"]) == [mended]


def test_a_mend_for_tests_is_a_guess_that_earns_nothing_and_shows_only_its_line(home):
    found = part(home, "one", "coins")
    assert added(found["mend"]) == ["return tens + rest // 5 + rest % 5"]
    assert (found["mend"]["lines"], found["mend"]["is_guess"]) == ([3], True)
    assert found["mark"] < 3
    page = (home / "reports/students/one.html").read_text()
    assert "A guess" in page and "return tens + rest" not in page


def test_two_slips_earn_half(home):
    found = part(home, "two", "largest")
    assert (found["mend"]["lines"], found["mend"]["edits"], found["mark"]) == ([4, 6], 2, 2)


def test_code_that_does_not_load_waits_with_its_share_suggested(home):
    found = part(home, "colon", "queue")
    assert added(found["mend"]) == ["def get(self):"]
    assert (found["verdict"], found["mark"], found["suggested"]) == ("load-error", None, 3)


def test_right_code_has_no_mend(home):
    assert part(home, "one", "total")["verdict"] == "correct"
    assert part(home, "one", "total")["mend"] is None


@pytest.mark.parametrize("label", ["backwards", "total"])
def test_the_starter_in_disguise_has_no_mend(home, label):
    assert part(home, "idle", label)["mend"] is None
    assert not part(home, "idle", label)["suggested"]


def test_no_mend_uses_what_is_forbidden(home):
    assert part(home, "idle", "largest")["mend"] is None


def test_no_mend_fits_only_a_short_list_of_cases(home):
    assert part(home, "idle", "prime")["mend"] is None  # `!= 0` would pass the whole list
    assert added(part(home, "two", "prime")["mend"]) == [MODEL["lists.py"].split("\n")[-2].strip()]


def test_no_mend_only_moves_a_fault_beyond_the_cases(home):
    """`[:12]` would pass, as no case is longer."""
    assert added(part(home, "rarer", "largest")["mend"]) == ["for item in items:"]


def test_a_mend_gives_away_no_hidden_test(home):
    pages = "".join(page.read_text() for page in (home / "reports").rglob("one*.html"))
    assert "coins" in pages
    assert "31337" not in pages and "secret_amounts" not in pages


@pytest.mark.skipif(not shutil.which("patch"), reason="needs patch")
def test_the_diff_applies_to_the_file_as_handed_in(home, tmp_path):
    before = (home / "class/one/lists.py").read_bytes()
    (tmp_path / "lists.py").write_bytes(before)
    diff = part(home, "one", "largest")["mend"]["diff"]
    subprocess.run(["patch", "-s", "-F0"], input=diff.encode(), cwd=tmp_path, check=True)
    assert (tmp_path / "lists.py").read_bytes() == before.replace(b"item < best", b"item > best")


def test_a_cake_picker_is_mended_in_its_own_file_or_a_helper(tmp_path):
    rows = "[[0] * n for _ in range(n)]"
    helped = {
        file.name: file.read_text() for file in (SAMPLES / "pickers/helper-module").glob("*.py")
    }
    helped["solver.py"] = helped["solver.py"].replace("[max(", "[min(")
    hand_ins = {
        "rows": sample("bottom-up").replace(rows, "[[0] * n] * n"),
        "helper": helped,
        "memo": sample("module-cache").replace("n cache[(first, last)]", "n cache[(last, first)]"),
        "greedy": sample("untouched-greedy"),
    }
    Course(tmp_path).configure()
    results = mark_class(tmp_path, hand_ins, "--jobs", 1)
    assert added(results["rows"]["mend"]) == [f"best = {rows}"]
    assert results["rows"]["parts"]["b"]["mark"] == 3
    assert (results["helper"]["mend"]["file"], results["helper"]["mend"]["lines"]) == (
        "solver.py",
        [11],
    )
    assert added(results["memo"]["mend"]) == ["return cache[(first, last)]"]
    assert results["greedy"]["mend"] is None
