"""The rules and the scripts of the conformance cases for behaviours. Each case is about one part of a tick."""

from typing import Any

from ..neuro.controller import SENSES
from .matches import Cue, Match
from .yard import HIDDEN, NEAR, WALK, Json, entity, option

_AROUND = {"type": "grid", "context": "self", "half_size": 3.3, "spacing": 1.1}
_RING = {"type": "circle", "context": "target", "radius": 3.1, "count": 9}
_CLOSE = NEAR | {"score": {"prefer": "low", "range": [0, 20]}}
_SHORT = WALK | {"score": {"weight": 0.3, "prefer": "low", "range": [0, 20]}}
_APART = {"id": "apart", "type": "distance", "context": "allies", "score": {"range": [0, 7]}}
_CONTEXTS = {
    "enemies": {"tag": "enemy"},
    "friends": {"tag": "friend"},
    "allies": {"tag": "friend", "without_self": True},
    "heading": {"destinations": "allies"},
}
_QUERIES = {
    "approach": {"options": [option(_CLOSE, _SHORT, generator=_AROUND)]},
    "hide": {"options": [option(HIDDEN, _SHORT, generator=_AROUND)]},
    "stroll": {"options": [option(_SHORT, generator=_AROUND)], "pick": {"mode": "random_top_share", "share": 0.6}},
    "surround": {"options": [option(_APART | {"context": "heading"}, _SHORT, generator=_RING)]},
    "shuffle": {"options": [option(_APART, generator=_RING)]},
    "crowd": {"options": [option(_APART | {"score": {"prefer": "low"}, "filter": {"min": 2.5}}, generator=_RING)]},
    "gauge": {"options": [option(_CLOSE, _SHORT | {"score": {"range": [-9, 9]}}, generator=_AROUND, total="product")]},
    "keep off": {
        "params": {"range": 2},
        "options": [option(_CLOSE, generator=_RING | {"radius": {"param": "range"}})],
    },
}
_NEAREST = {"name": "any", "tests": [NEAR | {"context": "self"}]}
_SELECTORS = {
    "foes": {"candidates": "enemies", "profiles": [_NEAREST]},
    "prey": {
        "candidates": "friends",
        "perception": {"sight_range": 9, "field_of_view": 220, "hearing_range": 2, "memory": 1},
        "mode": {"type": "reactive", "events": ["damaged", "action_finished"]},
        "profiles": [_NEAREST | {"tests": [*_NEAREST["tests"], {"id": "threat", "type": "threat", "score": {}}]}],
    },
}
_HEALTH = {"name": "health", "whole": False}


def _controller(source: Json, low: str, high: str) -> Json:
    """It takes one action in the lower half of its input's range, and the other in the upper."""
    considerations = [
        {"action": action, "input": source["name"], "score": {"prefer": prefer}}
        for action, prefer in ((low, "low"), (high, "high"))
    ]
    return {"type": "utility", "inputs": [source], "actions": [low, high], "considerations": considerations}


def _rules(attack: str, source: Json = _HEALTH, **fields: Any) -> Json:
    """`main` attacks by one query while its input is high, and otherwise hides. `rival` hunts it."""
    main = {"selector": "foes", "controller": "main", "queries": {"attack": attack, "hide": "hide"}, "damage": 0.05}
    rival = {"selector": "prey", "controller": "rival", "queries": {"attack": "approach"}, "damage": 0.04}
    return {
        "contexts": _CONTEXTS,
        "queries": _QUERIES,
        "selectors": _SELECTORS,
        "controllers": {
            "main": _controller(source, "hide", "attack"),
            "rival": _controller({"name": "enemies", "sense": "enemies"}, "wait", "attack"),
        },
        "behaviours": {
            "main": main | fields,
            "rival": rival | {"speed": 1.5, "attack_range": 6, "attack_time": 1.75},
            "watcher": {"selector": "prey"},
        },
    }


def _squad(count: int, x: float, y: float, **fields: Any) -> Json:
    """So many friends in a row, and one enemy."""
    friends = [entity(f"guard {n}", x + 0.43 * n, y, 0, "friend", attributes={"health": 1}) for n in range(count)]
    return {"entities": [one | fields for one in friends] + [entity("player", 14.23, 6.42, 170, "enemy")]}


