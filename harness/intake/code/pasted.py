"""Finds code that was pasted into a text file or an LMS's text box."""

import re

from harness.intake.code.notebook import Module
from harness.intake.code.required import RequiredFile
from harness.intake.webpage import read_webpage
from harness.source.parsing import PARSED_BYTES, as_python, defined_in_text, parse, parse_or_raise

_CODE_STARTS = re.compile(r"^(?:import \w|from [\w.]+ import |class \w|def \w|@\w)", re.M)


def pasted_code(name: str, data: bytes, required: RequiredFile) -> Module | None:
    is_page = name.lower().endswith((".html", ".htm"))
    is_text = name.lower().endswith((".txt", ".md")) or "." not in name
    if len(data) > PARSED_BYTES or not (is_page or is_text):
        return None
    text = as_python(data).decode(errors="replace")
    if not any(wanted in text for wanted in required.defines):
        return None
    text = (read_webpage(text, as_code=True).text if is_page else text).replace("\xa0", " ")
    if not defined_in_text(text.encode(), {name for sign in required.signs for name in sign}):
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
