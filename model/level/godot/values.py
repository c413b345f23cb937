"""What a Godot file holds, whether it is text or binary.

A value is None, a bool, a number, text, bytes, a list, a dict, a `Resource` or a `Link`. Every vector, transform and
packed array of numbers is a flat array.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...declare.errors import InputError, quoted

NodePath = tuple[str, ...]

SCENE_NODE_LIMIT, NODE_DEPTH_LIMIT = 200_000, 128
VALUE_LIMIT = 1_000_000  # A packed array counts as one.
_LARGEST = 1e12


class Unread(InputError):
    """A part is missing, or is of a kind that is not understood. The rest of its scene can still be read."""


class Link(NamedTuple):
    """A reference to another file."""

    type: str
    address: str
    uid: str
    origin: Path


@dataclass
class Unparsed:
    """Most of a text file is never looked at, so its values stay text until they are asked for."""

    parse: Callable[[], Any]
    file: Path
    line: int

    @cached_property
    def value(self) -> Any:
        return self.parse()


@dataclass(eq=False)
class Resource:
    """Properties by name. Godot leaves out those that have their default, so each is asked for with that."""

    type: str
    file: "GodotFile"
    properties: dict[str, Any] = field(default_factory=dict)

    def get(self, name: str, default: Any = None) -> Any:
        value = self.properties.get(name)
        value = value.value if isinstance(value, Unparsed) else value
        return default if value is None else value

    def called(self, *names: str) -> str:
        """The name under which it has a property that has been renamed."""
        return next((name for name in names if name in self.properties), names[0])

    def fault(self, name: str, words: str) -> InputError:
        if isinstance(value := self.properties.get(name), Unparsed):
            return InputError(f"line {value.line}: {words}", source=str(value.file))
        return InputError(f"{quoted(name)} of a {self.type or 'node'}: {words}", source=str(self.file.path))

    def array(self, name: str, value: Any) -> Floats:
        """The numbers in a value that is, or is within, the property of this name."""
        if not isinstance(value, np.ndarray | int | float):
            raise self.fault(name, f"expected numbers for {quoted(name)}")
        with np.errstate(all="ignore"):
            numbers = np.ravel(value).astype(float)
        if not (np.abs(numbers) < _LARGEST).all():
            raise self.fault(name, "a number is not finite, or is past the limit of 1e12")
        return numbers

    def numbers(self, name: str, *default: float) -> Floats:
        if name not in self.properties:
            return np.array(default, float)
        if len(numbers := self.array(name, self.get(name, np.array(default)))) != len(default):
            raise self.fault(name, f"expected {len(default)} numbers for {quoted(name)}, not {len(numbers):,}")
        return numbers

    def number(self, name: str, default: float = 0.0) -> float:
        if isinstance(value := self.get(name, default), int | float) and abs(value) < _LARGEST:
            return float(value)
        return float(self.numbers(name, default)[0])

    def whole(self, name: str, default: int = 0) -> int:
        return int(self.number(name, default))

    def flag(self, name: str, default: bool = False) -> bool:
        return bool(self.number(name, default))

    def text(self, name: str, default: str = "") -> str:
        return value if isinstance(value := self.get(name), str) else default

    def points(self, name: str, size: int, value: Any = None) -> Floats:
        numbers = self.array(name, self.get(name, np.empty(0)) if value is None else value)
        if len(numbers) % size:
            raise self.fault(name, f"expected {size} numbers for each point, but there are {len(numbers):,} in all")
        return numbers.reshape(-1, size)

    def wholes(self, name: str, size: int, value: Any = None) -> Ints:
        return self.points(name, size, value).astype(np.int64)

    def items(self, name: str) -> Sequence[Any]:
        if not isinstance(value := self.get(name, []), list):
            raise self.fault(name, f"expected a list for {quoted(name)}")
        return value

    def within(self, name: str, value: Any) -> "Resource":
        """A dictionary in the property of this name, to be read as a resource is."""
        if not isinstance(value, dict):
            raise self.fault(name, f"expected a dictionary in {quoted(name)}")
        return Resource(self.type, self.file, value)

    def data(self, name: str) -> bytes:
        if not isinstance(value := self.get(name, b""), bytes):
            raise self.fault(name, f"expected bytes for {quoted(name)}")
        return value


class StoredNode(NamedTuple):
    """A node as one file has it. Without a type, it is an instance or changes a node of one."""

    path: NodePath
    type: str
    properties: dict[str, Any]
    groups: Sequence[str] = ()
    instance: Link | Resource | None = None


@dataclass(eq=False)
class GodotFile:
    path: Path
    is_old: bool = False  # It is from before Godot 4.
    main: Resource | None = None
    nodes: list[StoredNode] | None = None  # Only a scene has these.
    links: list[Link] = field(default_factory=list)
