"""An assignment with its suites, as it travels without the model answer or any solver."""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from harness.judge.submission import Judge
from harness.judge.suite_file import read_section, read_suite, suite_sections, zipped
from harness.model.assignment import Assignment, CodePart, Part
from harness.model.errors import UserError
from harness.model.portable import NotPublic, for_kit, rebuild
from harness.model.runs import Suite
from harness.model.values import Json
from harness.sandbox.setting import Limits
from harness.source.versions import RUNNING

PRACTICE_SEED = "practice"  # marking seeds are numbers, so none can equal it
ASSIGNMENT, PACK = "assignment", "suites.zip"  # these lie beside the harness package


@dataclass(frozen=True)
class Packed:
    judge: Judge
    limits: Limits
    more_causes: Sequence[str]  # the parts in which staff can name causes that this judge cannot


def without_staff(judge: Judge, keep_hidden: bool = False) -> Judge:
    """Without the diagnosers and judges from outside public/, and without hidden tests."""
    folder = judge.assignment.folder

    def is_public(function: object) -> bool:
        try:
            for_kit(function, folder)
        except NotPublic:
            return False
        return True

    def public(part: Part) -> Part:
        if isinstance(part, CodePart):
            diagnosers = tuple(filter(is_public, part.task.diagnosers))
            return replace(part, task=replace(part.task, diagnosers=diagnosers))
        return replace(part, judge=part.judge if is_public(part.judge) else part.kit_judge)

    suites = {
        label: Suite(0, (), s.cap, excused=s.excused, is_script=s.is_script, in_order=s.in_order)
        if s.hidden and not keep_hidden
        else s
        for label, s in judge.suites.items()
    }
    assignment = replace(judge.assignment, parts=tuple(map(public, judge.assignment.parts)))
    suites = {label: replace(suite, packed=True) for label, suite in suites.items()}
    return replace(judge, assignment=assignment, suites=suites)


def dump_pack(judge: Judge, written: Json, limits: Limits, more_causes: Sequence[str]) -> bytes:
    """`written` is the assignment, from `for_kit`."""
    main = {"assignment": written, "limits": asdict(limits), "more": more_causes}
    sections = {"main": main | {"python": judge.python}}
    for part in judge.assignment.code_parts:
        sections |= suite_sections(part.label, part.task, judge.suites[part.label])
    return zipped(sections)


def open_packed() -> Packed:
    """What was packed with this copy of the harness."""
    library = Path(__file__).resolve().parents[2]
    archive = zipfile.ZipFile(io.BytesIO((library / PACK).read_bytes()))
    main, folder = read_section(archive, "main"), library / ASSIGNMENT
    try:
        assignment: Assignment = replace(rebuild(main["assignment"], folder), folder=folder)
    except Exception as error:  # the lecturer's code may need the lecturer's Python
        if main["python"] == RUNNING:
            raise
        raise UserError(
            f"This check was made for Python 3.{main['python']}, and does not start on Python "
            f"3.{RUNNING} ({error}). Run it with Python 3.{main['python']}, from python.org."
        ) from error
    suites = {
        part.label: read_suite(archive, part.label, part.task) for part in assignment.code_parts
    }
    limits = Limits(**main["limits"] | {"packages": tuple(main["limits"]["packages"])})
    return Packed(Judge(assignment, suites, main["python"]), limits, main["more"])
