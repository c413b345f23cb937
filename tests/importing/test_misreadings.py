"""Ordinary files that are easily misread: whole words, colour keys, degrees, and a template's classes."""

import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from support.mesh_files import read
from support.tile_maps import int_grid, ldtk_level, ldtk_project, walls, written

from navscope.model.importers.levels import import_level
from navscope.model.importers.markers import names_walls
from navscope.model.project.editor_state import ImportChoices

FAULTS = Path(__file__).parents[1] / "fixtures" / "faults" / "levels"


@pytest.mark.parametrize("choices", [{}, {"walls": ["wall"]}])
def test_actors_among_walls(choices):
    parsed = import_level(FAULTS / "actors_among_walls.tmx", ImportChoices.parse(choices))
    assert (len(parsed.level.obstacles), len(parsed.entities)) == (1, 2)


def test_an_instance_replaces_a_class_property_whole():
    assert import_level(FAULTS / "template_class.tmx").entities[0].attributes == {"s.mp": 2}


@pytest.mark.parametrize(
    ("name", "cells"),
    [("not_walkable.ldtk", 3), ("colour_key_grey2.png", 6), ("colour_key_rgb16.png", 6)],
)
def test_the_count_of_wall_cells(name, cells):
    assert walls(import_level(FAULTS / name)).area == cells


def test_values_are_judged_by_their_whole_words(tmp_path):
    walked = ["Ladder", "trapdoor", "stairs_up", "walkable", "oneWay", "ONE_WAY_platform", "spawnPoint"]
    blocked = ["outdoor_rock", "psychopath", "Cambridge", "noPath", "bladder"]
    cells = [list(range(1, len(walked + blocked) + 1))]
    data = ldtk_project(ldtk_level("L", int_grid("Collisions", cells)), values={"Collisions": walked + blocked})
    assert walls(import_level(written(tmp_path / "a.ldtk", data))).bounds == (7, 0, 12, 1)
    names = "NotWalkable", "non-passable", "Decommissioned walls", "Wallpaper", "No collision", "Decorative walls"
    assert list(map(names_walls, names)) == [True, True, True, False, False, False]


def keyed_png(samples, depth, key):
    """Pillow writes few of these depths."""

    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    bits = (samples.reshape(len(samples), -1, 1) >> np.arange(depth)[::-1]) & 1
    lines = np.pad(np.packbits(bits.reshape(len(samples), -1).astype(np.uint8), axis=1), ((0, 0), (1, 0)))
    header = struct.pack(">2I5B", *samples.shape[1::-1], depth, 2 * (len(key) == 3), 0, 0, 0)
    parts = (b"IHDR", header), (b"tRNS", np.array(key, ">u2").tobytes()), (b"IDAT", zlib.compress(lines.tobytes()))
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunk(*one) for one in (*parts, (b"IEND", b"")))


@pytest.mark.parametrize(("depth", "channels"), [(1, 1), (2, 1), (4, 1), (8, 1), (16, 1), (8, 3), (16, 3)])
def test_a_colour_key_hides_just_its_own_colour(tmp_path, depth, channels):
    """The walls differ from the key in their last bit alone."""
    key = np.full(channels, 0x8181 % 2**depth)
    samples = np.tile(key, (4, 8, 1))
    samples[1, 2:5, -1] ^= 1
    parsed = read(tmp_path, "a.png", keyed_png(samples, depth, key))
    assert walls(parsed).bounds == (2, 1, 5, 2)


def town(crs, first=(13.4, 52.5), second=(13.401, 52.501)):
    keys = "".join(f'<key id="{one}" attr.name="{one}" attr.type="string"/>' for one in ("x", "y", "crs"))
    node = '<node id="{}"><data key="x">{}</data><data key="y">{}</data></node>'.format
    body = f'<data key="crs">{crs}</data>{node("a", *first)}{node("b", *second)}'
    return f'<graphml>{keys}<graph edgedefault="undirected">{body}</graph></graphml>'


@pytest.mark.parametrize(
    ("text", "position"),
    [
        (town("+proj=longlat +ellps=WGS84 +datum=WGS84 +no_defs"), (67.7, 111.2)),
        (town("{'init': 'epsg:4326'}"), (67.7, 111.2)),
        (town("urn:ogc:def:crs:OGC:1.3:CRS84"), (67.7, 111.2)),
        (town("EPSG:4258"), (67.7, 111.2)),
        (town(""), (67.7, 111.2)),
        (town("WGS 84", (179.9995, 0), (-179.9995, 0)), (111.2, 0)),
        (town('PROJCS["local",GEOGCS["WGS 84",AUTHORITY["EPSG","4326"]]]', (0, 0), (30, 40)), (30, 40)),
        (town("+proj=tmerc +x_0=432600", (0, 0), (30, 40)), (30, 40)),
        (town("", (0, 0), (0.3, 0.4)), (0.3, 0.4)),
    ],
    ids=range(9),
)
def test_degrees_become_metres_and_metres_stay(tmp_path, text, position):
    assert read(tmp_path, "a.graphml", text).level.navigation.nodes[1].position == pytest.approx(position, abs=0.05)


def test_graphs_of_other_tools():
    assert import_level(FAULTS / "longlat.graphml").level.bounds == (-2, -2, 70, 114)
    assert import_level(FAULTS / "hex_floats.graphml").level.navigation.nodes[1].position == (3, 4)
