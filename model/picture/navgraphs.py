"""Painting each kind of navgraph: its floor, its links and its islands."""

from typing import Any, Generic, TypeVar

import numpy as np

from ..arrays import Floats, Ints, lengths
from ..kernels.raster import fill_cells
from ..level.faces import sides_of
from ..level.floors.graph import LayeredGraph
from ..level.navigation.graph import Graph
from ..level.navigation.grid import GridGraph
from ..level.navigation.mesh import MeshGraph
from ..level.navigation.waypoints import WaypointGraph
from ..level.prisms import ring_edges
from ..level.shapes import box
from . import colours
from .colours import faded
from .raster import Raster, cross, disc

G = TypeVar("G", bound=Graph)
_TINT = 80


class GraphPainter(Generic[G]):
    def __init__(self, raster: Raster, graph: G) -> None:
        self.raster, self.graph = raster, graph

    def floor(self, show_blocked: bool) -> None:
        self._backing(colours.FLOOR)

    def _backing(self, colour: colours.Colour) -> None:
        xmin, ymin, xmax, ymax = self.graph.geometry.level.bounds
        self.raster.clear(colours.VOID)
        self.raster.fill([ring_edges([box((xmin, ymin), (xmax, ymax))])], [self.raster.paint(colour)])

    def links(self) -> None:
        raise NotImplementedError

    def faults(self) -> None:
        """Paint the parts of the graph that obstacles cut off, on top of those obstacles."""

    def islands(self) -> None:
        raise NotImplementedError


def painter_for(raster: Raster, graph: Any) -> GraphPainter[Any]:
    if graph.axes == 3:
        return LayeredPainter(raster, graph)
    return {GridGraph: GridPainter, MeshGraph: MeshPainter, WaypointGraph: WaypointPainter}[type(graph)](raster, graph)


def _island_colours(islands: Ints, alpha: int) -> Floats:
    palette = np.array([faded(colours.distinct(index), alpha) for index in range(8)], np.float64)
    return palette[np.where(islands == 0, 0, 1 + (islands - 1) % 7)]  # Only the largest has the first colour.


class GridPainter(GraphPainter[GridGraph]):
    def _cells(self) -> tuple[Ints, Ints]:
        """The row of cells under each row of pixels, and likewise the columns; -1 off the grid."""
        camera, lattice = self.raster.camera, self.graph.lattice
        corner, (across, down) = camera.to_level((0.5, 0.5)), 1 / camera.stretch

        def cells(first: float, step: float, pixels: int, origin: float, count: int) -> Ints:
            places = np.floor((first + step * np.arange(pixels) - origin) / lattice.cell + 0.5)
            return np.where((places >= 0) & (places < count), places, -1).astype(np.int64)

        return (
            cells(corner[1], down, camera.height, lattice.y0, lattice.rows),
            cells(corner[0], across, camera.width, lattice.x0, lattice.columns),
        )

    def floor(self, show_blocked: bool) -> None:
        kinds = [colours.VOID, colours.BLOCKED if show_blocked else colours.FLOOR, colours.FLOOR]
        shades = np.array([*map(self.raster.themed, kinds)], np.uint8)
        fill_cells(self.raster.image, self.graph.walkable, *self._cells(), shades.view(np.uint32).ravel())

    def links(self) -> None:
        """Paint the links. Longer ones appear as the view closes in, so that the grid never turns into a smear."""
        raster, graph, lattice = self.raster, self.graph, self.graph.lattice
        cell_pixels = lattice.cell * raster.camera.scale
        if cell_pixels < 4.5:
            return
        nodes = lattice.nodes_in(lattice.window_around(raster.camera.visible_corners(), 2 * lattice.cell))
        nodes = nodes[graph.walkable.ravel()[nodes]]
        xy, links = lattice.positions(nodes), graph.links.ravel()[nodes]
        for bit in range(0, min(lattice.neighbours, 4 if cell_pixels < 16 else 8 if cell_pixels < 44 else 16), 2):
            starts = xy[links >> bit & 1 > 0]
            colour = faded(colours.NAVGRAPH, 34 if bit < 4 else 22)
            raster.lines(np.hstack([starts, starts + lattice.steps[bit] * lattice.cell]), colour)
        if cell_pixels >= 16:
            raster.stamp(xy, faded(colours.NAVGRAPH, 110), disc(3))

    def islands(self) -> None:
        (rows, columns), image = self._cells(), self.raster.image
        under = self.graph.islands.reshape(self.graph.lattice.shape)[rows[:, None], columns]
        tinted = (under >= 0) & (rows[:, None] >= 0) & (columns >= 0)
        tints = (_island_colours(np.arange(self.graph.island_count), 255) * _TINT / 255).astype(np.uint8)
        image[tinted, :3] = (image[tinted, :3] * np.float32(1 - _TINT / 255)).astype(np.uint8) + tints[
            under[tinted], :3
        ]


