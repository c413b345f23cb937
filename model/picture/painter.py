"""The level, its navgraph and a layer of points, as pixels."""

from collections.abc import Collection, Sequence

import numpy as np

from ..arrays import EPSILON, Bytes, Floats, lengths
from ..level.faces import heights_on
from ..level.prisms import Prisms
from ..level.world import LevelWorld
from . import colours
from .backdrop import Underlay, paint_underlay
from .camera import Camera
from .colours import faded
from .cuts import Cut, Showing
from .layers import Layer, Look
from .navgraphs import ReliefPainter, painter_for
from .raster import Raster, cross, disc
from .relief import paint_relief, paint_section
from .scenery import obstacles_of
from .styles import area_colour, obstacle_colour

# The ground gets this much lighter for each metre of height.
_LIGHT_PER_METRE = 9.0
# However far out the view is, a point gets this many pixels if there is room.
_LEGIBLE = 9.0
# Obstacles are only this solid over a picture, so that it shows through.
_OVER_ART, _OVER_A_BACKDROP = 110, 170


def paint(
    world: LevelWorld,
    camera: Camera,
    layer: Layer | None,
    overlays: Collection[str] = (),
    underlays: Sequence[Underlay] = (),
) -> Bytes:
    """An RGBA image, top row first."""
    return painted(world, camera, layer, overlays, underlays).image


def painted(
    world: LevelWorld, camera: Camera, layer: Layer | None, overlays: Collection[str], underlays: Sequence[Underlay]
) -> Raster:
    raster = Raster(camera.on(world))
    (_flat_plan if raster.camera.cut is None else _with_relief)(raster, world, layer, overlays, underlays)
    return raster


def _with_relief(
    raster: Raster, world: LevelWorld, layer: Layer | None, overlays: Collection[str], underlays: Sequence[Underlay]
) -> None:
    camera, navgraph = raster.camera, ReliefPainter(raster, world.graph)
    assert camera.cut is not None
    paint_relief(raster, frozenset(overlays))
    if not camera.in_3d:
        _underlay(raster, underlays)
    for area, edges in zip(world.level.areas, world.geometry.areas().polygons, strict=True):
        if (showing := camera.cut.showing_of(area)) != Showing.ABOVE:
            corners = edges.reshape(-1, 2)
            corners = camera.cut.under(corners) if area.floor is None else world.on_ground(_at(corners, area.floor))
            if showing == Showing.SHOWN:
                raster.fill([corners.reshape(-1, 2, 3)], [raster.paint(faded(area_colour(area), 95), striped=True)])
            raster.lines(corners.reshape(-1, 2, 3), faded(colours.AREA, 170))
    if "islands" in overlays:
        navgraph.islands()
    if "navgraph" in overlays:
        navgraph.links()
    _obstacles_on_floors(raster, camera.cut)
    if layer is not None:
        _points(raster, layer, world.graph.spacing)
    if "navgraph" in overlays:
        navgraph.faults()
    if camera.in_3d:
        paint_section(raster)


def _at(xy: Floats, z: float) -> Floats:
    return np.column_stack([xy, np.full(len(xy), z)])


def _obstacles_on_floors(raster: Raster, cut: Cut) -> None:
    """In 3D the relief has them, but for open doors, which get a frame."""
    placed = sorted((one for one in obstacles_of(cut.world) if one.base <= cut.top), key=lambda one: one.base)
    for obstacle, edges, base, top in placed:
        low, high = (_at(edges.reshape(-1, 2), z) for z in (base, min(top, cut.top)))
        if raster.camera.in_3d and obstacle.open:
            frame = [low.reshape(-1, 2, 3), high.reshape(-1, 2, 3), np.stack([low, high], axis=1)[::2]]
            raster.lines(np.concatenate(frame), faded(colours.LEDGE, 190))
        elif not raster.camera.in_3d and cut.in_plan(low).all():
            strength = 1 if base > cut.bottom else raster.camera.dimming
            paint = raster.paint(faded(obstacle_colour(obstacle), round(255 * strength)), not obstacle.stops_walking)
            raster.fill([edges], [paint])
            raster.lines(edges, faded(colours.INK, round(110 * strength)))


def _underlay(raster: Raster, underlays: Sequence[Underlay]) -> None:
    for one in underlays:
        paint_underlay(raster.image, raster.camera, one)


