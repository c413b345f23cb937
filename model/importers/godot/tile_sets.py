"""A Godot 4 tile set: where its cells lie, and what each tile has. All is in pixels from the middle of a cell."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from ...level.godot.files import Files
from ...level.godot.values import Link, Resource, Unread

# A cell keeps these flags with the number of its tile's alternative.
FLIP_X, FLIP_Y, TRANSPOSE = 1 << 12, 1 << 13, 1 << 14

_SQUARE, _ISOMETRIC, _HALF_OFFSET, _HEXAGON = range(4)
_STACKED, _STACKED_OFFSET = 0, 1
_OF_A_TILE = re.compile(r"(\d+:\d+/\d+)(?:/(.+))?")
_POLYGON = re.compile(r"physics_layer_(\d+)/polygon_\d+/points")
_NAVIGATION = re.compile(r"navigation_layer_(\d+)/polygon")

# The other layouts take (column, row) to steps along the rows and across them, with these matrices.
_ALONG_ROWS = {2: [[1, 0.5], [0, 1]], 3: [[0.5, 0], [1, 2]], 4: [[0.5, 0.5], [-1, 1]], 5: [[0.5, -0.5], [1, 1]]}
_ALONG_COLUMNS = {2: [[2, 1], [0, 0.5]], 3: [[1, 0], [0.5, 1]], 4: [[1, 1], [-0.5, 0.5]], 5: [[1, -1], [0.5, 0.5]]}


def flips(flags: int) -> Floats:
    """The matrix for a cell's flags. A tile is transposed first."""
    mirror = np.diag([-1.0 if flags & FLIP_X else 1.0, -1.0 if flags & FLIP_Y else 1.0])
    return mirror[:, ::-1] if flags & TRANSPOSE else mirror


@dataclass(frozen=True, eq=False)
class Tile:
    """A tile of an atlas, as some cells use it."""

    tile_set: "TileSet"
    atlas: Resource
    place: tuple[int, int]
    data: Resource
    flags: int

    def _on_layers(self, pattern: re.Pattern[str], mask: str) -> list[tuple[str, int]]:
        """The properties of this pattern, each with the bits of its layer."""
        found = filter(None, map(pattern.fullmatch, self.data.properties))
        return [(one[0], self.tile_set.resource.whole(mask.format(one[1]), 1)) for one in found]

    @cached_property
    def polygons(self) -> list[tuple[Floats, int]]:
        """Its collision polygons, each with the bits of its collision layers."""
        found = self._on_layers(_POLYGON, "physics_layer_{}/collision_layer")
        rings = [(self.data.points(name, 2) @ flips(self.flags).T, bits) for name, bits in found if bits]
        return [(ring, bits) for ring, bits in rings if len(ring) >= 3]

    @cached_property
    def navigation(self) -> list[tuple[Any, int]]:
        """Its navigation polygons, not yet flipped, each with the bits of its navigation layers."""
        found = self._on_layers(_NAVIGATION, "navigation_layer_{}/layers")
        return [(self.data.get(name), bits) for name, bits in found if self.data.get(name) is not None]

    @cached_property
    def values(self) -> dict[str, Any]:
        """Its custom data that is set, by name."""
        names = {
            key: self.tile_set.resource.text(f"custom_data_layer_{key.rpartition('_')[2]}/name", key)
            for key in self.data.properties
            if key.startswith("custom_data_")
        }
        values = {name: self.data.get(key) for key, name in names.items()}
        return {name: value for name, value in values.items() if isinstance(value, str | int | float) and value != ""}

    @cached_property
    def terrain(self) -> str:
        group, terrain = self.data.whole("terrain_set", -1), self.data.whole("terrain", -1)
        return self.tile_set.resource.text(f"terrain_set_{group}/terrain_{terrain}/name")


class TileSet:
    def __init__(self, resource: Resource, files: Files) -> None:
        if resource.file.is_old:
            raise Unread("tile maps of Godot 3 are not read")
        self.resource, self._files = resource, files
        self.size = resource.numbers("tile_size", 16, 16)
        if self.size.min() < 1:
            raise resource.fault("tile_size", "a tile must be at least a pixel wide")
        self._shape, self._layout = resource.whole("tile_shape"), resource.whole("tile_layout")
        self._across = 0 if resource.whole("tile_offset_axis") else 1  # Rows or columns interlock along this axis.
        self._atlases: dict[Resource, dict[str, dict[str, Any]]] = {}

    @property
    def is_square(self) -> bool:
        return self._shape == _SQUARE

    def centres(self, cells: Ints) -> Floats:
        steps, across = cells.astype(float), self._across
        if self.is_square:
            return (steps + 0.5) * self.size
        if matrix := (_ALONG_ROWS if across else _ALONG_COLUMNS).get(self._layout):
            steps = steps @ np.transpose(matrix)
        else:
            steps[:, 1 - across] += (cells[:, across] + (self._layout == _STACKED_OFFSET)) % 2 / 2
        steps[:, across] *= {_ISOMETRIC: 0.5, _HEXAGON: 0.75}.get(self._shape, 1)
        return (steps + 0.5) * self.size

    @cached_property
    def outline(self) -> Floats:
        """That of one cell."""
        if (side := {_ISOMETRIC: 0, _HEXAGON: 0.25}.get(self._shape)) is None:
            return np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]]) * self.size
        ring = np.array([[0, -0.5], [0.5, -side], [0.5, side], [0, 0.5], [-0.5, side], [-0.5, -side]])
        return (ring if self._across else ring[:, ::-1]) * self.size

    def tile(self, source: int, x: int, y: int, alternative: int) -> Tile | Link | Resource | None:
        """A tile of an atlas, or a scene. Godot passes over a cell whose tile is gone."""
        if (atlas := self._files.resource(self.resource.get(f"sources/{source}"))) is None:
            return None
        if atlas.type == "TileSetScenesCollectionSource":
            scene = atlas.get(f"scenes/{alternative % FLIP_X}/scene")
            return scene if isinstance(scene, Link | Resource) else None
        if atlas not in self._atlases:
            self._atlases[atlas] = tiles = defaultdict(dict)
            for found in filter(None, map(_OF_A_TILE.fullmatch, atlas.properties)):
                tiles[found[1]][found[2] or ""] = atlas.properties[found[0]]
        if (data := self._atlases[atlas].get(f"{x}:{y}/{alternative % FLIP_X}")) is None:
            return None
        return Tile(self, atlas, (x, y), Resource("tile", atlas.file, data), alternative)
