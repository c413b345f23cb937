"""The built-in conformance cases. The declarations decide which kinds and fields there are cases for."""

import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import headings
from ..declare.hints import Choice, Flag, Name, Number, Numbers, Part
from ..declare.spec import Family, Slot, Spec
from ..level.baker import Baker
from ..neuro.network import ACTIVATIONS
from ..neuro.recipes import RECIPES
from ..project.project import Project
from ..query.chance import uniform
from ..query.curves import CURVES
from ..query.generators import GENERATORS
from ..query.picking import PICKS
from ..query.query import Projection
from ..query.tests import TESTS, PointTest
from ..query.tests.base import Current
from ..targeting.selector import MODES, Perception, Profile
from . import behaviours, floors, lessons
from .answers import OPTIONAL
from .cases import Json, behaviour_case, controller_case, query_case, random_case, selector_case, teaching_case
from .yard import BY_HAND, EVERYWHERE, HITS, LATER_CONTEXTS, NEAR, SINCE_VERSION_2, YARD, option

if TYPE_CHECKING:
    from ..level.world import LevelWorld

# In place of a new part's own values: fewer points, and contexts with several members.
MODEST = {"half_size": 3, "spacing": 1.5, "cells": (4, 3, 2), "rings": 3, "distance": 4, "angle_step": 40, "count": 7}
KEYS = [[0], [1], [-1], [2**32 + 1], [7, 0], [7, 1], [7, -250, 1234], [123456789, 3, 2, 1, 0]]


def suite() -> Iterator[Json]:
    yard = Project.parse(YARD)
    world = Baker().world(yard.level)
    for name, query, request in query_cases():
        project = yard.changed(queries=yard.queries | {"main": query})
        asked = {"query": "main", "agent": "guard", "target": "player", "seed": 11, "time": 6, "hits": HITS}
        yield query_case(name, project, world, asked | request)
    ticks = list(_ticks(yard))
    for name, selector in _selectors():
        request = {"selector": "main", "agent": "guard", "seed": 11, "ticks": ticks}
        yield selector_case(name, yard.changed(selectors={"main": selector}), world, request)
    sensed = [list(row) for row in itertools.product((-20, 24, 75, 130), (0, 1.5, 4))]
    for name, controller in _controllers():
        yield controller_case(
            name, yard.changed(controllers={"main": controller}), {"controller": "main", "sensed": sensed}
        )
    yield random_case("random numbers", KEYS)
    for name, query, request in SINCE_VERSION_2:
        project = yard.changed(contexts=yard.contexts | LATER_CONTEXTS, queries=yard.queries | {"main": query})
        yield query_case(name, project, world, {"query": "main", "agent": "guard", "target": "player"} | request)
    yield from _in_games(yard, world)
    for name, controller, request in lessons.TEACHING:
        yield teaching_case(name, yard.changed(controllers={"main": controller}), {"controller": "main"} | request)


def _in_games(yard: Project, flat: "LevelWorld") -> Iterator[Json]:
    """The cases in which a game's world is asked."""
    loft = Project.parse(floors.LOFT)
    layered, asked = Baker().world(loft.level), {"query": "main", "agent": "guard", "target": "player"}
    for name, query in floors.ASKED_OF_ANY_GAME:
        yield query_case(f"game {name}", yard.changed(queries={"main": query}), flat, asked, OPTIONAL)
    for name, query in [*floors.ASKED_OF_ANY_GAME, *floors.ASKED_AMONG_FLOORS]:
        yield query_case(f"floors {name}", loft.changed(queries={"main": query}), layered, asked, OPTIONAL)
    for name, query in floors.ESTIMATED:
        yield query_case(f"floors estimate {name}", loft.changed(queries={"main": query}), layered, asked, ())
    for name, rules, match in behaviours.IN_THE_YARD:
        yield behaviour_case(f"behaviour {name}", yard.changed(**rules), flat, match, OPTIONAL)
    for name, rules, match in behaviours.IN_THE_LOFT:
        yield behaviour_case(f"floors behaviour {name}", loft.changed(**rules), layered, match, OPTIONAL)


def query_cases() -> Iterator[tuple[str, Json, Json]]:
    for name, generator in _each_of(GENERATORS, context="enemies", radius=11):
        yield name, {"options": [option(NEAR, generator=generator, projection=None)]}, {}
    for name, projection in _variants("projection", Projection.starter()):
        dense = {"type": "grid", "context": "corners", "half_size": 3.5, "spacing": 0.7}
        yield name, {"options": [option(NEAR, generator=dense, projection=projection)]}, {}
    for name, test in _each_of(TESTS, id="it", context="enemies", filter=None, score={}):
        aimed = test.changed(context="friends") if "aim" in test.slots() else test  # Enemies would aim at themselves.
        yield name, {"options": [option(aimed)]}, {}
    for name, curve in _each_of(CURVES):
        yield name, {"options": [option(NEAR | {"score": {"curve": curve}})]}, {}
    for name, pick in _each_of(PICKS):
        for seed in (11, 12) if pick.random else (11,):
            query = {"options": [option(NEAR, generator=EVERYWHERE)], "pick": pick}
            yield f"{name} seed {seed}" if pick.random else name, query, {"seed": seed}
    yield from BY_HAND


