"""Packs the marking code, the pure-Python packages that it uses, public/ and the suites."""

from collections.abc import Iterable
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from harness import HOMES
from harness.judge.submission import Judge
from harness.kit import packed
from harness.kit.handout import Handout
from harness.kit.imports import follow
from harness.model.errors import UserError
from harness.model.folder import blaming_author
from harness.model.portable import for_kit, modules_named
from harness.sandbox.setting import Limits

HARNESS = Path(__file__).parents[1]
# All of the harness that may ever be packed. Of this, only what is imported is.
ALLOWED = (
    *("model/", "system/", "sandbox/", "intake/", "written/", "tasks/", "judge/"),
    *("marking/rubric.py", "reports/", "kit/", "gradescope/"),
)
# These set suites or could solve a game. A task imports them only on the staff's side.
STAFF_ONLY = (
    *("harness.tasks.game.search", "harness.tasks.game.adversary", "harness.tasks.game.suite"),
    "harness.tasks.compared.suite",
)
# The self-check, and the modules that it starts as programs.
ROOTS = (
    *("harness.kit.selfcheck", "harness.sandbox.boot"),
    *("harness.sandbox.child", "harness.written.extract"),
)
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
    files |= _harness(assignment.public, {*named, *handout.imports}, more_roots)
    for part in assignment.code_parts:
        for name in part.task.PACKAGES if judge.suites[part.label].cases else ():
            files |= _whole_package(name)
    public = f"{packed.ASSIGNMENT}/public"
    files |= {f"{public}/{name}": data for name, data in handout.public.items()}
    return files | {f"{public}/starter/{name}": data for name, data in handout.starter.items()}


def _harness(public: Path, imports: set[str], more_roots: Iterable[str]) -> dict[str, bytes]:
    """The harness's modules that are reached from `imports` and the roots, with their packages."""
    homes = {f"harness.{name}": home for home, names in HOMES.items() for name in names.split()}
    wanted = {homes.get(name, name) for name in imports if name.startswith("harness.")}
    reached = follow(HARNESS, "harness", [*ROOTS, *more_roots, *wanted], STAFF_ONLY)
    code = {file for file in reached.files if not file.endswith("__init__.py")}
    private = {f"harness.{f[:-3].replace('/', '.')}" for f in code if not f.startswith(ALLOWED)}
    if private := private | {name for name in wanted if name.startswith(STAFF_ONLY)}:
        first = min(
            [name for name in private if any(w.startswith(name) for w in wanted)] or private
        )
        raise UserError(
            f"{public} needs {first}, which students must not have. "
            "Move the code that imports it out of public/."
        )
    templates = [
        path.relative_to(HARNESS).as_posix()
        for path in (HARNESS / "reports" / "templates").iterdir()
        if path.stem in TEMPLATES and path.suffix in (".html", ".css", ".js")
    ]
    files = _copied(HARNESS, ["__init__.py", *reached.files, *templates])
    for name in WHOLE_PACKAGES:
        files |= _whole_package(name)
    return files


def _whole_package(name: str) -> dict[str, bytes]:
    if find_spec(name) is None:  # one that only another system needs
        return {}
    if (origin := _origin(name)).name != "__init__.py":
        return {origin.name: origin.read_bytes()}
    modules = (path.relative_to(origin.parent).as_posix() for path in origin.parent.rglob("*.py"))
    return _copied(origin.parent, modules) | _licences(name)


def _licences(name: str) -> dict[str, bytes]:
    files = (file for found in metadata.distributions(name=name) for file in found.files or ())
    return {
        f"licences/{name}/{file.name}": file.read_binary()
        for file in files
        if file.name.upper().startswith(("LICEN", "COPYING"))
    }


def _origin(name: str) -> Path:
    spec = find_spec(name)
    assert spec is not None and spec.origin is not None, f"{name} is installed with the marker"
    return Path(spec.origin)


def _copied(package: Path, files: Iterable[str]) -> dict[str, bytes]:
    return {f"{package.name}/{file}": (package / file).read_bytes() for file in files}
