"""Finds the Python in a hand-in's files and notebooks."""

from collections.abc import Mapping

from harness.intake import limits, names
from harness.intake.archives.tree import Unreadable
from harness.intake.code.notebook import Module, read_notebook
from harness.intake.code.required import RequiredFile
from harness.source.parsing import as_python


def read_modules(
    files: Mapping[str, bytes], required: RequiredFile
) -> tuple[dict[str, Module], dict[str, str]]:
    """All the Python that was handed in, by path, and why any more could not be read."""
    modules: dict[str, Module] = {}
    unread = {}
    notebooks = 0
    for path, data in files.items():
        kind = names.code_kind(names.leaf(path))
        if kind == "ipynb" or (kind and data.startswith(b"{") and b'"nbformat"' in data):
            notebooks += 1
            try:
                if notebooks > limits.NOTEBOOKS:
                    raise Unreadable(f"is past the limit of {limits.NOTEBOOKS} notebooks")
                own, written = read_notebook(data, required)
            except Unreadable as error:
                is_relevant = any(name.encode() in data for name in required.defines)
                if is_relevant or not required.defines or len(files) == 1:
                    unread[path] = str(error)
                continue
            modules |= {path: own} if own else {}
            for name, module in written.items():
                if name.endswith(".py"):  # a file of that name may have been handed in as well
                    place = names.parent(path) + name
                    taken = place in files or place in modules
                    modules[f"{place[:-3]} ({len(modules) + 1}).py" if taken else place] = module
        elif kind:
            source = as_python(data)
            if b"\0" in source or source.startswith((b"{\\rtf", b"%PDF", b"<!DOCTYPE")):
                unread[path] = "is not plain text, so it cannot be run"
            else:
                modules[path] = Module(source)
    return modules, unread
