"""The floor cut and the 3D view, against ray casts and the boxes that the buildings are made of."""

import math
from dataclasses import astuple, replace

import numpy as np
import pytest
import shapely
from PIL import Image
from support.buildings import box_triangles, level_of, random_building, storeys

from navscope.model.debugger.evaluation import Evaluator, Request
from navscope.model.level.baker import Baker
from navscope.model.picture import colours
from navscope.model.picture.camera import Camera
from navscope.model.picture.composition import OVERLAYS, Shot, compose
from navscope.model.picture.cuts import Cut, Showing, storeys_of
from navscope.model.picture.entities import entity_marks
from navscope.model.picture.footings import REASONS
from navscope.model.picture.marks import Text
from navscope.model.picture.orbit import OrbitCamera
from navscope.model.picture.relief import depth_of
from navscope.model.picture.scenery import Faces
from navscope.model.project import storage
from navscope.model.project.project import Project

PLAN = Camera(10, 7, 20, 440, 320)
ORBIT = OrbitCamera(10, 7, 16, 440, 320, z=3)
FARTHEST = {"id": "far", "type": "path_length", "context": "self", "score": {}}
WALK = {"generator": {"type": "reachable", "context": "self", "distance": 90, "spacing": 1}, "tests": [FARTHEST]}


def project_in(folder, triangles, at=(11, 10, 3), **level):
    entities = [{"id": "me", "position": at}, {"id": "low", "position": [11, 6, 0]}, {"id": "high", "position": [3, 9]}]
    level = level_of(folder / "level.obj", triangles, **level)
    queries = {"walk": {"options": [{"name": "all", **WALK}]}}
    return Project.parse({"level": level, "entities": entities, "preview": {"agent": "me"}, "queries": queries})


def evaluated(project):
    return Evaluator(Baker())(Request(project, "walk"))


def words_in(marks):
    return {mark.text for mark in marks if isinstance(mark, Text)}


def colour_at(picture, spot):
    x, y = picture.shot.camera.to_pixels(spot).astype(int)
    return picture.image[y, x, :3].astype(int)


@pytest.fixture(scope="module")
def house(tmp_path_factory):
    return evaluated(project_in(tmp_path_factory.mktemp("house"), box_triangles(random_building(1))))


@pytest.mark.parametrize("seed", range(6))
def test_the_depth_buffer_shows_what_a_ray_meets_first(seed):
    random, top = np.random.default_rng(seed), 2.0
    triangles, fronts = random.uniform(-6, 6, (25, 3, 3)), random.integers(-1, 2, 25).astype(np.int8)
    yaw, pitch = random.uniform((0, 10), (360, 90))
    camera = OrbitCamera(scale=4, width=40, height=30, y_up=seed % 2 == 0, yaw=yaw, pitch=pitch)
    depth, faces = depth_of([Faces(triangles, fronts)], camera, top)
    rows, columns = np.indices(depth.shape).reshape(2, -1) + 0.5
    starts, back = np.column_stack([columns, rows, 0 * rows, 0 * rows + 1]) @ camera.inverse.T, camera.matrix[2, :3]
    nearest = np.full((len(triangles), len(starts)), -np.inf)
    for found, (a, b, c), front in zip(nearest, triangles, fronts, strict=True):
        u, v, t = np.linalg.solve(np.column_stack([b - a, c - a, -back]), (starts - a).T)
        met = (u >= 0) & (v >= 0) & (u + v <= 1) & (starts[:, 2] + t * back[2] <= top)
        found[met] = t[met] if np.cross(b - a, c - a) @ back * front >= 0 else -np.inf
    seen = np.isfinite(nearest.max(axis=0))
    assert seen.sum() > 200 and depth.ravel() == pytest.approx(nearest.max(axis=0), abs=1e-4)
    assert (faces.ravel() == nearest.argmax(axis=0))[seen].all()


@pytest.mark.parametrize("y_up", [True, False])
def test_the_3d_view_from_above_is_the_plan_and_zooms_about_the_pointer(y_up):
    plan, spots = replace(PLAN, y_up=y_up), np.array([(1.0, 2, 3), (-4, 9, 0)])
    above = OrbitCamera(*astuple(plan), yaw=0, pitch=90)
    assert above.to_pixels(spots) == pytest.approx(plan.to_pixels(spots))
    turned = above.orbited((-70, -120))
    pixel = tuple(turned.to_pixels(spots[0]))
    assert turned.zoomed(3, pixel).to_pixels(spots[0]) == pytest.approx(pixel)
    assert turned.at_height(5).to_pixels(spots) == pytest.approx(turned.to_pixels(spots))
    assert turned.panned((7, -3)).to_pixels(spots) == pytest.approx(turned.to_pixels(spots) + np.array([7, -3]))


