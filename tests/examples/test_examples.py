"""The shipped projects are sound, and each shows what it claims."""

import itertools
import math

import numpy as np
import pytest
import shapely

from navscope.model import Scene
from navscope.model.debugger.evaluation import Evaluator, Request
from navscope.model.debugger.problems import Severity
from navscope.model.level.baker import Baker
from navscope.model.level.world import LevelWorld
from navscope.model.project import storage
from navscope.model.project.file_paths import with_relative_paths
from navscope.model.project.project import Project
from navscope.model.rules.text import to_text
from navscope.projects import examples

EXAMPLES = examples()
WITHOUT_A_QUERY = {"boss", "dither", "first_choice", "horde", "reactive", "weight_factor"}
every_example = pytest.mark.parametrize("name", EXAMPLES)
with_queries = pytest.mark.parametrize("name", sorted(EXAMPLES.keys() - WITHOUT_A_QUERY))


def load(name):
    return storage.load(Project, EXAMPLES[name])


def spots(result):
    return [point.position[:2] for point in result.picked]


def sees(project, entity, position):
    """Whether the entity sees the head of someone who stands at (x, y, z)."""
    world, entity = LevelWorld(project.level), project.entity(entity)
    eye = [*entity.position, world.ground(np.array([entity.position]))[0] + entity.eye_height]
    return world.sees(np.array([eye]), np.add([position], (0, 0, 1.7))).item()


def values_of(trace, test_id):
    return next(one.values for one in trace.ranked.tests if one.test.id == test_id)


@every_example
def test_it_is_in_canonical_form(name):
    assert to_text(with_relative_paths(load(name), EXAMPLES[name])) == EXAMPLES[name].read_text(encoding="utf-8")


@every_example
def test_it_opens_on_an_agent_with_either_a_target_or_a_selector(name):
    project = load(name)
    assert project.name
    assert bool(project.preview.target) != bool(project.entity(project.preview.agent).agent)


@with_queries
def test_it_opens_on_a_full_heatmap(name):
    project = load(name)
    assert project.preview.query
    ranked = Scene(project).run().answer.trace.ranked
    assert len(np.unique(ranked.totals[ranked.ranking])) > 100


@with_queries
def test_every_query_answers_without_a_warning(name):
    project, evaluate = load(name), Evaluator(Baker())
    for query in project.queries:
        evaluation = evaluate(Request(project, query))
        assert evaluation.result.picked, query
        assert [one for one in evaluation.problems if one.severity is not Severity.HINT and not one.mark] == []


@with_queries
def test_its_export_gives_the_same_answers(name, tmp_path):
    project = load(name)
    storage.save(storage.config_of(project), tmp_path / "config.json")
    storage.save(project.changed(queries={}, contexts={}), tmp_path / "level.json")
    original, exported = Scene(project), Scene.load(tmp_path / "level.json", config=tmp_path / "config.json")
    for query in project.queries:
        assert exported.run(query).picked == original.run(query).picked


@pytest.mark.parametrize(
    ("health", "slope", "pick_range", "extra_test"),
    [(1, -1, (0, 10), "shoot_back"), (0, 1, (30, 50), "fully_hidden")],
)
def test_health_flips_cover_from_closing_in_to_keeping_away(health, slope, pick_range, extra_test):
    scene = Scene(load("cover"))
    scene.set_attribute("soldier", "health", health)
    trace = scene.run().answer.trace
    ranking = trace.ranked.ranking
    distances = values_of(trace, "keep_away")[ranking]
    assert slope * np.corrcoef(distances, trace.ranked.totals[ranking])[0, 1] > 0.8
    assert pick_range[0] < distances[0] < pick_range[1]
    assert {one.test.id for one in trace.ranked.tests} & {"shoot_back", "fully_hidden"} == {extra_test}


@pytest.mark.parametrize("query", ["guard_door", "second_post"])
def test_a_guard_sees_the_door_from_a_distance_and_keeps_out_of_the_doorway(query):
    project = load("door")
    position = Scene(project).run(query).picked[0].position
    doorway = next(area for area in project.level.areas if "doorway" in area.tags)
    assert sees(project, "door", position)
    assert not sees(project, "intruder", position)
    assert not doorway.outline().intersects(shapely.Point(position))
    assert math.dist(position[:2], project.entity("door").position) == pytest.approx(9, abs=2.5)


def test_the_two_posts_catch_the_door_in_a_crossfire():
    project = load("door")
    scene, door = Scene(project), complex(*project.entity("door").position)
    first = complex(*spots(scene.run("guard_door"))[0]) - door
    seconds = {complex(*spots(scene.run("second_post", seed=seed))[0]) - door for seed in range(6)}
    assert len(seconds) > 1
    assert all(65 < abs(np.angle(second / first, deg=True)) < 115 for second in seconds)


@pytest.mark.parametrize("spread", [6, 9])
def test_the_squad_spreads_out_on_both_flanks(spread):
    project = load("flank")
    result = Scene(project).run(params={"spread": spread})
    across = [y - project.entity("gunner").position[1] for _, y in spots(result)]
    assert len(result.picked) == 3
    assert min(itertools.starmap(math.dist, itertools.combinations(spots(result), 2))) >= spread
    assert min(across) < -5 < 5 < max(across)
    assert all(sees(project, "gunner", point.position) for point in result.picked)


def test_mud_makes_the_southern_flank_dearer():
    project = load("flank")
    muddy, dry = (
        Scene(project.changed(level=project.level.changed(areas=areas))).run().answer.trace
        for areas in (project.level.areas, [])
    )
    extra = values_of(muddy, "easy_going") - values_of(dry, "easy_going")
    y = muddy.points.xy[:, 1]
    assert np.nanmin(extra[y < 6]) > 1
    assert np.nanmax(extra[y > 26]) == pytest.approx(0)


@pytest.mark.parametrize(
    ("moves", "option"),
    [
        ({"sniper": (15, 19)}, "close by"),
        ({}, "high ground nearby"),
        ({"sniper": (41, 10)}, "high ground around the target"),
        ({"player": (29, 9)}, "high ground around the target"),
    ],
)
def test_each_of_the_snipers_plans_answers_somewhere(moves, option):
    scene = Scene(load("sniper"))
    for entity, position in moves.items():
        scene.move_entity(entity, position)
    result = scene.run()
    assert result.option == option
    assert result.picked[0].position[2] >= 2
