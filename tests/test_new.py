"""`grade new`, the how-to in docs/own-assignment.md, and an author's mistakes."""

import re

import pytest
from conftest import ROOT, mark_class, results_in

HOW_TO = (ROOT / "docs" / "own-assignment.md").read_text(encoding="utf-8")
LISTINGS = re.findall(r"```\w+\n(?:#|<!--) (\S+/\S+)[^\n]*\n(.*?)```", HOW_TO, re.DOTALL)


def follow_how_to(grade, home, name):
    assert grade("new", name).returncode == 0
    files = {path: text for path, text in LISTINGS if path.startswith(f"{name}/")}
    for path, text in files.items():
        (home / path).write_text(text)
    return files


def test_the_command_that_it_prints_marks_the_starter(grade, tmp_path):
    done = grade("new", "Week 5")
    assert "grade 'Week 5/public/starter' --assignment 'Week 5'" in done.stdout
    assert grade("Week 5/public/starter", "--assignment", "Week 5").returncode == 0
    assert [row["verdict"] for row in results_in(tmp_path / "reports").values()] == ["suboptimal"]
    assert '"assignment": "week-5"' in (tmp_path / "reports" / "results.json").read_text()


def test_it_is_never_mistaken_for_a_built_in_one(grade, tmp_path):
    assert "--assignment ./nim" in grade("new", "nim").stdout
    assert 'name="my-nim"' in (tmp_path / "nim" / "public" / "assignment.py").read_text()


@pytest.mark.parametrize("target", ["mine", "mine/exam.py"])
def test_it_overwrites_nothing(grade, tmp_path, target):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "exam.py").write_text("work")
    done = grade("new", target)
    assert done.returncode == 2 and "already exists" in done.stderr
    assert [path.read_text() for path in (tmp_path / "mine").iterdir()] == ["work"]


def test_the_how_to_makes_a_game_in_under_100_lines(grade, tmp_path):
    files = follow_how_to(grade, tmp_path, "descent")
    assert sum(text.count("\n") for text in files.values()) < 100
    model = files["descent/player.py"]
    hand_ins = {
        "right": model,
        "slow": model.replace("    @cache\n", ""),
        "helpful": model.replace("min(replies)", "max(replies)"),
        "shouts": model.replace('"left"', '"LEFT"'),
    }
    found = mark_class(tmp_path, hand_ins, "--assignment", "descent", entry="player.py")
    verdicts = [found[id]["verdict"] for id in hand_ins]
    assert verdicts == ["optimal", "optimal", "suboptimal", "illegal-move"]
    assert [found[id]["growth"] for id in ("right", "slow")] == ["polynomial", "exponential"]
    assert [found[id]["parts"]["a"]["mark"] for id in ("right", "slow")] == [8, 6]
    assert [len(row) for row in found["helpful"]["failure"]["case"]] == [1, 2, 3, 4, 5]
    assert grade("kit", "descent.zip", "--assignment", "descent").returncode == 0


def test_the_how_to_makes_a_function_assignment(grade, tmp_path):
    model = follow_how_to(grade, tmp_path, "stretch")["stretch/player.py"]
    hand_ins = {
        "right": model,
        "eats-its-list": model.replace("    return best", "    numbers.clear()\n    return best"),
        "cubic": """
            def best_stretch(a):
                return max(sum(a[i:j], 0.0) for j in range(len(a) + 1) for i in range(j + 1))
            """,
        "skips-first": model.replace("in numbers:", "in numbers[1:]:"),
    }
    found = mark_class(tmp_path, hand_ins, "--assignment", "stretch", entry="player.py")
    assert [id for id in hand_ins if found[id]["total"] != 10] == ["skips-first"]
    assert found["skips-first"]["failure"]["case"] == [["best_stretch", [1]]]
    assert grade("kit", "stretch.zip", "--assignment", "stretch").returncode == 0


RULES, STARTER = "public/rules.py", "public/starter/player.py"
MODEL_BODY = "return 1 if best[1] <= best[2] else 2"
MISTAKES = [
    ("player.py", MODEL_BODY, "return 1", "player.py: the model answer does not get full marks"),
    ("player.py", "best = best_totals(coins)", "best = coins[99]", 'File "player.py", line'),
    (STARTER, None, None, "starter/player.py: this file is missing"),
    ("public/assignment.md", None, None, "assignment.md: this file is missing"),
    (RULES, "RULES =", "RULE =", "RULES"),
    (RULES, "return taken + count", "return taken + cuont", "rules.py, line"),
    (RULES, "return taken + count", "return taken", "rules.py: the game on"),
    (RULES, "return [count", "[count", "`moves` returned None"),
    (RULES, "student.take(", "student.tkae(", "no attribute 'tkae'"),
    ("exam.py", "- best[taken + count]", "- best[taken + 1]", "solver disagrees with the rules"),
    ("exam.py", "- best[taken + count]", "/ 2", "A worth is a whole number"),
    ("exam.py", "while True:", "while size > 1:", "gave no case of size 1"),
    ("exam.py", "yield tuple(rng.choices(range", "yield set(rng.choices(range", "a set"),
    ("exam.py", "size=40", "size=40, growth_sizes=[9, 4]", "`growth_sizes` has [9, 4]"),
    ("public/assignment.py", '("take",)', '("take")', "`defines` takes a tuple"),
    ("public/assignment.py", "rules=RULES", "draw=lambda: 0, rules=RULES", "TypeError"),
    ("public/assignment.py", "parts=", "parts=() and ", "one CodePart"),
    ("exam.py", "size=40)", "size=40", "exam.py, line"),
]


@pytest.mark.parametrize(("file", "old", "new", "said"), MISTAKES)
def test_an_authors_mistake_is_one_message_and_marks_nobody(grade, tmp_path, file, old, new, said):
    grade("new", "own")
    path = tmp_path / "own" / file
    (tmp_path / "class" / "ann").mkdir(parents=True)
    (tmp_path / "class" / "ann" / "player.py").write_text("def take(coins): return 1")
    if old is None:
        path.unlink()
    else:
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))
    done = grade("class", "--assignment", "own")
    assert done.returncode == 2 and done.stderr.count("\n") == 1, done.stderr
    assert said in done.stderr
    assert not (tmp_path / "reports" / "results.json").exists()


def test_a_starter_with_the_answer_in_it_marks_nobody(grade, tmp_path):
    grade("new", "own")
    (tmp_path / "own" / STARTER).write_text((tmp_path / "own" / "player.py").read_text())
    done = grade("own/public/starter", "--assignment", "own")
    assert done.returncode == 2 and "the starter gets full marks" in done.stderr


def test_a_position_that_is_a_list_is_named(grade, tmp_path):
    follow_how_to(grade, tmp_path, "descent")
    rules = tmp_path / "descent" / RULES
    rules.write_text(rules.read_text().replace("(0, 0)", "[0, 0]"))
    done = grade("descent/public/starter", "--assignment", "descent")
    assert done.returncode == 2 and "rules.py: a position is [0, 0]" in done.stderr
