"""Agents, expectations, sweeps and games' worlds among floors, links and doors."""

import math
from pathlib import Path

import numpy as np
import pytest
from support.buildings import box_triangles, level_of, storeys
from support.games import FourMethods
from support.scenarios import cue, fighter, hits_in, living, place, rival, states, ticks_of, trail
from support.sketches import SPOTS, block, entity

from navscope.model import GameEntity, Runtime, Scene
from navscope.model.declare.tree import replaced
from navscope.model.level.baker import Baker
from navscope.model.project import storage
from navscope.model.project.project import Project
from navscope.model.rules.text import to_data
from navscope.model.tuning.checking import check
from navscope.model.tuning.fitting import fit_query
from navscope.model.tuning.sweep_plans import Move, SweepPlan
from navscope.model.tuning.sweeping import sweep

FIXTURES = Path(__file__).parents[1] / "fixtures"
DECK = FIXTURES / "v2" / "project_floors.json"
TO_THE_SPOT = place(generator=SPOTS)
LADDER = {"id": "ladder", "from": [1, 3, 0], "to": [1, 3, 3]}


@pytest.fixture(scope="module")
def house(tmp_path_factory):
    """Two storeys, with stairs from (4, 1) up to (9, 1), and a wall with a doorway upstairs."""
    walls = [(14, 0, 3, 14.2, 6.4, 6), (14, 7.6, 3, 14.2, 14, 6)]
    return level_of(tmp_path_factory.mktemp("house") / "house.obj", box_triangles([*storeys(2), *walls]))


def standing(who, *position):
    return who | {"position": position}


def errand(level, start, goal, *script, me=None, duration=8):
    runner = standing(fighter("me", (0, 0), "run", speed=6), *start) | (me or {})
    spot = standing(entity("spot", 0, 0, "spot"), *goal)
    return living(runner, TO_THE_SPOT, [spot], *script, level=level, duration=duration)


def test_an_agent_takes_the_stairs_to_the_spot_overhead(house):
    positions = np.array(trail(states(errand(house, (1.125, 7.125, 0), (1.125, 7.125, 3)))))
    assert positions[-1] == pytest.approx([1.125, 7.125, 3])
    climbing = positions[(positions[:, 2] > 0.1) & (positions[:, 2] < 2.9)]
    assert len(climbing) > 5
    assert climbing[:, 1].max() < 2
    assert np.linalg.norm(np.diff(positions, axis=0), axis=1).max() <= 0.6 + 1e-9


@pytest.mark.parametrize(("start", "goal", "climbs"), [(0, 3, True), (3, 0, False)])
def test_a_link_is_taken_only_its_own_way(house, start, goal, climbs):
    level = house | {"links": [LADDER | {"one_way": True}]}
    positions = np.array(trail(states(errand(level, (1, 7, start), (1, 7, goal)))))
    assert (positions[-1, 2], positions[:, 0].max() < 2) == (pytest.approx(goal), climbs)


@pytest.mark.parametrize(("size", "arrives"), [({}, True), ({"radius": 0.7}, False)])
def test_a_large_agent_does_not_fit_through_the_doorway(house, size, arrives):
    played = states(errand(house, (12, 7, 3), (17, 7, 3), me=size, duration=2))
    assert (trail(played)[-1][0] > 14) == arrives


@pytest.mark.parametrize("navigation", [{"cell": 1, "neighbours": 4}, {"type": "mesh"}])
def test_an_agent_goes_round_a_door_that_shuts_and_through_one_that_opens(navigation):
    for is_open, row in ((True, {"shut": "gate"}), (False, {"open": "gate"})):
        level = {"navigation": navigation, "obstacles": [block(3.5, -4.5, 4.5, 4.5) | {"id": "gate", "open": is_open}]}
        positions = np.array(trail(states(errand(level, (-9, 0), (9, 0), {"time": 0.2} | row))))
        at_the_gate = positions[np.abs(positions[:, 0] - 4) <= 0.5]
        assert positions[-1].tolist() == [9, 0]
        assert (np.abs(at_the_gate[:, 1]).min() > 4.5) == is_open


