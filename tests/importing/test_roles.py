"""Each layer, class or value can be a wall, cover, water, smoke, slow ground, entities or nothing."""

from functools import partial

import numpy as np
import pytest
import shapely
from support import mesh_files
from support.tile_maps import (
    int_grid,
    ldtk_level,
    ldtk_project,
    object_layer,
    read,
    shaped_tile,
    squares,
    tile_layer,
    tiled_map,
    tileset,
    written,
)

from navscope.model.declare.tree import replaced
from navscope.model.importers.levels import import_level
from navscope.model.importers.losses import losses_in
from navscope.model.importers.merging import project_from, reimported
from navscope.model.level.level import Level
from navscope.model.project import storage
from navscope.model.project.editor_state import ImportChoices
from navscope.model.project.project import Project

KINDS = ["wall", "cover", "water", "smoke", "slow", "entities", "nothing"]
TERRAINS, COLOURS = "@OTWSG.", ["000000", "ff0000", "0000ff", "888888", "884400", "00ff00", "ffffff"]


def as_tiled(folder, cells):
    tiles = tileset(*({"id": number, "type": f"c{number}"} for number in range(7)))
    data = tiled_map(tile_layer("Ground", cells + 1), tilesets=[tiles])
    return written(folder / "a.tmx", data), [f"tile-class:c{number}" for number in range(7)]


def as_ldtk(folder, cells):
    names = [f"c{number}" for number in range(7)]
    data = ldtk_project(ldtk_level("L", int_grid("Grid", cells + 1)), values={"Grid": names})
    return written(folder / "a.ldtk", data), names


def as_map(folder, cells):
    rows = "\n".join("".join(TERRAINS[one] for one in row) for row in cells)
    (folder / "a.map").write_text(f"type octile\nheight {len(cells)}\nwidth {len(cells[0])}\nmap\n{rows}", "ascii")
    return folder / "a.map", list(TERRAINS)


def as_picture(folder, cells):
    (folder / "a.png").write_bytes(mesh_files.png(np.uint8([list(bytes.fromhex(one)) for one in COLOURS])[cells]))
    return folder / "a.png", COLOURS


def covered(shapes):
    return shapely.union_all([one.outline() for one in shapes])


@pytest.mark.parametrize("as_file", [as_tiled, as_ldtk, as_map, as_picture])
def test_every_role_covers_just_its_cells(tmp_path, as_file):
    cells = np.random.default_rng(3).integers(0, 7, (9, 12))
    cells[:3, :3], cells[1, 1] = 4, 6  # This is slow ground with a hole.
    path, names = as_file(tmp_path, cells)
    roles = {name: {"becomes": kind, "height": 1.2, "cost": 4} for name, kind in zip(names, KINDS, strict=True)}
    parsed = import_level(path, ImportChoices.parse({"roles": roles}))
    level = Level.parse(parsed.level.model_dump(by_alias=True, exclude={"navigation"}))
    traits = [(3, True, True), (1.2, True, True), (3, True, False), (3, False, True)]
    for number, wanted in enumerate(traits):
        found = [one for one in level.obstacles if (one.height, one.blocks_movement, one.blocks_sight) == wanted]
        assert covered(found).equals(shapely.union_all(squares(cells == number)))
    assert covered(level.areas).equals(shapely.union_all(squares(cells == 4)))
    assert {one.cost for one in level.areas} == {4} and parsed.question is None
    assert sorted(one.position for one in parsed.entities) == [(x + 0.5, y + 0.5) for x, y in np.argwhere(cells.T == 5)]


def test_a_class_stands_out_from_its_layer_and_from_its_collision_shapes(tmp_path):
    pond = shaped_tile(1, {"x": 0, "y": 0, "width": 16, "height": 16}, type="Pond")
    path = written(tmp_path / "a.tmj", tiled_map(tile_layer("Walls", [[1, 2, 0, 0]]), tilesets=[tileset(pond)]))
    for layer in ({}, {"Walls": {"becomes": "wall"}}):
        wall, water = read(path, roles={"Pond": {"becomes": "water"}} | layer).level.obstacles
        assert (wall.outline().bounds, water.outline().bounds, water.tags) == ((0, 0, 1, 1), (1, 0, 2, 1), ("Pond",))


