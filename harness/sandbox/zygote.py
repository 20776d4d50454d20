"""A clean interpreter that forks one child at a time, on orders from standard input.

It never reads a submission, so no child inherits a classmate's code. When its parent goes away
for any reason, it ends its child and itself.
"""

import gc
import os
import signal
import socket
import sys
from collections.abc import Callable, Mapping
from typing import NoReturn

from harness.model.task import Task
from harness.sandbox.child import Child, keep_only, limit_resources
from harness.sandbox.setting import UNCONFINED, Setting


def run(tasks: Mapping[str, Task], setting: Setting, library: list[str]) -> None:
    needed = {name for task in tasks.values() for name in task.PACKAGES} & setting.packages.keys()
    sys.path[:0] = [*library, *{os.path.dirname(setting.packages[name]) for name in needed}]
    for task in tasks.values():
        task.warm_up(setting.work)
    confine = _confiner(setting, library)
    keep_only(library, needed)
    orders = socket.socket(fileno=0)
    gc.freeze()  # so that a child's collections don't copy the pages that it shares
    while pipes := socket.recv_fds(orders, 1, 2)[1]:
        pid = os.fork()
        if pid == 0:
            orders.detach()
            _become_child(tasks, setting, confine, *pipes)
        for pipe in pipes:
            os.close(pipe)
        try:
            orders.sendall(pid.to_bytes(4))
            if not orders.recv(1):
                return
        finally:
            os.kill(pid, signal.SIGKILL)  # not yet reaped, so the id is still the child's
            status = os.waitpid(pid, 0)[1]
        orders.sendall(os.waitstatus_to_exitcode(status).to_bytes(4, signed=True))


def _confiner(setting: Setting, library: list[str]) -> Callable[[], None]:
    if setting.confinement in UNCONFINED:
        return lambda: None
    from harness.sandbox.confine import for_zygote  # it needs ctypes, which a student may lack

    return for_zygote(setting, library)


def _become_child(
    tasks: Mapping[str, Task],
    setting: Setting,
    confine: Callable[[], None],
    inbox: int,
    outbox: int,
) -> NoReturn:
    try:
        nothing = os.open(os.devnull, os.O_RDWR)
        low, high = sorted((inbox, outbox))
        os.dup2(nothing, 0)
        os.dup2(nothing, 1)
        for gap in ((3, low), (low + 1, high), (high + 1, 256)):
            os.closerange(*gap)
        limit_resources(setting)
        confine()
        child = Child(tasks, setting, os.fdopen(inbox, "rb"), os.fdopen(outbox, "wb"))
        os.dup2(1, 2)  # until now, a failure could be told to the parent
        child.serve()
    except Exception as error:
        os.write(2, str(error).encode())
    finally:
        os._exit(1)
