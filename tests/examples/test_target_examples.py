"""Each shipped scenario shows what it claims."""

import functools
import itertools
import math

import numpy as np
import pytest
import shapely
from support.scenarios import replay

from navscope.model.level.world import LevelWorld
from navscope.model.project import storage
from navscope.model.project.project import Project
from navscope.model.query.pipeline import run_query
from navscope.model.simulation.measures import history_with
from navscope.projects import examples

IN_USE = {
    "dither": "dithering",
    "duck": "with_grace",
    "reactive": "reactive",
    "boss": "two_phases",
    "weapon": "best_weapon",
}


@functools.cache
def load(name):
    return storage.load(Project, examples()[name])


@functools.cache
def played(name, selector=None):
    project = load(name)
    rules = project.selectors[selector or IN_USE[name]]
    return history_with(project, LevelWorld(project.level), project.preview.agent, rules)


def targets(history):
    return [one.new for one in history.switches]


def times(history):
    return [one.time for one in history.switches]


def asked_at(name, time):
    """The situation of the project's agent, and the pick of its query."""
    project = load(name)
    scenario = replay(project)
    state = scenario.state_at(project.simulation.tick_at_or_after(time))
    situation = scenario.stepper.situation(state, project.preview.agent, None)
    return situation, run_query(project.scope(), project.preview.query, situation, None).picked[0].position


@pytest.mark.parametrize("name", IN_USE)
def test_it_opens_on_its_deciding_agent(name):
    project = load(name)
    assert project.entity(project.preview.agent).agent.selector == IN_USE[name]
    assert (project.preview.target, project.editor.workspace) == (None, "targets")
    assert 15 <= project.simulation.duration <= 30


@pytest.mark.parametrize("name", IN_USE)
def test_nobody_walks_through_anything(name):
    project = load(name)
    solid = shapely.union_all([one.outline() for one in project.level.obstacles if one.blocks_movement])
    for mover, positions in replay(project).stepper.tracks.items():
        assert solid.distance(shapely.LineString(positions[:, :2])) > 0.4, mover


def test_the_guard_dithers_and_a_bonus_leaves_only_the_switch_for_the_charge():
    assert len([time for time in times(played("dither")) if 0 < time < 13]) >= 8
    steady = played("dither", "steady")
    assert targets(steady) == ["wolf", "bandit"]
    assert 13 < times(steady)[1] < 16


def test_without_grace_each_duck_costs_two_switches():
    history = played("duck", "no_grace")
    assert targets(history) == ["thief", "lookout"] * 3
    assert all(0.1 < back - away < 0.5 for away, back in np.reshape(times(history)[1:5], (2, 2)))


def test_grace_and_memory_sit_out_the_ducks_but_not_the_escape():
    escape = times(played("duck", "no_grace"))[-1]
    grace, memory = played("duck"), played("duck", "with_memory")
    assert targets(grace) == targets(memory) == ["thief", "lookout"]
    assert times(grace)[1] == pytest.approx(escape + 1.05)
    assert escape + 1 < times(memory)[1] < escape + 4  # outscored as certainty fades, before it is forgotten


@pytest.mark.parametrize(("time", "target"), [(0, "thief"), (14, "lookout")])
def test_the_firing_position_follows_the_target(time, target):
    situation, pick = asked_at("duck", time)
    assert situation.target.id == target
    assert math.dist(pick[:2], situation.target.position) == pytest.approx(8.4, abs=1.5)


def test_reactive_makes_the_same_choices_later_and_far_more_cheaply():
    reactive, continuous = played("reactive"), played("reactive", "continuous")
    assert targets(reactive) == targets(continuous) == ["brute", "skirmisher", "brute", "archer", "brute", "skirmisher"]
    assert set(times(reactive)[1:]) <= {cue.time for cue in load("reactive").simulation.script}
    delays = np.subtract(times(reactive), times(continuous))
    assert delays[3] == 0  # being shot is an event
    assert min(delays[[1, 2, 4, 5]]) > 1
    assert reactive.tests_run * 20 < continuous.tests_run


def test_the_boss_turns_from_ranged_to_melee_and_outlives_a_target():
    history = played("boss")
    assert list(zip(times(history), targets(history), strict=True)) == [(0, "mage"), (12, "fighter"), (18, "rogue")]
    phases = [(history.profile_names[index], len(list(run))) for index, run in itertools.groupby(history.profiles)]
    assert phases == [("ranged", 240), ("melee", 241)]
    assert history.switches[2].reason.startswith("fighter was removed")


def test_the_choice_of_weapon_changes_on_the_way_and_when_one_is_taken():
    history, project = played("weapon"), load("weapon")
    assert targets(history) == ["pistol", "rifle", "launcher", "rifle"]
    assert history.switches[3].reason.startswith("launcher was removed")
    assert np.isnan(history.totals[:, history.names.index("empty_shotgun")]).all()
    looter = replay(project).stepper.tracks["looter"][project.simulation.tick_at_or_after(times(history)[3])]
    assert math.dist(looter[:2], project.entity("launcher").position) < 1


@pytest.mark.parametrize(("time", "weapon"), [(0, "pistol"), (12, "rifle"), (17, "launcher")])
def test_the_query_leads_to_the_chosen_weapon(time, weapon):
    assert math.dist(asked_at("weapon", time)[1][:2], load("weapon").entity(weapon).position) < 1.5