def test_storeys_are_found_and_floors_that_hide_nothing_make_one(house, tmp_path):
    assert [one.floor for one in storeys_of(house.world)] == pytest.approx([0, 3, 6])
    terraces = box_triangles([(0, 0, -1, 10, 14, 0), (10, 0, -1, 20, 14, 4)])
    (only,) = storeys_of(evaluated(project_in(tmp_path, terraces)).world)
    assert only.top > 4


def test_a_spot_lands_on_the_floor_that_is_seen_there(house):
    cut = Cut.at(house.world, (11, 10, 3))
    assert (cut.position_under((11, 10)), cut.position_under((1, 1))) == ((11, 10, 3), (1, 1, 0))
    upstairs = [box for box in random_building(1)[len(storeys(3)) :] if box[2] == 3]
    assert all(cut.position_under(((x0 + x1) / 2, (y0 + y1) / 2))[2] >= 3 for x0, y0, _, x1, y1, _ in upstairs)
    assert [cut.showing_of((11, 10, z)) for z in (0, 3, 6)] == [Showing.BELOW, Showing.SHOWN, Showing.ABOVE]


@pytest.mark.parametrize("top", [1.62, 4.0, 7.62])
def test_walls_are_solid_where_the_cut_meets_them(house, top):
    picture = compose(Shot(replace(house, shown=None), replace(PLAN, cut=Cut(house.world, top)), overlays=frozenset()))
    met = [shapely.box(x0, y0, x1, y1) for x0, y0, z0, x1, y1, z1 in random_building(1) if z0 < top < z1]
    solid = shapely.union_all(met)
    spots = shapely.points(PLAN.to_level(np.indices((440, 320)).T + 0.5))
    light = picture.image[..., 2] >= colours.WALL[2] - 1
    assert light[shapely.contains(solid.buffer(-0.06), spots)].all()
    assert light[~shapely.contains(solid.buffer(0.15), spots)].mean() < 0.002


def test_a_cave_is_seen_into_and_not_filled(tmp_path):
    cave = evaluated(project_in(tmp_path, box_triangles([(1, 1, 0, 19, 13, 4)])[:, ::-1], at=(5, 5, 0)))
    for camera in (PLAN, ORBIT):
        for top in (2.0, math.inf):
            picture = compose(Shot(replace(cave, shown=None), replace(camera, cut=Cut(cave.world, top))))
            assert picture.surface_at(tuple(camera.to_pixels((6, 2, 0)))) == pytest.approx((6, 2, 0), abs=0.1)
            assert colour_at(picture, (6, 2, 0)).max() < 100


def test_the_plan_starts_on_the_agents_storey_and_points_out_the_pick(house):
    picture = compose(Shot(house, PLAN))
    assert house.pick_position[2] == 0 and "pick ↓ 1 floor down" in words_in(picture.marks)
    assert words_in(entity_marks(house.request.project, picture.shot.camera).marks) == {"me (self)", "low ↓"}
    totals = house.trace.ranked.totals
    for spot, strength in (((11, 10, 3), 0.94), ((2, 1, 0), 0.94 * 0.4)):
        point = np.linalg.norm(house.positions - spot, axis=1).argmin()
        under = colour_at(compose(Shot(replace(house, shown=None), PLAN)), house.positions[point])
        heat = colours.ramp(colours.HEAT, totals[point : point + 1])[0, :3]
        assert colour_at(picture, house.positions[point]) == pytest.approx(under + (heat - under) * strength, abs=3)


def test_only_points_in_sight_can_be_pointed_at_in_3d(house):
    picture = compose(Shot(house, ORBIT))
    camera, positions = picture.shot.camera, house.positions
    for spot, is_seen in (((11, 10, 3), True), ((11, 10, 0), False), ((11, 10, 6), False)):
        point = np.linalg.norm(positions - spot, axis=1).argmin()
        assert (picture.nearest_in_3d(positions, tuple(camera.to_pixels(positions[point])), 7) == point) == is_seen


def test_a_large_moving_view_is_coarser_but_shows_the_same(house):
    large = replace(ORBIT, width=901, height=601, scale=32)
    still, moving = (compose(Shot(house, replace(large, moving=one))).image.astype(int) for one in (False, True))
    assert 0 < (np.abs(still - moving).max(axis=2) > 30).mean() < 0.02


