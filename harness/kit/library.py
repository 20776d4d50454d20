"""Packs the marking code, the pure-Python packages that it uses, public/ and the suites."""

from collections.abc import Iterable
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from harness import HOMES
from harness.judge.submission import Judge
from harness.kit import packed
from harness.kit.handout import Handout
from harness.model.errors import UserError
from harness.model.folder import blaming_author
from harness.model.portable import for_kit, modules_named
from harness.sandbox.setting import Limits
from harness.source.imports import files_for, imported, module_of, modules_run
from harness.source.nodes import is_remark
from harness.source.parsing import ANY_SIZE, parse

HARNESS = Path(__file__).parents[1]
# The folders and files of the harness that students may have. Only what is imported is packed.
MAY_GO = (
    *("__init__.py", "model/", "source/", "system/", "sandbox/", "intake/", "written/", "judge/"),
    *("marking/rubric.py", "reports/", "kit/", "gradescope/"),
)
# In tasks/ each file is named, since some set suites or could solve a game. A task imports those
# inside the functions that only staff call. The file of a part's own task class need not be here.
TASK_FILES = """
    budget.py building.py calls.py methods.py pasting.py sizes.py sources.py
    compared/answers.py compared/comparison.py compared/schedule.py compared/ties.py
    compared/baseline.py compared/credit.py compared/kinds.py compared/task.py
    compared/reading_out.py
    game/details.py game/driver.py game/key.py game/options.py game/packing.py game/paste.py
    game/referee.py game/rules.py game/schedule.py game/shrink.py game/story.py game/task.py
    game/turns.py game/withholding.py
    program/driver.py program/near_miss.py program/output.py program/task.py
    tests/driver.py tests/gradescope_utils.py tests/importing.py tests/outcomes.py
    tests/tampering.py tests/task.py
"""
# The self-check, and the modules that it starts as programs.
ROOTS = ("harness.kit.selfcheck", "harness.sandbox.boot", "harness.sandbox.zygote")
TEMPLATES = ("page", "student", "findings")
WHOLE_PACKAGES = ("charset_normalizer", "jinja2", "markupsafe", "pypdf", "striprtf")


def pack_library(
    staff: Judge,
    limits: Limits,
    handout: Handout,
    more_roots: Iterable[str] = (),
    keep_hidden: bool = False,
) -> dict[str, bytes]:
    """By path from a folder that goes on the import path."""
    judge = packed.without_staff(staff, keep_hidden)
    assignment = judge.assignment
    for part in assignment.code_parts:
        with blaming_author(assignment.folder, part.line):
            for_kit(part, assignment.folder)
    written = for_kit(assignment, assignment.folder)
    pairs = zip(staff.assignment.code_parts, assignment.code_parts, strict=True)
    more = [a.label for a, b in pairs if len(a.task.diagnosers) > len(b.task.diagnosers)]
    with blaming_author(assignment.folder):
        files = {packed.PACK: packed.dump_pack(judge, written, limits, more)}

    named = {module for kind, module in modules_named(written) if kind == "import"}
    tasks = {type(part.task).__module__ for part in assignment.code_parts}
    wanted = {*ROOTS, *more_roots, *named, *handout.imports}
    files |= harness_files(HARNESS, wanted, tasks, assignment.public) | _templates()
    with_cases = [part.task for part in assignment.code_parts if judge.suites[part.label].cases]
    for name in set(WHOLE_PACKAGES).union(*(task.PACKAGES for task in with_cases)):
        files |= _whole_package(name)
    public = f"{packed.ASSIGNMENT}/public"
    files |= {f"{public}/{name}": data for name, data in handout.public.items()}
    return files | {f"{public}/starter/{name}": data for name, data in handout.starter.items()}


def harness_files(
    harness: Path, imports: Iterable[str], tasks: Iterable[str], public: Path
) -> dict[str, bytes]:
    """The modules in `harness` that those imports lead to. Raises UserError if one may not go.

    `tasks` are the modules that define the parts' task classes.
    """
    code = _copied(harness, harness.rglob("*.py"))
    listed = [*MAY_GO, *(f"tasks/{file}" for file in TASK_FILES.split())]
    starts = (*(f"harness/{p}" for p in listed), *(f"{m.replace('.', '/')}.py" for m in tasks))
    private = {path for path in code if not path.startswith(starts) and _has_code(path, code[path])}
    homes = {f"harness.{name}": home for home, names in HOMES.items() for name in names.split()}
    entries = list(files_for(homes.get(name, name) for name in imports))
    if needed := private.intersection(entries):
        raise UserError(
            f"{public} needs {module_of(min(needed))}, which students must not have. "
            "Move the code that imports it out of public/."
        )
    run = modules_run(code, *entries, without=private, most=ANY_SIZE)
    for path, module in run.items():
        if needed := private.intersection(files_for(imported(module, path, in_functions=False))):
            raise UserError(
                f"{path} goes to students, and imports {module_of(min(needed))}, which is not "
                "listed as one that may. If it gives no answer away, list it in "
                "harness/kit/library.py. Otherwise import it inside the function that only staff "
                "call."
            )
    return {path: code[path] for path in run}


def _has_code(path: str, source: bytes) -> bool:
    """False for an __init__.py that only says what its package is for."""
    module = parse(source) if path.endswith("/__init__.py") else None
    return module is None or not all(map(is_remark, module.body))


def _templates() -> dict[str, bytes]:
    paths = (HARNESS / "reports" / "templates").iterdir()
    kinds = (".html", ".css", ".js")
    return _copied(HARNESS, (p for p in paths if p.stem in TEMPLATES and p.suffix in kinds))


def _whole_package(name: str) -> dict[str, bytes]:
    if (spec := find_spec(name)) is None or spec.origin is None:  # only another system needs it
        return {}
    if (origin := Path(spec.origin)).name != "__init__.py":
        return {origin.name: origin.read_bytes()}
    return _copied(origin.parent, origin.parent.rglob("*.py")) | _licences(name)


def _licences(name: str) -> dict[str, bytes]:
    files = (file for found in metadata.distributions(name=name) for file in found.files or ())
    return {
        f"licences/{name}/{file.name}": file.read_binary()
        for file in files
        if file.name.upper().startswith(("LICEN", "COPYING"))
    }


def _copied(package: Path, paths: Iterable[Path]) -> dict[str, bytes]:
    return {path.relative_to(package.parent).as_posix(): path.read_bytes() for path in paths}
