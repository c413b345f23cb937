"""What an agent senses and remembers."""

import math
from collections.abc import Mapping, Sequence
from itertools import compress
from typing import NamedTuple, cast

import numpy as np

from ..arrays import EPSILON
from ..query.points import Points
from ..query.situation import Situation
from ..world.entities import Entity
from .selector import Perception


class Contact(NamedTuple):
    entity: Entity  # The entity is as it was when last sensed.
    sensed_at: float
    seen: bool  # It was seen on the last tick.


def perceive(
    perception: Perception, known: Mapping[str, Contact], others: Points, situation: Situation, now: float
) -> dict[str, Contact]:
    """The contacts after one tick, in the order of `others`, which are entities. Sight runs from eye to eye.

    Most are far away, so only the near ones are looked at one by one, and only those in view cost a ray.
    """
    agent, entities = situation.the_agent(), cast("Sequence[Entity]", others.subjects)
    (x, y), hearing, keeping = agent.xy, perception.hearing_range, perception.keeping_range
    facing, least = math.radians(agent.facing), math.cos(math.radians(perception.field_of_view / 2)) - EPSILON
    ahead_x, ahead_y = math.cos(facing), math.sin(facing)
    in_view: list[int] = []
    found: dict[int, Contact] = {}
    for place in (np.abs(others.in_plan - complex(x, y)) <= max(keeping, hearing) + 2 * EPSILON).nonzero()[0].tolist():
        if (entity := entities[place]) is agent:
            continue
        across, up = entity.position[0] - x, entity.position[1] - y
        away, last = math.sqrt(across * across + up * up), known.get(entity.id)
        is_in_range = away - EPSILON <= (keeping if last is not None and last.seen else perception.sight_range)
        if is_in_range and (away <= EPSILON or (across * ahead_x + up * ahead_y) / away >= least):
            in_view.append(place)
        if hearing and away - EPSILON <= hearing:
            found[place] = Contact(entity, now, False)
    if in_view:
        seen = situation.world.sees(situation.members("self").eyes, others.eyes.take(in_view, axis=0))[0].tolist()
        found |= {place: Contact(entities[place], now, True) for place in compress(in_view, seen)}
    for name, last in known.items():
        place = others.places.get(name)
        if place is not None and place not in found and now - last.sensed_at <= perception.memory + EPSILON:
            found[place] = Contact(last.entity, last.sensed_at, False) if last.seen else last
    return {entities[place].id: found[place] for place in sorted(found)}


def certainty(contact: Contact, perception: Perception, now: float) -> float:
    """1 while it is sensed, fading evenly to 0 as the memory runs out."""
    return max(1 - (now - contact.sensed_at) / perception.memory, 0.0) if perception.memory else 1.0
