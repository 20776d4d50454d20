"""What Calls, Methods and Program share: a task whose answers are compared with the model's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from harness.model.records import Failure, Findings
from harness.model.runs import Case, Run, Suite, SuiteResult
from harness.model.story import Fact, Story
from harness.model.task import Analysis, Attempt, Session, SuiteContext
from harness.model.values import decode, encode
from harness.model.words import brief, one_line
from harness.tasks.compared import credit, story
from harness.tasks.compared.comparison import Call, Comparison, Example
from harness.tasks.compared.schedule import run_by_size

MOST_STARTS = 40  # of an earlier script, that are tried in search of the shortest
UNDECIDED = (
    "Its answers differ from the model's, and may be right too. The assignment has "
    "one_answer=False, so a tutor will read the code."
)


@dataclass(frozen=True, kw_only=True)
class Compared(Comparison):
    def set_suite(self, context: SuiteContext) -> Suite:
        from harness.tasks.compared.suite import set_suite

        return set_suite(self, context)

    def fixed_answer(self, cases: Sequence[Case]) -> str:
        from harness.tasks.compared.fixed_answer import fixed_answer

        return fixed_answer(self, [case for case in cases if isinstance(case, Example)])

    def run_suite(self, attempt: Attempt) -> SuiteResult:
        result = run_by_size(partial(self.run, attempt.session), attempt.suite, self.NOUN)
        if (
            self.one_answer
            or self.check
            or not any(map(_may_be_right, self.decisions(result.faults)))
        ):
            return result
        return replace(result, doubts=(*result.doubts, UNDECIDED), unjudged=True)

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
        """None unless the checker gives shares, to this code's answers or to the model's, and
        the code does better than nothing, and than code that does no work."""
        if not any(run.quality for run in runs) and not any(map(self._gives_floats, examples[-5:])):
            return None
        free: dict[Case, float] = {each: each.free_quality for each in examples}
        if sum((run.quality if run.fault else 1) - free[run.case] for run in runs) <= 0:
            return None
        # Where the code was stopped, the cases that it never reached earn nothing.
        count = len(examples) if any(run.fatal for run in runs) else len(runs)
        return sum(run.quality if run.fault else 1 for run in runs) / count

    def _gives_floats(self, example: Example) -> bool:
        (case, got), (_, key) = replace(example).decoded, replace(example).decoded
        return isinstance(self.worth(got[-1], key[-1], case, len(key) - 1), float)

    def up_to_fault(self, session: Session, run: Run) -> Run:
        """Without the calls after the fault, or any of an earlier script that are not needed."""
        case, steps = run.case, max(1, run.judged)
        assert isinstance(case, Example)
        case = replace(
            case, data=encode(self.up_to(decode(case.data), steps)), key=case.key[:steps]
        )
        if not isinstance(earlier := decode(case.earlier), list):
            return replace(run, case=case)
        starts = [replace(case, earlier=encode(earlier[: n + 1])) for n in range(len(earlier))]
        runs = self.run(session, starts[:MOST_STARTS], run.options)
        return next((each for each in runs if each.like(run)), replace(run, case=case))

    def failure(self, attempt: Attempt, run: Run) -> Failure:
        """Where the case follows another, "earlier" in its details holds that one's calls."""
        if not isinstance(run.case, Example) or run.case.earlier is None:
            return story.failure(self, attempt, run)
        run = self.up_to_fault(attempt.session, run)
        assert isinstance(run.case, Example)
        failure, earlier = story.failure(self, attempt, run), decode(run.case.earlier)
        calls = self.questions(earlier)
        raised = [False] * (len(calls) - 1)
        first = (
            self.paste(earlier)
            if self.paste
            else self.usual_paste(earlier, raised, attempt.syntax())
        )
        lines = first.split("\n")
        imports = [line for line in lines if line.startswith(("from ", "import "))]
        lines += [line for line in failure.paste.split("\n") if line not in imports]
        return replace(
            failure,
            details={**failure.details, "earlier": [brief(call, 200) for call in calls]},
            paste="\n".join(lines),
        )

    def tell(self, findings: Findings) -> Story:
        failure = findings.failure
        if not failure or not failure.details.get("moves"):
            return Story()
        told, earlier = story.tell(self, failure), failure.details.get("earlier")
        first = [Fact("What was run before", "\n".join(earlier), is_code=True)] if earlier else []
        return replace(told, facts=(*first, *told.facts))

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
        said = dict.fromkeys(brief(one_line(self.questions(c.case)[0]), 80) for c in wrong[:3])
        return f"{text}{': ' if len(wrong) <= 3 else '. The simplest: '}{'; '.join(said)}."


def _may_be_right(call: Call) -> bool:
    """Whether an answer that is not the model's is at least of the same type."""
    got, due = call.got, call.expected
    is_answer = call.answered and not got.raised and not due.raised
    return is_answer and not call.right and type(got.value) is type(due.value)
