"""How a lesson names a part of its project: "entities/soldier/attributes/health"."""

from typing import Any

from ....model.declare.errors import InputError, JsonPath, quoted, unknown
from ....model.declare.spec import Spec
from ....model.declare.tree import find
from ....model.project.project import Project


def path_of(project: Project, address: str, may_be_new: bool = False) -> JsonPath:
    """An item of a list goes by its id or its name, or else by its place from 0."""
    path: JsonPath = ()
    words = address.split("/")
    for word in words:
        holder = find(project, path)
        steps = _steps_into(holder)
        is_new = may_be_new and isinstance(holder, dict) and len(path) == len(words) - 1
        if word not in steps and not is_new:
            where = quoted("/".join(words[: len(path)])) if path else "the project"
            raise InputError(f"in {where}: {unknown('name', word, steps)}" if steps else f"{where} has nothing in it")
        path = (*path, steps.get(word, word))
    return path


def address_of(project: Project, path: JsonPath) -> str:
    """An item of a list goes by its name if that leads back to it."""
    words = []
    for depth, step in enumerate(path):
        steps = _steps_into(find(project, path[:depth]))
        words.append(next((word for word, one in steps.items() if one == step and "/" not in word), str(step)))
    return "/".join(words)


def has_addresses(holder: Any) -> bool:
    """Whether each item of a list or a map can be named. A name may have a slash, or hide another item's place."""
    return len({step for word, step in _steps_into(holder).items() if "/" not in word}) == len(holder)


def in_words(address: str) -> str:
    """The end of an address, without the words that are only structure."""
    structure = ("entities", "queries", "selectors", "options", "profiles", "tests", "attributes", "score", "params")
    return " ".join([word for word in address.split("/") if word not in structure][-2:]) or address


def _steps_into(holder: Any) -> dict[str, str | int]:
    if isinstance(holder, tuple):
        names = [one if isinstance(one, str) else find(one, ("id",)) or find(one, ("name",)) for one in holder]
        by_name: dict[str, str | int] = {name: place for place, name in enumerate(names) if name}
        return by_name | {str(place): place for place in range(len(holder)) if str(place) not in by_name}
    keys = holder.slots() if isinstance(holder, Spec) else holder if isinstance(holder, dict) else ()
    return {key: key for key in keys}
