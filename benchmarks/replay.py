"""Calls a file's functions in plain Python, with none of the marker's code.

`replay.py FILE` reads a pickled list of (function, arguments, expected), and prints the name of
each function that gets one wrong. It confines only time and memory, so it is for code that is
known to be harmless.
"""

import os
import pickle
import resource
import signal
import sys
from pathlib import Path

SECONDS_A_CALL = 0.5  # a right answer takes microseconds


def give_up(*_: object) -> None:
    raise TimeoutError


def main(file: str) -> None:
    calls = pickle.load(sys.stdin.buffer)
    report = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDWR), 1)
    resource.setrlimit(resource.RLIMIT_AS, (1 << 29, 1 << 29))
    signal.signal(signal.SIGVTALRM, give_up)
    faulty, code = set(), None
    for function, arguments, expected in calls:
        if function in faulty:
            continue
        signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS_A_CALL, SECONDS_A_CALL)
        try:
            code = code or compile(Path(file).read_bytes(), file, "exec")
            exec(code, names := {"__name__": "attempt"})
            got = names[function](*arguments)
            right = got == expected and isinstance(got, bool) == isinstance(expected, bool)
        except (Exception, SystemExit):
            right = False
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        if not right:
            faulty.add(function)
    print(*faulty, file=report, flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
