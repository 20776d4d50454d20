"""How many steps a student's code may take, in any kind of task."""

from harness.model.runs import MOST_CAP
from harness.model.task import Task

COUNTED_BUDGET = 20_000_000  # steps, or in a game lines, for all of a part's counted cases
SLOWER = 100  # times the model answer's steps are allowed for one answer
SLOWER_IF_COSTLY = 10  # where that would take many seconds
# An author's low `steps` must not fail code only because its loops are shorter than the model's.
LINES_IN_A_STEP = 5


def step_cap(task: Task, usual: int, model_steps: int) -> int:
    """For one answer. `model_steps` are the most that the model answer took for one."""
    slower = SLOWER * LINES_IN_A_STEP if task.steps else SLOWER
    relative = min(slower * model_steps, max(2 * MOST_CAP, SLOWER_IF_COSTLY * model_steps))
    return max(task.steps or usual, relative)


def model_cap(task: Task) -> int:
    """For the model answer itself, which must end too."""
    return max(task.steps, 10 * MOST_CAP)
