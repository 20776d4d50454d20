"""`killed_grade.py N WORDS…` runs `grade`, and kills it before its Nth rename or removal."""

import os
import signal
import sys

from harness.commands.cli import main

left, parent, home = int(sys.argv.pop(1)), os.getpid(), os.getcwd()


def count(event, args):
    global left
    is_change = event in ("os.rename", "os.remove") and os.getpid() == parent
    if is_change and str(args[0]).startswith(("reports", home)) and os.path.exists(args[0]):
        left -= 1
        if not left:
            os.kill(parent, signal.SIGKILL)


sys.addaudithook(count)
sys.exit(main())
