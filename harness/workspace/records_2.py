"""Rewrites a record that a reports folder of format 2 holds, in today's form."""

from typing import Any


def upgraded(record: dict[str, Any]) -> dict[str, Any]:
    """A record that is already in today's form is returned as it is."""
    findings = {label: _findings(found) for label, found in record["findings"].items()}
    return record | {"findings": findings}


def _findings(old: dict[str, Any]) -> dict[str, Any]:
    if "meant" not in old:
        return old
    new = dict(old)
    meant = new.pop("meant")
    new["repaired"] = meant and meant | {"findings": _findings({"meant": None} | meant["findings"])}
    return new
