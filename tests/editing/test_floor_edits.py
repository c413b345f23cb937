"""Editing models, links and doors, and what the editor makes of a level that it cannot bake whole."""

import networkx
import numpy as np
import pytest
from support import buildings

from navscope.model.debugger.evaluation import Evaluator, Request
from navscope.model.declare.errors import InputError
from navscope.model.declare.tree import replaced, value_at
from navscope.model.level.baker import Baker
from navscope.model.level.floors import survey
from navscope.model.level.navigation.waypoint_placement import placed_waypoints
from navscope.model.project import clipboard, edits, groups, model_edits, storage
from navscope.model.project.project import Project
from navscope.model.project.recovery import Autosave, abandoned
from navscope.model.simulation.player import Player
from navscope.model.tuning.checking import check

GATE, LADDER, MODEL = ("level", "obstacles", 0), ("level", "links", 0), ("level", "models", 0)


@pytest.fixture
def house(tmp_path):
    level = buildings.level_of(
        tmp_path / "house.obj",
        buildings.box_triangles(buildings.random_building(1)),
        obstacles=[{"id": "gate", "polygon": [[17, 5], [18, 5], [18, 6], [17, 6]], "floor": 3}],
        links=[{"id": "ladder", "from": [19, 3, 0], "to": [19, 3, 3]}],
    )
    script = [{"time": 1, "open": "gate"}, {"time": 2, "shut": "ladder", "open": "gate"}]
    query = {"options": [{"name": "main", "generator": {"type": "current"}, "projection": None}]}
    return Project.parse(
        {
            "level": level,
            "entities": [{"id": "me", "position": [11, 3, 3]}],
            "queries": {"stay": query},
            "simulation": {"script": script, "duration": 1},
            "expectations": [{"name": "stays", "query": "stay", "finds": True}],
            "preview": {"agent": "me"},
        }
    )


def problems_of(project):
    return {one.path: one.text for one in Evaluator(Baker(forgiving=True))(Request(project, None)).problems}


def doors_in(project):
    return [cue.doors for cue in project.simulation.script]


def test_the_script_follows_a_door_that_is_renamed_or_deleted(house):
    assert doors_in(edits.rename(house, LADDER, "rope").project) == [{"gate": True}, {"gate": True, "rope": False}]
    assert doors_in(groups.deleted(house, [GATE])) == doors_in(edits.delete(house, GATE).project) == [{"ladder": False}]
    assert doors_in(groups.deleted(house, [GATE, LADDER])) == []


def test_a_link_and_an_obstacle_never_share_a_name(house):
    for path, name in ((GATE, "ladder"), (LADDER, "gate")):
        with pytest.raises(InputError, match="cannot both be called"):
            edits.rename(house, path, name)
    project, path = edits.add_link(edits.rename(house, GATE, "link").project, (1, 1, 0), (2, 2, 0))
    assert value_at(project, path).id != "link"


def test_a_link_is_pasted_with_its_heights(house):
    project, (path,) = clipboard.pasted_things(house, clipboard.clip_in(clipboard.copied(house, [LADDER])), (5, 5))
    assert (value_at(project, path).from_, value_at(project, path).to) == ((5, 5, 0), (5, 5, 3))


def test_a_link_that_leads_nowhere_and_a_level_without_a_floor_are_problems(house):
    assert not problems_of(house)
    assert "its end is over" in problems_of(replaced(house, (*LADDER, "to"), (40, 3, 3)))[LADDER]
    assert "no floor" in problems_of(replaced(house, (*MODEL, "position"), (100, 0, 0)))[MODEL]


def test_a_level_past_a_limit_is_a_problem(house, monkeypatch):
    monkeypatch.setattr(survey, "SAMPLE_LIMIT", 100)
    assert "cannot be baked" in problems_of(house)["level", "navigation"]
    with pytest.raises(InputError, match="limit"):
        Baker().world(house.level)


def test_nothing_passes_or_plays_while_a_model_is_missing(house, tmp_path):
    baker, file = Baker(forgiving=True), tmp_path / "house.obj"
    player = Player(baker)
    file.rename(tmp_path / "away")
    assert "house.obj" in problems_of(house)[MODEL]
    assert "house.obj" in check(house, baker.world(house.level))[0].reason
    assert player(house, 0, "me", False).error.path == MODEL
    (tmp_path / "away").rename(file)
    assert check(house, baker.world(house.level))[0].passed
    assert player(house, 0, "me", False).moment.situation.agent.position[2] == 3
    buildings.write_obj(file, buildings.box_triangles(buildings.storeys(1)))
    assert player(house, 0, "me", False).moment.situation.world.ground(np.array([[11.0, 3, 3]])) == 0


def test_a_model_is_found_after_saving_elsewhere_and_after_a_crash(house, tmp_path):
    (elsewhere := tmp_path / "a" / "b").mkdir(parents=True)
    storage.save(house, elsewhere / "house.json")
    assert storage.load(Project, elsewhere / "house.json").level.models == house.level.models
    (autosave := Autosave()).write(house, None)
    autosave._held[1].release()
    assert abandoned()[0].load().level.models == house.level.models


def test_a_model_goes_into_a_level_with_a_drawn_mesh(house, tmp_path):
    flat = replaced(Project.empty(), ("level", "navigation"), {"type": "mesh", "agent_radius": 0.3})
    project, path = model_edits.add_model(flat, tmp_path / "house.obj")
    project = model_edits.with_bounds_round_models(replaced(project, (*path, "up"), "z"))
    assert (project.level.navigation.kind, project.level.navigation.agent_radius) == ("grid", 0.3)
    assert project.level.bounds == (0, 0, buildings.WIDTH, buildings.DEPTH)


@pytest.mark.parametrize("spacing", [2, 5])
def test_generated_waypoints_join_every_floor_and_cross_no_wall(house, spacing):
    level = house.level.changed(links=())
    grid, placed = Baker().world(level), placed_waypoints(level, spacing)
    graph = Baker().world(level.changed(navigation=placed)).graph
    assert placed.max_slope == 45 and graph.edge_count == len(placed.links)
    main = max(networkx.connected_components(graph.to_networkx().to_undirected()), key=len)
    positions = np.array([one.position for one in placed.nodes])
    walkable = np.isfinite(grid.path_lengths(np.array([11.0, 3, 3]), positions))
    assert [one.id in main for one in placed.nodes] == walkable.tolist()
    assert {0, 3, 6} <= set(positions[walkable, 2])
    triangles, waist = level.models[0].triangles(), (0, 0, 1)
    for start, end in np.random.default_rng(0).choice(positions[graph.ends] + waist, 60):
        assert buildings.sees_by_brute_force(triangles, start, end)[0]
