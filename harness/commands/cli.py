"""The `grade` command. Only the chosen command's module is imported, so that it starts quickly."""

import argparse
import difflib
import gc
import importlib
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from harness.model.errors import UserError
from harness.system.terminal import escape_unencodable, plain

COMMANDS = {
    "review": "open a page for the marks that wait for a tutor",
    "mark": "give or change a tutor's mark, without that page",
    "export": "fill in the grade sheet from Moodle, Canvas or another LMS",
    "new": "start an assignment of your own",
    "audit": "show how well an assignment's cases catch wrong code",
    "kit": "build the zip that students get",
    "check": "check one submission as a student would",
    "gradescope": "build a Gradescope autograder",
    "play": "show the assignment's game, as in a lecture",
    "doctor": "check this machine, and print what a bug report needs",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message}. See `{self.prog} --help`.")


def _jobs(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 256:
        raise argparse.ArgumentTypeError(f"give a whole number from 1 to 256, not {text!r}")
    return int(text)


def _common() -> argparse.ArgumentParser:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    parser = _Parser("grade", add_help=False, allow_abbrev=False)
    add = parser.add_argument_group("options for every command").add_argument
    what = "a built-in assignment's name, or the folder of your own; default: the config's"
    add("--assignment", metavar="NAME", help=what)
    what = "the course's settings; default: ./config.yaml, if there is one"
    add("--config", type=Path, metavar="FILE", help=what)
    what = "the folder for one class's reports; default: reports"
    add("--reports", type=Path, default=Path("reports"), metavar="DIR", help=what)
    what = "how many hand-ins to mark at once; default: one for each core"
    add("--jobs", type=_jobs, default=cores, metavar="N", help=what)
    what = "run student code with no sandbox, so that it can do all that you can"
    add("--trusted", action="store_true", help=what)
    return parser


def _check_path(words: Sequence[str]) -> None:
    """A mistyped command would otherwise be reported as a class that cannot be found."""
    if not words:
        raise UserError(
            "Give the hand-ins to mark, as in `grade download.zip`. For the other commands, see "
            "`grade --help`."
        )
    if not os.path.lexists(words[0]):
        for near in difflib.get_close_matches(words[0].lower(), COMMANDS, 1, 0.75):
            raise UserError(f"There is no file or command {words[0]}. Did you mean `grade {near}`?")


def _run(argv: Sequence[str]) -> int:
    common = _common()
    known, rest = common.parse_known_args(argv)
    name = rest.pop(0) if rest and rest[0] in COMMANDS else "grade"
    command = importlib.import_module(f"harness.commands.{name}")
    parser = _Parser(
        "grade" if name == "grade" else f"grade {name}",
        parents=[common],
        description=command.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    if name == "grade":
        lines = (f"  grade {other:<12}{does}" for other, does in COMMANDS.items())
        parser.epilog = "\n".join(["other commands, each with its own --help:", *lines])
        _check_path(rest)
    if hasattr(command, "add_arguments"):
        command.add_arguments(parser)
    if hasattr(command, "add_late_arguments"):
        command.add_late_arguments(parser, known)
    return int(command.run(parser.parse_args(rest, known)))


def main() -> int:
    escape_unencodable()
    gc.set_threshold(100_000)  # suites are many small objects that last, so collecting is wasted
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return _run(sys.argv[1:])
    except UserError as error:
        message = "\n".join(map(plain, str(error).split("\n")))
    except BrokenPipeError:  # whatever was reading the output has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:  # a full disk, or a folder that cannot be written
        message = plain(f"{error.filename or 'The system said'}: {error.strerror or error}.")
    except KeyboardInterrupt:
        print("\nStopped.", file=sys.stderr)
        return 130
    finally:
        gc.freeze()  # or Python searches all that for garbage as it exits
    print(f"grade: {message}", file=sys.stderr)
    return 2
