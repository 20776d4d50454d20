"""An assignment with its suites, as it travels without the model answer or any solver."""

import io
import json
import zipfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path

from harness.judge.submission import Judge
from harness.model.assignment import Assignment, CodePart, Part
from harness.model.portable import NotPublic, for_kit, rebuild
from harness.model.runs import Case, Rung, Suite
from harness.model.task import Task
from harness.model.values import Json, decode, encode, to_text
from harness.sandbox.setting import Limits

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
        label: Suite(0, (), s.cap, excused=s.excused) if s.hidden and not keep_hidden else s
        for label, s in judge.suites.items()
    }
    assignment = replace(judge.assignment, parts=tuple(map(public, judge.assignment.parts)))
    return Judge(assignment, {label: replace(s, packed=True) for label, s in suites.items()})


def dump_pack(judge: Judge, written: Json, limits: Limits, more_causes: Sequence[str]) -> bytes:
    """`written` is the assignment, from `for_kit`."""
    sections = {"main": {"assignment": written, "limits": asdict(limits), "more": more_causes}}
    for part in judge.assignment.code_parts:
        for name, section in _sections(part.task, judge.suites[part.label]).items():
            sections[f"{part.label}/{name}"] = section
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, section in sections.items():
            archive.writestr(
                zipfile.ZipInfo(f"{name}.json"), to_text(section), zipfile.ZIP_DEFLATED
            )
    return file.getvalue()


def _sections(task: Task, suite: Suite) -> dict[str, Json]:
    """What is seldom needed has a section of its own, so that it is seldom read."""

    rows = task.dump_cases

    def rungs(ladder: Sequence[Rung]) -> list[Json]:
        return [[rung.size, rows(rung.cases, 1), rung.seconds] for rung in ladder]

    main = {
        "size": suite.size,
        "cap": suite.cap,
        "hidden": suite.hidden,
        "excused": list(suite.excused),
        "variants_wait": suite.variants_wait,
        "in_order": suite.in_order,
        "batch_steps": suite.batch_steps,
        "model_shifts": suite.model_shifts,
        "small_sizes": list(suite.small_sizes),
        "files": encode(dict(suite.files)),
        "cases": rows(suite.cases),
        "large": rows(suite.large),
        "ladder": rungs(suite.ladder),
        "timed": rungs(suite.timed),
        "variants": {name: rows(cases) for name, cases in suite.variants.items()},
        "abilities": {name: rows(cases, 1) for name, cases in suite.abilities.items()},
    }
    small = {f"small-{size}": rows(suite.small(size)) for size in suite.small_sizes}
    return {"main": main, "fresh": rows(suite.fresh()), **small}


def open_packed() -> Packed:
    """What was packed with this copy of the harness."""
    library = Path(__file__).resolve().parents[2]
    archive = zipfile.ZipFile(io.BytesIO((library / PACK).read_bytes()))
    main, folder = json.loads(archive.read("main.json")), library / ASSIGNMENT
    assignment: Assignment = replace(rebuild(main["assignment"], folder), folder=folder)

    def reader(part: CodePart) -> Callable[[str], Json]:
        return lambda name: json.loads(archive.read(f"{part.label}/{name}.json"))

    suites = {part.label: _suite(part.task, reader(part)) for part in assignment.code_parts}
    limits = Limits(**main["limits"] | {"packages": tuple(main["limits"]["packages"])})
    return Packed(Judge(assignment, suites), limits, main["more"])


def _suite(task: Task, read: Callable[[str], Json]) -> Suite:
    cases = task.load_cases

    def named(groups: Mapping[str, Json]) -> dict[str, Sequence[Case]]:
        return {name: cases(rows) for name, rows in groups.items()}

    def rungs(ladder: Sequence[Json]) -> list[Rung]:
        return [Rung(size, cases(rows), seconds) for size, rows, seconds in ladder]

    main = read("main")
    return Suite(
        main["size"],
        cases(main["cases"]),
        main["cap"],
        ladder=rungs(main["ladder"]),
        timed=rungs(main["timed"]),
        large=cases(main["large"]),
        small_sizes=main["small_sizes"],
        small=cache(lambda size: cases(read(f"small-{size}"))),
        fresh=cache(lambda: cases(read("fresh"))),
        variants=named(main["variants"]),
        abilities=named(main["abilities"]),
        files=decode(main["files"]),
        hidden=main["hidden"],
        excused=main["excused"],
        variants_wait=main["variants_wait"],
        in_order=main["in_order"],
        batch_steps=main["batch_steps"],
        model_shifts=main["model_shifts"],
        packed=True,
    )
