"""The outlines of objects and of tiles' collision shapes, placed as Tiled draws them."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import shapely

from ...arrays import Floats, headings, rows
from ...world.units import XY
from .files import UsedTile
from .format import FLIP_DIAGONAL, FLIP_X, FLIP_Y, TURN_120, MapObject
from .spaces import SWAP, Space, applied, isometric, shift, stretch, turn

LINE_WIDTH = 0.1  # A polyline becomes a wall this many tiles wide.
ROUND_CORNERS = 24
# The crossings of a tangled outline, and so the time to repair it, grow with the square of this.
REPAIR_LIMIT = 1000

_NO_AREA = 1e-12
_SQUARE = np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]])
_CIRCLE = headings(np.arange(ROUND_CORNERS) * 360 / ROUND_CORNERS)


class Outline(NamedTuple):
    corners: Floats
    is_line: bool = False

    def through(self, matrix: Floats) -> "Outline":
        return Outline(applied(matrix, self.corners), self.is_line)

    def middle(self) -> XY:
        """Where an entity for this outline stands: at the start of a line, else at the centre."""
        if self.is_line:
            return tuple(self.corners[0])
        if len(self.corners) > 3 and (polygon := shapely.Polygon(self.corners)).area > 0 and polygon.is_valid:
            return tuple(shapely.get_coordinates(polygon.centroid)[0])
        return tuple(self.corners.mean(axis=0))


@dataclass
class Repairer:
    """Makes valid solids of outlines, and remembers which ones needed more than that."""

    repaired: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)

    def solids(self, outlines: list[Outline], owner: str) -> list[shapely.Geometry]:
        found = [self._solid(outline, owner) for outline in outlines]
        solids = [solid for solid in found if solid is not None and shapely.area(solid) > _NO_AREA]
        if len(solids) < len(found):
            self.skipped.append(owner)
        return solids

    def _solid(self, outline: Outline, owner: str) -> shapely.Geometry | None:
        if len(outline.corners) < (2 if outline.is_line else 3):
            return None
        if outline.is_line:
            line = shapely.LineString(outline.corners)
            if len(outline.corners) > REPAIR_LIMIT and not line.is_simple:
                return None
            return shapely.buffer(line, LINE_WIDTH / 2, cap_style="square", join_style="mitre", mitre_limit=2)
        polygon = shapely.Polygon(outline.corners)
        if polygon.is_valid:
            return polygon
        if len(outline.corners) > REPAIR_LIMIT:
            return None
        mended = shapely.make_valid(polygon, method="structure", keep_collapsed=False)
        if mended.area > _NO_AREA:
            self.repaired.append(owner)
        return mended


def drawn(one: MapObject, to_screen: Floats) -> Outline:
    """An object's outline on the screen. It turns there about its own position, after any isometric projection."""
    return Outline(_own_corners(one), one.polyline is not None).through(_pose(one, to_screen) @ to_screen)


def _pose(one: MapObject, to_screen: Floats) -> Floats:
    return shift(*applied(to_screen, np.array([one.x, one.y]))) @ turn(one.rotation)


def _own_corners(one: MapObject) -> Floats:
    size = np.array([one.width, one.height])
    if one.is_spot:
        return np.zeros((1, 2))
    if one.polygon is not None or one.polyline is not None:
        return rows(one.polyline or one.polygon or [(0, 0)], 2)
    if one.ellipse:
        return (_CIRCLE + 1) * size / 2
    if one.capsule:
        radius = np.abs(size).min() / 2
        ends = np.concatenate([_CIRCLE * radius + side * (np.abs(size) / 2 - radius) for side in (-1, 1)])
        return shapely.get_coordinates(shapely.MultiPoint(ends + size / 2).convex_hull)
    return _SQUARE * size


def cell_shapes(stamp: UsedTile, space: Space) -> list[Outline]:
    """The tile's collision shapes on the screen, from the bottom left of a cell."""
    return _shapes(stamp, space, cell_matrix(stamp, space))


