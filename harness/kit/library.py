"""Packs the marking code, the pure-Python packages that it uses, the public half and a paper."""

from collections.abc import Iterable
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from harness import HOMES
from harness.judge.exam import Exam, set_paper
from harness.judge.examiner import load_exam
from harness.kit import packed
from harness.kit.handout import Handout
from harness.kit.imports import follow
from harness.kit.paper_file import dump_paper
from harness.model.errors import UserError
from harness.model.folder import authors_mistake
from harness.workspace.course import Course

HARNESS = Path(__file__).parents[1]
# All of the harness that may ever be packed. Of this, only what is imported is.
ALLOWED = (
    *("model/", "system/", "marking/rubric.py"),
    *("judge/", "gradescope/", "intake/", "kit/", "reports/", "sandbox/", "written/"),
)
# The self-check, and the modules that it starts as programs.
ROOTS = (
    *("harness.kit.selfcheck", "harness.sandbox.boot"),
    *("harness.sandbox.child", "harness.written.extract"),
)
TEMPLATES = ("page", "student", "findings")
WHOLE_PACKAGES = ("charset_normalizer", "jinja2", "markupsafe", "pypdf", "striprtf")


def pack_library(
    course: Course, handout: Handout, seed: int | str, more_roots: Iterable[str] = ()
) -> dict[str, bytes]:
    """By path from a folder that goes on the import path."""
    wanted = {name for name in handout.imports if name.startswith("harness.")}
    wanted |= {
        home for home, names in HOMES.items() if wanted & {f"harness.{n}" for n in names.split()}
    }
    reached = follow(HARNESS, "harness", [*ROOTS, *more_roots, *wanted])
    code = {file for file in reached.files if not file.endswith("__init__.py")}
    if private := {file for file in code if not file.startswith(ALLOWED)}:
        named = {f"harness.{file[:-3].replace('/', '.')}" for file in private}
        first = min([n for n in named if any(w.startswith(n) for w in wanted)] or named)
        raise UserError(
            f"{course.assignment.public} needs {first}, which students must not have. "
            "Move the code that imports it out of public/."
        )
    templates = [
        path.relative_to(HARNESS).as_posix()
        for path in (HARNESS / "reports" / "templates").iterdir()
        if path.stem in TEMPLATES and path.suffix in (".html", ".css", ".js")
    ]
    files = _copied(HARNESS, ["__init__.py", *reached.files, *templates])
    for name in WHOLE_PACKAGES:
        folder = _package(name)
        files |= _copied(folder, (p.relative_to(folder).as_posix() for p in folder.rglob("*.py")))
    lexer = (name for name in reached.outside if name.startswith("pygments."))
    folder = _package("pygments")
    files |= _copied(folder, ["__init__.py", *follow(folder, "pygments", lexer).files])
    for name in (*WHOLE_PACKAGES, "pygments"):
        for file in metadata.files(name) or ():
            if file.name.upper().startswith(("LICEN", "COPYING")):
                files[f"licences/{name}/{file.name}"] = file.read_binary()

    public = f"{packed.ASSIGNMENT}/public"
    files |= {f"{public}/{name}": data for name, data in handout.public.items()}
    files |= {f"{public}/starter/{name}": data for name, data in handout.starter.items()}
    exam, limits = load_exam(course.folder), course.config.limits
    files[packed.SETTINGS] = packed.dump_settings(course.assignment, limits, bool(exam.diagnosers))
    files[packed.PAPER] = _paper(course, exam, seed)
    return files


def _paper(course: Course, exam: Exam, seed: int | str) -> bytes:
    rules = course.assignment.rules
    try:
        return dump_paper(set_paper(exam, rules, seed, course.config.moves), rules)
    except UserError:
        raise
    except Exception as error:
        raise authors_mistake(course.folder, error) from error


def _package(name: str) -> Path:
    spec = find_spec(name)
    assert spec is not None and spec.origin is not None, f"{name} is installed with the marker"
    return Path(spec.origin).parent


def _copied(package: Path, files: Iterable[str]) -> dict[str, bytes]:
    return {f"{package.name}/{file}": (package / file).read_bytes() for file in files}
