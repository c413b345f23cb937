"""Painting triangles with a depth buffer.

A `matrix` takes (x, y, z, 1) to a pixel's column, its row, and its nearness to the viewer in metres; `inverse` takes
those back. A pixel where there is nothing has a nearness of minus infinity.
"""

import math

import numpy as np

from ..arrays import Bytes, Floats, Ints
from .compiler import helper, index, kernel
from .floors import Columns


@helper
def _mapped(matrix: Floats, x: float, y: float, z: float) -> tuple[float, float, float]:
    return (
        matrix[0, 0] * x + matrix[0, 1] * y + matrix[0, 2] * z + matrix[0, 3],
        matrix[1, 0] * x + matrix[1, 1] * y + matrix[1, 2] * z + matrix[1, 3],
        matrix[2, 0] * x + matrix[2, 1] * y + matrix[2, 2] * z + matrix[2, 3],
    )


@helper
def _narrowed(left: float, right: float, at_zero: float, slope: float) -> tuple[float, float]:
    """The part of a row where `at_zero + slope * x` is not negative."""
    if slope > 0:
        return max(left, -at_zero / slope), right
    if slope < 0:
        return left, min(right, -at_zero / slope)
    return (left, right) if at_zero >= 0 else (1.0, 0.0)


@kernel
def draw_triangles(
    depth: Floats, faces: np.ndarray, triangles: Floats, fronts: np.ndarray, first: int, matrix: Floats, top: float
) -> None:
    """Note in `faces` the nearest triangle at each pixel, counted from `first`, leaving out all that is above `top`.

    A triangle is seen from the side on which it turns left if its front is 1, the other if -1, and both if 0.
    """
    height, width = depth.shape
    m = matrix
    handed = (m[0, 0] * m[1, 1] - m[0, 1] * m[1, 0]) * m[2, 2]
    for t in range(len(triangles)):
        ah, bh, ch = triangles[t, 0, 2], triangles[t, 1, 2], triangles[t, 2, 2]
        if min(ah, bh, ch) > top:
            continue
        ax, ay, az = _mapped(m, triangles[t, 0, 0], triangles[t, 0, 1], ah)
        bx, by, bz = _mapped(m, triangles[t, 1, 0], triangles[t, 1, 1], bh)
        cx, cy, cz = _mapped(m, triangles[t, 2, 0], triangles[t, 2, 1], ch)
        area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
        if abs(area) < 1e-9 or area * handed * fronts[t] < 0:
            continue
        least, most = max(min(ax, bx, cx) - 0.5, 0.0), min(max(ax, bx, cx) - 0.5, width - 1.0)
        if least > most or math.ceil(least) > most:
            continue
        # The weights of b and c at a pixel are u + ux * column + uy * row, and likewise v.
        ux, uy, vx, vy = (cy - ay) / area, (ax - cx) / area, (ay - by) / area, (bx - ax) / area
        u0, v0 = ux * (0.5 - ax) + uy * (0.5 - ay), vx * (0.5 - ax) + vy * (0.5 - ay)
        first_row = math.ceil(min(max(min(ay, by, cy) - 0.5, 0.0), height))
        for row in range(first_row, math.floor(max(min(max(ay, by, cy) - 0.5, height - 1.0), -1.0)) + 1):
            u, v = u0 + uy * row, v0 + vy * row
            left, right = _narrowed(least, most, u + 1e-7, ux)
            left, right = _narrowed(left, right, v + 1e-7, vx)
            left, right = _narrowed(left, right, 1 + 1e-7 - u - v, -ux - vx)
            if max(ah, bh, ch) > top:
                room, rise = top - ah - u * (bh - ah) - v * (ch - ah), ux * (bh - ah) + vx * (ch - ah)
                left, right = _narrowed(left, right, room, -rise)
            if left > right:
                continue
            near, step = az + u * (bz - az) + v * (cz - az), ux * (bz - az) + vx * (cz - az)
            for column in range(math.ceil(left), math.floor(right) + 1):
                if near + step * column > depth[index(row), index(column)]:
                    depth[index(row), index(column)] = near + step * column
                    faces[index(row), index(column)] = first + t


