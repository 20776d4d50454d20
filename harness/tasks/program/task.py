"""Sets a program's cases, and judges and retells what it prints and the files that it leaves."""

import ast
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from pathlib import PurePosixPath
from typing import Any, ClassVar

from harness.model.errors import AuthorError
from harness.model.evidence import Evidence
from harness.model.records import Cause
from harness.model.runs import Suite
from harness.model.task import STAFF, Child, SuiteContext, Wording
from harness.model.values import show
from harness.model.words import brief, one_line
from harness.tasks.compared.answers import Returned, read
from harness.tasks.compared.comparison import Call, as_quality, short_of
from harness.tasks.compared.task import Compared
from harness.tasks.program.driver import TOO_LARGE, Content, Shell
from harness.tasks.program.near_miss import CAUSES, near_miss
from harness.tasks.program.output import Style, same_text, style_of

NOTHING = "(nothing)"


@dataclass(frozen=True)
class Input:
    """What a program is given: its standard input, its arguments and files in its folder."""

    text: str = ""
    args: Sequence[object] = ()
    files: Mapping[str, Content] = field(default_factory=dict)


class Output(str):
    """What a program printed, as a checker is given it."""

    def __new__(cls, text: str, files: Mapping[str, Content]) -> "Output":
        output = super().__new__(cls, text)
        output._files = files
        return output

    _files: Mapping[str, Content]
    were_files_read = False

    @property
    def files(self) -> Mapping[str, Content]:
        """Those of the case, as it left them, and any that it made."""
        self.were_files_read = True
        return self._files


@dataclass(frozen=True)
class Program(Compared):
    """A case is an Input, or the text on standard input. The file runs as __main__."""

    cases: Any = field(default=(), metadata=STAFF)
    _: KW_ONLY
    layout: bool | None = None  # whether it counts; by default, if the model answer has one

    NOUN: ClassVar[str] = "input"
    RUNS_AS_MAIN: ClassVar[bool] = True
    GAVE: ClassVar[str] = "printed"
    WORDING: ClassVar[Wording] = Wording(
        all_right="Every output was right.",
        checks=(("Every output is right", "wrong-answer"),),
        measured="for one run of the program",
        scored="input",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.layout, bool | None):
            raise AuthorError(f"`layout` is {self.layout!r:.60}. Give True or False.")
        if presentation not in self.diagnosers:
            object.__setattr__(self, "diagnosers", (*self.diagnosers, presentation))
            object.__setattr__(self, "cause_labels", (*self.cause_labels, *CAUSES))

    @property
    def source(self) -> Any:
        return self.cases

    def shape(self, case: Any) -> Any:
        """A string, or an Input's fields as a dictionary."""
        if isinstance(case, str):
            return case
        if not isinstance(case, Input) or not isinstance(case.text, str):
            raise AuthorError(
                f"a case is {case!r:.60}. Give the text of the input as a string, or an Input."
            )
        if not isinstance(case.args, list | tuple):
            raise AuthorError(f'`args` is {case.args!r:.60}. Give a list, such as ["-n", "3"].')
        if not isinstance(case.files, Mapping) or not all(map(_is_file, case.files.items())):
            raise AuthorError(
                f"`files` is {case.files!r:.60}. Give each a plain name and its text, as in "
                '{"in.txt": "1 2"}.'
            )
        return {"text": case.text, "args": [*map(str, case.args)], "files": dict(case.files)}

    def asked_at(self, case: Any, turn: int) -> Any:
        return case if isinstance(case, str) else _given(case)

    def set_suite(self, context: SuiteContext) -> Suite:
        suite = super().set_suite(context)
        left = (_output(read(case.key[0]), Input()) for case in suite.cases)
        source = (context.folder / self.file).read_text("utf-8", "replace")
        style = style_of([text for output in left for text in _texts(output)], source)
        return suite.with_each(lambda case: replace(case, style=[*style]))

    def check_key(self, case: Any, key: Sequence[Returned]) -> None:
        if TOO_LARGE in _output(key[0], Input()).files.values():
            raise AuthorError("the model answer leaves over 2 MB of files. Set smaller cases.")

    def drive(self, child: Child, *sent: Any) -> None:
        given = _given(sent[0])
        Shell(child).run(given.text, [*map(str, given.args)], given.files)

    def quality(self, got: Returned, expected: Returned, asked: Any) -> float:
        ours, theirs = (_output(answer, _given(asked)) for answer in (expected, got))
        if self.check:
            quality = as_quality(self.check(asked, theirs, ours))
            if theirs.were_files_read:  # they are the checker's to judge
                return quality
        else:
            quality = same_text(theirs, ours, self._style(expected))
        return 0 if self._wrong_file(got, expected, _given(asked)) else quality

    def _style(self, expected: Returned) -> Style:
        """Until the whole suite is known, each answer of the model's speaks for itself."""
        style = Style(*expected.style or style_of(_texts(_output(expected, Input()))))
        return style if self.layout is None else style._replace(has_layout=self.layout)

    def _wrong_file(self, got: Returned, expected: Returned, given: Input) -> str | None:
        """The first that is not as the model answer leaves it. Further files cost nothing."""
        ours, theirs = _output(expected, given).files, _output(got, given).files
        for name in sorted({*ours, *given.files}):
            left, due = theirs.get(name), ours.get(name)
            if isinstance(left, str) and isinstance(due, str):
                if not same_text(left, due, self._style(expected)):
                    return name
            elif left != due:
                return name
        return None

    def questions(self, case: Any) -> list[str]:
        given = _given(case)
        lines = [f"python {shlex.join([self.entry, *map(str, given.args)])}"] * bool(given.args)
        lines += [_file_text(name, content) for name, content in given.files.items()]
        if text := given.text.strip("\n"):
            lines.append(f"Typed:\n{text}" if lines else text)
        return ["\n".join(lines) or NOTHING]

    def text(self, answer: Returned) -> str:
        output = _output(answer, Input())
        files = (_file_text(name, content) for name, content in output.files.items())
        return "\n".join([output.strip("\n"), *files]).strip("\n") or NOTHING

    def place(self, question: str) -> str:
        return f"With the input {_on_one_line(question)}"

    def mismatch(
        self, question: str, got: Returned, expected: Returned, asked: Any, quality: float
    ) -> str:
        given, place = _given(asked), self.place(brief(question))
        left: Content | None = _output(got, given)
        due: Content | None = _output(expected, given)
        did = "printed {}"
        if name := self._wrong_file(got, expected, given):
            left, due = (_output(answer, given).files.get(name) for answer in (got, expected))
            if left is None or due is None:
                wrong = "left no file" if left is None else "did not remove"
                return f"{place}, your code {wrong} {name}."
            did = f"left {{}} in {name}"
        printed, right = (_on_one_line(brief(_readable(each) or NOTHING)) for each in (left, due))
        said = f"{place}, your code {did.replace('{}', printed, 1)}"
        if self.check:
            return f"{said}, {short_of(quality)} output is {right}."
        if left is not None and due is not None and left.split() == due.split():
            return f"{said}. Those are the right words, with the wrong spaces or line breaks."
        return f"{said}, not {right}."

    def asked_label(self, count: int) -> str:
        return "The input"

    def usual_paste(self, case: Any, raised: Sequence[bool], syntax: Sequence[ast.stmt]) -> str:
        given = _given(case)
        command = f"[sys.executable, {', '.join(map(repr, [self.entry, *given.args]))}]"
        lines = ["import subprocess, sys"] + ["from pathlib import Path"] * bool(given.files)
        for name, content in given.files.items():
            if "/" in name:
                lines.append(f"Path({name!r}).parent.mkdir(parents=True, exist_ok=True)")
            data = content.encode() if isinstance(content, str) else content
            lines.append(f"Path({name!r}).write_bytes({data!r})")
        return "\n".join(
            [
                *lines,
                f"typed = {show(given.text)}\ncommand = {command}",
                "run = subprocess.run(command, input=typed, capture_output=True, text=True)",
                "print(run.stdout + run.stderr)",
            ]
        )