def _each_of(family: Family[Any], **fields: Any) -> Iterator[tuple[str, Any]]:
    for kind, member in family.members.items():
        if "." not in kind:  # A plugin's kind is no part of the format.
            own = {key: value for key, value in (MODEST | fields).items() if key in member.slots()}
            yield from _variants(f"{family.noun} {kind}", member.starter(**own))


def _variants(name: str, spec: Spec) -> Iterator[tuple[str, Any]]:
    """The spec, and then a copy for each other setting of each optional field and each choice of part."""
    yield name, spec
    shared = PointTest.slots() if isinstance(spec, PointTest) else {}
    for key, slot in spec.slots().items():
        for value in () if key in shared else _settings(slot):
            if (changed := spec.changed(**{key: value})) != spec:
                yield f"{name} {key} {getattr(value, 'kind', value)}", changed


def _settings(slot: Slot) -> list[Any]:
    match hint := slot.hint:
        case Choice():
            return list(hint.words)
        case Flag():
            return [False, True]
        case Part(of=Family() as family):
            return [member.starter() for member in family.members.values()]
        case _ if slot.required:
            return []
        case Number():
            low, high = hint.slider or (0, 20)
            return [round(low + 0.37 * (high - low), None if hint.whole else 2)]
        case Numbers():
            return [(0.8, -1.3, 2.1)[: len(hint.parts)]]
        case Name():
            return [{"context": "corners", "obstacle tag": "cover"}[hint.of]]
    return []


def _selectors() -> Iterator[tuple[str, Json]]:
    near = {"id": "near", "type": "distance", "context": "self", "score": {"range": [0, 20], "prefer": "low"}}
    seen = {"id": "seen", "type": "visible", "context": "self", "filter": {"equals": True}}
    threat = {"id": "threat", "type": "threat", "score": {"range": [0, 200]}}
    sure = {"id": "sure", "type": "certainty", "score": {"weight": 0.1, "range": [0, 1]}}
    profile = Profile.parse({"name": "any", "tests": [near, seen, threat]})
    plain = {"candidates": "everyone", "profiles": [profile]}
    for name, mode in _each_of(MODES):
        yield f"selector {name}", plain | {"mode": mode}
    yield "selector mode continuous in batches", plain | {"mode": {"type": "continuous", "interval": 1, "per_tick": 2}}
    for name, one in _variants("selector profile", profile):
        yield name, plain | {"profiles": [one]}
    for (name, current), total in itertools.product(
        _variants("selector current", Current.starter()), ("sum", "product")
    ):
        tests = [near | {"current": current}, seen | {"current": current}, sure]
        yield f"{name} {total}", plain | {"profiles": [profile.changed(tests=tests, total=total)]}
    for name, perception in _variants("selector perception", Perception.starter(sight_range=6, field_of_view=200)):
        yield name, plain | {"perception": perception, "profiles": [profile.changed(tests=[near, sure])]}
    brief = [near, seen | {"current": {"grace": 0.25}}]
    yield "selector grace runs out", plain | {"profiles": [profile.changed(tests=brief, current_bonus=1)]}
    fleeing = {"name": "hurt", "when": {"attribute": "health", "max": 0.3}, "tests": [near | {"score": {}}]}
    keeping = profile.changed(when={"has_target": True}, current_bonus={"param": "bonus"})
    yield "selector phases", plain | {"params": {"bonus": 0.1}, "profiles": [fleeing, keeping, profile]}


def _ticks(yard: Project) -> Iterator[Json]:
    """The others circle where they stood, the guard weakens, and the player is away for a while."""
    guard, *others = yard.entities
    for tick in range(32):
        time, entities = tick / 4, [guard.changed(attributes={"health": 1 - tick / 32})]
        for place, entity in enumerate(others):
            position = np.round(entity.position + 3.1 * headings(tick * (17 + 6 * place) + 80 * place), 3)
            if entity.id != "player" or not 18 <= tick < 22:
                entities.append(entity.changed(position=position.tolist()))
        hits = [hit for hit in HITS if hit["time"] <= time]
        events = ["damaged"] if any(hit["time"] == time for hit in hits) else ["ignored"] if tick % 5 == 0 else []
        yield {"time": time, "entities": entities, "events": events, "hits": hits}


def _controllers() -> Iterator[tuple[str, Json]]:
    inputs = [{"name": "health", "max": 2, "scale": 0.02}, {"name": "enemies", "max": 3, "whole": False}]
    shared = {"inputs": inputs, "actions": ["attack", "hide", "wander"]}
    layers = [
        {"weights": weights[1:].tolist(), "biases": weights[0].tolist()}
        for depth, (before, after) in enumerate([(2, 4), (4, 3), (3, 3)])
        for weights in [np.round(4 * uniform(depth, *np.indices((before + 1, after))) - 2, 3)]
    ]
    for recipe, activation in itertools.product(RECIPES, (None, *ACTIVATIONS)):
        network = {"type": "network", "recipe": recipe, "activation": activation, "hidden": [4, 3], "layers": layers}
        yield f"controller network {recipe} {activation or 'default'}", shared | network
    considerations = [
        {"action": "attack", "input": "health", "score": {"curve": {"type": "power", "exponent": 2}}},
        {"action": "hide", "input": "health", "score": {"weight": 0.5, "prefer": "low"}},
        {"action": "hide", "input": "enemies", "score": {"weight": 0.7, "range": [1, 2]}},
    ]
    yield "controller utility", shared | {"type": "utility", "considerations": considerations}
