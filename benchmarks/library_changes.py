"""Writes harness/source/library_changes.py, by asking real interpreters what they have.

    python benchmarks/library_changes.py python3.11 python3.12 python3.13 python3.14

Give one of each version, oldest first, all built with the same optional modules.
"""

import importlib
import inspect
import json
import subprocess
import sys
import textwrap
import warnings
from itertools import pairwise
from pathlib import Path
from types import ModuleType

TARGET = Path(__file__).parents[1] / "harness/source/library_changes.py"
HEADER = '''"""What each Python 3.x added to the standard library, and what it removed.

Written by benchmarks/library_changes.py. `f(x)` stands for the keyword argument `x` of `f`.
"""
'''
# Importing these does something, or what they hold is internal or depends on how Python was built.
NOT_OPENED = """antigravity this idlelib turtledemo tkinter turtle curses readline ssl socket posix
    os errno signal mmap fcntl termios resource syslog select sqlite3 ctypes hashlib pyexpat
    genericpath ntpath posixpath opcode sre_compile sre_constants sre_parse stat stringprep token"""
# In these, keyword arguments and the methods of classes are listed too, but for near copies.
IN_DETAIL = """builtins array collections datetime decimal fractions functools heapq itertools math
    pathlib random re statistics"""
NEAR_COPIES = ("Posix", "Windows", "Pure", "System", "ArrayType", "RegexFlag", "Error")


def public(thing):
    return [name for name in dir(thing) if not name.startswith("_")]


def keywords(thing):
    """None where Python does not say."""
    try:
        parameters = inspect.signature(thing).parameters.values()
    except (TypeError, ValueError, NameError):
        return None
    if any(each.kind is each.VAR_KEYWORD for each in parameters):
        return None
    return [p.name for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]


def survey():
    """Each name in this Python, with whether it is offered or only reachable, and its keywords."""
    warnings.simplefilter("ignore")
    found = {}
    for name in sorted(name for name in sys.stdlib_module_names if not name.startswith("_")):
        found[name] = True, None
        try:
            module = None if name in NOT_OPENED.split() else importlib.import_module(name)
        except ImportError:
            continue
        offered = getattr(module, "__all__", public(module))
        for member in {*public(module), *offered}:
            thing = getattr(module, member, None)
            is_offered = member in offered and not isinstance(thing, ModuleType)
            found[f"{name}.{member}"] = is_offered, keywords(thing)
            is_copy = any(word in member for word in NEAR_COPIES)
            if is_offered and isinstance(thing, type) and name in IN_DETAIL.split() and not is_copy:
                for method in public(thing):
                    found[f"{name}.{member}.{method}"] = True, keywords(getattr(thing, method, 0))
    return found


def lacking(python, names):
    """A module may also give names that it does not list, so each is asked for."""
    script = (
        "import pkgutil, sys\nfor name in sys.argv[1:]:\n"
        "    try: pkgutil.resolve_name(name)\n"
        "    except (ImportError, AttributeError): print(name)"
    )
    command = [python, "-IS", "-Wignore", "-c", script, *names]
    return subprocess.check_output(command, text=True).split()


def only_in(ours, theirs, their_python):
    parents = {"", *theirs}
    names = [n for n in ours if ours[n][0] and n not in theirs and n.rpartition(".")[0] in parents]
    return lacking(their_python, names)


def new_keywords(new, old):
    return [
        f"{name}({keyword})"
        for name in new.keys() & old.keys()
        if name.partition(".")[0] in IN_DETAIL.split()
        if new[name][1] is not None and old[name][1] is not None
        for keyword in {*new[name][1]} - {*old[name][1]} - {"self"}
    ]


def table(title, by_version):
    lines = [f"{title} = {{"]
    for minor, names in by_version.items():
        text = " ".join(sorted(name.removeprefix("builtins.") for name in names))
        lines += [
            f'    {minor}: """',
            textwrap.indent(textwrap.fill(text, 92), " " * 8),
            '    """,',
        ]
    return "\n".join([*lines, "}\n"])


def main(pythons):
    surveys = [json.loads(subprocess.check_output([each, "-IS", __file__])) for each in pythons]
    added, removed = {}, {}
    for (before, (_, old)), (after, (minor, new)) in pairwise(zip(pythons, surveys, strict=True)):
        added[minor] = only_in(new, old, before) + new_keywords(new, old)
        removed[minor] = only_in(old, new, after)
    TARGET.write_text("\n".join([HEADER, table("ADDED", added), table("REMOVED", removed)]))


if __name__ == "__main__":
    if sys.argv[1:]:
        main(sys.argv[1:])
    else:
        print(json.dumps([sys.version_info.minor, survey()]))
