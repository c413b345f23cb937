"""Painting into an RGBA image: polygons, cells, lines and stamps. Coordinates are pixels."""

import numpy as np

from ..arrays import Bools, Bytes, Floats, Ints
from .compiler import index, kernel


@kernel
def fill_polygons(image: Bytes, edges: Floats, firsts: Ints, paints: Floats) -> None:
    """Fill each polygon p, `edges[firsts[p] : firsts[p + 1]]`, with (r, g, b, a, stripes, light, by x, by y).

    Each edge adds its winding where it crosses a row; a running sum along the row is then the coverage.
    """
    height, width, _ = image.shape
    winding = np.zeros((height, width + 2), np.float32)
    for p in range(len(paints)):
        left, right, top, bottom = width, 0, height, 0
        for e in range(firsts[p], firsts[p + 1]):
            ax, ay, bx, by = edges[e, 0], edges[e, 1], edges[e, 2], edges[e, 3]
            first = int(min(max(min(ay, by) + 0.5, 0.0), height))
            last = int(min(max(max(ay, by) + 0.5, 0.0), height))
            top, bottom = min(top, first), max(bottom, last)
            for row in range(first, last):
                x = min(max(ax + (row + 0.5 - ay) * (bx - ax) / (by - ay), 0.0), width)
                column, way = int(x), 1.0 if by > ay else -1.0
                winding[row, column] += way * (column + 1 - x)
                winding[row, column + 1] += way * (x - column)
                left, right = min(left, column), max(right, column + 2)
        for row in range(top, bottom):
            coverage = 0.0
            for column in range(left, right):
                coverage += winding[index(row), index(column)]
                winding[index(row), index(column)] = 0
                if abs(coverage) > 0.01 and column < width:
                    faded = paints[p, 4] > 0 and (row + column) % 9 > 2
                    alpha = min(abs(coverage), 1.0) * paints[p, 3] / (640 if faded else 255)
                    light = min(max(paints[p, 5] + paints[p, 6] * column + paints[p, 7] * row, -30.0), 90.0)
                    for c in range(3):
                        old = image[index(row), index(column), c]
                        image[index(row), index(column), c] = old + (max(paints[p, c] + light, 0.0) - old) * alpha


@kernel
def fill_cells(pixels: np.ndarray, cells: Bools, rows: Ints, columns: Ints, colours: np.ndarray) -> None:
    """Colour each pixel, as one integer, by its cell: colours[0] off the grid (-1), [1] for false and [2] for true."""
    for y in range(len(rows)):
        for x in range(len(columns)):
            on_grid = (rows[y] >= 0) & (columns[x] >= 0)
            kind = 1 + cells[index(rows[y]), index(columns[x])] if on_grid else 0
            pixels[index(y * len(columns) + x)] = colours[index(kind)]


@kernel
def draw_lines(image: Bytes, lines: Floats, colour: Floats, depth: Floats, nearness: Floats) -> None:
    """Smooth lines one pixel wide: each step along the longer axis shares its ink between two pixels.

    If the two ends' `nearness` is given, a line is left out where the `depth` buffer has something nearer.
    """
    height, width, _ = image.shape
    for n in range(len(lines)):
        steep = abs(lines[n, 3] - lines[n, 1]) > abs(lines[n, 2] - lines[n, 0])
        k = 1 if steep else 0
        a, across_a, b, across_b = lines[n, k], lines[n, 1 - k], lines[n, 2 + k], lines[n, 3 - k]
        slope, size = (across_b - across_a) / (b - a) if a != b else 0.0, height if steep else width
        for along in range(int(min(max(min(a, b) + 0.5, 0.0), size)), int(min(max(max(a, b) + 0.5, 0.0), size))):
            across = across_a + (along + 0.5 - a) * slope + 0.5
            if not 1 <= across < (width if steep else height):
                continue
            for side in range(2):
                near, share = int(across) - side, across - int(across)
                y, x = (along, near) if steep else (near, along)
                if len(nearness):
                    own = nearness[n, 0] + (nearness[n, 1] - nearness[n, 0]) * (along + 0.5 - a) / (b - a)
                    if own < depth[index(y), index(x)]:
                        continue
                alpha = (1 - share if side else share) * colour[3] / 255
                for c in range(3):
                    old = image[index(y), index(x), c]
                    image[index(y), index(x), c] = old + (colour[c] - old) * alpha


@kernel
def stamp(
    image: Bytes, centres: Floats, colours: Floats, shape: Floats, depth: Floats, nearness: Floats, tilt: float
) -> None:
    """Put the shape, a square of opacities, at each centre, in one colour or a colour for each.

    If their `nearness` is given, which grows by `tilt` with each row, what is nearer in the `depth` buffer hides them.
    """
    (height, width, _), size = image.shape, len(shape)
    for n in range(len(centres)):
        if not (-size < centres[n, 0] < width + size and -size < centres[n, 1] < height + size):
            continue
        left = int(centres[n, 0] + 1.5 * size + 0.5) - 2 * size
        top = int(centres[n, 1] + 1.5 * size + 0.5) - 2 * size
        k = min(n, len(colours) - 1)
        for y in range(max(top, 0), min(top + size, height)):
            for x in range(max(left, 0), min(left + size, width)):
                alpha = shape[index(y - top), index(x - left)] * colours[k, 3] / 255
                if len(nearness) and nearness[n] + tilt * (y - centres[n, 1]) < depth[index(y), index(x)]:
                    continue
                if alpha > 0:
                    for c in range(3):
                        old = image[index(y), index(x), c]
                        image[index(y), index(x), c] = old + (colours[k, c] - old) * alpha
