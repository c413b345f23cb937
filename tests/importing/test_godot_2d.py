"""Godot scenes in 2D: tile maps, bodies, transforms, regions and entities."""

import math
from pathlib import Path

import numpy as np
import pytest
import shapely
from shapely import affinity
from support import godot_files as godot
from support.godot_files import (
    FLOOR,
    HALF,
    MUD,
    WALL,
    WEDGE,
    body,
    navigation,
    node,
    points,
    read,
    rectangle,
    resource,
    scene_file,
    tile_layer,
    tile_set,
    vector,
)
from support.godot_writing import Numbers, written
from support.mesh_files import outlines
from support.tile_maps import assert_walls, walls

from navscope.model.level.baker import Baker

FAULTS = Path(__file__).parents[1] / "fixtures" / "faults" / "levels"


@pytest.fixture
def scene(tmp_path):
    def reading(*nodes, **choices):
        return read(
            written(tmp_path / f"{len(list(tmp_path.iterdir()))}.tscn", [node("R", "Node2D"), *nodes]), **choices
        )

    return reading


def world_of(parsed):
    return Baker().world(parsed.level)


def sees(world, eye, target):
    return bool(world.sees(np.array([[*eye, 1.7]]), np.array([[*target, 1.0]]))[0, 0])


def walk(world, start, end):
    return float(world.path_lengths(np.array([*start, 0.0]), np.array([[*end, 0.0]]))[0])


@pytest.mark.parametrize("flags", range(8))
def test_flips_turn_collision_and_navigation_polygons(scene, flags):
    corners = [(y, x) if flags & 4 else (x, y) for x, y in HALF]
    shape = shapely.Polygon([(40 + (-x if flags & 1 else x), -8 + (-y if flags & 2 else y)) for x, y in corners])
    assert_walls(scene(tile_layer("Map", tile_set(), [(2, -1, *WEDGE, flags << 12)])), shape)
    assert outlines(scene(tile_layer("Map", tile_set(), [(2, -1, *MUD, 1 | flags << 12)])))[0].equals(shape)


def test_a_tile_map_has_layers_that_can_be_turned_off(scene):
    def cells(x):
        return Numbers("PackedInt32Array", np.frombuffer(godot.cell_bytes([(x, -2, *WALL, 0)]), "<i4"))

    layers = {"layer_0__name": "Rock", "layer_0__tile_data": cells(-3), "layer_1__tile_data": cells(0)}
    layers |= {"layer_2__enabled": False, "layer_2__tile_data": cells(5)}
    parsed = scene(node("Map", "TileMap", tile_set=tile_set(), scale=vector(2, 2), position=vector(5, 0), **layers))
    assert_walls(parsed, shapely.box(-91, -64, -59, -32), shapely.box(5, -64, 37, -32))
    assert [one.name for one in parsed.walls] == ["Map/Rock", "Map/layer_1"]
    assert (parsed.level.bounds, parsed.level.navigation.cell, parsed.tile_size) == ((-91, -64, 37, -32), 32, 16)


@pytest.mark.parametrize("shape", [1, 2, 3])
@pytest.mark.parametrize("axis", [0, 1])
def test_cells_of_every_layout_fit_together(scene, shape, axis):
    cells = [(x, y, *MUD, 0) for x in range(-2, 2) for y in range(-2, 2)]
    for layout in range(6):
        tiles = tile_set(
            tile_shape=shape, tile_layout=layout, tile_offset_axis=axis, tile_size=Numbers("Vector2i", (32, 16))
        )
        found = walls(scene(tile_layer("Walls", tiles, cells)))
        assert (found.geom_type, found.area) == ("Polygon", 16 * 512 * {1: 0.5, 2: 1, 3: 0.75}[shape])


def test_an_isometric_cell_lies_where_godot_puts_it(scene):
    tiles = tile_set(tile_shape=1, tile_layout=5, tile_size=Numbers("Vector2i", (32, 16)))
    assert walls(scene(tile_layer("Walls", tiles, [(3, 1, *MUD, 0)]))).centroid.coords[0] == (48, 40)


