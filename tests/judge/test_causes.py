"""The causes that any task's code can have: syntax errors, and why right code is slow."""

import textwrap

import pytest

from harness.judge.causes import of_slowness
from harness.judge.source import Source
from harness.judge.syntax_hints import syntax_hint
from harness.model.submission import Code
from reference.nim.assignment import ASSIGNMENT


@pytest.mark.parametrize(
    ("source", "said", "unsaid"),
    [
        ("def f(n)\n    return n", "colon", "bracket"),
        ("if a:\n    pass\nelse b:\n    pass", "`else`", "bracket"),
        ("if n = 1:\n    pass", "`==`", "bracket"),
        ("a = max(1, 2\nb = 3", "bracket", "colon"),
        ("a = [1, 2)", "bracket", "colon"),
        ("a = 'text", "quotes", "bracket"),
        ("a = [1 2]", "comma", "colon"),
        ("a = \u201ctext\u201d", "curly", "bracket"),
        ("return 1", "which function", "bracket"),
        ("def f():\nreturn 1", "indented line", "Tabs"),
        ("a = 1\n  b = 2", "further only", "Tabs"),
        ("if a:\n    b\n  c", "line up", "Tabs"),
        ("if a:\n\tb\n        c", "Tabs", "colon"),
        ("a = 1 +", "just before", "bracket"),
    ],
)
def test_the_hint_fits_the_syntax_error(source, said, unsaid):
    with pytest.raises(SyntaxError) as raised:
        compile(source, "a.py", "exec")
    hint = syntax_hint(raised.value.msg)
    assert said in hint and unsaid not in hint


SLOW = {
    "no-memo": [
        'def pick(n):\n    "No time for a memo or a cache."\n    return pick(n - 1) + pick(n - 2)',
        "calls = [0]\ndef pick(n):\n    calls[0] += 1\n    return pick(n - 1) + pick(n - 2)",
        "def pick(n):\n    taken[n] = True\n    memo = pick(n - 1)\n    taken[n] = False",
        "def pick(n):\n    options = {}\n    for k in (1, 2):\n        options[k] = pick(n - k)",
        "def pick(n):\n    return max(map(pick, range(n)))",
        "pick = lambda n: pick(n - 1) + pick(n - 2)",
    ],
    "memo-never-hits": [
        "@functools.cache\ndef pick(n, path):\n    return pick(n - 1, path + 'a')",
        "from functools import cache as keep\n@keep\ndef pick(n):\n    return pick(n - 1)",
        "def pick(n):\n    seen = {}\n    if n not in seen:\n        seen[n] = pick(n - 1)",
        "def pick(n):\n    best = other(n)\n    known[n] = best\ndef other(n):\n    return pick(n)",
        "def pick(n):\n    return known.setdefault(n, pick(n - 1))",
        "def pick(n):\n    if not pick(n - 1):\n        won[n] = True\n        return won[n]",
        """
        def keep(f):
            def kept(n):
                store[n] = f(n)
            return kept
        @keep
        def pick(n):
            return pick(n - 1)
        """,
    ],
    "exponential-loop": [
        "def pick(n):\n    return max(range(2**n), key=lambda k: abs(k))",
        "def pick(n):\n    for pick in range(2**n):\n        print(pick)",
        "class pick(A):\n    def __init__(self):\n        super().__init__()",
    ],
    None: [
        "def pick(n):\n    return put(n, pick(n - 1))\ndef put(n, value):\n    known[n] = value",
        "@cache\ndef one(n):\n    return one(n - 1)\ndef pick(n):\n    return pick(n - 1) + one(n)",
    ],
}


def slowness(text, ran=()):
    text = textwrap.dedent(text)
    source = Source(ASSIGNMENT, ASSIGNMENT.code_parts[0], Code({"nim_player.py": text.encode()}))
    cause = of_slowness(source, lambda: [("nim_player.py", line) for line in ran])
    return cause and cause.label


@pytest.mark.parametrize(("label", "text"), [(k, text) for k in SLOW for text in SLOW[k]])
def test_slowness_is_read_from_what_the_code_does(label, text):
    assert slowness(text) == label


def test_a_function_that_did_not_run_is_not_blamed():
    assert slowness(SLOW[None][1], ran=[5]) == "no-memo"
