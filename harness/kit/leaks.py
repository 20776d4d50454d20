"""Finds the model answer, or a draft of it, in a file that is about to go to students."""

import ast
import io
import re
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from harness.intake.archives.listing import decompressed, is_tar
from harness.intake.limits import FILE_BYTES
from harness.model.assignment import Assignment
from harness.model.errors import UserError
from harness.source.imports import with_needs
from harness.source.nodes import Definition, find
from harness.source.notebooks import NotANotebook, read_cells
from harness.source.parsing import ANY_SIZE, as_python, parse
from harness.written.document import CannotRead
from harness.written.formats import read_document

MOST_SHARED = 2 / 3  # of a model answer's own lines; rules and checkers may fairly share a few
LEAST_TELLING = 16  # characters; less code than this could be anywhere by chance
MOST_NESTED = 5  # archives in one another
DOCUMENTS = (".pdf", ".rtf", ".docx", ".odt", ".html", ".htm")
UNOPENED = (b"7z\xbc\xaf", b"Rar!\x1a", b"\x28\xb5\x2f\xfd")  # how 7z, rar and zstd files start

_DOCSTRING = re.compile(r'""".*?"""|\'\'\'.*?\'\'\'', re.S)
_HEADER = re.compile(r"\bdef \w+\([^()]*(?:\([^()]*\)[^()]*)*\)[^:\n]*:|\bclass \w+[^:\n]*:")
# With its spaces removed, a line that gives nothing away.
_EMPTY_LINE = re.compile(r"|pass|\.\.\.|return(None)?|(raiseNotImpl|import|from[\w.]+import|@).*")
_READS_INPUT = re.compile(r"\binput\(|\bstdin\b|\bopen\(0\)")
_PRINTS = re.compile(r"\bprint\(|\bstdout\b")


class Secrets:
    """What students must not be given."""

    def __init__(self, assignment: Assignment) -> None:
        folder, starter = assignment.folder, assignment.starter_files
        required = [file for file in assignment.files if (folder / file).is_file()]
        self.models = {  # the text of each file of the model answer
            name: as_python(data).decode()
            for name, data in with_needs(folder, required).items()
            if name in required or (name.endswith(".py") and name not in starter)
        }
        tasks = [part.task for part in assignment.code_parts]
        # The functions and classes that students are to write. A script has no name to go by.
        self.names = {name for task in tasks for name in task.defines}
        self.has_program = any(task.RUNS_AS_MAIN for task in tasks)
        for task in tasks:
            if not task.defines and not task.RUNS_AS_MAIN:
                self.names |= _entry_points(self.models.get(task.file, "").encode())
                self.names |= _entry_points(starter.get(task.file, b""))
        texts = [as_python(starter[file]).decode() for file in assignment.files if file in starter]
        self.starter_lines = {line for text in texts for line in _lines(text)}

    def check(self, path: Path, data: bytes, may_show_code: bool) -> None:
        """A file that `may_show_code`, such as the starter, is only compared with the model."""
        try:
            for name, text in _texts(path.name, data, MOST_NESTED):
                where = path if name == path.name else f"{name} in {path}"
                if self._holds_model(text):
                    raise UserError(
                        f"{where} holds the model answer. Take it out, since students get "
                        "everything in public/."
                    )
                if not may_show_code and (deed := self._draft(text)):
                    raise UserError(
                        f"{where} {deed}, so it may be an answer. Take it out, or if students "
                        "should see the code, put it in assignment.md or their own file's starter."
                    )
        except CannotRead as why:
            raise UserError(
                f"{path} {why}, so it cannot be checked for answers. Unpack it, or take it out."
            ) from None

    def _holds_model(self, text: str) -> bool:
        uncommented = re.sub(r"^[ \t#>+]+", "", text, flags=re.M)
        found, squeezed = _lines(text) | _lines(uncommented), "".join(text.split())
        for model in self.models.values():
            own = _lines(model) - self.starter_lines
            shared, whole = sum(map(len, own & found)), sum(map(len, own))
            if shared >= max(LEAST_TELLING, MOST_SHARED * whole):
                return True
            if own and "".join(model.split()) in squeezed:
                return True
        return False

    def _draft(self, text: str) -> str | None:
        """What the text does that an answer would."""
        for name in sorted(self.names):
            for definition in _definitions(text, name):
                if _lines(definition) - self.starter_lines:
                    return f"defines {name}"
        is_script = self.has_program and _READS_INPUT.search(text) and _PRINTS.search(text)
        if is_script and _lines(text) - self.starter_lines and not _is_test_or_prose(text):
            return "is a program that reads input and prints"
        return None


def _entry_points(source: bytes) -> set[str]:
    """Without its helpers, since the rules or the tests may have their own of the same name."""
    module = parse(source, ANY_SIZE)
    definitions = [node for node in module.body if isinstance(node, Definition)] if module else []
    definitions = [each for each in definitions if each.name != "main"]
    helpers = {n.id for each in definitions for n in find(ast.Name, each) if n.id != each.name}
    return {each.name for each in definitions} - helpers


def _lines(text: str) -> set[str]:
    """The lines that do some work, without spaces, comments, docstrings or signatures."""
    code = _HEADER.sub("\n", _DOCSTRING.sub("", text))
    lines = {"".join(line.partition("#")[0].split()) for line in code.splitlines()}
    return {line for line in lines if not _EMPTY_LINE.fullmatch(line)}


def _definitions(text: str, name: str) -> Iterator[str]:
    """Each with the lines indented under it. A draft need not parse, so this goes by layout."""
    pattern = rf"^([ \t]*)(?:def|class) {name} *[(:].*(?:\n(?:\1[ \t)].*|[ \t]*$))*"
    return (found[0] for found in re.finditer(pattern, text, re.M))


def _is_test_or_prose(text: str) -> bool:
    module = parse(text.encode(errors="replace"), ANY_SIZE)
    return not module or any(node.name.startswith("test") for node in find(ast.FunctionDef, module))


def _texts(name: str, data: bytes, depth: int) -> Iterator[tuple[str, str]]:
    """All that can be read in a file, each text with the name of the innermost file it is in."""
    if name.lower().endswith(DOCUMENTS):
        with suppress(CannotRead):  # a scan, say
            yield name, read_document(name, data).prose
    if (members := _members(name, data)) is not None:
        if not depth:
            raise CannotRead("has archives nested too deeply")
        for inner, contents in members:
            yield from _texts(inner, contents, depth - 1)
        return
    text = as_python(data).decode()
    yield name, text
    with suppress(NotANotebook):  # a notebook may have any name
        cells = [cell.text for cell in read_cells(text)]
        yield from ((name, text) for text in ["\n".join(cells), *cells])


def _members(name: str, data: bytes) -> list[tuple[str, bytes]] | None:
    """None unless it is an archive."""
    file = io.BytesIO(data)
    if data.startswith(UNOPENED):
        raise CannotRead("is a kind of archive that cannot be opened (zip and tar can)")
    try:
        if data.startswith(b"PK\x03\x04"):
            with zipfile.ZipFile(file) as zipped:
                return [(each, zipped.open(each).read(FILE_BYTES)) for each in zipped.namelist()]
        if is_tar(data):
            with tarfile.open(fileobj=file) as tar:
                streams = [(each.name, tar.extractfile(each)) for each in tar if each.isreg()]
                return [(each, stream.read(FILE_BYTES)) for each, stream in streams if stream]
        if stream := decompressed(data, file):
            return [(Path(name).stem, stream.read(FILE_BYTES))]
    except Exception as error:  # each format has its own exception types
        raise CannotRead("is damaged or has a password") from error
    return None
