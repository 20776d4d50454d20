"""The review's routes."""

import hashlib
from typing import Any

import msgspec
from flask import Flask, Response, abort, render_template, request, url_for

from harness.marking.tutor import Change, Overtaken
from harness.model.assignment import CodePart
from harness.model.errors import UserError
from harness.model.records import Record
from harness.reports.highlight import CSS, highlighted
from harness.review.desk import Desk
from harness.review.guard import guard
from harness.review.originals import kind, send_original
from harness.review.sheet import cell, standing


def make_app(desk: Desk, token: str, *, hide_names: bool = False) -> Flask:
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = 32 * 2**20
    guard(app, token)

    def find(handle: str) -> Record:
        found = (record for record in desk.book.records if _handle(record) == handle)
        return next(found, None) or abort(404, "The class has been marked again: reload.")

    @app.get("/")
    def page() -> str:
        title = desk.book.course.assignment.title
        return render_template("review.html", title=title, hide_names=hide_names)

    @app.get("/listing.css")
    def listing_style() -> Response:
        return Response(str(CSS), mimetype="text/css")

    @app.get("/class")
    def whole_class() -> Response:
        book = desk.reopen()
        parts = book.course.assignment.parts
        return _json(
            notices=[n for n in book.tutor.notices if n not in book.tutor.disagreements],
            parts=[
                {"label": p.label, "title": p.title, "points": p.points}
                | {"code": isinstance(p, CodePart)}
                for p in parts
            ],
            students=[
                _student(result.record) | {"cells": {p.label: cell(book, result, p) for p in parts}}
                for result in book.results()
            ],
        )

    @app.post("/marks")
    def save() -> Response:
        try:
            changes = msgspec.json.decode(request.get_data(), type=list[Change])
        except msgspec.DecodeError as error:
            raise UserError(f"These marks cannot be saved: {error}") from error
        book = desk.save(changes)
        records = {record.id: record for record in book.records}
        cells = [standing(book, book.result(records[c.id]), c.part) for c in changes]
        return _json(cells=cells, trouble=desk.trouble)

    @app.get("/code/<handle>")
    def code(handle: str) -> Response:
        files = find(handle).code.items()
        return _json(files=[{"name": name, "html": str(highlighted(text))} for name, text in files])

    @app.get("/original/<handle>/<int:number>")
    def original(handle: str, number: int) -> Response:
        record = find(handle)
        if number >= len(record.originals):
            abort(404)
        folder = desk.book.course.reports / "originals" / record.id
        return send_original(folder, record.originals[number])

    @app.errorhandler(UserError)
    def refuse(error: UserError) -> tuple[Response, int]:
        return _json(error=str(error)), 409 if isinstance(error, Overtaken) else 400

    return app


def _handle(record: Record) -> str:
    """Names one version of one hand-in, without showing whose it is."""
    return hashlib.sha256(ascii((record.id, record.digest)).encode()).hexdigest()[:16]


def _student(record: Record) -> dict[str, Any]:
    handle = _handle(record)
    return {
        "id": record.id,
        "name": record.name,
        "digest": record.digest,
        "notes": record.notes,
        "code": url_for("code", handle=handle),
        "originals": [
            {"name": name, "kind": kind(name), "url": url_for("original", handle=handle, number=n)}
            for n, name in enumerate(record.originals)
        ],
    }


def _json(**fields: Any) -> Response:
    return Response(msgspec.json.encode(fields), mimetype="application/json")