def test_tiles_give_the_navmesh_and_their_colliders_give_sight(scene):
    kinds = {".": FLOOR, "#": WALL, "~": MUD}
    cells = [(x, y, *kinds[one], 0) for y, row in enumerate([".#.", ".~.", "..."]) for x, one in enumerate(row)]
    parsed = scene(tile_layer("Map", tile_set(), cells), scale=1 / 16)
    world = world_of(parsed)
    assert (sees(world, (0.5, 0.5), (2.5, 0.5)), sees(world, (0.5, 1.5), (2.5, 1.5))) == (False, True)
    assert walk(world, (0.5, 1.5), (2.5, 1.5)) == pytest.approx(1 + math.sqrt(2))
    water = world_of(scene(tile_layer("Map", tile_set(), cells), roles={"Map": {"becomes": "water"}}))
    assert sees(water, (8, 8), (40, 8))
    (mud,) = scene(tile_layer("Map", tile_set(), cells), roles={"ground=mud": {"becomes": "slow"}}).level.areas
    assert mud.outline().bounds == (16, 16, 32, 32)


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        (resource("RectangleShape2D"), shapely.box(-10, -10, 10, 10)),
        (resource("RectangleShape2D", extents=vector(3, 9)), shapely.box(-3, -9, 3, 9)),
        (resource("CircleShape2D"), shapely.Point(0, 0).buffer(10)),
        (resource("CapsuleShape2D", radius=4.0), shapely.LineString([(0, -11), (0, 11)]).buffer(4)),
        (resource("ConvexPolygonShape2D", points=points(HALF)), shapely.Polygon(HALF)),
        (resource("SegmentShape2D", b=vector(30, 0)), shapely.box(-0.5, -0.5, 30.5, 0.5)),
    ],
    ids=range(6),
)
def test_a_shape_goes_through_every_scene_and_transform_above_it(scene, tmp_path, shape, expected):
    written(tmp_path / "prop.scn", [node("Prop", "Node2D"), *body("Body", shape, position=vector(5, 0))], "zstd")
    written(tmp_path / "base.tscn", [node("Room", "Node2D", scale=vector(2, 3)), node("A", scene_file("prop.scn"))])
    written(tmp_path / "room.tscn", [node("Room", scene_file("base.tscn")), node("A", rotation=0.5)])
    parsed = scene(
        node("Wing", scene_file("room.tscn"), position=vector(100, 7)),
        node("Wing/A/Body/Shape", skew=0.0, position=vector(0, 1)),
    )
    expected = affinity.rotate(affinity.translate(expected, 5, 1), 0.5, (0, 0), use_radians=True)
    expected = affinity.translate(affinity.scale(expected, 2, 3, origin=(0, 0)), 100, 7)
    assert_walls(parsed, expected, within=0.015 * expected.area)


def test_only_what_collides_is_a_wall_and_the_rest_is_accounted_for(scene):
    square = resource("RectangleShape2D")
    parsed = scene(
        node("Fence", "StaticBody2D", visible=False),
        node("Fence/On", "CollisionPolygon2D", polygon=points(HALF)),
        node("Fence/Off", "CollisionShape2D", shape=square, disabled=True),
        node("Fence/Edge", "CollisionShape2D", shape=resource("WorldBoundaryShape2D")),
        *body("Ghost", square, collision_layer=0),
        *body("Trigger", square, "Area"),
        node("Loose", "CollisionShape2D", shape=square),
        node("Land", "Terrain2D"),
        node("Statue", "CSGBox3D"),
        node("Gone", scene_file("gone.tscn"), position=vector(1, 2)),
        node("Lamp", "PointLight2D"),
    )
    assert_walls(parsed, shapely.Polygon(HALF))
    assert set(parsed.unread) == {"Fence/Edge", "Loose", "Land", "Statue", "Gone"}
    assert {"Ghost", "Trigger"} < {one.name for one in parsed.candidates} and "PointLight2D" in " ".join(parsed.notes)


def test_markers_and_characters_are_entities_until_they_get_another_role(scene, tmp_path):
    script = godot.File("Script", "res://orc.gd")
    orc = [node("Orc", "CharacterBody2D", ["foes"], motion_mode=1, script=script, health=5), node("Muzzle", "Marker2D")]
    written(tmp_path / "orc.tscn", [*orc, node("Shape", "CollisionShape2D", shape=resource("RectangleShape2D"))])
    nodes = [
        tile_layer("Map", tile_set(), [(0, 0, *WALL, 0)]),
        node("A", scene_file("orc.tscn"), ["boss"], position=vector(50, 0), rotation=math.pi / 2, health=9),
        node("B", scene_file("orc.tscn"), position=vector(90, 0)),
        node("Spawns", "Node2D", position=vector(0, 40)),
        node("Spawns/0", "Marker2D", ["spawns"]),
    ]
    assert [(one.id, one.position, one.facing, one.tags, one.attributes) for one in scene(*nodes).entities] == [
        ("A", (50, 0), 90, ("foes", "boss"), {"health": 9}),
        ("B", (90, 0), 0, ("foes",), {"health": 5}),
        ("Spawns_0", (0, 40), 0, ("spawns",), {}),
    ]
    parsed = scene(*nodes, roles={"orc": {"becomes": "cover"}, "boss": {"becomes": "nothing"}})
    assert [(one.id, one.outline().bounds) for one in parsed.level.obstacles[1:]] == [("orc_1", (80, -10, 100, 10))]
    assert [one.id for one in parsed.entities] == ["Spawns_0"]


