"""Each command works as the installed script, with nothing imported beforehand.

Most tests use a fork that has the harness loaded, which would hide a missing import.
tests/review starts `grade review` in this way where it says `launch=True`.
"""

from conftest import launch_grade
from courses import DOUBLES, TinyCourse

from harness.commands.cli import COMMANDS

# In the order that a tutor might type them, each with what it says.
STEPS = [
    ("new week", "Wrote an assignment in week"),
    ("doctor", "pass  The model answer"),
    ("audit", "Small changes to it that the cases catch"),
    ("kit kit.zip", "Wrote kit.zip"),
    ("gradescope bundle.zip", "Autograder points: 6"),
    ("check class/ann", "Expected mark: 6 of 6"),
    ("play --assignment nim --first optimal --transcript", "Player 2 (optimal) wins."),
    ("class", "Marked 1 submission"),
    ("mark --accept-suggested", "Marks still waiting: 0."),
    ("export canvas sheet.csv", "Filled 1 of 1"),
]


def test_every_command_runs_in_a_process_of_its_own(tmp_path):
    assert {words.split()[0] for words, _ in STEPS} == {"class", *COMMANDS} - {"review"}
    course = TinyCourse(tmp_path)
    course.configure()
    course.write("class/ann/double.py", DOUBLES)
    course.write("sheet.csv", "Student,ID,Section,Doubling (1)\nPoints Possible,,,10\nann,5,A,\n")
    for words, said in STEPS:
        done = launch_grade(*words.split(), cwd=tmp_path)
        assert (done.returncode, done.stderr) == (0, ""), words
        assert said in done.stdout
