"""A small working assignment, for an author to change into their own."""

from harness.commands.scaffold.draft import Draft

ASSIGNMENT = '''\
"""The parts, their points and their cases. Students never see this file."""

from harness import Assignment, Calls, CodePart


def lists(rng, size):
    """Each case is a tuple of arguments. Every size from 0 to 12 is asked for."""
    while True:
        yield (rng.choices(range(-9, 10), k=size),)


ASSIGNMENT = Assignment("NAME", "The best stretch", [
    CodePart("a", "Best stretch", Calls("stretch.py", "best_stretch", lists),
             correct=8, efficient=2, within="n"),
])
'''
STUB = '''\
def best_stretch(numbers: list[int]) -> int:
    """The largest sum of neighbouring numbers. Taking none gives 0."""
'''
BODY = """\
    best = ending_here = 0
    for number in numbers:
        ending_here = max(0, ending_here + number)
        best = max(best, ending_here)
    return best
"""
TEXT = """\
# The best stretch

## (a) Best stretch

In `stretch.py`, write `best_stretch(numbers)`. It returns the largest sum of neighbouring numbers
in a list, where taking none gives 0. So `best_stretch([2, -5, 3, -1, 4])` is 6.

Right answers earn 8 points, and linear time earns 2 more.
"""


def example(name: str) -> Draft:
    files = {
        "assignment.py": ASSIGNMENT.replace("NAME", name),
        "stretch.py": STUB + BODY,
        "public/assignment.md": TEXT,
        "public/starter/stretch.py": f"{STUB}    raise NotImplementedError\n",
    }
    return Draft(files, ["stretch.py is the model answer."])
