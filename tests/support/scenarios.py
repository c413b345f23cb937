"""Small scenarios on the field of `sketches`, in ticks of 0.1 s, and playing them."""

from navscope.model.project.project import Project
from navscope.model.scene import world_of
from navscope.model.simulation.replay import Replay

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
    return Replay(project, world_of(project.level), **arguments)


def history(project, **arguments):
    return replay(project, **arguments).record().histories[project.preview.agent]


def switches(project, **arguments):
    return [(one.time, one.new) for one in history(project, **arguments).switches]


def reasons(project):
    return [one.reason for one in history(project).switches]
