"""The differences between two projects, as a step's `set` holds them."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ....model.declare.errors import InputError, JsonPath
from ....model.declare.spec import Spec
from ....model.declare.tree import find, replaced, to_json, value_at
from ....model.project.project import Project
from .addresses import address_of, has_addresses


def changed_paths(old: Project, new: Project, path: JsonPath = ()) -> Iterator[JsonPath]:
    """The smallest parts that turn one into the other when each is replaced in turn."""
    before, after = value_at(old, path), value_at(new, path)
    if before is after or before == after:
        return
    inner = [found for step in _shared_steps(before, after) for found in changed_paths(old, new, (*path, step))]
    yield from inner if not path or (inner and _reach(old, new, inner)) else [path]


def settings_between(old: Project, new: Project) -> dict[str, Any]:
    return {address_of(old, path): to_json(value_at(new, path)) for path in changed_paths(old, new)}


def _shared_steps(before: Any, after: Any) -> list[str | int]:
    """The keys or places of two things of one shape. Any others are replaced whole."""
    if type(before) is not type(after):
        return []
    if isinstance(before, Spec):
        return list(before.slots()) if before.model_extra == after.model_extra else []
    if isinstance(before, dict):
        return list(before) if list(before) == list(after) and has_addresses(before) else []
    if isinstance(before, tuple) and all(isinstance(one, Spec) for one in before):
        names = [[(find(one, ("id",)), find(one, ("name",))) for one in items] for items in (before, after)]
        has_names = (None, None) not in names[0]  # Rows of examples and weights would make an entry each.
        return list(range(len(before))) if has_names and names[0] == names[1] and has_addresses(before) else []
    return []


def _reach(old: Project, new: Project, paths: list[JsonPath]) -> bool:
    """Whether every state on the way is valid. Fields that must fit together cannot change one by one."""
    with suppress(InputError):
        for path in paths:
            old = replaced(old, path, value_at(new, path))
        return True
    return False
