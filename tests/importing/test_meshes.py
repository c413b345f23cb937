"""OBJ and benchmark meshes, and the welding and the floors that all mesh formats share."""

from pathlib import Path

import networkx as nx
import numpy as np
import pytest
import shapely
from support.mesh_files import HOUSE_OBJ, SQUARE_V2, SQUARE_V3, outlines, read

from navscope.model import InputError
from navscope.model.importers.levels import import_level
from navscope.model.project.editor_state import ImportChoices

# The published meshes have their own licences, so they are kept beside the checkout and not in it.
PUBLISHED = Path(__file__).parents[3] / "shared" / "data" / "levels" / "navmesh"


def published(name, **choices):
    if not (PUBLISHED / name).exists():
        pytest.skip("the published navigation meshes are not beside this checkout")
    return import_level(PUBLISHED / name, ImportChoices.parse(choices))


def islands(reading):
    graph = nx.Graph()
    for number, face in enumerate(reading.level.navigation.faces):
        graph.add_edges_from((number, frozenset((face[at - 1], face[at]))) for at in range(len(face)))
    return nx.number_connected_components(graph)


def area(reading):
    summed = sum(one.area for one in outlines(reading))
    assert shapely.union_all(outlines(reading)).area == pytest.approx(summed, rel=1e-5)
    return summed


def obj(*faces):
    """Each face is a list of (x, height, z)."""
    return "".join(
        "".join(f"v {x} {y} {z}\n" for x, y, z in face) + f"f {' '.join(map(str, range(-len(face), 0)))}\n"
        for face in faces
    )


def slab(x, z, height, size=4):
    return [(x, height, z), (x + size, height, z), (x + size, height, z + size), (x, height, z + size)]


@pytest.mark.parametrize(
    ("name", "vertices", "faces", "parts", "size", "bounds", "is_flat"),
    [
        ("godot4_navigation_polygon.tscn", 73, 31, 1, 128564.5, (146, 51, 704, 525), True),
        ("godot4_navmesh.tres", 93, 87, 3, 151.09, (-7.75, -6.75, 7.75, 6.75), False),
        ("arena-merged.mesh", 112, 55, 1, 2054, (1, 1, 48, 48), True),
    ],
)
def test_published_counts(name, vertices, faces, parts, size, bounds, is_flat):
    reading = published(name)
    mesh = reading.level.navigation
    assert (len(mesh.vertices), len(mesh.faces), islands(reading), reading.question) == (vertices, faces, parts, None)
    assert area(reading) == pytest.approx(size, abs=0.006)
    assert (reading.level.bounds, mesh.edges_block_sight) == (bounds, is_flat)


def test_the_published_mesh_keeps_its_floors_or_a_band_of_them():
    asked = published("level.nav.obj")
    assert (len(outlines(asked)), asked.level.has_floors) == (552, True)
    assert "552 faces in 24 islands with an area of 168.13, on 551 vertices welded from 563" in asked.notes[0]
    answers = [published("level.nav.obj", heights=band) for band in asked.bands]
    assert sorted(map(area, answers), reverse=True) == list(map(area, answers))
    assert len({one.wkt for answer in answers for one in outlines(answer)}) == 552


def test_floors_that_overlap_are_kept(tmp_path):
    reading = read(tmp_path, "house.obj", HOUSE_OBJ)
    assert (reading.level.has_floors, reading.bands) == (True, [(0, 2), (1, 3)])
    assert "4 faces in 2 islands with an area of 87.50, on 11 vertices welded from 13" in reading.notes[0]
    assert (sum(one.area for one in outlines(reading)), islands(reading)) == (87.5, 2)


def test_a_band_keeps_heights_and_polygons(tmp_path):
    reading = read(tmp_path, "house.obj", HOUSE_OBJ, heights=(1, 2))
    (ramp,) = outlines(reading)
    assert list(ramp.exterior.coords)[:-1] == [(4, 4, 0), (8, 4, 0), (8, 10, 3), (4, 10, 3)]
    assert (reading.question, reading.level.y_axis, reading.level.navigation.edges_block_sight) == (None, "down", False)


def test_a_band_may_hold_several_floors(tmp_path):
    assert read(tmp_path, "house.obj", HOUSE_OBJ, heights=(0, 3)).level.has_floors


@pytest.mark.parametrize("seed", range(4))
def test_suggested_bands_work_and_the_first_is_the_largest_possible(tmp_path, seed):
    chance = np.random.default_rng(seed)
    heights = (chance.permutation(12) * 0.0731 - 0.4).round(4)
    slabs = [slab(*chance.integers(0, 12, 2), height, chance.integers(2, 6)) for height in heights]
    shapes = np.array([shapely.Polygon(np.array(one)[:, ::2]) for one in slabs])
    runs = [shapes[(heights >= low) & (heights <= high)] for low in heights for high in heights]
    best = max(shapely.area(run).sum() for run in runs if shapely.area(run).sum() == shapely.union_all(run).area)
    asked = read(tmp_path, "pile.obj", obj(*slabs))
    assert area(read(tmp_path, "pile.obj", obj(*slabs), heights=asked.bands[0])) == best
    for band in asked.bands:
        answer = read(tmp_path, "pile.obj", obj(*slabs), heights=[float(f"{end:g}") for end in band])
        assert answer.question is None
        assert area(answer) == shapely.area(shapes[(heights >= band[0]) & (heights <= band[1])]).sum()


@pytest.mark.parametrize("lift", [0, 0.02])
def test_faces_that_overlap_on_one_floor_are_cut_and_joined(tmp_path, lift):
    reading = read(tmp_path, "rugs.obj", obj(slab(0, 0, 1), slab(2, 2, 1 + lift), slab(1, 1, 1, 1), slab(5, 3, 1)))
    assert (reading.question, area(reading), islands(reading)) == (None, 16 + 12 + 13, 1)
    assert any("twice" in note for note in reading.notes)


