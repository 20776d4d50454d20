"""Where an author's cases come from: a list, a generator function or a Hypothesis strategy."""

import signal
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import islice
from random import Random
from typing import Any

from harness.model.errors import AuthorError

MOST_LISTED = 100_000  # cases from an iterator, which may be endless
MOST_DRAWN = 120_000  # characters from a strategy: Hypothesis takes about two seconds over them
PATIENCE = 10  # processor seconds for one case from a generator


class _Enough(BaseException):
    """Not an Exception, which Hypothesis would take for a failing test."""


def is_strategy(cases: object) -> bool:
    return any(kind.__name__ == "SearchStrategy" for kind in type(cases).__mro__)


def is_generator(cases: object) -> bool:
    return callable(cases) and not is_strategy(cases)


def checked(cases: Any) -> Any:
    """An iterator, such as zip(…), becomes a list, since the cases may be needed again."""
    if cases is ...:
        raise AuthorError(
            "the cases are not filled in. In place of the dots, give a list of cases, a generator "
            "function (rng, size) or a Hypothesis strategy."
        )
    if is_strategy(cases) or callable(cases):
        return cases
    if not isinstance(cases, Iterable) or isinstance(cases, str | bytes | Mapping):
        raise AuthorError(
            f"the cases are {cases!r:.60}. Give a list of cases, a generator function (rng, size) "
            "or a Hypothesis strategy."
        )
    if isinstance(cases, set | frozenset):
        return sorted(cases, key=repr)  # a set's own order differs from run to run
    if isinstance(cases, list | tuple):
        return cases
    if len(listed := list(islice(cases, MOST_LISTED + 1))) > MOST_LISTED:
        raise AuthorError(
            f"there are over {MOST_LISTED:,} cases. Give the generator function itself, without "
            "calling it, or a shorter list."
        )
    return listed


def asked(cases: Callable[[Random, int], Any], rng: Random, size: int) -> Iterable[Any]:
    """What a generator function gives for one size: a list, or an iterator."""
    with blamed(cases, size):
        offered = cases(rng, size)
    if offered is None or isinstance(offered, list | range):
        return offered or []
    if not isinstance(offered, Iterable) or isinstance(offered, str | tuple):
        raise AuthorError(
            f"the generator of cases returned {offered!r:.80}. Yield each case.", cases
        )

    def each(items: Iterator[Any]) -> Iterator[Any]:
        while True:
            with blamed(cases, size):
                if not (taken := list(islice(items, 1))):
                    return
            yield taken[0]

    return each(iter(offered))


@contextmanager
def blamed(cases: object, size: int, patience: float = PATIENCE) -> Iterator[None]:
    def give_up(*_: object) -> None:
        raise TimeoutError(f"no case came in {patience} seconds")

    can_time = (
        hasattr(signal, "SIGVTALRM") and threading.current_thread() is threading.main_thread()
    )
    if can_time:
        usual = signal.signal(signal.SIGVTALRM, give_up)
        signal.setitimer(signal.ITIMER_VIRTUAL, patience)
    try:
        yield
    except Exception as error:
        raise AuthorError(
            f"the generator of cases, called as (rng, size) with size {size}, fails with "
            f"{type(error).__name__}: {str(error).rstrip('.')}. If there is no case of that size, "
            "have it return without yielding one.",
            cases,
        ) from error
    finally:
        if can_time:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            signal.signal(signal.SIGVTALRM, usual)


def examples(strategy: Any, rng: Random, count: int) -> list[Any]:
    """They depend on `rng` alone. Long cases are fewer."""
    from hypothesis import HealthCheck, Phase, given, seed, settings

    found, length = [], 0

    @seed(rng.getrandbits(64))
    @settings(
        max_examples=count,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(strategy)
    def collect(case: Any) -> None:
        nonlocal length
        found.append(case)
        if (length := length + len(repr(case))) > MOST_DRAWN:
            raise _Enough

    with hypothesis_alone(), suppress(_Enough):
        collect()
    return found


@contextmanager
def hypothesis_alone() -> Iterator[None]:
    """Keeps Hypothesis from depending on this process, and from leaving files behind."""
    from unittest.mock import patch

    from hypothesis.configuration import set_hypothesis_home_dir
    from hypothesis.internal.cache import LRUCache
    from hypothesis.internal.conjecture import providers
    from hypothesis.internal.constants_ast import Constants

    # Hypothesis borrows constants from whichever modules happen to be loaded, which differs
    # between commands, and has no setting to stop that. `patch` raises if these names ever go.
    with (
        patch.object(providers, "_get_local_constants", Constants),
        patch.object(providers, "CONSTANTS_CACHE", LRUCache(1024)),
        tempfile.TemporaryDirectory() as caches,  # or it would keep them in the working folder
    ):
        set_hypothesis_home_dir(caches)
        try:
            yield
        finally:
            set_hypothesis_home_dir(None)
