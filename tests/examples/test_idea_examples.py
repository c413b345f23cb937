"""The examples that each show one idea, and the views that they are seen in."""

import collections
import functools
import math

import numpy as np
import pytest

from navscope.model import Scene
from navscope.model.debugger.stages import SPREAD_SEEDS, Stage, times_picked
from navscope.model.declare.tree import replaced
from navscope.model.level.world import LevelWorld
from navscope.model.picture import colours
from navscope.model.picture.layers import layer_of
from navscope.model.picture.marks import Line
from navscope.model.picture.side_view import SideView
from navscope.model.project import storage
from navscope.model.project.project import Project
from navscope.model.simulation.measures import history_with
from navscope.model.simulation.playthrough import Playthrough
from navscope.projects import examples

LIMIT = ("queries", "any_floor", "options", 0, "projection", "max_height")


@functools.cache
def load(name):
    return storage.load(Project, examples()[name])


@functools.cache
def world(name):
    return LevelWorld(load(name).level)


def trace_of(project, query):
    return Scene(project).run(query).attempts[0].trace


def played(name, selector):
    return history_with(load(name), world(name), load(name).preview.agent, load(name).selectors[selector])


def test_with_a_height_limit_each_layer_keeps_the_floor_that_it_is_near():
    trace = trace_of(load("layers"), "any_floor")
    points = [one for one in trace.to_json() if one["rejected_by"] is None]
    assert all(abs(one["generated"][2] - one["position"][2]) <= 1 for one in points)
    tallies = SideView(trace, world("layers"), None).tallies()
    assert {one.height: one.landed for one in tallies} == collections.Counter(one["generated"][2] for one in points)
    assert [(one.height, one.landed > 80, sum(one[1:])) for one in tallies] == [(z, True, 28 * 18) for z in (0, 2, 4)]


def test_without_it_the_lowest_layer_climbs_to_every_node():
    view = SideView(trace_of(replaced(load("layers"), LIMIT, None), "any_floor"), world("layers"), (0, 13.2))
    lowest, *others = view.tallies()
    assert [(one.landed, one.duplicates) for one in others] == [(0, lowest.landed)] * 2
    assert set(view.trace.generated[view.row, 1]) == {13.25} and len(view.row) == 28 * 3
    ways = [one.points for one in view.marks(800, 212) if isinstance(one, Line) and one.colour == colours.WARNING]
    assert max(start[1] - end[1] for start, end in ways) == pytest.approx(200 * 4 / 5)  # The view spans 5 m.


def test_the_spread_is_what_real_runs_with_those_seeds_pick():
    scene, trace = Scene(load("random")), trace_of(load("random"), "top_share")
    real = collections.Counter(scene.run("top_share", seed=seed).picked[0].position[:2] for seed in range(SPREAD_SEEDS))
    shown = layer_of(trace, Stage("spread")).groups[-1]
    assert dict(zip(map(tuple, shown.xy.tolist()), shown.values.tolist(), strict=True)) == real


def test_a_share_fixes_how_many_and_a_threshold_how_good():
    def picked(query, x):
        trace = trace_of(replaced(load("random"), ("entities", 1, "position"), (x, 14)), query)
        return trace.ranked.totals[times_picked(trace) > 0]

    shares, thresholds = ([picked(query, x) for x in (5, 15, 21)] for query in ("top_share", "threshold"))
    assert list(map(len, shares)) == [54] * 3 and shares[0].min() > 0.8 and shares[2].max() < 0.6
    assert len(thresholds[0]) > 150 > 54 > len(thresholds[1]) > len(thresholds[2]) == 0
    assert np.concatenate(thresholds).min() >= 0.6


def test_the_first_choice_has_a_profile_of_its_own():
    history = played("first_choice", "two_profiles")
    profiles = [history.profile_names[history.profiles[round(one.time * 10)]] for one in history.switches]
    assert [one.new for one in history.switches] == ["ogre", "goblin", "ogre"]
    assert profiles == ["first choice", "switching", "first choice"]
    assert [one.new for one in played("first_choice", "danger_only").switches] == ["ogre"]


def test_spread_selection_does_a_quarter_of_the_work_and_follows_late():
    spread, at_once = played("horde", "spread"), played("horde", "at_once")
    assert (set(spread.tested.tolist()), set(at_once.tested.tolist())) == ({2}, {8})
    assert np.flatnonzero(spread.evaluated)[:3].tolist() == [3, 7, 11]
    assert [one.new for one in spread.switches] == [one.new for one in at_once.switches]
    delays = [ours.time - theirs.time for ours, theirs in zip(spread.switches, at_once.switches, strict=True)]
    assert min(delays) >= 0 and 0.3 < max(delays) < 0.8


def test_a_factor_holds_the_target_only_up_close():
    playthrough = Playthrough(load("weight_factor"), world("weight_factor"))
    for tick, follows_the_nearer in ((20, True), (40, True), (130, False), (170, False)):
        state = playthrough.state_at(tick)
        away = {name: math.dist(state.entities[name].position, (22, 14)) for name in ("wolf", "boar")}
        assert abs(away["wolf"] - away["boar"]) == pytest.approx(2, abs=0.1)
        assert (state.agents["knight"].target == min(away, key=away.get)) == follows_the_nearer
        assert (min(away.values()) > 15) == follows_the_nearer
