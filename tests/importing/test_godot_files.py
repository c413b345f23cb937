"""Godot's text and binary files: every form reads alike, files are found by uid, and damage gets a message."""

import os
import random
import struct
import tracemalloc

import numpy as np
import pytest
import zstandard
from support import godot_files as godot
from support.godot_files import navigation, node, read, rectangle, scene_file
from support.godot_writing import File, binary, words, written
from support.mesh_files import mutations

from navscope.model import InputError
from navscope.model.level.godot.files import open_file
from navscope.model.picture.art import art_of

COUNT = 60 * int(os.environ.get("NAVSCOPE_THOROUGH", "1"))
SQUARE = navigation(rectangle(0, 0, 10, 10, 0))


def essence(parsed):
    triangles = [np.round(model.triangles(), 4).tolist() for model in parsed.level.models]
    return parsed.level.changed(models=()), triangles, parsed.entities, parsed.candidates, parsed.unread


@pytest.mark.parametrize("scene", [godot.yard, godot.keep])
def test_every_form_of_a_scene_reads_alike(tmp_path, scene):
    text, *others = (
        essence(read(written(tmp_path / form / f"a{suffix}", scene(), form))) for form, suffix in godot.FORMS.items()
    )
    assert text[0].links and text[2] and not text[4] and others == [text] * 4


@pytest.mark.parametrize("form", ["text", "plain", "zstd"])
def test_a_uid_counts_before_a_stale_address(tmp_path, form):
    (tmp_path / "project.godot").touch()
    suffix = ".tres" if form == "text" else ".res"
    written(tmp_path / "moved" / f"floor{suffix}", SQUARE, form, "uid://b1abcdefgh123")
    written(tmp_path / ".godot" / f"floor{suffix}", navigation(rectangle(0, 0, 2, 2, 0)), form, "uid://b1abcdefgh123")
    link = File("NavigationMesh", f"res://floor{suffix}", "uid://b1abcdefgh123")
    scene = written(tmp_path / f"a{godot.FORMS[form]}", [node("R", "NavigationRegion3D", navigation_mesh=link)], form)
    assert read(scene).level.bounds == (0, 0, 10, 10)
    written(tmp_path / f"floor{suffix}", navigation(rectangle(0, 0, 3, 3, 0)), form, "uid://cc")
    assert read(scene).level.bounds == (0, 0, 10, 10)


def test_values_as_godot_writes_them(tmp_path):
    (path := tmp_path / "a.tres").write_text(
        '[gd_resource type="X" format=3]\n[resource]\n"odd key" = &"caf\\u00e9\\n\\"" ; a comment\n'
        'a = Dictionary[String, int]({\n"k": [1, -2.5e-1, null, ^"p", Vector2i(1, 2)],\nVector2(0, 0): 1\n})\n'
        'b = Array[Object]([Object(InputEventKey,"device":-1,"script":null)\n])\nc = PackedByteArray(1, 255)\n',
        encoding="utf-8",
    )
    found = open_file(path).main
    assert (found.get("odd key"), found.get("c"), len(found.get("b"))) == ('café\n"', b"\x01\xff", 1)
    assert (found.get("a")["k"][:4], found.get("a")["k"][4].tolist()) == ([1, -0.25, None, "p"], [1, 2])


def patched(data, marker, offset, number):
    at = data.index(marker) + offset
    return data[:at] + words(number) + data[at + 4 :]


PLAIN, PACKED, BOMB = binary(SQUARE), binary(SQUARE, "zstd"), zstandard.compress(bytes(50_000_000))


