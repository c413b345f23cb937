"""A level as triangles to paint, and the outlines of its walls where it is cut."""

import functools
import threading
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import shapely
from cachetools import LRUCache, cached

from ..arrays import Bytes, Floats, components, crosses, lengths
from ..level.floors.solids import extruded, normals_of
from ..level.floors.survey import Survey
from ..level.geometry import Geometry
from ..level.level import Obstacle
from ..level.prisms import Prisms, edges_of
from ..level.world import LevelWorld
from .colours import Colour, in_light
from .cuts import Cut, building_of
from .styles import obstacle_colour

_SUN = np.array([-0.45, -0.8, 0.4])
# The plain ground of a flat level is a slab this thick.
_SLAB = 0.3
# These are the colours of a floor and of a wall in full light, in the dark theme and in the light one.
_FLOOR, _WALL = ((30, 35, 45), (216, 221, 229)), ((104, 114, 134), (196, 203, 216))


class Faces:
    """Triangles of one kind. Those with a `colour` are solids that nobody walks on."""

    def __init__(self, triangles: Floats, fronts: np.ndarray | None = None, colour: Floats | None = None) -> None:
        self.triangles, self._colour = np.ascontiguousarray(triangles), colour
        self.fronts = np.ones(len(triangles), np.int8) if fronts is None else fronts
        self._paints: dict[bool, Bytes] = {}
        self._section: tuple[float, Section] | None = None

    @cached_property
    def normals(self) -> Floats:
        """These are of unit length, and point out of the front, or upward."""
        normals = normals_of(self.triangles)
        way = np.where(self.fronts == 0, np.sign(normals[:, 2]), self.fronts)
        return (normals * (way / np.maximum(lengths(normals), 1e-300))[:, None]).astype(np.float32)

    @cached_property
    def spans(self) -> Floats:
        """Two rows: each triangle's lowest and highest z."""
        a, b, c = self.triangles[..., 2].T
        return np.array([np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)])

    @cached_property
    def heights(self) -> tuple[float, float]:
        return (float(self.spans.min()), float(self.spans.max())) if len(self.triangles) else (0.0, 0.0)

    def paints(self, light: bool) -> Bytes:
        """Each triangle's lit colour, and then whether it lies flat enough to be tinted."""
        if light not in self._paints:
            up, sun = self.normals[:, 2:].clip(0, 1), (self.normals @ _SUN.astype(np.float32))[:, None]
            if self._colour is None:
                wall = np.array(_WALL[light], np.float32) * ((0.84 + 0.16 * sun) if light else (0.7 + 0.3 * sun))
                lit = wall + (np.array(_FLOOR[light], np.float32) - wall) * up**2
            else:
                lit = self._colour[:, int(light)] * (0.68 + 0.2 * sun + 0.24 * up)
            lying = (up > 0.05) & (self._colour is None)
            self._paints[light] = np.hstack([lit.clip(0, 255), lying]).astype(np.uint8)
        return self._paints[light]

    def section(self, top: float) -> "Section":
        if (latest := self._section) is None or latest[0] != top:
            met = np.flatnonzero((self.spans[0] <= top) & (self.spans[1] > top))
            latest = self._section = top, _section(self.triangles[met], self.normals[met], top)
        return latest[1]

    def walls(self, cut: Cut, least_height: float) -> Floats:
        """The upright triangles of a storey, each as its longest side in plan, at its top."""
        low, high = self.spans
        upright = (np.abs(self.normals[:, 2]) < 0.05) & (high - low > least_height)
        chosen = np.flatnonzero(upright & (high > cut.bottom) & (high <= cut.top))
        sides = self.triangles[chosen][:, [(0, 1), (1, 2), (2, 0)]]
        sides = sides[np.arange(len(sides)), lengths(sides[:, :, 0, :2] - sides[:, :, 1, :2]).argmax(axis=1)]
        sides[..., 2] = high[chosen, None]
        return sides


class Section(NamedTuple):
    lines: Floats  # Each has two positions, with the solid on its left.
    closed: Floats  # These of the lines go round solids.


