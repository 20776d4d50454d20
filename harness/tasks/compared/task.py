"""What Calls, Methods and Program share: a task whose answers are compared with the model's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from harness.model.records import Failure, Findings
from harness.model.runs import Run, Suite, SuiteResult
from harness.model.story import Story
from harness.model.task import Analysis, Attempt, SuiteContext
from harness.model.words import brief
from harness.tasks.compared import credit, story
from harness.tasks.compared.comparison import Call, Comparison, Example
from harness.tasks.compared.schedule import run_by_size


@dataclass(frozen=True, kw_only=True)
class Compared(Comparison):
    def set_suite(self, context: SuiteContext) -> Suite:
        from harness.tasks.compared.suite import set_suite

        return set_suite(self, context)

    def run_suite(self, attempt: Attempt) -> SuiteResult:
        return run_by_size(partial(self.run, attempt.session), attempt.suite, self.NOUN)

    def analyse(self, attempt: Attempt, result: SuiteResult, fault: Run, repeats: bool) -> Analysis:
        """Cases are run smallest first, so there is no simpler fault to find."""
        made = self.decisions(result.runs)
        examples = [case for case in attempt.suite.cases if isinstance(case, Example)]
        return Analysis(
            fault,
            (credit.score(examples, {run.case: not run.fault for run in result.runs}),),
            decisions=made,
            shown=self.decisions([fault]),
            pattern=self._pattern(made),
            share=self._mean_quality(examples, result.runs),
        )

    def _mean_quality(self, examples: Sequence[Example], runs: Sequence[Run]) -> float | None:
        """None unless the checker gives shares, to this code's answers or to the model's."""
        if not any(run.quality for run in runs) and not any(map(self._gives_floats, examples[-5:])):
            return None
        # Where the code was stopped, the cases that it never reached earn nothing.
        count = len(examples) if any(run.fatal for run in runs) else len(runs)
        return sum(run.quality if run.fault else 1 for run in runs) / count

    def _gives_floats(self, example: Example) -> bool:
        (case, got), (_, key) = replace(example).decoded, replace(example).decoded
        return isinstance(self.worth(got[-1], key[-1], case, len(key) - 1), float)

    def failure(self, attempt: Attempt, run: Run) -> Failure:
        return story.failure(self, attempt, run)

    def tell(self, findings: Findings) -> Story:
        failure = findings.failure
        return story.tell(self, failure) if failure and failure.details.get("moves") else Story()

    def _pattern(self, decisions: Sequence[Call]) -> str:
        last_calls = {call.example: call for call in decisions}
        wrong = [call for call in last_calls.values() if not call.right]
        if len(last_calls) < 2:
            return ""
        if len(wrong) == len(last_calls):
            return f"It went wrong on all {len(wrong):,} {self.NOUN}s."
        text = f"It went wrong on {len(wrong):,} of {len(last_calls):,} {self.NOUN}s"
        if any(call.turn for call in wrong):
            return f"{text}."
        said = dict.fromkeys(brief(self.questions(call.case)[0], 80) for call in wrong[:3])
        return f"{text}{': ' if len(wrong) <= 3 else '. The simplest: '}{'; '.join(said)}."
