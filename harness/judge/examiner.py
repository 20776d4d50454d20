"""Puts an assignment's two halves together, and checks them before anyone is marked."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from harness.judge.adversary import best_response
from harness.judge.exam import Exam, set_paper
from harness.judge.examine import Examiner, examine
from harness.judge.simplify import simplify
from harness.judge.vet import Flaw, files_and_names, wording
from harness.marking.rubric import mark_code
from harness.model.assignment import Assignment, CodePart, WrittenPart
from harness.model.errors import UserError
from harness.model.folder import authors_mistake, load_value
from harness.model.records import Findings
from harness.sandbox.process import Launcher
from harness.sandbox.session import open_session


def load_exam(folder: Path) -> Exam:
    return load_value(folder, "exam", "EXAM", Exam)


def staff_examiner(assignment: Assignment, seed: int | str, moves: int) -> Examiner:
    folder = assignment.public.parent
    exam = load_exam(folder)
    try:
        files_and_names(assignment)
        paper = set_paper(exam, assignment.rules, seed, moves)
        wording(assignment, paper.games[0])
    except Flaw as flaw:
        raise UserError(f"{folder / flaw.file}: {flaw}") from None
    except Exception as error:
        raise authors_mistake(folder, error) from error
    parts = tuple(
        replace(part, judge=exam.judges.get(part.label, part.judge))
        if isinstance(part, WrittenPart)
        else part
        for part in assignment.parts
    )
    diagnosers = (*exam.diagnosers, *assignment.diagnosers)  # the more exact ones first
    assignment = replace(assignment, parts=parts)
    adversary = partial(best_response, exam.showcase)
    return Examiner(assignment, paper, diagnosers, partial(simplify, exam, paper), adversary)


def check_assignment(examiner: Examiner, launcher: Launcher) -> None:
    """Raises UserError unless the model answer gets full marks and the starter does not."""
    assignment = examiner.assignment
    folder, part = assignment.public.parent, assignment.code_part

    def run(path: Path, examiner: Examiner) -> tuple[bool, Findings]:
        try:
            with open_session(
                launcher, assignment, {assignment.entry: path.read_bytes()}
            ) as session:
                found = examine(examiner, session, "", {})
        except Exception as error:
            raise authors_mistake(folder, error) from error
        polynomial = found.growth_kind == "polynomial"
        return found.passed and not found.doubts and (polynomial or not part.efficient), found

    full, found = run(folder / assignment.entry, Examiner(assignment, examiner.paper, ()))
    if not full:
        raise UserError(
            f"{folder / assignment.entry}: the model answer does not get full marks, so nobody "
            f"was marked. {_shortfall(found, part)} Mend it, the rules or exam.py."
        )
    # The starter's fault needs no explaining, and usually shows in the first few games.
    whole = replace(examiner.paper, small_sizes=())
    papers = (replace(whole, games=whole.games[:4]), whole)
    starter = assignment.starter / assignment.entry
    if all(run(starter, Examiner(assignment, paper, ()))[0] for paper in papers):
        raise UserError(
            f"{starter}: the starter gets full marks, so nobody was "
            "marked. Take the answer out of it, or set harder cases in exam.py."
        )


def _shortfall(found: Findings, part: CodePart) -> str:
    if (failure := found.failure) is None:
        return " ".join([mark_code(part, found).reason, *found.advice])
    place = [line.strip() for line in failure.traceback.splitlines() if 'File "' in line][-1:]
    if failure.case is not None:
        place.append(f"case {failure.case!r:.200}, moves {list(failure.moves)!r:.200}")
    message = failure.message.replace("Your code", "It").replace("your code", "it")
    return f"{message} ({'; '.join(place)}.)" if place else message
