"""Why a place is not walkable, as colours, patterns and words."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ..arrays import Bools, Bytes, Floats
from ..declare.words import amount
from ..world.units import XY
from . import colours
from .colours import Colour, rgb
from .cuts import building_of, cells_at
from .marks import Block, Dot, Mark, line, text, text_width

if TYPE_CHECKING:
    from ..level.floors.survey import Survey
    from ..level.world import LevelWorld

TILE = 6
# These are values of `Footing`, whose module imports numba.
_TOO_STEEP, _TOO_LOW, _TOO_NARROW, _BLOCKED = range(1, 5)
_UNDER_CEILINGS: "WeakKeyDictionary[Survey, Bools]" = WeakKeyDictionary()
_ROW, _COLUMN = np.indices((TILE, TILE))


class Reason(NamedTuple):
    words: str
    colour: Colour
    pattern: np.ndarray
    strokes: list[tuple[float, float, float, float]]  # The legend shows the pattern by these, or by dots.


# These are in the order of `Footing`, from 1.
REASONS = [
    Reason("too steep", rgb(0xE8702A), (_ROW + _COLUMN) % TILE < 2, [(0, 6, 6, 0), (0, 12, 12, 0), (6, 12, 12, 6)]),
    Reason("too low", rgb(0x56B4E9), _ROW < 2, [(0, y, 12, y) for y in (2, 6, 10)]),
    Reason("too narrow", rgb(0xF0E442), (_ROW % 3 == 0) & (_COLUMN % 3 == 0), []),
    Reason("obstacle", rgb(0xD98BB5), _COLUMN < 2, [(x, 0, x, 12) for x in (2, 6, 10)]),
]


def footing_of(world: "LevelWorld") -> Bytes:
    """The `Footing` of each of the survey's samples. Only a grid knows where obstacles are."""
    building = building_of(world)
    assert building is not None
    return getattr(world.graph, "footing", building.survey.footing)


def under_ceilings(survey: "Survey") -> Bools:
    """The samples that are too low, without those inside a solid that stands on the floor."""
    if survey not in _UNDER_CEILINGS:
        low = survey.footing == _TOO_LOW
        starts = survey.positions[low] + (0, 0, 0.01)
        hits = survey.solids.first_hits(starts, np.add(starts, (0, 0, survey.agent.agent_height)))[0]
        low[low] = (hits >= 0) & (survey.normals[hits, 2] * survey.up < 0)
        _UNDER_CEILINGS[survey] = low
    return _UNDER_CEILINGS[survey]


def why_not_walkable(world: "LevelWorld", position: Floats, beneath: bool = False) -> list[str]:
    """A sentence for the surface at a position, and if asked for a floor `beneath` it that it leaves no headroom."""
    if (building := building_of(world)) is None or (cell := cells_at(building.survey.lattice, position[None])[0]) < 0:
        return []
    survey, agent = building.survey, building.agent
    samples = np.arange(int(survey.firsts[cell]), int(survey.firsts[cell + 1]))
    rises, footings = position[2] - survey.z[samples], footing_of(world)[samples]
    found = [one for one in np.argsort(np.abs(rises))[:1] if abs(rises[one]) <= tolerance(world)]
    if beneath:
        covered = under_ceilings(survey)[samples] & (rises > 0) & (rises <= agent.agent_height + tolerance(world))
        found += [one for one in np.flatnonzero(covered)[-1:] if one not in found]
    sentences = []
    for one in found:
        normal = survey.normals[survey.owners[samples[one]]]
        slope = np.degrees(np.arctan2(np.hypot(*normal[:2]), abs(normal[2])))
        sentences += {
            _TOO_STEEP: [f"Too steep: {slope:.0f}°, and the agent climbs up to {agent.max_slope or 90:g}°"],
            _TOO_LOW: [f"Too low: the agent needs {amount(agent.agent_height, 'm')} of headroom"],
            _TOO_NARROW: [
                f"Too narrow: a wall or a drop is within the agent's radius of {amount(agent.agent_radius, 'm')}"
            ],
            _BLOCKED: ["Blocked: an obstacle is within the agent's radius"],
        }.get(int(footings[one]), [])
    return sentences


def tolerance(world: "LevelWorld") -> float:
    """A surface may be this far above or below the sample in the middle of its cell."""
    building = building_of(world)
    return building.agent.max_step + 1.5 * building.survey.lattice.cell if building else 0.0


def footing_legend(corner: XY) -> Iterator[Mark]:
    """A card with its top left at `corner`."""
    left, top = corner
    yield Block(corner, (left + text_width("Not walkable") + 30, top + 30 + 18 * len(REASONS)), colours.BACKING, 6)
    yield text((left + 10, top + 14), "Not walkable")
    for place, reason in enumerate(REASONS):
        x, y, colour = left + 10, top + 27 + 18 * place, reason.colour
        yield Block((x, y), (x + 12, y + 12), colours.faded(colour, 60))
        yield from (line([(x + a, y + b), (x + c, y + d)], colour) for a, b, c, d in reason.strokes)
        yield from (Dot((x + a, y + b), 1, colour) for a in (2, 6, 10) for b in (2, 6, 10) if not reason.strokes)
        yield text((x + 18, y + 6), reason.words, colours.DIM)
