"""Writing a file whole."""

import os
import sys

import pytest
from conftest import needs_posix

from harness.system import files


def test_a_file_that_is_open_on_windows_is_waited_for_and_then_named(monkeypatch, tmp_path):
    path, refusals, really_replace = tmp_path / "marks.csv", [2], os.replace

    def replace_unless_open(draft, target):
        refusals[0] -= 1
        if refusals[0] >= 0:
            raise PermissionError(13, "Access is denied", str(draft))
        really_replace(draft, target)

    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        patch.setattr(os, "replace", replace_unless_open)
        files.write_whole(path, "first")
        refusals[0] = 100
        with pytest.raises(PermissionError, match=r"close it.*marks\.csv"):
            files.write_whole(path, "second")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["first"]


@needs_posix
def test_a_private_file_stays_private(tmp_path):
    path = tmp_path / "tutor-marks.json"
    files.write_whole(path, "old")
    path.chmod(0o600)
    files.write_whole(path, "new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)
