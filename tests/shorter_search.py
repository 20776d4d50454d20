"""`shorter_search.py LINE WORDS…` runs `grade` as if mender.py ended with that line."""

import sys

from harness.commands.cli import main
from harness.judge.mends import mender

exec(sys.argv.pop(1), vars(mender))
sys.exit(main())
