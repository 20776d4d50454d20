"""Finds a part's tests in the assignment's folder, with all that they use."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from harness.model.assignment import files_in
from harness.model.errors import AuthorError
from harness.source.imports import with_needs
from harness.tasks.tests.driver import SETTING_UP


@dataclass(frozen=True)
class Found:
    root: Path  # what stands for the folder that holds the student's code
    target: str  # the file or folder in it that pytest is given
    files: dict[str, bytes]  # by path from `root`
    is_public: bool


def is_collected(name: str) -> bool:
    """Whether pytest itself would import the file, on finding it in a folder of tests."""
    path = PurePosixPath(name)
    return path.match("test_*.py") or path.match("*_test.py") or path.name in SETTING_UP


def find_tests(folder: Path, tests: str, handed_in: Collection[str]) -> Found:
    """`handed_in` are the files that students replace, which never go with the tests."""
    folder = folder.resolve()
    roots = (folder / "public" / "starter", folder / "public", folder)
    paths = ((root / tests).resolve() for root in reversed(roots))
    path = next((p for p in paths if p.is_dir() or (p.is_file() and p.suffix == ".py")), None)
    if path is None:
        raise AuthorError(
            f"there is no test file or folder {tests}. Put it beside assignment.py to hide it, or "
            "in public/."
        )
    root = next((root for root in roots if path.is_relative_to(root)), path.parent)
    target = path.relative_to(root)
    if path == root:  # its other files are not the tests'
        first = [each.name for each in sorted(root.iterdir()) if is_collected(each.name)]
    else:
        first = [(target / n).as_posix() for n in files_in(path)] or [target.as_posix()]
        first += [(above / name).as_posix() for above in target.parents for name in SETTING_UP]
    first = [n for n in first if (root / n).is_file() and n not in (*handed_in, "__init__.py")]
    files = with_needs(root, first, handed_in)
    if path.is_file() and path.parent != root:
        # What it uses beside it goes to the top as well, as it may be meant to be run from there.
        own = [name for name in (path.name, *SETTING_UP) if path.with_name(name).is_file()]
        for name, data in with_needs(path.parent, own, handed_in).items():
            files[(target.parent / name).as_posix()] = data
            if not name.endswith(".py"):
                files.setdefault(name, data)
    files = {
        name: data for name, data in files.items() if name not in handed_in or name[-3:] != ".py"
    }
    return Found(root, target.as_posix(), files, path.is_relative_to(roots[1]))