def presentation(evidence: Evidence[Call]) -> Cause | None:
    """A diagnoser, for output that differs only in how it is presented."""
    given, got, expected = [], [], []
    for call in evidence.decisions:
        case = _given(call.case)
        ours, theirs = _output(call.expected, Input()), _output(call.got, Input())
        left = (_output(answer, case).files.keys() for answer in (call.expected, call.got))
        is_removed = len({frozenset(case.files.keys() - names) for names in left}) > 1
        if not call.answered or is_removed or not ours.files.keys() <= theirs.files.keys():
            return None
        given.append("\n".join([*map(str, case.args), *_texts(Output(case.text, case.files))]))
        expected.append("\n".join(_texts(ours)))
        got.append("\n".join([theirs, *(_readable(theirs.files[name]) for name in ours.files)]))
    style = evidence.decisions[0].example.style
    return near_miss(given, got, expected, bool(style) and Style(*style).in_full)


def _given(case: Any) -> Input:
    if isinstance(case, dict):
        return Input(case["text"], tuple(case["args"]), case["files"])
    return case if isinstance(case, Input) else Input(case)


def _output(answer: Returned, given: Input) -> Output:
    """An answer is the text, or the text and the files that changed. Any other is unreadable."""
    match answer.value:
        case str(text):
            return Output(text, given.files)
        case (str(text), dict(changed)):
            files = {**given.files, **changed}
            return Output(text, dict(filter(_is_named, files.items())))
    return Output(f"{answer}", {})


def _is_named(file: tuple[object, object]) -> bool:
    return isinstance(file[0], str) and isinstance(file[1], str | bytes)


def _is_file(file: tuple[Any, Any]) -> bool:
    is_plain = _is_named(file) and bool(re.fullmatch(r"([^/\\:]+/)*[^/\\:]+", file[0]))
    return is_plain and ".." not in PurePosixPath(file[0]).parts


def _texts(output: Output) -> list[str]:
    return [output, *map(_readable, output.files.values())]


def _readable(content: Content | None) -> str:
    return content.strip("\n") if isinstance(content, str) else repr(content)


def _file_text(name: str, content: Content) -> str:
    return f"In {name}:\n{_readable(content) or NOTHING}"


def _on_one_line(text: str) -> str:
    return "nothing" if text == NOTHING else f"“{one_line(text)}”"
