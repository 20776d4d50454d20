"""How a student can try a failing run of calls."""

from collections.abc import Sequence

from .rules import SCRIBBLE


def paste(steps: Sequence[tuple[str, int]]) -> str:
    """The marker writes on each list that it is given, so these lines do too."""
    lines = [f"from fusc import {', '.join(sorted({name for name, _ in steps}))}"]
    for name, argument in steps[:-1]:
        if name == "fusc_seq":
            lines.append(f"members = fusc_seq({argument})")
            lines.append(f"members[:] = [{SCRIBBLE}] * len(members)  # a caller may change it")
        else:
            lines.append(f"fusc({argument})")
    return "\n".join([*lines, "print({}({}))".format(*steps[-1])])
