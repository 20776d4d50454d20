"""Reads config.yaml. Every setting has a default, and a wrong one is named with its remedy."""

import difflib
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import yaml

from harness.judge.causes import BY_MESSAGE
from harness.marking.late import LatePolicy, read_policy
from harness.model.assignment import Assignment, CodePart, Part
from harness.model.errors import UserError
from harness.model.folder import built_in_folders
from harness.sandbox.packages import with_requirements
from harness.sandbox.setting import Limits

KEYS = (
    "assignment",
    "seed",
    "moves",
    "packages",
    "limits",
    "rubric",
    "late",
    "cohort",
    "marks_file",
)
LARGEST_FILE = 1 << 20


@dataclass(frozen=True)
class Config:
    path: Path | None
    home: Path  # what its paths are relative to
    marks_file: Path
    assignment: str | None = None
    seed: int | None = None
    moves: int = 4000
    limits: Limits = field(default_factory=Limits)
    rubric: object = None  # checked against the assignment, by `apply_rubric`
    late: LatePolicy | None = None
    cohort: str | None = None
    names_marks_file: bool = False


class _Loader(yaml.BaseLoader):
    """Leaves every value as it was typed, so that `007` and `no` are not reinterpreted."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[object, object]:
        names = [str(key.value) for key, _ in node.value]
        if len(set(names)) < len(names):
            key = next(key for key, _ in reversed(node.value) if names.count(str(key.value)) > 1)
            raise yaml.MarkedYAMLError(None, None, f"`{key.value}` is given twice", key.start_mark)
        return dict(super().construct_mapping(node, deep))


def read_config(path: Path | None, home: Path) -> Config:
    """With no path: config.yaml in `home`, if there is one."""
    if path is None:
        path = home / "config.yaml"
        if not path.exists():
            return Config(None, home.resolve(), home.resolve() / "tutor-marks.json")
    where, home = str(path), path.resolve().parent
    raw = _mapping(_load(path), KEYS, where)
    default = Config(path.resolve(), home, home / "tutor-marks.json")
    limits = _mapping(raw.get("limits"), ("memory_mb", "seconds"), f"{where}: limits")
    packages = default.limits.packages
    if extra := [name for name in _names(raw.get("packages"), where) if name not in packages]:
        packages += with_requirements(extra, f"{where}: packages")

    def text(key: str) -> str | None:
        if not isinstance(value := raw.get(key, ""), str):
            raise UserError(f"{where}: `{key}` takes one value, on the same line.")
        return value or None

    memory = limits.get("memory_mb", default.limits.memory_mb)
    seconds = limits.get("seconds", default.limits.seconds)
    return replace(
        default,
        assignment=text("assignment"),
        seed=_whole(raw["seed"], 0, 10**30, f"{where}: `seed`") if "seed" in raw else None,
        moves=_whole(raw.get("moves", default.moves), 1000, 40_000, f"{where}: `moves`"),
        limits=Limits(
            _whole(memory, 64, 65_536, f"{where}: limits: `memory_mb`"),
            _number(seconds, 0.5, 600, f"{where}: limits: `seconds`"),
            packages,
        ),
        rubric=raw.get("rubric"),
        late=read_policy(raw.get("late"), f"{where}: late"),
        cohort=text("cohort"),
        names_marks_file="marks_file" in raw,
        marks_file=home / Path(text("marks_file") or default.marks_file).expanduser(),
    )


def apply_rubric(assignment: Assignment, config: Config) -> tuple[Part, ...]:
    """The assignment's parts, with whatever the config changes in them."""
    where = f"{config.path.name if config.path else 'config'}: rubric"
    names = {*built_in_folders(), assignment.name}
    if isinstance(config.rubric, dict) and any(p.label in config.rubric for p in assignment.parts):
        raise UserError(f"{where}: indent the parts under a line `{assignment.name}:`.")
    own = _mapping(config.rubric, sorted(names), where).get(assignment.name)
    where += f": {assignment.name}"
    given = _mapping(own, [part.label for part in assignment.parts], where)
    parts: list[Part] = []
    for part in assignment.parts:
        here = f"{where}: {part.label}"
        if isinstance(part, CodePart):
            parts.append(_code_part(assignment, given.get(part.label), here))
        else:
            points = _number(given.get(part.label, part.points), 0, 1000, here)
            parts.append(replace(part, points=points))
    return tuple(parts)


