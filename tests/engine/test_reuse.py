"""What is reused after an edit is right, and what can be reused is."""

import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from support.random_levels import random_level, random_obstacle, scattered
from support.sketches import block, option, others, sketch, spots, traced
from support.standard_scene import make_scene

from navscope.model.debugger.evaluation import Evaluator, Request
from navscope.model.declare.tree import replaced
from navscope.model.level import geometry, memo
from navscope.model.level.baker import Baker
from navscope.model.level.level import Level
from navscope.model.level.navigation import flooding, grid, triangulation
from navscope.model.level.navigation.waypoint_placement import placed_waypoints
from navscope.model.level.shapes import moved
from navscope.model.level.world import LevelWorld
from navscope.model.project import storage
from navscope.model.project.project import Project
from navscope.model.query.pipeline import run_query
from navscope.model.scene import situation_of


def edited(level, edit, chance):
    obstacles, index = list(level.obstacles), chance.randrange(len(level.obstacles))
    chosen = obstacles[index]

    def new(kind):
        return random_obstacle(chance, str(chance.random()), level.bounds, kind)

    match edit:
        case "nudge" | "move" | "move away":
            far = {"nudge": 0.2, "move": 5, "move away": 200}[edit]
            obstacles[index] = moved(chosen, (chance.uniform(-far, far), chance.uniform(-far, far)))
        case "add":
            obstacles.insert(index, new("yard"))
        case "add many":
            obstacles += [new("wall") for _ in range(grid.MOST_PATCHES + 1)]
        case "remove":
            del obstacles[index]
        case "reshape":
            obstacles[index] = chosen.changed(polygon=new("rock")["polygon"], holes=[])
        case "flip":
            flags = {"blocks_movement": not chosen.blocks_movement, "blocks_sight": not chosen.blocks_sight}
            obstacles[index] = chosen.changed(**flags)
        case "raise":
            obstacles[index] = chosen.changed(height=chosen.height + 2)
        case "platforms":
            return level.changed(platforms=[moved(one, (1, 0.5)) for one in level.platforms])
        case "radius":
            return level.changed(navigation=level.navigation.changed(agent_radius=chance.uniform(0, 0.7)))
        case "bounds":
            return level.changed(bounds=[side + 0.2 for side in level.bounds])
    return level.changed(obstacles=obstacles)


def answers(world, xy):
    points = np.column_stack([xy, world.ground(xy) + 1.5])
    graph = world.graph
    baked = [graph.walkable.copy(), graph.links.copy()]
    return [*baked, world.project(xy, 1)[1], world.path_lengths(xy[0], xy), world.sees(points[:5], points)]


@pytest.mark.parametrize("seed", range(4))
def test_a_patched_world_equals_a_fresh_one(seed):
    chance, data = random.Random(seed), random_level(seed)
    edits = ["nudge", "move", "add", "remove", "reshape", "flip", "raise"] * 2
    edits += ["move away", "platforms", "radius", "bounds"]
    current, xy = LevelWorld(Level.parse(data)), scattered(data, 100, margin=0)
    for edit in [*chance.sample(edits, len(edits)), "add many"]:
        previous, before = current, answers(current, xy)
        current = LevelWorld(edited(previous.level, edit, chance), previous)
        np.testing.assert_equal(answers(current, xy), answers(LevelWorld(current.level), xy), edit)
        np.testing.assert_equal(answers(previous, xy), before, f"{edit} changed the previous world")


def navigation_of(kind, level):
    if kind == "waypoints":
        return placed_waypoints(level, 1.5)
    xmin, ymin, xmax, ymax = level.bounds
    vertices = [[x, y, 0] for y in np.linspace(ymin, ymax, 4).tolist() for x in np.linspace(xmin, xmax, 4).tolist()]
    faces = [[k, k + 1, k + 5, k + 4] for k in range(11) if k % 4 < 3]
    return {"type": "mesh"} | ({"vertices": vertices, "faces": faces} if kind == "imported mesh" else {})


@pytest.mark.parametrize("kind", ["mesh", "imported mesh", "waypoints"])
@pytest.mark.parametrize("seed", range(2))
def test_a_patched_mesh_or_waypoints_equal_fresh_ones_to_the_last_digit(monkeypatch, kind, seed):
    def baked(world):
        links = world.graph.as_links()
        return links.positions, links.ends, links.costs, *world.project(xy, 1), world.path_costs(xy[0], xy)

    monkeypatch.setattr(triangulation, "_CORNERS_PER_TILE", 10)
    chance, data = random.Random(seed), random_level(seed)
    level, xy = Level.parse(data), scattered(data, 100, margin=0)
    current = LevelWorld(level.changed(navigation=navigation_of(kind, level)))
    edits = ["nudge", "move", "add", "remove", "reshape", "flip"] * 2 + ["raise", "move away", "platforms", "radius"]
    for edit in [*chance.sample(edits, len(edits)), "add many"]:
        previous, before = current, baked(current)
        current = LevelWorld(edited(previous.level, edit, chance), previous)
        np.testing.assert_equal(baked(current), baked(LevelWorld(current.level)), edit)
        np.testing.assert_equal(baked(previous), before, f"{edit} changed the previous world")


def test_a_moved_rock_cuts_only_its_own_tiles_of_a_mesh(monkeypatch):
    level = Level.parse(make_scene()["level"] | {"navigation": {"type": "mesh"}})
    world, filled, fill = LevelWorld(level), [], triangulation.triangles_of
    monkeypatch.setattr(triangulation, "triangles_of", lambda tiles: filled.append(len(tiles)) or fill(tiles))
    LevelWorld(replaced(level, ("obstacles", 3), moved(level.obstacles[3], (0.5, 0))), world)
    LevelWorld(level)
    assert 0 < filled[0] <= 4 < filled[1]


