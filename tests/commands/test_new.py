"""`grade new`, with and without a solution to start from."""

import json
import textwrap

import pytest
from conftest import fix_seed, mark_class, results_in, run_grade, write_files

SOLUTION = textwrap.dedent('''
    """SECRET notes."""
    import heapq
    from functools import cache

    from secret_helper import secret_twice

    Numbers = list[int]
    SECRET_PAIRS = {")": "(", "]": "["}
    BASE = 2

    def _secret_step(a, b):
        return b, a + b

    @cache
    def fib(n: int) -> int:
        """The nth Fibonacci number."""
        pair = 0, 1  # SECRET comment
        for _ in range(n):
            pair = _secret_step(*pair)
        return pair[0]

    def largest(numbers: Numbers, base: int = BASE, table=SECRET_PAIRS) -> int:
        return max(numbers)

    def double(numbers: "dict[str, float]") -> None:
        for key in numbers:
            numbers[key] = secret_twice(numbers[key])

    def balanced(text: str) -> bool:
        stack = []
        for letter in text:
            if letter in "([":
                stack.append(letter)
            elif letter in ")]" and (not stack or stack.pop() != SECRET_PAIRS[letter]):
                return False
        return not stack

    def tax(income: int) -> int:
        return max(0, income - 12_000) // 5 + max(0, income - 50_000) // 5

    class Bag:
        def __init__(self) -> None:
            self._slots, self._count = [None] * 20, 0

        def add(self, item: int) -> int:
            if self._count == len(self._slots):
                self._slots += [None] * self._count
            self._slots[self._count] = item
            self._count += 1
            return self._count

    class Heap:
        SECRET = 1

        def __init__(self) -> None:
            self._items = []

        def push(self, item: int) -> None:
            heapq.heappush(self._items, item)

        def pop(self) -> int:
            return heapq.heappop(self._items)

        def _secret(self): ...

    def main():
        print("SECRET", fib(9))

    if __name__ == "__main__":
        main()
''')
HELPER = {"secret_helper.py": "def secret_twice(x):\n    return 2 * x\n"}
OTHER_WAYS = """
    def fib(n):
        return n if n < 2 else fib(n - 1) + fib(n - 2)

    def largest(numbers):
        return sorted(numbers)[-1]

    def double(numbers):
        numbers.update({key: value + value for key, value in numbers.items()})

    def balanced(text):
        text = "".join(letter for letter in text if letter in "()[]")
        for _ in text:
            text = text.replace("()", "").replace("[]", "")
        return not text

    def tax(income):
        assert income >= 0
        return sum((income - band) // 5 for band in (12_000, 50_000) if income > band)

    class Bag(list):
        def add(self, item):
            self.append(item)
            return len(self)

    class Heap(list):
        push = list.append

        def pop(self):
            return super().pop(self.index(min(self)))
"""
SLIPS = {
    "n < 2": "n < 3",
    "sorted(numbers)[-1]": "max(0, *numbers)",
    "numbers.update(": "dict(",
    '.replace("[]"': '.replace("(]", "").replace("[]"',
    "50_000": "50_001",
    "len(self)": "min(len(self), 40)",
    "min(self)": "min(self[:6])",
}


@pytest.fixture(scope="module")
def drafted(tmp_path_factory):
    home = tmp_path_factory.mktemp("drafted")
    write_files(home, {"work.py": SOLUTION, "config.yaml": "seed: 1\nmoves: 1200\n", **HELPER})
    done = run_grade("new", "own", "--from", "work.py", cwd=home)
    assert done.returncode == 0, done.stderr
    return home


def test_the_example_marks_and_builds_a_kit_as_it_stands(grade, tmp_path):
    fix_seed(tmp_path)
    done = grade("new", "Week 5")
    assert "grade 'Week 5/public/starter' --assignment 'Week 5'" in done.stdout
    assert grade("Week 5/public/starter", "--assignment", "Week 5").returncode == 0
    assert [row["total"] for row in results_in(tmp_path / "reports").values()] == [0]
    assert json.loads((tmp_path / "reports/results.json").read_text())["assignment"] == "week-5"
    assert grade("kit", "kit.zip", "--assignment", "Week 5").returncode == 0


def test_it_is_never_mistaken_for_a_built_in_one(grade, tmp_path):
    assert "--assignment ./nim" in grade("new", "nim").stdout
    assert 'Assignment("my-nim"' in (tmp_path / "nim" / "assignment.py").read_text()


