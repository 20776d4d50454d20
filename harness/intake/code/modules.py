"""Finds the Python in a hand-in's files: modules, notebooks and code pasted into text."""

import re
from collections.abc import Mapping

from harness.intake import limits, names
from harness.intake.archives.tree import Unreadable
from harness.intake.code.notebook import Module, read_notebook
from harness.intake.code.required import RequiredFile
from harness.intake.webpage import read_webpage
from harness.source.parsing import PARSED_BYTES, as_python, defined_in_text, parse, parse_or_raise

_CODE_STARTS = re.compile(r"^(?:import \w|from [\w.]+ import |class \w|def \w|@\w)", re.M)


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


def pasted_modules(files: Mapping[str, bytes], required: RequiredFile) -> dict[str, Module]:
    """The code that was pasted into a text file or an LMS's text box, by path."""
    found: dict[str, Module] = {}
    for path, data in files.items():
        name = names.leaf(path)
        is_text = not names.code_kind(name) and data != required.starter.get(path)
        if is_text and len(found) < limits.CANDIDATES and (module := _pasted(name, data, required)):
            found[path] = module
    return found


def _pasted(name: str, data: bytes, required: RequiredFile) -> Module | None:
    is_page = name.lower().endswith((".html", ".htm"))
    is_text = name.lower().endswith((".txt", ".md")) or "." not in name
    if len(data) > PARSED_BYTES or not (is_page or is_text):
        return None
    text = as_python(data).decode(errors="replace")
    if not any(wanted in text for wanted in required.defines):
        return None
    text = (read_webpage(text, as_code=True).text if is_page else text).replace("\xa0", " ")
    if not defined_in_text(text.encode(), set().union(*required.identifying_names)):
        return None
    if parse(text):
        return Module(text.encode())
    start = _CODE_STARTS.search(text)
    lines = text[start.start() if start else 0 :].split("\n")
    try:
        parse_or_raise("\n".join(lines))
    except SyntaxError as error:
        end = (error.lineno or 1) - 1
        if 0 < end < len(lines) and not lines[end].startswith((" ", "\t")):  # prose again
            del lines[end:]
    doubt = f"The code was pasted into {name}, which is not valid Python as a whole."
    return Module("\n".join([*lines, ""]).encode(), doubt=doubt)