def test_a_cell_may_hold_a_scene(scene, tmp_path):
    written(
        tmp_path / "post.tscn",
        [node("Post", "Node2D", position=vector(1, 0)), *body("Body", resource("RectangleShape2D"))],
    )
    scenes = resource("TileSetScenesCollectionSource", {"scenes/1/scene": scene_file("post.tscn")})
    parsed = scene(tile_layer("Map", tile_set({"sources/1": scenes}), [(x, 0, 1, 0, 0, 1) for x in (0, 4)]))
    assert_walls(parsed, shapely.box(-1, -2, 19, 18), shapely.box(63, -2, 83, 18))


def test_links_obstacles_and_costs(tmp_path):
    level = read(written(tmp_path / "a.tscn", godot.yard()), scale=0.5).level
    assert [(one.from_, one.to, one.one_way) for one in level.links] == [((20, 20, 0), (20, 35, 0), True)]
    assert [(one.outline().bounds, one.cost) for one in level.areas] == [((16, 30, 32, 40), 2)]
    assert (level.obstacles[-1].outline().bounds, level.obstacles[-1].blocks_sight) == ((26, 32, 28, 34), False)
    world = Baker().world(level)
    assert (walk(world, (20, 20), (20, 35)), walk(world, (20, 35), (20, 20))) == (pytest.approx(15), math.inf)


@pytest.mark.parametrize(
    ("gap", "setting", "flag", "joined"),
    [
        (0.8, "", True, True),
        (1.5, "", True, False),
        (1.5, "2d/default_edge_connection_margin=2.0", True, True),
        (0.8, "2d/use_edge_connections=false", True, False),
        (0.8, "", False, False),
        (0, "", False, True),
    ],
)
def test_regions_join_within_the_project_s_margin(scene, tmp_path, gap, setting, flag, joined):
    (tmp_path / "project.godot").write_text(f"config_version=5\n[navigation]\n{setting}\n", encoding="utf-8")
    square = navigation(rectangle(0, 0, 50, 50))
    parsed = scene(
        node("A", "NavigationRegion2D", navigation_polygon=square),
        node(
            "B",
            "NavigationRegion2D",
            navigation_polygon=square,
            position=vector(50 + gap, 0),
            use_edge_connections=flag,
        ),
    )
    assert math.isfinite(walk(world_of(parsed), (10, 10), (90, 10))) == joined


def test_a_hairline_crack_within_a_region_is_closed(scene):
    cracked = navigation(rectangle(0, 0, 10.031249, 10), rectangle(10.031251, 0, 20, 10))
    world = world_of(scene(node("A", "NavigationRegion2D", navigation_polygon=cracked)))
    assert walk(world, (5, 5), (15, 5)) == pytest.approx(10)


@pytest.mark.parametrize("thickness", [20, 0, -4])
def test_without_colliders_the_walls_stand_back_by_the_baked_radius(scene, thickness):
    """However thin the wall was, and though the baker cut corners, it still blocks."""
    left, right = 90 - thickness / 2, 110 + thickness / 2
    ring = [
        rectangle(0, 0, left, 200),
        rectangle(right, 0, 200, 200),
        rectangle(left, 0, right, 40),
        rectangle(left, 160, right, 200),
    ]
    baked = navigation(*ring, outlines=[points(rectangle(-10, -10, 210, 210))])
    world = world_of(scene(node("A", "NavigationRegion2D", navigation_polygon=baked)))
    assert not any(sees(world, (20, y), (180, 200 - y)) for y in np.linspace(20, 180, 41))
    assert (sees(world, (20, 46), (180, 46)), sees(world, (20, 54), (180, 54))) == (True, False)


@pytest.mark.parametrize(
    ("name", "choices", "bounds", "area", "islands"),
    [
        ("godot3_under_control.tscn", {}, (200, 100, 220, 120), 400, 1),
        ("godot3_under_environment.tscn", {}, (0, 0, 10, 10), 100, 1),
        ("godot3_translation.tscn", {}, (50, 0, 60, 10), 100, 1),
        ("godot3_degrees.tscn", {}, (-10, 0, 0, 10), 100, 1),
        ("godot3_overlap.tscn", {}, (0, 0, 170, 130), 17_900, 2),
        ("godot4_position.tscn", {}, (0, 0, 20, 10), 200, 1),
        ("godot4_layers.tscn", {}, (0, 0, 10, 10), 80, 2),
        ("godot4_layers.tscn", {"navigation_layer": 2}, (4, 0, 6, 10), 20, 1),
        ("godot4_nested.tres", {}, (0, 0, 100, 100), 10_000, 1),
        ("moved/main.tscn", {}, (0, 0, 10, 10), 100, 1),
    ],
)
def test_scenes_that_are_easily_misread(name, choices, bounds, area, islands):
    parsed = read(FAULTS / name, **choices)
    assert (parsed.level.bounds, shapely.union_all(outlines(parsed)).area) == (bounds, area)
    assert world_of(parsed).graph.island_count == islands and f" {islands} island" in parsed.notes[0]
