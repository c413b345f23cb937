"""What a controller's inputs read."""

import math
from collections.abc import Callable

from ..arrays import EPSILON
from ..declare.errors import InputError, quoted, unknown
from ..neuro.controller import Input
from ..query.situation import Situation
from ..query.trace import Result
from ..targeting.selector_state import SelectorState


class MissingAttribute(InputError):
    """The fault lies with the agent rather than with the rules."""


def best_total(result: Result) -> float | None:
    """None if the query found no point."""
    trace = result.answer and result.answer.trace
    return None if trace is None else float(trace.ranked.totals[trace.pool[0]])


def sensed(
    source: Input, view: Situation, selecting: SelectorState | None, total_of: Callable[[str], float | None]
) -> float:
    """Where there is nothing to read, a distance or a time is at its highest, and anything else at its lowest."""
    agent, target = view.the_agent(), view.target
    match source.sense:
        case "enemies":
            return source.reading(len(selecting.contacts) if selecting else 0)
        case "target_distance":
            spots = [view.world.spot_of(one.position) for one in (agent, target) if one]
            return source.max if target is None else source.reading(math.dist(*spots))
        case "count":
            away = view.members("self").distances_to(view.members(source.context or "").without(agent))
            return source.reading(int((away <= (math.inf if source.within is None else source.within) + EPSILON).sum()))
        case "target_in_sight":
            return source.reading(_sees_target(view, selecting))
        case "target_attribute":
            value = target and target.attributes.get(source.attribute_read)
            return source.min if value is None else source.reading(value)
        case "time_since_hit":
            return source.reading(view.time - view.hits[-1].time) if view.hits else source.max
        case "query_finds":
            return source.reading(total_of(source.query or "") is not None)
        case "query_total":
            return source.min if (total := total_of(source.query or "")) is None else source.reading(total)
    if source.attribute_read not in agent.attributes:
        cause = unknown("attribute", source.attribute_read, agent.attributes)
        raise MissingAttribute(f"for the input {quoted(source.name)} of {quoted(agent.id)}, {cause}")
    return source.reading(agent.attributes[source.attribute_read])


def _sees_target(view: Situation, selecting: SelectorState | None) -> bool:
    if view.target is None or selecting is None:
        return False
    if selecting.selector.perception is not None:
        return selecting.contacts[view.target.id].seen
    return bool(view.world.sees(view.members("self").raised(), view.members("target").raised()).item())
