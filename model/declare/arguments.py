"""What a script or a game passes in, such as numpy's numbers and an engine's vectors, as plain Python."""

import os
from collections.abc import Mapping
from numbers import Integral
from pathlib import Path
from typing import Any

from .errors import InputError, located, quoted
from .hints import PLAIN_NUMBER
from .words import with_article


def plain_number(value: object) -> object:
    """The value as a float if it can be one, such as a numpy number or True. Validation refuses the rest."""
    try:
        return value if isinstance(value, str) else float(value)  # pyright: ignore[reportArgumentType]
    except (TypeError, ValueError, OverflowError):
        return value


def plain_list(items: object) -> object:
    """A list of anything that can be iterated, except text."""
    try:
        return items if isinstance(items, str) else list(items)  # pyright: ignore[reportArgumentType]
    except TypeError:
        return items


def plain_vector(vector: object, axes: int = 2) -> object:
    """A vector as a list, without what lies beyond so many axes."""
    items = plain_list(vector)
    return [*map(plain_number, items[:axes])] if isinstance(items, list) else items


def checked_number(value: object, *path: str) -> float:
    with located(*path):
        return PLAIN_NUMBER.check(plain_number(value))


def checked_name(name: object, *path: str, noun: str = "a name") -> str:
    if not isinstance(name, str):
        raise InputError(f"expected {noun}, not {_kind_of(name)}", path)
    return name


def checked_names(names: object, *path: str) -> list[str]:
    if not isinstance(items := plain_list(names), list):
        raise InputError(f"expected a list of names, not {quoted(names)}", path)
    return [checked_name(name, *path) for name in items]


def checked_mapping(items: object, *path: str) -> Mapping[str, Any]:
    """A mapping by name. None and an empty list both stand for an empty one."""
    if items is None or (isinstance(items, list | tuple) and not items):
        return {}
    if not isinstance(items, Mapping):
        raise InputError(f"expected a dict by name, not {_kind_of(items)}", path)
    return {checked_name(name, *path): item for name, item in items.items()}


def checked_numbers(numbers: object, *path: str) -> dict[str, float]:
    return {name: checked_number(value, *path, name) for name, value in checked_mapping(numbers, *path).items()}


def checked_seed(seed: object) -> int:
    if not isinstance(seed, Integral):
        raise InputError(f"expected a whole number, not {quoted(seed)}", ("seed",))
    return int(seed)


def checked_path(file: object, *path: str) -> Path:
    if not isinstance(file, str | os.PathLike):
        raise InputError(f"expected the path of a file, not {_kind_of(file)}", path)
    try:
        os.fsencode(name := os.fsdecode(file))
    except UnicodeEncodeError:
        raise InputError("a file's path must be valid Unicode", path) from None
    if "\0" in name:
        raise InputError("a file's path cannot hold a null character", path)
    return Path(name)


def _kind_of(value: object) -> str:
    return "None" if value is None else with_article(type(value).__name__)