def test_a_memo_forgets_what_has_gone_unused_for_longest(monkeypatch):
    monkeypatch.setattr(memo.Memo, "budget", 30_000)
    kept = memo.Memo()
    for name in "abacd":
        kept.get((name,), lambda: (np.zeros(1000),))
    kept.put(("too large",), np.zeros(5000))
    assert [name for name in ("a", "b", "c", "d", "too large") if kept.peek((name,)) is not None] == ["a", "c", "d"]


@pytest.fixture
def calls(monkeypatch):
    """The arguments of each call to the costly kernels."""
    made = []

    def watch(module, name):
        kernel = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *given: made.append((name, given)) or kernel(*given))

    watch(geometry, "clear_rays")
    watch(flooding, "flood")
    for name in ("carve", "nearest_nodes"):
        watch(grid, name)
    return made


@pytest.fixture
def courtyard():
    return storage.load(Project, Path(__file__).parents[1] / "fixtures" / "courtyard.json")


def test_a_changed_weight_casts_no_ray_and_searches_no_path(courtyard, calls):
    def best_total(project):
        situation = situation_of(project, baker.world(project.level))
        return run_query(project.scope(), "take_cover", situation).picked[0].total

    baker = Baker()
    before = best_total(courtyard)
    counts = Counter(name for name, _ in calls)
    assert (counts["clear_rays"], counts["flood"]) == (1, 1)
    calls.clear()
    weight = ("queries", "take_cover", "options", 0, "tests", 1, "score", "weight")
    assert best_total(replaced(courtyard, weight, 5.0)) == pytest.approx(before + 4)
    assert calls == []


def test_a_moved_crate_rebakes_only_its_surroundings(courtyard, calls):
    world = LevelWorld(courtyard.level)
    calls.clear()
    crate = moved(courtyard.level.obstacles[3], (0.5, 0))
    LevelWorld(replaced(courtyard, ("level", "obstacles", 3), crate).level, world)
    windows = [given[4] for name, given in calls if name == "carve"]
    assert 0 < sum((right - left) * (top - low) for left, low, right, top in windows) < 96 * 64 / 8


def test_a_scene_answers_for_its_latest_edit():
    seen = {"id": "seen", "type": "visible", "context": "others", "score": {}}
    level = {"obstacles": [block(2, -1, 3, 1, id="crate")]}
    scene = sketch(option(seen), spots((0, 0)) + others((5, 0)), level=level)
    assert traced(scene, "total") == [0]
    scene.move_obstacle("crate", (0, 3))
    assert traced(scene, "total") == [1]
    scene.move_entity("other0", (5, 6))
    assert traced(scene, "total") == [0]


FAR = {"id": "far", "type": "distance", "context": "others", "score": {}}
OPTION = ("queries", "main", "options", 0)


def nested_scene():
    """A query whose points, and one of whose tests, rest on the pick of another."""
    grid = {"type": "grid", "context": "self", "half_size": 3, "spacing": {"param": "spacing"}}
    tests = [FAR, {"id": "noise", "type": "noise", "score": {}}, FAR | {"id": "led", "context": "lead"}]
    around_lead = {"name": "lead", "generator": grid | {"context": "lead"}, "tests": [FAR]}
    options = [{"name": "own", "generator": grid, "tests": tests}, around_lead]
    data = {
        "level": {"bounds": [-9, -9, 9, 9], "obstacles": [block(1, 1, 2, 2)]},
        "entities": [{"id": "me", "position": [0, 0]}, *others((5, 0), (-3, 4))],
        "contexts": {"others": {"tag": "other"}, "lead": {"query": "inner"}},
        "queries": {
            "main": {"params": {"spacing": 1}, "options": options},
            "inner": {"options": [{"name": "", "generator": grid | {"spacing": 1}, "tests": [FAR]}]},
        },
        "preview": {"agent": "me"},
    }
    return Project.parse(data)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ((*OPTION, "tests", 0, "score", "weight"), 3),
        ((*OPTION, "tests", 0, "combine"), "max"),
        ((*OPTION, "tests", 0, "filter"), {"min": 4}),
        ((*OPTION, "generator", "half_size"), 2),
        ((*OPTION, "projection"), None),
        (("queries", "main", "params"), {"spacing": 1.5}),
        (("queries", "inner", "options", 0, "tests", 0, "score", "prefer"), "low"),
        (("contexts", "others"), {"entities": ["other0"]}),
        (("entities", 1, "position"), [2, -6]),
        (("level", "obstacles"), []),
        (("preview", "agent"), "other0"),
        (("preview", "seed"), 7),
    ],
    ids=str,
)
def test_kept_stages_never_outlive_an_edit(path, value):
    def traces(evaluator, project):
        return [attempt.trace.to_json() for attempt in evaluator(Request(project, "main")).result.attempts]

    evaluator, project = Evaluator(Baker()), nested_scene()
    before, edited = traces(evaluator, project), replaced(project, path, value)
    assert traces(evaluator, edited) == traces(Evaluator(Baker()), edited) != before
    assert traces(evaluator, project) == before


def test_a_changed_weight_makes_no_point_and_measures_nothing(courtyard):
    def stages(project):
        trace = evaluator(Request(project, "take_cover")).trace
        return [trace.generated, trace.points, *(one.values for one in trace.ranked.tests)]

    evaluator, weight = Evaluator(Baker()), ("queries", "take_cover", "options", 0, "tests", 1, "score", "weight")
    before, after = stages(courtyard), stages(replaced(courtyard, weight, 5.0))
    assert [id(one) for one in before] == [id(one) for one in after]
