"""Names the mistakes that a mend undoes, by running the code with and without each edit."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from harness.judge.mends.blocks import RETURNS_TOO_SOON
from harness.judge.mends.returns import WRONG_RESULT
from harness.judge.mends.search import Runner
from harness.judge.mends.trials import lines_run
from harness.judge.mends.versions import Version
from harness.judge.mistake import Mistake
from harness.model.runs import Case, Run


def mistakes_undone(
    mended: Version, runner: Runner, shown: Run, cases: Sequence[Case]
) -> list[Mistake]:
    """Led by the one that changes the case which is shown, since that names the cause."""

    def reached(text: str) -> Counter[str]:
        lines = text.split("\n")
        return Counter(lines[n - 1] for n in lines_run(runner.trace(text, cases)))

    texts, mistakes = (*mended.earlier, mended.text), []
    for edit, (before, after) in zip(mended.edits, pairwise(texts), strict=True):
        # A `return` came too soon only if it kept some line from ever running.
        is_belied = edit.mistake is RETURNS_TOO_SOON and reached(after) <= reached(before)
        mistakes.append(WRONG_RESULT if is_belied else edit.mistake)
    if len(mistakes) > 1 and shown.reply.loaded:
        outcomes = (runner.run(each, [shown.case])[shown.case].outcome for each in texts)
        first = next((n for n, (old, new) in enumerate(pairwise(outcomes)) if old != new), 0)
        mistakes.insert(0, mistakes.pop(first))
    return mistakes
