"""In the student's process: the folder in which each case starts, and one for temporary files.

The parent empties both once the process has ended, so no student's files reach another's code.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from harness.sandbox.refusals import within
from harness.sandbox.setting import Setting
from harness.system.folders import empty


class WorkingFolder:
    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self.is_touched = True  # since it was last laid out
        if setting.confinement != "trusted":
            os.chmod, os.utime = self._skipped(os.chmod), self._skipped(os.utime)

    def touch(self) -> None:
        self.is_touched = True

    def reset(self, with_code: bool) -> None:
        """Leave only copies of what the code may open by a relative name, such as its data."""
        if not self.is_touched:
            return
        stage, work = Path(self._setting.stage), Path(self._setting.work)
        os.chdir(work)
        for folder in self._setting.writable:
            with suppress(OSError):  # Windows cannot remove a file that is still open
                empty(folder)
        for folder, _, names in os.walk(stage):
            is_top = folder == self._setting.stage
            for name in names:
                data = Path(folder, name).read_bytes()
                # A program is told that it lies in this folder, so one that asks must be there.
                if with_code or not (is_top and name.endswith(".py")) or b"__file__" in data:
                    copy = work / Path(folder, name).relative_to(stage)
                    os.makedirs(copy.parent, exist_ok=True)
                    copy.write_bytes(data)
        self.is_touched = False

    def _skipped(self, change: Callable[..., None]) -> Any:
        """The kernel cannot keep these to one folder, so it refuses them. shutil.copy needs them
        to succeed, so inside the folder they only check that the file is there."""

        def skip(path: Any, *arguments: Any, **options: Any) -> None:
            if isinstance(path, int) or within(self._setting.writable)(path):
                os.stat(path)
            else:
                change(path, *arguments, **options)

        return skip
