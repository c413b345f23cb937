"""Painting each kind of navgraph: its floor, its links and its islands."""

from typing import Any, Generic, TypeVar

import numpy as np

from ..arrays import Floats, Ints, lengths
from ..kernels.raster import fill_cells
from ..level.faces import sides_of
from ..level.floors.grid import LayeredGrid
from ..level.floors.mesh import LayeredMesh
from ..level.navigation.graph import Graph, GraphPoints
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
        pixels, shades = (one.view(np.uint32).ravel() for one in (self.raster.image, shades))
        fill_cells(pixels, self.graph.walkable, *self._cells(), shades)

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


class ReliefPainter(GraphPainter[Graph]):
    """It draws on a relief, which has the floor and its islands already."""

    def links(self) -> None:
        raster, graph = self.raster, self.graph
        if isinstance(graph, LayeredGrid):
            self._cells(graph)
        elif isinstance(graph, MeshGraph):
            sides = sides_of(graph.triangles)
            sides = graph.faces[:, [(0, 1), (1, 2), (2, 0)]] if isinstance(graph, LayeredMesh) else sides
            neighbours = graph.mesh.neighbours
            raster.lines(sides[neighbours > np.arange(len(sides))[:, None]], faded(colours.NAVGRAPH, 44), slack=0.6)
            raster.lines(sides[neighbours < 0], faded(colours.NAVGRAPH, 150), slack=0.6)
        elif isinstance(graph, WaypointGraph):
            spots = self._waypoints(graph)
            raster.lines(spots[graph.ends[graph.uncut]], faded(colours.NAVGRAPH, 170), slack=0.6)
            starts, ends = spots[graph.ends[graph.one_way]].transpose(1, 0, 2)
            arrows = raster.camera.keeps(starts) & (lengths((ends - starts)[:, :2]) * raster.camera.scale > 12)
            if not raster.camera.in_3d:
                raster.arrowheads((0.4 * starts + 0.6 * ends)[arrows, :2], starts[arrows, :2], colours.INK)
            raster.stamp(spots[graph.walkable], colours.NAVGRAPH, disc(7))

    def _waypoints(self, graph: WaypointGraph) -> Floats:
        return graph.positions_of(GraphPoints(graph.xy, np.arange(len(graph.xy))))

    def _cells(self, grid: LayeredGrid) -> None:
        camera = self.raster.camera
        if (cell_pixels := grid.spacing * camera.scale) < (14 if camera.in_3d else 4.5):
            return
        nodes = np.flatnonzero(camera.shows(camera.to_pixels(grid.positions), cell_pixels))
        nodes = nodes[camera.keeps(grid.positions[nodes])]
        for way in range(0, min(grid.table.shape[1], 4 if cell_pixels < 30 else 8), 2):
            pairs = np.column_stack([nodes, grid.table[nodes, way]])
            self.raster.lines(grid.positions[pairs[pairs[:, 1] >= 0]], faded(colours.NAVGRAPH, 30 if way < 4 else 20))

    def faults(self) -> None:
        if isinstance(graph := self.graph, WaypointGraph):
            spots = self._waypoints(graph)
            self.raster.lines(spots[graph.ends[~graph.uncut]], colours.BAD, slack=2)
            self.raster.stamp(spots[~graph.walkable], colours.BAD, cross(9))

    def islands(self) -> None:
        if isinstance(graph := self.graph, WaypointGraph):
            spots, islands = self._waypoints(graph)[graph.walkable], graph.islands[graph.walkable]
            self.raster.stamp(spots, _island_colours(islands, 200), disc(16))
