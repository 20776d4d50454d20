"""The review's routes. With `names=hidden` in the address, no reply holds a student's name."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar
from urllib.parse import quote

import msgspec
from flask import Flask, Response, abort, render_template, request, send_file

from harness.marking.tutor import Overtaken
from harness.marking.tutor_file import Edit
from harness.marking.tutor_words import say_edit
from harness.model.assignment import CodePart, Part
from harness.model.errors import UserError
from harness.model.marks import Result
from harness.model.records import Record
from harness.model.words import about_the_code, counted
from harness.reports.highlight import CSS, highlighted
from harness.reports.lines import changes
from harness.reports.words import clipped, legible
from harness.review import documents, questions
from harness.review.drawing import drawn_markdown, drawn_tables
from harness.review.entries import entry, file_title, file_titled
from harness.review.guard import INERT, guard
from harness.review.marks import CriterionRequest, Marks, Request, fingerprint
from harness.review.memory import Memory
from harness.review.names import BLANK, Mask
from harness.workspace.gradebook import Gradebook
from harness.workspace.mark_requests import NUMBER
from harness.written.document import CannotRead

T = TypeVar("T")


def make_app(marks: Marks, token: str, *, hide_names: bool = False) -> Flask:
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = 2**20  # a mark for thousands of students, with its comment
    app.jinja_env.filters |= {"highlighted": highlighted, "legible": legible, "clipped": clipped}
    app.jinja_env.filters |= {"svg_address": _svg_address, "about_the_code": about_the_code}
    app.jinja_env.filters |= {"drawn_markdown": drawn_markdown, "drawn_tables": drawn_tables}
    guard(app, token)
    memory = Memory(marks.book.course.reports, marks.tutor)
    if hide_names:
        memory.update({"names hidden": True})

    @lru_cache(maxsize=1)
    def mask_for(book: Gradebook) -> Mask:
        return Mask(book.records, book.course.assignment)

    def mask() -> Mask | None:
        return mask_for(marks.book) if _names_hidden() else None

    def masked(text: str) -> str:
        return (mask() or str)(text)

    def masked_ours(text: str) -> str:
        return mask_for(marks.book).ours(text) if _names_hidden() else text

    app.jinja_env.globals |= {"mask": masked, "ours": masked_ours, "changes": changes}

    def find_record(key: str) -> Record:
        return marks.records.get(key) or abort(404, "This student is no longer in the class.")

    def find_part(number: int) -> Part:
        return _numbered(marks.assignment.parts, number)

    def find_original(key: str, number: int) -> Path:
        record = find_record(key)
        path = marks.original(record, _numbered(record.originals, number))
        return path or abort(404, "This file has left the reports folder. Mark the class again.")

    def reply(students: dict[str, Result]) -> Response:
        """These students, with all that any change can alter."""
        book = marks.book
        rows = [_row(book, key, result, mask()) for key, result in students.items()]
        if _names_hidden():  # the class's own order would give them away
            rows.sort(key=lambda row: row["key"])
        return _json(
            students=rows,
            parts=[_part(book, part, masked_ours) for part in marks.assignment.parts],
            undo=_undo(marks, masked_ours),
            trouble=masked(marks.trouble),
        )

    @app.get("/")
    def page() -> str:
        return render_template(
            "review.html",
            title=marks.assignment.title,
            tutor=marks.tutor,
            options=marks.book.options,
            number=NUMBER,
        )

    @app.get("/listing.css")
    def listing_style() -> Response:
        return Response(str(CSS), mimetype="text/css")

    @app.get("/class")
    def whole_class() -> Response:
        with marks.current():
            return reply(marks.students())

    @app.post("/marks")
    def save() -> Response:
        wanted = _body(Request)
        _refuse_blanks(wanted.comment)
        with marks.current():
            return reply(marks.save(wanted))

    @app.post("/criteria")
    def edit_criterion() -> Response:
        wanted = _body(CriterionRequest)
        _refuse_blanks(wanted.text)
        with marks.current():
            marks.edit(wanted)
            return reply(marks.students())

    @app.post("/undo")
    def undo() -> Response:
        with marks.current():
            marks.undo(_body(datetime))
            return reply(marks.students())

    @app.route("/memory", methods=["GET", "POST"])
    def remember() -> Response:
        if request.method == "POST":
            memory.update(_body(dict[str, object]))
            return _json()
        return _json(**memory.read())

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
        )

    @app.get("/code/<key>/<int:number>")
    def code(key: str, number: int) -> str:
        record, part = find_record(key), find_part(number)
        first = part.task.file if isinstance(part, CodePart) else ""
        files = sorted(record.code.items(), key=lambda file: PurePosixPath(file[0]).name != first)
        return render_template("code.html", files=files)

    @app.get("/document/<key>/<int:number>")
    def document(key: str, number: int) -> str:
        path, hidden = find_original(key, number), _names_hidden()
        return render_template(
            "document.html",
            blocks=documents.blocks(path, pdf_text=hidden),
            file={"key": key, "number": number},
            download_name=file_title(path.name, number, mask()),
            pictures_shown=not hidden or "pictures" in request.args,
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
        name = file_title(path.name, number, mask())
        return _inert(send_file(path, "application/octet-stream", True, name))

    @app.errorhandler(UserError)
    @app.errorhandler(OSError)
    def refuse(error: Exception) -> tuple[Response, int]:
        return _json(error=masked(str(error))), 409 if isinstance(error, Overtaken) else 400

    @app.errorhandler(404)
    def missing(error: Any) -> tuple[Response, int]:
        return _json(error=error.description), 404

    return app


def _names_hidden() -> bool:
    return request.args.get("names") == "hidden"


def _refuse_blanks(text: str | None) -> None:
    if BLANK in (text or ""):
        raise UserError(f"That holds a hidden name. Replace {BLANK} with words.")


def _row(book: Gradebook, key: str, result: Result, mask: Mask | None) -> dict[str, Any]:
    record = result.record
    name = " · ".join(dict.fromkeys([record.name, record.id]))
    return {
        "key": key,
        "name": None if mask else legible(name),
        "digest": fingerprint(record.digest),
        "notes": [(mask or str)(legible(file_titled(n, record, mask))) for n in record.notes],
        "files": [file_title(name, number, mask) for number, name in enumerate(record.originals)],
        "total": result.total,
        "late": result.penalty is not None,
        "untimed": bool(result.untimed),
        "entries": {
            part.label: entry(result, part, key, book.tutor.history(record, part.label), mask)
            for part in book.course.assignment.parts
        },
    }


def _part(book: Gradebook, part: Part, masked: Callable[[str], str]) -> dict[str, Any]:
    criteria = [
        {
            "id": id,
            "version": fingerprint(criterion),
            "text": masked(criterion.text),
            "points": criterion.points,
            "dispute": masked(book.tutor.disputes[part.label].get(id, "")),
        }
        for id, criterion in book.tutor.criteria[part.label].items()
    ]
    facts = {"label": part.label, "title": part.title, "points": part.points}
    return facts | {"code": isinstance(part, CodePart), "criteria": criteria}


def _undo(marks: Marks, masked: Callable[[str], str]) -> dict[str, Any] | None:
    """The step that the tutor can take back."""
    if (step := marks.book.tutor.last_step()) is None:
        return None
    tutor = marks.book.tutor

    def words(label: str, edit: Edit) -> str:
        moves = tutor.moves(label, edit.was) if edit.was else 0
        return (f"and move {counted(moves, 'mark')}: " if moves else "") + masked(say_edit(edit))

    keys = {record.id: key for key, record in marks.records.items()}
    return {
        "time": step.time,
        "marks": [{"key": keys[id], "label": label} for id, label in step.before],
        "edits": [words(label, edit) for label, edit in step.edits],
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
