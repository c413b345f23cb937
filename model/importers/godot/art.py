"""A 2D scene's tiles and sprites as they are drawn."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ...arrays import Floats
from ...level.godot.files import GODOT_SUFFIXES, files_drawn_on
from ...level.godot.nodes import Node, placed
from ...level.godot.pieces import is_moving
from ...level.godot.scene import Scene
from ...level.godot.values import Link, Resource, Unread
from ..art import PLAIN, Collage, Cutout
from .tile_layers import TileLayer, tile_layers
from .tile_sets import FLIP_X, FLIP_Y, TRANSPOSE, Tile, flips

# What is under these stays on the screen, and is no part of the level.
_ON_THE_SCREEN = ("CanvasLayer", "ParallaxBackground", "Parallax2D", "Camera2D")


def godot_art(path: Path, level: str | None, collage: Collage) -> None:
    scene = Scene(path)
    collage.files += files_drawn_on(path)
    if not scene.nodes or scene.root.space == "3D":
        return
    layers: dict[Node, list[TileLayer]] = {}
    for layer in tile_layers(scene):
        layers.setdefault(layer.node, []).append(layer)
    for _, node, tint in sorted(_shown(scene.root, 0, np.ones(4), layers), key=lambda one: one[0]):
        for layer in sorted(layers.get(node, ()), key=lambda one: node.whole(f"{one.prefix}z_index")):
            own = tint * node.numbers(f"{layer.prefix}modulate", *PLAIN) if layer.prefix else tint
            cutouts = [_tile(scene, collage, tile, node.matrix[:2, :2], own) for tile in layer.tiles]
            order = np.lexsort(layer.centres.T)
            collage.add(cutouts, layer.which[order], placed(layer.centres[order], node.matrix))
        if node.type == "Sprite2D":
            collage.add_one(_sprite(scene, collage, node, tint))


def _shown(node: Node, depth: int, tint: Floats, layers: dict[Node, Any]) -> Iterator[tuple[int, Node, Floats]]:
    """The tile maps and sprites in the order of the tree, each with its z index and its tint."""
    if node.type in _ON_THE_SCREEN or node.space == "3D" or not node.flag("visible", True):
        return
    depth = node.whole("z_index") + depth * node.flag("z_as_relative", True)
    tint = (tint * node.numbers("modulate", *PLAIN)).clip(0, 4)
    if node in layers or node.type == "Sprite2D":
        yield depth, node, tint * node.numbers("self_modulate", *PLAIN)
    for child in node.children:
        # An entity is drawn where it is now, and its picture would stay behind.
        yield from () if is_moving(child) or child.type == "Marker2D" else _shown(child, depth, tint, layers)


def _texture(scene: Scene, collage: Collage, value: Any, depth: int = 0) -> tuple[int, Floats] | None:
    """A texture's picture, and the part of it that is meant."""
    if isinstance(value, Link) and not value.address.lower().endswith(GODOT_SUFFIXES):
        path = scene.files.find(value) or scene.files.places_of(value)[0]
        picture = collage.picture(path.parent, path.name)
        return None if picture is None else (picture, np.array([0, 0, *collage.size(picture)], float))
    try:
        texture = scene.files.resource(value)
    except Unread:
        return None
    inner = (
        texture
        and depth < 4
        and _texture(scene, collage, texture.get(texture.called("atlas", "diffuse_texture")), depth + 1)
    )
    return (inner[0], _part(texture, "region", inner[1])) if texture and inner else None


def _part(holder: Resource, name: str, box: Floats) -> Floats:
    region = holder.numbers(name, 0, 0, 0, 0)
    return region + np.append(box[:2], (0, 0)) if region[2:].all() else box


def _tile(scene: Scene, collage: Collage, tile: Tile, basis: Floats, tint: Floats) -> Cutout | None:
    atlas, data = tile.atlas, tile.data
    if (texture := _texture(scene, collage, atlas.get("texture"))) is None:
        return None
    gap = atlas.numbers("separation", 0, 0)
    pitch = atlas.numbers("texture_region_size", 16, 16) + gap
    size = atlas.numbers("{}:{}/size_in_atlas".format(*tile.place), 1, 1) * pitch - gap
    corner = texture[1][:2] + atlas.numbers("margins", 0, 0) + pitch * tile.place
    own = FLIP_X * data.flag("flip_h") | FLIP_Y * data.flag("flip_v") | TRANSPOSE * data.flag("transpose")
    turned, origin = flips(tile.flags ^ own), data.numbers(data.called("texture_origin", "texture_offset"), 0, 0)
    matrix = basis @ np.column_stack([turned, -turned @ size / 2 - origin])
    return Cutout(texture[0], [*corner, *size], matrix, (tint * data.numbers("modulate", *PLAIN)).tolist())


def _sprite(scene: Scene, collage: Collage, node: Node, tint: Floats) -> Cutout | None:
    if (texture := _texture(scene, collage, node.get("texture"))) is None:
        return None
    box = _part(node, "region_rect", texture[1]) if node.flag("region_enabled") else texture[1]
    frames = [max(node.whole(name, 1), 1) for name in ("hframes", "vframes")]
    size = box[2:] / frames
    corner = box[:2] + size * divmod(node.whole("frame"), frames[0])[::-1]
    turned = flips(FLIP_X * node.flag("flip_h") | FLIP_Y * node.flag("flip_v"))
    middle = node.numbers("offset", 0, 0) + size / 2 * (not node.flag("centered", True))
    matrix = np.column_stack([node.matrix[:2, :2] @ turned, placed(middle - turned @ size / 2, node.matrix)])
    return Cutout(texture[0], [*corner, *size], matrix, tint.tolist())
