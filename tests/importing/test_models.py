"""Importing glTF and OBJ files as geometry and as navmeshes."""

import json
from pathlib import Path

import numpy as np
import pytest
from support.buildings import box_triangles, random_building, storeys, write_obj
from support.gltf_files import write_nodes

from navscope.model.importers.levels import import_level
from navscope.model.level.baker import Baker
from navscope.model.overwriting import Output, imported_project, picture
from navscope.model.project import storage
from navscope.model.project.editor_state import ImportChoices
from navscope.model.project.project import Project

FAULTS = Path(__file__).parents[1] / "fixtures" / "faults" / "levels"
# The published levels have their own licences, so they are kept beside the checkout and not in it.
PUBLISHED = Path(__file__).parents[3] / "shared" / "data" / "levels3d"
HOUSE = box_triangles(storeys(2))
WALL = box_triangles([(10, 2, 0, 10.2, 14, 2.75)])


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def quads(*corners):
    return np.reshape(corners, (-1, 4, 3))[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3, 3).astype(float)


def strip(x0, x1, y0, y1, z0, z1):
    return (x0, y0, z0), (x1, y0, z1), (x1, y1, z1), (x0, y1, z0)


# The ground meets the stairs' foot at a T-junction, and the upper floor meets their head across a crack.
NAVMESH = quads(
    strip(0, 4, 0, 14, 0, 0), strip(4, 9, 0, 2, 0, 3), strip(9.001, 20, 0, 14, 3, 3), strip(4, 20, 3, 14, 0, 0)
)


def imported(path, **choices):
    return import_level(path, ImportChoices.parse(choices))


def world_of(path, **choices):
    return Baker().world(imported(path, **choices).level)


def published(name):
    if not (PUBLISHED / name).exists():
        pytest.skip("the published 3D levels are not beside this checkout")
    return PUBLISHED / name


def walk(world, start, end):
    ends = np.array([(*one, 0)[: world.axes] for one in (start, end)], float)
    return world.path_lengths(ends[0], ends[1:])[0]


def sees(world, eye, target):
    return world.sees(np.array([[*eye, 1.7]]), np.array([[*target, 1.7]])).item()


def saved():
    return storage.load(Project, Path("out.json"))


@pytest.mark.parametrize("choices", [{}, {"heights": (0, 1)}])
def test_a_pillar_blocks_sight_and_walking(choices):
    world = world_of(FAULTS / "floor_and_pillar.obj", **choices)
    assert (sees(world, (1, 5), (9, 5)), sees(world, (1, 1), (9, 1))) == (False, True)
    assert 8.32 <= walk(world, (1, 5), (9, 5)) < 9.5


def test_a_band_of_a_model_keeps_its_doorways_and_no_other_storey_s_walls(tmp_path):
    boxes = [
        (0, 0, -1, 10, 10, 0),
        (5, 0, 0, 5.2, 4, 3),
        (5, 6, 0, 5.2, 10, 3),
        (5, 4, 2, 5.2, 6, 3),
        (2, 0, 3, 3, 10, 6),
    ]
    world = world_of(write_obj(tmp_path / "a.obj", box_triangles(boxes)), up="z", heights=(0, 0))
    assert (walk(world, (1, 5), (9, 5)), sees(world, (1, 1), (9, 1))) == (pytest.approx(8), False)


def test_a_bump_leaves_the_walls_of_a_mesh():
    assert not sees(world_of(FAULTS / "uneven_corridor.obj"), (1, 1), (9, 1))


def test_a_room_with_z_up_is_recognised():
    level = imported(FAULTS / "z_up_room.obj").level
    assert (level.bounds, level.models[0].up, level.y_axis) == ((0, 0, 8, 6), "z", "up")


@pytest.mark.parametrize("name", ["hairline_crack.obj", "regions_with_a_step.tscn"])
def test_a_crack_or_a_step_is_walked_across(name):
    assert walk(world_of(FAULTS / name), (5, 5), (15, 5)) == pytest.approx(10)


@pytest.mark.parametrize(("across", "up", "joined"), [(0.2, 0, True), (0.3, 0, False), (0, 0.3, False)])
def test_godot_joins_regions_only_within_its_margin(write, across, up, joined):
    text = (FAULTS / "regions_with_a_step.tscn").read_text(encoding="utf-8").replace("10, 0.1", f"{10 + across}, 0.1")
    world = world_of(write(text.replace("0.1", str(up)), "a.tscn"))
    assert np.isfinite(walk(world, (5, 5), (15, 5))) == joined


