"""Puts a wrong answer into words, and retells the calls that led to it."""

from dataclasses import replace

from harness.model.faults import Fault
from harness.model.records import Failure
from harness.model.runs import Run
from harness.model.story import Fact, Step, Story
from harness.model.task import Attempt
from harness.model.values import decode
from harness.model.words import brief, led_by
from harness.tasks.compared import answers
from harness.tasks.compared.comparison import Comparison, Example

MOST_STEPS = 100  # of a longer case, only the last are told
LONGEST_TEXT = 2000  # of one call or answer


def failure(task: Comparison, attempt: Attempt, run: Run) -> Failure:
    """In its details, "moves" holds each call and its answer, and "best" the right answer."""
    assert isinstance(run.case, Example)
    case, turn = decode(run.case.data), max(0, run.judged - 1)
    key = [answers.read(due) for due in run.case.key]
    asked = [
        question.removesuffix("()") if due.is_attribute else question
        for question, due in zip(task.questions(case), key, strict=False)
    ]
    got = [answers.read(sent) for sent in run.reply.answers[: turn + 1]]
    expected = replace(key[turn], style=run.case.style)
    texts, right = [task.text(answer) for answer in got], task.text(expected)
    if len(got) > turn and not got[turn].raised and run.fault is Fault.WRONG_ANSWER:
        message = task.mismatch(
            asked[turn], got[turn], expected, task.asked_at(case, turn), run.quality
        )
        if got[turn].is_attribute != expected.is_attribute:
            texts[turn] += ", as an attribute" if got[turn].is_attribute else ", as a method"
        elif not answers.same_arguments(got[turn], expected):
            texts[turn] += f", leaving its arguments as {got[turn].arguments_text}"
            right += f", leaving its arguments as {expected.arguments_text}"
    else:
        said = attempt.session.say(run)
        message = led_by(task.place(brief(asked[turn])), said)
        if expected.raised and len(got) > turn:
            message += f" It should raise {expected.raised[0]}."
    moves = [text for pair in zip(asked, texts, strict=False) for text in pair]
    moves += asked[len(got) : turn + 1]
    details = {
        "moves": [brief(move, LONGEST_TEXT) for move in moves],
        "best": [brief(right, LONGEST_TEXT)],
    }
    raised = [bool(answer.raised) for answer in got[:turn]]
    case = task.up_to(case, len(raised) + 1)
    paste = task.paste(case) if task.paste else task.usual_paste(case, raised, attempt.syntax())
    return Failure(message, run.case.data, details, paste)


def tell(task: Comparison, failure: Failure) -> Story:
    asked, got = failure.details["moves"][::2], failure.details["moves"][1::2]
    facts = [Fact(task.asked_label(len(asked)), asked[-1], "", True)]
    if failure.fault is Fault.ERROR and failure.error:
        facts.append(Fact("Your code raised", failure.raised, "bad", True))
    elif len(got) == len(asked):
        facts.append(Fact(f"Your code {task.GAVE}", got[-1], "bad", True))
    label = "The right answer" if task.has_one_answer else "One right answer"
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