def _flat_plan(
    raster: Raster, world: LevelWorld, layer: Layer | None, overlays: Collection[str], underlays: Sequence[Underlay]
) -> None:
    geometry, level = world.geometry, world.level
    navgraph, areas = painter_for(raster, world.graph), geometry.areas()
    navgraph.floor("navgraph" in overlays)
    _surfaces(raster, geometry.surfaces, geometry.floor.lowest if geometry.floor else 0.0)
    if geometry.mesh_walls is not None:
        raster.fill(geometry.mesh_walls.polygons, [raster.paint(colours.WALL)] * len(geometry.mesh_walls.polygons))
    _underlay(raster, underlays)
    raster.fill(areas.polygons, [raster.paint(faded(area_colour(area), 95), striped=True) for area in level.areas])
    if "islands" in overlays:
        navgraph.islands()
    if "navgraph" in overlays:
        navgraph.links()
    solid = min((_OVER_ART if one.is_art else _OVER_A_BACKDROP for one in underlays), default=255)
    raster.fill(
        geometry.edges,
        [raster.paint(faded(obstacle_colour(one), solid), not one.stops_walking) for one in level.obstacles],
    )
    if layer is not None:
        _points(raster, layer, world.graph.spacing)
    if "navgraph" in overlays:
        navgraph.faults()
    raster.lines(areas.outlines.edges, faded(colours.AREA, 170))
    raster.lines(geometry.platforms.outlines.edges, faded(colours.LEDGE, 190))
    raster.lines(geometry.obstacles.outlines.edges, faded(colours.INK, 110))


def _surfaces(raster: Raster, surfaces: Prisms, base: float) -> None:
    """Paint raised ground, lighter as it rises (darker in the light theme). The highest goes on top."""
    tops = np.bincount(surfaces.outlines.owners, surfaces.walls[:, 4])
    order = np.argsort(tops / [len(edges) for edges in surfaces.polygons], kind="stable")
    planes = surfaces.planes[order]
    at_corner = heights_on(planes, raster.camera.to_level((0, 0))) - base
    paints = np.tile(raster.paint(faded(colours.PLATFORM, 215)), (len(order), 1)).astype(np.float64)
    paints[:, 5:] = (
        np.column_stack([at_corner, planes[:, 3:] / raster.camera.stretch])
        * _LIGHT_PER_METRE
        * (-1 if raster.camera.light else 1)
    )
    raster.fill([surfaces.polygons[place] for place in order], paints)


def _points(raster: Raster, layer: Layer, least_gap: float) -> None:
    gap = min(max(layer.spacing, least_gap) * raster.camera.scale, 240)
    if gap < _LEGIBLE:
        gap = max(gap, min(_room_for_each(layer) * raster.camera.scale, _LEGIBLE))
    if layer.arrows is not None:
        _arrows(raster, layer.arrows, gap)
    # Squares stand apart only where the lines between them can be drawn evenly.
    apart = gap > (14 if raster.camera.in_3d else 6)
    square = np.full((int(gap * 0.93) if apart else int(gap) + 1,) * 2, 0.94)
    for group in layer.groups:
        if group.colour is not None:
            raster.stamp(group.xy, group.colour, 0.7 * square)
        elif group.values is not None and layer.range is not None:
            low, high = layer.range
            shares = (group.values - low) / (high - low) if high - low > EPSILON else np.full(len(group.xy), 0.5)
            raster.stamp(group.xy, colours.ramp(layer.stops, shares), square)
        elif group.look is Look.REJECTED:
            raster.stamp(group.xy, faded(colours.REJECTED, 190 if gap > 6 else 80), cross(round(gap * 0.4)))
        elif group.look is Look.PLAIN:
            raster.stamp(group.xy, colours.GOOD, disc(min(round(gap * 0.45), 12)))
        else:
            raster.stamp(group.xy, faded(colours.DIM, 150), disc(min(round(gap * 0.2), 5)))


def _room_for_each(layer: Layer) -> float:
    """How far apart the points would be if they were spread evenly over their box, or along their line."""
    xy = np.concatenate([np.empty((0, 2)), *(group.xy[:, :2] for group in layer.groups)])
    if len(xy) < 2:
        return np.inf
    width, depth = (np.fmax.reduce(column) - np.fmin.reduce(column) for column in xy.T)
    return float(np.nan_to_num(max(np.sqrt(width * depth / len(xy)), max(width, depth) / len(xy))))


def _arrows(raster: Raster, arrows: Floats, gap: float) -> None:
    if arrows.ndim == 3:
        arrows = arrows[raster.camera.keeps(arrows[:, 1])]
        arrows = arrows if raster.camera.in_3d else arrows[..., :2].reshape(-1, 4)
    raster.lines(arrows, colours.WARNING)
    if raster.camera.in_3d:
        return
    tails, heads = np.hsplit(arrows[lengths(arrows[:, :2] - arrows[:, 2:]) * raster.camera.scale > 7], 2)
    short_of_the_dot = min(gap * 0.22, 6) / (lengths(heads - tails)[:, None] * raster.camera.scale)
    raster.arrowheads(heads + (tails - heads) * short_of_the_dot, tails, colours.WARNING)
