"""`shorter_search.py MODULE LINE WORDS…` runs `grade` as if that module ended with that line."""

import importlib
import sys

from harness.commands.cli import main

module, line = sys.argv.pop(1), sys.argv.pop(1)
exec(line, vars(importlib.import_module(module)))
sys.exit(main())
