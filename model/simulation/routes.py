"""Where an entity on a route is at any time, and routes made from recorded movement."""

import numpy as np

from ..arrays import EPSILON, Floats, lengths, rows
from ..project.entities import PlacedEntity, Route
from ..world.units import XY


def corners_of(entity: PlacedEntity) -> Floats:
    """The route as a line, from the entity's position."""
    route = entity.route
    return rows(
        [
            entity.position,
            *(route.points if route else ()),
            *([entity.position] if route and route.loop == "cycle" else ()),
        ],
        2,
    )


def track(entity: PlacedEntity, times: Floats) -> Floats:
    """x, y and facing at each time. It faces the way that it last moved, once it has moved."""
    route, corners = entity.route, corners_of(entity)
    legs = np.diff(corners, axis=0)
    if route is None or not len(legs) or not (route.times or route.speed > 0):
        return np.tile((*entity.position, entity.facing), (len(times), 1))
    durations = lengths(legs) / max(route.speed, EPSILON)
    durations[: len(route.times)] = np.diff(route.times, prepend=0)
    if route.loop == "bounce":  # A bounce is a cycle of the way there and the way back.
        corners, durations = np.vstack([corners, corners[-2::-1]]), np.concatenate([durations, durations[::-1]])
        legs = np.diff(corners, axis=0)
    arrivals = np.concatenate([[0], np.cumsum(durations)])
    whole, along, just_before = max(arrivals[-1], EPSILON), times, times - EPSILON
    if route.loop != "once":
        along, just_before = along % whole, just_before % whole
    last_moved = np.maximum.accumulate(np.where(lengths(legs) > EPSILON, np.arange(len(legs)), -1))
    leg = last_moved[np.clip(np.searchsorted(arrivals, just_before) - 1, 0, len(legs) - 1)]
    # A wait at the start of a later lap keeps the last facing.
    leg = np.where((leg < 0) & (times > whole), last_moved[-1], leg)
    facing = np.where((leg < 0) | (times == 0), entity.facing, np.degrees(np.arctan2(legs[leg, 1], legs[leg, 0])))
    return np.column_stack(
        [np.interp(along, arrivals, corners[:, 0]), np.interp(along, arrivals, corners[:, 1]), facing]
    )


def dragged(entity: PlacedEntity, tick: float, since: int, now: int, to: XY) -> Route:
    """The entity's movement up to tick `since`, and from there straight to a spot by tick `now`, where it stays."""
    ticks = np.arange(min(since, now - 1) + 1)
    samples = np.column_stack([track(entity, ticks * tick)[:, :2], ticks * tick])
    return _route_through(np.vstack([samples, (*to, now * tick)]), 1e-7)


def smoothed(entity: PlacedEntity) -> Route | None:
    """Its timed route with few corners, and never more than 10 cm from where it was at any time."""
    route = entity.route
    if route is None or not route.times:
        return route
    samples = np.column_stack([rows([entity.position, *route.points], 2), (0, *route.times)])
    return _route_through(np.round(samples, 4), 0.1).changed(speed=route.speed, loop=route.loop)


def _route_through(samples: Floats, tolerance: float) -> Route:
    """Rows of x, y and time, thinned by adding the worst-missed sample until none is missed by the tolerance."""
    kept = np.zeros(len(samples), np.bool_)
    kept[[0, -1]] = True
    while True:
        guessed = np.column_stack([np.interp(samples[:, 2], samples[kept, 2], samples[kept, axis]) for axis in (0, 1)])
        miss, starts = lengths(guessed - samples[:, :2]), np.flatnonzero(kept)
        worst = (miss > tolerance) & (miss == np.maximum.reduceat(miss, starts)[np.cumsum(kept) - 1])
        if not worst.any():
            break
        kept |= worst
    corners = samples[kept][1:]
    return Route.parse({"points": corners[:, :2].tolist(), "times": np.round(corners[:, 2], 9).tolist()})
