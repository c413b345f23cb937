"""Tests of where a point is."""

from typing import Annotated

import numpy as np

from ...arrays import EPSILON, Bools, Floats, lengths
from ...declare.hints import Choice, Flag, Name, Number
from ..guides import Areas, Evidence, Guide, Stroke, arc, circle
from ..points import Points
from ..situation import Situation
from .base import TESTS, PointTest, RelativeTest

Dimensions = Annotated[str, Choice("Measured", words={"2d": "in plan", "3d": "with height"})]


@TESTS.add("distance", "Distance")
class Distance(RelativeTest):
    """The straight-line distance from a member to the point."""

    group, unit = "Place", "m"
    starts = {"score": {}}
    selector_starts = {"score": {"range": (0, 30), "prefer": "low"}}

    mode: Dimensions = "2d"

    def measure(self, situation: Situation, points: Points) -> Floats:
        squares = self.members(situation).squares_to(points, 3 if self.mode == "3d" else 2)
        if self.combined_by == "min" and len(squares) > 1:  # In this usual case, one root for each point will do.
            squares = squares.min(axis=0, keepdims=True)
        return np.sqrt(squares, out=squares)

    def subject(self) -> str:
        return f"distance to {self.context}"

    def extremes(self) -> dict[str, str]:
        return {"min": "the nearest", "max": "the farthest"}

    def guides(self, situation: Situation) -> list[Guide]:
        bounds = {"min": self.filter.min, "max": self.filter.max} if self.filter else {}
        return super().guides(situation) + [
            guide
            for xy in self.members(situation).xy[:32]
            for key, radius in bounds.items()
            if radius is not None
            for guide in circle(("filter", key), xy, radius)
        ]


@TESTS.add("elevation", "Height")
class Elevation(RelativeTest):
    """The ground at the point minus the ground at a member: positive is higher."""

    group, unit = "Place", "m"
    starts = {"score": {}}

    absolute: Annotated[bool, Flag("Ignore sign", "Above and below count alike.")] = False

    def measure(self, situation: Situation, points: Points) -> Floats:
        above = points.z - self.members(situation).z[:, None]
        return np.abs(above) if self.absolute else above

    def subject(self) -> str:
        return f"height {'difference to' if self.absolute else 'above'} {self.context}"

    def extremes(self) -> dict[str, str]:
        return {} if self.absolute else {"min": "the highest", "max": "the lowest"}


@TESTS.add("clearance", "Clearance")
class Clearance(PointTest):
    """The distance to the nearest obstacle that blocks movement; 0 inside one."""

    group, unit = "Place", "m"
    asks = ("clearance",)
    starts = {"score": {}}

    max_distance: Annotated[
        float, Number("Look up to", "More room than this counts as this.", unit="m", above=0, slider=(1, 30))
    ] = 10.0

    def measure(self, situation: Situation, points: Points) -> Floats:
        return situation.world.clearance(points.positions, self.max_distance)[None]

    def subject(self) -> str:
        return "room from the nearest wall"

    def evidence(self, situation: Situation, point: Points) -> list[Evidence]:
        return [Stroke(arc(point.xy[0], self.measure(situation, point).item()))]


@TESTS.add("chokepoint", "Distance to a chokepoint")
class Chokepoint(PointTest):
    """The distance to the nearest chokepoint's middle: in plan, or in 3D among floors. View > Chokepoints has them."""

    group, unit = "Place", "m"
    asks = ("chokepoints",)
    starts = {"score": {"prefer": "low"}}

    max_distance: Annotated[
        float, Number("Look up to", "Further than this, or none, counts as this.", unit="m", above=0, slider=(1, 60))
    ] = 20.0

    def measure(self, situation: Situation, points: Points) -> Floats:
        return lengths(self._offsets(situation, points)).clip(max=self.max_distance)[None]

    def _offsets(self, situation: Situation, points: Points) -> Floats:
        from scipy.spatial import KDTree

        middles, spots = (some[:, : situation.world.axes] for some in (situation.world.chokepoints(), points.positions))
        return middles[KDTree(middles).query(spots)[1]] - spots if len(middles) else spots + np.inf

    def subject(self) -> str:
        return "distance to the nearest chokepoint"

    def guides(self, situation: Situation) -> list[Guide]:
        return [Stroke(arc(middle, 0.6)) for middle in situation.world.chokepoints()[:200, :2]]

    def evidence(self, situation: Situation, point: Points) -> list[Evidence]:
        offset = self._offsets(situation, point)
        return [Stroke(np.vstack([point.xy, point.xy + offset[:, :2]]))] if np.isfinite(offset).all() else []


@TESTS.add("in_area", "Inside an area")
class InArea(PointTest):
    """Yes if the point is inside, or on the edge of, an area with the tag."""

    group, yes_no, no_and_yes = "Place", True, ("outside", "inside")
    asks = ("in_area",)
    starts = {"filter": {"equals": True}}

    tag: Annotated[str, Name("Area tag", of="area tag", start="zone")]

    def measure(self, situation: Situation, points: Points) -> Bools:
        return situation.world.in_area(points.positions, self.tag)[None]

    def subject(self) -> str:
        return f"inside {self.tag}"

    def opposite(self) -> str:
        return f"outside {self.tag}"

    def guides(self, situation: Situation) -> list[Guide]:
        return [Areas(self.tag)]


@TESTS.add("directness", "Directness")
class Directness(RelativeTest):
    """How much nearer to a member the agent gets for each metre to the point.

    1 is straight toward it, -1 straight away, and 0 the agent's own spot.
    """

    reads_agent = True
    group = "Direction"
    starts = {"score": {"range": (-1, 1)}}

    def measure(self, situation: Situation, points: Points) -> Floats:
        agent, goals = situation.members("self"), self.members(situation)
        gained, moved = goals.distances_to(agent) - goals.distances_to(points), agent.distances_to(points)
        return np.divide(gained, moved, out=np.zeros_like(gained), where=moved > EPSILON)

    def subject(self) -> str:
        return f"directness toward {self.context}"

    def evidence(self, situation: Situation, point: Points) -> list[Evidence]:
        return [
            *super().evidence(situation, point),
            Stroke(np.array([situation.members("self").xy[0], point.xy[0]])),
        ]
