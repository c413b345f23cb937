"""Painting a level by its triangles: a plan among floors, and any level in 3D."""

import functools
import math
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from ..arrays import EPSILON, Bytes, Floats, Ints
from ..kernels.depth import draw_triangles, shade, tint_floors
from ..kernels.layers import nearest_spots
from ..level.floors.graph import LayeredGraph
from ..level.floors.grid import LayeredGrid
from ..level.floors.mesh import LayeredMesh
from ..level.floors.survey import Footing
from . import colours
from .camera import Camera
from .colours import Colour, faded
from .cuts import Cut, storeys_of
from .footings import REASONS, TILE, footing_of, tolerance, under_ceilings
from .raster import Raster
from .scenery import Faces, ground_of, obstacle_faces

# With more pixels and triangles than this, a moving view has half the resolution.
_MOST_WHILE_MOVING = 500_000
_WALKABLE = (faded(colours.NAVGRAPH, 40), colours.rgb(0xFFFFFF, 150))


def paint_relief(raster: Raster, overlays: frozenset[str]) -> None:
    """Paint the ground and fill the raster's depth. The result is kept, since a moved entity changes none of it."""
    camera, overlays = raster.camera, overlays & {"navgraph", "islands", "footing"}
    assert camera.cut is not None
    width, height = camera.width, camera.height
    if camera.moving and width * height + len(ground_of(camera.cut.world).triangles) > _MOST_WHILE_MOVING:
        half = replace(camera, scale=camera.scale / 2, width=(width + 1) // 2, height=(height + 1) // 2)
        image, depth = _relief(half, overlays)
        pixels, depth = (one.repeat(2, axis=1).repeat(2, axis=0)[:height, :width] for one in (image.view("u4"), depth))
        raster.image.view("u4")[:], raster.depth = pixels, np.ascontiguousarray(depth)
    else:
        raster.image[:], raster.depth = _relief(camera, overlays)


def paint_section(raster: Raster) -> None:
    """Paint the walls solid where the cut meets them."""
    cut = raster.camera.cut
    if cut is None or math.isinf(cut.top):
        return
    lines, closed = ground_of(cut.world).section(cut.top)
    raster.fill([closed], [raster.paint(colours.SECTION if raster.camera.in_3d else colours.WALL)])
    # In 3D, a wall that is seen from behind has only this line, which must not pass for one on the floor.
    in_3d = raster.camera.in_3d
    raster.lines(lines, faded(colours.SECTION, 170 if in_3d else 255), bold=not in_3d, slack=math.inf)


def depth_of(batches: list[Faces], camera: Camera, top: float) -> tuple[Floats, np.ndarray]:
    """Each pixel's nearness, and its triangle, counted through all the batches."""
    depth = np.full((camera.height, camera.width), -np.inf, np.float32)
    faces, first = np.zeros(depth.shape, np.int32), 0
    for batch in batches:
        draw_triangles(depth, faces, batch.triangles, batch.fronts, first, camera.matrix, top)
        first += len(batch.triangles)
    return depth, faces


@functools.lru_cache(2)
def _relief(camera: Camera, overlays: frozenset[str]) -> tuple[Bytes, Floats]:
    cut, raster = camera.cut, Raster(camera)
    assert cut is not None
    # Edges are smoothed by looking at each pixel four times, unless the view is moving or has plenty of pixels.
    fine = 1 if camera.moving or camera.width * camera.height > 3_000_000 else 2
    finer = replace(camera, density=fine).dense()
    batches = [ground_of(cut.world), *([obstacle_faces(cut)] if camera.in_3d else [])]
    depth, faces = depth_of(batches, finer, cut.top)
    paints = np.concatenate([*(one.paints(camera.light) for one in batches), np.zeros((1, 4), np.uint8)])
    void = np.array(raster.themed(colours.VOID), np.float64)
    shade(raster.image, depth, faces, paints, finer.inverse, _tones(cut, finer, fine), void)
    raster.depth = np.ascontiguousarray(depth[::fine, ::fine])
    if isinstance(graph := cut.world.graph, LayeredGraph):
        lying = paints[:, 3].take(faces[::fine, ::fine]) * np.isfinite(raster.depth)
        _Tints(raster, graph, cut, lying).paint(overlays)
    return raster.image, raster.depth


def _tones(cut: Cut, camera: Camera, fine: int) -> Floats:
    storeys, (lowest, highest) = storeys_of(cut.world), ground_of(cut.world).heights
    low, high = max(lowest, cut.bottom), min(highest, cut.top)
    level = storeys[cut.storey if math.isfinite(cut.top) else 0].floor if storeys else 0.0
    way = -1 if camera.light else 1
    per_metre = way * min(9.0, 30 / max(high - level, 3 * (level - low), 1.0))
    return np.array([cut.bottom, camera.dimming, level, per_metre, 0.5 / camera.scale, way * 22.0 * fine])


class _Tints:
    """What is painted on the floors, cell by cell."""

    def __init__(self, raster: Raster, graph: LayeredGraph, cut: Cut, lying: Bytes) -> None:
        self.raster, self.graph, self.cut, self.lying = raster, graph, cut, lying
        self.survey = graph.building.survey

    def paint(self, overlays: frozenset[str]) -> None:
        raster, agent, is_plan = self.raster, self.survey.agent, not self.raster.camera.in_3d
        if "navgraph" in overlays:
            self._tint(_on_navgraph(self.graph), [_WALKABLE[raster.camera.light]])
        if "islands" in overlays:
            islands = np.append(self.graph.islands, -1)[_places_of(self.graph)]
            kinds = np.where(islands <= 0, islands + 1, 2 + (islands - 1) % 7).astype(np.uint8)
            self._tint(kinds, [faded(colours.distinct(index), 80) for index in range(8)])
        paints = [faded(raster.themed(one.colour), 200) for one in REASONS]
        patterns = [np.where(one.pattern, 1, 0.22) for one in REASONS]
        if "footing" in overlays:
            footing = footing_of(self.cut.world)
            self._tint(footing * (footing != Footing.NO_FLOOR.value), paints, patterns)
        if is_plan:
            walls = ground_of(self.cut.world).walls(self.cut, agent.agent_height / 2)
            raster.lines(walls, faded(colours.WALL, 200), slack=0.05)
            paint_section(raster)
        if is_plan and "footing" in overlays:  # From above, a floor without headroom is under whatever takes it away.
            low = under_ceilings(self.survey) & (self.survey.z > self.cut.bottom)
            self._tint(
                low * np.uint8(Footing.LOW), paints, patterns, above=agent.agent_height + tolerance(self.cut.world)
            )

    def _tint(
        self, kinds: Bytes, paints: list[Colour], patterns: list[Floats] | None = None, above: float = 0.0
    ) -> None:
        raster, survey, near = self.raster, self.survey, tolerance(self.cut.world)
        tiles = np.ones((len(paints) + 2, TILE, TILE))
        tiles[2:] = patterns or 1
        # The kernel looks past kind 0. Kind 1 is clear, and keeps a floor from showing the tint of one just beneath.
        kinds = kinds + ((kinds > 0) if above else 1)
        tint_floors(
            *(raster.image, raster.depth, self.lying, raster.camera.inverse, survey.columns, survey.firsts, survey.z),
            kinds,
            np.array([colours.CLEAR, colours.CLEAR, *paints], np.float64),
            tiles,
            np.array([above or near, 0.0 if above else near, self.cut.bottom, raster.camera.dimming]),
        )


_PLACES: WeakKeyDictionary[LayeredGraph, Ints] = WeakKeyDictionary()


@functools.lru_cache(1)
def _on_navgraph(graph: LayeredGraph) -> Bytes:
    return (_places_of(graph) >= 0).view(np.uint8)


def _places_of(graph: LayeredGraph) -> Ints:
    """The navgraph's node or triangle at each of the survey's samples, or -1."""
    if graph not in _PLACES:
        survey = graph.building.survey
        places = np.full(len(survey.z), -1)
        if isinstance(graph, LayeredGrid):
            places[graph.samples] = np.arange(len(graph.samples))
        elif isinstance(graph, LayeredMesh):
            climb = survey.agent.agent_height / 2
            places = nearest_spots(graph.bins, graph.parts >= 0, survey.positions, EPSILON, climb, 1)[0][:, 0]
        _PLACES[graph] = places
    return _PLACES[graph]
