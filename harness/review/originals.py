"""Serves a student's own document so that it can be read but cannot run."""

from pathlib import Path, PurePosixPath

from flask import Response, abort, send_file

# The sandbox gives the document an origin of its own, with no scripts, forms or redirects.
INERT = (
    "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'self'"
)
PICTURES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".bmp": "image/bmp",
    ".svg": "image/svg+xml",
}
PAGES = {".html": "text/html", ".htm": "text/html"} | dict.fromkeys(
    (".txt", ".md", ".markdown", ".rst", ".tex", ".py", ".ipynb", ".csv", ""), "text/plain"
)


def suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def kind(name: str) -> str:
    """How the page shows it: as a "picture", a "page", a "pdf" or a "download"."""
    if suffix(name) in PICTURES:
        return "picture"
    return "page" if suffix(name) in PAGES else "pdf" if suffix(name) == ".pdf" else "download"


def send_original(folder: Path, name: str) -> Response:
    path = (folder / name).resolve()
    if not path.is_relative_to(folder.resolve()) or not path.is_file():
        abort(404, "This file is no longer in the reports folder. Mark the class again.")
    types = PICTURES | PAGES | {".pdf": "application/pdf"}
    response = send_file(
        path,
        mimetype=types.get(suffix(name), "application/octet-stream"),
        as_attachment=kind(name) == "download",
        download_name="original" + (suffix(name) if suffix(name)[1:].isalnum() else ""),
    )
    # Browsers will not start their PDF viewer in a sandbox. It keeps the document apart itself.
    policy = "frame-ancestors 'self'" if kind(name) == "pdf" else INERT
    response.headers["Content-Security-Policy"] = policy
    return response
