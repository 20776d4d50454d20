"""Keeps the review closed to other sites, to other local users and to students' files.

The secret travels in the address, not in a cookie: a browser sends a cookie to every port of its
host, including one that another user is listening on.
"""

import hmac
from typing import Any
from urllib.parse import urlsplit

from flask import Flask, Response, abort, request

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'"
)
# For a student's own file. Opened by itself, it has an origin of its own and can run nothing.
INERT = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"


def guard(app: Flask, token: str) -> None:
    def secret(endpoint: str | None, values: dict[str, Any]) -> str:
        """A document can learn its own address, so that opens that one file and nothing else."""
        if endpoint not in ("original", "picture"):
            return token
        file = f"{values['key']}/{values['number']}"
        return hmac.new(token.encode(), file.encode(), "sha256").hexdigest()

    @app.url_defaults
    def sign(endpoint: str, values: dict[str, Any]) -> None:
        if endpoint != "static":
            values["token"] = secret(endpoint, values)

    @app.before_request
    def admit() -> None:
        if urlsplit(f"//{request.host}").hostname not in ("127.0.0.1", "localhost"):
            abort(403, "The review answers only at 127.0.0.1.")
        reading = request.method in ("GET", "HEAD")
        ours = f"http://{request.host}"
        if request.headers.get("Origin", ours if reading else None) != ours:
            abort(403, "Only the review's own page may use it.")
        if request.endpoint == "static":
            return  # our own scripts and styles, which hold nothing of the class
        expected = secret(request.endpoint, request.view_args or {})
        if not hmac.compare_digest(request.args.get("token", "").encode(), expected.encode()):
            abort(403, "Open the whole address that grade review printed.")

    @app.after_request
    def seal(response: Response) -> Response:
        response.headers.setdefault("Content-Security-Policy", POLICY)
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["Cache-Control"] = "no-store"
        return response
