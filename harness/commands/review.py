"""Open a local page for the marks that wait for a person."""

import argparse

from harness.model.errors import UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=0, help="default: any free port")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.add_argument("--hide-names", action="store_true", help="start with names hidden")


def run(args: argparse.Namespace) -> int:
    from harness.review.marks import Marks
    from harness.review.serve import serve

    if not 0 <= args.port <= 65535:
        raise UserError(f"--port must be from 1 to 65535, not {args.port}.")
    serve(Marks(args), args.port, browser=not args.no_browser, hide_names=args.hide_names)
    return 0
