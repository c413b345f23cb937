"""The scene of the conformance cases with floors, and the queries that are put to a game's world."""

from .yard import HIDDEN, NEAR, WALK, Json, box, entity, option

# A ramp along the south side leads to a deck, which lies over the east of the ground floor.
_GROUND = [[0, 0, 0], [3.1, 0, 0], [3.1, 2.9, 0], [15.9, 2.9, 0], [15.9, 10.1, 0], [0, 10.1, 0]]
_UPSTAIRS = [[10.3, 0, 3.1], [10.3, 2.9, 3.1], [15.9, 0, 3.1], [15.9, 8.3, 3.1], [10.3, 8.3, 3.1]]
LOFT = {
    "level": {
        "bounds": [0, 0, 16, 10.2],
        "navigation": {
            "type": "mesh",
            "agent_radius": 0.3,
            "vertices": [*_GROUND, *_UPSTAIRS],
            "faces": [[0, 1, 2, 5], [2, 3, 4, 5], [1, 6, 7, 2], [6, 8, 9, 10, 7]],
        },
        "obstacles": [
            box("crate", 12.1, 4.7, 13.3, 5.6, height=1.2, tags=["cover"], floor=3.1),
            box("wall", 6.2, 4.6, 6.7, 8.4, height=2.5, tags=["cover"], floor=0),
        ],
        "areas": [box("oil", 11.2, 3.4, 15.1, 7.7, cost=3, tags=["zone"], floor=0)],
        "links": [{"id": "drop", "from": [10.9, 7.1, 3.1], "to": [9.2, 7.1, 0], "one_way": True}],
    },
    "entities": [
        entity("guard", 11.37, 6.61, 20, "friend", "alive", attributes={"health": 0.6})
        | {"position": [11.37, 6.61, 0]},
        entity("player", 14.23, 6.42, 170, "enemy", "alive", attributes={"health": 0.9}),
        entity("raider", 2.21, 7.58, -10, "enemy", "alive", eye_height=1.4, attributes={"health": 0.3}),
        entity("medic", 0, 0, 75, "friend", "alive") | {"position": [12.94, 6.77, 3.3]},
    ],
    "contexts": {"enemies": {"tag": "enemy"}, "friends": {"tag": "friend"}, "everyone": {"tag": "alive"}},
}

_STACK = {"type": "box", "context": "self", "size": [7.7, 5.3, 6.2], "cells": [4, 3, 2], "offset": [0, -0.9, 1.7]}
_COVER = {"type": "cover", "context": "friends", "radius": 5.5, "spacing": 1.1}
_REACHABLE = {"type": "reachable", "context": "target", "distance": 7.5, "spacing": 1.7}
_EXPOSURE = {"id": "seen", "type": "path_exposure", "context": "enemies", "score": {}}
_TAGGED = {"id": "tagged", "type": "has_tag", "tag": "cover", "score": {}}


def _query(*tests: Json, generator: Json = _STACK, **fields: Json | None) -> Json:
    return {"options": [option(*tests, generator=generator, **fields)], "pick": {"mode": "all"}}


def _scored(kind: str, **fields: object) -> Json:
    return {"id": kind, "type": kind, "score": {}} | fields


ESTIMATED: list[tuple[str, Json]] = [
    ("reachable", _query(NEAR, generator=_REACHABLE)),
    ("same_island", _query(NEAR, projection={"same_island": True})),
    ("paths", _query(_EXPOSURE, WALK | {"mode": "3d"})),
    ("clearance", _query(HIDDEN | {"context": "target"}, _scored("clearance", max_distance=1.5))),
    ("cover", _query(NEAR, generator=_COVER | {"radius": 2.5})),
]
ASKED_OF_ANY_GAME: list[tuple[str, Json]] = [
    *ESTIMATED[:-1],
    ("cover", _query(NEAR, _TAGGED, generator=_COVER | {"tag": "cover", "away_from": "target"})),
    ("path_cost", _query(WALK | {"type": "path_cost"})),
    ("markup", _query(_scored("in_area", tag="zone"), _scored("chokepoint"))),
    (
        "tagged_obstacles",
        _query(
            _TAGGED,
            generator={"type": "tagged_obstacles", "context": "self", "radius": 9, "tag": "cover"},
            projection=None,
        ),
    ),
]
ASKED_AMONG_FLOORS: list[tuple[str, Json]] = [
    ("no projection", _query(_scored("elevation", context="everyone", combine="sum"), projection=None)),
    ("height limit", _query(NEAR | {"mode": "3d"}, projection={"max_height": 0.17})),
    ("sight and walks", _query(HIDDEN | {"filter": None, "score": {}}, WALK, _scored("detour", context="target"))),
    ("line_of_fire", _query(_scored("line_of_fire", context="friends", aim="enemies", width=2.5))),
    ("min_spacing", _query(NEAR) | {"pick": {"mode": "top", "count": 6, "min_spacing": 2.5}}),
]
