"""Panes that take turns to be rebuilt, so that a drag never waits for all of them."""

import time
from collections.abc import Callable, Collection, Mapping

from .view import Element

# A frame may spend this long on panes that are not under the pointer.
BUDGET_SECONDS = 0.001


class Panes:
    def __init__(self) -> None:
        self._built: dict[str, Element] = {}
        self._stale: dict[str, None] = {}  # The one that has waited longest comes first.

    @property
    def behind(self) -> bool:
        return bool(self._stale)

    def elements(
        self, builders: Mapping[str, Callable[[], Element]], changed: bool, urgent: Collection[str]
    ) -> list[Element]:
        """After a change the urgent panes are rebuilt at once, and the others as time allows: at least one a frame."""
        self._stale |= dict.fromkeys(builders if changed else builders.keys() - self._built.keys())
        started, others = time.perf_counter(), 0
        for name in sorted(self._stale, key=lambda name: name not in urgent):
            optional = name not in urgent and name in self._built
            if optional and others and time.perf_counter() - started > BUDGET_SECONDS:
                continue
            others += optional
            del self._stale[name]
            if name in builders:
                self._built[name] = builders[name]()
        self._built = {name: self._built[name] for name in builders}
        return list(self._built.values())
