"""What a four-method world gets in place of a level's answers, and what optional methods give."""

import json
import random

import numpy as np
import pytest
import shapely
from support.games import EveryMethod, FourMethods
from support.judging import QUERY_TEMPLATES, level_of, share_good
from support.sketches import box, option

from navscope.model import GameEntity, Runtime, Scene
from navscope.model.level.level import Level
from navscope.model.level.world import LevelWorld
from navscope.model.project import storage
from navscope.model.project.project import Project
from navscope.model.rules.text import to_data
from navscope.model.runtime import slicing
from navscope.model.world.contract import CoverRequest
from navscope.model.world.partial import PartialWorld
from navscope.projects import examples

YARD = {
    "bounds": [0, 0, 30, 20],
    "obstacles": [
        {"id": "wall", "polygon": box(14, 4, 14.2, 16)},
        {"id": "crate", "polygon": box(5, 5, 7, 7), "height": 1},
        {"id": "hedge", "polygon": box(20, 12, 26, 14), "blocks_movement": False},
    ],
    "platforms": [{"id": "terrace", "polygon": box(20, 0, 30, 5), "elevation": 2}],
}


@pytest.fixture(scope="module")
def yard():
    return LevelWorld(Level.parse(YARD))


def open_floor(world, count):
    xy = np.random.default_rng(0).uniform((0, 0), (30, 20), (count, 2))
    return world.project(xy, 2).positions


def runtime_of(project, game):
    runtime = Runtime(to_data(storage.config_of(project)), game)
    runtime.observe(
        GameEntity(
            one.id, one.position, facing=one.facing, eye_height=one.eye_height, tags=one.tags, attributes=one.attributes
        )
        for one in project.entities
    )
    return runtime


def test_clearance_is_near_the_distance_to_the_walls_and_passes_over_hedges_ledges_and_bounds(yard):
    points = open_floor(yard, 300)
    walls = shapely.union_all([shapely.Polygon(one["polygon"]) for one in YARD["obstacles"][:2]])
    errors = PartialWorld(yard).clearance(points, 4) - np.minimum(
        shapely.distance(walls, shapely.points(points[:, :2])), 4
    )
    assert np.quantile(np.abs(errors), 0.9) < 0.3
    assert np.abs(errors).mean() < 0.15


def test_a_point_s_estimates_do_not_depend_on_the_other_points(yard):
    points, world, start = open_floor(yard, 12), PartialWorld(yard), np.array([3.0, 10, 0])

    def ways(some):
        nodes, parents, _, ends = world.paths(start, some)
        return [[] if end < 0 else nodes[[end, parents[end], parents[parents[end]]]].tolist() for end in ends]

    assert world.clearance(points, 3).tolist() == [world.clearance(one[None], 3).item() for one in points]
    assert ways(points) == [ways(one[None])[0] for one in points]


def test_estimated_paths_are_as_long_as_the_walks_and_go_round_the_wall(yard):
    points, start = open_floor(yard, 60), np.array([3.0, 10, 0])
    nodes, parents, steps, ends = PartialWorld(yard).paths(start, points)
    walks = yard.path_lengths(start, points)
    assert np.array_equal(ends < 0, np.isinf(walks)) and np.isinf(walks).any()
    for end, walk in zip(ends[ends >= 0], walks[ends >= 0], strict=True):
        way = [end]
        while way[-1]:
            way.append(parents[way[-1]])
        line = shapely.LineString(nodes[way, :2])
        assert steps[way].sum() == pytest.approx(walk)
        assert line.length == pytest.approx(walk, rel=0.06, abs=0.3)
        assert not line.intersects(shapely.box(14, 4.5, 14.2, 15.5))


def test_reachable_is_the_level_s_own_on_a_grid_of_that_spacing(yard):
    start = np.array([12.3, 9.1, 0])
    assert np.array_equal(PartialWorld(yard).reachable(start, 9, 0.5)[0], yard.reachable(start, 9, 0.5)[0])


@pytest.mark.parametrize(("height", "sides"), [(0.9, 2), (1.5, 1)])
def test_cover_lies_along_what_is_tall_enough(yard, height, sides):
    centre, wanted = np.array([[10.0, 9, 0]]), CoverRequest(8, 1, 0.7, height, None)
    found, true = (
        spots[np.hypot(*(spots - centre[0, :2]).T) < 8]
        for spots in (world.cover(centre, wanted).positions[:, :2] for world in (PartialWorld(yard), yard))
    )
    outlines = shapely.union_all([shapely.Polygon(one["polygon"]) for one in YARD["obstacles"][:sides]])
    assert shapely.distance(outlines, shapely.points(found)) == pytest.approx(0.7, abs=0.2)
    assert shapely.distance(shapely.multipoints(found), shapely.points(true)).max() < 1


@pytest.mark.parametrize("template", QUERY_TEMPLATES)
def test_a_template_picks_about_as_well_as_on_the_level(template):
    """The benchmark `estimates` has the full count."""
    assert share_good(template, [("courtyard",), ("door",)], 10) >= 0.9


@pytest.mark.parametrize("name", [name for name in examples() if name != "mill"])  # This game answers in plan.
def test_with_every_optional_method_a_game_gets_what_the_editor_shows(name):
    project = storage.load(Project, examples()[name])
    runtime, scene = runtime_of(project, EveryMethod(level_of(name))), Scene(project)
    target = project.preview.target or project.entities[-1].id
    for query in project.queries:
        ours, theirs = runtime.run(query, project.preview.agent, target=target), scene.run(query, target=target, seed=0)
        assert [one.total for one in ours.picked] == pytest.approx([one.total for one in theirs.picked]), query


def test_a_version_1_export_that_needs_estimates_runs_and_stays_version_1():
    project = storage.load(Project, examples()["arena"])
    assert to_data(storage.config_of(project))["version"] == 1
    runtime = runtime_of(project, FourMethods(level_of("arena")))
    assert all(runtime.run(query, "ranger", target="gunner").picked for query in project.queries)


def test_a_job_s_estimates_are_cut_small_and_give_the_same_bits(yard, monkeypatch):
    dice, sizes, game = random.Random(1), [], FourMethods(yard)
    monkeypatch.setattr(slicing.Pace, "learn", lambda pace, *_: setattr(pace, "size", dice.choice([2, 3, 9])))
    tests = [
        {"id": "room", "type": "clearance", "max_distance": 2, "score": {}},
        {"id": "seen", "type": "path_exposure", "context": "all", "score": {}},
    ]
    near = [{"type": "reachable", "distance": 4, "spacing": 1}, {"type": "cover", "radius": 4, "spacing": 1}]
    generator = {"type": "merge", "generators": [one | {"context": "self"} for one in near]}
    entities = [{"id": "me", "position": [12, 6], "tags": ["all"]}, {"id": "foe", "position": [18, 3], "tags": ["all"]}]
    rules = {
        "contexts": {"all": {"tag": "all"}},
        "queries": {"main": {"options": [option(*tests, generator=generator)]}},
    }
    runtime = runtime_of(Project.parse({"level": YARD, "entities": entities} | rules), game)
    whole, walks = runtime.run("main", "me"), game.path_lengths
    game.path_lengths = lambda start, xy: sizes.append(len(xy)) or walks(start, xy)
    job = runtime.start("main", "me")
    runtime.work(np.inf)
    assert json.dumps(job.result.to_json(trace=True)) == json.dumps(whole.to_json(trace=True))
    assert whole.picked and max(sizes) <= 24
