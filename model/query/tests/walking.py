"""Tests that walk the navgraph."""

from typing import Annotated

import numpy as np

from ...arrays import EPSILON, Bools, Floats, lengths, sums_to_root
from ...declare.hints import Choice, Number
from ...world.contract import Paths
from ..guides import Evidence, Walk
from ..points import Points
from ..situation import Situation
from .base import TESTS, RelativeTest
from .sight import ItemHeight


class WalkTest(RelativeTest):
    group, asks = "Walking", ("path_lengths",)

    def walks(self, situation: Situation, points: Points, context: str | None = None) -> Floats:
        starts = situation.members(context or self.context).positions
        return np.array([situation.world.path_lengths(start, points.positions) for start in starts])

    def evidence(self, situation: Situation, point: Points) -> list[Evidence]:
        return [Walk(start) for start in self.members(situation).positions]


class PathMeasure(WalkTest):
    """A walking test whose value is infinite where there is no path."""

    starts = {"context": "self", "score": {"prefer": "low"}}

    unreachable: Annotated[
        str,
        Choice(
            "If no path",
            "A kept point scores as the top of the range; a filter still sees infinity.",
            words={"reject": "reject the point", "keep": "keep the point"},
        ),
    ] = "reject"

    @property
    def keeps_infinite(self) -> bool:
        return self.unreachable == "keep"


@TESTS.add("path_length", "Path length")
class PathLength(PathMeasure):
    """The shortest walk between the nodes nearest to a member and to the point, on their own side of any ledge."""

    unit = "m"

    mode: Annotated[
        str,
        Choice(
            "Measured",
            "In plan, a slope is as long as the ground under it. With the climb, the same walk is measured in 3D.",
            words={"2d": "in plan", "3d": "with the climb"},
            since=2,
        ),
    ] = "2d"

    def questions(self) -> tuple[str, ...]:
        return ("paths",) if self.mode == "3d" else self.asks

    def measure(self, situation: Situation, points: Points) -> Floats:
        if self.mode == "2d":
            return self.walks(situation, points)
        starts = self.members(situation).positions
        return np.array([_lengths_in_3d(situation.world.paths(start, points.positions)) for start in starts])

    def subject(self) -> str:
        return f"walk {'and climb ' if self.mode == '3d' else ''}from {self.context}"

    def extremes(self) -> dict[str, str]:
        return {"min": "the nearest", "max": "the farthest"}


def _lengths_in_3d(paths: Paths) -> Floats:
    # A step along a link is in 3D already, and may be longer than the line between its ends' floors.
    steps = np.maximum(paths.steps, lengths(paths.positions - paths.positions[paths.parents]) * (paths.steps > 0))
    return np.where(paths.ends < 0, np.inf, sums_to_root(paths.parents, steps)[paths.ends])


@TESTS.add("path_cost", "Path cost")
class PathCost(PathMeasure):
    """The cheapest walk, where a link costs its length times the mean walking cost at its two ends."""

    unit, asks = "m", ("path_costs",)

    def measure(self, situation: Situation, points: Points) -> Floats:
        starts = self.members(situation).positions
        return np.array([situation.world.path_costs(start, points.positions) for start in starts])

    def subject(self) -> str:
        return f"cost of the walk from {self.context}"

    def evidence(self, situation: Situation, point: Points) -> list[Evidence]:
        return [Walk(start, by_cost=True) for start in self.members(situation).positions]


@TESTS.add("path_exists", "Path exists")
class PathExists(WalkTest):
    """Yes if a member can walk to the point."""

    yes_no, any_word = True, "at least one"
    starts = {"context": "self", "filter": {"equals": True}}

    def measure(self, situation: Situation, points: Points) -> Bools:
        return np.isfinite(self.walks(situation, points))

    def subject(self) -> str:
        return f"reachable by {self.context}"


@TESTS.add("detour", "Detour")
class Detour(PathMeasure):
    """The path's length over the straight line between its two end nodes: 1 is direct, 2 twice as far."""

    unit, asks = "×", ("path_lengths", "project")

    def measure(self, situation: Situation, points: Points) -> Floats:
        ends_of, axes = situation.world.walk_ends, situation.world.axes
        starts, ends = (ends_of(some.positions).positions[:, :axes] for some in (self.members(situation), points))
        walks, straight = self.walks(situation, points), lengths(ends - starts[:, None])
        ratios = np.divide(walks, straight, out=np.where(np.isinf(walks), np.inf, 1.0), where=straight > EPSILON)
        # Among floors the line is in 3D, or a spot overhead would be no distance away. A stair is then just direct.
        return ratios.clip(min=1) if axes == 3 else ratios

    def subject(self) -> str:
        return f"detour from {self.context}"


@TESTS.add("reached_first", "Reached first")
class ReachedFirst(WalkTest):
    """Yes if the agent can walk to the point strictly sooner than a member can."""

    reads_agent = True
    yes_no, any_word = True, "at least one"
    starts = {"combine": "min", "filter": {"equals": True}}

    speed_ratio: Annotated[
        float, Number("Their speed", "As a multiple of the agent's.", unit="×", above=0, slider=(0.25, 3))
    ] = 1.0

    def measure(self, situation: Situation, points: Points) -> Bools:
        return self.walks(situation, points, "self") * self.speed_ratio < self.walks(situation, points) - EPSILON

    def subject(self) -> str:
        return f"reached before {self.context}"

    def evidence(self, situation: Situation, point: Points) -> list[Evidence]:
        return [Walk(situation.members("self").positions[0]), *super().evidence(situation, point)]


@TESTS.add("path_exposure", "Exposure of the path")
class PathExposure(PathMeasure):
    """How many metres of the agent's shortest path to the point a member can see.

    Sight is checked at the path's nodes, and off a grid also every metre. A step with one end in sight counts half.
    """

    reads_agent = True
    unit, asks = "m", ("paths", "sees")
    starts = {"combine": "max", "score": {"prefer": "low"}}

    item_height: ItemHeight = None

    def measure(self, situation: Situation, points: Points) -> Floats:
        nodes, parents, steps, ends = situation.world.paths(situation.members("self").positions[0], points.positions)
        bodies = Points.at(nodes).raised(self.item_height)
        seen = situation.world.sees(self.members(situation).raised(), bodies).astype(np.float64)
        exposed = np.array([sums_to_root(parents, steps * (row + row[parents]) / 2)[ends] for row in seen])
        return np.where(ends < 0, np.inf, exposed)

    def subject(self) -> str:
        return f"walk in sight of {self.context}"

    def evidence(self, situation: Situation, point: Points) -> list[Evidence]:
        return [Walk(situation.members("self").positions[0])]
