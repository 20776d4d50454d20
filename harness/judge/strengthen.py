"""Finds cases that run every statement of the model answer and tell it from its mutants.

Most mutants that pass a thousand cases are right, so they get only a short search. The long one is
for a statement that has not run, and for a comparison that has not met its boundary.

The budget is in estimated microseconds and not on a clock, so one seed always gives one result.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import count

from harness.judge.mutants import ModelCode, Mutant, MutantRunner
from harness.judge.source import Source
from harness.model.audit import Audit
from harness.model.faults import Fault
from harness.model.groups import grouped
from harness.model.runs import Case, RunOptions, faulty
from harness.model.task import MoreCases
from harness.sandbox.process import Launcher
from harness.sandbox.session import Session, open_session

# The long and the short search, for each of the config's `moves`. 4,000 allow 5.6 and 0.8 seconds.
LONG, SHORT = 1400, 200
ALONE = 1_000_000  # for trying mutants one by one on the suite's own cases, before teams are used
KNOWN = 3_000_000  # for all that is tried on the suite's own cases
PER_RESTART = 400_000
MOST_SECONDS = 20  # for a model whose work is inside built-ins, where no estimate sees it
TRACING_SLOWS = 4
SLOWER = 10  # times the model's steps; a mutant that takes more is taken never to end
FEW = 20  # cases; a longer batch is answered all at once
MOST_REFUSED = 3  # failing cases in one batch that may prove unfit to keep


def strengthen(
    source: Source, launcher: Launcher, moves: int, cases: Sequence[Case], more: MoreCases
) -> tuple[list[Case], Audit]:
    """The cases, old or new, that first ran a statement, met a boundary or caught a mutant."""
    code = ModelCode(source.under({}))
    with open_session(launcher, source.assignment, source.part.label, source.code.files) as session:
        search = _Search(code, session, more)
        search.try_known(cases)
        search.try_new(LONG * moves, SHORT * moves)
    survivors = [code.diff(mutant) for mutant in code.mutants if mutant in search.alive]
    tried = sum(mutant.place not in search.unreached for mutant in code.mutants)
    unrun = grouped((trap.place, code.piece(trap)) for trap in search.unsprung())
    unreached, pieces = sorted([*search.unreached, *unrun]), {at: {*unrun[at]} for at in unrun}
    return list(search.kept), Audit([*code.statements], unreached, tried, survivors, pieces)


def _growing(cases: Sequence[Case]) -> Iterator[list[Case]]:
    """Most mutants fail at once, so the first batches are short. Each has cases of any size."""
    done = 0
    for power in count(1):
        if not (batch := cases[done : done + 4**power]):
            return
        done += len(batch)
        yield sorted(batch, key=lambda case: (case.size, case.model_steps))


class _Search:
    def __init__(self, code: ModelCode, session: Session, more: MoreCases) -> None:
        self.code, self.session, self.more = code, session, more
        self.runner = MutantRunner(code, session)
        self.unreached = list(code.statements)
        # The mutants and probes that have not failed. Each joins once its statement has run.
        self.alive: list[Mutant] = []
        self.unmet: list[Mutant] = []
        self.kept: dict[Case, None] = {}
        self.known: set[Case] = set()  # in the suite already
        self.spent = 0.0
        self.cost = lru_cache(maxsize=1)(more.cost)  # one batch is run many times

    def try_known(self, cases: Sequence[Case]) -> None:
        self.known = set(cases)
        for batch in _growing(cases):
            self._trace(batch)
            for group in (self.alive, self.unmet) if self.spent < KNOWN else ():
                teams = [[each] for each in group] if self.spent < ALONE else self._teams(group)
                self._try(teams, batch)
        # A piece that is not run stops the assignment, so neither a team nor the budget decides it.
        for trap in self.unsprung():
            if failed := faulty(self.runner.run([trap], cases, self.more.options)):
                self._keep(failed[0].case)
                self.unmet.remove(trap)

    def unsprung(self) -> list[Mutant]:
        return [trap for trap in self.code.traps if trap in self.unmet]

    def try_new(self, long: int, short: int) -> None:
        must_grow = bool(self.unreached or self.unsprung())
        batches = self.more.batches(self.session, self.code.constants, must_grow)
        self.spent, until = 0, float(short)
        while self.spent < long and self.session.spent() < MOST_SECONDS:
            doubtful = {each.place for each in (*self.alive, *self.code.traps)}
            probes = [probe for probe in self.unmet if probe.place in doubtful]
            mutants = self.alive if self.spent < until else []
            self.runner.restore()
            if not (self.unreached or probes or mutants) or not (drawn := next(batches, None)):
                return
            (batch, drawing), known = drawn, len(self.kept)
            self.spent += drawing + self.cost(tuple(batch))
            if self._trace(batch):
                until = self.spent + short
            self._try(self._teams(probes) + self._teams(mutants), batch)
            self._try([[each] for each in self.alive], [*self.kept][known:])

    def _trace(self, batch: Sequence[Case]) -> bool:
        """Whether it runs a statement that had not run."""
        if not batch or not (before := self.unreached):
            return False
        self.runner.restore()
        probes = [*self.code.probes, *self.code.traps]
        self.spent += TRACING_SLOWS * self.cost(tuple(batch))
        options = replace(self.more.options, traced=True)
        for case, reply in zip(batch, self.session.ask(batch, options), strict=False):
            if (new := self.code.reached(reply.lines, self.unreached)) and self._keep(case):
                self.unreached = [place for place in self.unreached if place not in new]
                self.alive += [each for each in self.code.mutants if each.place in new]
                self.unmet += [each for each in probes if each.place in new]
        return self.unreached != before

    def _teams(self, mutants: Sequence[Mutant]) -> list[list[Mutant]]:
        """A mutant that has survived so far nearly always passes, so several are run as one.

        One may hide another's fault, so the teams differ from batch to batch.
        """
        teams: list[list[Mutant]] = []
        for mutant in self.more.rng.sample(mutants, len(mutants)):
            if team := next((t for t in teams if not any(map(mutant.clashes, t))), None):
                team.append(mutant)
            else:
                teams.append([mutant])
        return teams

    def _try(self, teams: list[list[Mutant]], batch: Sequence[Case]) -> None:
        if not batch or not teams:
            return
        cap = SLOWER * (max(case.model_steps for case in batch) + 10) + 2 * self.more.loading
        options = replace(self.more.options, cap=cap, raise_limits=False, terse=len(batch) > FEW)
        cost = self.cost(tuple(batch))
        for team in teams:
            if self.session.spent() > MOST_SECONDS:
                return
            runs = self.runner.run(team, batch, options)
            self.spent += cost + PER_RESTART * (runs[-1].fatal and runs[-1].fault != Fault.STEPS)
            failed = [run.case for run in faulty(runs)]
            if len(team) > 1:
                self._try([team[::2], team[1::2]], failed[:FEW])
            elif self.kept.keys() & failed or any(map(self._keep, failed[:MOST_REFUSED])):
                (self.alive if team[0] in self.alive else self.unmet).remove(team[0])

    def _keep(self, case: Case) -> bool:
        is_new = case not in self.known and case not in self.kept
        if not is_new or (self.more.is_fit(case) and not self._turns_on_rounding(case)):
            self.kept[case] = None
        return case in self.kept

    def _turns_on_rounding(self, case: Case) -> bool:
        """At a boundary, right code that orders its arithmetic differently may answer otherwise."""
        options = RunOptions(SLOWER**2 * (case.model_steps + self.more.loading + 10))
        self.spent += SLOWER * self.more.cost([case])
        runs = (self.runner.run([each], [case], options)[0] for each in self.code.nudged)
        return any(run.fault and run.reply.loaded and not run.overran for run in runs)
