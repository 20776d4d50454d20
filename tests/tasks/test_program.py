"""A program runs as under plain Python, and its output is compared as a tutor would."""

import pytest
from conftest import mark_class, write_files

from harness.tasks.program.near_miss import near_miss
from harness.tasks.program.output import same_text, style_of

WEEK = {
    "assignment.py": """
        from harness import Assignment, CodePart, Input, Program
        from .public.checks import any_order

        SUMS = ["1 2", "30 4", "5 5 5", "7", "-3 1", "10 20 30 41"]
        MEANS = ["0.1 0.2 0.7", "1.1 2.2 3.3 0.3", "9.9 0.1 0.4", "2.5", "0.3 0.6 0.9 1.2 4.4"]
        FILES = [Input(files={"data/in.txt": text}) for text in SUMS]
        ASSIGNMENT = Assignment("week", "Week", [
            CodePart("total", "", Program("total.py", SUMS), 4),
            CodePart("mean", "", Program("mean.py", MEANS), 4),
            CodePart("stairs", "", Program("stairs.py", [*"1234"]), 4),
            CodePart("loose", "", Program("stairs.py", [*"1234"], layout=False), 4),
            CodePart("split", "", Program("split.py", FILES, check=any_order), 4),
        ])
    """,
    "public/assignment.md": "Programs.",
    "public/checks.py": """
        def any_order(given, got, expected):
            written, read = got.files["out.txt"], given.files["data/in.txt"]
            return sorted(written.split()) == sorted(read.split())
    """,
    "total.py": "print('Total:', sum(map(int, input().split())))",
    "mean.py": "v = [*map(float, input().split())]\nprint(sum(v) / len(v))",
    "stairs.py": "n = int(input())\nfor k in range(n):\n    print(('#' * (k + 1)).rjust(n))",
    "split.py": "open('out.txt', 'w').write(open('data/in.txt').read())",
}
TOTAL = """import atexit, os, sys, threading
from concurrent import futures
def say(text):
    return f"Total: {sum(map(int, text.split()))}"
"""
RIGHT = {
    "read": "os.write(1, say(os.read(0, os.fstat(0).st_size)).encode())",
    "original": "sys.__stdout__.write(say(sys.__stdin__.read()))",
    "closes": "with open(0) as i, open(sys.stdout.fileno(), 'w') as o:\n    o.write(say(i.read()))",
    "by-name": "open('/dev/stdout', 'w').write(say(open('/dev/stdin').read()))",
    "at-exit": "atexit.register(print, say(input('Numbers? ')))",
    "exit-at-once": "print(say(input()), flush=True)\nos._exit(0)\nprint('never')",
    "exit-message": "print(say(input()))\nsys.exit('Bye')",
    "pool": "pool = futures.ThreadPoolExecutor()\nprint(*pool.map(say, [input()]))",
    "reads-itself": "assert 'say' in open(__file__).read()\nprint(say(input()))",
    "thread": "threading.Thread(target=lambda: print(say(input()))).start()",
}
NEAR = {
    "output-capitals": "print(say(input()).upper())",
    "output-punctuation": "print(say(input()).replace(':', ' =') + '.')",
    "output-prompt": "print('Enter 2 or more numbers:')\nprint(say(input()))",
    "output-label": "print('The sum is', say(input()).split()[1])",
}
HAND_INS = {id: {"total.py": TOTAL + code} for id, code in (RIGHT | NEAR).items()} | {
    "other": {
        "total.py": TOTAL + "print(say(input()))\nos._exit(0)",  # never flushed
        "mean.py": "v = [*map(float, input().split())]\nprint(sum(x / len(v) for x in v[::-1]))",
        "stairs.py": "for k in range(int(input())):\n    print('#' * (k + 1), end=' ')",
        "split.py": "print(*open('data/in.txt').read().split()[::-1], file=open('out.txt', 'w'))",
    },
    "faulty": {
        "mean.py": "v = [*map(float, input().split())]\nprint(round(sum(v) / len(v), 2))",
        "stairs.py": "print(' ' * (int(input()) == 1), end='')\nprint('#')",
        "split.py": "open('out.txt', 'w').write('1 2')",
    },
}


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    home = tmp_path_factory.mktemp("programs")
    write_files(home / "week", WEEK)
    found = mark_class(home, HAND_INS, "--assignment", "week")
    return {id: row["parts"] for id, row in found.items()}


def test_it_is_a_real_process(parts):
    assert {id: parts[id]["total"]["mark"] for id in RIGHT} == dict.fromkeys(RIGHT, 4)
    assert "printed nothing" in parts["other"]["total"]["summary"]


def test_a_near_miss_is_named_and_earns_most_of_the_points(parts):
    found = {id: (parts[id]["total"]["diagnosis"], parts[id]["total"]["mark"]) for id in NEAR}
    assert found == {id: (id, 3) for id in NEAR}


def test_a_missing_space_is_not_put_down_to_punctuation_alone():
    cause = near_miss(["3", "4"], ["Sum:6", "Sum:8"], ["Sum: 6", "Sum: 8"], in_full=False)
    assert "spacing" in cause.title and "spacing" in cause.evidence


