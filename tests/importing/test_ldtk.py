"""LDtk projects: walls, worlds, entities and damaged files."""

import math
import random

import numpy as np
import pytest
import shapely
from support.tile_maps import (
    assert_walls,
    int_grid,
    ldtk_level,
    ldtk_project,
    mutated,
    read,
    sample,
    squares,
    taken,
    walls,
    written,
)

from navscope.model import InputError
from navscope.model.level.world import LevelWorld

CELLS = np.array([[1, 0, 2], [0, 0, 1]])
ONES = CELLS == 1


def room(name="Hall", *more_layers, **more):
    return ldtk_level(name, int_grid("Grid", CELLS), *more_layers, **more)


def entity_layer(*entities, **more):
    return int_grid("Things", CELLS, __type="Entities", intGridCsv=[], entityInstances=list(entities), **more)


def entity(name, iid, px, size=(16, 16), pivot=(0, 0), **values):
    kinds = {int: "Int", float: "Float", bool: "Bool", str: "String", type(None): "Int"}
    fields = [{"__identifier": key, "__type": kinds[type(value)], "__value": value} for key, value in values.items()]
    shape = {"px": list(px), "width": size[0], "height": size[1], "__pivot": list(pivot)}
    return {"__identifier": name, "iid": iid, "__tags": ["actor"], "fieldInstances": fields} | shape


@pytest.fixture
def imported(tmp_path):
    return lambda project, **choices: read(written(tmp_path / "game.ldtk", project), **choices)


@pytest.mark.parametrize(
    ("layer", "names", "expected"),
    [
        ("Grid", ["wall", "grass"], {"Grid:wall": 2}),
        ("Collisions", ["Solid", None], {"Collisions:Solid": 2}),
        ("Collisions", [None, "stone"], {"Collisions:1": 2, "Collisions:stone": 1}),
        ("Collisions", ["dirt", "ladder"], {"Collisions:dirt": 2}),
        ("Grid", [None], {"Grid:1": 2}),
        ("Grid", ["grass"], {}),
        ("Grid", [None, None], {}),
    ],
)
def test_detection(imported, layer, names, expected):
    project = ldtk_project(ldtk_level("Hall", int_grid(layer, CELLS)), values={layer: names})
    reading = imported(project)
    assert (taken(reading), walls(reading).area) == (expected, sum(expected.values()))
    assert (reading.question and reading.question.about) == (None if expected else "walls")
    assert any("by assumption" in one.why for one in reading.walls) == (names == [None])
    assert imported(project, walls=list(expected)).level == reading.level


def test_choosing_a_layer_or_a_value(imported):
    project = ldtk_project(room())
    assert_walls(imported(project, walls=["grid"]), *squares(CELLS))
    assert_walls(imported(project, walls=["grass"]), *squares(CELLS == 2))
    with pytest.raises(InputError, match='did you mean "Grid:wall"'):
        imported(project, walls=["Grid:wal"])


def test_it_asks_when_nothing_is_left_to_walk_on(imported):
    assert "nothing to walk on" in imported(ldtk_project(ldtk_level("Hall", int_grid("Grid", [[1, 1]])))).question.words


def test_a_layer_of_tiles_serves_when_no_int_grid_does(imported):
    tiles = int_grid("Walls", CELLS, __type="Tiles", intGridCsv=[], gridTiles=[{"px": [16, 0]}, {"px": [16, 16]}])
    for names, expected in [(["wall"], squares(ONES)), (["grass"], [shapely.box(1, 0, 2, 2)])]:
        project = ldtk_project(room("Hall", tiles), values={"Grid": names})
        project["defs"]["layers"].append({"identifier": "Walls", "__type": "Tiles"})
        assert_walls(imported(project), *expected)


def test_positions_offsets_and_a_finer_grid(imported):
    layer = int_grid("Grid", CELLS, grid=8, __pxTotalOffsetX=8, __pxTotalOffsetY=-8)
    reading = imported(ldtk_project(ldtk_level("Hall", layer, at=(-32, 48))))
    assert_walls(reading, *squares(ONES, -1.5, 2.5, 0.5))
    assert (reading.level.bounds, reading.level.navigation.cell, reading.levels) == ((-2, 3, -0.5, 4), 0.5, ())


