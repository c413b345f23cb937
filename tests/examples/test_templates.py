"""Each template does what its name says, on any level and any navgraph."""

import functools
import itertools
import json
import math
from pathlib import Path

import numpy as np
import pytest
from support.oracle import OracleLevel

from navscope import projects
from navscope.model import InputError, Scene
from navscope.model.declare.json_text import format_json
from navscope.model.declare.tree import to_json, value_at
from navscope.model.level.navigation.waypoint_placement import placed_waypoints
from navscope.model.level.world import LevelWorld
from navscope.model.project import edits, storage
from navscope.model.project.project import Project
from navscope.model.project.templates import from_template, templates_in
from navscope.model.simulation.playthrough import Playthrough

TEMPLATES = {one.name: one for one in templates_in(Path(projects.__file__).parent / "templates")}
QUERIES = [name for name, one in TEMPLATES.items() if one.section == "queries"]
LEVELS = [
    *((name, "grid") for name in ("courtyard", "cover", "door", "sniper")),
    ("courtyard", "waypoints"),
    ("door", "mesh"),
]
everywhere = pytest.mark.parametrize("level", LEVELS, ids="-".join)


@functools.cache
def stage(name, kind):
    """A scene that has every query, made with none of the example's own contexts."""
    project = storage.load(Project, projects.examples()[name]).changed(contexts={}, queries={}, expectations=[])
    if kind != "grid":
        navigation = placed_waypoints(project.level, 2) if kind == "waypoints" else {"type": kind}
        project = project.changed(level=project.level.changed(navigation=navigation))
    project = with_every_query(project)
    return project, Scene(project)


def with_every_query(project):
    return functools.reduce(lambda so_far, name: from_template(so_far, TEMPLATES[name]).project, QUERIES, project)


class Run:
    def __init__(self, level, query, **options):
        self.project, scene = stage(*level)
        result = scene.run(query, **options)
        assert result.option == self.project.queries[query].options[0].name and not result.warnings
        self.spots = [point.position for point in result.picked]
        self.spot = self.spots[0]
        self.agent, self.target = map(self.project.entity, (self.project.preview.agent, self.project.preview.target))
        self.enemies = [one for one in self.project.entities if "enemy" in one.tags]

    def sight(self, entity, spot, height):
        """Surely seen, and surely hidden. A grazing ray is neither."""
        oracle = OracleLevel(to_json(self.project.level))
        eye = [*entity.position, oracle.ground(entity.position)[0] + entity.eye_height]
        return [one.item() for one in oracle.sight(eye, [np.add(spot, (0, 0, height))])]

    def has_a_shot(self, spot):
        return not self.sight(self.target, spot, 1.7)[1]


def gap(entity, spot):
    return math.dist(entity.position, spot[:2])


def bearing(entity, spot, zero=0):
    """In degrees from `zero`, between -180 and 180."""
    x, y = np.subtract(spot[:2], entity.position)
    return (math.degrees(math.atan2(y, x)) - zero + 180) % 360 - 180


@everywhere
def test_cover_hides_a_crouch_from_every_enemy(level):
    run = Run(level, "cover")
    assert not any(run.sight(enemy, run.spot, 0.9)[0] for enemy in run.enemies)
    assert gap(run.agent, run.spot) < 10


@everywhere
def test_flank_shoots_from_beside_or_behind(level):
    run = Run(level, "flank")
    assert run.has_a_shot(run.spot) and 4 <= gap(run.target, run.spot) <= 13
    assert abs(bearing(run.target, run.spot, run.target.facing)) > 70


@everywhere
def test_flee_gets_further_from_every_enemy(level):
    run = Run(level, "flee")
    assert all(gap(enemy, run.spot) > gap(enemy, run.agent.position) + 2 for enemy in run.enemies)


@everywhere
def test_snipe_has_a_long_shot_and_climbs_where_there_is_a_perch(level):
    run = Run(level, "snipe")
    assert run.has_a_shot(run.spot) and 12 <= gap(run.target, run.spot) <= 30
    assert run.spot[2] >= {"courtyard": 3, "sniper": 2}.get(level[0], 0)


@everywhere
def test_guard_stands_between_its_charge_and_the_enemies(level):
    run = Run(level, "guard")
    (charge,) = filter(run.project.contexts["guarded"].holds, run.project.entities)
    assert charge.id == {"courtyard": "wounded_guard", "door": "door"}.get(level[0], run.agent.id)
    toward = bearing(charge, np.mean([one.position for one in run.enemies], axis=0))
    assert 2 < gap(charge, run.spot) < 6 and abs(bearing(charge, run.spot, toward)) < 60
    assert not run.sight(charge, run.spot, 1.7)[1]


