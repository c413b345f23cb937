"""What a playthrough found out, kept for the next one, so that a changed weight measures nothing again."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")


class TickCache:
    """It holds the first `ticks` only, and of an earlier cache only what is asked for again."""

    def __init__(self, ticks: int = 0) -> None:
        self._ticks = ticks
        self._found: dict[tuple[int, Hashable], Any] = {}
        self._earlier: dict[tuple[int, Hashable], Any] = {}

    def follow(self, earlier: "TickCache") -> None:
        self._earlier = max(earlier._found, earlier._earlier, key=len)

    def recall(self, tick: int, key: Hashable, find_out: Callable[[], T]) -> T:
        if tick >= self._ticks:
            return find_out()
        place = (tick, key)
        if (answer := self._found.get(place)) is None:
            answer = self._earlier.get(place)
            answer = self._found[place] = find_out() if answer is None else answer
        return answer
