"""The course's self-check. Run it with: python check.py"""

import os
import sys

HERE = os.path.dirname(os.path.realpath(__file__))
LIBRARY = os.path.join(HERE, ".kit", "library")
TOO_OLD = "check.py needs Python 3.11 or later, and this is Python {}.{}. See python.org.\n"
NO_LIBRARY = "The hidden folder .kit is missing. Unpack the whole zip, and work in its folder.\n"

if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.stderr.write(TOO_OLD.format(*sys.version_info))
        sys.exit(2)
    if not os.path.isdir(LIBRARY):
        sys.stderr.write(NO_LIBRARY)
        sys.exit(2)
    sys.path[:] = [LIBRARY] + [path for path in sys.path if os.path.realpath(path) != HERE]

    from pathlib import Path

    from harness.kit.selfcheck import main

    sys.exit(main(Path(HERE)))
