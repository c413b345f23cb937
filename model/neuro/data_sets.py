"""Made-up examples over two inputs, whose shapes show what a network of each size can learn."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..query.chance import uniform
from .controller import NetworkController

PLACE_KEY, NOISE_KEY = 11, 12


class DataSet(NamedTuple):
    title: str
    about: str
    inputs: tuple[dict[str, Any], dict[str, Any]]
    actions: tuple[str, ...]
    rule: Callable[[Floats, Floats], Any]  # It gives each row's action from its inputs, both taken from −1 to 1.
    hidden: tuple[int, ...]  # These cells are enough to learn it.


def _input(name: str, low: float, high: float) -> dict[str, Any]:
    return {"name": name, "min": low, "max": high, "whole": False}


_PLACE = (_input("east", -20, 20), _input("north", -20, 20))

DATA_SETS = {
    "duel": DataSet(
        "Duel",
        "Attack whoever is weaker. One straight border does it, so it needs no hidden layer.",
        (_input("health", 0, 100), _input("foe health", 0, 100)),
        ("attack", "run"),
        lambda own, foe: own < foe,
        (),
    ),
    "weapons": DataSet(
        "Weapons",
        "Stab up close, shoot with ammo, or else hide. No hidden layer gets most rows, and a few cells get all.",
        (_input("distance", 0, 4000), _input("ammo", 0, 60)),
        ("stab", "shoot", "hide"),
        lambda distance, ammo: np.where(distance < -0.4, 0, np.where(ammo > -0.2, 1, 2)),
        (3,),
    ),
    "elements": DataSet(
        "Fire and ice",
        "Fire hurts ice and ice hurts fire, but like heals like. This is XOR: no straight border separates it.",
        (_input("my heat", -50, 50), _input("foe heat", -50, 50)),
        ("attack", "run"),
        lambda own, foe: own * foe > 0,
        (4,),
    ),
    "blast": DataSet(
        "Blast",
        "Dive when the grenade lands near. Each hidden cell draws one line, and it takes three to close a ring.",
        _PLACE,
        ("dive", "stay"),
        lambda east, north: np.hypot(east, north) > 0.7,
        (3,),
    ),
    "swamp": DataSet(
        "Swamp",
        "Walk on the path that winds through the swamp, and swim off it. It takes many cells, best in two layers.",
        _PLACE,
        ("walk", "swim"),
        lambda east, north: np.sin(np.arctan2(north, east) + 6 * np.hypot(east, north)) > 0,
        (8, 6),
    ),
}


def drawn_rows(data: DataSet, rows: int, noise: float = 0, seed: int = 0) -> tuple[Floats, Ints]:
    """Inputs from −1 to 1, and their actions. Each is judged from a spot up to `noise` of the range away."""
    keys = (seed, np.arange(rows)[:, None], np.arange(2))
    places = 2 * uniform(PLACE_KEY, *keys) - 1
    judged = places + 2 * noise * (2 * uniform(NOISE_KEY, *keys) - 1)
    return places, np.asarray(data.rule(*judged.T), np.int64)


def generated(data: DataSet, rows: int, noise: float = 0, seed: int = 0) -> NetworkController:
    places, answers = drawn_rows(data, rows, noise, seed)
    lows, highs = (np.array([one[end] for one in data.inputs]) for end in ("min", "max"))
    values = np.round(lows + (places + 1) / 2 * (highs - lows), 1)
    examples = [
        {"inputs": inputs, "action": data.actions[answer]}
        for inputs, answer in zip(values.tolist(), answers.tolist(), strict=True)
    ]
    return NetworkController.parse(
        {"inputs": data.inputs, "actions": data.actions, "hidden": data.hidden, "examples": examples}
    )
