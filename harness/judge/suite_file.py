"""Suites as a zip of JSON, for the kit and for keeping between runs."""

import io
import json
import zipfile
from collections.abc import Mapping, Sequence
from functools import cache

from harness.model.runs import Rung, Suite
from harness.model.task import Task
from harness.model.values import Json, decode, encode, to_text

PLAIN = (
    *("size", "cap", "hidden", "excused", "is_script", "details"),
    *("variants_wait", "in_order", "case_steps", "model_moves", "kept_back"),
)
LADDERS = ("ladder", "counted", "timed")


def zipped(sections: Mapping[str, Json]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, section in sections.items():
            info = zipfile.ZipInfo(f"{name}.json")
            archive.writestr(info, to_text(section), zipfile.ZIP_DEFLATED)
    return file.getvalue()


def read_section(archive: zipfile.ZipFile, name: str) -> Json:
    return json.loads(archive.read(f"{name}.json"))


def suite_sections(label: str, task: Task, suite: Suite) -> dict[str, Json]:
    """What is seldom needed has a section of its own, so that it is seldom read."""
    rows = task.dump_cases
    main = {
        **{name: getattr(suite, name) for name in PLAIN},
        **{name: [[r.size, rows(r.cases, 1)] for r in getattr(suite, name)] for name in LADDERS},
        "small_sizes": list(suite.small_sizes),
        "files": encode(dict(suite.files)),
        "cases": rows(suite.cases),
        "large": rows(suite.large),
        "variants": {name: rows(cases) for name, cases in suite.variants.items()},
        "abilities": {name: rows(cases, 1) for name, cases in suite.abilities.items()},
    }
    small = {f"{label}/small-{size}": rows(suite.small(size)) for size in suite.small_sizes}
    return {f"{label}/main": main, f"{label}/fresh": rows(suite.fresh()), **small}


def read_suite(archive: zipfile.ZipFile, label: str, task: Task) -> Suite:
    cases, main = task.load_cases, read_section(archive, f"{label}/main")

    def rungs(ladder: Sequence[Json]) -> list[Rung]:
        return [Rung(size, cases(rows)) for size, rows in ladder]

    ladders: dict[str, Json] = {name: rungs(main[name]) for name in LADDERS}
    return Suite(
        **{name: main[name] for name in PLAIN} | ladders,
        cases=cases(main["cases"]),
        large=cases(main["large"]),
        small_sizes=main["small_sizes"],
        small=cache(lambda size: cases(read_section(archive, f"{label}/small-{size}"))),
        fresh=cache(lambda: cases(read_section(archive, f"{label}/fresh"))),
        variants={name: cases(rows) for name, rows in main["variants"].items()},
        abilities={name: cases(rows) for name, rows in main["abilities"].items()},
        files=decode(main["files"]),
        packed=True,
    )