def _code_part(assignment: Assignment, raw: object, where: str) -> CodePart:
    part = assignment.code_part
    given = _mapping(raw, ("correct", "efficient", "partial", "causes"), where)
    labels = [*part.causes, *assignment.other_causes, *(cause[1] for cause in BY_MESSAGE)]
    causes = _mapping(given.get("causes"), labels, f"{where}: causes")
    shares = {label: _share(raw, f"{where}: causes: `{label}`") for label, raw in causes.items()}
    return replace(
        part,
        correct=_number(given.get("correct", part.correct), 0, 1000, f"{where}: `correct`"),
        efficient=_number(given.get("efficient", part.efficient), 0, 1000, f"{where}: `efficient`"),
        partial=_share(given["partial"], f"{where}: `partial`")
        if "partial" in given
        else part.partial,
        causes={**part.causes, **shares},
    )


def _load(path: Path) -> object:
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


def _mapping(raw: object, known: Collection[str], where: str) -> Mapping[str, object]:
    """Keys are known whatever their case and separators. One with no value is left out."""
    if not raw:
        return {}
    listed = ", ".join(known)
    if not isinstance(raw, dict):
        raise UserError(f"{where} takes `key: value` lines, not {raw!r:.60}. The keys: {listed}.")
    spelt = {re.sub(r"[-_ ]", "", key.lower()): key for key in known}
    found = {}
    for typed, value in raw.items():
        key = spelt.get(re.sub(r"[-_ ]", "", typed.lower()))
        if key is None:
            near = difflib.get_close_matches(typed.lower(), known, 1)
            remedy = f"Did you mean `{near[0]}`?" if near else f"Remove it, or use one of {listed}."
            raise UserError(f"{where}: `{typed}` is not a known key. {remedy}")
        if key in found:
            raise UserError(f"{where}: `{key}` is given twice. Remove one.")
        if value != "":
            found[key] = value
    return found


def _names(raw: object, where: str) -> list[str]:
    if isinstance(raw, dict) or not all(
        isinstance(name, str) for name in (raw if isinstance(raw, list) else ())
    ):
        raise UserError(f"{where}: `packages` takes a list of names, as in `packages: [scipy]`.")
    return re.findall(r"[^,;\s]+", " ".join(raw) if isinstance(raw, list) else str(raw or ""))


def _whole(raw: object, low: int, high: int, where: str) -> int:
    digits = re.sub(r"(?<=\d)[,_ ](?=\d{3}\b)", "", str(raw).strip())
    if not re.fullmatch(r"[0-9]{1,30}", digits) or not low <= int(digits) <= high:
        span = f"from {low:,} to {high:,}" if high < 10**9 else "of up to 30 digits"
        raise UserError(f"{where} is {raw!r:.60}. Give a whole number {span}.")
    return int(digits)


def _number(raw: object, low: float, high: float, where: str) -> float:
    text = str(raw).strip().replace(",", ".")
    if not re.fullmatch(r"[0-9]*\.?[0-9]{1,2}", text) or not low <= float(text) <= high:
        raise UserError(
            f"{where} is {raw!r:.60}. Give a number from {low:g} to {high:g}, "
            "with two decimals at most."
        )
    return float(text)


def _share(raw: object, where: str) -> float:
    text = str(raw).strip()
    if text != "0" and not text.endswith("%"):  # a bare 1 could be a share or a mark
        raise UserError(f"{where} is {raw!r:.60}. Give a percentage of `correct`, such as 50%.")
    return _number(text.removesuffix("%"), 0, 99, where) / 100
