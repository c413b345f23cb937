"""The level, its navgraph and a layer of points, as pixels."""

import functools

import numpy as np

from ..arrays import EPSILON, Bytes, Floats, lengths, rows
from ..kernels.raster import draw_lines, fill_cells, fill_polygons, stamp
from ..navigation.grid import GridGraph
from ..navigation.level_world import LevelWorld
from ..world.prisms import Prisms
from . import colours
from .camera import Camera
from .colours import Colour, faded
from .layers import Layer, Look
from .styles import area_colour, obstacle_colour

# How much lighter the ground is for each metre of height.
_LIGHT_PER_METRE = 9.0


def paint(world: LevelWorld, camera: Camera, layer: Layer | None, navgraph: bool = True) -> Bytes:
    """An RGBA image, top row first."""
    canvas, geometry, level = _Canvas(camera), world.geometry, world.level
    canvas.floor(world.graph, navgraph)
    canvas.platforms(geometry.platforms)
    areas = geometry.areas()
    canvas.fill(areas, [(*faded(area_colour(area), 95), 1, 0, 0, 0) for area in level.areas])
    if navgraph:
        canvas.links(world.graph)
    canvas.fill(
        geometry.obstacles,
        [(*obstacle_colour(one), not one.blocks_movement, 0, 0, 0) for one in level.obstacles],
    )
    if layer is not None:
        canvas.points(layer, world.graph.lattice.cell)
    canvas.lines(areas.outlines.edges, faded(colours.AREA, 170))
    canvas.lines(geometry.platforms.outlines.edges, faded(colours.LEDGE, 190))
    canvas.lines(geometry.obstacles.outlines.edges, faded(colours.INK, 110))
    return canvas.image


