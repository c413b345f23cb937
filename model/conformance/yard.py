"""The scene of the built-in conformance cases, and the cases that no single declaration implies."""

from typing import Any

Json = dict[str, Any]


def box(name: str, xmin: float, ymin: float, xmax: float, ymax: float, **fields: Any) -> Json:
    return {"id": name, "polygon": [[xmin, ymin], [xmax, ymin], [xmax, ymax], [xmin, ymax]]} | fields


def entity(name: str, x: float, y: float, facing: float, *tags: str, **fields: Any) -> Json:
    return {"id": name, "position": [x, y], "facing": facing, "tags": tags} | fields


# Entities and bare points; some are in the vault, where no path leads, and some are off the navgraph.
EVERYWHERE = {
    "type": "merge",
    "generators": [
        {"type": "entities", "context": "everyone"},
        {"type": "grid", "context": "self", "half_size": 7, "spacing": 3.3},
    ],
}
NEAR = {"id": "near", "type": "distance", "context": "target", "score": {"prefer": "low"}}
HIDDEN = {"id": "hidden", "type": "visible", "context": "enemies", "item_height": 0.9, "filter": {"equals": False}}
WALK = {"id": "walk", "type": "path_length", "context": "self", "score": {"weight": 2}}
HITS = [
    {"time": 1.5, "source": "raider", "damage": 40},
    {"time": 3.25, "source": "player", "damage": 25},
    {"time": 5.5, "source": "raider", "damage": 30},
]


def option(*tests: Any, **fields: Any) -> Json:
    return {"name": "only", "generator": EVERYWHERE, "tests": tests} | fields


# No number is round, so that no ray grazes a corner and no value lies on a bound by chance.
YARD = {
    "level": {
        "bounds": [0, 0, 24, 18],
        "obstacles": [
            box("vault", 1.1, 0.6, 6.2, 4.9, holes=[[[1.4, 0.9], [5.9, 0.9], [5.9, 4.6], [1.4, 4.6]]]),
            box("crate", 11.6, 8.1, 12.7, 10.9, height=1.2, tags=["cover"]),
            box("wall", 13.1, 0, 13.6, 4.3),
            box("pond", 12.9, 6.6, 14.2, 7.4, blocks_sight=False),
            {"id": "cart", "polygon": [[6.3, 11.2], [5.4, 13.1], [8.2, 13.9]], "height": 2, "tags": ["cover"]},
        ],
        "platforms": [
            box("terrace", 16.1, 11.1, 23.9, 17.9, elevation=2),
            box("ramp", 11.1, 13.1, 16.2, 15.9, ramp={"from": [11.1, 14, 0], "to": [16.1, 14, 2]}),
        ],
        "areas": [box("mud", 7.1, 2.2, 11.4, 6.3, cost=3, tags=["zone"])],
    },
    "entities": [
        entity("guard", 9.37, 8.61, 20, "friend", "alive", attributes={"health": 0.6}),
        entity("player", 17.83, 9.42, 170, "enemy", "alive", attributes={"health": 0.9}),
        entity("raider", 17.21, 13.58, -110, "enemy", "alive", eye_height=1.4, attributes={"health": 0.3}),
        entity("medic", 7.94, 5.77, 75, "friend", "alive", "cover"),
        entity("prisoner", 4.46, 3.13, 0, "alive", "cover", eye_height=0.8),
    ],
    "contexts": {
        "enemies": {"tag": "enemy"},
        "friends": {"entities": ["medic", "guard"]},
        "corners": {"entities": ["raider", "prisoner"]},
        "everyone": {"tag": "alive"},
        "nobody": {"tag": "unused"},
        "spots": {"query": "another query"},
    },
    "queries": {"another query": {"options": [option(HIDDEN, NEAR)], "pick": {"mode": "top", "count": 3}}},
}

