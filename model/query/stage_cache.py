"""What the slow stages of each option last made, so that a change to its filters, scores or pick redoes none."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field

from ..arrays import Floats, Ints
from ..declare.spec import Spec
from ..declare.tree import names_used, once_per_spec
from ..world.entities import Context, query_behind
from .points import Points


@dataclass
class Placed:
    """An option's points, before any test."""

    rules: tuple[Spec, Spec | None, bool]  # These are the bound generator and projection, and whether the points fly.
    generated: Floats
    points: Points
    fates: Ints
    # Its latest tests' values are kept by `PointTest.measuring`.
    values: dict[str, Floats] = field(default_factory=dict)


class StageCache:
    """For one thread, and for worlds that never change. It forgets all when anything but the queries differs."""

    def __init__(self) -> None:
        self._circumstances: tuple[object, ...] = ()
        self._options: dict[Hashable, Placed] = {}

    def of(self, circumstances: tuple[object, ...]) -> dict[Hashable, Placed]:
        """By query and option."""
        if circumstances != self._circumstances:
            self._circumstances, self._options = circumstances, {}
        return self._options


def builds_on_a_query(part: Spec, contexts: Mapping[str, Context]) -> bool:
    """What such a generator or test finds is never kept, since the other query may have changed."""
    queries, named = _names(part)
    return bool(queries) or any(query_behind(name, contexts) for name in named)


@once_per_spec
def _names(part: Spec) -> tuple[list[str], list[str]]:
    return [name for _, name in names_used(part, "query")], [name for _, name in names_used(part, "context")]