class _Canvas:
    def __init__(self, camera: Camera) -> None:
        self.camera = camera
        self.image: Bytes = np.empty((camera.height, camera.width, 4), np.uint8)

    def _pixels(self, segments: Floats) -> Floats:
        return rows(self.camera.to_pixels(segments.reshape(-1, 2)), 4)

    def lines(self, segments: Floats, colour: Colour) -> None:
        draw_lines(self.image, self._pixels(segments), np.array(colour, np.float64))

    def fill(self, prisms: Prisms, paints: list[tuple[float, ...]] | Floats) -> None:
        firsts = np.cumsum([0, *map(len, prisms.polygons)])
        fill_polygons(self.image, self._pixels(prisms.outlines.edges), firsts, rows(paints, 8))

    def floor(self, graph: GridGraph, navgraph: bool) -> None:
        camera, lattice = self.camera, graph.lattice
        corner, (across, down) = camera.to_level((0.5, 0.5)), 1 / camera.stretch

        def cells(first: float, step: float, pixels: int, origin: float, count: int) -> np.ndarray:
            places = np.floor((first + step * np.arange(pixels) - origin) / lattice.cell + 0.5)
            return np.where((places >= 0) & (places < count), places, -1).astype(np.int64)

        shades = np.array([colours.VOID, colours.BLOCKED if navgraph else colours.FLOOR, colours.FLOOR], np.uint8)
        in_rows = cells(corner[1], down, camera.height, lattice.y0, lattice.rows)
        in_columns = cells(corner[0], across, camera.width, lattice.x0, lattice.columns)
        fill_cells(self.image, graph.walkable, in_rows, in_columns, shades.view(np.uint32).ravel())

    def platforms(self, platforms: Prisms) -> None:
        """Higher is lighter. The highest is painted last, as it is the one that counts."""
        tops = np.zeros(len(platforms.polygons))
        np.add.at(tops, platforms.outlines.owners, platforms.walls[:, 4])
        order = np.argsort(tops / [len(edges) for edges in platforms.polygons], kind="stable")
        planes = platforms.planes[order]
        slopes = planes[:, 3:] / self.camera.stretch
        at_corner = planes[:, 2] - (self.camera.to_pixels(planes[:, :2]) * slopes).sum(axis=1)
        paints = np.tile((*faded(colours.PLATFORM, 215), 0, 0, 0, 0), (len(order), 1)).astype(np.float64)
        paints[:, 5:] = np.column_stack([at_corner, slopes]) * _LIGHT_PER_METRE
        self.fill(Prisms(platforms.names, [platforms.polygons[place] for place in order], planes), paints)

    def links(self, graph: GridGraph) -> None:
        """Longer links appear as the view closes in, so that the mesh never turns into a smear."""
        lattice = graph.lattice
        cell_pixels = lattice.cell * self.camera.scale
        if cell_pixels < 4.5:
            return
        nodes = lattice.nodes_in(lattice.window_around(self.camera.visible_corners(), 2 * lattice.cell))
        nodes = nodes[graph.walkable.ravel()[nodes]]
        xy, links = lattice.positions(nodes), graph.links.ravel()[nodes]
        for bit in range(0, min(lattice.neighbours, 4 if cell_pixels < 16 else 8 if cell_pixels < 44 else 16), 2):
            starts = xy[links >> bit & 1 > 0]
            colour = faded(colours.NAVGRAPH, 34 if bit < 4 else 22)
            self.lines(np.hstack([starts, starts + lattice.steps[bit] * lattice.cell]), colour)
        if cell_pixels >= 16:
            self._stamp(xy, faded(colours.NAVGRAPH, 110), _disc(3))

    def points(self, layer: Layer, cell: float) -> None:
        gap = min(max(min(layer.spacing, 1.5), cell) * self.camera.scale, 120)
        if layer.arrows is not None:
            self._arrows(layer.arrows, gap)
        for group in layer.groups:
            if group.values is not None and layer.range is not None:
                low, high = layer.range
                shares = (group.values - low) / (high - low) if high - low > EPSILON else np.full(len(group.xy), 0.5)
                size = max(int(gap * 0.93), 3) if gap > 6 else int(gap) + 1
                self._stamp(group.xy, colours.ramp(layer.stops, shares), np.full((size, size), 0.94))
            elif group.look is Look.REJECTED:
                self._stamp(group.xy, faded(colours.REJECTED, 190 if gap > 6 else 80), _cross(round(gap * 0.4)))
            elif group.look is Look.PLAIN:
                self._stamp(group.xy, colours.GOOD, _disc(min(round(gap * 0.45), 12)))
            else:
                self._stamp(group.xy, faded(colours.DIM, 150), _disc(min(round(gap * 0.2), 5)))

    def _arrows(self, arrows: Floats, gap: float) -> None:
        back = arrows[:, :2] - arrows[:, 2:]
        back /= lengths(back)[:, None] * self.camera.scale
        tips = arrows[:, 2:] + back * min(gap * 0.22, 6)
        barbs = [np.hstack([tips, tips + 5 * back + way * 3 * back[:, ::-1] * (1, -1)]) for way in (1, -1)]
        long_enough = lengths(arrows[:, :2] - arrows[:, 2:]) * self.camera.scale > 7
        self.lines(np.concatenate([arrows, *(barb[long_enough] for barb in barbs)]), colours.WARNING)

    def _stamp(self, xy: Floats, colour: Colour | Floats, shape: Floats) -> None:
        stamp(self.image, rows(self.camera.to_pixels(xy), 2), rows(colour, 4), shape)


def _offsets(size: int) -> tuple[Floats, Floats]:
    y, x = np.indices((size, size)) - (size - 1) / 2
    return x, y


@functools.cache
def _disc(size: int) -> Floats:
    size = max(size, 2)
    return np.clip(size / 2 + 0.3 - np.hypot(*_offsets(size)), 0, 1)


@functools.cache
def _cross(size: int) -> Floats:
    x, y = _offsets(min(max(size, 3), 15))
    return np.clip(1.05 + len(x) / 30 - np.abs(np.abs(x) - np.abs(y)), 0, 1)
