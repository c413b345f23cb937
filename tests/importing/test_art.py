"""A map's own pictures lie under the level, just where its walls are."""

import numpy as np
import pytest
import shapely
from PIL import Image
from support import godot_files as godot
from support import godot_writing
from support.tile_maps import (
    int_grid,
    ldtk_level,
    ldtk_project,
    object_layer,
    points,
    shaped_tile,
    tile_layer,
    tiled_map,
    tileset,
    walls,
    written,
)

from navscope.model.declare.tree import replaced
from navscope.model.importers.levels import import_level
from navscope.model.importers.merging import project_from
from navscope.model.level.baker import Baker
from navscope.model.picture.art import art_of
from navscope.model.picture.backdrop import underlays_of
from navscope.model.picture.camera import Camera
from navscope.model.picture.painter import paint
from navscope.model.project.editor_state import ImportChoices

RED, KEY = (255, 0, 0), (255, 0, 255)
EVERYWHERE = (-1000, -1000, 1000, 1000)


def sheet(path, margin=0, gap=0, ground=(0, 0, 0, 0)):
    """Four tiles in a row. The third has a red triangle, just like its collision polygon."""
    pixels = np.full((16 + 2 * margin, 64 + 3 * gap + 2 * margin, 4), ground, np.uint8)
    y, x = np.mgrid[:16, :16] - 7.5
    left = margin + 2 * (16 + gap)
    pixels[margin : margin + 16, left : left + 16][shapely.contains_xy(shapely.Polygon(godot.HALF), x, y)] = (*RED, 255)
    Image.fromarray(pixels).save(path)


def agreement(path, solid):
    """The share of the red pixels and of those in the solid that are both."""
    art = art_of(str(path), None, EVERYWHERE)
    (left, top, right, bottom), pixels = art.box, np.asarray(art.picture)
    y, x = np.mgrid[: art.picture.height, : art.picture.width] + 0.5
    inside = shapely.contains_xy(solid, left + x * (right - left) / x.shape[1], top + y * (bottom - top) / len(y))
    is_drawn = pixels[..., 3] > 0
    assert (pixels[is_drawn, :3] == RED).all() and not art.trouble
    return (is_drawn & inside).sum() / (is_drawn | inside).sum()


def wedges(folder, name="a.tmx", **more):
    sheet(folder / "tiles.png", 1, 2, (*KEY, 255))
    wedge = shaped_tile(2, {"polygon": points(*np.add(godot.HALF, 8).tolist())})
    tiles = tileset(wedge, image="tiles.png", transparentcolor="#ff00ff", margin=1, spacing=2)
    turned = {"gid": 3 | 1 << 31, "x": 40, "y": 70, "width": 32, "height": 24, "rotation": 30}
    layers = [
        tile_layer("Wedges", [[3 | flags << 29 for flags in range(8)], *[[0] * 8] * 7], offsetx=5),
        tile_layer("Hidden", [[1] * 8] * 8, visible=False),
        object_layer("Things", turned),
    ]
    return written(folder / name, tiled_map(*layers, tilesets=[tiles], **more))


@pytest.mark.parametrize(("name", "orientation"), [("a.tmx", "orthogonal"), ("a.tmj", "isometric")])
def test_tiled_art(tmp_path, name, orientation):
    path = wedges(tmp_path, name, orientation=orientation)
    assert agreement(path, walls(import_level(path))) > 0.85


def test_godot_art(tmp_path):
    sheet(tmp_path / "tiles.png")
    cells = [(flags, 0, *godot.WEDGE, flags << 12) for flags in range(8)]
    texture = godot.File("Texture2D", "res://tiles.png")
    nodes = [
        godot.node("R", "Node2D", rotation=0.3, scale=godot.vector(2, 2)),
        godot.tile_layer("Map", godot.tile_set(), cells),
        godot.node("Rock", "StaticBody2D", position=godot.vector(20, 40)),
        godot.node("Rock/Shape", "CollisionPolygon2D", polygon=godot.points(np.multiply(godot.HALF, (-1, 1)))),
        godot.node("Rock/Look", "Sprite2D", texture=texture, hframes=4, frame=2, flip_h=True),
        godot.node("Hud", "CanvasLayer"),
        godot.node("Hud/Icon", "Sprite2D", texture=texture),
    ]
    path = godot_writing.written(tmp_path / "a.tscn", nodes)
    assert agreement(path, walls(import_level(path))) > 0.85


def test_ldtk_art(tmp_path):
    sheet(tmp_path / "tiles.png")
    tiles = [{"px": [16 * flips, 0], "src": [32, 0], "f": flips} for flips in range(4)]
    layer = int_grid("Grid", [[0] * 4], autoLayerTiles=tiles, **{"__tilesetDefUid": 7, "__pxTotalOffsetY": 8})
    data = ldtk_project(ldtk_level("L", layer, at=(32, 0)))
    data["defs"]["tilesets"] = [{"uid": 7, "relPath": "tiles.png", "tileGridSize": 16}]
    signs = [(1, 1), (-1, 1), (1, -1), (-1, -1)]
    shapes = [shapely.Polygon(np.multiply(godot.HALF, sign) / 16 + (2.5 + x, 1)) for x, sign in enumerate(signs)]
    assert agreement(written(tmp_path / "a.ldtk", data), shapely.union_all(shapes)) > 0.95


def test_the_art_follows_the_scale_the_axis_and_its_files(tmp_path):
    path, choices = wedges(tmp_path, "a.tmj"), ImportChoices.parse({"scale": 2, "walls": []})
    project = project_from(import_level(path, choices), path, choices)

    def redness(project, y_up=False):
        camera = Camera(4, 4, 20, 200, 200, y_up)
        image = paint(Baker().world(project.level), camera, None, (), list(underlays_of(project)))
        x, y = camera.to_pixels((1, 0.3)).astype(int)
        return int(image[y, x, 0]) - int(image[y, x, 1])

    assert redness(project) == redness(project, y_up=True) > 150
    assert redness(replaced(project, ("editor", "art_opacity"), 0)) < 10
    (tmp_path / "tiles.png").unlink()
    assert redness(project) < 10 and "tiles.png" in art_of(str(path), None, EVERYWHERE).trouble
    sheet(tmp_path / "tiles.png", 1, 2)
    assert redness(project) > 150
    path.unlink()
    assert redness(project) < 10
