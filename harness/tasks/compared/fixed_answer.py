"""Writes the code that always gives the commonest answer, for `grade audit`. For staff only."""

from collections import Counter
from collections.abc import Sequence

from harness.model.groups import grouped
from harness.model.values import show
from harness.tasks.compared.comparison import Comparison, Example

HEADER = "from decimal import Decimal\nfrom fractions import Fraction\n"


def fixed_answer(task: Comparison, examples: Sequence[Example]) -> str:
    """Empty behind a driver, whose calls are not known."""
    if task.RUNS_AS_MAIN:
        printed = (each.decoded[1][0].value for each in examples)
        texts = Counter(value if isinstance(value, str) else value[0] for value in printed)
        return f"print({texts.most_common(1)[0][0]!r})\n"
    if not task.defines:
        return ""
    owner = task.defines[0]
    given = grouped(
        (
            case[turn][0] if isinstance(case, list) else owner,
            (show(answer.value), answer.is_attribute),
        )
        for case, key in (each.decoded for each in examples)
        for turn, answer in enumerate(key)
        if not answer.raised
    )
    indent = "    " * ("__init__" in given)
    lines = [f"class {owner}:"] if indent else []
    for name, values in given.items():
        value, is_attribute = Counter(values).most_common(1)[0][0]
        lines.append(f"{indent}{name} = {value if is_attribute else f'lambda *_: {value}'}")
    return HEADER + "\n".join([*lines, ""])
