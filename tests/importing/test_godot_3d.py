"""Godot scenes in 3D, whose solids become a model, and the public scenes."""

import math
from pathlib import Path

import numpy as np
import pytest
import shapely
from support import godot_files as godot
from support.gltf_files import Gltf, write_nodes
from support.godot_files import body, navigation, node, points, read, rectangle, resource, scene_file, transform, vector
from support.godot_writing import File, Numbers, written
from support.mesh_files import outlines

from navscope.model.importers.merging import project_from, reimported
from navscope.model.level.baker import Baker
from navscope.model.level.godot.shapes import box
from navscope.model.level.model_files import read_model
from navscope.model.project.editor_state import ImportChoices

FAULTS = Path(__file__).parents[1] / "fixtures" / "faults" / "levels"
# The public scenes have their own licences, so they are kept beside the checkout and not in it.
PUBLIC = Path(__file__).parents[3] / "shared" / "data" / "scenes"
REGION = node("R", "NavigationRegion3D", navigation_mesh=navigation(rectangle(0, 0, 10, 10, 0)))
CUBE = box(np.ones(3))


@pytest.fixture
def solids(tmp_path):
    """The volume of a scene's solids, which is negative if they are inside out, and their box in Godot's axes."""

    def measured(*nodes):
        path = written(tmp_path / f"{len(list(tmp_path.iterdir()))}.tscn", [node("R", "Node3D"), *nodes])
        triangles = read_model(path).without(())
        ends = [*triangles.min(axis=(0, 1)), *triangles.max(axis=(0, 1))]
        return float(np.linalg.det(triangles).sum() / 6), pytest.approx(ends, abs=1e-4)

    return measured


def sees(world, eye, target, height=1.7):
    ends = world.on_ground(np.array([[*eye, np.inf], [*target, np.inf]])) + np.array([0, 0, height])
    return bool(world.sees(ends[:1], ends[1:])[0, 0])


def array_mesh(flags, vertex_data):
    surface = {"primitive": 3, "format": flags, "vertex_count": 36, "aabb": Numbers("AABB", [-0.5] * 3 + [1] * 3)}
    return resource("ArrayMesh", _surfaces=[surface | {"vertex_data": vertex_data.tobytes()}])


CLOCKWISE = CUBE[:, ::-1].reshape(-1, 3)
WITH_A_FOURTH = np.pad(CLOCKWISE, ((0, 0), (0, 1)))


@pytest.mark.parametrize(
    ("shape", "volume", "half"),
    [
        (resource("BoxShape3D", size=vector(2, 4, 6)), 48, (1, 2, 3)),
        (resource("SphereShape3D"), math.pi / 6, (0.5, 0.5, 0.5)),
        (resource("CylinderShape3D"), math.pi / 2, (0.5, 1, 0.5)),
        (resource("CapsuleShape3D", height=3.0), math.pi * (1 / 2 + 1 / 6), (0.5, 1.5, 0.5)),
        (resource("ConvexPolygonShape3D", points=points([*np.eye(3), *-np.eye(3)])), 4 / 3, (1, 1, 1)),
        (resource("ConcavePolygonShape3D", data=points(CLOCKWISE)), 1, (0.5, 0.5, 0.5)),
        (resource("PrismMesh", size=vector(2, 2, 2)), 4, (1, 1, 1)),
        (resource("TorusMesh"), 0.86, (1, 0.25, 1)),
        (array_mesh(1 << 35, CLOCKWISE.astype("<f4")), 1, (0.5, 0.5, 0.5)),
        (array_mesh(1, WITH_A_FOURTH.astype("<f4")), 1, (0.5, 0.5, 0.5)),
        (array_mesh(1 << 35 | 1 << 29, ((WITH_A_FOURTH + 0.5) * 65535).astype("<u2")), 1, (0.5, 0.5, 0.5)),
    ],
    ids=range(11),
)
def test_shapes_and_meshes_have_their_size_and_face_outward(solids, shape, volume, half):
    mirror = transform(0, 0, 0, basis=np.diag([-1, 1, 1]))
    nodes = body("B", shape, transform=mirror) if "Shape" in shape.type else [node("M", "MeshInstance3D", mesh=shape)]
    assert solids(*nodes) == (pytest.approx(volume, rel=0.1), [*np.negative(half), *half])


def test_rotations_go_by_y_then_x_then_z_and_keep_the_scale(solids):
    bar = resource("BoxShape3D", size=vector(1, 2, 4))
    turned = body("B", bar, scale=vector(1, 1, 2), rotation_degrees=vector(90, 90, 0), position=vector(10, 0, 0))
    assert solids(*turned)[1] == [9, -4, -0.5, 11, 4, 0.5]