def test_cells_end_at_the_edge_of_their_level(imported):
    assert_walls(imported(ldtk_project(room(pxWid=40))), shapely.box(0, 0, 1, 1), shapely.box(2, 1, 2.5, 2))


def test_the_space_between_levels_cannot_be_walked(imported):
    reading = imported(ldtk_project(room("A"), room("B", at=(48, -16)), room("C", at=(160, 0))))
    assert_walls(reading, *squares(ONES), *squares(ONES, 3, -1), *squares(ONES, 10))
    world = LevelWorld(reading.level)
    assert world.graph.node_count == 3 * np.count_nonzero(~ONES)
    assert world.path_lengths(np.array([1.5, 0.5]), np.array([[4.5, 0.5], [11.5, 0.5]])).tolist() == [3, math.inf]


@pytest.mark.parametrize(("layout", "step"), [("LinearHorizontal", (3, 0)), ("LinearVertical", (0, 2))])
def test_linear_layouts_lie_side_by_side(imported, layout, step):
    project = ldtk_project(room("A", at=(-1, -1)), room("B", at=(-1, -1)), worldLayout=layout)
    assert_walls(imported(project), *squares(ONES), *squares(ONES, *step))
    assert_walls(imported(project, level="b"), *squares(ONES))


def test_several_worlds_ask_for_one(imported):
    worlds = [
        {"identifier": "Day", "levels": [room("Hall"), room("Yard", at=(48, 0))]},
        {"identifier": "Night", "levels": [room("Hall", at=(160, 0))]},
    ]
    project = ldtk_project(worlds=worlds)
    reading = imported(project)
    assert (reading.question.about, reading.levels) == ("level", ["Day", "Night", "Day/Hall", "Yard", "Night/Hall"])
    for name, bounds in {"Day": (0, 0, 6, 2), "Yard": (3, 0, 6, 2), "Night/Hall": (10, 0, 13, 2)}.items():
        reading = imported(project, level=name)
        assert (reading.question, reading.level_name, reading.level.bounds) == (None, name, bounds)
    with pytest.raises(InputError, match='did you mean "Yard"'):
        imported(project, level="Yrad")


def test_floors_above_one_another_are_not_flattened(imported):
    project = ldtk_project(room("Hall"), room("Attic", at=(16, 0), worldDepth=1))
    assert imported(project).question.about == "level"
    assert_walls(imported(project, level="World@1"), *squares(ONES, 1))


def test_entities(imported):
    guard = entity("Guard", "aa11-0", (16, 32), (16, 32), (0.5, 1), health=3, pace=0.5, armed=True, says="7", gold=None)
    crate = entity("Crate", "cc33-0", (16, 16), solid=True)
    layer = entity_layer(guard, entity("Guard", "bb22-0", (0, 0)), entity("Hero", "dd44-0", (0, 0)), crate)
    project = ldtk_project(room("Hall", layer | {"__pxTotalOffsetX": 8}, at=(160, 0)))
    project["defs"]["entities"] = [{"identifier": "Hero", "maxCount": 1, "limitScope": "PerWorld"}]
    reading = imported(project)
    assert [(one.id, one.position, one.tags, one.attributes) for one in reading.entities] == [
        ("Guard_aa11", (11.5, 1), ("Guard", "actor", "armed"), {"health": 3, "pace": 0.5}),
        ("Guard_bb22", (11, 0.5), ("Guard", "actor"), {}),
        ("Hero", (11, 0.5), ("Hero", "actor"), {}),
    ]
    assert_walls(reading, *squares(ONES, 10), shapely.box(11.5, 1, 12.5, 2))


def test_files_from_before_ldtk_0_8(imported):
    layer = int_grid("Grid", CELLS, intGrid=[{"coordId": 0, "v": 0}, {"coordId": 2, "v": 1}, {"coordId": 5, "v": 0}])
    del layer["intGridCsv"]
    project = ldtk_project(ldtk_level("Hall", layer))
    project["defs"]["layers"][0]["intGridValues"] = [{"identifier": "wall"}, {"identifier": "grass"}]
    assert_walls(imported(project), *squares(ONES))


