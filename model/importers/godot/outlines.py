"""The ground that a scene's pieces cover: their 2D collision shapes, or their triangles from above."""

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ...arrays import Floats, headings
from ...declare.errors import check_limit
from ...level.godot.nodes import Node, placed
from ...level.godot.pieces import Piece
from ...level.godot.scene import Scene
from ...level.godot.values import Resource, Unread
from ..tiles import CORNER_LIMIT, Polygons, polygons_in

LINE_WIDTH = 1.0  # A segment becomes a wall this many pixels wide.
_TANGLE_LIMIT, _FOOTPRINT_LIMIT = 1000, 100_000
_SEGMENTS = 1
_CIRCLE = headings(np.arange(24) * 15)


def filled(ring: Floats) -> BaseGeometry:
    if len(ring) < 3:
        return shapely.Polygon()
    if (polygon := shapely.Polygon(ring)).is_valid:
        return polygon
    check_limit(len(ring), _TANGLE_LIMIT, "corners of a polygon that crosses itself")
    return shapely.make_valid(polygon, method="structure", keep_collapsed=False)


class Outlines:
    def __init__(self, scene: Scene) -> None:
        self._scene, self._corners = scene, 0

    def of(self, piece: Piece) -> Polygons:
        """A shape that cannot be read is added to the scene's unread nodes."""
        found = [polygons_in([])]
        for node in piece.shapes:
            try:
                own = polygons_in(self._own(node))
                if not len(own):
                    raise Unread("its shape has no area")
            except Unread as error:
                self._scene.unread[node.label] = error.message
                continue
            self._corners += int(shapely.get_num_coordinates(own).sum())
            check_limit(self._corners, CORNER_LIMIT, "corners of collision shapes")
            found.append(shapely.transform(own, lambda xy, node=node: placed(xy, node.matrix)))
        return polygons_in(np.concatenate(found))

    def _own(self, node: Node) -> list[shapely.Geometry]:
        if node.type == "NavigationObstacle2D":
            return [filled(ring if len(ring := node.points("vertices", 2)) else _CIRCLE * node.number("radius"))]
        if node.type == "CollisionPolygon2D":
            ring = node.points("polygon", 2)
            return (
                _strips(np.hstack([ring, np.roll(ring, -1, axis=0)]))
                if node.whole("build_mode") == _SEGMENTS
                else [filled(ring)]
            )
        shape = self._scene.files.resource(node.get("shape"))
        return _shape(shape) if shape else []


def _shape(one: Resource) -> list[shapely.Geometry]:
    match one.type:
        case "RectangleShape2D":
            half = one.numbers("extents", 0, 0) if "extents" in one.properties else one.numbers("size", 20, 20) / 2
            return [filled(np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * half)]
        case "CircleShape2D":
            return [filled(_CIRCLE * one.number("radius", 10))]
        case "CapsuleShape2D":
            radius = one.number("radius", 10)
            reach = one.number("height", 20) / 2 if one.file.is_old else max(one.number("height", 30) / 2 - radius, 0)
            return [
                shapely.MultiPoint(np.concatenate([_CIRCLE * radius + (0, end) for end in (-reach, reach)])).convex_hull
            ]
        case "ConvexPolygonShape2D":
            return [filled(one.points("points", 2))]
        case "SegmentShape2D":
            return _strips(np.append(one.numbers("a", 0, 0), one.numbers("b", 0, 10)))
        case "ConcavePolygonShape2D":
            return _strips(one.points("segments", 4))
    raise Unread(f"a {one.type} is not read")


def _strips(segments: Floats) -> list[shapely.Geometry]:
    check_limit(segments.size, _FOOTPRINT_LIMIT, "numbers in a shape of segments")
    lines = shapely.linestrings(segments.reshape(-1, 2, 2))
    return list(np.asarray(shapely.buffer(lines, LINE_WIDTH / 2, cap_style="square")))


def footprint(triangles: Floats) -> Polygons:
    """The ground under triangles that have y up."""
    check_limit(len(triangles), _FOOTPRINT_LIMIT, "triangles in a node that becomes a flat shape")
    return polygons_in(np.asarray(shapely.polygons(triangles[..., ::2].round(6))))
