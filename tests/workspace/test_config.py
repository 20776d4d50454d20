from dataclasses import replace

import pytest
from conftest import ROOT, mark_class, sample
from courses import Course

from harness.model.folder import find_folder, load_assignment
from harness.workspace.config import apply_rubric, read_config

CAKE = load_assignment(find_folder("cake", ROOT))


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("sead: 1", "`sead` is not a known key. Did you mean `seed`?"),
        ("seed: many", "`seed` is 'many'. Give a whole number"),
        ("seed: 1\nseed: 2", "line 2: `seed` is given twice"),
        ("limits:\n\tseconds: 1", "indent with spaces"),
        ("limits: 5", "Its keys are memory_mb, seconds"),
        ("limits: {memory_mb: 1}", "from 64 to 65,536"),
        ("rubric: {a: 2}", "under a line `cake:`"),
        ("rubric: {pie: {a: 2}}", "use one of cake"),
        ("rubric: {cake: {e: 1}}", "`e` is not a known key"),
        ("rubric: {cake: {a: -1}}", "rubric: cake: a is '-1'"),
        ("rubric: {cake: {b: 6}}", "correct, efficient"),
        ("rubric: {cake: {b: {causes: {gredy: 0}}}}", "Did you mean `greedy`?"),
        ("rubric: {cake: {b: {causes: {greedy: 1}}}}", "Give a percentage"),
        ("packages: [no-such-thing]", "not installed"),
        ("packages: [reference]", "holds the model answer"),
        ("assignment: chess", "no assignment 'chess'"),
        ("late: {due: 2026-10-23, per_dya: 5%}", "Did you mean `per_day`?"),
        ("late: 5%", "Its keys are due, per_day"),
        ("cohort: [a, b]", "Give one value"),
        ("packages: {scipy: yes}", "Give a list of names"),
        ("rubric: {cake: {b: {partial: 100%}}}", "from 0% to 99%"),
        ("- seed", "takes `key: value` lines"),
    ],
)
def test_a_mistake_is_named_with_its_remedy(grade, tmp_path, text, says):
    (tmp_path / "config.yaml").write_text(text)
    done = grade(ROOT / "submissions")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert says in done.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_it_is_read_as_people_type_and_save_it(tmp_path, encoding):
    text = "Seed: 007\r\n\r\nMoves: 5,000\r\nLimits:\r\n  Memory-MB: '256'\r\n  seconds: 1,5\r\n"
    text += "Late: {Due: 2026-10-23, Per day: 5 %}\r\ncohort:\r\n"
    (tmp_path / "config.yaml").write_bytes(text.encode(encoding))
    config = read_config(None, tmp_path)
    assert (config.seed, config.moves, config.late.per_day) == (7, 5000, 0.05)
    assert (config.limits.memory_mb, config.limits.seconds) == (256, 1.5)


def test_the_shipped_config_holds_the_defaults(tmp_path):
    shipped, default = read_config(None, ROOT), read_config(None, tmp_path)
    places = {name: getattr(default, name) for name in ("path", "home", "marks_file")}
    assert replace(shipped, assignment=None, rubric=None, **places) == default
    assert apply_rubric(CAKE, shipped) == CAKE.parts


def test_the_rubric_sets_the_marks(tmp_path):
    rubric = "{a: 5, b: {correct: 10, efficient: 5, causes: {greedy: 20%, syntax-error: 10%}}}"
    Course(tmp_path).configure(f"rubric:\n  cake: {rubric}")
    names = ("table-in-init", "untouched-greedy", "ends-swapped", "syntax-error")
    results = mark_class(tmp_path, {name: sample(name) for name in names})
    assert [results[name]["parts"]["b"]["mark"] for name in names] == [15, 2, 7.5, 1]
    assert results["table-in-init"]["parts"]["a"]["out_of"] == 5
