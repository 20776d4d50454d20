"""The edits that a mend is made of, and the diff that carries one to the file handed in."""

import re
import shutil
import subprocess

import pytest

from harness.judge import symptoms
from harness.judge.mends.brackets import without_needless_brackets
from harness.judge.mends.diff import changed_lines, unified_diff
from harness.judge.mends.edits import MISTAKES
from harness.judge.mends.leftovers import leftovers
from harness.judge.mends.ranking import all_edits, ranked_edits
from harness.judge.mends.syntax import syntax_edits, syntax_error
from harness.judge.mends.trials import Trial
from harness.source.parsing import as_python


def edits(text):
    error = syntax_error(text)
    return list(syntax_edits(text, error)) if error else all_edits(text)


def as_file(example):
    """Unless it defines its own function, it is the body of this one."""
    if "def " in example:
        return f"{example}\n"
    lines = ["n = len(xs)  # café ≤", *example.split("\n")]
    return "def f(xs, i, j):\n" + "".join(f"    {line}\n" for line in lines)


@pytest.mark.parametrize("label", MISTAKES)
def test_one_edit_undoes_each_example_of_a_mistake_and_names_it(label):
    assert MISTAKES[label].examples
    for example in MISTAKES[label].examples.items():
        slip, meant = map(as_file, example)
        names = [edit.mistake.label for edit in edits(slip) if edit.apply(slip) == meant]
        assert names[:1] == [label], slip


def test_each_label_has_one_meaning_and_teaches_in_one_sentence():
    every = {*MISTAKES.values(), *symptoms.MISTAKES}
    assert len({each.label for each in every}) == len({each.title for each in every}) == len(every)
    for each in every - {MISTAKES["syntax-error"]}:
        assert re.fullmatch(r"[a-z]+(-[a-z]+)*", each.label)
        assert each.lesson.endswith(".") and ". " not in each.lesson
        assert "slip" not in each.title + each.lesson


def test_a_block_may_begin_or_end_with_a_remark():
    text = as_file(
        "for x in xs:\n    if x:\n        ...\n        i += 1\n        'Counted.'\nreturn i"
    )
    assert text.replace("i += 1", "i -= 1") in [edit.apply(text) for edit in edits(text)]


def test_a_returned_f_string_can_be_edited():
    text = "def f(s):\n    return f'{s // 60}:{s % 60:{s}}' + f'{(s)}'\n"
    assert text.replace("//", "%") in [edit.apply(text) for edit in edits(text)]


def test_a_default_value_may_hold_a_slice():
    assert edits("def f(xs, k, key=lambda s: s[k:]):\n    return key(xs) + 1\n")


def test_a_method_that_calls_a_lists_method_of_its_name_is_not_recursive():
    text = "class Stack:\n    def pop(self):\n        return self.items.pop()\n"
    labels = {edit.mistake.label for edit in edits(text)}
    assert "empty-input" in labels and "no-base-case" not in labels


def test_a_name_that_python_spells_in_another_way_can_be_edited():
    assert edits("class A:\n    def to_\u00b5s(self, n):\n        return n * 1000\n")


def test_no_edit_writes_a_function_that_was_left_empty():
    assert set(edits('def f(xs):\n    """Its length."""\n    return 0\n')) == set()


def test_only_what_a_failing_case_runs_is_edited():
    text = "def f(n):\n    if n:\n        return n + 5\n    return n * 7\n"
    results = {
        0: Trial(False, 1, lines=frozenset({2, 4})),
        1: Trial(True, 1, lines=frozenset({2, 3})),
    }
    versions = [edit.apply(text) for edit in ranked_edits(text, results, [0], (), is_last=False)]
    assert any("n * 8" in each for each in versions)
    assert not any("n + 6" in each for each in versions)


@pytest.mark.parametrize(
    ("old", "new", "ran", "is_worse"),
    [
        ("x > 1", "x > 2", {1, 2, 3, 4, 5, 6}, False),
        ("x > 1", "x < -99", {1, 2, 3, 4, 6}, True),
        ("n += x", "x += n", {1, 2, 3, 4, 5, 6}, True),
        ("n += x", "n[x] = 1", {1, 2, 3, 4, 5, 6}, False),
        ("n += x", "memo[x] = 1", {1, 2, 3, 4, 5, 6}, True),
        ("return n", "return -n", {1, 2, 3, 4, 6}, False),
        ("x > 1", "x > x", {1, 2, 3, 4, 5, 6}, True),
    ],
)
def test_a_mend_may_leave_no_useless_code(old, new, ran, is_worse):
    text = "def f(xs):\n  n = 0\n  for x in xs:\n    if x > 1:\n      n += x\n  return n\n"
    assert (
        bool(leftovers(text.replace(old, new), ran, text) - leftovers(text, {*range(7)}))
        == is_worse
    )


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


@pytest.mark.parametrize(
    ("original", "edited", "shown"),
    [
        ("t += (x)", "t += ((x,))", "t += (x,)"),
        ("n = f(n) * (n + 1)", "n = (f(n) * (n) + 1)", "n = f(n) * n + 1"),
        ("t = (x) + y", "t = (x) - y", "t = (x) - y"),  # the student's own
        ("t = (a < b) or c", "t = (a <= b) or c", "t = (a <= b) or c"),
        ("t.append(x)", "t.append((x, y))", "t.append((x, y))"),
        ("t = not((x.a()).b())", "t = not((x.c()).b())", "t = not(x.c().b())"),
        ("t = not(x)", "t = not(y)", "t = not(y)"),
        ("t = (a -\n  b)", "t = (a +\n  b)", "t = (a +\n  b)"),
    ],
)
def test_a_mend_is_shown_without_brackets_that_it_left_needless(original, edited, shown):
    assert without_needless_brackets(f"{edited}\n", f"{original}\n") == f"{shown}\n"


@pytest.mark.parametrize(
    ("shrunk", "label"), [("xs", "changed-while-looping"), ("j", "loop-direction")]
)
def test_a_list_is_said_to_change_only_if_it_is_the_one_that_the_loop_walks(shrunk, label):
    text = as_file(f"for k in range(n):\n    {shrunk}.remove(xs[k])")
    backwards = text.replace("range(n)", "reversed(range(n))")
    assert [each.mistake.label for each in edits(text) if each.apply(text) == backwards] == [label]
