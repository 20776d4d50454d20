"""The review's routes. With `names=hidden` in the address, no reply holds a student's name."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar
from urllib.parse import quote

import msgspec
from flask import Flask, Response, abort, render_template, request, send_file

from harness.marking.tutor import Overtaken
from harness.model.assignment import CodePart, Part
from harness.model.errors import UserError
from harness.model.marks import Result
from harness.model.records import Record
from harness.model.words import about_the_code
from harness.reports.highlight import CSS, highlighted
from harness.reports.words import clipped, legible
from harness.review import documents, questions
from harness.review.entries import entry
from harness.review.guard import INERT, guard
from harness.review.marks import Marks, Request, fingerprint
from harness.review.names import BLANK, Mask, vocabulary
from harness.written.document import CannotRead

T = TypeVar("T")


def make_app(marks: Marks, token: str, *, hide_names: bool = False) -> Flask:
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = 2**20  # a mark for thousands of students, with its comment
    app.jinja_env.filters |= {"highlighted": highlighted, "legible": legible, "clipped": clipped}
    app.jinja_env.filters |= {"svg_address": _svg_address, "about_the_code": about_the_code}
    guard(app, token)
    ordinary_words = cache(lambda: vocabulary(marks.assignment))

    def mask(*records: Record) -> Callable[[str], str]:
        return Mask(records, ordinary_words()) if _names_hidden() else str

    def ours(message: str) -> str:
        """A message of ours holds no work, so a name is masked wherever it stands."""
        hidden = message and _names_hidden()
        return Mask(marks.records.values(), frozenset()).everywhere(message) if hidden else message

    def find_record(key: str) -> Record:
        return marks.records.get(key) or abort(404, "This student is no longer in the class.")

    def find_part(number: int) -> Part:
        return _numbered(marks.assignment.parts, number)

    def find_original(key: str, number: int) -> Path:
        record = find_record(key)
        path = marks.original(record, _numbered(record.originals, number))
        return path or abort(404, "This file has left the reports folder. Mark the class again.")

    def rows(students: dict[str, Result]) -> list[dict[str, Any]]:
        parts, anyone = marks.assignment.parts, mask(*marks.records.values())
        return [_row(key, each, parts, mask(each.record), anyone) for key, each in students.items()]

    @app.get("/")
    def page() -> str:
        return render_template("review.html", title=marks.assignment.title, hide_names=hide_names)

    @app.get("/listing.css")
    def listing_style() -> Response:
        return Response(str(CSS), mimetype="text/css")

    @app.get("/class")
    def whole_class() -> Response:
        students = rows(marks.students())
        if _names_hidden():  # the class's own order would give them away
            students.sort(key=lambda row: row["key"])
        parts = [
            {
                "label": p.label,
                "title": p.title,
                "points": p.points,
                "code": isinstance(p, CodePart),
            }
            for p in marks.assignment.parts
        ]
        return _json(parts=parts, students=students, trouble=ours(marks.trouble))

    @app.post("/marks")
    def save() -> Response:
        wanted = _body(Request)
        if BLANK in (wanted.comment or ""):
            raise UserError(f"The comment holds a hidden name. Replace {BLANK} with words.")
        step, students = marks.save(wanted)
        return _json(step=step, students=rows(students), trouble=ours(marks.trouble))

    @app.post("/undo")
    def undo() -> Response:
        marks.undo(_body(str))
        return _json()

    @app.get("/guide/<key>/<int:number>")
    def guide(key: str, number: int) -> str:
        record, part, assignment = find_record(key), find_part(number), marks.assignment
        return render_template(
            "guide.html",
            part=part,
            findings=record.findings.get(part.label),
            question=questions.question(assignment, part),
            guide=questions.guide(assignment, part),
            guide_path=assignment.folder / questions.GUIDE,
            mask=mask(record),
        )

    @app.get("/code/<key>/<int:number>")
    def code(key: str, number: int) -> str:
        record, part = find_record(key), find_part(number)
        first = part.task.file if isinstance(part, CodePart) else ""
        files = sorted(record.code.items(), key=lambda file: PurePosixPath(file[0]).name != first)
        return render_template("code.html", files=files, mask=mask(record))

    @app.get("/document/<key>/<int:number>")
    def document(key: str, number: int) -> str:
        path, hidden = find_original(key, number), _names_hidden()
        return render_template(
            "document.html",
            blocks=documents.blocks(path, pdf_text=hidden),
            file={"key": key, "number": number},
            download_name=_file_title(path.name, number),
            pictures_shown=not hidden or "pictures" in request.args,
            mask=mask(find_record(key)),
        )

    @app.get("/picture/<key>/<int:number>/<int:block>")
    def picture(key: str, number: int, block: int) -> Response:
        path = find_original(key, number)
        if documents.is_svg(path):
            return _inert(send_file(path, "image/svg+xml", download_name="picture.svg"))
        try:
            return Response(documents.picture(path, block), mimetype="image/jpeg")
        except CannotRead as error:
            abort(422, f"This file {error}.")

    @app.get("/original/<key>/<int:number>")
    def original(key: str, number: int) -> Response:
        path = find_original(key, number)
        name = _file_title(path.name, number)
        return _inert(send_file(path, "application/octet-stream", True, name))

    @app.errorhandler(UserError)
    @app.errorhandler(OSError)
    def refuse(error: Exception) -> tuple[Response, int]:
        return _json(error=ours(str(error))), 409 if isinstance(error, Overtaken) else 400

    @app.errorhandler(404)
    def missing(error: Any) -> tuple[Response, int]:
        return _json(error=error.description), 404

    return app


def _names_hidden() -> bool:
    return request.args.get("names") == "hidden"


def _file_title(name: str, number: int) -> str:
    """A file can be named after a nickname or initials, so a hidden one keeps only its type."""
    suffix = PurePosixPath(name).suffix
    if _names_hidden():
        return f"file-{number + 1}{suffix if suffix[1:].isalnum() and len(suffix) <= 6 else ''}"
    return " ".join(legible(name).split())


def _row(
    key: str,
    result: Result,
    parts: Sequence[Part],
    own: Callable[[str], str],
    anyone: Callable[[str], str],
) -> dict[str, Any]:
    record = result.record
    titles = {name: _file_title(name, number) for number, name in enumerate(record.originals)}

    def shown(text: str) -> str:
        for name in sorted(titles, key=len, reverse=True) if _names_hidden() else ():
            text = text.replace(name, titles[name]) if "." in name else text
        return own(text)

    name = " · ".join(dict.fromkeys([record.name, record.id]))
    return {
        "key": key,
        "name": None if _names_hidden() else legible(name),
        "digest": fingerprint(record.digest),
        "notes": [shown(legible(note)) for note in record.notes],
        "files": list(titles.values()),
        "entries": {part.label: entry(result, part, key, shown, anyone) for part in parts},
    }


def _svg_address(svg: str) -> str:
    """As an image it can run nothing, but it must then name its namespace."""
    if "xmlns=" not in svg:
        svg = svg.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1)
    return f"data:image/svg+xml,{quote(svg)}"


def _numbered(items: Sequence[T], number: int) -> T:
    return items[number] if number < len(items) else abort(404, "The class has changed: reload.")


def _inert(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = INERT
    return response


def _body(kind: type[T]) -> T:
    try:
        return msgspec.json.decode(request.get_data(), type=kind)
    except msgspec.DecodeError as error:
        raise UserError(f"This request cannot be read: {error}") from error


def _json(**fields: Any) -> Response:
    return Response(msgspec.json.encode(fields), mimetype="application/json")
