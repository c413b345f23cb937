"""Generators that take their points from the world: its walkable spots and its obstacles."""

from typing import Annotated

import numpy as np

from ...arrays import EPSILON, Floats
from ...declare.errors import check_limit
from ...declare.hints import Name, Number
from ...declare.words import amount
from ...world.contract import POINT_LIMIT, CoverRequest
from ..guides import Guide, circle
from ..points import Points
from ..situation import Situation, quantified
from .base import GENERATORS, Around, Spacing
from .sources import Nearby


@GENERATORS.add("reachable", "Within a walk")
class Reachable(Around):
    """The navgraph's nodes within a walking distance, thinned to about the spacing.

    On a grid every n-th row and column is kept, counted from the member's own node. On a mesh it is a lattice.
    """

    asks = ("reachable",)

    distance: Annotated[float, Number("Walk", "The longest path.", unit="m", least=0, slider=(1, 60), start=12)]
    spacing: Spacing

    def generate(self, situation: Situation) -> Points:
        batches = []
        for start in situation.members(self.context).positions:
            batches.append(Points.at(*situation.world.reachable(start, self.distance, self.spacing)))
            check_limit(sum(map(len, batches)), POINT_LIMIT, "points")
        return Points.joined(batches)

    def describe(self) -> str:
        return f"Anywhere within a {amount(self.distance, 'm')} walk of {quantified('any', self.context)}"

    def guides_at(self, centre: Floats) -> list[Guide]:
        return circle(("distance",), centre, self.distance)


@GENERATORS.add("tagged_obstacles", "Obstacles by tag")
class TaggedObstacles(Nearby):
    """The centroid of each obstacle with a tag, if it is within the radius. Projection moves it to the side."""

    usual_reach, asks = 4.0, ("tagged_obstacles",)

    tag: Annotated[str, Name("Tag", of="obstacle tag", start="cover")]

    def generate(self, situation: Situation) -> Points:
        middles, obstacles = situation.world.tagged_obstacles(self.tag)
        return self.near(Points.of(obstacles, middles), situation)

    def describe(self) -> str:
        return f"Obstacles tagged {self.tag} {self.where()}"


@GENERATORS.add("cover", "Cover spots")
class CoverSpots(Nearby):
    """Spots evenly along the sides of obstacles that block sight, a little away from them.

    Each outline is cut from its first corner into round(perimeter / spacing) equal stretches, with a spot at the
    middle of each. A spot that lands in another obstacle is dropped.
    """

    asks = ("cover",)

    spacing: Spacing
    gap: Annotated[float, Number("Gap", "From the obstacle's side.", unit="m", above=0, slider=(0.3, 3))] = 0.7
    min_height: Annotated[
        float, Number("Least height", "Lower obstacles are no cover.", unit="m", least=0, slider=(0, 3))
    ] = 0.9
    tag: Annotated[str | None, Name("Only tagged", of="obstacle tag", unset="any obstacle")] = None
    away_from: Annotated[
        str | None,
        Name("Away from", "Only sides turned away from every member.", of="context", unset="all sides"),
    ] = None

    def generate(self, situation: Situation) -> Points:
        threats = situation.members(self.away_from).xy if self.away_from else None
        wanted = CoverRequest(self.radius, self.spacing, self.gap, self.min_height, self.tag)
        positions, normals, owners, obstacles = situation.world.cover(situation.members(self.context).positions, wanted)
        if not len(positions) or (threats is not None and not len(threats)):
            return Points.joined([])
        kept, on_side = np.ones(len(positions), np.bool_), positions[:, :2] - self.gap * normals
        for threat in () if threats is None else threats:
            kept &= ((threat - on_side) * normals).sum(axis=1) < -EPSILON
        return self.near(Points(positions, owners, obstacles, self.spacing).take(kept), situation)

    def describe(self) -> str:
        away = f", away from {quantified('all', self.away_from)}" if self.away_from else ""
        return f"Beside {self.tag or 'obstacles'} {self.where()}{away}"