def test_a_polygon_without_area_does_not_stop_regions_from_joining(write):
    text = (FAULTS / "regions_with_a_step.tscn").read_text(encoding="utf-8")
    world = world_of(write(text.replace("polygons = [", "polygons = [PackedInt32Array(1, 2), "), "a.tscn"))
    assert walk(world, (5, 5), (15, 5)) == pytest.approx(10)


def test_mending_loses_no_thin_face(tmp_path):
    faces = quads(strip(0, 5, 0, 5, 0, 0), strip(5, 5.002, 0, 5, 0, 0), strip(5.002, 10, 0, 5, 0, 0))
    world = world_of(write_nodes(tmp_path / "a.glb", floor=faces))
    assert (len(world.level.navigation.faces), walk(world, (1, 2), (9, 2))) == (6, pytest.approx(8))


@pytest.mark.parametrize(("up", "unit"), [("y", 1), ("z", 1), ("y", 0.01), ("z", 0.01)])
def test_the_up_axis_and_the_unit_are_guessed(tmp_path, up, unit):
    triangles = box_triangles(random_building(1)) / unit
    parsed = imported(write_obj(tmp_path / "a.obj", triangles if up == "z" else triangles[:, ::-1, [0, 2, 1]]))
    assert (parsed.taken, parsed.level.bounds) == (("geometry", up, unit), (0, 0, 20, 14))
    assert 15 < walk(parsed.world, (1, 1, 0), (11, 13, 6)) < 60


def test_a_miniature_gets_a_smaller_agent_and_a_vast_level_larger_cells(tmp_path):
    small = imported(write_nodes(tmp_path / "a.glb", house=box_triangles(storeys(4)) / 2))
    assert (small.level.navigation.agent_height, small.level.navigation.cell) == (0.9, 0.125)
    assert "try a scale of 2" in " ".join(small.notes)
    vast = imported(write_nodes(tmp_path / "b.glb", land=box_triangles([(0, 0, -1, 800, 800, 0)])), scale=1)
    assert (vast.level.bounds, vast.level.navigation.cell) == ((0, 0, 800, 800), 2)


def test_geometry_is_stored_by_a_relative_path_and_it_says_what_it_took(navscope):
    write_nodes(Path("house.glb"), house=HOUSE, wall=WALL)
    assert "taken for geometry" in navscope("import", "house.glb", "-o", "out.json").out
    level = json.loads(Path("out.json").read_text(encoding="utf-8"))["level"]
    assert (level["models"], level["navigation"]["max_slope"]) == (
        [{"id": "house", "file": "house.glb", "up": "y"}],
        45,
    )
    assert not sees(Baker().world(saved().level), (5, 8), (15, 8))
    outcome = navscope("import", "house.glb", "-o", "out.json", "--as", "geometry", "--leave-out", "wall")
    assert "taken for" not in outcome.out
    assert sees(Baker().world(saved().level), (5, 8), (15, 8))


@pytest.mark.parametrize(
    "commands", [["nav.glb"], ["house.glb --navmesh nav.glb"], ["house.glb", "nav.glb --update"]], ids=str
)
def test_a_navmesh_keeps_its_floors_and_is_mended(navscope, commands):
    write_nodes(Path("house.glb"), house=HOUSE, wall=WALL)
    write_nodes(Path("nav.glb"), floors=NAVMESH)
    for command in commands:
        assert navscope("import", *command.split(), "-o", "out.json").status == 0
    world = Baker().world(saved().level)
    assert walk(world, (15, 8, 0), (15, 8, 3)) == pytest.approx(146**0.5 + 1 + 5 + 72**0.5, abs=0.01)
    assert sees(world, (5, 8), (15, 8)) == (commands == ["nav.glb"])