def nested(depth):
    return [nested(depth - 1)] if depth else []


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (PLAIN[:-30], "cut off"),
        (PLAIN[:-4], "cut off"),
        (PACKED[:-30], "cut off"),
        (patched(PLAIN, words(35, 4), 4, 2**32 - 1), "cut off or damaged: at byte"),
        (patched(PLAIN, words(30, 1), 4, 2**30), "no room for 1,073,741,824 items"),
        (patched(PLAIN, words(35, 4), 0, 99), "unknown type 99"),
        (patched(PLAIN, b"RSRC", 20, 7), "binary format 7"),
        (patched(PACKED, b"RSCC", 12, 2**31), "unpacked, is past the limit"),
        (patched(PACKED, b"RSCC", 8, 0), "blocks have no size"),
        (patched(PACKED, b"RSCC", 4, 0), "compression"),
        (b"RSCC" + words(2, 4096, 100, len(BOMB)) + BOMB, "a block unpacks past the limit of 100 bytes"),
        (binary(godot.resource("X", a=nested(100))), "lists within lists is past the limit"),
        (b"version https://git-lfs", "git lfs pull"),
        (b"[gd_scene]" + b'\n[node name="a"]' * 200_001, "nodes is past the limit"),
        (b"[gd_scene]\na = " + b"(" * 3_000_000, "brackets is past the limit"),
        (b'[gd_scene]\n[node name="a" groups=' + b"[" * 99 + b"]" * 100, "nested past the limit"),
    ],
    ids=range(16),
)
def test_a_cut_or_lying_file_is_refused_with_the_cause_and_in_little_memory(tmp_path, data, cause):
    (path := tmp_path / "a.res").write_bytes(data)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=f"a.res: .*{cause}"):
            read(path)
        assert tracemalloc.get_traced_memory()[1] < 110_000_000  # Reading a file sets aside room for the largest.
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("form", "suffix"), [("text", ".tscn"), ("zstd", ".scn")])
def test_scenes_that_hold_themselves_or_multiply_are_refused(tmp_path, form, suffix):
    for name, other in ("ab", "ba"):
        written(tmp_path / f"{name}{suffix}", [node("R", "Node2D"), node("X", scene_file(other + suffix))], form)
    with pytest.raises(InputError, match=f'"a{suffix}" contains itself'):
        read(tmp_path / f"a{suffix}")
    for depth in range(9):
        copies = [node(f"N{one}", scene_file(f"{depth - 1}{suffix}")) for one in range(30 * bool(depth))]
        path = written(tmp_path / f"{depth}{suffix}", [node("R", "Node2D"), *copies], form)
    with pytest.raises(InputError, match="nodes is past the limit"):
        read(path)


def test_a_tile_that_holds_its_own_scene_is_refused(tmp_path):
    scenes = godot.resource("TileSetScenesCollectionSource", {"scenes/1/scene": scene_file("a.tscn")})
    layer = godot.tile_layer("Map", godot.tile_set({"sources/1": scenes}), [(0, 0, 1, 0, 0, 1)])
    with pytest.raises(InputError, match="contains itself"):
        read(written(tmp_path / "a.tscn", [node("R", "Node2D"), layer]))


def binary_mutations(data, count, seed=6):
    """Seeded damage to the numbers, which lie at any offset."""
    chance = random.Random(seed)
    awkward = [
        0,
        1,
        2,
        3,
        5,
        12,
        22,
        24,
        26,
        30,
        31,
        35,
        2**16,
        2**30,
        2**31 - 1,
        2**31,
        2**32 - 1,
        0x7FC00000,
        0x7F000000,
    ]
    starts = [at for at in range(len(data) - 4) if 0 < struct.unpack_from("<I", data, at)[0] < 256]
    for _ in range(count):
        damaged = bytearray(data)
        for _ in range(chance.choice([1, 1, 2, 4])):
            at = min(chance.choice(starts) + chance.choice([0, 0, 4, 8, chance.randrange(40)]), len(data) - 4)
            damaged[at : at + 4] = words(chance.choice([*awkward, chance.randrange(60), chance.getrandbits(32)]))
        yield bytes(damaged[: chance.choice([*[len(data)] * 9, chance.randrange(len(data))])])


@pytest.mark.parametrize("form", ["text", "plain", "zstd"])
@pytest.mark.parametrize("scene", [godot.yard, godot.keep])
def test_damage_gives_a_reading_or_a_message(tmp_path, scene, form):
    clean, refused = written(tmp_path / "clean", scene(), form).read_bytes(), 0
    for place, data in enumerate((mutations if form == "text" else binary_mutations)(clean, COUNT)):
        (path := tmp_path / f"{place}{godot.FORMS[form]}").write_bytes(data)
        try:
            read(path)
            art_of(str(path), None, (0, 0, 500, 500))
        except InputError as error:
            assert path.name in str(error)
            refused += 1
    assert refused


def test_a_costly_region_may_have_a_face_that_is_only_a_line(tmp_path):
    mesh = navigation(rectangle(0, 0, 10, 10, 0), [(0, 0, 0), (20, 0, 0)])
    region = node("Mud", "NavigationRegion3D", navigation_mesh=mesh, travel_cost=3)
    (area,) = read(written(tmp_path / "a.tscn", [node("R", "Node3D"), region])).level.areas
    assert (area.cost, area.outline().area) == (3, 100)