def test_external_levels_and_one_of_them_alone(tmp_path, imported):
    rooms = room("A"), room("B", at=(48, 0))
    files = [written(tmp_path / "game" / f"{one['identifier']}.ldtkl", one) for one in rooms]
    stubs = [one | {"layerInstances": None, "externalRelPath": f"game/{one['identifier']}.ldtkl"} for one in rooms]
    project = ldtk_project(*stubs, externalLevels=True)
    with pytest.raises(InputError, match=r"one level of an LDtk project, but no project at .*game\.ldtk"):
        read(files[1])
    assert_walls(imported(project), *squares(ONES), *squares(ONES, 3))
    assert_walls(read(files[1]), *squares(ONES, 3))
    files[0].write_text('{"identifier": "A", "layerInstances": [', encoding="utf-8")
    with pytest.raises(InputError, match=r"A\.ldtkl: line 1: .*cut off"):
        imported(project)
    files[0].unlink()
    with pytest.raises(InputError, match=r'the level file "game/A\.ldtkl" is missing'):
        imported(project)
    assert_walls(imported(project, level="B"), *squares(ONES, 3))


def test_commands_are_never_run(tmp_path, imported):
    commands = [{"command": f'mkdir "{tmp_path / "ran"}"', "when": "AfterLoad"}]
    assert taken(imported(ldtk_project(room(), customCommands=commands))) == {"Grid:wall": 2}
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("project", "message"),
    [
        ({"levels": 3}, "not an LDtk project"),
        (ldtk_project(), "has no levels"),
        (ldtk_project(room("A", int_grid("B", CELLS, __cHei=3))), r"layerInstances\[1\].intGridCsv: it has 6 cells"),
        (ldtk_project(room("A", int_grid("B", CELLS, __cHei=10**8))), "past the limit"),
        (ldtk_project(room(at=(10**9, 0))), "past the limit"),
    ],
)
def test_the_message_names_the_cause(imported, project, message):
    with pytest.raises(InputError, match=message):
        imported(project)


def test_a_vast_world_gets_a_coarser_grid_and_says_so(imported):
    reading = imported(ldtk_project(room("A"), room("B", at=(48_000, 48_000))))
    assert (reading.level.navigation.cell, "narrow corridors may be closed" in reading.notes[-1]) == (2, True)


def test_mutated_projects_are_read_or_refused(imported, rounds=100):
    tiles = int_grid("Walls", CELLS, __type="Tiles", gridTiles=[{"px": [16, 0]}])
    things = entity_layer(entity("Guard", "a-1", (4, 4), health=3), entity("Crate", "b-1", (9, 9), solid=True))
    project = ldtk_project(room("A", tiles, things), room("B", at=(48, 8), worldDepth=1))
    rng, outcomes = random.Random(2), set()
    for _ in range(rounds):
        try:
            outcomes.add(walls(imported(mutated(project, rng))).is_valid)
        except InputError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}


# For each public project: the value that is walls, the area of a cell, and each level's wall cells and entities.
PUBLIC = {
    "typical-topdown/Typical_TopDown_example.ldtk": (
        "Collisions:walls",
        1,
        {"World": (363, 21), "World_Level_0": (200, 8), "World_Level_1": (90, 8), "World_Level_2": (73, 5)},
    ),
    "excalibur-top-down/top-down.ldtk": (
        "Colliders:Solid",
        0.25,
        {"World": (582, 10), "Level_0": (233, 5), "Level_1": (349, 5), "Level_2": (0, 0)},
    ),
    "multi-worlds/multiWorldsTest.ldtk": (
        "IntGrid:1",
        1,
        {"Horizontal": (67, 6), "Vertical": (512, 3), "Free2D": (85, 1), "Vertical_Level_1": (186, 1)},
    ),
}


@pytest.mark.parametrize("name", PUBLIC)
def test_public_projects(name):
    path, (value, area, counts) = sample(f"ldtk/{name}"), PUBLIC[name]
    question = read(path).question
    assert (question and question.about) == (None if "World" in counts else "level")
    for level, (cells, entities) in counts.items():
        reading = read(path, level=level)
        assert (reading.question, taken(reading), len(reading.entities)) == (None, {value: cells}, entities)
        assert walls(reading).area == cells * area


@pytest.mark.parametrize(("number", "cells", "corner"), [(0, 233, (0, 0)), (1, 349, (16, 0)), (2, 0, (32, -1))])
def test_public_level_files(number, cells, corner):
    reading = read(sample(f"ldtk/excalibur-top-down/top-down/Level_{number}.ldtkl"))
    assert (taken(reading), reading.level.bounds[:2]) == ({"Colliders:Solid": cells}, corner)
