"""Cutting a query's long jobs into pieces that each take a fraction of a frame."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from time import perf_counter
from typing import TypeVar

import numpy as np
from cachetools import LRUCache

from ..arrays import Floats
from ..declare.spec import Spec
from ..declare.tree import names_used
from ..query.generators import Generator
from ..query.node import Node
from ..query.pipeline import start_query
from ..query.points import Points
from ..query.scope import Scope
from ..query.situation import Situation
from ..query.tests import PointTest
from ..query.tests.sight import SightTest
from ..query.tests.space import Directness, Distance
from ..query.tests.walking import WalkTest
from ..recording.calls import untaped
from ..steps import Steps
from ..world.entities import query_behind
from ..world.partial import PartialWorld
from .pausing import with_pauses

PIECE_SECONDS = 0.0005

# Below these sizes sums are taken in another order, which would change a value's last digit:
# by numpy for a single point, and by `Points.distances_to`.
FEWEST, FEWEST_DISTANCES = 2, 1000

T = TypeVar("T")


@dataclass
class Pace:
    """How many points one kind of job should take at a time, learnt from how long its pieces took.

    A smaller piece is not always quicker: a path search floods once for any number of points. Pieces of such a job
    grow instead, so that the flood is not repeated.
    """

    size: int = FEWEST
    _divisible: bool = True
    _last: tuple[int, float] | None = None

    def learn(self, size: int, seconds: float) -> None:
        (few, quick), (many, slow) = sorted([self._last or (size, seconds), (size, seconds)])
        if many >= 1.5 * few:
            # The time is nearer to proportional than to constant.
            self._divisible = slow > quick * math.sqrt(many / few)
        self._last = size, seconds
        if not self._divisible or seconds < PIECE_SECONDS / 4:
            self.size = max(self.size, 4 * size)
        elif seconds < PIECE_SECONDS / 2 or size < 2 * FEWEST:
            self.size = max(self.size, 2 * size)
        elif seconds > PIECE_SECONDS:
            self.size = max(size // 2, FEWEST) if seconds < 8 * PIECE_SECONDS else max(size // 4, FEWEST)


class TimedSlicer:
    """The `Slicer` for the queries of one config."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._paces: LRUCache[Hashable, Pace] = LRUCache(1024)

    def prepare(self, part: Spec, situation: Situation) -> Steps[None]:
        behind = [query_behind(name, situation.contexts) for _, name in names_used(part, "context")]
        for query in [*(name for _, name in names_used(part, "query")), *filter(None, behind)]:
            yield from situation.await_picks(query, lambda query=query: self._picks(query, situation))

    def _picks(self, query: str, situation: Situation) -> Steps[Points]:
        return (yield from start_query(self._scope, query, situation)).picked_points()

    def generate(self, generator: Generator, situation: Situation) -> Steps[Points]:
        yield from self.prepare(generator, situation)
        if world := _estimating(generator, situation):
            return (yield from with_pauses(generator.generate, situation, world, self.pieces))
        return generator.generate(situation)

    def values(self, test: PointTest, situation: Situation, points: Points) -> Steps[Floats]:
        if world := _estimating(test, situation):
            # An estimate shares its work among the points, so its own steps are cut instead of the points.
            return (yield from with_pauses(lambda paused: test.values(paused, points), situation, world, self.pieces))
        combinations = test.combinations(situation, points)
        if combinations == 1 or not isinstance(test, SightTest | WalkTest) or len(test.contexts()) > 1:
            return (yield from self._row(test, situation, points))
        measured = np.empty((combinations, len(points)))
        for member in range(combinations):
            measured[member] = yield from self._row(test, situation.narrowed(test.context, member), points)
        return getattr(np, test.combined_by)(measured, axis=0)

    def _row(self, test: PointTest, situation: Situation, points: Points) -> Steps[Floats]:
        def work(part: slice) -> Floats:
            return test.values(situation, replace(points, positions=points.positions[part], owners=points.owners[part]))

        fewest = FEWEST_DISTANCES if isinstance(test, Distance | Directness) else FEWEST
        return np.concatenate((yield from self.pieces((test.kind, test.id), len(points), work, fewest)))

    def pieces(self, job: Hashable, count: int, work: Callable[[slice], T], fewest: int = FEWEST) -> Steps[list[T]]:
        pace, done, start = self._paces.setdefault(job, Pace()), [], 0
        while start < count:
            end = start + max(pace.size, fewest)
            end = count if count - end < fewest else end
            began = perf_counter()
            done.append(work(slice(start, end)))
            pace.learn(end - start, perf_counter() - began)
            start = end
            yield
        return done


def _estimating(node: Node, situation: Situation) -> PartialWorld | None:
    """The world, if it estimates any of what the node asks."""
    world = untaped(situation.world)
    return world if isinstance(world, PartialWorld) and not world.estimated.isdisjoint(node.questions()) else None
