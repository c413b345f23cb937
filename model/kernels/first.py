"""The kernels of the first example's heatmap, with their arguments' types, so that any process can compile them."""

from typing import Any

import numba

from . import grid, outlines, paths, raster, sight

_types: Any = numba.types
_FLOAT, _INT, _BOOL = _types.float64, _types.int64, _types.boolean
_FLOATS, _INTS, _BOOLS, _ROWS = _FLOAT[::1], _INT[::1], _BOOL[::1], _FLOAT[:, ::1]
_CELLS, _IMAGE, _DEPTH = _BOOL[:, ::1], _types.uint8[:, :, ::1], _types.float32[:, ::1]
_FRAME, _WINDOW = _types.UniTuple(_FLOAT, 3), _types.UniTuple(_INT, 4)
_OUTLINES = _types.NamedTuple(
    [_ROWS, *[_INTS] * 5, _ROWS, _FLOAT, _FLOAT, _INTS, _INTS, _FLOAT, _FLOAT, _INT], outlines.Outlines
)

# The slowest to compile come first, so that processes which share the list finish together.
FIRST_KERNELS: dict[str, tuple[Any, tuple[Any, ...]]] = {
    "sight": (sight.clear_rays, (_OUTLINES, _ROWS, _ROWS, _ROWS)),
    "clearance": (outlines.nearest_edges, (_OUTLINES, _ROWS, _FLOAT, _OUTLINES, _BOOLS)),
    "paths": (paths.flood, (_types.uint16[::1], _INTS, _FLOATS, _FLOATS, _INT, _INT, _INTS, _FLOAT)),
    "the navgraph": (grid.carve, (_CELLS, _types.uint16[:, ::1], _INT[:, ::1], _FRAME, _WINDOW, _ROWS, _FLOAT)),
    "the obstacles": (outlines.highest_cover, (_OUTLINES, _ROWS, _ROWS, _BOOL)),
    "the geometry": (outlines.sort_into_bands, (_ROWS, _INTS, _FLOAT, _FLOAT, _INT)),
    "drawing shapes": (raster.fill_polygons, (_IMAGE, _ROWS, _INTS, _ROWS)),
    "the geometry's index": (outlines.sort_into_cells, (_INTS, _ROWS)),
    "drawing lines": (raster.draw_lines, (_IMAGE, _ROWS, _FLOATS, _DEPTH, _ROWS)),
    "drawing points": (raster.stamp, (_IMAGE, _ROWS, _ROWS, _ROWS, _DEPTH, _FLOATS, _FLOAT)),
    "finding nodes": (grid.own_nodes, (_CELLS, _FRAME, _ROWS, _FLOAT)),
    "drawing the floor": (raster.fill_cells, (_types.uint32[::1], _CELLS, _INTS, _INTS, _types.uint32[::1])),
}
