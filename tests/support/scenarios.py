"""Small scenarios on the field of `sketches`, in ticks of 0.1 s, and playing them."""

from navscope.model.level.baker import Baker
from navscope.model.project.project import Project
from navscope.model.simulation.playthrough import Playthrough

from .sketches import CONTEXTS, FIELD, entity

# The score is the attribute itself.
WORTH = {"id": "worth", "type": "attribute", "name": "worth", "score": {"range": [0, 1]}}
# The score is 1 - distance / 10.
NEAR = {"id": "near", "type": "distance", "context": "self", "score": {"range": [0, 10], "prefer": "low"}}
READY = {"id": "ready", "type": "attribute", "name": "ready", "filter": {"min": 1}}


def rival(name, worth=0.5, at=(5, 0), **fields):
    return entity(name, *at, "other", attributes={"worth": worth, "ready": 1}) | fields


def walker(name, start, *points, speed=1, loop="once", worth=0.5):
    return rival(name, worth, start, route={"points": list(points), "speed": speed, "loop": loop})


def cue(time, name, **fields):
    return {"time": time, "entity": name} | fields


def sets(time, name, **attributes):
    return cue(time, name, set=attributes)


def profile(*tests, **fields):
    return {"name": "only", "tests": list(tests)} | fields


def selector(*profiles, **fields):
    return {"candidates": "others", "profiles": list(profiles or [profile(WORTH)])} | fields


def scenario(rules, entities, *script, me=None, level=None, duration=6, **sections):
    """A project whose agent, "me", stands at the origin facing +x unless `me` says otherwise."""
    project = {
        "level": FIELD | (level or {}),
        "entities": [entity("me", 0, 0, agent={"selector": "main"}) | (me or {}), *entities],
        "contexts": CONTEXTS,
        "selectors": {"main": rules},
        "simulation": {"tick": 0.1, "duration": duration, "script": list(script)},
        "preview": {"agent": "me"},
    }
    return Project.parse(project | sections)


def replay(project, **arguments):
    return Playthrough(project, Baker().world(project.level), **arguments)


def history(project, **arguments):
    return replay(project, **arguments).record().histories[project.preview.agent]


def switches(project, **arguments):
    return [(one.time, one.new) for one in history(project, **arguments).switches]


def reasons(project):
    return [one.reason for one in history(project).switches]


ACTIONS = ["attack", "run", "wander", "hide"]
# A controller that takes orders: the attribute `order` is the place of the action.
OBEDIENT = {
    "type": "utility",
    "inputs": [{"name": "order", "max": 3}],
    "actions": ACTIONS,
    "considerations": [
        {
            "action": action,
            "input": "order",
            "score": {"curve": {"type": "points", "points": [[at / 3, int(at == place)] for at in range(4)]}},
        }
        for place, action in enumerate(ACTIONS)
    ],
}
EVERYWHERE = {"type": "reachable", "context": "self", "distance": 40, "spacing": 1}


def fighter(name, at, action, *tags, health=100, **rules):
    """A living agent under orders, whose every action goes by the query "place" unless `queries` says otherwise."""
    agent = {"selector": "main", "controller": "brain", "queries": dict.fromkeys(ACTIONS, "place")} | rules
    return entity(name, *at, *tags, attributes={"order": ACTIONS.index(action), "health": health}, agent=agent)


def orders(time, name, action):
    return sets(time, name, order=ACTIONS.index(action))


def place(*tests, generator=EVERYWHERE, **fields):
    return {"options": [{"name": "only", "generator": generator, "tests": list(tests)}]} | fields


def living(me, query, entities=(), *script, rules=None, brain=OBEDIENT, **settings):
    """A scenario around a `fighter` called "me". With no query nobody has anywhere to go."""
    queries = {"place": query or place(generator={"type": "entities", "context": "nobody"})}
    rules = rules or selector(profile(NEAR))
    return scenario(rules, entities, *script, me=me, queries=queries, controllers={"brain": brain}, **settings)


def states(project, **arguments):
    """The state after each tick, played straight through."""
    played = replay(project, **arguments)
    state, seen = played.stepper.start(), []
    while state.tick < played.last_tick:
        played.stepper.step(state)
        seen.append(state.copy())
    return seen


def trail(played, name="me"):
    return [state.entities[name].position for state in played]


def ticks_of(event, played, name="me"):
    return [state.tick for state in played if event in state.events.get(name, ())]


def hits_in(state):
    return {name: agent.hits for name, agent in state.agents.states.items() if agent.hits}


def destination(state, name="me"):
    return (spot := state.agents[name].destination) and spot[:2]
