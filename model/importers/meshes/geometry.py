"""A glTF or OBJ file as the level's geometry, with a grid and an agent that suit it."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from ...arrays import Floats
from ...declare.errors import InputError
from ...declare.words import amount, counted
from ...level.baker import Baker
from ...level.level import Level
from ...level.models import Model
from ..parsed_level import ParsedLevel, Report

if TYPE_CHECKING:
    from ...level.world import LevelWorld

_PERSON = {"agent_radius": 0.3, "agent_height": 1.8, "max_step": 0.5, "chokepoint_width": 4.0}
_CELL, _MOST_CELLS, _SLOPE = 0.25, 600_000, 45

# A level narrower than this may be a miniature. It is if a smaller agent reaches so many times as much of it.
_MINIATURE, _GAIN, _SMALLER = 40, 3, (0.5, 0.25)


class NoFloor(InputError):
    pass


def level_from_model(model: Model, navmesh: Level | None, report: Report, within: Floats | None = None) -> ParsedLevel:
    """The level is baked here, so that one without a floor is refused before it replaces anything.

    Its bounds go no further than `within`, which has the lowest and the highest (x, y).
    """
    triangles = model.triangles()
    report(f"Finding the floors of {counted(len(triangles), 'triangle')}…")
    level = {
        "bounds": _bounds(triangles if within is None else triangles[..., :2].clip(*within), navmesh),
        "y_axis": "down" if model.up == "y" else "up",
        "models": [model],
    }
    height = amount(float(np.ptp(triangles[..., 2])), "m", 3)
    notes = [f"The model has {counted(len(triangles), 'triangle')}, and is {height} high."]
    del triangles
    baker, size = Baker(), 1.0
    world = baker.world(_with_grid(level, size))
    sides = np.ptp(np.reshape(level["bounds"], (2, 2)), axis=0)
    if sides.max() < _MINIATURE:
        report("Trying smaller agents…")
        worlds = {size: world} | {smaller: baker.world(_with_grid(level, smaller)) for smaller in _SMALLER}
        areas = {size: _reached(world) for size, world in worlds.items()}
        if max(areas.values()) > _GAIN * areas[1] > 0:
            size = max(size for size, area in areas.items() if area >= 0.8 * max(areas.values()))
            world = worlds[size]
    if size < 1:
        height = amount(world.level.navigation.agent_height, "m")
        notes.append(f"A person hardly fits, so the agent is {height} tall; or try a scale of {model.scale / size:g}.")
    if navmesh is not None:
        report("Laying the navmesh on the floors…")
        navigation = navmesh.navigation.changed(edges_block_sight=False, **_agent(size))
        world = baker.world(Level.parse(level | {"navigation": navigation}))
    elif not world.graph.node_count or sides.min() < 2 * world.level.navigation.agent_radius:
        raise NoFloor(
            f"there is no walkable floor with {model.up} up and a scale of {model.scale:g}: all of it is steeper than "
            f"{_SLOPE}°, or too low or narrow for a person; try another up axis or scale"
        )
    return ParsedLevel(world.level, notes=notes, world=world)


def _bounds(triangles: Floats, navmesh: Level | None) -> list[float]:
    """Whole quarters of a metre round the model and its navmesh."""
    plan = [triangles[..., axis] for axis in (0, 1)]
    low, high = np.array([one.min() for one in plan]), np.array([one.max() for one in plan])
    if navmesh is not None:
        if (navmesh.bounds[:2] > high).any() or (navmesh.bounds[2:] < low).any():
            raise InputError("the navmesh lies outside the model; export both with the same axes and unit")
        low, high = np.minimum(low, navmesh.bounds[:2]), np.maximum(high, navmesh.bounds[2:])
    low = np.floor(low / _CELL + 1e-4)
    return (np.concatenate([low, np.maximum(np.ceil(high / _CELL - 1e-4), low + 1)]) * _CELL + 0.0).tolist()


def _agent(size: float) -> dict[str, float]:
    return {key: value * size for key, value in _PERSON.items()}


def _with_grid(level: dict[str, Any], size: float) -> Level:
    xmin, ymin, xmax, ymax = level["bounds"]
    doublings = math.ceil(math.log2(math.sqrt((xmax - xmin) * (ymax - ymin) / _MOST_CELLS) / (_CELL * size)))
    grid = {"type": "grid", "cell": _CELL * size * 2 ** max(doublings, 0), "max_slope": _SLOPE}
    return Level.parse(level | {"navigation": grid | _agent(size)})


def _reached(world: "LevelWorld") -> float:
    """The area of the largest connected part."""
    return float(np.bincount(world.graph.parts, minlength=1).max()) * world.graph.spacing**2
