"""New parts, templates and the heatmap's marks follow the level's scale; stored numbers do not."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support.sketches import entity

import navscope.projects
from navscope.model import Scene
from navscope.model.debugger.problems import find_problems
from navscope.model.debugger.stages import RESULT
from navscope.model.level.navgraphs import GridNavigation, WaypointNavigation
from navscope.model.level.world import LevelWorld
from navscope.model.picture.camera import Camera
from navscope.model.picture.layers import layer_of
from navscope.model.picture.painter import paint
from navscope.model.picture.png import render_query
from navscope.model.project import node_edits, storage
from navscope.model.project.lengths import scaled_to_level
from navscope.model.project.project import Project
from navscope.model.project.templates import from_template, templates_in
from navscope.model.query.generators import GENERATORS
from navscope.model.query.tests import TESTS
from navscope.model.scene import situation_of

TEMPLATES = {one.name: one for one in templates_in(Path(navscope.projects.__file__).parent / "templates")}
SPARSE = Path(__file__).parents[1] / "fixtures" / "faults" / "projects" / "sparse_heatmap.json"
QUERY = ("queries", "main")


def yard(scale, **more):
    """The same place in other units. Powers of two leave no rounding to decide a tie."""
    walls = [[[14, 8], [16, 8], [16, 17], [14, 17]], [[22, 20], [27, 20], [27, 21], [22, 21]]]
    cast = [entity("me", 9.25 * scale, 12.25 * scale), entity("foe", 24.25 * scale, 13.25 * scale, "enemy", facing=160)]
    level = {
        "bounds": [0, 0, 36 * scale, 28 * scale],
        "navigation": {"cell": scale, "agent_radius": 0.4 * scale},
        "obstacles": [
            {"id": str(k), "polygon": np.multiply(wall, scale).tolist(), "tags": ["cover"]}
            for k, wall in enumerate(walls)
        ],
    }
    preview = {"agent": "me", "target": "foe"}
    return Project.parse({"level": level, "entities": cast, "preview": preview, "queries": {"main": {}}} | more)


def answer(project, query, scale):
    result = Scene(project).run(query)
    assert result.picked
    return [(*np.divide(point.position[:2], scale).round(6), round(point.total, 5)) for point in result.picked]


@pytest.mark.parametrize("scale", [4, 64, 0.125])
@pytest.mark.parametrize("name", [name for name, one in TEMPLATES.items() if one.section == "queries"])
def test_a_template_picks_the_same_spot_at_any_scale(name, scale):
    usual, other = (from_template(yard(one), TEMPLATES[name]).project for one in (1, scale))
    assert answer(other, name, scale) == answer(usual, name, 1)


@pytest.mark.parametrize("name", sorted(GENERATORS.members.keys() - {"query", "tagged_entities"}))
def test_a_new_generator_finds_the_same_spots_on_a_coarse_level(name):
    def spots(scale):
        project = yard(scale, queries={"main": {"pick": {"mode": "all"}}})
        generator = node_edits.fresh(GENERATORS.members[name], project, QUERY)
        return answer(node_edits.add_generator(project, QUERY, generator, ()).project, "main", scale)

    assert spots(8) == spots(1)


def test_heights_and_what_is_kept_from_the_old_node_are_not_scaled():
    project = yard(4)
    share = node_edits.fresh(TESTS.members["visible_share"], project, QUERY)
    assert (share.height, share.width) == (1.8, 2)
    assert node_edits.fresh(GENERATORS.members["box"], project, QUERY).size == (64, 64, 4)
    circle = node_edits.fresh(
        GENERATORS.members["circle"], project, QUERY, GENERATORS.members["scatter"].starter(radius=7)
    )
    assert circle.radius == 7
    high = TESTS.members["elevation"].starter(id="high", score={"range": [0, 4]})
    assert scaled_to_level(high, project.level) == high
    assert from_template(project, TEMPLATES["nearest_threat"]).project.selectors["nearest_threat"].params == {
        "range": 240
    }


def test_a_new_agent_keeps_pace_with_the_level():
    project = from_template(yard(4), TEMPLATES["nearest_threat"]).project
    agent = project.behaviour_of(project.entities[0])
    assert (agent.speed, agent.attack_range, agent.attack_time) == (12, 48, 1)


def test_another_kind_of_navgraph_starts_at_a_size_that_works():
    large, coarse = storage.load(Project, SPARSE), yard(4)
    assert node_edits.fresh(GridNavigation, large, (), large.level.navigation).cell == 1
    assert node_edits.fresh(WaypointNavigation, coarse, (), coarse.level.navigation).reach == 8


def test_a_stored_projection_keeps_its_reach_and_is_pointed_out():
    def warnings(scale):
        project = yard(scale, queries={"main": {"options": [{"name": "o", "generator": {"type": "current"}}]}})
        assert project.queries["main"].options[0].projection.max_distance == 1
        situation = situation_of(project, world := LevelWorld(project.level))
        return [
            one.text
            for one in find_problems(project, "main", Scene(project).run(), situation, world)
            if "floor" in one.text
        ]

    assert warnings(1) == []
    assert warnings(4) == ["it loses points on open floor; raise its reach to the cell size, 4 m"]


def coloured(project, path):
    render_query(project, path, None, None, None, None, {}, 1400)
    pixels = np.asarray(Image.open(path), int)[30:, 180:]
    return np.ptp(pixels, axis=2) > 50


def test_a_sparse_heatmap_fills_the_level(tmp_path):
    assert coloured(storage.load(Project, SPARSE), tmp_path / "a.png").mean() > 0.5


def test_a_few_points_on_a_large_level_can_be_seen():
    project = storage.load(Project, SPARSE)
    posts = [entity(f"post{k}", 100 + 200 * (k % 10), 100 + 250 * (k // 10), "post") for k in range(50)]
    option = project.queries["q"].options[0].changed(generator={"type": "entities", "context": "posts"})
    project = project.changed(
        entities=[*project.entities, *posts], contexts={"posts": {"tag": "post"}}, queries={"q": {"options": [option]}}
    )
    trace, camera = Scene(project).run().answer.trace, Camera(width=1200, height=700).framing(project.level.bounds)
    world = LevelWorld(project.level)
    marked = (paint(world, camera, layer_of(trace, RESULT)) != paint(world, camera, None)).any(axis=2)
    assert marked.sum() >= 50 * 8 * 8