def test_csg_shapes_are_cut_in_their_order(solids):
    wall = node("Wall", "CSGBox3D", size=vector(6, 4, 1), position=vector(0, 2, 0))
    door = node("Wall/Door", "CSGBox3D", operation=2, size=vector(2, 2, 3), position=vector(0, -1, 0))
    sill = node("Wall/Sill", "CSGBox3D", position=vector(0, -1.5, 0))
    hidden = node("Wall/Off", "CSGBox3D", operation=1, visible=False)
    assert [solids(wall, *more)[0] for more in ([door, hidden], [door, sill], [sill, door])] == pytest.approx(
        [20, 21, 20]
    )
    wedge = node("P", "CSGPolygon3D", polygon=points([(0, 0), (0, 2), (3, 0)]), depth=2.0)
    assert solids(wedge) == (pytest.approx(6), [0, 0, -2, 3, 2, 0])


def test_a_csg_shape_that_is_not_closed_is_listed(tmp_path):
    sheet = node("Sheet", "CSGMesh3D", mesh=resource("PlaneMesh"))
    parsed = read(written(tmp_path / "a.tscn", [REGION, sheet, node("Sheet/Hole", "CSGBox3D", operation=2)]))
    assert "not a closed surface" in parsed.unread["Sheet"]


def test_a_grid_map_places_and_turns_its_items(solids):
    library = resource("MeshLibrary", {"item/3/shapes": [resource("BoxShape3D"), transform(1, 0, 0)]})
    # Turn 16 is a quarter about y, which takes x to -z. Turn 1 is a quarter about z, which takes x to y.
    for turn, middle in (0, (-2, 3, 5)), (16, (-3, 3, 4)), (22, (-3, 3, 6)), (1, (-3, 4, 5)):
        cells = Numbers("PackedInt32Array", np.array([-2, 1, 2, 0, 3, turn], "<i2").view("<i4"))
        found = solids(node("G", "GridMap", mesh_library=library, data={"cells": cells}))
        assert found[1] == [*np.subtract(middle, 0.5), *np.add(middle, 0.5)]


def test_models_come_in_with_their_import_settings_and_overrides(solids, tmp_path):
    faces = "".join("".join(f"v {x} {y} {z}\n" for x, y, z in one) + "f -3 -2 -1\n" for one in CUBE)
    (tmp_path / "crate.obj").write_text(faces, encoding="utf-8")
    (tmp_path / "crate.obj.import").write_text("[params]\nscale_mesh=Vector3(2, 2, 2)\n", encoding="utf-8")
    assert solids(node("M", "MeshInstance3D", mesh=File("ArrayMesh", "res://crate.obj")))[0] == pytest.approx(8)
    write_nodes(tmp_path / "hut.glb", **{"Wall-col": CUBE[..., [0, 2, 1]][:, ::-1], "Vines": 3 * CUBE})
    moved = node("Hut/Wall", transform=transform(5, 0, 0))
    assert solids(node("Hut", scene_file("hut.glb"), position=vector(0, 1, 0)), moved)[1] == [
        4.5,
        0.5,
        -0.5,
        5.5,
        1.5,
        0.5,
    ]


def test_sight_comes_from_the_colliders_and_not_from_the_navmesh_s_edges():
    world = Baker().world(read(FAULTS / "baked_margin.tscn").level)
    assert (sees(world, (1, 3.5), (9, 3.5)), sees(world, (1, 5), (9, 5))) == (True, False)


def test_without_colliders_the_margin_is_allowed_for(tmp_path):
    text = (FAULTS / "baked_margin.tscn").read_text(encoding="utf-8").partition('[node name="Pillar')[0]
    (tmp_path / "a.tscn").write_text(text, encoding="utf-8")
    world = Baker().world(read(tmp_path / "a.tscn").level)
    assert [sees(world, (1, y), (9, y)) for y in (3.5, 4.4, 4.6, 5)] == [True, True, False, False]


def test_roles_take_nodes_out_of_the_model_and_put_them_in(tmp_path):
    def post(name, z, kind="StaticBody"):
        return body(name, resource("BoxShape3D", size=vector(1, 3, 1)), kind, position=vector(5, 1.5, z))

    nodes = [
        REGION,
        *post("Post", 1),
        *post("Hedge", 3),
        *post("Crate", 5, "RigidBody"),
        *post("Fog", 7, "Area"),
        *post("Sign", 9),
    ]
    path = written(tmp_path / "a.tscn", nodes)
    world = Baker().world(read(path).level)
    assert [sees(world, (1, z), (9, z)) for z in (1, 3, 5, 7, 9)] == [False, False, True, True, False]
    kinds = {"Hedge": "cover", "Crate": "wall", "Fog": "smoke", "Sign": "entities"}
    parsed = read(path, roles={name: {"becomes": kind} for name, kind in kinds.items()})
    world = Baker().world(parsed.level)
    assert [sees(world, (1, z), (9, z)) for z in (1, 3, 5, 7, 9)] == [False, True, False, False, True]
    assert not sees(world, (1, 3), (9, 3), 0.8) and [one.position for one in parsed.entities] == [(5, 9, 1.5)]


