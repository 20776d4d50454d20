"""Runs the review on the loopback address until the tutor stops it."""

import logging
import os
import secrets
import signal
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from werkzeug.serving import make_server

from harness.model.errors import UserError
from harness.review.app import make_app
from harness.review.marks import Marks

HOST = "127.0.0.1"


def serve(marks: Marks, port: int, *, browser: bool, hide_names: bool) -> None:
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise UserError(
            f"Cannot listen on port {port} ({os.strerror(error.errno or 0)}). "
            "Choose another, or leave out --port."
        ) from error
    logging.getLogger("werkzeug").setLevel(logging.CRITICAL)  # its log would show the token
    token = secrets.token_urlsafe(24)
    app = make_app(marks, token, hide_names=hide_names)
    url = f"http://{HOST}:{listener.getsockname()[1]}/?token={token}"
    for name in {"SIGINT", "SIGTERM", "SIGHUP"} & set(dir(signal)):
        signal.signal(getattr(signal, name), signal.default_int_handler)
    with listener, TemporaryDirectory() as private, marks.publishing(), suppress(KeyboardInterrupt):
        server = make_server(HOST, port, app, threaded=True, fd=listener.fileno())
        print(f"Review at {url}\nEach mark is saved as you give it. Ctrl-C stops.", flush=True)
        if browser and _has_desktop():
            _open_browser(url, Path(private))
        server.serve_forever()


def _has_desktop() -> bool:
    """Without one, `webbrowser` would start a text browser in this terminal."""
    if sys.platform in ("darwin", "win32"):
        return "SSH_CONNECTION" not in os.environ
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def _open_browser(url: str, private: Path) -> None:
    """Any user can read a process's arguments, so the browser gets a file that leads on."""
    redirect = private / "review.html"
    redirect.write_text(
        f'<!doctype html><meta http-equiv="refresh" content="0;url={url}">', "utf-8"
    )
    threading.Thread(target=webbrowser.open, args=(redirect.as_uri(),), daemon=True).start()
