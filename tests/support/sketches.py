"""Small projects written in a line or two, and running them."""

from navscope.model import Scene
from navscope.model.level.level import Level
from navscope.model.level.world import LevelWorld
from navscope.model.project.project import Project

# Nodes stand on whole metres from -10 to 10, so that answers can be worked by hand.
FIELD = {"bounds": [-10.5, -10.5, 10.5, 10.5], "navigation": {"cell": 1, "neighbours": 4}}
SPOTS = {"type": "entities", "context": "spots"}
CONTEXTS = {"spots": {"tag": "spot"}, "others": {"tag": "other"}, "nobody": {"tag": "unused"}}


def box(xmin, ymin, xmax, ymax):
    return [[xmin, ymin], [xmax, ymin], [xmax, ymax], [xmin, ymax]]


def block(*corners, **fields):
    return {"id": str(corners), "polygon": box(*corners)} | fields


def entity(name, x, y, *tags, **fields):
    return {"id": name, "position": [x, y], "tags": list(tags)} | fields


def spots(*positions):
    return [entity(f"spot{index}", x, y, "spot") for index, (x, y) in enumerate(positions)]


def others(*positions):
    return [entity(f"other{index}", x, y, "other") for index, (x, y) in enumerate(positions)]


def option(*tests, generator=SPOTS, **fields):
    return {"name": "only", "generator": generator, "projection": None, "tests": list(tests)} | fields


def sketch(query, entities=(), *, level=None, me=None, queries=None, contexts=None):
    """A scene on the field whose agent, "me", stands at the origin unless `me` says otherwise."""
    project = {
        "level": FIELD | (level or {}),
        "entities": [entity("me", 0, 0) | (me or {}), *entities],
        "contexts": CONTEXTS | (contexts or {}),
        "queries": {"main": query if "options" in query else {"options": [query]}} | (queries or {}),
        "preview": {"agent": "me", "query": "main"},
    }
    return Scene(Project.parse(project))


def traced(scene, key, **arguments):
    """One field of every point of the last option that ran."""
    return [point[key] for point in scene.run(**arguments).to_json(trace=True)["trace"][-1]["points"]]


def picked(scene, **arguments):
    return [point.entity for point in scene.run(**arguments).picked]


def generated(generator, entities=(), *, seed=0, **setting):
    return traced(sketch(option(generator=generator), entities, **setting), "generated", seed=seed)


def measured(test, entities, *, seed=0, generator=SPOTS, **setting):
    """A test's value at each point: None for infinity, and "missing" where it has none."""
    scene = sketch(option({"id": "it", "score": {}} | test, generator=generator), entities, **setting)
    return [values.get("it", "missing") for values in traced(scene, "values", seed=seed)]


def world(level):
    return LevelWorld(Level.parse(level))
