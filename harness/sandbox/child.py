"""The student's process: plays the games that it is sent, and reports the moves.

It holds no key and no solver, and the parent believes nothing that it says but the moves.

Each request is a line of JSON: [case, student_starts, script, seed, most_moves, cap, roomy,
forced]. The `forced` moves are made for the student without asking its code.
Without a script, the opponent's moves are asked for one by one. A game with a cap on steps, or
with no script, is reported as it goes, so that the parent knows where it was if it hangs.
"""

import json
import operator
import os
import reprlib
import sys
import time
from collections.abc import Sequence
from itertools import cycle
from types import ModuleType
from typing import Any, BinaryIO, NoReturn

from harness.model.rules import Foul, Move, Rules, frozen
from harness.sandbox import faults, refusals
from harness.sandbox.meter import Meter
from harness.sandbox.modules import Modules
from harness.sandbox.room import Room
from harness.sandbox.setting import OUT_OF_MEMORY, Setting

LONGEST_MOVE = 10_000


class Child:
    def __init__(self, rules: Rules, setting: Setting, inbox: BinaryIO, outbox: BinaryIO) -> None:
        self.rules, self.setting, self.inbox, self.outbox = rules, setting, inbox, outbox
        self.unsent: list[Move] = []
        self.has_refused = False
        # Bound now, since student code may replace what the modules offer.
        self.encode, self.decode = json.JSONEncoder().encode, json.JSONDecoder().decode
        self.clock, self.exit = time.process_time, os._exit
        harness, encoder = os.path.dirname(os.path.dirname(__file__)), json.encoder.__file__
        self.ours = (harness + os.sep, os.path.join(setting.folder, "public"), encoder, "<frozen i")
        os.chdir(setting.stage)
        readable = [*sys.path, setting.stage, *setting.packages.values(), *setting.readable]
        self.room = Room(setting.seconds, lambda: self.give_up("asleep"))
        self.modules = Modules(setting, self.refuse, self.room.tame_libraries)
        if setting.confinement != "trusted":
            mimic = setting.confinement == "mimic"
            refusals.watch(readable, self.refuse, lambda: self.modules.in_library, mimic)

    def serve(self) -> NoReturn:
        self.send(ready=True)
        while line := self.inbox.readline():
            try:
                self.play(*self.decode(line.decode()))
            except Foul as foul:
                self.send(end="foul", message=str(foul))
            except BaseException as error:
                self.report(error)
        self.exit(0)

    def play(
        self,
        case: Any,
        starts: bool,
        script: Sequence[int] | None,
        seed: int,
        most_moves: int,
        cap: int | None,
        roomy: bool,
        forced: Sequence[Move] = (),
    ) -> None:
        case, room = frozen(case), self.room
        legal_moves, after, calls = self.rules.moves, self.rules.after, self.rules.calls
        meter = Meter(cap, self.ours, lambda: self.give_up("steps")) if cap else None
        live = meter is not None or script is None
        room.new_game(seed, roomy)
        try:
            if meter:
                meter.start()
            student = self.load()
            if live:
                self.send(loaded=meter.lap() if meter else 0)
            began = self.clock()
            seat = self.rules.seat(student, case)
            ask, hear = seat.ask, seat.hear
            position, choice, asked, offsets = self.rules.start(case), 0, 0, cycle(script or ())
            students_turn = starts
            while asked != most_moves and (legal := legal_moves(case, position)):
                if students_turn:
                    move: Any = forced[asked] if asked < len(forced) else ask(position)
                    if type(move) is not int or move not in legal:
                        move = _as_move(move)
                    self.unsent.append(move)
                    asked, room.slept = asked + 1, 0.0
                    if meter:
                        self.send(steps=meter.lap(), seconds=self.clock() - began)
                    if not calls:
                        if move not in legal:
                            break
                        choice = legal.index(move)
                elif script is None:
                    self.send(reply=True)
                    move = self.decode(self.inbox.readline().decode())
                    if move is None:
                        break
                else:
                    move = legal[(next(offsets) + choice) % len(legal)]
                hear(move)
                position = after(case, position, move)
                students_turn = not students_turn
        finally:
            if meter:
                meter.stop()
        self.send(end="done")

    def load(self) -> ModuleType:
        student = self.modules.load()
        for name in self.setting.defines:
            if not hasattr(student, name):
                raise NameError(f"{self.setting.entry} does not define {name}")
        return student

    def report(self, error: BaseException) -> None:
        if faults.out_of_memory(error):
            error.__traceback__ = None  # lets go of the student's locals
            self.give_up("memory")
        message, trace = faults.describe(error, self.setting.stage)
        if isinstance(error, PermissionError) or "can't start new thread" in message:
            self.refuse("do something that the sandbox does not allow")
        self.send(end="error", message=message, traceback=trace)

    def refuse(self, deed: str) -> None:
        if not self.has_refused:
            self.has_refused = True
            self.send(refused=deed[:200])

    def give_up(self, why: str) -> NoReturn:
        """Leave at once, since a bare `except:` would swallow any exception."""
        try:
            self.send(end=why)
        finally:
            self.exit(OUT_OF_MEMORY if why == "memory" else 0)

    def send(self, **news: object) -> None:
        if self.unsent:
            news["moves"], self.unsent = self.unsent, []
        if self.room.output.unsent:
            news["output"] = self.room.output.take()
        self.outbox.write(self.encode(news).encode() + b"\n")
        self.outbox.flush()


def keep_only(library: list[str]) -> None:
    """Leave only the standard library importable."""
    sys.path[:] = library
    sys.path_importer_cache.clear()
    standard = {*sys.stdlib_module_names, "__main__"}
    for name in list(sys.modules):
        if name.partition(".")[0] not in standard:
            del sys.modules[name]


def run(rules: Rules, setting: Setting, library: list[str]) -> NoReturn:
    """Serve over standard input and output, where there is no zygote."""
    inbox, outbox = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nothing, stream)
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (setting.memory_mb << 20,) * 2)
    keep_only(library)
    Child(rules, setting, inbox, outbox).serve()


def _as_move(value: Any) -> Move:
    if type(value) is str and len(value) <= LONGEST_MOVE:
        return value
    if type(value).__name__ not in ("bool", "bool_") and hasattr(type(value), "__index__"):
        try:
            number = int(operator.index(value))  # a numpy integer, say
        except TypeError:
            pass
        else:
            if abs(number) < 2**63:
                return number
            raise Foul("Your code returned a number far too large to be a move.")
    raise Foul(f"Your code returned {reprlib.repr(value)}, a {type(value).__name__}, not a move.")
