"""The lecture game. For staff only, since it plays optimally and shows the table."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
