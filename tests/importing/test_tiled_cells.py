"""Tile layers, however they are stored and laid out, give the cells that were painted."""

import math

import networkx as nx
import numpy as np
import pytest
import shapely
from scipy import ndimage
from support.tile_maps import assert_walls, chunk, read, squares, taken, tile_layer, tiled_map, walls, written

from navscope.model.importers.tiles import obstacles_of, patches
from navscope.model.level.level import Obstacle
from navscope.model.level.world import LevelWorld

CELLS = np.random.default_rng(1).choice([0, 0, 1, 0x80000002, 0x70000003], (5, 7))
SYNTAXES = pytest.mark.parametrize("name", ["map.tmx", "map.tmj"])


@pytest.mark.parametrize("density", [0, 0.3, 0.5, 0.7, 1])
def test_cells_merge_into_one_valid_polygon_a_patch(density):
    blocked = np.random.default_rng(2).random((14, 17)) < density
    outlines = [Obstacle.parse(one.fields()).outline() for one in obstacles_of(patches(blocked))]
    assert len(outlines) == ndimage.label(blocked)[1]
    assert shapely.symmetric_difference(shapely.union_all(outlines), shapely.union_all(squares(blocked))).area == 0
    if density == 1:
        assert len(obstacles_of(patches(blocked))[0].polygon) == 4


@SYNTAXES
@pytest.mark.parametrize("packing", [None, "", "zlib", "gzip", "zstd"])
def test_every_encoding(tmp_path, name, packing):
    reading = read(written(tmp_path / name, tiled_map(tile_layer("Walls", CELLS, packing))))
    assert_walls(reading, *squares(CELLS))
    assert (reading.level.bounds, reading.level.y_axis) == ((0, 0, 7, 5), "down")
    assert f"Walls fill {np.count_nonzero(CELLS)} distinct cells." in reading.notes


def test_an_element_for_each_cell(tmp_path):
    path = written(tmp_path / "map.tmx", tiled_map(tile_layer("Walls", CELLS, encoding="")))
    assert "<tile gid=" in path.read_text(encoding="utf-8")
    assert_walls(read(path), *squares(CELLS))


def test_flags_alone_are_no_tile(tmp_path):
    assert taken(read(written(tmp_path / "map.tmj", tiled_map(tile_layer("Walls", [[0xF0000000, 1]]))))) == {"Walls": 1}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("source", ["map.tmx", "map.tmj"])
def test_the_syntax_is_known_by_content_however_it_was_saved(tmp_path, source, encoding):
    text = written(tmp_path / source, tiled_map(tile_layer("Стены", CELLS))).read_text(encoding="utf-8")
    if source == "map.tmx":
        text = f'\n<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE map SYSTEM "map.dtd">\n{text}'
    (tmp_path / "карта.json").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert_walls(read(tmp_path / "карта.json", walls=["стены"]), *squares(CELLS))


@SYNTAXES
@pytest.mark.parametrize("packing", [None, "zlib"])
def test_an_infinite_map_is_as_large_as_its_tiles(tmp_path, name, packing):
    layer = tile_layer("Walls", [[0]], packing)
    del layer["data"]
    layer["chunks"] = [chunk([[0, 0], [0, 1]], packing, x=-32, y=-16), chunk([[1, 0], [1, 0]], packing, x=16, y=2)]
    empty = layer | {"name": "Empty", "chunks": []}
    reading = read(written(tmp_path / name, tiled_map(layer, empty, infinite=True)))
    assert_walls(reading, shapely.box(-31, -15, -30, -14), shapely.box(16, 2, 17, 4))
    assert reading.level.bounds == (-31, -15, 17, 4)


@SYNTAXES
def test_offsets_add_up_through_groups(tmp_path, name):
    inner = {
        "type": "group",
        "name": "b",
        "offsety": -40,
        "layers": [tile_layer("Walls", CELLS, offsetx=24, offsety=8)],
    }
    outer = {"type": "group", "name": "a", "offsetx": -20, "visible": False, "layers": [inner]}
    reading = read(written(tmp_path / name, tiled_map(outer, size=(7, 5), tileheight=32)))
    assert_walls(reading, *squares(CELLS, 0.25, -1))


def test_an_isometric_tile_is_a_unit_square_and_offsets_are_on_the_screen(tmp_path):
    layers = tile_layer("Walls", CELLS), tile_layer("Solid", CELLS, offsetx=32, offsety=16)
    path = written(tmp_path / "map.tmx", tiled_map(*layers, orientation="isometric", tilewidth=64, tileheight=32))
    assert_walls(read(path, walls=["Walls"]), *squares(CELLS))
    assert_walls(read(path, walls=["Solid"]), *squares(CELLS, x=1))


