"""Distances between points and segments in plan."""

from .compiler import helper


@helper
def offset_to_segment(x: float, y: float, ax: float, ay: float, bx: float, by: float) -> tuple[float, float]:
    ex, ey, dx, dy = bx - ax, by - ay, x - ax, y - ay
    squared_length = ex * ex + ey * ey
    share = min(max((dx * ex + dy * ey) / squared_length, 0.0), 1.0) if squared_length > 0 else 0.0
    return share * ex - dx, share * ey - dy


@helper
def squared_to_segment(x: float, y: float, ax: float, ay: float, bx: float, by: float) -> float:
    dx, dy = offset_to_segment(x, y, ax, ay, bx, by)
    return dx * dx + dy * dy


@helper
def wholly_beside(px: float, py: float, qx: float, qy: float, ax: float, ay: float, bx: float, by: float) -> bool:
    """Whether p and q are both clearly on one side of the line through a and b: a quick test that rules out meeting."""
    ex, ey = bx - ax, by - ay
    p_side = ex * (py - ay) - ey * (px - ax)
    q_side = ex * (qy - ay) - ey * (qx - ax)
    clearly = 1e-6 * (abs(ex) + abs(ey))
    return (min(p_side, q_side) > clearly) | (max(p_side, q_side) < -clearly)


@helper
def squared_between_segments(
    px: float, py: float, qx: float, qy: float, ax: float, ay: float, bx: float, by: float
) -> float:
    a_side = (qx - px) * (ay - py) - (qy - py) * (ax - px)
    b_side = (qx - px) * (by - py) - (qy - py) * (bx - px)
    p_side = (bx - ax) * (py - ay) - (by - ay) * (px - ax)
    q_side = (bx - ax) * (qy - ay) - (by - ay) * (qx - ax)
    # Segments on one line have sides that are only rounding noise; the end distances judge those.
    if a_side * b_side < -1e-24 and p_side * q_side < -1e-24:
        return 0.0
    return min(
        min(squared_to_segment(px, py, ax, ay, bx, by), squared_to_segment(qx, qy, ax, ay, bx, by)),
        min(squared_to_segment(ax, ay, px, py, qx, qy), squared_to_segment(bx, by, px, py, qx, qy)),
    )
