"""The benchmark scenario: one agent, ten moving candidates and three tests, evaluated on every tick."""

import random

from support.standard_scene import make_scene


def make_scenario(seconds, seed=0):
    rng, scene = random.Random(seed), make_scene(0.16, seed)

    def spot():
        return [rng.uniform(2, 38), rng.uniform(2, 38)]

    enemies = [
        {
            "id": f"enemy_{number}",
            "position": spot(),
            "tags": ["enemy"],
            "attributes": {"health": rng.random()},
            "route": {"points": [spot() for _ in range(4)], "speed": rng.uniform(1, 3), "loop": "cycle"},
        }
        for number in range(10)
    ]
    tests = [
        {"id": "seen", "type": "visible", "context": "self", "filter": {"equals": True}, "current": {"grace": 0.5}},
        {"id": "near", "type": "distance", "context": "self", "score": {"range": [0, 30], "prefer": "low"}},
        {"id": "weak", "type": "attribute", "name": "health", "score": {"weight": 0.3, "prefer": "low"}},
    ]
    profile = {"name": "fight", "tests": tests, "current_bonus": 0.05}
    return scene | {
        "entities": [scene["entities"][0] | {"agent": {"selector": "pick"}}, *enemies],
        "selectors": {"pick": {"candidates": "enemies", "mode": {"type": "continuous"}, "profiles": [profile]}},
        "simulation": {"duration": seconds},
    }
