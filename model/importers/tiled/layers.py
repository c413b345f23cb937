"""A map's layers, taken out of their groups, with all tile layers on one rectangle of cells."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...declare.errors import InputError, check_limit, located, quoted
from ...declare.json_text import DEPTH_LIMIT
from ...level.navgraphs import NODE_LIMIT
from ...world.units import XY
from .cells import Gids, decode
from .format import TILE_BITS, Chunk, Layer, Map

SIDE_LIMIT = 20_000
CELL_LIMIT = 16 * NODE_LIMIT  # This counts all tile layers together.


@dataclass(frozen=True, eq=False)
class Nested:
    """A layer, last in the line of the groups that hold it."""

    line: tuple[Layer, ...]

    @property
    def stored(self) -> Layer:
        return self.line[-1]

    @property
    def name(self) -> str:
        return self.stored.name.strip() or "unnamed"

    @property
    def path(self) -> str:
        return "/".join([*(group.name for group in self.line[:-1]), self.name])

    @cached_property
    def offset(self) -> XY:
        """The offset of the layer and its groups together, in pixels on the screen."""
        return sum(layer.offsetx for layer in self.line), sum(layer.offsety for layer in self.line)


@dataclass(frozen=True, eq=False)
class TileLayer(Nested):
    gids: Gids

    @cached_property
    def filled(self) -> np.ndarray:
        return (self.gids & TILE_BITS) != 0

    @cached_property
    def used(self) -> list[int]:
        return np.unique(self.gids[self.filled]).tolist()


@dataclass(frozen=True)
class Layers:
    first: tuple[int, int]  # This is the column and row of gids[0, 0].
    shape: tuple[int, int]  # The shape is (rows, columns).
    tiles: list[TileLayer]
    objects: list[Nested]
    stack: list[Nested]  # These are all layers, from the bottom up.


def read_layers(stored: Map) -> Layers:
    nested = list(_flattened(stored.layers, ()))
    chunks = {one: _chunks(one.stored, stored) for one in nested if one.stored.type == "tilelayer"}
    every = [chunk for listed in chunks.values() for chunk in listed]
    boxes = [(one.x, one.y, one.x + one.width, one.y + one.height) for one in every]
    boxes += [] if stored.infinite else [(0, 0, stored.width, stored.height)]
    lefts, tops, rights, bottoms = zip(*boxes or [(0, 0, 0, 0)], strict=True)
    left, top = min(lefts), min(tops)
    rows, columns = max(bottoms) - top, max(rights) - left
    check_limit(rows * columns, NODE_LIMIT, f"cells ({columns:,} × {rows:,})")
    check_limit(max(rows, columns), SIDE_LIMIT, "cells along one side")
    declared = sum(chunk.width * chunk.height for chunk in every)
    check_limit(max(declared, rows * columns * len(chunks)), CELL_LIMIT, "cells in all layers")

    tiles = []
    for one, listed in chunks.items():
        gids = np.zeros((rows, columns), np.uint32)
        for chunk in listed:
            try:
                cells = decode(chunk, one.stored.encoding, one.stored.compression)
            except InputError as error:
                raise InputError(f"layer {quoted(one.path)}: {error.message}") from None
            gids[chunk.y - top :, chunk.x - left :][: chunk.height, : chunk.width] = cells
        tiles.append(TileLayer(one.line, gids))
    filled, objects = iter(tiles), [one for one in nested if one.stored.type == "objectgroup"]
    return Layers(
        (left, top), (rows, columns), tiles, objects, [next(filled) if one in chunks else one for one in nested]
    )


def _flattened(layers: Sequence[Any], groups: tuple[Layer, ...]) -> Iterator[Nested]:
    check_limit(len(groups), DEPTH_LIMIT, "groups within groups")
    for index, data in enumerate(layers):
        with located("layers", index):
            layer = Layer.parse(data)
            if layer.type == "group":
                yield from _flattened(layer.layers, (*groups, layer))
            else:
                yield Nested((*groups, layer))


def _chunks(layer: Layer, stored: Map) -> list[Chunk]:
    if layer.chunks is not None:
        return [chunk for chunk in layer.chunks if chunk.width and chunk.height]
    is_blank = not (layer.data.strip() if isinstance(layer.data, str) else layer.data)
    if stored.infinite and is_blank:
        return []
    size = {"width": layer.width or stored.width, "height": layer.height or stored.height}
    return [Chunk.parse({"x": layer.x, "y": layer.y, "data": layer.data} | size)]