def test_a_float_in_full_has_the_usual_tolerance(parts):
    assert [parts[id]["mean"]["verdict"] for id in ("other", "faulty")] == [
        "correct",
        "wrong-answer",
    ]


def test_layout_counts_where_the_model_has_one(parts):
    stairs = parts["other"]["stairs"]
    assert (stairs["verdict"], stairs["diagnosis"]) == ("wrong-answer", "output-layout")
    assert parts["other"]["loose"]["mark"] == 4
    assert parts["faulty"]["stairs"]["failure"]["case"] == "1"  # on which the model indents nothing


def test_a_checker_may_judge_the_files(parts):
    assert [parts[id]["split"]["verdict"] for id in ("other", "faulty")] == [
        "correct",
        "wrong-answer",
    ]


@pytest.mark.parametrize(
    ("model", "source", "got", "is_same"),
    [
        (["2.5", "0.30000000000000004"], "", "2.4999999999999996", True),
        (["x=[0.3333333333333333, 1]"], "", "x=[0.33333333333333337, 1]", True),
        (["0.3333333333333333"], "", "0.3333333333", True),
        (["0.3333333333333333"], "", "0.3333", False),
        (["5.551115123125783e-17"], "", "0.0", True),
        (["4.0", "1.5"], "print(a / b)", "3.9999999999999996", True),
        (["4.0", "1.5"], "print(round(a / b, 1))", "3.9999999999999996", False),
        (["3.10", "0.3333333333333333"], "", "3.1", False),
        (["3.1", "0.3333333333333333"], "", "3.10", False),
        (["12345678.91"], "print(f'{a:.2f}')", "12345678.92", False),
        (["100000000 0.3333333333333333"], "", "100000001 0.3333333333333333", False),
        (["a  b\nc"], "", "\na  b \r\nc\n\n", True),
        (["a  b\nc"], "", "a b\nc", False),
        (["*\n**\n"], "", "* **", False),
        (["1\n-\n2\n"], "", "1 - 2", True),
        (["Mean: 2.0", "0.3333333333333333"], "", "Mean: 2", True),
        (["2", "0.3333333333333333"], "", "2.0", False),
        (["a b\nc"], "", "a  b c", True),
        (["Sum: 0\n0 items", "Sum: 4.25\n2 items"], "", "Sum: 0.0\n0 items", True),
        (["Sum: 0\n0 items", "Sum: 4.25\n2 items"], "", "Sum: 0\n0.0 items", False),
        (["Sum: 0.0", "Sum: 4.25"], "", "Sum: 0", True),
        (["Sum: 0.0", "Sum: 4.2"], "", "Sum: 0", False),  # it may be formatted
        (["0", "3", "2.5"], "", "0.0", False),  # whole numbers are meant to have no point
    ],
)
def test_outputs_are_compared_by_the_models_style(model, source, got, is_same):
    assert same_text(got, model[0], style_of(model, source)) is is_same


@pytest.mark.parametrize(
    ("given", "got", "expected", "said"),
    [
        (["3 4", "1 1"], ["3 and 4 make 7", "1 and 1 make 2"], ["7", "2"], ("output-label", 0.75)),
        (["3", "4"], ["Odd", "It is even"], ["odd", "even"], None),
        (["3", "4"], ["6", "8"], ["Twice: 6", "Twice: 8"], ("output-label", 0.75)),
        (["ann", "bo"], ["ann", "bo"], ["Ann", "Bo"], ("output-capitals", None)),
        (["3", "4"], ["prime", "prime"], ["prime", "not prime"], None),
        (["3", "4"], ["3", "4"], ["-3", "-4"], None),
        (["1", "2"], ["", ""], ["()", "(())"], None),
        (["1", "2"], ["a b", "a b"], ["a+b", "a-b"], None),
        (["1 2", "3 4"], ["Sum 1\nSum 3", "Sum 3\nSum 7"], ["Sum 3", "Sum 7"], None),
        (["ann", "bo"], ["ann", "bo"], ["Hello, Ann!", "Hello, Bo!"], ("output-label", None)),
        (["al", "bo"], ["Hi al", "Hi bo"], ["Hi, al!", "Hi, bo!"], ("output-punctuation", 0.75)),
        (["a b", "c d"], ["ab", "cd"], ["aB", "cD"], ("output-capitals", None)),
        (["2", "3"], ["not even", "not odd"], ["even", "odd"], None),
        (["1", "2"], ["Ann loses", "Bo loses"], ["Ann wins", "Bo wins"], ("output-label", None)),
        (["1 2", "4 3"], ["Max 1 Min 2", "Max 3 Min 4"], ["Min 1 Max 2", "Min 3 Max 4"], None),
        (["2 1", "4 3"], ["2 < 1", "4 < 3"], ["2 > 1", "4 > 3"], None),
        (["1 9 2", "3 4"], ["All 1 9 2", "All 3 4"], ["9", "4"], None),
    ],
)
def test_only_presentation_is_excused(given, got, expected, said):
    cause = near_miss(given, got, expected, in_full=False)
    assert (cause and (cause.label, cause.share)) == said
