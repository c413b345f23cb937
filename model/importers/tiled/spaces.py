"""Where a map's cells and pixels lie in the level, for each orientation.

Tiled places everything on the screen, in pixels. Transforms are 3 by 3 matrices that act on columns.
"""

import math

import numpy as np
import shapely
from numpy.typing import NDArray

from ...arrays import Bools, Floats, Ints
from ...declare.errors import InputError, unknown
from ...world.units import XY
from ..tiles import Polygons, patches, polygons_in, straightened
from .format import Map

SWAP = np.array([[0.0, 1, 0], [1, 0, 0], [0, 0, 1]])


def shift(x: float, y: float) -> Floats:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1.0]])


def stretch(x: float, y: float) -> Floats:
    return np.array([[x, 0, 0], [0, y, 0], [0, 0, 1.0]])


def turn(degrees: float) -> Floats:
    """A rotation that is clockwise on the screen."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def isometric(width: float, height: float) -> Floats:
    """The matrix from isometric object coordinates, in which a tile is `height` long both ways, to the screen."""
    return np.array([[width / height / 2, -width / height / 2, 0], [0.5, 0.5, 0], [0, 0, 1]])


def applied(matrix: Floats, xy: Floats | Ints) -> NDArray[np.float64]:
    return xy @ matrix[:2, :2].T + matrix[:2, 2]


class Space:
    """An orthogonal map: a tile is a unit square."""

    is_square, is_slanted, is_hexagonal = True, False, False
    corridor = 1.0  # The navigation grid must resolve this width.
    cell_area = 1.0
    alignment = "bottomleft"  # Tile objects align so, unless their tileset says otherwise.

    def __init__(self, stored: Map) -> None:
        self.tile = stored.tilewidth, stored.tileheight
        self.from_objects: Floats = np.eye(3)
        self.to_level = stretch(1 / stored.tilewidth, 1 / stored.tileheight)

    def image_corners(self, cells: Ints) -> Floats:
        """On the screen, the bottom left of the images in these cells, given as (column, row)."""
        return applied(stretch(*self.tile) @ shift(0, 1), cells)

    def outlines(self, blocked: Bools, first: tuple[int, int], offset: XY = (0, 0)) -> Polygons:
        """In the level, the patches of these cells, which start at the column and row `first`."""
        moved = first + applied(self.to_level, np.array(offset))
        return shapely.transform(patches(blocked), lambda xy: xy + moved)


class Isometric(Space):
    """The level is the map's own tile space, so a tile is a unit square here too."""

    is_slanted = True
    alignment = "bottom"

    def __init__(self, stored: Map) -> None:
        super().__init__(stored)
        width, height = self.tile
        self.from_objects = isometric(width, height)
        self.to_level = np.array([[1 / width, 1 / height, 0], [-1 / width, 1 / height, 0], [0, 0, 1]])

    def image_corners(self, cells: Ints) -> Floats:
        width, height = self.tile
        return applied(self.from_objects, cells * height) + np.array([-width / 2, height])


class Staggered(Space):
    """Hexagons, or diamonds (hexagons with a side of 0), as on the screen. Neighbours are 1 apart on average.

    It is worked out for staggered rows; staggered columns are the same with x and y swapped.
    """

    is_square = False

    def __init__(self, stored: Map) -> None:
        super().__init__(stored)
        self.is_hexagonal = stored.orientation == "hexagonal"
        self.is_slanted = not self.is_hexagonal
        self._order = slice(None, None, -1 if stored.staggeraxis == "x" else 1)
        self._even = int(stored.staggerindex == "even")
        along, across = self.tile[self._order]
        self._side = stored.hexsidelength if self.is_hexagonal else 0
        # Tiled rounds these down to whole pixels.
        self._half, self._tip = along // 2, (across - self._side) // 2
        self._pitch = self._tip + self._side
        if self._half < 1 or self._tip < 0 or self._pitch < 1:
            raise InputError(f"no cell can be made of {along} by {across} pixels with a side of {self._side}")
        slant = math.hypot(self._half, self._pitch)
        unit = (2 * slant + 2 * self._half) / 3 if self._side else slant
        self.to_level = stretch(1 / unit, 1 / unit)
        self.cell_area = 2 * self._half * self._pitch / unit**2
        # Hexagons meet at a side, which is about 0.6 of the way between their centres.
        self.corridor = 0.5

    def image_corners(self, cells: Ints) -> Floats:
        column, row = cells[:, self._order].T
        top_left = np.column_stack([(2 * column + (row + self._even) % 2) * self._half, row * self._pitch])
        height = (2 * self._half, self._pitch + self._tip)[self._order][1]
        return top_left[:, self._order] + np.array([0.0, height])

    def outlines(self, blocked: Bools, first: tuple[int, int], offset: XY = (0, 0)) -> Polygons:
        """The cells' patches. Cells adjoin as bricks do, so bricks are merged and their corners then moved."""
        left, top = first[self._order]
        bricks = np.pad(np.repeat(blocked.T if self._order.step < 0 else blocked, 2, axis=1), ((0, 0), (0, 1)))
        shifted = (np.arange(len(bricks)) + top + self._even) % 2 == 1
        bricks[shifted] = np.roll(bricks[shifted], 1, axis=1)

        def to_screen(xy: Floats) -> NDArray[np.float64]:
            halves, row = (np.round(xy) + np.array([2 * left, top])).T
            is_tip = (halves + row + self._even) % 2 == 1
            return np.column_stack([halves * self._half, row * self._pitch + ~is_tip * self._tip])[:, self._order]

        shapes = shapely.transform(shapely.segmentize(patches(bricks), 1), to_screen)
        if not self._side:  # Diamonds that meet at a corner pinch their patch.
            shapes = polygons_in(shapely.make_valid(shapes, method="structure", keep_collapsed=False))
        matrix = self.to_level @ shift(*offset)
        return shapely.transform(straightened(shapes), lambda xy: applied(matrix, xy))


_SPACES = {"orthogonal": Space, "isometric": Isometric, "staggered": Staggered, "hexagonal": Staggered}


def space_of(stored: Map) -> Space:
    if stored.orientation not in _SPACES:
        raise InputError(unknown("orientation", stored.orientation, _SPACES))
    return _SPACES[stored.orientation](stored)