class LayeredPainter(GraphPainter[LayeredGraph]):
    def floor(self, show_blocked: bool) -> None:
        self._backing(colours.BLOCKED)
        survey, camera = self.graph.building.survey, self.raster.camera
        spots = survey.positions[survey.in_use]
        size = min(int(survey.lattice.cell * camera.scale) + 2, 240)
        self.raster.stamp(
            spots[camera.cut.in_plan(spots)] if camera.cut else spots, colours.FLOOR, np.ones((size, size))
        )

    def links(self) -> None: ...

    def islands(self) -> None: ...


class MeshPainter(GraphPainter[MeshGraph]):
    def floor(self, show_blocked: bool) -> None:
        self._backing(colours.BLOCKED if show_blocked or self.graph.geometry.floor else colours.FLOOR)
        self.raster.fill([self.graph.rim], [self.raster.paint(colours.FLOOR)])

    def links(self) -> None:
        mesh = self.graph.mesh
        inner = mesh.neighbours > np.arange(len(mesh.corners))[:, None]
        self.raster.lines(sides_of(self.graph.triangles)[inner], faded(colours.NAVGRAPH, 44))
        self.raster.lines(self.graph.rim, faded(colours.NAVGRAPH, 150))

    def islands(self) -> None:
        owners, shown = self.graph.islands[self.graph.rim_triangles], np.arange(min(self.graph.island_count, 400))
        paints = np.hstack([_island_colours(shown, _TINT), np.zeros((len(shown), 4))])
        self.raster.fill([self.graph.rim[owners == island] for island in shown], paints)


class WaypointPainter(GraphPainter[WaypointGraph]):
    @property
    def _size(self) -> int:
        """The size of a waypoint, in pixels."""
        spans = lengths(self.graph.lines[:, 2:] - self.graph.lines[:, :2])
        return int(min(max(np.median(spans) * self.raster.camera.scale / 5, 3), 9)) if len(spans) else 9

    def links(self) -> None:
        raster, graph = self.raster, self.graph
        slow, long = graph.costs > 1 + 1e-6, lengths(graph.lines[:, 2:] - graph.lines[:, :2]) * raster.camera.scale > 12
        raster.lines(graph.lines[graph.uncut & ~slow], faded(colours.NAVGRAPH, 60 if len(graph.lines) > 300 else 170))
        raster.lines(graph.lines[graph.uncut & slow], colours.SLOW_AREA)
        starts, ends = np.hsplit(graph.lines[graph.one_way & long], 2)
        raster.arrowheads(starts + 0.6 * (ends - starts), starts, colours.INK)
        raster.stamp(graph.xy[graph.walkable], colours.NAVGRAPH, disc(self._size))

    def faults(self) -> None:
        self.raster.lines(self.graph.lines[~self.graph.uncut], colours.BAD)
        self.raster.stamp(self.graph.xy[~self.graph.walkable], colours.BAD, cross(self._size + 2))

    def islands(self) -> None:
        graph = self.graph
        self.raster.stamp(
            graph.xy[graph.walkable], _island_colours(graph.islands[graph.walkable], 200), disc(2 * self._size + 2)
        )
