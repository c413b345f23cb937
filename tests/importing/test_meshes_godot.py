"""Godot scenes and resources."""

import pytest
import shapely
from support.mesh_files import SLOPE_TRES, YARD_TSCN, outlines, read

from navscope.model import InputError

# Godot 3: the region is turned a quarter about y, which takes +x to -z, under a raised parent.
ROOM = """[gd_scene load_steps=2 format=2]
[ext_resource path="res://nav/slope.tres" type="NavigationMesh" id=1]
[node name="Room" type="Spatial"]
transform = Transform( 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 5, 0 )
[node name="Floor" type="NavigationMeshInstance" parent="."]
transform = Transform( 0, 0, 1, 0, 1, 0, -1, 0, 0, 10, 0, 0 )
navmesh = ExtResource( 1 )
"""
TOWN = """[gd_scene format=2]
[ext_resource path="res://levels/room.tscn" type="PackedScene" id=1]
[ext_resource path="res://tree.glb" type="PackedScene" id=2]
[node name="Town" type="Spatial"]
[node name="A" parent="." instance=ExtResource( 1 )]
[node name="B" parent="." instance=ExtResource( 1 )]
[node name="Floor" parent="B" index="0"]
transform = Transform( 1, 0, 0, 0, 1, 0, 0, 0, 1, 20, 0, 0 )
[node name="Tree" parent="." instance=ExtResource( 2 )]
"""


def boxes(reading):
    return [one.bounds for one in outlines(reading)]


@pytest.fixture
def game(tmp_path):
    for name, text in {"nav/slope.tres": SLOPE_TRES, "levels/room.tscn": ROOM}.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path


def test_regions_are_placed_through_their_parents(tmp_path):
    reading = read(tmp_path, "yard.tscn", YARD_TSCN)
    assert boxes(reading) == [(80, 10, 100, 50), (0, 0, 20, 10)]
    assert (reading.levels, reading.level.y_axis) == (["Wing/Côté", "Loose/Hall"], "down")
    assert "pixels" in reading.notes[-1]


def test_a_disabled_region_is_read_only_when_chosen(tmp_path):
    text = YARD_TSCN + "enabled = false\n"
    assert boxes(read(tmp_path, "yard.tscn", text)) == [(80, 10, 100, 50)]
    assert boxes(read(tmp_path, "yard.tscn", text, level="Loose/Hall")) == [(0, 0, 20, 10)]


def test_a_top_level_region_ignores_its_parents(tmp_path):
    text = YARD_TSCN.replace("position = Vector2(5, 0)", "top_level = true\nposition = Vector2(50, 0)")
    assert boxes(read(tmp_path, "yard.tscn", text))[0] == (50, 0, 70, 10)


def test_regions_that_meet_along_part_of_an_edge_are_joined(tmp_path):
    reading = read(tmp_path, "yard.tscn", YARD_TSCN + "position = Vector2(60, 20)\n")
    first, second = reading.level.navigation.faces
    assert len(set(first) & set(second)) == 2
    assert "1 island" in reading.notes[0]


def test_a_resource_alone(tmp_path):
    mesh = read(tmp_path, "slope.tres", SLOPE_TRES).level.navigation
    assert (mesh.vertices, mesh.faces) == (((0, 0, 0), (4, 0, 0), (4, 2, 1), (0, 2, 1)), ((0, 1, 2), (0, 2, 3)))


@pytest.mark.parametrize("has_project_file", [True, False])
def test_an_external_resource(game, has_project_file):
    if has_project_file:
        (game / "project.godot").touch()
    mesh = read(game, "levels/room.tscn", ROOM).level.navigation
    assert mesh.vertices == ((10, 0, 5), (10, -4, 5), (12, -4, 6), (12, 0, 6))


def test_instanced_scenes_and_what_is_overridden_in_them(game):
    reading = read(game, "town.tscn", TOWN)
    assert reading.levels == ["A/Floor", "B/Floor"]
    assert set(boxes(reading)) == {(10, -4, 12, 0), (20, 0, 24, 2)}
    assert "res://tree.glb" in reading.unread["Tree"]


def test_an_unbaked_polygon_is_built_from_its_outlines(tmp_path):
    rings = "PackedVector2Array(2, 2, 4, 2, 4, 4, 2, 4), PackedVector2Array(0, 0, 9, 0, 9, 9, 0, 9)"
    reading = read(tmp_path, "a.tres", f'[gd_resource type="NavigationPolygon"]\n[resource]\noutlines = [{rings}]')
    assert shapely.union_all(outlines(reading)).equals(shapely.box(0, 0, 9, 9) - shapely.box(2, 2, 4, 4))
    assert "not baked" in " ".join(reading.notes)


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.tres", SLOPE_TRES[:-9], "line 5: the file ends inside a value; it may be cut off"),
        ("a.tres", SLOPE_TRES.partition("polygons")[0], "no polygons; the file may be cut off"),
        ("a.tres", SLOPE_TRES.partition("vertices")[0], "bake it in Godot"),
        ("a.tres", SLOPE_TRES.replace("4, 5", "4, 6"), "line 5: .* not among the 6 vertices"),
        ("a.tres", SLOPE_TRES.replace("NavigationMesh", "Theme"), 'not a "Theme"'),
        ("a.tscn", YARD_TSCN[:150], "a string is never closed"),
        ("a.tscn", YARD_TSCN.partition('[node name="Yard')[0], "no nodes; the file may be cut off"),
        ("a.tscn", YARD_TSCN.partition('[node name="Wing')[0], "no navigation region"),
        ("a.tscn", ROOM.replace("slope", "gone"), '"res://nav/gone.tres" is missing'),
        ("a.tscn", ROOM.replace(".tres", ".res"), '"res://nav/slope.res" is missing'),
        ("a.tscn", TOWN.replace("levels/room", "a"), "contains itself"),
        ("a.tscn", "extends Node", "not a Godot scene"),
    ],
    ids=range(12),
)
def test_a_fault_is_named(game, name, text, words):
    with pytest.raises(InputError, match=words):
        read(game, name, text)
