"""What a controller's inputs read."""

import math

from ..declare.errors import InputError, quoted, unknown
from ..neuro.controller import Input
from ..query.situation import Situation


class MissingAttribute(InputError):
    """The fault lies with the agent rather than with the rules."""


def sensed(source: Input, contacts: int, view: Situation) -> float:
    agent = view.the_agent()
    if source.sense == "enemies":
        return source.reading(contacts)
    if source.sense == "target_distance":
        return source.max if view.target is None else source.reading(math.dist(agent.position, view.target.position))
    name = source.attribute_read
    if name not in agent.attributes:
        cause = unknown("attribute", name, agent.attributes)
        raise MissingAttribute(f"for the input {quoted(source.name)} of {quoted(agent.id)}, {cause}")
    return source.reading(agent.attributes[name])
