"""Godot scenes and resources made to order."""

from typing import NamedTuple

import numpy as np
from support.godot_writing import File, Numbers, Resource

from navscope.model.importers.levels import import_level
from navscope.model.project.editor_state import ImportChoices

FORMS = {"text": ".tscn", "plain": ".scn", "zstd": ".scn", "deflate": ".scn", "doubles": ".scn"}


class Node(NamedTuple):
    path: str
    type: object  # This is a class, a File for an instance, or "" to change a node of one.
    properties: dict
    groups: tuple


def node(path, kind="", groups=(), **properties):
    return Node(path, kind, {name.replace("__", "/"): value for name, value in properties.items()}, tuple(groups))


def resource(kind, more=(), **properties):
    return Resource(kind, properties | dict(more))


def scene_file(path, uid=""):
    return File("PackedScene", f"res://{path}", uid)


def vector(*values):
    return Numbers(f"Vector{len(values)}", values)


def points(values):
    return Numbers(f"PackedVector{np.shape(values)[-1]}Array", values)


def transform(*origin, basis=((1, 0, 0), (0, 1, 0), (0, 0, 1))):
    return Numbers("Transform3D", [*np.ravel(basis), *origin])


def navigation(*polygons, **more):
    """A NavigationPolygon or a NavigationMesh, from the corners of each polygon."""
    vertices, ends = np.concatenate(polygons), np.cumsum(list(map(len, polygons)))
    faces = [Numbers("PackedInt32Array", range(end - len(one), end)) for one, end in zip(polygons, ends, strict=True)]
    kind = "NavigationPolygon" if vertices.shape[1] == 2 else "NavigationMesh"
    return resource(kind, vertices=points(vertices), polygons=faces, **more)


def rectangle(left, top, right, bottom, y=None):
    corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
    return corners if y is None else [(x, y, z) for x, z in corners]


def body(path, shape, kind="StaticBody", **properties):
    space = shape.type[-2:]
    return [node(path, kind + space, **properties), node(f"{path}/Shape", f"CollisionShape{space}", shape=shape)]


def cell_bytes(cells):
    """Each cell is (x, y, the source, the tile's x and y, its alternative)."""
    return np.array(cells, "<i2").tobytes()


def tile_layer(path, tile_set, cells, **more):
    return node(path, "TileMapLayer", tile_set=tile_set, tile_map_data=b"\0\0" + cell_bytes(cells), **more)


def read(path, **choices):
    return import_level(path, ImportChoices.parse(choices))


HALF = [(-8, -8), (8, -8), (-8, 0)]  # No flip or turn maps this triangle onto itself.
TILES = {
    "0:0/0": 0,
    "0:0/0/navigation_layer_0/polygon": navigation(rectangle(-8, -8, 8, 8)),
    "1:0/0": 0,
    "1:0/0/physics_layer_0/polygon_0/points": points(rectangle(-8, -8, 8, 8)),
    "2:0/0": 0,
    "2:0/0/physics_layer_0/polygon_0/points": points(HALF),
    "3:0/0": 0,
    "3:0/0/custom_data_0": "mud",
    "3:0/1": 1,
    "3:0/1/navigation_layer_0/polygon": navigation(HALF),
}
FLOOR, WALL, WEDGE, MUD = ((0, x, 0) for x in range(4))


def tile_set(more=(), **properties):
    atlas = resource("TileSetAtlasSource", TILES, texture=File("Texture2D", "res://tiles.png"))
    return resource("TileSet", {"sources/0": atlas, "custom_data_layer_0/name": "ground", **dict(more)}, **properties)


def yard():
    """A 2D scene with something of everything."""
    cells = [(x, y, *(WALL if y == 0 else MUD if x == 3 else FLOOR), 0) for x in range(4) for y in range(3)]
    return [
        node("Yard", "Node2D", position=vector(32, 0)),
        tile_layer("Ground", tile_set(), [*cells, (4, 0, *WEDGE, 4096)]),
        node("Props", "Control", offset_left=4.0, scale=vector(2, 2)),
        *body("Props/Barrel", resource("CircleShape2D", radius=2.0), groups=["cover"], position=vector(10, 20)),
        node("Porch", "NavigationRegion2D", navigation_polygon=navigation(rectangle(0, 60, 32, 80)), travel_cost=2.0),
        node("Hop", "NavigationLink2D", start_position=vector(8, 40), end_position=vector(8, 70), bidirectional=False),
        node("Pit", "NavigationObstacle2D", vertices=points(rectangle(20, 64, 24, 68))),
        *body(
            "Guard",
            resource("CapsuleShape2D"),
            "CharacterBody",
            groups=["guards"],
            position=vector(8, 24),
            metadata__hp=3,
        ),
        node("Sign", "Sprite2D", texture=File("Texture2D", "res://tiles.png"), hframes=4, frame=1),
    ]


def keep():
    """A 3D scene with something of everything."""
    vertices = np.array([(0, 0, 0), (1, 0, 0), (0, 0, 1)], "<f4").tobytes()
    surface = {
        "primitive": 3,
        "format": 1 << 35,
        "vertex_count": 3,
        "vertex_data": vertices,
        "index_data": bytes([0, 0, 1, 0, 2, 0]),
    }
    library = resource("MeshLibrary", {"item/0/shapes": [resource("BoxShape3D"), transform(0, 0, 0)]})
    hill = resource("HeightMapShape3D", map_data=Numbers("PackedFloat32Array", [0, 0, 0, 1]))
    return [
        node("Keep", "NavigationRegion3D", navigation_mesh=navigation(rectangle(0, 0, 10, 10, 0))),
        node("Wall", "CSGBox3D", size=vector(1, 3, 8), transform=transform(5, 1.5, 5), use_collision=True),
        node("Wall/Door", "CSGCylinder3D", operation=2, radius=1.0),
        node("Stair", "CSGPolygon3D", polygon=points([(0, 0), (1, 0), (1, 1)]), rotation=vector(0, 1, 0)),
        node("Rug", "MeshInstance3D", mesh=resource("ArrayMesh", _surfaces=[surface])),
        node("Blocks", "GridMap", mesh_library=library, data={"cells": Numbers("PackedInt32Array", [1, 1, 1 << 16])}),
        *body("Hill", hill),
        *body("Rock", resource("ConvexPolygonShape3D", points=points([*np.eye(3), (0, 0, 0)]))),
        node("Drop", "NavigationLink3D", start_position=vector(1, 0, 1), end_position=vector(9, 0, 9)),
        node("Post", "Marker3D", groups=["posts"], position=vector(2, 0, 3)),
    ]
