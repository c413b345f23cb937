"""Seeded scenarios, as plain data, that mix every kind of stickiness."""

import random

from .scenarios import cue, profile, rival, selector, sets

TICK, TICKS = 0.1, 100


def _spot(rng):
    return [rng.uniform(-9, 9), rng.uniform(-9, 9)]


def random_route(rng):
    points = [_spot(rng) for _ in range(rng.randint(1, 3))]
    return {"points": points, "speed": rng.uniform(2, 8), "loop": rng.choice(["once", "cycle", "bounce"])}


def _test(rng, fields, bounds, top):
    score = {"weight": rng.choice([1, 2, -0.5]), "prefer": rng.choice(["low", "high"])}
    current = rng.choice([{}, {"skip_filter": True}, {"grace": 0.5}, {"grace": 0.3, "weight_factor": 1.25}])
    test = fields | {"score": score | rng.choice([{}, {"range": [0, top]}]), "current": current}
    return test | ({"filter": bounds} if rng.random() < 0.7 else {})


def random_scenario(seed):
    """The selector, the agent's fields, the rivals and the script."""
    rng = random.Random(seed)
    only = profile(
        _test(rng, {"id": "near", "type": "distance", "context": "self"}, {"max": rng.uniform(6, 12)}, 15),
        _test(rng, {"id": "worth", "type": "attribute", "name": "worth"}, {"min": 0.25}, 1),
        current_bonus=rng.choice([0, 0, 0.15]),
        switch_ratio=rng.choice([1, 1, 1.2]),
        min_time=rng.choice([0, 0, 0.8]),
    )
    modes = [{"type": "continuous", "interval": one} for one in (0, 0, 0.3)] + [{"type": "reactive", "events": ["go"]}]
    names = list("abcde"[: rng.randint(2, 5)])
    rivals = [rival(name, rng.randint(0, 4) / 4, _spot(rng), route=random_route(rng)) for name in names]
    times = [k * TICK for k in rng.sample(range(TICKS), 31)]
    script = [sets(time, rng.choice(names), worth=rng.randint(0, 4) / 4) for time in times[:15]]
    script += [cue(time, "me", event=rng.choice(["go", "go", "other"])) for time in times[15:30]]
    script.append(cue(times[30], rng.choice(names), remove=True))
    return selector(only, mode=rng.choice(modes)), {"position": [0, 0], "route": random_route(rng)}, rivals, script
