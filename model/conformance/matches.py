"""The little game of a behaviour's case. It knows only the public runtime, so a port needs nothing else to pass."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ..rules.behaviour import Behaviour
from ..rules.rules import Config
from ..rules.text import to_data
from ..runtime.game_entity import GameEntity
from ..runtime.runtime import Intent, Runtime
from ..world.entities import Entity
from ..world.events import ACTION_FINISHED, ATTACK_FINISHED
from ..world.plan import PlanWorld
from ..world.units import in_space

if TYPE_CHECKING:
    from ..level.world import LevelWorld

Json = dict[str, Any]


class Cue(NamedTuple):
    """What happens to an entity as a tick begins."""

    tick: int
    entity: str
    event: str | None = None
    changes: Mapping[str, Any] | None = None
    leaves: bool = False


class Match(NamedTuple):
    agents: Mapping[str, str]  # Each has a behaviour, and they think in this order.
    ticks: int
    seconds: float = 0.25  # A tick takes this long.
    seed: int = 0
    script: Sequence[Cue] = ()
    short_by: float = 0.0  # Agents stop this far from their destinations.


def play(
    match: Match, config: Config, cast: Iterable[Entity], level: "LevelWorld", game: PlanWorld
) -> Iterator[tuple[Json, Json]]:
    """For each tick, what the game tells the runtime and what each agent then wants."""
    runtime, entities = Runtime(to_data(config), game), {one.id: _standing(one, level) for one in cast}
    events, hits, struck_at = defaultdict(list), [], defaultdict(lambda: -math.inf)
    for tick in range(match.ticks):
        now = tick * match.seconds
        for cue in (one for one in match.script if one.tick == tick and one.entity in entities):
            entities[cue.entity] = _standing(entities[cue.entity].changed(**cue.changes or {}), level)
            events[cue.entity] += [cue.event] if cue.event else []
            if cue.leaves:
                del entities[cue.entity]
        told = {
            "time": now,
            "entities": [*entities.values()],
            "hits": [one for one in hits if one["victim"] in entities],
        }
        runtime.observe(map(_in_a_game, entities.values()), time=now)
        for hit in told["hits"]:
            runtime.hit(**hit)
        agents = {name: behaviour for name, behaviour in match.agents.items() if name in entities}
        heard = {name: events[name] for name in agents if events[name]}
        intents = {name: runtime.think(one, name, events=events[name], seed=match.seed) for name, one in agents.items()}
        yield told | {"events": heard}, {name: _as_json(intent) for name, intent in intents.items()}

        events, hits = defaultdict(list), []
        for name, intent in intents.items():
            rules, before = config.behaviours[agents[name]], entities[name]
            entities[name] = _walked(before, intent, rules.speed * match.seconds, match.short_by, level)
            if entities[name].position == intent.destination != before.position:
                events[name].append(ACTION_FINISHED)
            victim = entities.get(intent.target or "")
            if victim and _can_strike(before, victim, intent, rules) and now - struck_at[name] >= rules.attack_time:
                hits.append({"victim": victim.id, "source": name, "damage": rules.damage})
                entities[victim.id], struck_at[name] = _wounded(victim, rules.damage), now
                events[name].append(ATTACK_FINISHED)


def _standing(entity: Entity, level: "LevelWorld") -> Entity:
    return entity.moved_to(tuple(level.on_ground(in_space([entity.position]))[0].tolist()), entity.facing)


def _in_a_game(entity: Entity) -> GameEntity:
    return GameEntity(
        entity.id,
        entity.position,
        facing=entity.facing,
        eye_height=entity.eye_height,
        tags=entity.tags,
        attributes=entity.attributes,
    )


def _as_json(intent: Intent) -> Json:
    return {
        "target": intent.target,
        "action": intent.action,
        "destination": intent.destination and [*intent.destination],
    }


def _walked(entity: Entity, intent: Intent, stride: float, short_by: float, level: "LevelWorld") -> Entity:
    """It goes from corner to corner of the level's path, and by at least one."""
    here, goal = entity.position, intent.destination
    if goal is None or stride == 0 or math.dist(here, goal) <= short_by:
        return entity
    corners = [tuple(corner) for corner in level.on_ground(level.path(here, goal))[1:-1].tolist()]
    start = end = here
    for corner in (*corners, goal):
        start, end = end, corner
        if (stride := stride - math.dist(start, end)) <= 0 or math.dist(end, goal) <= short_by:
            break
    return entity.moved_to(end, round(math.degrees(math.atan2(end[1] - start[1], end[0] - start[0])), 1))


def _can_strike(entity: Entity, victim: Entity, intent: Intent, rules: Behaviour) -> bool:
    return intent.action == rules.attack_action and math.dist(entity.position, victim.position) <= rules.attack_range


def _wounded(entity: Entity, damage: float) -> Entity:
    health = entity.attributes.get("health")
    return entity if health is None else entity.changed(attributes=entity.attributes | {"health": health - damage})
