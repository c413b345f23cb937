"""Where an entity on a route is at any time, and routes made from recorded movement."""

import numpy as np

from ..arrays import EPSILON, Floats, lengths, rows
from ..project.entities import PlacedEntity, Route
from ..world.contract import World
from ..world.path_tree import PathTree
from ..world.units import Position, in_space


def stops_of(entity: PlacedEntity) -> list[Position]:
    """The route's positions, from the entity's own."""
    route = entity.route
    closing = [entity.position] if route and route.loop == "cycle" else []
    return [entity.position, *(route.points if route else ()), *closing]


def corners_of(entity: PlacedEntity) -> Floats:
    """The route as a line in plan, from the entity's position."""
    return rows(_stops(entity)[:, :2], 2)


def _stops(entity: PlacedEntity) -> Floats:
    return in_space(stops_of(entity))


def track(entity: PlacedEntity, times: Floats, world: World | None = None) -> Floats:
    """x, y, a z in a world with floors, and facing at each time. Once it has moved, it faces the way that it went."""
    route, corners = entity.route, world.on_ground(_stops(entity)) if world and world.axes == 3 else corners_of(entity)
    legs = np.diff(corners[:, :2], axis=0)
    if route is None or not len(legs) or not (route.times or route.speed > 0):
        return np.tile((*corners[0], entity.facing), (len(times), 1))
    durations = lengths(legs) / max(route.speed, EPSILON)
    durations[: len(route.times)] = np.diff(route.times, prepend=0)
    if route.loop == "bounce":  # A bounce is a cycle of the way there and the way back.
        corners, durations = np.vstack([corners, corners[-2::-1]]), np.concatenate([durations, durations[::-1]])
        legs = np.diff(corners[:, :2], axis=0)
    arrivals = np.concatenate([[0], np.cumsum(durations)])
    whole, along, just_before = max(arrivals[-1], EPSILON), times, times - EPSILON
    if route.loop != "once":
        along, just_before = along % whole, just_before % whole
    last_moved = np.maximum.accumulate(np.where(lengths(legs) > EPSILON, np.arange(len(legs)), -1))
    leg = last_moved[np.clip(np.searchsorted(arrivals, just_before) - 1, 0, len(legs) - 1)]
    # A wait at the start of a later lap keeps the last facing.
    leg = np.where((leg < 0) & (times > whole), last_moved[-1], leg)
    facing = np.where((leg < 0) | (times == 0), entity.facing, np.degrees(np.arctan2(legs[leg, 1], legs[leg, 0])))
    place = [np.interp(along, arrivals, corners[:, axis]) for axis in (0, 1)]
    if world and world.axes == 3:
        before = np.arange(-1, len(corners) - 1).clip(min=0)
        way = PathTree(corners[:, :2], before, arrivals, before[:0], z=corners[:, 2]).along_floors(world.ground)
        place.append(np.interp(along, way.distances, way.positions[:, 2]))
    return np.column_stack([*place, facing])


def dragged(entity: PlacedEntity, tick: float, since: int, now: int, to: Position, world: World | None = None) -> Route:
    """The entity's movement up to tick `since`, and from there straight to a spot by tick `now`, where it stays."""
    ticks = np.arange(min(since, now - 1) + 1)
    samples = np.column_stack([track(entity, ticks * tick, world)[:, :-1], ticks * tick])
    last = (*(world.spot_of(to) if world else to[:2]), now * tick)
    return _route_through(np.vstack([samples, last]), 1e-7)


def smoothed(entity: PlacedEntity) -> Route | None:
    """Its timed route with few corners, and never more than 10 cm from where it was at any time."""
    route = entity.route
    if route is None or not route.times:
        return route
    stops = in_space([entity.position, *route.points])
    stops[0, 2] = stops[0, 2] if np.isfinite(stops[0, 2]) else stops[1, 2]
    samples = np.column_stack([stops if np.isfinite(stops).all() else stops[:, :2], (0, *route.times)])
    return _route_through(np.round(samples, 4), 0.1).changed(speed=route.speed, loop=route.loop)


def _route_through(samples: Floats, tolerance: float) -> Route:
    """Rows of a position and a time, thinned by adding the worst-missed one until none is missed by the tolerance."""
    kept = np.zeros(len(samples), np.bool_)
    kept[[0, -1]] = True
    while True:
        guessed = np.column_stack([np.interp(samples[:, -1], samples[kept, -1], axis) for axis in samples[kept, :-1].T])
        miss, starts = lengths(guessed - samples[:, :-1]), np.flatnonzero(kept)
        worst = (miss > tolerance) & (miss == np.maximum.reduceat(miss, starts)[np.cumsum(kept) - 1])
        if not worst.any():
            break
        kept |= worst
    corners = samples[kept][1:]
    return Route.parse({"points": corners[:, :-1].tolist(), "times": np.round(corners[:, -1], 9).tolist()})
