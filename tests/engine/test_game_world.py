"""A game can run queries against its own world, with only the four methods of the protocol."""

import numpy as np
import pytest
from support.sketches import entity, option

from navscope.model import InputError
from navscope.model.query.generators import GENERATORS
from navscope.model.query.pipeline import run_query
from navscope.model.query.scope import Scope
from navscope.model.query.situation import Situation
from navscope.model.query.tests import TESTS
from navscope.model.rules.rules import Config
from navscope.model.runtime.game_world import world_of_game
from navscope.model.world.entities import Entity

GRID = {"type": "grid", "context": "self", "half_size": 3, "spacing": 1}
MARKUP = {"tagged_obstacles", "chokepoint", "in_area"}


class Hillside:
    """Whole-metre tiles with |y| <= 1 on a slope, walked along x and y. Fog hides x < 0."""

    def ground(self, xy):
        return xy[:, 0] / 10

    def sees(self, eyes, targets):
        return np.tile(targets[:, 0] >= 0, (len(eyes), 1))

    def project(self, xy, max_distance):
        tiles = np.clip(np.round(xy), (-50, -1), (50, 1))
        numbers = ((tiles[:, 0] + 50) * 3 + tiles[:, 1] + 1).astype(np.int64)
        return tiles, np.where(np.hypot(*(tiles - xy).T) <= max_distance, numbers, -1)

    def path_lengths(self, start, xy):
        return np.abs(xy - start).sum(axis=1)


def run(only):
    queries = Config.parse({"queries": {"main": {"options": [only]}}}).queries
    me = Entity.parse(entity("me", 1, 0, "cover", attributes={"health": 1}))
    foe = Entity.parse(entity("foe", 9, 0))
    situation = Situation(world_of_game(Hillside()), [me, foe], {}, me, foe, 0, picks_of=None)
    return run_query(Scope(queries, {}, ()), "main", situation)


def test_all_five_stages():
    hidden = {"id": "hidden", "type": "visible", "context": "target", "filter": {"equals": False}}
    walk = {
        "id": "walk",
        "type": "path_length",
        "context": "self",
        "score": {"prefer": "low", "range": [0, 8]},
    }
    result = run(option(hidden, walk, generator=GRID, projection={}))
    assert (result.picked[0].position, result.picked[0].total) == ((-1, 0, -0.1), 0.75)
    fates = [point["rejected_by"] for point in result.to_json(trace=True)["trace"][0]["points"]]
    assert [fates.count(fate) for fate in ("projection", "duplicate", "hidden", None)] == [14, 14, 15, 6]


def assert_runs_or_says_why(kind, only):
    if kind in MARKUP:
        with pytest.raises(InputError, match="the world has no method"):
            run(only)
    else:
        assert run(only).picked


@pytest.mark.parametrize("kind", sorted(GENERATORS.members.keys() - {"query"}))
def test_each_generator(kind):
    assert_runs_or_says_why(kind, option(generator=GENERATORS.members[kind].starter()))


@pytest.mark.parametrize("kind", TESTS.members)
def test_each_test(kind):
    test = TESTS.members[kind].starter(id="it", filter=None, score={})
    assert_runs_or_says_why(kind, option(test, generator={"type": "entities", "context": "self"}))
