"""An assignment's public half, rubric, limits and paper, as they travel without the staff's."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from harness.judge.examine import Examiner
from harness.kit.paper_file import load_paper
from harness.model.assignment import Assignment, CodePart
from harness.model.folder import load_assignment
from harness.sandbox.setting import Limits

PRACTICE_SEED = "practice"  # marking seeds are numbers, so none can equal it
# These lie beside the harness package.
ASSIGNMENT, PAPER, SETTINGS = "assignment", "paper.zip", "settings.json"


@dataclass(frozen=True)
class Packed:
    examiner: Examiner
    limits: Limits
    more_causes: bool  # whether staff can name causes that this examiner cannot


def dump_settings(assignment: Assignment, limits: Limits, more_causes: bool) -> bytes:
    rubric = {
        part.label: asdict(part) if isinstance(part, CodePart) else {"points": part.points}
        for part in assignment.parts
    }
    settings = {"rubric": rubric, "limits": asdict(limits), "more_causes": more_causes}
    return json.dumps(settings, indent=1).encode()


def open_packed() -> Packed:
    """What was packed with this copy of the harness."""
    library = Path(__file__).resolve().parents[2]
    settings = json.loads((library / SETTINGS).read_bytes())
    assignment = load_assignment(library / ASSIGNMENT)
    parts = tuple(replace(part, **settings["rubric"][part.label]) for part in assignment.parts)
    paper = load_paper((library / PAPER).read_bytes())
    limits = Limits(**settings["limits"] | {"packages": tuple(settings["limits"]["packages"])})
    examiner = Examiner(replace(assignment, parts=parts), paper, assignment.diagnosers)
    return Packed(examiner, limits, settings["more_causes"])
