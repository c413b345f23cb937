"""Generators that read the level: its navgraph and its obstacles."""

from typing import Annotated

import numpy as np
import shapely

from ...arrays import EPSILON, Floats, lengths, places_in_runs, rows
from ...declare.errors import check_limit
from ...declare.hints import Name, Number
from ...declare.words import amount
from ..guides import Guide, circle
from ..points import POINT_LIMIT, Points
from ..situation import Situation, quantified
from .base import GENERATORS, Around, Spacing
from .sources import Nearby


@GENERATORS.add("reachable", "Within a walk")
class Reachable(Around):
    """The navgraph's nodes within a walking distance, thinned to about the spacing.

    On a grid every n-th row and column is kept, counted from the member's own node. On a mesh it is a lattice.
    """

    distance: Annotated[float, Number("Walk", "The longest path.", unit="m", least=0, slider=(1, 60), start=12)]
    spacing: Spacing

    def generate(self, situation: Situation) -> Points:
        batches = []
        for start in situation.members(self.context).xy:
            xy, spacing = situation.survey.nodes_within(start, self.distance, self.spacing)
            batches.append(Points.at(situation.on_ground(xy), spacing))
            check_limit(sum(map(len, batches)), POINT_LIMIT, "points")
        return Points.joined(batches)

    def describe(self) -> str:
        return f"Anywhere within a {amount(self.distance, 'm')} walk of {quantified('any', self.context)}"

    def guides_at(self, centre: Floats) -> list[Guide]:
        return circle(("distance",), centre, self.distance)


@GENERATORS.add("tagged_obstacles", "Obstacles by tag")
class TaggedObstacles(Nearby):
    """The centroid of each obstacle with a tag, if it is within the radius. Projection moves it to the side."""

    usual_reach = 4.0

    tag: Annotated[str, Name("Tag", of="obstacle tag", start="cover")]

    def generate(self, situation: Situation) -> Points:
        tagged = [one for one in situation.survey.geometry.level.obstacles if self.tag in one.tags]
        centres = rows([shapely.get_coordinates(one.outline().centroid) for one in tagged], 2)
        return self.near(Points.of(tagged, situation.on_ground(centres)), situation)

    def describe(self) -> str:
        return f"Obstacles tagged {self.tag} {self.where()}"


@GENERATORS.add("cover", "Cover spots")
class CoverSpots(Nearby):
    """Spots evenly along the sides of obstacles that block sight, a little away from them.

    Each outline is cut from its first corner into round(perimeter / spacing) equal stretches, with a spot at the
    middle of each. A spot that lands in another obstacle is dropped.
    """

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
        geometry = situation.survey.geometry
        near = geometry.obstacles_near(situation.members(self.context).xy, self.radius + self.gap + 0.01)
        chosen = [
            (obstacle, geometry.edges[place])
            for place in near
            if (obstacle := geometry.level.obstacles[place]).blocks_sight
            and obstacle.height >= self.min_height
            and self.tag in (None, *obstacle.tags)
        ]
        threats = situation.members(self.away_from).xy if self.away_from else None
        if not chosen or (threats is not None and not len(threats)):
            return Points.joined([])
        obstacles, outlines = zip(*chosen, strict=True)
        on_side, outward, owners = self._along(outlines)
        xy = on_side + self.gap * outward
        kept = ~geometry.blockers.cover(xy)
        for threat in () if threats is None else threats:
            kept &= ((threat - on_side) * outward).sum(axis=1) < -EPSILON
        return self.near(Points(situation.on_ground(xy), owners, obstacles, self.spacing).take(kept), situation)

    def _along(self, outlines: tuple[Floats, ...]) -> tuple[Floats, Floats, np.ndarray]:
        """Spots in the middle of equal stretches of each outline, the normal at each, and which outline."""
        edges = np.concatenate(outlines)
        along = edges[:, 2:] - edges[:, :2]
        sizes = lengths(along)
        edge_starts = np.cumsum(sizes) - sizes
        firsts = np.cumsum([0, *map(len, outlines[:-1])])
        perimeters = np.add.reduceat(sizes, firsts)
        check_limit(float(perimeters.sum()) / self.spacing, POINT_LIMIT, "points")
        counts = np.maximum(perimeters / self.spacing + 0.5, 1).astype(np.int64)
        owners = np.repeat(np.arange(len(outlines)), counts)
        walked = edge_starts[firsts][owners] + (places_in_runs(counts) + 0.5) * (perimeters / counts)[owners]
        edge = np.searchsorted(edge_starts, walked + EPSILON, side="right") - 1
        forward = along[edge] / sizes[edge, None]
        spots = edges[edge, :2] + (walked - edge_starts[edge])[:, None] * forward
        return spots, forward[:, ::-1] * (1, -1), owners

    def describe(self) -> str:
        away = f", away from {quantified('all', self.away_from)}" if self.away_from else ""
        return f"Beside {self.tag or 'obstacles'} {self.where()}{away}"
