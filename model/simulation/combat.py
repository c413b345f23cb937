"""Who strikes whom on a tick, and what that does."""

import math

import numpy as np

from ..arrays import EPSILON
from ..query.guides import bearing
from ..query.situation import Hit, Situation
from ..rules.behaviour import Behaviour
from ..world.entities import Entity
from ..world.events import ATTACK_FINISHED, DAMAGED
from .state import State

HEALTH = "health"


def fight(state: State, scene: Situation) -> None:
    """All strikes of a tick are aimed before any lands, so the order of the agents favours nobody."""
    strikes = [
        (agent, behaviour, target)
        for name in state.walkers
        if (agent := state.entities.get(name))
        and (behaviour := state.agents[name].behaviour)
        and (target := state.entities.get(state.agents[name].victim or ""))
        and scene.time - state.struck_at.get(name, -math.inf) >= behaviour.attack_time - EPSILON
        and _can_strike(agent, behaviour, target, scene)
    ]
    for agent, behaviour, target in strikes:
        state.struck_at[agent.id] = scene.time
        state.entities[agent.id] = agent.moved_to(agent.position, bearing(np.subtract(target.xy, agent.xy)))
        state.hit(target.id, Hit(scene.time, agent.id, behaviour.damage))
        state.posted += ((agent.id, ATTACK_FINISHED), (target.id, DAMAGED))
    for _, behaviour, target in strikes:
        _wound(state, target.id, behaviour.damage)


def _can_strike(agent: Entity, behaviour: Behaviour, target: Entity, scene: Situation) -> bool:
    if math.dist(agent.position, target.position) > behaviour.attack_range + EPSILON:
        return False
    eyes = scene.standing([agent, target]).raised()
    return bool(scene.world.sees(eyes[:1], eyes[1:]).item())


def _wound(state: State, name: str, damage: float) -> None:
    if (victim := state.entities.get(name)) is None or HEALTH not in victim.attributes:
        return
    health = victim.attributes[HEALTH] - damage
    if health > EPSILON:
        state.entities[name] = victim.changed(attributes=victim.attributes | {HEALTH: health})
    else:
        del state.entities[name]
