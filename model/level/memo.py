"""Answers remembered by their inputs, so that moving one enemy casts only its rays again and searches no path."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np

MEMORY_BUDGET = 96 << 20

T = TypeVar("T")


class Contents:
    """An array's contents as a key. It hashes a sample, since comparing is far quicker than hashing."""

    def __init__(self, array: np.ndarray) -> None:
        self.data = array.tobytes()
        self._hash = hash(self.data[:: len(self.data) // 128 | 1])

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Contents) and self.data == other.data


class Memo:
    """Past its budget, it forgets the answers that have gone unused for longest."""

    budget = MEMORY_BUDGET  # A process that keeps many worlds lowers this.

    def __init__(self) -> None:
        self._lock, self._used = threading.Lock(), 0
        self._answers: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()

    def peek(self, key: tuple[Hashable, ...]) -> Any:
        with self._lock:
            if (entry := self._answers.get(key)) is None:
                return None
            self._answers.move_to_end(key)
            return entry[0]

    def get(self, key: tuple[Hashable, ...], compute: Callable[[], T]) -> T:
        answer = self.peek(key)
        return self.put(key, compute()) if answer is None else answer

    def put(self, key: tuple[Hashable, ...], answer: T) -> T:
        entry = answer, 1024 + _size([*key, answer])
        with self._lock:
            if entry[1] <= self.budget and self._answers.setdefault(key, entry) is entry:
                self._used += entry[1]
            while self._used > self.budget:
                self._used -= self._answers.popitem(last=False)[1][1]
        return answer


def _size(values: list[Any]) -> int:
    """The bytes of the arrays in some values, or in their fields. A graph that an answer refers to is no part of it."""
    size = 0
    for value in values:
        if (kind := type(value)) is np.ndarray:
            size += value.nbytes
        elif kind is Contents:
            size += len(value.data)
        elif isinstance(value, tuple):
            values += value
        elif hasattr(kind, "__dataclass_fields__"):
            values += vars(value).values()
    return size
