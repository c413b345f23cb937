"""A level as arrays: ground, sight and clearance."""

from functools import cached_property
from itertools import chain, compress

import numpy as np
import shapely

from ..arrays import EPSILON, Bools, Floats, Ints, headings, lengths, rows
from ..declare.tree import once_per_spec
from ..kernels.outlines import edges_near, weighted_cover
from ..kernels.sight import clear_rays, first_wall
from ..world.units import COORDINATE_LIMIT
from .faces import Shapes
from .floor import Floor
from .level import Level, Obstacle
from .navgraphs import MeshNavigation
from .obstacle_table import BLOCKS_MOVEMENT, BLOCKS_SIGHT, HEIGHT, SIDES, ObstacleTable
from .prisms import Prisms, edges_of, platform_prisms, ring_edges

# These offsets are a hair away on every side, and along no line that a level is likely to have.
_AROUND = 1e-6 * headings(np.arange(10, 360, 45))

_outline_of = once_per_spec(Obstacle.outline)


class Geometry:
    """A level's shapes as arrays, which never change. What a `previous` geometry has in common is reused."""

    def __init__(self, level: Level, previous: "Geometry | None" = None) -> None:
        self.level = level
        self.table: ObstacleTable = (previous.table if previous else ObstacleTable()).updated(level.obstacles)
        self.edges = self.table.edges
        same_ground = previous is not None and previous.level.platforms == level.platforms
        self.platforms: Prisms = previous.platforms if previous and same_ground else platform_prisms(level.platforms)
        self.floor: Floor | None = None
        if isinstance(mesh := level.navigation, MeshNavigation) and mesh.faces:
            self.floor = previous.floor if previous and previous.level.navigation is mesh else Floor(mesh)
        # The surfaces are all that has a height of its own to stand on. Bedrock lies under the rest.
        has_relief = self.floor is not None and not self.floor.is_at_zero
        self.surfaces = self.platforms + self.floor.prisms if self.floor and has_relief else self.platforms
        self._bedrock = min(self.floor.lowest, 0.0) if self.floor else 0.0

    def has_terrain_of(self, other: "Geometry") -> bool:
        """Whether a navgraph of the other can differ only around the obstacles that came or went."""
        ours, theirs = self.level, other.level
        return (ours.bounds, ours.navigation, ours.platforms) == (theirs.bounds, theirs.navigation, theirs.platforms)

    def ground(self, xy: Floats) -> Floats:
        if self.floor is None or self.floor.is_at_zero:
            return self.platforms.top(xy, otherwise=0.0)
        heights, owners = self.surfaces.highest(xy)
        heights[owners < 0] = self.floor.height_beside(xy[owners < 0])
        return heights

    @cached_property
    def obstacles(self) -> Prisms:
        obstacles, table = self.level.obstacles, self.table
        tops = table.traits[:, HEIGHT].copy()
        if self.surfaces.polygons and obstacles:
            counts = np.array([len(obstacle.polygon) for obstacle in obstacles])
            corners = rows(list(chain.from_iterable(obstacle.polygon for obstacle in obstacles)), 2)
            tops += np.minimum.reduceat(self.ground(corners), np.cumsum(counts) - counts)
        joined = table.joined_edges, table.traits[:, SIDES].astype(np.int64)
        return Prisms.flat(table.names, table.edges, tops, joined)

    def _obstacles_that(self, trait: int) -> Prisms:
        if (wanted := self.table.traits[:, trait]).all():
            return self.obstacles
        kept = np.flatnonzero(wanted)
        names = [self.obstacles.names[int(index)] for index in kept]
        return Prisms(names, [self.edges[index] for index in kept], self.obstacles.planes[kept])

    @cached_property
    def blockers(self) -> Prisms:
        """The obstacles that block movement, and the ground that is too steep."""
        blockers, steep = self._obstacles_that(BLOCKS_MOVEMENT), [e for one in self._steep for e in edges_of(one)]
        return blockers + Prisms.flat(["a steep slope"] * len(steep), steep) if steep else blockers

    @cached_property
    def _steep(self) -> list[shapely.Geometry]:
        if self.level.navigation.max_slope is None:
            return []
        surfaces = self.surfaces
        steep = np.flatnonzero(lengths(surfaces.planes[:, 3:]) > self.level.navigation.most_rise).tolist()
        outlines = [(place, surfaces.outline(place)) for place in steep]
        inside = rows([one.representative_point().coords[0] for _, one in outlines], 2)
        return [one for (place, one), top in zip(outlines, surfaces.highest(inside)[1], strict=True) if top == place]

    @cached_property
    def blocker_outlines(self) -> Shapes:
        """An obstacle that has not changed keeps the very same outline."""
        walls = compress(self.level.obstacles, self.table.traits[:, BLOCKS_MOVEMENT].tolist())
        return np.fromiter(chain(map(_outline_of, walls), self._steep), object)

    @cached_property
    def mesh_walls(self) -> Prisms | None:
        return self.floor.walls(self.level.bounds) if self.floor and self.floor.mesh.edges_block_sight else None

    @cached_property
    def solids(self) -> Prisms:
        """Everything that blocks sight."""
        solids = self._obstacles_that(BLOCKS_SIGHT)
        if self.mesh_walls is not None:
            solids += self.mesh_walls
        if not self.surfaces.polygons:
            return solids
        solids += self.surfaces
        # The plain ground hides what is in a pit.
        if self.surfaces is self.platforms and self.platforms.walls[:, 4:6].min() < 0:
            far = 2 * COORDINATE_LIMIT
            covered = shapely.union_all([platform.outline() for platform in self.level.platforms])
            plain = edges_of(shapely.box(-far, -far, far, far).difference(covered))
            solids += Prisms.flat(["the ground"] * len(plain), plain)
        return solids

    def areas(self, tag: str | None = None) -> Prisms:
        """The areas with a tag, or all of them, with their walking costs as tops."""
        areas = [area for area in self.level.areas if tag is None or tag in area.tags]
        edges = [ring_edges(area.rings) for area in areas]
        return Prisms.flat([area.id for area in areas], edges, [area.cost for area in areas])

    @cached_property
    def slow_ground(self) -> list[tuple[shapely.Geometry, float]]:
        """The areas that cost more to cross, each without what a costlier one covers."""
        areas = sorted((one for one in self.level.areas if one.cost > 1), key=lambda one: -one.cost)
        outlines = np.array([area.outline() for area in areas], object)
        tree, zones = shapely.STRtree(outlines), []
        for place, area in enumerate(areas):
            near = tree.query(outlines[place])
            zones.append((outlines[place].difference(shapely.union_all(outlines[near[near < place]])), area.cost))
        return zones

    @cached_property
    def _extra_costs(self) -> Prisms:
        """The slow ground, with what a metre costs beyond 1 as tops."""
        sides = [(edges, cost - 1) for zone, cost in self.slow_ground for edges in edges_of(zone)]
        return Prisms.flat([""] * len(sides), [edges for edges, _ in sides], [extra for _, extra in sides])

    def walking_costs(self, segments: Floats) -> Floats:
        """What a metre of each straight walk counts as, on average."""
        if not (zones := self._extra_costs).polygons:
            return np.ones(len(segments))
        firsts = np.searchsorted(zones.outlines.owners, np.arange(len(zones.polygons) + 1))
        return 1 + weighted_cover(zones.outlines, firsts, zones.planes[:, 2].copy(), rows(segments, 4))

    def in_the_open(self, points: Floats) -> Bools:
        """Whether each point in space is outside every solid. A face is outside; a seam of two is not."""
        z = points[:, 2] + EPSILON
        open_air = z >= self.solids.top(points, self._bedrock)
        if np.count_nonzero(open_air) == len(open_air):  # For a few points this is several times quicker than `all`.
            return open_air
        xy, covered = points[:, :2], (~open_air).nonzero()[0]
        on_face = covered[z[covered] >= self.solids.highest(xy[covered], with_edges=False)[0]]
        around = self.solids.top((xy[on_face, None] + _AROUND).reshape(-1, 2), self._bedrock)
        open_air[on_face] = z[on_face] >= around.reshape(-1, len(_AROUND)).min(axis=1)
        return open_air

    def sees(self, eyes: Floats, targets: Floats) -> Bools:
        # The long kernel comes first: while it runs, a test on another thread has the interpreter to itself.
        seen = clear_rays(self.solids.outlines, self.solids.walls, rows(eyes, 3), rows(targets, 3))
        if np.count_nonzero(open_air := self.in_the_open(np.concatenate([eyes, targets]))) < len(open_air):
            seen &= open_air[len(eyes) :] & open_air[: len(eyes), None]
        return seen

    def obstacles_near(self, xy: Floats, reach: float) -> Ints:
        """The indices of all obstacles with a side within reach of any of these points, and of some others."""
        outlines = self.obstacles.outlines
        sides = [edges_near(outlines, x - reach, y - reach, x + reach, y + reach) for x, y in xy.tolist()]
        return np.unique(outlines.owners[np.concatenate([np.empty(0, np.int64), *sides])])

    def obstruction(self, eye: Floats, target: Floats) -> tuple[str, Floats] | None:
        """What one ray meets first, and where."""
        ends = rows([eye, target], 3)
        open_air, owners = self.in_the_open(ends), self.solids.highest(ends[:, :2])[1]
        covers = [self.solids.names[int(owner)] if owner >= 0 else "the ground" for owner in owners]
        if not open_air[0]:
            return covers[0], ends[0]
        wall, along = first_wall(self.solids.walls, ends[0], ends[1])
        if wall >= 0:
            owner = int(self.solids.outlines.owners[wall])
            return self.solids.names[owner], ends[0] + along * (ends[1] - ends[0])
        return None if open_air[1] else (covers[1], ends[1])

    def clearance(self, xy: Floats, reach: float) -> Floats:
        """The distance to what blocks movement, or to the walls of a mesh; at most `reach`."""
        walls = self.blockers if self.mesh_walls is None else self.blockers + self.mesh_walls
        edges, spots = walls.nearest(xy, reach)
        return np.where(walls.cover(xy), 0.0, np.where(edges < 0, reach, np.minimum(lengths(spots - xy), reach)))
