"""Finds the files of the packages that students may import."""

import importlib.util
from collections.abc import Iterable
from pathlib import Path

from harness.model.errors import UserError

STAFF_ONLY = {"harness", "reference"}


def locate(names: Iterable[str]) -> tuple[dict[str, str], list[str]]:
    """Where each installed name is imported from, and the folders of libraries beside them."""
    found, libraries = {}, set[str]()
    for name in names:
        spec = importlib.util.find_spec(name) if name.isidentifier() else None
        if spec is None:
            continue
        place = Path(next(iter(spec.submodule_search_locations or [spec.origin or ""])))
        if place.is_absolute():
            found[name] = str(place)
            libraries.update(map(str, place.parent.glob(f"{name}[-_]*.dist-info")))
    for folder in {Path(place).parent for place in found.values()}:
        # Named after distributions and not imports: PIL needs pillow.libs. macOS has none.
        libraries.update(map(str, folder.glob("*.libs")))
    return found, sorted(libraries)


def with_requirements(names: Iterable[str], where: str) -> tuple[str, ...]:
    """The import names of these packages and of all that they need. Either name will do."""
    from importlib import metadata

    from packaging.requirements import Requirement
    from packaging.utils import canonicalize_name

    provides: dict[str, set[str]] = {}
    owners = metadata.packages_distributions()
    for module, distributions in owners.items():
        for distribution in distributions:
            provides.setdefault(canonicalize_name(distribution), set()).add(module)
    modules: set[str] = set()
    todo: list[str] = []
    for name in names:
        if name in STAFF_ONLY or provides.get(canonicalize_name(name), set()) & STAFF_ONLY:
            raise UserError(f"{where}: {name} holds the model answer. Remove it from the list.")
        if name in owners or canonicalize_name(name) in provides:
            todo += owners.get(name, [name])
        elif name.isidentifier() and importlib.util.find_spec(name):
            modules.add(name)
        else:
            raise UserError(
                f"{where}: {name} is not installed. Install it beside the marker with pip, "
                "or remove it from the list."
            )
    seen = set()
    while todo:
        distribution = canonicalize_name(todo.pop())
        if distribution in provides and distribution not in seen:
            seen.add(distribution)
            modules |= provides[distribution]
            needs = map(Requirement, metadata.requires(distribution) or [])
            todo += [n.name for n in needs if not n.marker or n.marker.evaluate({"extra": ""})]
    return tuple(sorted(modules - STAFF_ONLY - {"__pycache__"}))
