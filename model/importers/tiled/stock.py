"""A map's cells and objects, of which each goes to the first role that claims it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from ..entities import Placed
from ..markers import Offer
from ..tile_levels import cell_entities
from .files import Tilesets
from .layers import Layers, TileLayer
from .offers import Source, cells_with
from .spaces import Space, applied
from .things import Thing
from .walls import Walls, walls_of


class Stock:
    def __init__(self, layers: Layers, things: Sequence[Thing], tilesets: Tilesets, space: Space) -> None:
        self._layers, self._tilesets, self._space = layers, tilesets, space
        self._left = {layer: layer for layer in layers.tiles}
        self.things = list(things)

    def shapes(self, sources: Sequence[Source]) -> Walls:
        """What is left of the sources as polygons, without claiming it."""
        layers = replace(self._layers, tiles=list(self._left.values()))
        return walls_of(list(map(self._rest_of, sources)), layers, self._tilesets, self._space)

    def entities(self, offer: Offer[Source]) -> list[Placed]:
        source, space = self._rest_of(offer.content), self._space
        cell = shapely.centroid(space.outlines(np.ones((1, 1), bool), (0, 0)))
        middle = shapely.get_coordinates(cell) - applied(space.to_level, space.image_corners(np.zeros((1, 2), int)))
        placed = [thing.as_entity() for thing in source.things]
        for layer in self._left.values():
            cells = np.argwhere(self._cells(source, layer))[:, ::-1] + self._layers.first
            corners = applied(space.to_level, space.image_corners(cells) + layer.offset)
            placed += cell_entities(offer.short, cells, corners + middle)
        return placed

    def claim(self, source: Source, things: Sequence[Thing] | set[Thing]) -> None:
        source, claimed = self._rest_of(source), set(things)
        for whole, layer in self._left.items():
            if (cells := self._cells(source, layer)).any():
                self._left[whole] = replace(layer, gids=layer.gids * ~cells)
        self.things = [thing for thing in self.things if thing not in claimed]

    def _rest_of(self, source: Source) -> Source:
        free = set(self.things if source.things else ())
        things = [thing for thing in source.things if thing in free]
        return replace(source, layers=[self._left[layer] for layer in source.layers], things=things)

    def _cells(self, source: Source, layer: TileLayer) -> np.ndarray:
        if layer in source.layers:
            return layer.filled
        cells = cells_with([*source.gids, *source.shaped], layer)
        return np.zeros(self._layers.shape, bool) if cells is None else cells
