"""The edits that a mend is made of, and the diff that carries one to the file handed in."""

import shutil
import subprocess

import pytest

from harness.judge.mends.diff import changed_lines, unified_diff
from harness.judge.mends.ranking import all_edits, ranked_edits
from harness.judge.mends.syntax import syntax_edits, syntax_error
from harness.source.parsing import as_python


def edited(text):
    if error := syntax_error(text):
        return [edit.apply(text) for edit in syntax_edits(text, error)]
    return [edit.apply(text) for edit in all_edits(text)]


def function(body):
    lines = ["n = len(xs)  # café ≤", *body.split("\n")]
    return "def f(xs, i, j):\n" + "".join(f"    {line}\n" for line in lines)


@pytest.mark.parametrize(
    ("slip", "meant"),
    [
        ("return ('é', (i)<(j))", "return ('é', (i)<=(j))"),
        ("return (i  # a < b\n  < j)", "return (i  # a < b\n  > j)"),
        ("return min(i, j)", "return max(i, j)"),
        ("return xs.taken_min", "return xs.taken_max"),
        ("return xs[i][j]", "return xs[j][i]"),
        ("return xs[i + 1]", "return xs[(i + 1) % n]"),
        ("return xs[i % n]", "return xs[(i + 1) % n]"),
        ("return i + j // 2", "return (i + j) // 2"),
        ("return n / 2", "return n // 2"),
        ("return [[0] * n] * j", "return [[0] * n for _ in range(j)]"),
        ("return range(n)[:i]", "return range(n)[i:]"),
        ("return range(1, n)", "return range(n - 1, 0, -1)"),
        ("return range(n - 1, -1, -1)", "return range(0, n)"),
        ("return f'{i - j}!'", "return f'{i + j}!'"),
        ("return xs.sort()", "xs.sort()\nreturn xs"),
        ("return math.sqrt(n)", None),
        ("print(n)", "return n"),
        ("j[i][i] = 0\nreturn xs[0]", "j[i][i] = xs[i]\nreturn xs[0]"),
        ("return j.next(n), i", "return j.next(n), j.next(i)"),
        ("return [x for x in xs if j(x)]", "return [x for x in xs if not j(x)]"),
        ("return max(i,\n    j", "return max(i,\n    j)"),
        ("i += 1", "i += 1\nreturn i"),
        ("xs.apend(i)", "xs.append(i)"),
        ("total = i\nreturn totl + totl", "total = i\nreturn total + total"),
        ("j.append(xs)", "j.append(xs.copy())"),
        ("for x in xs:\n    i += x\n    return i", "for x in xs:\n    i += x\nreturn i"),
        ("for x in xs:\n    i += x\nj += i", "for x in xs:\n    i += x\n    j += i"),
        ("for x in xs:\n    i = 0\n    i += x", "i = 0\nfor x in xs:\n    i += x"),
        ("if i < j\n    return i", "if i < j:\n    return i"),
        ("if i = j:  # =\n    return i", "if i == j:  # =\n    return i"),
        ("i = min(xs[i], j\nreturn i", "i = min(xs[i], j)\nreturn i"),
        ("return\u00a0i\u00a0– j", "return i - j"),
        ("return xs[i)", "return xs[i]"),
        ("i += 1\n  return i", "i += 1\nreturn i"),
    ],
)
def test_one_edit_undoes_a_slip_and_keeps_the_layout(slip, meant):
    imported = function(slip).replace("    n =", "    import math\n    n =")
    assert (function(meant) if meant else imported) in edited(function(slip))


def test_no_edit_writes_a_function_that_was_left_empty():
    assert set(edited('def f(xs):\n    """Its length."""\n    return 0\n')) == set()


def test_only_what_a_failing_case_runs_is_edited():
    text = "def f(n):\n    if n:\n        return n + 5\n    return n * 7\n"
    versions = [edit.apply(text) for edit in ranked_edits(text, [{2, 4}], [{2, 3}], is_last=False)]
    assert any("n * 8" in each for each in versions)
    assert not any("n + 6" in each for each in versions)


SLIP = "def f(n):  # größer\n\tif n:\n\n\t\treturn 1\n\tn += 1\n\tprint(n)\n"
SAVED = {
    "plain": lambda text: text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "unended": lambda text: text.rstrip().encode(),
    "unended crlf": lambda text: text.rstrip().replace("\n", "\r\n").encode(),
    "latin-1": lambda text: text.encode("latin-1"),
}
CHANGES = {
    "last line": ("print(n)", "return n", (6,)),
    "added last": ("print(n)\n", "print(n)\n\treturn n\n", (6,)),
    "added after a blank": ("\t\treturn", "\t\tn = 2\n\t\treturn", (2,)),
    "dropped": ("\tn += 1\n", "", (5,)),
    "first line": ("f(n)", "f(n=0)", (1,)),
}


@pytest.mark.skipif(not shutil.which("patch"), reason="needs patch")
@pytest.mark.parametrize("saved", SAVED)
def test_patch_applies_the_diff_to_the_file_as_it_was_saved(saved, tmp_path):
    save, file = SAVED[saved], tmp_path / "my work.py"
    for name, (old, new, lines) in CHANGES.items():
        if (saved, name) == ("latin-1", "first line"):
            continue  # a diff in UTF-8 cannot quote that line
        file.write_bytes(save(SLIP))
        text = as_python(save(SLIP)).decode().rstrip("\n") + "\n"
        mended = text.replace(old, new)
        diff = unified_diff(file.name, save(SLIP), text, mended)
        subprocess.run(["patch", "-s", "-F0"], input=diff.encode(), cwd=tmp_path, check=True)
        assert file.read_bytes() == save(SLIP.replace(old, new)), name
        assert changed_lines(text, mended) == lines
