"""The student's process: has a task drive the code through the cases that it is sent.

It holds no key and no solver, and the parent believes nothing that it says but the answers.

Each order is a line of JSON: a list that starts with the order's name. Each line that is
sent back holds fields of a Reply, and the last for a case has "end".
"""

import ast
import errno
import json
import os
import sys
import threading
import traceback
from collections.abc import Callable, Collection, Mapping, Sequence
from types import CodeType, ModuleType
from typing import Any, BinaryIO, NoReturn

from harness.model.faults import Error, Fault, Foul, StepLimit
from harness.model.runs import NO_ERROR, RunOptions
from harness.model.task import Task
from harness.model.values import Json, to_text, untag
from harness.sandbox import refusals, tracebacks
from harness.sandbox.built_ins import BuiltIns
from harness.sandbox.instrument import compile_counted
from harness.sandbox.meter import LineTracer, Meter
from harness.sandbox.modules import Modules
from harness.sandbox.recorder import Recorder
from harness.sandbox.setting import LONGEST_LINE, MOST_IN_A_FILE, OUT_OF_MEMORY, Setting
from harness.sandbox.surroundings import Surroundings
from harness.sandbox.types_seen import TypesSeen
from harness.sandbox.working_folder import WorkingFolder

MOST_LINES_ITEMISED = 30


