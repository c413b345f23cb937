"""Squads come to rest, and each change of destination says why."""

import itertools
import random
from pathlib import Path

import numpy as np
import pytest
import shapely
from support.random_levels import random_obstacle
from support.scenarios import WORTH, fighter, history, living, orders, place, replay, sets
from support.sketches import SPOTS, entity

from navscope.model.declare.tree import replaced
from navscope.model.level.world import LevelWorld
from navscope.model.project import edits, storage
from navscope.model.project.project import Project
from navscope.model.project.templates import from_template, templates_in
from navscope.projects import TEMPLATES, examples

FILE = Path(__file__).parents[1] / "fixtures" / "faults" / "squad_shuffles.json"
SHUFFLERS = storage.load(Project, FILE)
(SQUAD,) = (one for one in templates_in(TEMPLATES) if one.name == "squad")


def rest(project, by, then=3):
    """Where the agents stand, having checked that nobody has moved or changed its mind since a time."""
    played = replay(project, seconds=by + then).record()
    for one in played.histories.values():
        assert one.moves[-1].time <= by, f"{one.agent}: {one.moves[-3:]}"
        assert np.ptp(one.trail[project.simulation.tick_at_or_after(by) :], axis=0).max() == 0
    return [played.state_at(played.last_tick).entities[name].position for name in played.histories]


def in_line(spots, foe, width=1.5):
    lines = [(shapely.LineString([a, foe]), shapely.Point(b)) for a, b in itertools.permutations(spots, 2)]
    return sum(line.distance(other) < width / 2 - 1e-6 for line, other in lines)


def random_squad(seed, size):
    """They start in a huddle, on the foe's island."""
    chance, bounds = random.Random(seed), [0, 0, 36, 28]
    obstacles = [random_obstacle(chance, f"o{n}", bounds, chance.choice(["wall", "rock"])) for n in range(14)]
    project = SHUFFLERS.changed(level={"bounds": bounds, "obstacles": obstacles}, simulation={"tick": 0.1})
    wanted = [(26, 14), *((8 + chance.uniform(-3, 3), 14 + chance.uniform(-3, 3)) for _ in range(size))]
    foe, *spots = LevelWorld(project.level).graph.nearest(np.array(wanted), 5, island=0).xy.tolist()
    squad = [project.entities[0].changed(id=f"a{n}", position=spot) for n, spot in enumerate(spots)]
    return project.changed(entities=[*squad, project.entities[-1].changed(position=foe)]), foe


@pytest.mark.parametrize("as_behaviour", [False, True])
def test_three_in_a_row_step_out_of_one_another_s_line_of_fire_and_stop(as_behaviour):
    project = edits.share_behaviour(SHUFFLERS, 0, "ally").project if as_behaviour else SHUFFLERS
    assert not in_line(rest(project, by=5, then=10), (22, 10))


@pytest.mark.parametrize("size", [3, 5, 8, 12])
def test_a_squad_with_the_plain_query_settles_on_a_random_level(size):
    project, foe = random_squad(size, size)
    assert not in_line(rest(edits.share_behaviour(project, 0, "ally").project, by=12), foe)


@pytest.mark.parametrize("size", [3, 6, 12])
def test_the_squad_template_surrounds_on_a_random_level(size):
    project, foe = random_squad(size + 20, size)
    project = project.changed(entities=[one.changed(agent=None) for one in project.entities], contexts={})
    project = from_template(project.changed(queries={}, selectors={}, controllers={}), SQUAD).project
    squad = [one.changed(agent={"behaviour": "squad"}) for one in project.entities[:-1]]
    spots = rest(project.changed(entities=[*squad, project.entities[-1]]), by=16)
    bearings = np.sort(np.degrees(np.arctan2(*np.subtract(spots, foe).T[::-1])))
    assert np.diff(bearings, append=bearings[0] + 360).max() <= 185
    assert not in_line(spots, foe)


def test_agents_that_can_never_all_be_content_stop_until_something_else_moves():
    """Each wants to be 4 m from the nearest other, and to the east of it."""
    east = {
        "type": "dot",
        "first": {"type": "compass", "angle": 0},
        "second": {"type": "to_point", "context": "allies"},
    }
    tests = [
        {"id": "apart", "type": "distance", "context": "allies", "filter": {"min": 3, "max": 5}},
        east | {"id": "east", "score": {}},
    ]
    project = replaced(SHUFFLERS, ("queries", "q", "options", 0, "tests"), tests)
    project = replaced(project, ("contexts", "allies", "without_self"), True)
    project = replaced(project, ("level", "bounds"), (0, 0, 400, 20))
    rest(project, by=40)
    stirred = replaced(project, ("simulation", "script"), [{"time": 41, "entity": "f", "position": [25, 3]}])
    assert any(one.moves[-1].time > 41 for one in replay(stirred, seconds=43).record().histories.values())


@pytest.mark.parametrize(
    ("name", "actions"), [("sentry", {"patrol", "attack", "hide"}), ("skirmish", {"attack", "hide", "run"})]
)
def test_a_behaviour_s_example_shows_all_that_it_does(name, actions):
    assert {one["action"] for one in history(storage.load(Project, examples()[name])).action_changes()} == actions


def test_each_change_of_destination_says_why():
    ready = {"id": "ready", "type": "attribute", "name": "ready", "filter": {"min": 1}}
    spots = [
        entity(name, x, 0, "spot", attributes={"worth": 0.5, "ready": 1}) for name, x in (("east", 8), ("west", -8))
    ]
    script = [sets(1, "west", worth=0.75), sets(2, "west", ready=0), sets(3, "east", ready=0), sets(4, "east", ready=1)]
    me = fighter("me", (0, 0), "hide", queries={"hide": "place"})
    moves = history(living(me, place(ready, WORTH, generator=SPOTS), spots, *script, orders(5, "me", "run"))).moves
    assert [(one.time, one.new and one.new[0], one.reason) for one in moves] == [
        (0, 8, "its action is hide"),
        (1, -8, "a spot scored 0.75 against 0.5, 0.25 ahead where 0.1 is needed; it gained most on worth"),
        (2, 8, "its spot failed ready (0)"),
        (3, None, 'place found nothing: "ready" rejected the last 2 points'),
        (4, 8, "place found a spot"),
        (5, None, "its action is run, which has no query"),
    ]


def test_the_command_lists_moves_only_if_asked(navscope):
    assert "moves" not in navscope("simulate", FILE, "--seconds", 1, "--json").json["agents"]["a0"]
    first, *_ = navscope("simulate", FILE, "--seconds", 1, "--moves", "--json").json["agents"]["a0"]["moves"]
    assert (first["time"], first["from"], len(first["to"])) == (0, None, 3)
    assert "its action is attack" in navscope("simulate", FILE, "--seconds", 1, "--moves").out