def _section(triangles: Floats, normals: Floats, top: float) -> Section:
    sides = triangles[:, [(0, 1), (1, 2), (2, 0)]]
    sides = sides[(sides[..., 0, 2] > top) != (sides[..., 1, 2] > top)]
    # Each side is followed upward, so that the two triangles that share it meet in the very same spot.
    low, high = np.where(sides[:, :1, 2:] > top, sides[:, ::-1], sides).transpose(1, 0, 2)
    lines = (low + (high - low) * (top - low[:, 2:]) / (high[:, 2:] - low[:, 2:])).reshape(-1, 2, 3)
    lines = np.where(crosses(normals, lines[:, 1] - lines[:, 0])[:, None, None] < 0, lines[:, ::-1], lines)
    if not len(lines):
        return Section(lines, lines)
    spots, ends = np.unique(lines[..., 0].round(4) + 1j * lines[..., 1].round(4), return_inverse=True)
    starts, stops = ends.reshape(-1, 2).T
    loops = components(len(spots), starts, stops)
    loose = np.bincount(starts, minlength=len(spots)) != np.bincount(stops, minlength=len(spots))
    is_closed, owners, nearby = np.bincount(loops, loose) == 0, loops[starts], lines - lines[0, 0]
    is_solid = is_closed & (np.bincount(owners, crosses(nearby[:, 0], nearby[:, 1]), len(is_closed)) > 0)
    # A loop that runs the other way is a room in a solid, or else the wall of a cave, with nothing round it.
    order = np.argsort(loops, kind="stable")
    corners = np.column_stack([np.real(spots), np.imag(spots)])[order]
    boxes = np.asarray(shapely.envelope(shapely.multipoints(corners, indices=loops[order])))
    hollow = np.flatnonzero(is_closed & ~is_solid)
    is_solid[hollow[shapely.STRtree(boxes[is_solid]).query(boxes[hollow], "within")[0]]] = True
    return Section(lines, lines[is_solid[owners]])


_MODELS: WeakKeyDictionary[Survey, Faces] = WeakKeyDictionary()


def ground_of(world: LevelWorld) -> Faces:
    """A level's models, or the ground and the platforms of a flat one."""
    if (building := building_of(world)) is None:
        return _flat_ground(world.geometry)
    if (survey := building.survey) not in _MODELS:
        fronts = np.full(len(survey.normals), survey.up, np.int8)
        fronts[survey.owners[survey.in_use]] = 0  # A floor that is wound the wrong way must still show.
        _MODELS[survey] = Faces(building.solids.triangles, fronts)
    return _MODELS[survey]


@functools.lru_cache(1)
def _flat_ground(geometry: Geometry) -> Faces:
    platforms, base = geometry.platforms, _underside(geometry)
    parts = [_extruded(platforms, place, base) for place in range(len(platforms.names))]
    if geometry.floor:
        parts.append(geometry.floor.triangles)
    else:
        covered = shapely.union_all([one.outline() for one in geometry.level.platforms])
        plain = edges_of(shapely.box(*geometry.level.bounds).difference(covered))
        parts += [_extruded(Prisms.flat([""], [edges]), 0, base) for edges in plain]
    return Faces(np.concatenate(parts))


def _underside(geometry: Geometry) -> float:
    return float(geometry.surfaces.walls[:, 4:6].min(initial=0)) - _SLAB


@cached(
    LRUCache(4096),
    key=lambda prisms, place, base: (prisms.polygons[place].tobytes(), prisms.planes[place].tobytes(), base),
    lock=threading.Lock(),
)
def _extruded(prisms: Prisms, place: int, base: float) -> Floats:
    return extruded(prisms, place, base)


class Placed(NamedTuple):
    """An obstacle, with the heights that it stands between."""

    obstacle: Obstacle
    edges: Floats
    base: float
    top: float


def obstacles_of(world: LevelWorld) -> list[Placed]:
    if building := building_of(world):
        return [Placed(one.obstacle, one.outline.polygons[0], one.base, one.top) for one in building.obstacles]
    tops = world.geometry.obstacles.planes[:, 2].tolist()
    return [
        Placed(one, edges, top - one.height, top)
        for one, edges, top in zip(world.level.obstacles, world.geometry.edges, tops, strict=True)
    ]


@functools.lru_cache(1)
def obstacle_faces(cut: Cut) -> Faces:
    """The obstacles that are shut. One that reaches past the cut ends there."""
    shown = [one for one in obstacles_of(cut.world) if one.base <= cut.top and not one.obstacle.open]
    parts = [_extruded(Prisms.flat([""], [one.edges], max(one.top, one.base + 0.02)), 0, one.base) for one in shown]
    triangles = np.minimum(np.concatenate([np.empty((0, 3, 3)), *parts]), (np.inf, np.inf, cut.top))
    both: list[tuple[Colour, Colour]] = [(colour := obstacle_colour(one.obstacle), in_light(colour)) for one in shown]
    return Faces(triangles, colour=np.repeat(np.reshape(both, (-1, 2, 4))[..., :3], [*map(len, parts)], axis=0))


def extent_of(cut: Cut) -> Floats:
    """Some positions that span all that is on show."""
    triangles = ground_of(cut.world).triangles
    corners = np.concatenate([triangles[:: len(triangles) // 5000 + 1], obstacle_faces(cut).triangles]).reshape(-1, 3)
    (left, low, right, high) = cut.world.level.bounds
    corners = corners if len(corners) else np.array([(left, low, 0.0), (right, high, 0.0)])
    return corners.clip((left, low, -np.inf), (right, high, cut.top))
