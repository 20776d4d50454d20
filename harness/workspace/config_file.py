"""Reads YAML as people type it, and checks it against msgspec types.

A value's type is `Annotated[kind, Meta(limits, description=remedy), reader]`. The reader turns
text such as `5,000` into that kind, and leaves anything else for msgspec to refuse.
"""

import difflib
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, get_args

import msgspec
import yaml

from harness.model.errors import UserError

LARGEST_FILE = 1 << 20  # bytes; a config is a page long, and YAML is slow to parse


class _Loader(yaml.BaseLoader):
    """Leaves every value as it was typed, so that `007` and `no` are not reinterpreted."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[object, object]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key.value, str) and key.value in seen:
                problem = f"`{key.value}` is given twice"
                raise yaml.MarkedYAMLError(None, None, problem, key.start_mark)
            seen.add(key.value if isinstance(key.value, str) else None)
        return dict(super().construct_mapping(node, deep))


def load(path: Path) -> object:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise UserError(f"{path} is over 1 MB, which is too large for a config file.")
        return yaml.load(path.read_bytes(), _Loader)
    except OSError as error:
        raise UserError(f"{path} cannot be read ({error.strerror}). Check --config.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else "?"
        raise UserError(
            f"{path}, line {line}: {error.problem}. Write `key: value`, and indent with spaces."
        ) from None
    except (yaml.YAMLError, RecursionError):
        raise UserError(f"{path} is not readable as YAML. Save it as plain UTF-8 text.") from None


def section(raw: object, kinds: Mapping[str, Any], where: str) -> dict[str, Any]:
    """The keys that are given. A kind is a type, a section's own kinds, or None for as typed."""
    values = dict(keyed(raw, kinds, where))
    for key, typed in values.items():
        if isinstance(kind := kinds[key], dict):
            values[key] = section(typed, kind, f"{where}: {key}")
        elif kind is not None:
            values[key] = value(typed, kind, f"{where}: `{key}`")
    return values


def value(typed: object, kind: Any, where: str) -> Any:
    _, meta, read = get_args(kind)
    try:
        return msgspec.convert(read(typed.strip()) if isinstance(typed, str) else typed, kind)
    except msgspec.ValidationError:
        shown = f"{typed!r:.60}" if isinstance(typed, str) else "not in the right form"
        raise UserError(f"{where} is {shown}. {meta.description}") from None


def keyed(raw: object, known: Collection[str], where: str) -> Mapping[str, object]:
    """Keys are known whatever their case and separators. One with no value is left out."""
    if not raw:
        return {}
    listed = ", ".join(known)
    if not isinstance(raw, dict):
        shown = f"{raw!r:.60}" if isinstance(raw, str) else "a list"
        raise UserError(f"{where} takes `key: value` lines, not {shown}. Its keys are {listed}.")
    spelt = {re.sub(r"[-_ ]", "", key.lower()): key for key in known}
    found = {}
    for typed, given in raw.items():
        key = typed if typed in known else spelt.get(re.sub(r"[-_ ]", "", typed.lower()))
        if key is None:
            near = difflib.get_close_matches(typed.lower(), known, 1)
            remedy = f"Did you mean `{near[0]}`?" if near else f"Remove it, or use one of {listed}."
            raise UserError(f"{where}: `{typed}` is not a known key. {remedy}")
        if key in found:
            raise UserError(f"{where}: `{key}` is given twice. Remove one.")
        if given != "":
            found[key] = given
    return found


def whole(text: str) -> int | str:
    digits = re.sub(r"(?<=\d)[,_ ](?=\d{3}\b)", "", text)
    return int(digits) if re.fullmatch(r"[0-9]{1,30}", digits) else text


def decimal(text: str) -> float | str:
    number = text.replace(",", ".")
    return float(number) if re.fullmatch(r"[0-9]*\.?[0-9]{1,2}", number) else text


def percentage(text: str) -> float | str:
    """A bare 1 could be a share or a mark, so only 0 may go without its sign."""
    number = decimal(text.removesuffix("%").strip())
    return number / 100 if isinstance(number, float) and (text == "0" or "%" in text) else text


def names(text: str) -> list[str]:
    return re.findall(r"[^,;\s]+", text)
