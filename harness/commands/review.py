"""Open a local page for the marks that wait for a person."""

import argparse

from harness.marking.history import tutor_name
from harness.model.errors import UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=0, help="default: any free port")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.add_argument("--hide-names", action="store_true", help="start with names hidden")
    add_tutor_argument(parser)


def add_tutor_argument(parser: argparse.ArgumentParser) -> None:
    what = "your name, for the history of marks; default: your login name"
    parser.add_argument("--tutor", metavar="NAME", help=what)


def run(args: argparse.Namespace) -> int:
    from harness.review.marks import Marks
    from harness.review.serve import serve

    if not 0 <= args.port <= 65535:
        raise UserError(f"--port must be from 1 to 65535, not {args.port}.")
    marks = Marks(args, tutor_name(args.tutor))
    serve(marks, args.port, browser=not args.no_browser, hide_names=args.hide_names)
    return 0
