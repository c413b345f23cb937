"""Telling cheaply that files have changed, and keeping what was worked out from them until they do."""

import os
import threading
from collections.abc import Callable, Hashable, Iterable, Sequence
from pathlib import Path
from typing import Generic, TypeVar

from cachetools import LRUCache

T = TypeVar("T")

Stamp = tuple[int, ...] | None


def stamp(path: Path | str) -> Stamp:
    """It is None if the file is missing."""
    try:
        status = os.stat(path)  # noqa: PTH116
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size


class FromFiles(Generic[T]):
    """Keeps the latest answers of a function that also says which files it read, for as long as those stay the same."""

    def __init__(self, work: Callable[..., tuple[T, Iterable[Path]]], most: int) -> None:
        self._work, self._lock = work, threading.Lock()
        self._kept: LRUCache[Hashable, tuple[T, Sequence[tuple[Path, Stamp]]]] = LRUCache(most)

    def __call__(self, *key: Hashable) -> T:
        with self._lock:
            kept = self._kept.get(key)
        if kept is None or any(stamp(file) != before for file, before in kept[1]):
            answer, files = self._work(*key)
            kept = answer, [(file, stamp(file)) for file in files]
            with self._lock:
                self._kept[key] = kept
        return kept[0]
