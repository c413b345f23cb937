"""The layers of a scene's TileMapLayer and TileMap nodes, and their cells as polygons."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from ...arrays import Bools, Floats, Ints
from ...declare.errors import check_limit
from ...level.godot.nodes import Node, placed
from ...level.godot.scene import Scene
from ...level.godot.values import SCENE_NODE_LIMIT, Link, Resource, Unread
from ...level.navgraphs import NODE_LIMIT
from ..tiles import CORNER_LIMIT, Polygons, copied, patches, polygons_in
from .outlines import filled
from .tile_sets import Tile, TileSet

_CELL_BYTES = 12


@dataclass(frozen=True, eq=False)
class TileLayer:
    name: str
    node: Node
    prefix: str  # The names of a TileMap's properties for this layer start so.
    tile_set: TileSet
    cells: Ints
    tiles: list[Tile]
    which: Ints  # This is the place of each cell's tile among the `tiles`.

    @property
    def collides(self) -> bool:
        return self.node.flag("collision_enabled", True)

    @property
    def navigates(self) -> bool:
        return self.node.flag(f"{self.prefix}navigation_enabled", True)

    @cached_property
    def centres(self) -> Floats:
        """The middle of each cell, in the node's own axes."""
        return self.tile_set.centres(self.cells)

    def cells_where(self, holds: Callable[[Tile], object]) -> Bools:
        return np.array([bool(holds(tile)) for tile in self.tiles], bool)[self.which]

    def extent(self) -> Floats:
        """Some spots in the scene that span all its cells."""
        outermost = self.centres[[*self.centres.argmin(axis=0), *self.centres.argmax(axis=0)]]
        return placed((outermost[:, None] + self.tile_set.outline).reshape(-1, 2), self.node.matrix)

    def polygons(self, wanted: Bools) -> Polygons:
        """In the scene, the collision polygons of these cells, or the whole of a cell that has none."""
        cell, is_whole, copies = shapely.Polygon(self.tile_set.outline), np.zeros(len(wanted), bool), []
        for tile, cells in self.by_tile(wanted):
            solids = polygons_in([filled(ring) for ring, _ in tile.polygons] or [cell])
            if len(solids) == 1 and self._is_compact and solids[0].equals(cell):
                is_whole[cells] = True
            else:
                copies.append((solids, self.centres[cells]))
        corners = sum(int(shapely.get_num_coordinates(solids).sum()) * len(spots) for solids, spots in copies)
        check_limit(corners, CORNER_LIMIT, "corners of collision shapes")
        found = np.concatenate([self._patches(self.cells[is_whole]), *(copied(*one) for one in copies)])
        return shapely.transform(found, lambda xy: placed(xy, self.node.matrix))

    def by_tile(self, wanted: Bools) -> Iterator[tuple[Tile, Ints]]:
        cells = np.flatnonzero(wanted)
        cells = cells[np.argsort(self.which[cells], kind="stable")]
        used, firsts = np.unique(self.which[cells], return_index=True)
        return zip([self.tiles[one] for one in used.tolist()], np.split(cells, firsts[1:]), strict=False)

    @cached_property
    def _is_compact(self) -> bool:
        """Whether its cells fit a mask, which merges them far quicker than a union."""
        return self.tile_set.is_square and np.prod(np.ptp(self.cells, axis=0) + 1) <= NODE_LIMIT

    def _patches(self, cells: Ints) -> Polygons:
        if not len(cells):
            return polygons_in([])
        mask, first = np.zeros(np.ptp(cells, axis=0)[::-1] + 1, bool), cells.min(axis=0)
        mask[tuple((cells - first).T[::-1])] = True
        return shapely.transform(patches(mask), lambda xy: (xy + first) * self.tile_set.size)


def tile_layers(scene: Scene) -> list[TileLayer]:
    """The layers that have cells. Cells that hold a scene are added to the tree as instances of it."""
    layers, sets, seen, count = [], dict[Resource, TileSet](), set[Node](), 0
    while waiting := [one for one in scene.nodes.values() if one.type.startswith("TileMap") and one not in seen]:
        seen.update(waiting)
        for node in waiting:
            try:
                stored = list(_stored_layers(node))
                if stored and (resource := scene.files.resource(node.get("tile_set"))) is not None:
                    tile_set = sets[resource] = sets.get(resource) or TileSet(resource, scene.files)
                    for name, prefix, records in stored:
                        check_limit(count := count + len(records), NODE_LIMIT, "cells in all layers")
                        layers.append(_layer(scene, name, node, prefix, tile_set, records))
                elif stored:
                    raise Unread("it has no tile set")
            except Unread as error:
                scene.unread[node.label] = error.message
    return [layer for layer in layers if len(layer.cells)]


def _stored_layers(node: Node) -> Iterator[tuple[str, str, np.ndarray]]:
    """Each layer's name, its prefix, and six numbers a cell: x, y, the source, the tile's x and y, its alternative."""
    if node.type == "TileMapLayer":
        if (data := node.data("tile_map_data")) and node.flag("enabled", True):
            if data[:2] != b"\0\0":
                raise Unread("its cells are in a newer format than is read")
            if (len(data) - 2) % _CELL_BYTES:
                raise node.fault("tile_map_data", "the cells are cut off")
            yield node.label, "", np.frombuffer(data, "<i2", offset=2).reshape(-1, 6)
    elif "tile_data" in node.properties:
        raise Unread("tile maps of Godot 3 are not read")
    for found in filter(None, map(re.compile(r"(layer_\d+)/tile_data").fullmatch, node.properties)):
        if node.flag(f"{found[1]}/enabled", True):
            records = node.wholes(found[0], 3).astype("<u4").view("<i2")
            yield f"{node.label}/{node.text(f'{found[1]}/name') or found[1]}", f"{found[1]}/", records


def _layer(scene: Scene, name: str, node: Node, prefix: str, tile_set: TileSet, records: np.ndarray) -> TileLayer:
    keys = np.ascontiguousarray(records[:, 2:]).view("<u8").ravel()
    _, firsts, which = np.unique(keys, return_index=True, return_inverse=True)
    check_limit(len(firsts), SCENE_NODE_LIMIT, "different tiles")
    used = [tile_set.tile(*kind) for kind in records[firsts, 2:].tolist()]
    cells = records[:, :2].astype(np.int64)
    for place, one in enumerate(used):
        if isinstance(one, Link | Resource):
            own = cells[which == place]
            for (x, y), centre in zip(own.tolist(), tile_set.centres(own), strict=True):
                scene.graft(one, (*node.path, f"{prefix.replace('/', '_')}{x}_{y}"), centre)
    is_tile = np.array([isinstance(one, Tile) for one in used], bool)
    if lost := sum(one is None for one in used):
        scene.unread[name] = f"its tile set lacks {lost:,} of the tiles that it uses"
    tiles, kept = [one for one in used if isinstance(one, Tile)], is_tile[which]
    return TileLayer(name, node, prefix, tile_set, cells[kept], tiles, (np.cumsum(is_tile) - 1)[which[kept]])
