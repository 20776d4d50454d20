"""The task of writing a program that reads standard input and prints its answer."""

import ast
import builtins
import io
import sys
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from harness.model.errors import AuthorError
from harness.model.faults import Error, Foul
from harness.model.task import STAFF, Child, Wording
from harness.model.values import show
from harness.model.words import brief
from harness.tasks.compared.answers import Returned
from harness.tasks.compared.task import Compared

MOST_PRINTED = 2_000_000  # bytes
# A program may catch EOFError and ask again this often, or more if its cap on steps is high.
PATIENCE, STEPS_PER_RETRY = 100, 1000


class _Printed(io.BytesIO):
    def write(self, data: Any) -> int:
        if self.tell() > MOST_PRINTED:
            raise Foul(f"Your code printed more than {MOST_PRINTED // 10**6} MB.")
        return super().write(data)

    def close(self) -> None:
        """Stay open: the code may close its output before it is read."""


class _Input:
    """Takes the place of input(). A prompt is for a person, and is no part of the answer."""

    def __init__(self, child: Child) -> None:
        self.child, self.reads_past_end = child, 0

    def __call__(self, prompt: object = "", /) -> str:
        if line := sys.stdin.readline():
            return line.removesuffix("\n")
        self.reads_past_end += 1
        if self.reads_past_end > max(PATIENCE, self.child.options.cap // STEPS_PER_RETRY):
            self.child.stop(Error("EOFError"))
        raise EOFError("EOF when reading a line")


@dataclass(frozen=True)
class Program(Compared):
    """A case is the text on standard input. The file runs as __main__."""

    cases: Any = field(default=(), metadata=STAFF)

    NOUN: ClassVar[str] = "input"
    RUNS_AS_MAIN: ClassVar[bool] = True
    GAVE: ClassVar[str] = "printed"
    WORDING: ClassVar[Wording] = Wording(
        all_right="Every output was right.",
        checks=(("Every output is right", "wrong-answer"),),
        measured="for one run of the program",
        scored="input",
    )

    @property
    def source(self) -> Any:
        return self.cases

    def shape(self, case: Any) -> Any:
        if not isinstance(case, str):
            raise AuthorError(f"a case is {case!r:.60}. Give the text of the input, as a string.")
        return case

    def drive(self, child: Child, *sent: Any) -> None:
        typed, printed, usual_open = io.BytesIO(sent[0].encode()), _Printed(), builtins.open
        streams = {
            0: io.TextIOWrapper(typed, "utf-8"),
            1: io.TextIOWrapper(printed, "utf-8", "replace", "\n", write_through=True),
        }

        def open_stream(file: Any, mode: str = "r", *more: Any, **options: Any) -> Any:
            stream = streams.get({"/dev/stdin": 0, "/dev/stdout": 1}.get(file, file))
            if stream is None:
                return usual_open(file, mode, *more, **options)
            return stream.buffer if "b" in mode else stream

        sys.stdin, sys.stdout = streams.values()
        builtins.open, threads = open_stream, set(threading.enumerate())
        usual_input, builtins.input = builtins.input, _Input(child)
        try:
            try:
                child.load(as_main=True)
            except SystemExit as stop:
                if not isinstance(stop.code, int | None):
                    raise
            for thread in set(threading.enumerate()) - threads:
                if not thread.daemon:
                    thread.join()
            if not getattr(sys.stdout, "closed", True):
                sys.stdout.flush()
        finally:
            builtins.open, builtins.input = usual_open, usual_input
        child.answers.append(printed.getvalue().decode("utf-8", "replace"))

    def equal(self, got: Any, expected: Any, asked: Any) -> bool:
        return isinstance(got, str) and got.split() == expected.split()

    def questions(self, case: Any) -> list[str]:
        return [case.strip("\n") or "(nothing)"]

    def text(self, answer: Returned) -> str:
        return str(answer.value).strip("\n") or "(nothing)"

    def place(self, question: str) -> str:
        return f"With the input {_on_one_line(question)}"

    def mismatch(self, question: str, got: Returned, expected: Returned) -> str:
        printed, due = (_on_one_line(brief(self.text(answer))) for answer in (got, expected))
        right = f"which is not right. One right output is {due}" if self.check else f"not {due}"
        return f"{self.place(brief(question))}, your code printed {printed}, {right}."

    def asked_label(self, count: int) -> str:
        return "The input"

    def usual_paste(self, case: Any, raised: Sequence[bool], syntax: Sequence[ast.stmt]) -> str:
        return (
            f"import subprocess, sys\ntyped = {show(case)}\n"
            f"command = [sys.executable, {self.entry!r}]\n"
            "run = subprocess.run(command, input=typed, capture_output=True, text=True)\n"
            "print(run.stdout + run.stderr)"
        )


def _on_one_line(text: str) -> str:
    return "nothing" if text == "(nothing)" else f"“{' ⏎ '.join(text.splitlines())}”"
