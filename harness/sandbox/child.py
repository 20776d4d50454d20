"""The student's process: has a task drive the code through the cases that it is sent.

It holds no key and no solver, and the parent believes nothing that it says but the answers.

Each order is a line of JSON: a list that starts with the name of one of `Child.orders`. Each line
sent back holds fields of a Reply, and the last for a case has "end".
"""

import json
import os
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from types import FrameType, ModuleType
from typing import Any, BinaryIO, NoReturn

from harness.model.faults import Error, Fault, Foul, StepLimit
from harness.model.runs import RunOptions
from harness.model.task import Task
from harness.model.values import Json, to_text, untag
from harness.sandbox import refusals, tracebacks
from harness.sandbox.meter import Meter
from harness.sandbox.modules import Modules
from harness.sandbox.setting import LONGEST_LINE, OUT_OF_MEMORY, Setting
from harness.sandbox.surroundings import Surroundings


class Child:
    def __init__(
        self, tasks: Mapping[str, Task], setting: Setting, inbox: BinaryIO, outbox: BinaryIO
    ) -> None:
        self.tasks, self.setting, self.inbox, self.outbox = tasks, setting, inbox, outbox
        self.stage, self.options = setting.stage, RunOptions(0)
        self.answers: list[Json] = []
        self.news: dict[str, Json] = {}  # what else goes with the next line
        self.has_refused = self.has_loaded = self.is_quiet = self.is_running = self.overran = False
        # Bound now, since student code may replace what the modules offer.
        self.decode, self.exit = json.JSONDecoder(object_hook=untag).decode, os._exit
        os.chdir(setting.stage)
        self.surroundings = Surroundings(
            setting.seconds, lambda: self.give_up(Fault.ASLEEP), self.answers
        )
        self.modules = Modules(setting, self.refuse, self.surroundings.imported, self.importing)
        self.meter = Meter(_uncounted_files(setting, tasks), self.overrun)
        if setting.confinement != "trusted":
            readable = [*sys.path, *setting.packages.values(), *setting.readable]
            mimic = setting.confinement == "mimic"
            refusals.watch(readable, self.refuse, lambda: self.modules.in_library, mimic)

    def serve(self) -> NoReturn:
        orders: dict[str, Callable[..., None]] = {
            "part": self.choose_part,
            "source": self.replace_source,
            "load": self.only_load,
            "import": self.only_import,
            "run": self.run,
        }
        self.send(ready=True)
        while line := self.inbox.readline():
            name, *arguments = self.decode(line.decode())
            orders[name](*arguments)
        self.exit(0)

    def choose_part(self, label: str) -> None:
        self.task = self.tasks[label]
        sys.argv[:] = [self.task.entry]

    def replace_source(self, file: str, source: bytes) -> None:
        self.modules.replace(file, source)
        self.has_loaded = False

    def only_load(self, cap: int) -> None:
        self.options = RunOptions(cap)
        self.attempt(0, self.load)

    def only_import(self, name: str) -> None:
        self.options = RunOptions(0, counted=False)
        self.attempt(0, __import__, name)

    def run(self, options: Sequence[Any], cases: Sequence[Sequence[Any]]) -> None:
        self.options = RunOptions(*options)
        self.task.drive_batch(self, cases)

    def attempt(self, seed: int, body: Callable[..., object], *arguments: object) -> bool:
        options, meter, fault = self.options, self.meter, None
        self.surroundings.reset(seed, options.raise_limits)
        self.overran, self.is_running = False, True
        try:
            if options.counted:
                meter.start(options.cap, options.traced)
            try:
                body(*arguments)
            finally:
                meter.stop()
                self.is_running = False
        except StepLimit:
            pass
        except Foul as foul:
            fault, self.news["error"] = Fault.FOUL, vars(Error(foul.label, str(foul)))
        except BaseException as error:
            if tracebacks.out_of_memory(error):
                error.__traceback__ = None  # lets go of the student's locals
                self.give_up(Fault.MEMORY)
            fault, self.news["error"] = Fault.ERROR, vars(self.describe(error))
        self.end(Fault.STEPS if self.overran else fault)
        return not self.overran

    def load(self, as_main: bool = False) -> ModuleType:
        if as_main:  # running it is the case itself, so only compiling counts as loading
            run = self.modules.compile_main(self.task.entry)
            self.loaded()
            return run()
        if not (self.options.reuse_modules and self.has_loaded):
            self.module = self.modules.load(self.task.entry)
        self.loaded()
        return self.module

    def loaded(self) -> None:
        self.news["loading"] = self.meter.lap()
        if not self.has_loaded:
            self.has_loaded = True
            self.send(loaded=True)

    def report(self) -> None:
        self.surroundings.slept = 0.0
        if self.options.counted:
            self.send(steps=self.meter.lap())

    def hear(self) -> Any:
        self.surroundings.slept = 0.0
        self.send(listening=True)
        return self.decode(self.inbox.readline().decode())

    @contextmanager
    def quietly(self) -> Iterator[None]:
        self.is_quiet = True
        try:
            yield
        finally:
            self.is_quiet = False

    def describe(self, error: BaseException) -> Error:
        if isinstance(error, StepLimit | Foul) or tracebacks.out_of_memory(error):
            raise error
        if isinstance(error, PermissionError) or "can't start new thread" in tracebacks.text(error):
            self.refuse("do something that the sandbox does not allow")
        return tracebacks.describe(error, self.stage, self.modules.source_line)

    def overrun(self, frame: FrameType | None) -> None:
        """An exception spares a new process, but only where the student's code cannot catch it."""
        self.overran = True
        catches = threading.current_thread() is not threading.main_thread()
        while frame and not catches:
            code, frame = frame.f_code, frame.f_back
            catches = bool(code.co_exceptiontable) and code.co_filename.startswith(self.stage)
        if catches:
            self.give_up(Fault.STEPS)
        raise StepLimit

    def refuse(self, deed: str) -> None:
        if not self.has_refused and (self.is_running or not self.is_quiet):
            self.has_refused = True
            self.send(refused=deed[:200])

    def importing(self, package: str, has_just_begun: bool) -> None:
        self.send(**{"importing" if has_just_begun else "imported": package})

    def give_up(self, fault: Fault) -> NoReturn:
        """Leave at once, since a bare `except:` would swallow any exception."""
        try:
            self.news["leaving"] = True
            self.end(fault)
        finally:
            self.exit(OUT_OF_MEMORY if fault is Fault.MEMORY else 0)

    def end(self, fault: Fault | None) -> None:
        if (steps := self.meter.lap()) and self.options.counted:
            self.news["steps"] = steps
        if self.options.traced:
            lines, self.meter.lines = self.meter.lines, set()
            inside = len(self.stage) + 1
            self.news["lines"] = [
                (file[inside:].replace(os.sep, "/"), number)
                for file, number in lines
                if file.startswith(self.stage)
            ]
        self.send(end=fault)

    def send(self, **more: object) -> None:
        news, self.news = self.news, {}
        if self.answers:
            news["answers"] = self.answers[:]
            self.answers.clear()
        if self.surroundings.output.unsent:
            news["output"] = self.surroundings.output.take()
        news |= more
        line = to_text(news)
        if len(line) >= LONGEST_LINE:
            line = to_text(news | {"answers": [{"object": "far too large a value"}]})
        self.outbox.write(line.encode() + b"\n")
        self.outbox.flush()


def _uncounted_files(setting: Setting, tasks: Mapping[str, Task]) -> tuple[str, ...]:
    harness = os.path.dirname(os.path.dirname(__file__)) + os.sep
    authors = [os.path.join(setting.folder, name) for name in ("public", "assignment.py")]
    needed = {name for task in tasks.values() for name in task.PACKAGES}
    tools = [place for name, place in setting.packages.items() if name in needed]
    ours = (json.encoder.__file__, json.decoder.__file__, "<frozen i")
    return harness, *authors, *tools, *ours


def keep_only(library: list[str]) -> None:
    """Leave only the standard library importable."""
    sys.path[:] = library
    sys.path_importer_cache.clear()
    standard = {*sys.stdlib_module_names, "__main__"}
    for name in list(sys.modules):
        if name.partition(".")[0] not in standard:
            del sys.modules[name]


def run(tasks: Mapping[str, Task], setting: Setting, library: list[str]) -> NoReturn:
    """Serve over standard input and output, where there is no zygote."""
    inbox, outbox = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nothing, stream)
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (setting.memory_mb << 20,) * 2)
    keep_only(library)
    Child(tasks, setting, inbox, outbox).serve()
