"""Confines a process with the operating system's own means, needing no privilege.

`for_zygote` does the slow part once. It returns the rest, which each forked child does.
"""

import ctypes
import errno
import glob
import os
import sys
from collections.abc import Callable

from harness.sandbox.seatbelt import profile
from harness.sandbox.setting import Setting

NOBODY = 65534
LIBRARY_FOLDERS = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib")

Confiner = Callable[[], None]


def for_zygote(setting: Setting, library: list[str]) -> Confiner:
    """`library` is the import path of the standard library alone."""
    if sys.platform == "darwin":
        return _seatbelt(setting, library)
    from harness.sandbox.syscalls import compile_filter

    load_filter = compile_filter()
    if setting.confinement == "account":
        return _account(setting, load_filter)
    _apply_landlock(setting, library)
    return load_filter


def _python_files(setting: Setting, library: list[str]) -> list[str]:
    """Entry by entry, since site-packages holds the solver and can sit inside the library."""
    paths = [setting.stage, *setting.packages.values(), *setting.readable]
    for folder in filter(os.path.isdir, library):
        names = set(os.listdir(folder)) - {"site-packages", "dist-packages"}
        paths += [os.path.join(folder, name) for name in names]
    for prefix in {sys.base_prefix, sys.base_exec_prefix}:
        for pattern in ("*.so*", "python*.zip"):
            paths += glob.glob(os.path.join(glob.escape(prefix), "lib", pattern))
    return paths


def _apply_landlock(setting: Setting, library: list[str]) -> None:
    from landlock import FSAccess, Ruleset

    paths = [*_python_files(setting, library), "/etc/ld.so.cache", "/etc/localtime", "/dev/urandom"]
    for folder in set(map(os.path.realpath, LIBRARY_FOLDERS)):
        for pattern in ("*.so*", "*-linux-*/*.so*", "*-linux-*/gconv", "locale"):
            paths += glob.glob(os.path.join(folder, pattern))
    rules = Ruleset()
    for path in filter(os.path.exists, paths):
        listing = FSAccess.READ_DIR if os.path.isdir(path) else 0
        rules.allow(path, rules=FSAccess.READ_FILE | listing)
    # Imports list these folders. That shows the names beneath them, and no contents.
    rules.allow(*filter(os.path.isdir, library), rules=FSAccess.READ_DIR)
    rules.allow(os.devnull, rules=FSAccess.READ_FILE | FSAccess.WRITE_FILE)
    plain = FSAccess.READ_FILE | FSAccess.WRITE_FILE | FSAccess.TRUNCATE | FSAccess.READ_DIR
    plain |= FSAccess.MAKE_REG | FSAccess.MAKE_DIR | FSAccess.REMOVE_FILE | FSAccess.REMOVE_DIR
    rules.allow(*setting.writable, rules=(plain | FSAccess.REFER) & rules.restrict_rules)
    rules.apply()


def _account(setting: Setting, load_filter: Confiner) -> Confiner:
    for folder in setting.writable:
        os.chown(folder, NOBODY, NOBODY)

    def confine() -> None:
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)
        load_filter()

    return confine


def _seatbelt(setting: Setting, library: list[str]) -> Confiner:
    rules = profile(setting, library).encode()
    seatbelt = ctypes.CDLL("/usr/lib/libsandbox.1.dylib")

    def confine() -> None:
        problem = ctypes.c_char_p()
        if seatbelt.sandbox_init(rules, ctypes.c_uint64(0), ctypes.byref(problem)):
            raise OSError(errno.EPERM, f"sandbox_init: {problem.value!r}")

    return confine