def test_objects_and_groups_can_be_chosen(tmp_path):
    reading = read(tmp_path, "house.obj", HOUSE_OBJ, level="floor")
    assert (reading.levels, reading.level_name) == (["floor", "upper storey", "ramp", "deck"], "floor")
    assert (reading.question, area(reading), len(reading.level.navigation.vertices)) == (None, 32, 6)
    assert len(outlines(read(tmp_path, "house.obj", HOUSE_OBJ, level="upper storey"))) == 2


def test_faces_that_cannot_be_walked_on_are_left_out_with_a_note(tmp_path):
    wall, line = [(0, 0, 0), (1, 0, 0.33333), (3, 1, 1)], [(0, 0, 0), (0, 0, 0.00001), (1, 0, 1)]
    bow = [(10, 0, 0), (14, 0, 3), (14, 0, 0), (10, 0, 1)]
    reading = read(tmp_path, "a.obj", obj(slab(0, 0, 0), slab(0, 0, 0)[::-1], wall, line, bow))
    assert area(reading) == 16
    for words in ("2 faces: vertical or without area", "1 face: self-crossing", "1 face: repeated"):
        assert words in " ".join(reading.notes)


@pytest.mark.parametrize(
    ("size", "bump", "blocks"), [(4, 0.4, True), (4, 0.6, False), (400, 2, True), (400, 60, False)]
)
def test_a_bump_leaves_the_walls_in_metres_and_in_centimetres(tmp_path, size, bump, blocks):
    face = [(0, bump, 0), *slab(0, 0, 0, size)[1:]]
    assert read(tmp_path, "a.obj", obj(face)).level.navigation.edges_block_sight == blocks


def test_z_up_is_detected(tmp_path):
    reading = read(tmp_path, "a.obj", "v 0 0 1\nv 5 0 1\nv 0 3 2\nf 1 2 3\n")
    assert reading.level.navigation.vertices == ((0, 0, 1), (5, 0, 1), (0, 3, 2))
    assert reading.level.y_axis == "up"
    assert "z was taken as up" in " ".join(reading.notes)


def test_large_coordinates_get_advice_until_a_scale_is_chosen(tmp_path):
    assert "pixels" in read(tmp_path, "a.obj", obj(slab(0, 0, 0, 300))).notes[-1]
    assert "pixels" not in read(tmp_path, "a.obj", obj(slab(0, 0, 0, 300)), scale=0.1).notes[-1]
    assert "centimetres" in read(tmp_path, "a.obj", obj(slab(0, 0, 0, 300), slab(300, 0, 9, 300))).notes[-1]


@pytest.mark.parametrize("text", [SQUARE_V2, SQUARE_V2.replace("\n", " ")])
def test_benchmark_version_2(tmp_path, text):
    reading = read(tmp_path, "a.mesh", text)
    assert (area(reading), islands(reading), reading.level.navigation.edges_block_sight) == (16, 1, True)


def test_benchmark_version_3_leaves_out_solid_faces(tmp_path):
    reading = read(tmp_path, "a.mesh", SQUARE_V3)
    assert (area(reading), reading.level.obstacles) == (12, ())
    assert not shapely.union_all(outlines(reading)).intersects(shapely.Point(2, 1))


def test_benchmark_version_3_makes_a_wall_of_a_closed_edge(tmp_path):
    (wall,) = read(tmp_path, "a.mesh", SQUARE_V3.replace("0 3\n", "0 -3\n").replace("5 2 0", "5 -2 0")).level.obstacles
    assert wall.outline().hausdorff_distance(shapely.LineString([(2, 2), (4, 4)])) < 0.01


@pytest.mark.parametrize(
    ("name", "text", "choices", "words"),
    [
        ("a.obj", HOUSE_OBJ[:-8], {}, "line 26: a face needs 3 or more corners"),
        ("a.obj", HOUSE_OBJ[:38], {}, "line 4: a vertex needs three numbers"),
        ("a.obj", "v 0 0 0\n", {}, "no faces; it may be cut off"),
        ("a.obj", HOUSE_OBJ + "f 1 2 14", {}, "line 27: there is no vertex 14"),
        ("a.obj", HOUSE_OBJ + "f 1 2 -14", {}, "line 27: there is no vertex -14"),
        ("a.obj", HOUSE_OBJ + "v 1e9 0 0", {}, "limit"),
        ("a.obj", HOUSE_OBJ, {"heights": (5, 6)}, "they lie from 0 to 3"),
        ("a.obj", HOUSE_OBJ, {"heights": (2, 1)}, "low first"),
        ("a.obj", HOUSE_OBJ, {"level": "flor"}, 'did you mean "floor"'),
        ("a.obj", HOUSE_OBJ, {"walls": ["deck"]}, "an OBJ mesh has no walls to choose"),
        ("a.mesh", SQUARE_V2[:-6], {}, "ends where a face's neighbour should be; it may be cut off"),
        ("a.mesh", SQUARE_V2.replace("5 4", "5 4000000000"), {}, "limit"),
        ("a.mesh", SQUARE_V2.replace("5 4", "5 3"), {}, "line 12: there is more than the 3 faces"),
        ("a.mesh", SQUARE_V3.replace("3 4 5", "3 4 6"), {}, 'line 11: "6" cannot be a face\'s vertex'),
        ("a.mesh", "MeshVersionFormatted 1", {}, "not a benchmark mesh"),
    ],
    ids=range(15),
)
def test_a_fault_is_named(tmp_path, name, text, choices, words):
    with pytest.raises(InputError, match=f"{name}: .*{words}"):
        read(tmp_path, name, text, **choices)
