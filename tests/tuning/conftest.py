import pytest

from navscope.model.level.world import LevelWorld
from navscope.model.project.project import Project

LEVEL = Project.parse(
    {
        "level": {
            "bounds": [0, 0, 16, 9],
            "navigation": {"type": "grid", "cell": 1},
            "obstacles": [{"id": "hut", "polygon": [[6, 6], [9, 6], [9, 9], [6, 9]]}],
        }
    }
).level


class Field:
    """Ground with a node at every half. `go` scores the 9 × 9 points around the guard, and picks (8.5, 4.5)."""

    level = LEVEL

    def __init__(self):
        self.world = LevelWorld(LEVEL)

    @staticmethod
    def distance(name, context, weight, prefer="low", **more):
        score = {"weight": weight, "range": [0, 20], "prefer": prefer}
        return {"id": name, "type": "distance", "context": context, "score": score} | more

    @staticmethod
    def box(x, y, half=0.6):
        return [[x - half, y - half], [x + half, y - half], [x + half, y + half], [x - half, y + half]]

    def option(self, tests=None, name="around", half_size=4, **more):
        tests = tests or [self.distance("chase", "target", 2), self.distance("home", "home", 1)]
        generator = {"type": "grid", "context": "self", "half_size": half_size, "spacing": 1}
        return {"name": name, "generator": generator, "projection": {"max_distance": 0.1}, "tests": tests} | more

    def project(self, *expectations, tests=None, options=None, **query):
        return Project.parse(
            {
                "level": LEVEL,
                "entities": [
                    {"id": "guard", "position": [4.5, 4.5], "attributes": {"health": 1}},
                    {"id": "player", "position": [14.5, 4.5]},
                    {"id": "door", "position": [0.5, 4.5]},
                ],
                "contexts": {"home": {"entities": ["door"]}},
                "queries": {"go": {"options": options or [self.option(tests)]} | query},
                "expectations": [{"name": f"r{index}", "query": "go"} | one for index, one in enumerate(expectations)],
                "preview": {"agent": "guard", "target": "player", "query": "go"},
            }
        )


@pytest.fixture(scope="session")
def field():
    return Field()