def cell_matrix(stamp: UsedTile, space: Space) -> Floats:
    """The way from a tile's image to the screen, from the bottom left of a cell."""
    size = space.tile if stamp.tileset.tilerendersize == "grid" else image_size(stamp, space)
    return _image_matrix(stamp, space, size)


def object_matrix(one: MapObject, stamp: UsedTile, space: Space) -> Floats:
    """The way from the image of a tile object to the screen."""
    size, matrix = _frame(one, stamp, space)
    return matrix @ _image_matrix(stamp, space, size)


def object_shapes(one: MapObject, stamp: UsedTile, space: Space) -> list[Outline]:
    """The collision shapes of a tile object, on the screen."""
    return _shapes(stamp, space, object_matrix(one, stamp, space))


def footprint(one: MapObject, stamp: UsedTile, space: Space) -> Outline:
    """The ground that a tile object covers: its image or, seen at a slant, the diamond at its foot."""
    (width, height), matrix = _frame(one, stamp, space)
    offset = stamp.tileset.tileoffset
    matrix = matrix @ shift(*(np.array([offset.x, offset.y]) * _scale(stamp, space, (width, height))))
    if not space.is_slanted:
        return Outline(_SQUARE * (width, -height)).through(matrix)
    depth = min(height, width * space.tile[1] / space.tile[0])
    return Outline(np.array([[0.5, 0], [1, 0.5], [0.5, 1], [0, 0.5]]) * (width, -depth)).through(matrix)


def _frame(one: MapObject, stamp: UsedTile, space: Space) -> tuple[XY, Floats]:
    """A tile object's size, and the way from the bottom left of its image to the screen."""
    natural = image_size(stamp, space)
    width, height = one.width or natural[0], one.height or natural[1]
    alignment = stamp.tileset.objectalignment.replace("unspecified", space.alignment)
    right = 0 if alignment.endswith("left") else 1 if alignment.endswith("right") else 0.5
    up = 0 if alignment.startswith("bottom") else 1 if alignment.startswith("top") else 0.5
    return (width, height), _pose(one, space.from_objects) @ shift(-right * width, up * height)


def image_size(stamp: UsedTile, space: Space) -> XY:
    tile, tileset = stamp.tile, stamp.tileset
    return (
        tile.width or tile.imagewidth or tileset.tilewidth or space.tile[0],
        tile.height or tile.imageheight or tileset.tileheight or space.tile[1],
    )


def _scale(stamp: UsedTile, space: Space, size: XY) -> Floats:
    scale = np.divide(size, image_size(stamp, space))
    return np.full(2, scale.min()) if stamp.tileset.fillmode == "preserve-aspect-fit" else scale


def _image_matrix(stamp: UsedTile, space: Space, size: XY) -> Floats:
    """The way from an image to where it is drawn at this size, with its bottom left at the origin."""
    (width, height), scale, flags = image_size(stamp, space), _scale(stamp, space, size), stamp.flags
    flips = stretch(-1 if flags & FLIP_X else 1, -1 if flags & FLIP_Y else 1)
    if space.is_hexagonal:
        flips = turn(60 * bool(flags & FLIP_DIAGONAL) + 120 * bool(flags & TURN_120)) @ flips
    elif flags & FLIP_DIAGONAL:
        flips, size = flips @ SWAP, (size[1], size[0])
    offset = stamp.tileset.tileoffset
    centre = shift(size[0] / 2 + offset.x * scale[0], -size[1] / 2 + offset.y * scale[1])
    return centre @ flips @ stretch(*scale) @ shift(-width / 2, -height / 2)


def _shapes(stamp: UsedTile, space: Space, matrix: Floats) -> list[Outline]:
    grid, height, to_image = stamp.tileset.grid, image_size(stamp, space)[1], np.eye(3)
    if grid.orientation == "isometric" and grid.width and grid.height:
        # Such a tileset's shapes lie on one isometric cell at the bottom left of the image.
        matrix, to_image = matrix @ shift(grid.width / 2, height - grid.height), isometric(grid.width, grid.height)
    return [drawn(shape, to_image).through(matrix) for shape in stamp.shapes]