def test_a_scene_without_a_navmesh_gets_a_grid_and_follows_the_scenes_in_it(tmp_path):
    def wall(depth):
        written(tmp_path / "wall.tscn", [node("W", "CSGBox3D", size=vector(1, 6, depth), use_collision=True)])

    wall(2)
    floor = body("Floor", resource("BoxShape3D", size=vector(50, 1, 10)), position=vector(0, -0.5, 0))
    level = read(written(tmp_path / "a.tscn", [node("R", "Node3D"), *floor, node("W", scene_file("wall.tscn"))])).level
    baker = Baker()
    assert (level.navigation.kind, level.bounds, sees(baker.world(level), (-4, 3), (4, 3))) == (
        "grid",
        (-25, -5, 25, 5),
        True,
    )
    wall(8.25)
    assert not sees(baker.world(level), (-4, 3), (4, 3))


def test_endless_ground_is_cut_to_what_stands_on_it(tmp_path):
    fence = transform(9, 0, 0, basis=[(0, -1, 0), (1, 0, 0), (0, 0, 1)])
    endless = resource("WorldBoundaryShape3D")
    nodes = [*body("Ground", endless), *body("Fence", endless, transform=fence), *body("Box", resource("BoxShape3D"))]
    parsed = read(written(tmp_path / "a.tscn", [node("R", "Node3D"), *nodes]))
    assert (parsed.level.bounds, list(parsed.unread)) == ((-20.5, -20.5, 20.5, 20.5), ["Fence/Shape"])


def test_a_gltf_s_own_colliders_count_and_an_override_that_misses_is_listed(tmp_path):
    file = Gltf()
    meshes = [file.mesh(file.primitive(CUBE * size)) for size in (9, 2)]
    shapes = [{"type": "box", "box": {"size": [50, 1, 4]}}, {"type": "trimesh", "trimesh": {"mesh": meshes[1]}}]
    file.header["extensions"] = {"OMI_physics_shape": {"shapes": shapes}}
    file.node(name="Look", mesh=meshes[0])
    for number in range(2):
        file.node(name="Solid", extensions={"OMI_physics_body": {"collider": {"shape": number}}})
    file.write(tmp_path / "hut.glb")
    parsed = read(
        written(tmp_path / "a.tscn", [node("R", "Node3D"), node("Hut", scene_file("hut.glb")), node("Hut/Door")])
    )
    assert (parsed.level.bounds, len(parsed.level.models[0].triangles())) == ((-25, -2, 25, 2), 24)
    assert list(parsed.unread) == ["Hut/Door"]


def test_meshes_are_the_floor_where_the_colliders_have_none(tmp_path):
    ground = node("Ground", "MeshInstance3D", mesh=resource("PlaneMesh", size=vector(50, 6)))
    post = body("Post", resource("BoxShape3D", size=vector(0.1, 3, 0.1)))
    parsed = read(written(tmp_path / "a.tscn", [node("R", "Node3D"), ground, *post]))
    assert (parsed.level.bounds, parsed.level.models[0].include) == ((-25, -3, 25, 3), ("Ground",))


def test_importing_again_brings_links_and_colliders_up_to_date(tmp_path):
    path, choices = written(tmp_path / "a.tscn", [REGION]), ImportChoices.parse({})
    project = project_from(read(path), path, choices)
    for nodes, count in (godot.keep(), 1), ([REGION], 0):
        project = reimported(project, read(written(path, nodes)), path, choices).project
        level = project.level
        assert (len(level.links), len(level.models), level.navigation.edges_block_sight) == (count, count, not count)


def public(name):
    if not (PUBLIC / name).exists():
        pytest.skip("the public scenes are not beside this checkout")
    parsed = read(PUBLIC / name)
    assert parsed.question is None
    return parsed


@pytest.mark.parametrize(
    ("name", "faces", "area", "models"),
    [
        ("navigation-2d/navigation.tscn", 52, 94_752.5, 0),
        ("navigation-2d/navigation_polygon.res", 52, 94_752.5, 0),
        ("navigation-3d/navmesh.tscn", 137, 205.5, 1),
        ("teleport/navigation_teleport.tscn", 4, 162, 1),
    ],
)
def test_public_navmeshes(name, faces, area, models):
    parsed = public(name)
    assert (len(outlines(parsed)), len(parsed.level.models)) == (faces, models)
    assert shapely.area(outlines(parsed)).sum() == pytest.approx(area, abs=0.05)


def test_public_levels():
    bomber, zombies = public("bomber/world.tscn"), public("zombies/level1.tmx")
    assert (sum(one.outline().area for one in bomber.level.obstacles), len(bomber.entities)) == (132 * 48**2, 70 + 12)
    assert ([(one.name, one.amount) for one in zombies.walls], len(zombies.entities)) == ([("Obstacles:wall", 38)], 13)
    world = Baker().world(public("geqo/world.tscn").level)
    behind_cover = [sees(world, (11 - 4, -14.6), (11 + 4, -14.6), height) for height in (0.8, 1.7)]
    assert (sees(world, (-15, 8), (-7, 8)), behind_cover) == (False, [False, True])
    world = Baker().world(public("teleport/navigation_teleport.tscn").level)
    assert 43 < world.path_lengths(np.array([0, -11, 1.0]), np.array([[-18, -48, 1.0]]))[0] < 52
