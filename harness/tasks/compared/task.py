"""What Calls, Methods and Program share: a task whose answers are compared with the model's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from harness.model.faults import Fault
from harness.model.records import Failure, Findings
from harness.model.runs import Case, Run, Suite, SuiteResult
from harness.model.story import Fact, Step, Story
from harness.model.task import Analysis, Attempt, Session, SuiteContext
from harness.model.values import decode, encode
from harness.model.words import brief, led_by, one_line
from harness.tasks.compared import answers, credit
from harness.tasks.compared.comparison import Call, Comparison, Example
from harness.tasks.compared.reading_out import CIRCLE
from harness.tasks.compared.schedule import run_by_size

MOST_STARTS = 40  # of an earlier script, that are tried in search of the shortest
MOST_STEPS = 100  # of a longer case, only the last are told
LONGEST_TEXT = 2000  # of one call or answer
UNDECIDED = (
    "Its answers differ from the model's, and may be right too. The assignment has "
    "one_answer=False, so a tutor will read the code."
)
MAY_NOT_ROUND = (
    "Its answers lie between the two ways of rounding a tie. No case shows whether it rounds "
    "where it should, so a tutor will read the code."
)


@dataclass(frozen=True, kw_only=True)
class Compared(Comparison):
    def set_suite(self, context: SuiteContext) -> Suite:
        from harness.tasks.compared.suite import set_suite

        return set_suite(self, context)

    def run_suite(self, attempt: Attempt) -> SuiteResult:
        result = run_by_size(partial(self.run, attempt.session), attempt.suite, self.NOUN)
        is_undecided = not self.one_answer and not self.check
        if is_undecided and any(map(_may_be_right, self.decisions(result.faults))):
            return replace(result, doubts=(*result.doubts, UNDECIDED), unjudged=True)
        is_unclear = attempt.suite.details["only_ties"] and not result.faults
        if is_unclear and any(map(self.is_between_ties, result.runs)):
            return replace(result, doubts=(*result.doubts, MAY_NOT_ROUND), unjudged=True)
        return result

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
        """In its details, "moves" holds each call and its answer, and "best" the right answer.

        Where the case follows another, "earlier" holds that one's calls.
        """
        assert isinstance(run.case, Example)
        if run.case.earlier is None:
            return self._failure(attempt, run)
        run = self.up_to_fault(attempt.session, run)
        assert isinstance(run.case, Example)
        failure, earlier = self._failure(attempt, run), decode(run.case.earlier)
        calls = self.questions(earlier)
        lines = self._paste(attempt, earlier, [False] * (len(calls) - 1)).split("\n")
        imports = [line for line in lines if line.startswith(("from ", "import "))]
        lines += [line for line in failure.paste.split("\n") if line not in imports]
        details = {**failure.details, "earlier": [brief(call, 200) for call in calls]}
        return replace(failure, details=details, paste="\n".join(lines))

    def _failure(self, attempt: Attempt, run: Run) -> Failure:
        assert isinstance(run.case, Example)
        case, turn = decode(run.case.data), max(0, run.judged - 1)
        key = [answers.read(due) for due in run.case.key]
        asked = [
            question.removesuffix("()") if due.is_attribute else question
            for question, due in zip(self.questions(case), key, strict=False)
        ]
        got = [answers.read(sent) for sent in run.reply.answers[: turn + 1]]
        expected = replace(key[turn], style=run.case.style)
        texts, right = [self.text(answer) for answer in got], self.text(expected)
        if len(got) > turn and not got[turn].raised and run.fault is Fault.WRONG_ANSWER:
            message = self.mismatch(
                asked[turn], got[turn], expected, self.asked_at(case, turn), run.quality
            )
            if got[turn].is_attribute != expected.is_attribute:
                texts[turn] += ", as an attribute" if got[turn].is_attribute else ", as a method"
            elif not answers.same_arguments(got[turn], expected):
                texts[turn] += f", leaving its arguments as {got[turn].arguments_text}"
                right += f", leaving its arguments as {expected.arguments_text}"
        else:
            said = attempt.session.say(run)
            message = led_by(self.place(brief(asked[turn])), said)
            if expected.raised and len(got) > turn:
                message += f" It should raise {expected.raised[0]}."
        moves = [text for pair in zip(asked, texts, strict=False) for text in pair]
        moves += asked[len(got) : turn + 1]
        details = {
            "moves": [brief(move, LONGEST_TEXT) for move in moves],
            "best": [brief(right, LONGEST_TEXT)],
        }
        raised = [bool(answer.raised) for answer in got[:turn]]
        paste = self._paste(attempt, self.up_to(case, len(raised) + 1), raised)
        paste = "" if run.error.message == CIRCLE else paste  # it would never end
        return Failure(message, run.case.data, details, paste)

    def _paste(self, attempt: Attempt, case: Any, raised: Sequence[bool]) -> str:
        return self.paste(case) if self.paste else self.usual_paste(case, raised, attempt.syntax())

    def tell(self, findings: Findings) -> Story:
        failure = findings.failure
        if not failure or not failure.details.get("moves"):
            return Story()
        asked, got = failure.details["moves"][::2], failure.details["moves"][1::2]
        facts = [Fact(self.asked_label(len(asked)), asked[-1], "", True)]
        if earlier := failure.details.get("earlier"):
            facts.insert(0, Fact("What was run before", "\n".join(earlier), is_code=True))
        if failure.fault is Fault.ERROR and failure.error:
            facts.append(Fact("Your code raised", failure.raised, "bad", True))
        elif len(got) == len(asked):
            facts.append(Fact(f"Your code {self.GAVE}", got[-1], "bad", True))
        label = "The right answer" if self.has_one_answer else "One right answer"
        facts += [Fact(label, best, "good", True) for best in failure.details["best"]]
        steps = [
            Step(n + 1, text, "", got[n] if n < len(got) else "no answer", "", n + 1 == len(asked))
            for n, text in enumerate(asked)
        ]
        return Story(
            tuple(facts),
            steps=tuple(steps[-MOST_STEPS:]) if len(steps) > 1 else (),
            steps_title="The calls, in order",
        )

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
