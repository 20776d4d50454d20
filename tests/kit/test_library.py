"""Of the harness, only what is listed goes to students."""

import pytest

from harness.kit.library import HARNESS, TASK_FILES, harness_files
from harness.model.errors import UserError

TASK = "harness.tasks.maze.task"
STAFF_SIDE = "def set_suite():\n    from harness.tasks.maze.solver import solve\n"


@pytest.fixture
def pack(tmp_path):
    def pack(task, imports=(TASK,), tasks=(TASK,), package='"""Mazes."""'):
        files = {"task.py": task, "solver.py": "def solve(): pass", "__init__.py": package}
        folder = tmp_path / "harness/tasks/maze"
        folder.mkdir(parents=True)
        for name, text in files.items():
            (folder / name).write_text(text)
        (folder.parent / "sizes.py").touch()
        packed = harness_files(tmp_path / "harness", imports, tasks, tmp_path / "public")
        return {path.removeprefix("harness/tasks/") for path in packed}

    return pack


def test_a_new_task_goes_without_its_solver(pack):
    packed = pack(f"from .. import sizes\n{STAFF_SIDE}")
    assert packed == {"maze/__init__.py", "maze/task.py", "sizes.py"}


@pytest.mark.parametrize(
    "task",
    [
        "from harness.tasks.maze.solver import solve",
        "from . import solver",
        "try:\n    import harness.tasks.maze.solver\nexcept ImportError:\n    pass",
        "class Maze:\n    from .solver import solve",
    ],
)
def test_an_unlisted_module_that_is_needed_to_load_stops_the_build(pack, task):
    with pytest.raises(UserError, match=r"task\.py goes to students, and imports \S+maze\.solver"):
        pack(task)


def test_public_may_not_import_an_unlisted_module(pack):
    with pytest.raises(UserError, match=r"public needs harness\.tasks\.maze\.solver"):
        pack("", imports=[TASK, "harness.tasks.maze.solver.solve"])


def test_a_package_with_code_in_it_must_be_listed(pack):
    with pytest.raises(UserError, match="__init__"):
        pack("", package="def solve(): pass")


def test_every_listed_file_exists():
    assert [name for name in TASK_FILES.split() if not (HARNESS / "tasks" / name).is_file()] == []
