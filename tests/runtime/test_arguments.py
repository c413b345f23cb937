"""Whatever a game or a script passes, the call works or raises InputError itself, and later calls are unharmed."""

import inspect
import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from support.properties import ODD_VALUES
from support.sketches import option

from navscope.model import GameEntity, InputError, Runtime, Scene
from navscope.projects import examples

LOOP = []
LOOP.append(LOOP)
ODD = [
    *ODD_VALUES,
    *(
        b"me",
        1j,
        10**400,
        10**5000,
        Decimal("nan"),
        Fraction(1, 3),
        object(),
        len,
        LOOP,
        range(2),
        GameEntity("me", (0, 0)),
    ),
    *(
        np.array(1.0),
        np.array([1, 2]),
        np.zeros((2, 2)),
        np.array(["me"]),
        np.array([]),
        np.str_("me"),
        {"me"},
        ("me",),
    ),
    *([1], [1, 2], ["a"], [["a"]], [{}], {1: 2}, {(1, 2): 3}, {None: None}, {"enemies": 1}, {"enemies": [[]]}),
    *({"size": "big"}, {"size": [1]}, {"health": None}, {"health": math.nan}),
]
THREAT = {"id": "threat", "type": "threat", "score": {}}
RULES = {
    "main": {"params": {"size": 1}, "options": [option(THREAT, generator={"type": "entities", "context": "enemies"})]},
    "selectors": {"prey": {"candidates": "enemies", "profiles": [{"name": "", "tests": [THREAT]}]}},
    "controllers": {
        "mood": {"type": "utility", "inputs": [{"name": "health"}], "actions": ["stay", "go"]},
        "brain": {
            "inputs": [{"name": "health"}],
            "actions": ["stay", "go"],
            "hidden": [],
            "layers": [{"weights": [[1, -1]], "biases": [0, 0]}],
        },
    },
    "behaviours": {"hunter": {"selector": "prey", "controller": "mood", "queries": {"stay": "main"}}},
}
QUERY = {"query": "main", "agent": "me"}
# A right call of each method. Every argument in its signature is then spoilt in turn.
RUNTIME_CALLS = {
    "observe": {},
    "update": {"ids": ["me"], "positions": [(2, 0)]},
    "run": QUERY,
    "start": QUERY,
    "work": {"seconds": 1},
    "select": {"selector": "prey", "agent": "me"},
    "hit": {"victim": "me", "source": "far", "damage": 5},
    "decide": {"controller": "mood", "agent": "me"},
    "teach": {"controller": "brain", "inputs": {"health": 1}, "action": "go"},
    "save": {"path": "learnt.json"},
    "reload": {},
    "think": {"behaviour": "hunter", "agent": "me"},
    "close": {},
}
SCENE_CALLS = {
    "load": {"path": examples()["courtyard"]},
    "move_entity": {"entity": "player", "position": (3, 3)},
    "move_obstacle": {"obstacle": "crate", "offset": (0, 0)},
    "set_attribute": {"entity": "player", "name": "mood", "value": 1},
    "set_door": {"door": "crate", "open": False},
    "run": {"query": "take_cover", "params": {"radius": 2}},
    "to_networkx": {},
}


def arguments_of(kind, calls):
    signatures = {name: inspect.signature(getattr(kind, name)).parameters for name in calls}
    return [(name, argument) for name, arguments in signatures.items() for argument in arguments if argument != "self"]


def attempt(function, arguments):
    """Whether the call was taken."""
    try:
        function(**arguments)
    except InputError as error:
        assert str(error)
        return False
    return True


@pytest.mark.parametrize(("kind", "calls"), [(Runtime, RUNTIME_CALLS), (Scene, SCENE_CALLS)])
def test_every_public_method_is_tried(kind, calls):
    assert {name for name in vars(kind) if name[0] != "_" and callable(getattr(kind, name))} == calls.keys()


def use_everything(ai):
    ai.work(math.inf)
    for method, arguments in RUNTIME_CALLS.items():
        if method != "save":  # It waits for the disk, which is too slow to do after every value.
            getattr(ai, method)(**arguments)


@pytest.mark.parametrize(("method", "argument"), arguments_of(Runtime, RUNTIME_CALLS))
def test_a_runtime_s_argument(started, cast, method, argument, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ai = started(**RULES)
    taken = []
    for value in ODD:
        taken.append(attempt(getattr(ai, method), RUNTIME_CALLS[method] | {argument: value}))
        ai.work(math.inf)
        ai.observe(cast)
        use_everything(ai)
    assert not all(taken)


@pytest.mark.parametrize("field", inspect.signature(GameEntity).parameters)
def test_a_game_entity_s_field(started, cast, field):
    ai = started(**RULES)
    for value in ODD:
        odd = GameEntity(**{"id": "odd", "position": (1, 1), "tags": ["enemy"]} | {field: value})
        attempt(ai.observe, {"entities": [*cast, odd]})
        use_everything(ai)


@pytest.mark.parametrize("argument", ["config", "world"])
def test_making_a_runtime(export, world, argument):
    assert not any(attempt(Runtime, {"config": export(), "world": world} | {argument: value}) for value in ODD)


@pytest.mark.parametrize(("method", "argument"), arguments_of(Scene, SCENE_CALLS))
def test_a_scene_s_argument(method, argument):
    scene = Scene.load(examples()["courtyard"])
    for value in ODD:
        attempt(getattr(scene, method), SCENE_CALLS[method] | {argument: value})
    assert scene.run(**SCENE_CALLS["run"]).to_json(trace=True)["trace"]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda ai: ai.hit("me", GameEntity("far", (0, 0)), 5), "source: expected an entity's id, not a GameEntity"),
        (lambda ai: ai.decide("mood", inputs=[1, 2]), "inputs: expected a dict by name, not a list"),
        (lambda ai: ai.teach("brain", {"health": 1}, 1), "action: expected a name, not an int"),
        (lambda ai: ai.run(["main"]), "query: expected a name, not a list"),
        (lambda ai: ai.run("main", contexts=[1]), "contexts: expected a dict by name, not a list"),
        (lambda ai: ai.select("prey", "me", events=[3]), "events: expected a name, not an int"),
    ],
)
def test_the_message_names_the_argument(started, call, words):
    with pytest.raises(InputError, match=words):
        call(started(**RULES))
