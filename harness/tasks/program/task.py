"""Sets a program's cases, and judges and retells what it prints and the files that it leaves."""

import ast
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from pathlib import PurePosixPath
from statistics import mode
from typing import Any, ClassVar

from harness.model.errors import AuthorError
from harness.model.evidence import Evidence
from harness.model.records import Cause
from harness.model.task import STAFF, Child, SuiteContext, Wording
from harness.model.values import Json, show
from harness.model.words import brief, one_line
from harness.tasks.compared.answers import Returned
from harness.tasks.compared.comparison import Call, Example, as_quality, short_of
from harness.tasks.compared.task import Compared
from harness.tasks.program.driver import TOO_LARGE, Content, Shell
from harness.tasks.program.near_miss import CAUSES, near_miss
from harness.tasks.program.output import Style, same_text, style_of

NOTHING = "(nothing)"
IN_A_COPY = """\
import pathlib, shutil, subprocess, sys, tempfile
folder = pathlib.Path(tempfile.mkdtemp())  # a copy of your folder, so that your files are safe
shutil.copytree(".", folder, ignore=shutil.ignore_patterns(".*", "venv"), dirs_exist_ok=True)"""


@dataclass(frozen=True)
class Input:
    """What a program is given: its standard input, its arguments and files in its folder."""

    text: str = ""
    args: Sequence[object] = ()
    files: Mapping[str, Content] = field(default_factory=dict)


NO_INPUT = Input()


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

    def style(self, examples: Sequence[Example], context: SuiteContext) -> Json:
        texts = [text for each in examples for text in _texts(_output(each.decoded[1][0]))]
        style = style_of(texts, context.model_code[self.file].decode(errors="replace"))
        is_the_work = all(map(_is_echo, examples))  # since its words are those of the input
        return [*style._replace(has_layout=style.has_layout or is_the_work)]

    def is_idle(self, arguments: tuple[Any, ...], due: Returned) -> bool:
        return isinstance(due.value, str) and not due.value.strip()

    def fixed_answer(self, cases: Sequence[Any]) -> str:
        return f"print({mode(str(_output(case.decoded[1][0])) for case in cases)!r})\n"

    def stubs(self, examples: Sequence[Example], model: str) -> list[str]:
        echo = "print(open(0).read())"
        if self.check:
            return [echo, self.fixed_answer(examples)]
        return [echo] if any(map(_is_echo, examples)) else []

    def check_key(self, case: Any, key: Sequence[Returned]) -> None:
        if TOO_LARGE in _output(key[0]).files.values():
            raise AuthorError("the model answer leaves over 2 MB of files. Set smaller cases.")

    def drive(self, child: Child, *sent: Any) -> None:
        given = _given(sent[0])
        Shell(child).run(given.text, [*map(str, given.args)], given.files)

    def quality(self, got: Returned, expected: Returned, asked: Any) -> float:
        theirs, ours = (_output(answer, _given(asked)) for answer in (got, expected))
        style = self._style(expected)
        if self.check:
            quality = as_quality(self.check(asked, theirs, ours))
            if theirs.were_files_read:  # they are the checker's to judge
                return quality
        else:
            quality = same_text(theirs, ours, style)
        return 0 if _wrong_file(theirs, ours, _given(asked), style) else quality

    def _style(self, expected: Returned) -> Style:
        """Until the whole suite is known, each answer of the model's speaks for itself."""
        style = Style(*expected.style or style_of(_texts(_output(expected))))
        return (
            style if self.layout is None else style._replace(has_layout=self.layout, has_rows=False)
        )

    def questions(self, case: Any) -> list[str]:
        given = _given(case)
        lines = [f"python {shlex.join([self.entry, *map(str, given.args)])}"] * bool(given.args)
        lines += [_file_text(name, content) for name, content in given.files.items()]
        if text := given.text.strip("\n"):
            lines.append(f"Typed:\n{text}" if lines else text)
        return ["\n".join(lines) or NOTHING]

    def text(self, answer: Returned) -> str:
        output = _output(answer)
        files = (_file_text(name, content) for name, content in output.files.items())
        return "\n".join([output.strip("\n"), *files]).strip("\n") or NOTHING

    def place(self, question: str) -> str:
        return f"With the input {_on_one_line(question)}"

    def mismatch(
        self, question: str, got: Returned, expected: Returned, asked: Any, quality: float
    ) -> str:
        given, place = _given(asked), self.place(brief(question))
        theirs, ours = _output(got, given), _output(expected, given)
        left: Content | None = theirs
        due: Content | None = ours
        did = "printed {}"
        if name := _wrong_file(theirs, ours, given, self._style(expected)):
            left, due = theirs.files.get(name), ours.files.get(name)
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
        lines, where = ["import subprocess, sys"], ""
        if given.files or given.args:
            lines, where = [IN_A_COPY], ", cwd=folder"
        for name, content in given.files.items():
            if "/" in name:
                lines.append(f"(folder / {name!r}).parent.mkdir(parents=True, exist_ok=True)")
            data = content.encode() if isinstance(content, str) else content
            lines.append(f"(folder / {name!r}).write_bytes({data!r})")
        lines += [
            f"typed = {show(given.text)}\ncommand = {command}",
            f"run = subprocess.run(command, input=typed, capture_output=True, text=True{where})",
            "print(run.stdout + run.stderr)",
        ]
        return "\n".join(lines + ['print("The files that it left are in", folder)'] * bool(where))


def presentation(evidence: Evidence[Call]) -> Cause | None:
    """A diagnoser, for output that differs only in how it is presented."""
    given, got, expected = [], [], []
    for call in evidence.decisions:
        case = _given(call.case)
        ours, theirs = _output(call.expected), _output(call.got)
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


def _output(answer: Returned, given: Input = NO_INPUT) -> Output:
    """An answer is the text, or the text and the files that changed. Any other is unreadable."""
    match answer.value:
        case str(text):
            return Output(text, given.files)
        case (str(text), dict(changed)):
            files = {**given.files, **changed}
            return Output(text, dict(filter(_is_named, files.items())))
    return Output(f"{answer}", {})


def _wrong_file(theirs: Output, ours: Output, given: Input, style: Style) -> str | None:
    """The first that is not as the model answer leaves it. Further files cost nothing."""
    for name in sorted({*ours.files, *given.files}):
        left, due = theirs.files.get(name), ours.files.get(name)
        if isinstance(left, str) and isinstance(due, str):
            if not same_text(left, due, style):
                return name
        elif left != due:
            return name
    return None


def _is_echo(example: Example) -> bool:
    """Whether the model answer prints just the words that are typed, and leaves no file."""
    case, (due,) = example.decoded
    return isinstance(due.value, str) and due.value.split() == _given(case).text.split()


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
