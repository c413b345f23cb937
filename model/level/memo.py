"""Answers remembered by their inputs, so that moving one enemy casts only its rays again and searches no path."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np
from cachetools import LRUCache

MEMORY_BUDGET = 96 << 20

T = TypeVar("T")


class Contents:
    """An array's contents as a key. It hashes a sample, since comparing is far quicker than hashing."""

    def __init__(self, array: np.ndarray) -> None:
        self.data = array.tobytes()
        self._hash = hash(self.data[:: len(self.data) // 512 | 1])

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Contents) and self.data == other.data


class Memo:
    budget = MEMORY_BUDGET  # A process that keeps many worlds lowers this.

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._answers: LRUCache[Hashable, tuple[Any, float]] = LRUCache(self.budget, lambda entry: entry[1])

    def peek(self, key: tuple[Hashable, ...]) -> Any:
        with self._lock:
            return self._answers.get(key, (None,))[0]

    def get(self, key: tuple[Hashable, ...], compute: Callable[[], T]) -> T:
        answer = self.peek(key)
        return self.put(key, compute()) if answer is None else answer

    def put(self, key: tuple[Hashable, ...], answer: T) -> T:
        if (size := 1024 + _size(key) + _size(answer)) <= self._answers.maxsize:
            with self._lock:
                self._answers[key] = answer, size
        return answer


def _size(value: Any) -> int:
    if isinstance(value, np.ndarray):
        return value.nbytes
    if isinstance(value, Contents):
        return len(value.data)
    return sum(map(_size, value if isinstance(value, tuple) else getattr(value, "__dict__", {}).values()))