@kernel
def shade(
    image: Bytes, depth: Floats, faces: np.ndarray, colours: Bytes, inverse: Floats, tones: Floats, void: Floats
) -> None:
    """Colour each pixel by its face and its height, and ink the creases. The buffers may be twice as fine as the image.

    `tones` are the height below which all is dimmed, what is left of it, the height that keeps its colour, the light
    for each metre above that, the least bend that is a crease, and the light of a crease.
    """
    bottom, left_of_it, level, per_metre, least_bend, ink = tones[0], tones[1], tones[2], tones[3], tones[4], tones[5]
    height, width = depth.shape
    fine = height // image.shape[0]
    for y in range(image.shape[0]):
        for x in range(image.shape[1]):
            red = green = blue = 0.0
            for row in range(fine * y, fine * y + fine):
                for column in range(fine * x, fine * x + fine):
                    near = depth[index(row), index(column)]
                    if near == -np.inf:
                        continue
                    z = inverse[2, 1] * (row + 0.5) + inverse[2, 2] * near + inverse[2, 3]
                    light, share = min(max((z - level) * per_metre, -45.0), 45.0), 1.0
                    if z <= bottom:
                        light, share = 0.0, left_of_it
                    if 0 < row < height - 1 and 0 < column < width - 1:
                        across = depth[index(row), index(column - 1)] + depth[index(row), index(column + 1)]
                        down = depth[index(row - 1), index(column)] + depth[index(row + 1), index(column)]
                        if 2 * near - min(across, down) > least_bend:
                            light += ink
                    face = index(faces[index(row), index(column)])
                    red += (colours[face, 0] + light - void[0]) * share
                    green += (colours[face, 1] + light - void[1]) * share
                    blue += (colours[face, 2] + light - void[2]) * share
            image[y, x, 0] = min(max(void[0] + red / (fine * fine), 0.0), 255.0)
            image[y, x, 1] = min(max(void[1] + green / (fine * fine), 0.0), 255.0)
            image[y, x, 2] = min(max(void[2] + blue / (fine * fine), 0.0), 255.0)
            image[y, x, 3] = 255


@kernel
def tint_floors(
    image: Bytes,
    depth: Floats,
    lying: Bytes,
    inverse: Floats,
    columns: Columns,
    firsts: Ints,
    heights: Floats,
    kinds: Bytes,
    paints: Floats,
    patterns: Floats,
    limits: Floats,
) -> None:
    """Tint each `lying` pixel by the kind of the sample that it shows. A kind has an RGBA paint and a tiled pattern.

    `limits` are how far above and below a sample a pixel may be, the height below which tints fade, and by how much.
    """
    above, below, bottom, left_of_it = limits[0], limits[1], limits[2], limits[3]
    size = patterns.shape[1]
    for row in range(image.shape[0]):
        for column in range(image.shape[1]):
            if not lying[row, column]:
                continue
            x, y, z = _mapped(inverse, column + 0.5, row + 0.5, depth[row, column])
            place, line = (x - columns.x0) / columns.cell + 0.5, (y - columns.y0) / columns.cell + 0.5
            if not (0 <= place < columns.across and 0 <= line < columns.rows):
                continue
            cell, kind, least = int(line) * columns.across + int(place), 0, np.inf
            for sample in range(firsts[cell], firsts[cell + 1]):
                rise = z - heights[index(sample)]
                if kinds[index(sample)] and -below <= rise <= above and abs(rise) < least:
                    kind, least = kinds[index(sample)], abs(rise)
            if kind:
                alpha = paints[kind, 3] / 255 * patterns[kind, row % size, column % size]
                alpha *= left_of_it if z <= bottom else 1.0
                for c in range(3):
                    old = image[row, column, c]
                    image[row, column, c] = old + (paints[kind, c] - old) * alpha
