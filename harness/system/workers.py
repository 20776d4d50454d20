"""Shares work among processes, and leaves none of them behind however the run ends."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import AbstractContextManager, ExitStack
from itertools import islice
from typing import Any, TypeVar

import psutil

from harness.model.errors import UserError

Item = TypeVar("Item")
Done = TypeVar("Done")
WorkerContext = Callable[[], AbstractContextManager[Callable[[Item], Done]]]

_work: Callable[[int], Any]  # set in each worker: the executor has no other place for its state


def each(
    worker_context: WorkerContext[Item, Done], items: Sequence[Item], jobs: int
) -> Generator[Done, None, None]:
    """Apply the function that `worker_context()` provides to each item, in any order.

    Workers are forked, so they share `worker_context` and `items`, and only results are pickled.
    """
    jobs = min(jobs, len(items))
    if jobs < 2 or "fork" not in multiprocessing.get_all_start_methods():
        with worker_context() as work:
            yield from map(work, items)
        return
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(
        jobs, multiprocessing.get_context("fork"), _start, (worker_context, items)
    )
    todo = iter(range(len(items)))
    running: set[Future[Done]] = set()
    try:
        while running := running | {
            pool.submit(_do, n) for n in islice(todo, 3 * jobs - len(running))
        }:
            done, running = wait(running, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in done)
    except BrokenExecutor:
        raise UserError(
            "One of the marker's processes was killed, perhaps for lack of memory. Run the command "
            "again to go on, with fewer --jobs if it happens twice."
        ) from None
    finally:
        workers = set(multiprocessing.active_children()) - others
        for worker in workers:
            worker.terminate()
        pool.shutdown(cancel_futures=True)


def _start(worker_context: WorkerContext[Item, Done], items: Sequence[Item]) -> None:
    global _work
    stack = ExitStack()

    def leave(number: int, frame: object) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        try:
            stack.close()
            for child in psutil.Process().children():  # such as one that is reading a PDF
                child.kill()
        finally:
            os._exit(0)

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            signal.pthread_kill(main, signal.SIGTERM)

    main = threading.get_ident()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, leave)
    threading.Thread(target=follow_parent, daemon=True).start()
    work = stack.enter_context(worker_context())
    _work = lambda number: work(items[number])  # noqa: E731


def _do(number: int) -> Any:
    return _work(number)