def _all_of(squad: Json) -> dict[str, str]:
    return {one["id"]: "main" for one in squad["entities"][:-1]}


def _player_at(tick: int, x: float, y: float) -> Cue:
    return Cue(tick, "player", changes={"position": [x, y]})


_ALONE, _DUEL = {"guard": "main"}, {"guard": "main", "player": "rival", "raider": "watcher"}
_WANDERING = [_player_at(tick, 17.83 - 0.37 * tick, 9.42 - 0.21 * tick) for tick in range(20)]
_TRIO, _DOZEN = _squad(3, 8.37, 8.61), _squad(12, 6.37, 7.61)
_SENSED = {
    "attribute": _HEALTH,
    "enemies": {"max": 3},
    "target_distance": {"max": 9},
    "count": {"context": "enemies", "within": 6},
    "target_in_sight": {},
    "target_attribute": {"attribute": "health", "max": 1.6},
    "time_since_hit": {"max": 2},
    "query_finds": {"query": "hide"},
    "query_total": {"query": "approach", "max": 1.9},
}
_TURNS = [
    _player_at(5, 3.3, 2.2),
    _player_at(9, 13.3, 11.2),
    Cue(12, "raider", leaves=True),
    Cue(14, "player", leaves=True),
]
_BLOCKED = [
    Cue(2, "guard", "unreachable"),
    Cue(5, "guard", "unreachable"),
    _player_at(7, 9, 3),
    Cue(7, "guard", "world_changed"),
]
_VARIANT = {"params": {"keep off": {"range": 5.3}}}

Case = tuple[str, Json, Match]
IN_THE_YARD: list[Case] = [
    ("duel", _rules("approach"), Match(_DUEL, 28, script=[Cue(22, "player", leaves=True)])),
    *(
        (f"margin {margin}", _rules("approach", margin=margin), Match(_ALONE, 20, script=_WANDERING))
        for margin in (0, 0.1)
    ),
    ("margin of a product", _rules("gauge", margin=0.2), Match(_ALONE, 20, script=_WANDERING)),
    ("random picks", _rules("stroll") | _TRIO, Match(_all_of(_TRIO), 16, seed=7)),
    ("stopping short", _rules("stroll"), Match(_ALONE, 16, short_by=0.6)),
    ("events", _rules("approach", recheck=3, speed=0), Match(_ALONE, 16, seconds=1, script=_BLOCKED)),
    ("variant", _rules("keep off", **_VARIANT), Match(_ALONE, 4)),
    ("room", _rules("keep off", spacing=2.2) | _TRIO, Match(_all_of(_TRIO), 10)),
    ("hand to hand", _rules("keep off", spacing=3, attack_range=2), Match(_DUEL, 14)),
    ("destinations", _rules("surround") | _TRIO, Match(_all_of(_TRIO), 12)),
    *(
        (f"settling {query}", _rules(query, spacing=0, margin=0, speed=9) | _TRIO, Match(_all_of(_TRIO), 32))
        for query in ("shuffle", "crowd")
    ),
    (
        "taking turns",
        _rules("keep off", spacing=0, recheck=0.2, speed=0) | _DOZEN,
        Match(_all_of(_DOZEN), 16, seconds=0.02, script=[_player_at(3, 9, 3)]),
    ),
    *(
        (
            f"sense {sense}",
            _rules("approach", {"name": "it", "sense": sense, "whole": False} | _SENSED[sense]),
            Match(_DUEL, 16, script=[*_TURNS, Cue(7, "guard", changes={"attributes": {"health": 0.2}})]),
        )
        for sense in SENSES
    ),
]

_UNDER_THE_DECK = _squad(3, 11.37, 6.61)
_UNDER_THE_DECK["entities"] = [one | {"position": [*one["position"], 0]} for one in _UNDER_THE_DECK["entities"]]
IN_THE_LOFT: list[Case] = [
    ("duel", _rules("surround"), Match(_DUEL, 24)),
    ("target_distance", _rules("approach", {"name": "it", "sense": "target_distance", "max": 7}), Match(_ALONE, 8)),
    ("settling", _rules("crowd", spacing=0, margin=0, speed=9) | _UNDER_THE_DECK, Match(_all_of(_UNDER_THE_DECK), 32)),
]
