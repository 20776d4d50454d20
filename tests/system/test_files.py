"""Writing a file whole, as Windows is documented to allow it."""

import os
import sys

import pytest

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