def test_each_reason_for_not_walking_has_its_colour_and_words(tmp_path):
    ramp = [[(14, 2, 0), (15, 2, 1.5), (15, 6, 1.5)], [(14, 2, 0), (15, 6, 1.5), (14, 6, 0)]]
    boxes = [(0, 0, -1, 20, 14, 0), (2, 2, 1.0, 6, 6, 1.2), (9, 1, 0, 9.2, 7, 3), (9.7, 1, 0, 9.9, 7, 3)]
    scene = evaluated(project_in(tmp_path, np.concatenate([box_triangles(boxes), ramp]), at=(5, 10, 0)))
    shots = (Shot(replace(scene, shown=None), PLAN, overlays=frozenset(some)) for some in (["footing"], []))
    marked, plain = map(compose, shots)
    for reason, spot in zip(REASONS, [(14.5, 4), (4, 4), (9.45, 4)], strict=False):
        x, y = PLAN.to_pixels(spot).astype(int)
        assert marked.footing_at((x, y))[0].lower().startswith(reason.words)
        around = marked.image[y - 3 : y + 3, x - 2 : x + 2, :3].reshape(-1, 3).astype(int)
        assert np.abs(around - reason.colour[:3]).max(axis=1).min() < 55
    assert marked.footing_at(tuple(PLAN.to_pixels((5, 11)))) == []
    assert colour_at(marked, (5, 11)).tolist() == colour_at(plain, (5, 11)).tolist()


def test_links_say_whether_they_are_shut_or_off_the_navgraph_on_a_flat_level():
    links = [
        {"id": "jump", "from": [2, 2, 0], "to": [8, 2, 0], "one_way": True},
        {"id": "gate", "from": [2, 7, 0], "to": [8, 7, 0], "open": False},
        {"id": "lost", "from": [12, 12, 0], "to": [90, 12, 0]},
    ]
    evaluation = Evaluator(Baker())(Request(Project.parse({"level": {"bounds": [0, 0, 20, 14], "links": links}}), None))
    for camera in (PLAN, ORBIT):
        assert words_in(compose(Shot(evaluation, camera)).marks) == {"jump", "gate: shut", "lost: off the navgraph"}


SQUARES = [[x, y, z] for z in (0, 3) for x, y in ((10, 3), (19, 3), (19, 11), (10, 11))]
NAVIGATIONS = {
    "grid": {"type": "grid", "cell": 0.5},
    "mesh": {"type": "mesh", "vertices": SQUARES, "faces": [[0, 1, 2, 3], [4, 5, 6, 7]]},
    "waypoints": {
        "type": "waypoints",
        "nodes": [{"id": f"n{place}", "position": spot} for place, spot in enumerate(SQUARES)],
        "links": [{"from": f"n{place}", "to": f"n{place + 1}", "one_way": place == 5} for place in range(7)],
    },
}


@pytest.mark.parametrize("kind", NAVIGATIONS)
def test_every_navgraph_is_drawn_on_its_floors(tmp_path, kind):
    project = project_in(tmp_path, box_triangles(storeys(3)))
    scene = evaluated(project.changed(level=project.level.changed(navigation=NAVIGATIONS[kind])))
    for camera in (PLAN, replace(ORBIT, light=True, density=1.5)):
        compose(Shot(scene, camera, overlays=frozenset(OVERLAYS)))
        shots = (Shot(replace(scene, shown=None), camera, overlays=frozenset(one)) for one in ([], ["navgraph"]))
        bare, drawn = map(compose, shots)
        assert (bare.image != drawn.image).any(axis=2).sum() > 400


def test_a_level_whose_model_is_missing_is_still_drawn(tmp_path):
    project = project_in(tmp_path, box_triangles(storeys(1)), at=(11, 10, 0))
    (tmp_path / "level.obj").unlink()
    scene = Evaluator(Baker(forgiving=True))(Request(project, "walk"))
    for camera in (PLAN, ORBIT.on(scene.world).framing(None)):
        picture = compose(Shot(scene, camera, overlays=frozenset(OVERLAYS)))
        assert picture.surface_at((200, 150)) is None
        assert "me (self)" in words_in(entity_marks(project, picture.shot.camera).marks)


def test_render_draws_a_chosen_storey_and_the_3d_view(house, navscope, tmp_path):
    storage.save(house.request.project, path := tmp_path / "house.json")

    def yellow(*flags):
        assert navscope("render", path, "-o", tmp_path / "out.png", "--width", "500", *flags).status == 0
        pixels = np.asarray(Image.open(tmp_path / "out.png"))[:, 180:].astype(int)
        return int((np.abs(pixels - (240, 220, 40)).max(axis=2) < 25).sum())

    assert yellow() == yellow("--3d") == 0  # The farthest points are on the ground floor.
    assert yellow("--floor", "0") > yellow("--floor", "0", "--3d", "--pitch", "20") > 0