@everywhere
def test_surround_leaves_no_half_of_the_ring_open(level):
    run = Run(level, "surround")
    assert all(run.has_a_shot(spot) and 3 <= gap(run.target, spot) <= 9 for spot in run.spots)
    angles = sorted(bearing(run.target, spot) for spot in run.spots)
    assert np.diff([*angles, angles[0] + 360]).max() < 180
    assert min(itertools.starmap(math.dist, itertools.combinations(run.spots, 2))) >= 7.5


@everywhere
def test_patrol_goes_somewhere_else_each_time(level):
    runs = [Run(level, "patrol", seed=seed) for seed in range(4)]
    assert len({run.spot for run in runs}) > 2
    assert all(4 < gap(run.agent, run.spot) < 20 for run in runs)


def duel(level, here, there):
    project = edits.add_entity(Project.parse({"level": level}), here).project
    return edits.add_entity(project, there).project


WALL = {"id": "wall", "polygon": [[14, -1], [15, -1], [15, 11], [14, 11]]}


@pytest.mark.parametrize(
    "project",
    [
        duel({"bounds": [0, 0, 20, 14]}, (4, 4), (15, 9)),
        duel({"bounds": [0, 0, 4, 3]}, (0.3, 0.3), (2, 2)),
        duel({"bounds": [0, 0, 30, 10], "obstacles": [WALL]}, (4, 4), (28, 5)),
    ],
    ids=["a bare field", "a cupboard", "a target out of reach"],
)
def test_a_fallback_answers_where_the_plan_cannot(project):
    project = with_every_query(project)
    assert list(project.faults()) == []
    for name in QUERIES:
        result = Scene(project).run(name)
        assert result.picked and not result.warnings, name
        assert not project.level.obstacles or result.picked[0].position[0] < 14


def test_nearest_threat_takes_the_nearest_until_another_hurts_it():
    project = edits.add_entity(duel({"bounds": [0, 0, 30, 10]}, (2, 5), (16, 5)), (8, 5)).project
    hit = {"time": 2, "entity": "agent", "damage": 20, "source": "enemy"}
    project, path = from_template(project.changed(simulation={"script": [hit]}), TEMPLATES["nearest_threat"])
    assert path == ("selectors", "nearest_threat")
    switches = Playthrough(project, LevelWorld(project.level), 15).record().histories["agent"].switches
    assert [one.new for one in switches] == ["entity", "enemy", "entity"]
    assert switches[1].time == pytest.approx(2)


def test_what_the_project_has_is_kept():
    before = storage.load(Project, projects.examples()["dither"])
    project = from_template(before, TEMPLATES["nearest_threat"]).project
    assert (project.entities, project.contexts) == (before.entities, before.contexts)
    project, first = from_template(project, TEMPLATES["cover"])
    project, second = from_template(project, TEMPLATES["cover"])
    assert first != second and value_at(project, first) == value_at(project, second)


def test_an_agent_that_is_among_the_enemies_does_not_hide_from_itself():
    project = storage.load(Project, projects.examples()["courtyard"])
    project = project.changed(preview={"agent": "raider", "target": "guard"})
    project = with_every_query(project)
    assert project.contexts["foes"].tag == "npc" and len(project.contexts) == 3
    assert project.queries["cover"].options[0].tests[0].context == "foes"


@pytest.mark.parametrize("name", [name for name, one in TEMPLATES.items() if one.section != "behaviours"])
def test_it_is_canonical_and_can_go_into_an_empty_project(name):
    template = TEMPLATES[name]
    project, path = from_template(Project.empty(), template)
    assert list(project.faults()) == []
    body = {"query" if name in QUERIES else "selector": to_json(value_at(project, path))}
    assert format_json({"title": template.title, "help": template.help} | body) == template.source.read_text("utf-8")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ([], 'needs a "title"'),
        ({"title": "A", "help": "B"}, "a"),
        ({"title": "A", "help": "B", "query": {"option": []}}, 'query.option: .*did you mean "options"'),
        ({"title": "A", "help": "B", "selector": {"candidates": "enemys"}}, 'did you mean "enemies"'),
    ],
)
def test_a_bad_template_is_refused_by_name(tmp_path, content, words):
    (tmp_path / "mine.json").write_text(json.dumps(content), encoding="utf-8")
    with pytest.raises(InputError, match=rf"mine\.json: .*{words}"):
        from_template(Project.empty(), *templates_in(tmp_path))