class Child:
    def __init__(
        self, tasks: Mapping[str, Task], setting: Setting, inbox: BinaryIO, outbox: BinaryIO
    ) -> None:
        self.tasks, self.setting, self.inbox, self.outbox = tasks, setting, inbox, outbox
        self.stage, self.options = setting.stage, RunOptions(0)
        self.brought: Mapping[str, bytes] = {}
        self.answers: list[Json] = []
        self.news: dict[str, Json] = {}  # what else goes with the next line
        self.has_refused = self.has_loaded = self.is_running = False
        self.answered = 0  # how many of `answers` came before the cap was passed
        # Bound now, since student code may replace what the modules offer.
        self.decode, self.exit = json.JSONDecoder(object_hook=untag).decode, os._exit
        self.module = ModuleType("")  # the student's, as it was last loaded
        self.main_thread = threading.get_ident()
        self.folder, self.work = WorkingFolder(setting), setting.work
        self.task = next(iter(tasks.values()))  # until a part is chosen
        self.surroundings = Surroundings(
            setting.seconds, lambda: self.give_up(Fault.ASLEEP), self.answers
        )
        self.meter, self.built_ins = Meter(self.overrun), BuiltIns(setting.stage)
        self.tracer = LineTracer(setting.stage, self.meter.libraries)
        self.recorder, self.types = Recorder(setting.stage), TypesSeen()
        self.modules = Modules(
            setting, self.meter, self.refuse, self.surroundings.imported, self.importing
        )
        refusals.watch(
            [*sys.path, *setting.packages.values(), *setting.readable],
            setting.writable,
            setting.confinement,
            self.refuse,
            self.folder.touch,
            lambda: self.modules.in_library,
        )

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
            if name != "part":
                self.folder.reset(with_code=self.task.KEEPS_FOLDER)
            orders[name](*arguments)
        self.exit(0)

    # Python keeps frames in blocks of 16 KB, and maps a new one each time that a recursion passes
    # the end of the last. This frame needs a block of 1 MB, and leaves half of it for the code.
    serve.__code__ = serve.__code__.replace(co_stacksize=1 << 16)

    def choose_part(self, label: str, brought: Sequence[Sequence[str]]) -> None:
        self.brought = {name: text.encode("latin-1") for name, text in brought}
        self.task = self.tasks[label]
        sys.argv[:] = [self.task.entry]

    def replace_source(self, file: str, source: str, is_base: bool) -> None:
        self.modules.replace(file, source.encode(), is_base)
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
        self.surroundings.is_kept = False
        self.outbox.flush()

    def attempt(self, seed: int, body: Callable[..., object], *arguments: object) -> bool:
        options, meter, fault = self.options, self.meter, None
        if not self.task.KEEPS_FOLDER:
            self.folder.reset(with_code=False)
        self.surroundings.reset(seed, options.raise_limits)
        self.is_running, self.stopped_by = True, NO_ERROR
        try:
            meter.start(options.cap if options.counted else sys.maxsize)
            if options.typed:
                self.types = TypesSeen()
            if options.traced:
                self.tracer.start(self.types.look if options.typed else None)
            if options.recorded:
                self.recorder.start(options.recorded)
            try:
                body(*arguments)
            finally:
                self.stop_counting()
        except StepLimit:
            pass
        except Foul as foul:
            fault, self.news["error"] = Fault.FOUL, vars(Error(foul.label, str(foul)))
        except BaseException as error:
            if tracebacks.out_of_memory(error):
                error.__traceback__ = None  # lets go of the student's locals
                self.give_up(Fault.MEMORY)
            fault, self.news["error"] = Fault.ERROR, vars(self.describe(error))
        self.is_running = False
        self.end(Fault.STEPS if meter.has_run_out else fault)
        return not meter.has_run_out

    def load(self, as_main: bool = False) -> ModuleType:
        options = self.options
        if options.reuse_modules and self.has_loaded and self.modules.is_counted >= options.counted:
            self.loaded()
            return self.module
        self.modules.count(options.counted, self.built_ins if options.itemised else None)
        if as_main:  # running it is the case itself, so only compiling counts as loading
            run = self.modules.compile_main(self.task.entry)
            self.loaded()
            return run()
        self.module = self.modules.load(self.task.entry)
        self.loaded()
        return self.module

    def unload(self) -> None:
        self.modules.unload()

    @property
    def has_written(self) -> bool:
        return self.folder.is_touched

    def start_run(self) -> None:
        self.modules.count(self.options.counted, None)
        self.unload()
        self.surroundings.keep()

    def loaded(self) -> None:
        self.news["loading"] = self.news.get("loading", 0) + self.meter.lap()
        self.built_ins.tally.clear()
        if not self.has_loaded:
            self.has_loaded = True
            self.news["loaded"] = True
            if not self.options.terse:
                self.send()

    def report(self) -> None:
        self.surroundings.slept = 0.0
        if self.options.counted:
            self.news.setdefault("steps", []).append(self.meter.lap())
            if not self.options.terse:
                self.send()

    def hear(self) -> Any:
        self.surroundings.slept = 0.0
        self.send(listening=True)
        self.outbox.flush()
        return self.decode(self.inbox.readline().decode())

    def describe(self, error: BaseException) -> Error:
        if isinstance(error, StepLimit | Foul) or tracebacks.out_of_memory(error):
            raise error
        if isinstance(error, PermissionError) or "can't start new thread" in tracebacks.text(error):
            self.refuse("do something that the sandbox does not allow")
        if isinstance(error, OSError) and error.errno == errno.EFBIG:
            self.give_up(Fault.DISK)
        if self.options.terse:
            return tracebacks.locate(error, self.stage)
        return tracebacks.describe(error, self.stage, self.work, self.modules.source_line)

    def compile(
        self, source: bytes, path: str, rewrite: Callable[[ast.Module], object]
    ) -> CodeType:
        return compile_counted(source, path, self.meter, rewrite=rewrite)

    def stop(self, error: Error) -> NoReturn:
        self.stopped_by = error
        self.meter.run_out()

    def overrun(self) -> None:
        self.answered = len(self.answers)
        if threading.get_ident() != self.main_thread:  # the main one may wait for it for ever
            self.give_up(Fault.STEPS)

    def refuse(self, deed: str) -> None:
        if deed == refusals.READING and self.brought and not self.is_in_students_code():
            return  # a test's library is looking around, and will raise an error if it matters
        if not self.has_refused and self.is_running:  # between cases, it is a library's doing
            self.has_refused = True
            self.send(refused=deed[:200])

    def is_in_students_code(self) -> bool:
        paths = (frame.f_code.co_filename for frame, _ in traceback.walk_stack(sys._getframe()))
        return any(p.startswith(self.stage) and self.own_name(p) not in self.brought for p in paths)

    def importing(self, package: str, has_just_begun: bool) -> None:
        self.send(**{"importing" if has_just_begun else "imported": package})
        self.outbox.flush()

    def give_up(self, fault: Fault | None) -> NoReturn:
        """Leave at once, whatever the code is doing."""
        try:
            self.news["leaving"] = True
            self.stop_counting()
            self.end(fault)
            self.outbox.flush()
        finally:
            self.exit(OUT_OF_MEMORY if fault is Fault.MEMORY else 0)

    def stop_counting(self) -> None:
        if self.options.traced:
            self.tracer.stop()
        if self.options.recorded:
            self.news["trace"] = self.recorder.stop()
        if (steps := self.meter.stop()) and self.options.counted:
            self.news.setdefault("steps", []).append(steps)

    def end(self, fault: Fault | None) -> None:
        if fault is Fault.STEPS:  # code that catches StepLimit may go on to return or raise
            del self.answers[self.answered :]
            self.news["error"] = vars(self.stopped_by)
        if self.options.traced:
            self.news["lines"] = [
                (self.own_name(path), [*counts], [*counts.values()])
                for path, counts in self.tracer.lines.items()
            ]
        if self.options.typed:
            self.news["types"] = self.types.sent()
        if self.options.itemised:
            tally = self.built_ins.tally
            costliest = sorted(tally, key=lambda place: -sum(tally[place]))[:MOST_LINES_ITEMISED]
            self.news["items"] = [(self.own_name(f), n, *tally[f, n]) for f, n in costliest]
        self.send(end=fault)

    def own_name(self, path: str) -> str:
        return tracebacks.path_in(self.stage, path) or tracebacks.path_in(self.work, path)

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
        if not self.options.terse:
            self.outbox.flush()


def keep_only(library: list[str], packages: Collection[str] = ()) -> None:
    """Leave only the standard library importable, and what has been imported of `packages`."""
    sys.path[:] = library
    sys.path_importer_cache.clear()
    standard = {*sys.stdlib_module_names, "__main__", *packages}
    for name in list(sys.modules):
        if name.partition(".")[0] not in standard:
            del sys.modules[name]


def limit_resources(setting: Setting) -> None:
    import resource  # Windows has none

    # macOS ignores RLIMIT_AS, so the parent watches memory too.
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (setting.memory_mb << 20,) * 2)
    resource.setrlimit(resource.RLIMIT_FSIZE, (MOST_IN_A_FILE,) * 2)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))


def run(tasks: Mapping[str, Task], setting: Setting, library: list[str]) -> NoReturn:
    """Serve over standard input and output, where there is no zygote."""
    inbox, outbox = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nothing, stream)
    if sys.platform == "linux":
        limit_resources(setting)
    keep_only(library)
    Child(tasks, setting, inbox, outbox).serve()
