"""The networks of the conformance cases for teaching, and what they are taught."""

import itertools

import numpy as np

from ..query.chance import uniform
from .yard import Json

_INPUTS = [{"name": "health", "max": 100, "whole": False}, {"name": "enemies", "max": 3}]
_EXAMPLES = [
    {"inputs": [90, 1], "action": "attack"},
    {"inputs": [20, 2], "action": "hide"},
    {"inputs": [60, 0], "action": "wander"},
    {"inputs": [120, 3], "action": "attack", "held_out": True},
]
_LESSONS = [([85, 3], "hide"), ([15, 0], "wander"), ([90, 1], "attack"), ([20, 2], "attack"), ([20, 2], "hide")]
_REQUEST = {
    "lessons": [{"inputs": inputs, "action": action} for inputs, action in _LESSONS],
    "probes": [[10, 0], [50, 1], [70, 3], [95, 2]],
}


def _network(hidden: list[int], **fields: object) -> Json:
    layers = []
    for depth, (before, after) in enumerate(itertools.pairwise([2, *hidden, 3])):
        drawn = np.round(2 * uniform(depth, *np.indices((before + 1, after))) - 1, 3)
        drawn[1] /= 1 if depth else 50  # Health is in larger units than the other input.
        layers.append({"weights": drawn[1:].tolist(), "biases": drawn[0].tolist()})
    shape = {"inputs": _INPUTS, "actions": ["attack", "hide", "wander"], "hidden": hidden}
    return shape | {"examples": _EXAMPLES, "layers": layers} | fields


def _with_a_cell_off(network: Json) -> Json:
    first, last = network["layers"]
    off = [{"place": 0, "weights": last["weights"][0]}]
    return network | {"layers": [first, last | {"weights": [[0, 0, 0], *last["weights"][1:]], "off": off}]}


TEACHING: list[tuple[str, Json, Json]] = [
    ("teaching modern", _network([4]), _REQUEST),
    ("teaching book", _network([4], recipe="book"), _REQUEST),
    ("teaching two layers of relu", _network([5, 4], activation="relu"), _REQUEST),
    ("teaching without examples", _network([4], examples=[]), _REQUEST),
    ("teaching without scaling", _network([], raw_inputs=True), _REQUEST),
    ("teaching with a cell off", _with_a_cell_off(_network([4])), _REQUEST),
]
