"""What an agent senses and remembers."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ..arrays import EPSILON, cosines, headings, lengths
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
    """The contacts after one tick, in the order of `others`. Sight runs from eye to eye."""
    agent, entities = situation.members("self"), others.entities()
    offsets = agent.offsets_to(others)[0]
    away = lengths(offsets) - EPSILON
    watched = [entity.id in known and known[entity.id].seen for entity in entities]
    seen = away <= np.where(watched, perception.keeping_range, perception.sight_range)
    if perception.field_of_view < 360:
        seen &= (
            cosines(offsets, headings(agent.facings())) >= np.cos(np.radians(perception.field_of_view / 2)) - EPSILON
        )
    if seen.any():
        seen &= situation.world.sees(agent.raised(), others.raised())[0]
    heard = (away <= perception.hearing_range) & (perception.hearing_range > 0)

    contacts = {}
    for entity, is_seen, is_heard in zip(entities, seen.tolist(), heard.tolist(), strict=True):
        if is_seen or is_heard:
            contacts[entity.id] = Contact(entity, now, is_seen)
        elif (last := known.get(entity.id)) and now - last.sensed_at <= perception.memory + EPSILON:
            contacts[entity.id] = last._replace(seen=False)
    return contacts


def certainty(contact: Contact, perception: Perception, now: float) -> float:
    """1 while it is sensed, fading evenly to 0 as the memory runs out."""
    return max(1 - (now - contact.sensed_at) / perception.memory, 0.0) if perception.memory else 1.0
