"""Shows that allowed modules can be imported where student code runs, with none of that code."""

import json
from collections.abc import Iterable

from harness.model.errors import SetupError
from harness.model.faults import Fault, read_error
from harness.sandbox.process import SETUP_SECONDS, Launcher
from harness.sandbox.stopwatch import Stopped


def prove_imports(launcher: Launcher, names: Iterable[str]) -> None:
    """Raises SetupError. No session may be open. Each name is tried once for a launcher."""
    for name in sorted({*names} - launcher.importable):
        if problem := _problem(launcher, name):
            raise SetupError(
                f"{name} is allowed, but cannot be imported where the code is run ({problem}). "
                f"The code is not at fault. {_remedy(launcher, name)}"
            )
        launcher.importable.add(name)


def _problem(launcher: Launcher, name: str) -> str:
    process = launcher.start()
    try:
        process.send(json.dumps(["import", name]).encode() + b"\n")
        process.watch.allow(SETUP_SECONDS, may_wait=True)
        while "end" not in (news := json.loads(process.receive())):
            pass
    except Stopped as stop:
        news = {"end": stop.why}
    finally:
        process.close()
    if "error" in news:
        return " ".join(str(read_error(news["error"])).split())
    reasons = {None: "", Fault.MEMORY: "it ran out of memory", Fault.DIED: "it crashed"}
    return reasons.get(news["end"], "it did not finish")


def _remedy(launcher: Launcher, name: str) -> str:
    setting = launcher.setting
    again = f"install {name if name in setting.packages else 'Python'} again"
    if setting.confinement == "mimic":  # a student, who has no config
        return f"Please {again}. If that does not help, show this message to your tutor."
    return (
        f'If `python -c "import {name}"` fails too, {again}. If not, raise `memory_mb` in the '
        f"config's limits (now {setting.memory_mb}), or report what `grade doctor` prints."
    )
