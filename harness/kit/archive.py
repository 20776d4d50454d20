"""Writes a zip that is the same for the same files, and replaces only an earlier one like it."""

import io
import stat
import zipfile
from collections.abc import Mapping
from pathlib import Path

from harness.model.errors import UserError
from harness.system.files import write_whole


def check_target(path: Path, kind: str) -> None:
    """So that a slip neither destroys a download nor puts a marking key where the kit was."""
    if path.suffix.lower() != ".zip":
        raise UserError(f"{path} is not the name of a zip. Give one that ends in .zip.")
    if path.exists():
        try:
            with zipfile.ZipFile(path) as old:
                replaceable = old.comment == kind.encode()
        except (OSError, zipfile.BadZipFile):
            replaceable = path.is_file() and not path.stat().st_size
        if not replaceable:
            raise UserError(f"{path} exists and is not a {kind}. Remove it, or give another name.")


def write_zip(path: Path, kind: str, files: Mapping[str, bytes]) -> None:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.comment = kind.encode()
        for name, data in sorted(files.items()):
            info = zipfile.ZipInfo(name)
            info.create_system = 3  # Unix, so that the modes count wherever the zip is built
            info.external_attr = (stat.S_IFREG | (0o755 if data[:2] == b"#!" else 0o644)) << 16
            archive.writestr(info, data, zipfile.ZIP_DEFLATED)
    write_whole(path, file.getvalue())
