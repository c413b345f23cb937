"""Corners of target selection, tick by tick as a game sees them, worked by hand."""

import pytest
from support.scenarios import READY, WORTH, profile, selector

from navscope.model import GameEntity, Runtime


def foe(name, worth=0.5, x=1.0, **attributes):
    return GameEntity(name, (x, 0), tags=["enemy"], attributes={"worth": worth} | attributes)


def me(**attributes):
    return GameEntity("me", (0.1, 0), tags=["enemy"], attributes={"worth": 1} | attributes)


@pytest.fixture
def targets(export, world):
    """The target after each tick. `ticks` has everyone but the agent, unless it is given, by the time."""

    def play(rules, ticks, **sections):
        runtime, found = Runtime(export(selectors={"main": rules | {"candidates": "enemies"}}, **sections), world), []
        for time, entities in ticks.items():
            runtime.observe({one.id: one for one in (me(), *entities)}.values(), time=time)
            found.append(runtime.select("main", "me"))
        return found

    return play


def test_rounding_does_not_lengthen_the_least_time(targets):
    later = [foe("a"), foe("b", 0.9)]
    assert targets(selector(profile(WORTH, min_time=0.3)), {0.4: [foe("a")], 0.69: later, 0.7: later}) == [*"aab"]


def test_rounding_does_not_put_off_an_evaluation(targets):
    later, rules = [foe("a"), foe("b", 0.9)], selector(mode={"type": "continuous", "interval": 0.1})
    assert targets(rules, {0.2: [foe("a")], 0.29: later, 0.3: later}) == [*"aab"]


@pytest.mark.parametrize("excuse", [{"skip_filter": True}, {"grace": 5}])
def test_a_target_without_a_value_is_not_excused(targets, excuse):
    ticks = {0: [foe("a", ready=1)], 1: [foe("a", ready=0)], 2: [foe("a")]}
    assert targets(selector(profile(READY | {"current": excuse})), ticks) == ["a", "a", None]


@pytest.mark.parametrize("total", ["sum", "product"])
def test_every_tests_weight_factor_counts(targets, total):
    """With both factors a's 0.5 is as good as 0.6, in a sum and in a product."""
    tests = [WORTH | {"id": name, "current": {"weight_factor": 1.2}} for name in ("first", "second")]
    ticks = {0: [foe("a")], 1: [foe("a"), foe("b", 0.59)], 2: [foe("a"), foe("b", 0.61)]}
    assert targets(selector(profile(*tests, total=total)), ticks) == [*"aab"]


def test_losing_the_target_starts_the_round_again(targets):
    everyone, rules = [foe("a", 0.9), foe("b", 0.7), foe("c")], selector(mode={"type": "continuous", "per_tick": 1})
    ticks = dict.fromkeys(range(5), everyone) | dict.fromkeys((5, 6), everyone[1:])
    assert targets(rules, ticks) == [None, None, "a", "a", "a", None, "b"]


def test_a_test_that_comes_on_in_mid_round_waits_for_the_next(targets):
    picky = READY | {"when": {"attribute": "picky", "min": 1}}
    rules = selector(profile(WORTH, picky), mode={"type": "continuous", "per_tick": 1})
    foes = [foe("a", ready=1), foe("b", 0.9, ready=0)]
    assert targets(rules, {0: foes} | dict.fromkeys((1, 2, 3), (me(picky=1), *foes))) == [None, "b", "b", "a"]


def test_the_agent_is_no_candidate_even_if_a_query_picks_it(targets):
    members = {"name": "all", "generator": {"type": "entities", "context": "tagged"}, "projection": None}
    sections = {
        "contexts": {"tagged": {"tag": "enemy"}, "enemies": {"query": "everyone"}},
        "queries": {"everyone": {"options": [members], "pick": {"mode": "all"}}},
    }
    assert targets(selector(), {0: [foe("a")]}, **sections) == ["a"]


@pytest.mark.parametrize("senses", [{"sight_range": 0.3}, {"sight_range": 0.1, "hearing_range": 0.3}])
def test_someone_at_the_very_end_of_a_range_is_sensed(targets, senses):
    assert targets(selector(perception=senses), {0: [foe("a", x=0.41)], 1: [foe("a", x=0.4)]}) == [None, "a"]


def test_only_someone_who_was_seen_is_followed_past_the_sight_range(targets):
    rules = selector(perception={"sight_range": 2, "lose_sight_range": 10, "hearing_range": 4})
    assert targets(rules, {time: [foe("a", x=x)] for time, x in enumerate([3, 6, 1, 6])}) == ["a", None, "a", "a"]


def test_rounding_does_not_shorten_the_memory(targets):
    gone, rules = [foe("a", x=9)], selector(perception={"sight_range": 2, "memory": 0.3})
    assert targets(rules, {0.1: [foe("a")], 0.4: gone, 0.41: gone}) == ["a", "a", None]
