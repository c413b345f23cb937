"""A small game that records, and a recording's blocks taken apart by the documented format alone."""

import copy
import gzip
import json
import math
import struct

import numpy as np

from navscope.model import GameEntity, Runtime
from navscope.model.recording.reader import Recording
from navscope.model.recording.rulebook import Rulebook
from navscope.model.replay.changes import Replay
from navscope.model.replay.viewer import Viewer
from navscope.model.rules.rules import Config
from navscope.model.rules.text import from_data

GRID = {"type": "grid", "context": "self", "half_size": 4, "spacing": 1}
HIDDEN = {"id": "hidden", "type": "visible", "context": "enemies", "score": {"prefer": "low", "weight": 0.3}}
AWAY = {"id": "away", "type": "distance", "context": "enemies", "score": {"range": [0, 30]}}
WALK = {"id": "walk", "type": "path_length", "context": "self", "score": {"prefer": "low", "range": [0, 10]}}
NEAR = {"id": "near", "type": "distance", "context": "self", "score": {"prefer": "low", "range": [0, 20]}}
WEAK = {"id": "weak", "type": "attribute", "name": "health", "score": {"prefer": "low", "range": [0, 1], "weight": 0.1}}
CONFIG = {
    "format": "navscope-config",
    "version": 1,
    "contexts": {"enemies": {"tag": "enemy"}},
    "queries": {"go": {"options": [{"name": "only", "generator": GRID, "tests": [HIDDEN, AWAY, WALK]}]}},
    "selectors": {"pick": {"candidates": "enemies", "profiles": [{"name": "only", "tests": [NEAR, WEAK]}]}},
    "controllers": {
        "mood": {
            "inputs": [{"name": "health", "whole": False, "max": 1}],
            "actions": ["fight", "flee"],
            "hidden": [],
            "layers": [{"weights": [[4, 0]], "biases": [-2, 0]}],
        }
    },
}
GO, PICK = ("queries", "go", "options", 0), ("selectors", "pick", "profiles", 0)


class Yard:
    """Whole-metre tiles. A wall at x = 0 reaches from y = -3 to 3, and blocks sight; its tiles cannot be stood on."""

    def ground(self, xy):
        return np.zeros(len(xy))

    def sees(self, eyes, targets):
        (x, y), (u, v) = eyes[:, None, :2].transpose(2, 0, 1), targets[None, :, :2].transpose(2, 0, 1)
        crosses = x * u < 0
        return ~(crosses & (np.abs(y + (v - y) * x / np.where(crosses, x - u, 1)) <= 3))

    def project(self, xy, max_distance):
        tiles = np.floor(xy + 0.5)
        is_open = (tiles[:, 0] != 0) | (np.abs(tiles[:, 1]) > 3)
        return tiles, np.where(is_open, (tiles[:, 0] + 500) * 1000 + tiles[:, 1] + 500, -1)

    def path_lengths(self, start, xy):
        return np.hypot(*(xy - start).T)


def edited(path, value, config=CONFIG):
    changed = holder = copy.deepcopy(config)
    for step in path[:-1]:
        holder = holder[step]
    holder[path[-1]] = value
    return changed


def cast_at(time):
    return [
        GameEntity("me", (3 + math.sin(time), 2 * math.cos(time / 2)), attributes={"health": abs(math.cos(time / 3))}),
        GameEntity("a", (-6, 5 * math.sin(time)), tags=["enemy"], attributes={"health": 0.9}),
        GameEntity("b", (9 + 4 * math.cos(time), 6), tags=["enemy"], attributes={"health": 0.2}),
    ]


def play(config=CONFIG, frames=40, start=0.0, **options):
    """What was decided in each frame, by its time and its kind."""
    decided = {}
    with Runtime(config, Yard(), **options) as runtime:
        for frame in range(frames):
            runtime.observe(cast_at(frame / 4), time=(time := start + frame / 4))
            decided[time, "selector"] = runtime.select("pick", "me")
            decided[time, "controller"] = runtime.decide("mood", "me")
            picked = runtime.run("go", "me", selector="pick").picked
            decided[time, "query"] = list(picked[0].position) if picked else None
    return decided


def read(source):
    viewer = Viewer(source)
    viewer.read_on()
    return viewer


def replayed(source, config=None, level=None):
    recording = Recording(source)
    list(recording.read_on())
    return Replay(recording, config and Rulebook(from_data(Config, config)), level).go_on()


def counts(replay):
    return replay.decisions, len(replay.changes), replay.unknown


def blocks_of(content):
    """Each block as its kind, its log and its data."""
    at, found = content.index(b"\n") + 1, []
    while at < len(content):
        kind, first, second = struct.unpack_from("<4sII", content, at)
        log, data = content[at + 12 : at + 12 + first], content[at + 12 + first : at + 12 + first + second]
        found.append([kind, json.loads(gzip.decompress(log)), gzip.decompress(data)])
        at += 12 + first + second
    return found


def packed(blocks):
    content = b"navscope-recording 1\n"
    for kind, log, data in blocks:
        first, second = gzip.compress(json.dumps(log).encode(), 1), gzip.compress(data, 1) if data else b""
        content += struct.pack("<4sII", kind, len(first), len(second)) + first + second
    return content