_BY_HEALTH = {"attribute": "health", "from": [1, 0.2], "to": [-1, 3]}
_ARC = {"context": "friends", "arc": 100, "toward": "enemies", "turn": 15}
_SPIRAL = {"type": "donut", "inner_radius": 2, "outer_radius": 4, "rings": 3, "count": 4, "spiral": True}
_VIEW = {"id": "view", "type": "in_view", "context": "enemies", "needs_sight": True, "item_height": 0.4, "score": {}}
_EAST, _OUTWARD = {"type": "compass", "angle": 10}, {"type": "to_point", "context": "self"}
_OPTIONS: dict[str, list[Json]] = {
    **{
        f"combine {way}": [
            option(
                HIDDEN | {"combine": way, "filter": None, "score": {}}, NEAR | {"context": "enemies", "combine": way}
            )
        ]
        for way in ("min", "max", "mean", "sum")
    },
    "filters in order": [option(NEAR | {"filter": {"min": 6, "max": 14}}, HIDDEN, WALK)],
    "filter equals true": [option(HIDDEN | {"filter": {"equals": True}}, NEAR)],
    "filter bounds are inclusive": [
        option(
            NEAR | {"context": "self", "filter": {"min": 0.3, "max": 0.3}},
            generator={"type": "grid", "context": "self", "half_size": 0.3, "spacing": 0.1},
            projection=None,
        )
    ],
    "filter sees infinity": [option(WALK | {"unreachable": "keep", "filter": {"max": 1000}})],
    "score range and negative weight": [option(NEAR | {"score": {"weight": -1.5, "range": [4, 9]}}, WALK)],
    "score of an empty range": [option(NEAR, generator={"type": "current"})],
    "score of a reversed range": [option(NEAR | {"score": {"range": [9, 4]}})],
    "ties": [option(NEAR | {"context": "self", "score": {}}, projection=None)],
    "total product": [option(NEAR, WALK, total="product")],
    "total product of nothing": [option(HIDDEN, total="product")],
    "empty context skips": [option(HIDDEN | {"context": "nobody"}, NEAR)],
    "empty context rejects": [option(NEAR, HIDDEN | {"context": "nobody", "if_empty": "reject"})],
    "empty context generates nothing": [option(generator={"type": "entities", "context": "nobody"})],
    "empty context gives no aim": [option(generator=_SPIRAL | _ARC | {"toward": "nobody"})],
    "query as a context": [
        option(NEAR | {"context": "spots"}, HIDDEN | {"context": "spots", "filter": None, "score": {}})
    ],
    "spiral on an arc": [option(NEAR, generator=_SPIRAL | _ARC, projection=None)],
    "one point on an arc": [option(generator=_SPIRAL | _ARC | {"rings": 1, "count": 1}, projection=None)],
    "cone all round": [
        option(
            generator={"type": "cone", "context": "self", "radius": 2, "spacing": 1, "angle_step": 90}, projection=None
        )
    ],
    "view with sight": [option(_VIEW, _VIEW | {"id": "short", "range": 7})],
    "limits that bite": [
        option(
            {"id": "room", "type": "clearance", "max_distance": 1.5, "score": {}},
            {"id": "here", "type": "is_current", "context": "self", "radius": 3.6, "score": {}},
            {"id": "side", "type": "dot", "first": _EAST, "second": _OUTWARD, "absolute": True, "score": {}},
        )
    ],
    "cover that is too low": [
        option(generator={"type": "cover", "context": "self", "radius": 9, "spacing": 2, "min_height": 1.5})
    ],
    "line of fire without the agent": [
        option({"id": "line", "type": "line_of_fire", "context": "friends", "combine": "mean", "score": {}})
    ],
    "conditions": [
        option(NEAR, name="muted", enabled=False),
        option(NEAR, name="alone", when={"has_target": False}),
        option(NEAR, name="armed", when={"attribute": "ammo"}),
        option(NEAR | {"filter": {"min": 100}}, name="too far"),
        option(
            NEAR,
            HIDDEN | {"when": {"attribute": "health", "max": 0.5}},
            WALK | {"enabled": False},
            when=[{"has_target": True}, {"attribute": "health", "min": 0.6}],
        ),
        option(name="not needed"),
    ],
}
_DYNAMIC = {
    "params": {"count": 3, "far": 12},
    "options": [
        option(
            NEAR | {"filter": {"max": {"param": "far"}}, "score": {"weight": _BY_HEALTH}},
            generator={"type": "circle", "context": "self", "radius": _BY_HEALTH, "count": {"param": "count"}},
        )
    ],
    "pick": {"mode": "top", "count": {"param": "count"}},
}
_UNMET = {
    "options": [option(NEAR, name="too low"), option(NEAR, WALK)],
    "pick": {"mode": "random_above", "threshold": 1.5},
}

# The name, the query, and what is special about the request.
BY_HAND: list[tuple[str, Json, Json]] = [
    *((name, {"options": options, "pick": {"mode": "all"}}, {}) for name, options in _OPTIONS.items()),
    ("dynamic values", _DYNAMIC, {"params": {"count": 6.5}}),
    ("threshold falls through", _UNMET, {}),
    ("a wide pool", {"options": [option(NEAR)], "pick": {"mode": "random_near_best", "within": 0.6}}, {"seed": 0}),
    ("no target", {"options": [option(NEAR, WALK)]}, {"target": None}),
]

LATER_CONTEXTS = {
    "allies": {"tag": "friend", "without_self": True},
    "escort": {"entities": ["guard", "raider"], "without_self": True},
    "heading": {"destinations": "everyone"},
}
_BY_THE_CRATE = {"type": "grid", "context": "self", "half_size": 1.4, "spacing": 1.3}
_BY_THE_TERRACE = _BY_THE_CRATE | {"context": "target"}
_ROOM = {"id": "room", "type": "clearance", "max_distance": 2.5, "score": {}}
_ESTIMATED = {
    "reachable": option(NEAR, generator={"type": "reachable", "context": "corners", "distance": 3, "spacing": 0.9}),
    "same_island": option(NEAR, projection={"same_island": True}),
    "path_cost": option(WALK | {"type": "path_cost"}),
    "path_exposure": option({"id": "seen", "type": "path_exposure", "context": "enemies", "score": {}}),
    "clearance": option(_ROOM, generator={"type": "merge", "generators": [_BY_THE_CRATE, _BY_THE_TERRACE]}),
    "cover": option(
        NEAR, generator={"type": "cover", "context": "self", "radius": 4.5, "spacing": 1, "away_from": "target"}
    ),
}
_TOWER = {"type": "box", "context": "self", "size": [3.1, 2.3, 6.7], "cells": [2, 2, 3], "offset": [0, 0, 4.1]}
SINCE_VERSION_2: list[tuple[str, Json, Json]] = [
    *((f"estimate {name}", {"options": [one]}, {"four_methods": True}) for name, one in _ESTIMATED.items()),
    (
        "option in_the_air",
        {"options": [option(NEAR | {"mode": "3d"}, generator=_TOWER, projection=None, in_the_air=True)]},
        {},
    ),
    (
        "context without_self",
        {"options": [option(NEAR | {"context": "allies"}, NEAR | {"id": "listed", "context": "escort"})]},
        {},
    ),
    (
        "context destinations",
        {"options": [option(HIDDEN | {"context": "heading", "combine": "sum", "filter": None, "score": {}})]},
        {"destinations": {"medic": [14.25, 2.25, 0], "raider": [20.25, 16.25, 2]}},
    ),
]
