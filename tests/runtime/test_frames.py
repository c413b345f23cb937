"""The quick ways through a frame give what the plain ways give, and ask the world less."""

import math
from dataclasses import replace

import numpy as np
import pytest
from support.properties import ODD_VALUES

from navscope.model import GameEntity, InputError, Runtime
from navscope.model.runtime.game_entity import captured
from navscope.projects.game.tiles import TileWorld

PREY = {
    "candidates": "enemies",
    "perception": {"sight_range": 8, "field_of_view": 90, "hearing_range": 2, "memory": 0},
    "profiles": [
        {"name": "", "tests": [{"id": "near", "type": "distance", "context": "self", "score": {"weight": -1}}]}
    ],
}


class Checked(GameEntity):
    """Any subclass takes the full check."""


def outcome(kind, fields, axes):
    try:
        usual = {"position": (3, 4.5), "attributes": {"ammo": 2.5, "health": 0.5}}
        return repr(captured([kind("before", **usual), kind(**fields), kind("after", **usual)], axes))
    except InputError as error:
        return str(error)


@pytest.mark.parametrize("axes", [2, 3])
def test_a_plain_entity_is_taken_or_refused_as_the_full_check_would(axes):
    odd = [*ODD_VALUES, 3, True, 1e7, 1e13, math.inf, np.float32(0.5), np.array([1.0, 2.0]), (1, 2, 3, 4), ["a", "a"]]
    cases = [{name: value} for name in vars(GameEntity("me", (0, 0))) for value in odd]
    cases += [{"position": (*range(at), value)} for at in range(4) for value in odd]
    cases += [{"attributes": {"health": value}} for value in odd] + [{"tags": [value]} for value in odd]
    for case in [*cases, {"id": "before"}]:
        fields = {"id": "me", "position": (1, 2)} | case
        assert outcome(GameEntity, fields, axes) == outcome(Checked, fields, axes), case


def test_updating_gives_the_intents_of_observing(pytestconfig):
    config, rng = pytestconfig.rootpath / "projects" / "game" / "guards.config.json", np.random.default_rng(0)
    observing, updating = Runtime(config, TileWorld()), Runtime(config, TileWorld())
    cast = [
        GameEntity(f"e{at}", tuple(rng.uniform(3, 15, 2)), tags=[tag], attributes={"health": 1})
        for at, tag in enumerate(["guard"] * 4 + ["intruder"] * 4)
    ]
    updating.observe(cast)
    intents = set()
    for frame in range(40):
        moved = rng.permutation(len(cast))[: frame % 5]
        spots, facings, health = rng.uniform(3, 15, (len(moved), 2)), *rng.uniform(0, [[360], [1]], (2, len(moved)))
        for at, spot, facing, value in zip(moved, spots, facings, health, strict=True):
            cast[at] = replace(cast[at], position=spot, facing=facing, attributes={"health": value})
        observing.observe(cast, time=frame / 10)
        names = [cast[at].id for at in moved]
        updating.update(names, spots, facings=facings, attributes={"health": health}, time=frame / 10)
        for guard in cast[:4]:
            intents.add(intent := observing.think("guard", guard.id))
            assert updating.think("guard", guard.id) == intent
    assert len({intent.action for intent in intents}) > 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"ids": ["new"], "positions": [(0, 0)]}, "must be observed"),
        ({"ids": ["me"], "positions": [(0, 0), (1, 1)]}, "1 row"),
        ({"ids": ["me"], "positions": [(-9, 0)], "facings": [math.nan]}, "facings: expected finite"),
        ({"ids": ["me"], "positions": [(-9, 0)], "attributes": {"health": ["low"]}}, "health: expected an array"),
    ],
)
def test_a_wrong_update_says_why_and_moves_nobody(started, arguments, cause):
    ai = started(selectors={"prey": PREY})
    with pytest.raises(InputError, match=cause):
        ai.update(**arguments, time=5)
    assert ai.select("prey", "me") == "near"


def test_agents_ask_once_for_the_ground_and_cast_rays_only_at_what_is_in_view(export, world, monkeypatch):
    grounds, rays, ground, sees = [], [], world.ground, world.sees
    monkeypatch.setattr(world, "ground", lambda xy: grounds.append(len(xy)) or ground(xy))
    monkeypatch.setattr(world, "sees", lambda eyes, ends: rays.append(ends[:, :2].tolist()) or sees(eyes, ends))
    ai = Runtime(export(selectors={"prey": PREY | {"mode": {"type": "continuous", "interval": 9}}}), world)
    cast = [GameEntity(f"guard {at}", (1, 20 * at - 40)) for at in range(5)]
    spots = {"ahead": (5, 0), "behind": (-3, 0), "far": (30, 0)}
    cast += [GameEntity(name, spot, tags=["enemy"]) for name, spot in spots.items()]
    for frame in range(2):
        grounds.clear(), rays.clear()
        ai.observe(cast, time=frame / 10)
        assert [ai.select("prey", guard.id) for guard in cast[:5]] == [None, None, "ahead", None, None]
    assert (sorted(grounds), rays) == ([3, 5], [[[5, 0]]])


def test_an_agent_that_ticks_again_without_an_observe_finds_the_ground_anew(started, world, monkeypatch):
    heights, sees = [], world.sees
    monkeypatch.setattr(world, "sees", lambda eyes, ends: heights.append(ends[0, 2]) or sees(eyes, ends))
    ai = started(selectors={"prey": PREY})
    ai.select("prey", "me")
    monkeypatch.setattr(world, "ground", lambda xy: np.full(len(xy), 10.0))
    ai.select("prey", "me")
    assert heights == pytest.approx([5 / 7 + 1.7, 11.7])
