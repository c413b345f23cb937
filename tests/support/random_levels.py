"""Seeded levels, as plain JSON, that are full of awkward shapes."""

import math
import random

import numpy as np
from support.sketches import box

WIDTH, DEPTH = 14, 11
ORIGINS = [(0, 0), (-7.3, -5.1), (500_000.3, -4_000_000.7)]


def star(chance, x, y, near, far):
    """A polygon around a spot, often concave, in either winding. It holds a disc of radius near / 2."""
    corners, turn = chance.randint(5, 9), chance.uniform(0, math.tau)
    angles = [turn + (corner + chance.uniform(0, 0.6)) / corners * math.tau for corner in range(corners)]
    radii = [chance.uniform(near, far) for _ in angles]
    ring = [[x + r * math.cos(a), y + r * math.sin(a)] for r, a in zip(radii, angles, strict=True)]
    return ring[:: chance.choice([1, -1])]


def thin_wall(chance, x, y):
    angle, half = chance.uniform(0, math.tau), chance.uniform(1, 3)
    cos, sin = math.cos(angle), math.sin(angle)
    return [[x + u * cos - v * sin, y + u * sin + v * cos] for u, v in box(-half, 0, half, 0.02)]


def spot_in(chance, bounds, margin=0.0):
    xmin, ymin, xmax, ymax = bounds
    return [chance.uniform(xmin - margin, xmax + margin), chance.uniform(ymin - margin, ymax + margin)]


def random_obstacle(chance, name, bounds, kind):
    x, y = spot_in(chance, bounds)
    obstacle = {
        "id": name,
        "height": chance.choice([0.5, 1.2, 2.1, 6]),
        "blocks_movement": chance.random() < 0.85,
        "blocks_sight": chance.random() < 0.85,
    }
    if kind == "yard":
        return obstacle | {"polygon": star(chance, x, y, 2.4, 3), "holes": [star(chance, x, y, 0.9, 1.2)]}
    return obstacle | {"polygon": thin_wall(chance, x, y) if kind == "wall" else star(chance, x, y, 0.3, 1.7)}


def random_platforms(chance, bounds):
    platforms = []
    for name, height in {"kerb": 0.3, "terrace": 1.4, "pit": -2.2, "dip": -0.25}.items():
        polygon = star(chance, *spot_in(chance, bounds), 1, 3)
        platforms.append({"id": name, "polygon": polygon, "elevation": height})
    platforms.append({"id": "ridge", "polygon": thin_wall(chance, *spot_in(chance, bounds)), "elevation": 1})
    for name, height in {"up": 2.6, "down": -1.9}.items():
        x, y = spot_in(chance, bounds)
        dx, dy = chance.uniform(0.3, 1.5), chance.uniform(-1.5, 1.5)
        ramp = {"from": [x - dx, y - dy, 0], "to": [x + dx, y + dy, height]}
        platforms.append({"id": name, "polygon": star(chance, x, y, 1.5, 3), "ramp": ramp})
    return platforms


def random_level(seed):
    """Any 12 seeds in a row pair every origin and number of neighbours with every radius."""
    chance, (x, y) = random.Random(seed), ORIGINS[(seed + seed // 3) % 3]
    bounds = [x, y, x + WIDTH + 0.13, y + DEPTH + 0.13]
    kinds = ["yard", "wall", "wall", "rock", "rock", "rock", "rock"]
    return {
        "bounds": bounds,
        "navigation": {
            "cell": chance.choice([0.5, 0.7]),
            "neighbours": (16, 8, 4)[seed % 3],
            "agent_radius": (0.4, 0, 0.15, 0.6)[seed % 4],
            "max_step": chance.choice([0, 0.27, 0.5]),
        },
        "obstacles": [random_obstacle(chance, f"{kind}{n}", bounds, kind) for n, kind in enumerate(kinds)],
        "platforms": random_platforms(chance, bounds) if seed % 5 else [],
    }


def lattice_level(seed):
    """Boxes on whole metres that touch, with nodes exactly on sides, on corners and a radius away."""
    chance, (x, y), inset = random.Random(seed), [(0, 0), (-65_536, 1_000_000)][seed // 2 % 2], seed % 2 / 4
    cells = chance.sample([(x + column, y + row) for column in range(10) for row in range(8)], 36)
    boxes = [{"id": str(cell), "polygon": box(*cell, cell[0] + 1, cell[1] + 1)} for cell in cells]
    return {
        "bounds": [x - inset, y - inset, x + 10 + inset, y + 8 + inset],
        "navigation": {"neighbours": (16, 8, 4)[seed % 3], "agent_radius": (0, 0, 0.25)[seed // 2 % 3]},
        "obstacles": [one | {"height": chance.choice([1.2, 1.2, 3])} for one in boxes[:20]],
        "platforms": [one | {"elevation": chance.choice([-1, 0.5, 1])} for one in boxes[20:] if seed % 4],
    }


def scattered(level, count, seed=0, margin=1.0):
    """Points all over a level and a little beyond it."""
    low, high = np.reshape(level["bounds"], (2, 2))
    return np.random.default_rng(seed).uniform(low - margin, high + margin, (count, 2))


def lattice_points(level, step):
    xmin, ymin, xmax, ymax = map(round, level["bounds"])
    xs, ys = np.arange(xmin - 1, xmax + 1, step), np.arange(ymin - 1, ymax + 1, step)
    return np.array([(x, y) for y in ys for x in xs], dtype=float)
