"""Rewrites a record that a reports folder of format 2 holds, in today's form."""

from typing import Any

# Every failure had these fields. They are now among the details that only its task reads.
DETAILS = (
    *("moves", "student_starts", "best", "worth", "best_worth"),
    *("returned", "forced", "endings", "shown"),
)


def upgraded(record: dict[str, Any]) -> dict[str, Any]:
    """A record that is already in today's form is returned as it is."""
    findings = {label: _findings(found) for label, found in record["findings"].items()}
    return record | {"findings": findings}


def _findings(old: dict[str, Any]) -> dict[str, Any]:
    if "meant" not in old:
        return old
    new = dict(old)
    meant = new.pop("meant")
    new["failure"] = (failure := old.get("failure")) and _failure(failure)
    new["details"] = {"adversary": found} if (found := new.pop("adversary", None)) else {}
    if (growth := old.get("growth")) and growth.get("within") is False:
        timed = f"Its running time grew with a degree of about {growth['timed_degree'] or 0:g}."
        new["advice"] = [*old["advice"], *([timed] if growth["timed_degree"] else [])]
    new["repaired"] = meant and meant | {"findings": _findings({"meant": None} | meant["findings"])}
    return new


def _failure(old: dict[str, Any]) -> dict[str, Any]:
    new = {key: value for key, value in old.items() if key not in DETAILS}
    has_case = old["case"] is not None or old["moves"] or old.get("best")
    return new | {"details": {key: old[key] for key in DETAILS if key in old and has_case}}