@pytest.mark.parametrize("target", ["mine", "mine/work.py"])
def test_it_overwrites_nothing(grade, tmp_path, target):
    write_files(tmp_path, {"mine/work.py": "work"})
    done = grade("new", target)
    assert done.returncode == 2 and "already exists" in done.stderr
    assert [path.read_text() for path in (tmp_path / "mine").iterdir()] == ["work"]


def test_nothing_of_the_solution_is_public(drafted):
    public = "".join(path.read_text() for path in (drafted / "own/public").rglob("*.*"))
    assert not [word for word in ("secret", "heapq", "cache", "return") if word in public.lower()]
    starter = {}
    exec((drafted / "own/public/starter/work.py").read_text(), starter)
    assert starter["fib"].__doc__ == "The nth Fibonacci number."
    assert starter["largest"].__defaults__ == (2, None)


def test_the_draft_tells_right_from_wrong_unchanged(drafted):
    faulty = OTHER_WAYS
    for right, wrong in SLIPS.items():
        faulty = faulty.replace(right, wrong)
    starter = (drafted / "own/public/starter/work.py").read_text()
    hand_ins = {"right": OTHER_WAYS, "faulty": faulty, "starter": starter}
    found = mark_class(drafted, hand_ins, "--assignment", "own", entry="work.py")
    assert (found["right"]["total"], found["starter"]["total"]) == (35, 0)
    assert [part["verdict"] for part in found["faulty"]["parts"].values()] == ["wrong-answer"] * 7


def test_another_answer_waits_until_the_author_says_that_only_one_is_right(grade, tmp_path):
    solution = "def pair(items: list[int]) -> list[int]:\n    return items[:2]"
    write_files(tmp_path, {"work.py": solution, "config.yaml": "moves: 1000\nassignment: own\n"})
    said = grade("new", "own", "--from", "work.py").stdout
    hand_ins = {"same": solution, "other": solution.replace(":2", "-2:")}
    same, other = map(mark_class(tmp_path, hand_ins, entry="work.py").get, hand_ins)
    assert (same["total"], other["total"], other["parts"]["a"]["suggested"]) == (5, None, None)
    lines = (tmp_path / "own/assignment.py").read_text().splitlines()
    del lines[int(said.partition("on line ")[2].split()[0]) - 1]
    (tmp_path / "own/assignment.py").write_text("\n".join(lines))
    assert 0 < mark_class(tmp_path, {})["other"]["total"] < 5


def test_a_draft_leaves_out_cases_that_are_too_dear_for_the_solution(grade, tmp_path):
    solution = """
        from itertools import permutations

        def orders(items: list[int]) -> set[tuple[int, ...]]:
            return set(permutations(items))

        def hops(n: int) -> int:
            if n == 1:
                "A remark at the head of a block is no statement to edit."
                return 0
            return 1 + hops(3 * n + 1 if n % 2 else n // 2)
    """
    write_files(tmp_path, {"work.py": solution, "config.yaml": "moves: 1000\n"})
    assert grade("new", "own", "--from", "work.py").returncode == 0
    found = mark_class(tmp_path, {"model": solution}, "--assignment", "own", entry="work.py")
    assert found["model"]["total"] == 10


@pytest.mark.parametrize(
    ("solution", "said", "refused"),
    [
        ("def f(n: int, m):\n    return n", "`m` of f has no type hint", "cases are not filled in"),
        ("class C:\n    def f(self, x):\n        return x", "`x` of f", "cases are not filled in"),
        ("print(input())", "a list of inputs", "cases are not filled in"),
        ("def f(roman: str):\n    return roman", "`roman` of f", "cases are not filled in"),
        ("def f(n: int) -> 'Tree':\n    return n", "observe=", "`observe` takes a function"),
    ],
)
def test_what_is_to_be_filled_in_is_named_with_its_line(grade, tmp_path, solution, said, refused):
    (tmp_path / "work.py").write_text(solution)
    fix_seed(tmp_path)
    (note,) = [n for n in grade("new", "own", "--from", "work.py").stdout.split("\n") if said in n]
    done = grade("own/public/starter", "--assignment", "own")
    assert done.returncode == 2 and done.stderr.count("\n") == 1
    assert f"assignment.py, line {note.split()[3]}: " in done.stderr and refused in done.stderr


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("work.py", None, "There is no file"),
        ("work.py", "def f(:", "work.py, line 1"),
        ("work.py", "X = 1", "no public function"),
        ("my work.py", "def f(): return 1", "Rename it"),
    ],
)
def test_a_solution_that_will_not_do_writes_nothing(grade, tmp_path, name, text, said):
    write_files(tmp_path, {name: text} if text else {})
    done = grade("new", "own", "--from", name)
    assert done.returncode == 2 and said in done.stderr
    assert not (tmp_path / "own").exists()