def test_every_free_cell_of_whole_tiles_is_a_node(tmp_path):
    level = read(written(tmp_path / "map.tmj", tiled_map(tile_layer("Walls", CELLS)))).level
    assert (level.navigation.cell, level.navigation.agent_radius) == (1, 0.4)
    assert LevelWorld(level).graph.node_count == np.count_nonzero(CELLS == 0)


def assert_same_regions(level, free, neighbours, stride=1):
    """`free` maps cells to their centres. Two must be joined by a walk just if a chain of neighbours joins them."""
    graph = nx.Graph(neighbours)
    graph.add_nodes_from(free)
    world, cells = LevelWorld(level), list(free)
    centres = np.array(list(free.values()))
    for cell in cells[::stride]:
        reached = np.isfinite(world.path_lengths(np.array(free[cell]), centres))
        assert {other for other, found in zip(cells, reached, strict=True) if found} == nx.node_connected_component(
            graph, cell
        )


@pytest.mark.parametrize("offset", [2, 4, 7])
def test_corridors_stay_open_off_the_lattice(tmp_path, offset):
    blocked = np.pad(np.random.default_rng(offset).random((7, 7)) < 0.4, 1, constant_values=True)
    layer = tile_layer("Walls", blocked, offsetx=offset, offsety=offset)
    level = read(written(tmp_path / "map.tmj", tiled_map(layer))).level
    free = {(c, r): (c + 0.5 + offset / 16, r + 0.5 + offset / 16) for r, c in np.argwhere(~blocked).tolist()}
    assert_same_regions(level, free, nx.grid_2d_graph(9, 9).subgraph(free).edges, 5)


@pytest.mark.parametrize("index", ["odd", "even"])
@pytest.mark.parametrize("axis", ["x", "y"])
@pytest.mark.parametrize(("orientation", "side"), [("hexagonal", 16), ("staggered", 0)])
def test_staggered_cells_are_where_tiled_draws_them(tmp_path, orientation, side, axis, index):
    width, height = (32, 28) if axis == "x" else (28, 32) if side else (64, 32)
    blocked = np.random.default_rng(4).random((7, 8)) < 0.4
    layer = {"type": "tilelayer", "name": "Walls", "chunks": [chunk(blocked, x=-3, y=-1)]}
    ground = layer | {"name": "Ground", "chunks": [chunk(np.ones((7, 8)), x=-3, y=-1)]}
    layout = {"orientation": orientation, "hexsidelength": side, "staggeraxis": axis, "staggerindex": index}
    data = tiled_map(ground, layer, infinite=True, tilewidth=width, tileheight=height, **layout)
    reading = read(written(tmp_path / "map.tmx", data))

    def outline(column, row):
        is_shifted = (column if axis == "x" else row) % 2 == (index == "odd")
        if axis == "x":
            x, y, tip = column * (width + side) / 2, (row + is_shifted / 2) * height, (width - side) / 2
            ring = [
                (0, height / 2),
                (tip, 0),
                (tip + side, 0),
                (width, height / 2),
                (tip + side, height),
                (tip, height),
            ]
        else:
            x, y, tip = (column + is_shifted / 2) * width, row * (height + side) / 2, (height - side) / 2
            ring = [(width / 2, 0), (width, tip), (width, tip + side), (width / 2, height), (0, tip + side), (0, tip)]
        return shapely.Polygon(np.add(ring, (x, y)))

    cells = {(c, r): outline(c - 3, r - 1) for r in range(7) for c in range(8)}
    pixels = shapely.union_all([cell for (c, r), cell in cells.items() if blocked[r, c]])
    scale = math.sqrt(walls(reading).area / pixels.area)
    assert_walls(reading, shapely.transform(pixels, lambda xy: xy * scale), within=1e-3)

    free = {(c, r): np.array(cell.centroid.coords[0]) * scale for (c, r), cell in cells.items() if not blocked[r, c]}
    near = [(a, b) for a in free for b in free if a < b and math.dist(free[a], free[b]) < 1.5]
    neighbours = [(a, b) for a, b in near if cells[a].intersection(cells[b]).length]
    assert [math.dist(free[a], free[b]) for a, b in neighbours] == pytest.approx([1] * len(neighbours), abs=0.02)
    assert_same_regions(reading.level, free, neighbours, 7)


def test_a_very_long_zigzag_edge(tmp_path):
    level = read(
        written(tmp_path / "map.tmj", tiled_map(size=(20_000, 1), orientation="hexagonal", hexsidelength=8))
    ).level
    assert [len(hole) for hole in level.obstacles[0].holes] == [4 * 20_000 + 2]
