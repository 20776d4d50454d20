"""Writes the profile that confines a process on macOS.

It names folders and never lists them, since a rule that compiles to more than 65,535 bytes is
refused. It only allows, so nothing depends on the order of its rules.
"""

import json
import os
import sys
from collections.abc import Sequence

from harness.sandbox.setting import Setting

RULES = """(version 1) (deny default) (deny process-info*) (deny file-link)
(allow process-info* (target self)) (allow file-read-metadata)
(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.")
    (sysctl-name-prefix "kern.os") (sysctl-name "kern.hostname" "kern.version"))
(allow file-write-data (literal "/dev/null") (subpath "/dev/fd"))"""
SYSTEM = (
    *("/usr/lib", "/System/Library", "/System/Cryptexes", "/private/var/db/timezone"),
    *("/dev/urandom", "/dev/null", "/dev/fd"),
)
# Where Homebrew, MacPorts and Nix keep the libraries that their Pythons are linked with.
SHARED_LIBRARIES = ("/opt/homebrew/Cellar", "/usr/local/Cellar", "/opt/local/lib", "/nix/store")


def profile(setting: Setting, library: Sequence[str]) -> str:
    """`library` is the import path of the standard library alone."""
    # The solver is in one of these, and either can sit inside a folder that is allowed.
    installed = [
        os.path.join(folder, name)
        for folder in library
        for name in ("site-packages", "dist-packages")
    ]
    private = [os.path.realpath(path) for path in (setting.folder, *installed)]

    def allow(path: str, *conditions: str) -> str:
        path = os.path.realpath(path)
        but = [f"(require-not {_subpath(p)})" for p in private if p.startswith(path + os.sep)]
        filters = [_subpath(path), *conditions, *but]
        needed = f"(require-all {' '.join(filters)})" if filters[1:] else filters[0]
        return f"(allow file-read* file-map-executable {needed})"

    whole = [*SYSTEM, *library, setting.stage, *setting.packages.values(), *setting.readable]
    whole += setting.writable
    writing = (
        f"(allow file-write-create file-write-data file-write-unlink (require-all {inside} "
        f"(require-not {inside.replace('subpath', 'literal', 1)}) "
        "(require-not (vnode-type SYMLINK))))"
        for inside in (_subpath(os.path.realpath(folder)) for folder in setting.writable)
    )
    prefixes = sorted({sys.base_prefix, sys.base_exec_prefix})
    linked = [*SHARED_LIBRARIES, *(os.path.join(prefix, "lib") for prefix in prefixes)]
    libraries = (allow(path, r'(regex #"\.(dylib|so)$")') for path in linked)
    return "\n".join([RULES, *map(allow, whole), *libraries, *writing])


def _subpath(path: str) -> str:
    return f"(subpath {json.dumps(path, ensure_ascii=False)})"