def test_importing_again_keeps_the_choices_and_the_designer_s_work(navscope):
    write_nodes(Path("house.glb"), house=HOUSE, wall=WALL, sky=WALL + 50)
    navscope("import", "house.glb", "-o", "out.json", "--leave-out", "sky")
    level = saved().level
    (model,), grid = level.models, level.navigation.changed(cell=0.5)
    own = model.changed(id="annex", file=str(write_nodes(Path("annex.glb"), wall=WALL).resolve()))
    edited = model.changed(id="home", position=(0, 0, 1), leave_out=("sky", "wall"))
    storage.save(saved().changed(level=level.changed(models=[edited, own], navigation=grid)), Path("out.json"))
    assert "1 model and 1 edit" in navscope("import", "house.glb", "-o", "out.json").refusal

    write_nodes(Path("house.glb"), house=HOUSE, wall=WALL + np.array([20, 0, 0]), sky=WALL + 50)
    assert "Kept your edit" in navscope("import", "house.glb", "-o", "out.json", "--update", "--keep-edits").err
    level = saved().level
    assert (level.models, level.navigation, level.bounds) == ((edited, own), grid, (0, 0, 30.25, 14))
    navscope("import", Path("house.glb").rename("final.glb"), "-o", "out.json", "--update")
    assert saved().level.models == (edited.changed(file=str(Path("final.glb").resolve()), leave_out=("sky",)), own)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("wall.glb", "no walkable floor"),
        ("house.glb --leave-out house", "every node is left out"),
        ("house.glb --as geometry --heights 0 1", "geometry is imported whole"),
        ("house.glb --as navmesh --navmesh far.glb", "only geometry"),
        ("house.glb --navmesh far.glb", "the navmesh lies outside the model"),
        ("house.glb --navmesh gone.glb", "gone.glb: cannot be read"),
        ("house.glb --scale 1000000", "limit"),
        ("a.map --up z", "a Moving AI map has no up axis"),
        ("a.fbx", "exported as .glb"),
    ],
)
def test_a_refusal_names_its_cause_and_leaves_the_project(navscope, command, words):
    for name, triangles in {"house": HOUSE, "wall": WALL, "far": NAVMESH + 100}.items():
        write_nodes(Path(f"{name}.glb"), **{name: triangles})
    navscope("import", "house.glb", "-o", "out.json")
    before = Path("out.json").read_bytes()
    assert words in navscope("import", *command.split(), "-o", "out.json", "--update").refusal
    assert Path("out.json").read_bytes() == before


def test_models_and_links_are_not_written_over(navscope):
    model, navmesh = write_nodes(Path("house.glb"), house=HOUSE), write_nodes(Path("nav.glb"), floors=NAVMESH)
    assert "a 3D model" in navscope("import", model, "--navmesh", navmesh, "-o", navmesh).refusal
    assert "a 3D model" in navscope("import", navmesh, "-o", model).refusal
    navscope("import", model, "--navmesh", navmesh, "-o", "out.json")
    output = Output(picture, Path("out.json"), project := saved())
    unsourced = project.changed(editor={})
    assert Output(picture, None, unsourced).loss(model) == 'the level\'s model "house"'
    assert "navmesh" in output.loss(navmesh)
    assert Output(imported_project).loss(Path("out.json")) is None
    links = [{"id": "drop", "from": (12, 5, 3), "to": (12, 5, 0)}]
    storage.save(project.changed(level=project.level.changed(links=links)), Path("out.json"))
    assert "1 link" in Output(imported_project).loss(Path("out.json"))


@pytest.mark.parametrize(
    ("name", "triangles", "least_area"),
    [
        ("recast/dungeon.obj", 10_133, 1000),
        ("recast/nav_test.obj", 1612, 1000),
        ("three-pathfinding/level.glb", 1612, 50),
        ("dive/level.glb", 2245, 2000),
        ("navcat/bridges.glb", 7158, 200),
        ("navcat/tower-big.glb", 12_826, 50),
    ],
)
def test_published_geometry(name, triangles, least_area):
    parsed = imported(published(name))
    assert (parsed.taken, len(parsed.level.models[0].triangles())) == (("geometry", "y", 1), triangles)
    assert np.bincount(parsed.world.graph.parts).max() * parsed.level.navigation.cell**2 > least_area


@pytest.mark.parametrize(
    ("name", "faces", "parts"), [("dive/navmesh.glb", 248, 1), ("three-pathfinding/level.nav.glb", 552, 24)]
)
def test_published_navmeshes(name, faces, parts):
    beside = imported(published(name).with_name("level.glb"), navmesh=str(published(name))).world
    for world in (world_of(published(name)), beside):
        assert (len(world.level.navigation.faces), len(set(world.graph.parts.tolist()))) == (faces, parts)