def test_nobody_strikes_through_a_floor_or_keeps_room_for_one_overhead(house):
    me = standing(fighter("me", (0, 0), "attack", attack_range=5), 11, 7, 0)
    above = standing(fighter("above", (0, 0), "run", "other"), 11, 9, 3)
    under = place(generator={"type": "entities", "context": "spots"})
    spot = standing(entity("spot", 0, 0, "spot"), 11.125, 9.125, 0)
    project = living(me, under, [above | {"agent": above["agent"] | {"queries": {}}}, spot], level=house, duration=2)
    last = states(project)[-1]
    assert (hits_in(last), last.entities["me"].position) == ({}, pytest.approx((11.125, 9.125, 0)))
    moved = replaced(project, ("simulation", "script"), [cue(1, "above", position=[12, 9, 0])])
    assert min(ticks_of("damaged", states(moved), "above")) == 11


def test_a_route_follows_the_floors_between_its_points(house):
    walker = rival("walker", at=(0, 0), route={"points": [[19, 1, 3]], "speed": 6}) | {"position": [1, 1, 0]}
    project = living(fighter("me", (1, 7), "run"), None, [walker], level=house, duration=3)
    x, _, z = np.array(trail(states(project), "walker")).T
    assert z == pytest.approx(np.clip((x - 3.75) * 0.6, 0, 3), abs=0.35)


def test_on_one_floor_a_z_changes_nothing():
    flat, lifted = (trail(states(errand(None, (0, 0, *z), (5, 3, *z), duration=2))) for z in ((), (7,)))
    assert flat == lifted


def test_expectations_and_fit_tell_the_floors_apart():
    project = storage.load(Project, DECK)
    project = replaced(project, ("queries", "upstairs", "options", 0, "tests", 0, "score", "weight"), 0.01)
    world = Baker().world(project.level)
    assert [one.passed for one in check(project, world)] == [False, False, False, True]
    assert [one.passed for one in fit_query(project, world, "upstairs").after] == [True] * 3


def test_a_sweep_visits_every_floor():
    project = storage.load(Project, DECK)
    *_, swept = sweep(SweepPlan(project, "hover", Move("guard", 4)), Baker().world(project.level), cores=1)
    assert {0, 3} <= set(swept.inputs[:, 2].round(6))
    assert swept.picks == pytest.approx(np.add(swept.inputs, (0, 0, 1.5)))
    assert np.nanmax(swept.jumps) < 1.3 * 4.5
    assert swept.to_csv().decode("utf-8-sig").startswith("x,y,z,option")


def test_a_scene_moves_between_floors_and_shuts_doors():
    scene = Scene.load(DECK)
    for position, floor in (((7, 7), 3), ((7, 7, 0.2), 0)):
        scene.move_entity("guard", position)
        assert scene.run("hover").picked[0].position == pytest.approx((7, 7, floor + 1.5))
    scene.set_door("ladder", False)
    assert scene.run("upstairs").picked[0].position[2] == 0


@pytest.mark.parametrize(("mode", "length"), [("2d", 10), ("3d", math.hypot(10, 10))])
def test_a_walk_up_a_slope(mode, length):
    project = storage.load(Project, FIXTURES / "faults" / "slope.json")
    project = replaced(project, ("queries", "q", "options", 0, "tests", 0, "mode"), mode)
    assert Scene(project).run().picked[0].total == pytest.approx(length)


class Storeys(FourMethods):
    has_floors = True


@pytest.mark.parametrize(
    ("generator", "test", "tolerance"),
    [
        (SPOTS, {"type": "visible", "context": "self"}, 0),
        (SPOTS, {"type": "path_length", "context": "self"}, 0),
        (SPOTS, {"type": "path_length", "context": "self", "mode": "3d"}, 1),
        (SPOTS, {"type": "path_exposure", "context": "self"}, 2),
        (SPOTS, {"type": "clearance", "max_distance": 3}, 0.4),
        (
            {"type": "reachable", "context": "self", "distance": 16, "spacing": 1},
            {"type": "elevation", "context": "self"},
            0,
        ),
    ],
)
def test_a_game_may_answer_in_3d(house, generator, test, tolerance):
    scored = test | {"id": "it", "score": {"range": [0, 100], "weight": 100}}
    for z in (0, 3):
        project = errand(house, (1, 5, 0), (13, 10, z)).changed(queries={"place": place(scored, generator=generator)})
        game = Runtime(to_data(storage.config_of(project, queries=["place"])), Storeys(Baker().world(project.level)))
        game.observe([GameEntity(one.id, one.position, tags=one.tags) for one in project.entities])
        ours, exact = game.run("place", "me").picked[0], Scene(project).run("place").picked[0]
        assert ours.position[2] == pytest.approx(exact.position[2])
        assert ours.total == pytest.approx(exact.total, abs=tolerance + 1e-9)
