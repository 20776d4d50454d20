"""In the student's process: the folder in which each case starts, and one for temporary files.

The parent empties both once the process has ended, so no student's files reach another's code.
"""

import os
from collections.abc import Callable
from contextlib import suppress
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
        stage, work = self._setting.stage, self._setting.work  # pathlib is slow in a new process
        os.chdir(work)
        for folder in self._setting.writable:
            with suppress(OSError):  # Windows cannot remove a file that is still open
                empty(folder)
        for folder, _, names in os.walk(stage):
            target = work + folder.removeprefix(stage)
            for name in names:
                with open(os.path.join(folder, name), "rb", buffering=0) as file:
                    data = file.read()
                is_module = folder == stage and name.endswith(".py")
                # A program is told that it lies in this folder, so one that asks must be there.
                if with_code or not is_module or b"__file__" in data:
                    os.makedirs(target, exist_ok=True)
                    with open(os.path.join(target, name), "wb") as copy:
                        copy.write(data)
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