def box(x, name="", **more):
    return {"name": name, "x": 16 * x, "y": 0, "width": 16, "height": 16} | more


@pytest.mark.parametrize(
    ("layer", "names", "walls"),
    [
        ("Obstacles", ["wall", "player", "goose", "", "Wall 2"], [0, 3, 4]),
        ("Collisions", ["tree", "Enemy3", "guard rail"], [0, 2]),
        ("Collisions", ["wall", "tree", "rock"], [0, 1, 2]),
        ("Things", ["wall", "chest", "wall torch"], [0]),
    ],
)
def test_one_layer_holds_walls_and_actors(tmp_path, layer, names, walls):
    things = object_layer(layer, *(box(2 * place, name) for place, name in enumerate(names)))
    parsed = read(written(tmp_path / "a.tmx", tiled_map(things)))
    assert [one.outline().bounds[0] / 2 for one in parsed.level.obstacles] == walls
    assert len(parsed.entities) == len(names) - len(walls)


def test_objects_can_be_dropped_or_kept_as_entities(tmp_path):
    spots = object_layer("Notes", {"x": 8, "y": 40, "point": True})
    path = written(tmp_path / "a.tmx", tiled_map(object_layer("Walls", box(0), box(2, type="Door")), spots))
    parsed = read(path, roles={"Notes": {"becomes": "nothing"}, "Door": {"becomes": "entities"}})
    assert (len(parsed.level.obstacles), [one.id for one in parsed.entities]) == (1, ["Door_2"])


def marsh(folder, mud):
    layers = tile_layer("Walls", [[1, 0, 0, 0, 0]]), tile_layer("Mud", [mud]), tile_layer("Crates", [[0, 1, 0, 0, 0]])
    return written(folder / "marsh.tmx", tiled_map(*layers))


def test_the_command_keeps_roles_for_the_next_import(navscope, tmp_path):
    command = "import", marsh(tmp_path, [0, 0, 1, 0, 0]), "-o", (output := tmp_path / "out.json")
    assert 'did you mean "Mud"' in navscope(*command, "--role", "Mudd=slow").refusal
    assert "NAME=ROLE" in navscope(*command, "--role", "Mud").refusal
    assert 'did you mean "cover"' in navscope(*command, "--role", "Mud=cower").refusal
    for _ in range(2):
        assert "Slow ground, cost 2.5" in navscope(*command, "--role", "mud=slow:2.5").out
    marsh(tmp_path, [0, 0, 0, 1, 1])
    assert navscope(*command, "--update", "--role", "Crates=cover:1,2").status == 0
    level = storage.load(Project, output).level
    assert [(one.outline().bounds, one.cost) for one in level.areas] == [((3, 0, 5, 1), 2.5)]
    assert [one.height for one in level.obstacles] == [3, 1.2]
    written(command[1], tiled_map(tile_layer("Walls", [[1, 0]])))
    assert 'not in the file: "mud", "Crates"' in navscope(*command, "--update").out


def test_an_edited_area_can_be_kept_and_a_drawn_one_stays(tmp_path):
    choices = ImportChoices.parse({"roles": {"Mud": {"becomes": "slow"}}})
    reading = import_level(path := marsh(tmp_path, [0, 0, 1, 0, 0]), choices), path, choices
    project = project_from(*reading)
    areas = [project.level.areas[0].changed(cost=9), {"id": "mine", "polygon": [[0, 0], [1, 0], [0, 1]]}]
    project = replaced(project, ("level", "areas"), areas)
    assert [one.thing for one in losses_in(partial(reimported, project, *reading))] == ['the area "Mud_1"']
    for keep, costs in (True, [9, 1]), (False, [3, 1]):
        merged = reimported(project, *reading, lambda loss, keep=keep: keep).project
        assert [one.cost for one in merged.level.areas] == costs
