"""The parts of LDtk's format that matter here. Its `customCommands` are not among them: nothing is ever run."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

from ...arrays import Ints
from ...declare.errors import InputError, check_limit
from ...level.navgraphs import NODE_LIMIT
from ..foreign import Count, Foreign, Pixels, Size, Whole


class IntGridValue(Foreign):
    value: Whole | None = None  # Before LDtk 0.8, a value went by its place in the list.
    identifier: str | None = None
    group: Annotated[int | None, Field(alias="groupUid")] = None


class ValueGroup(Foreign):
    uid: int
    identifier: str | None = None


class LayerDefinition(Foreign):
    identifier: str
    type: Annotated[str, Field(alias="__type")]
    values: list[IntGridValue] = Field(default_factory=list, alias="intGridValues")
    groups: list[ValueGroup] = Field(default_factory=list, alias="intGridValuesGroups")


class EntityDefinition(Foreign):
    identifier: str
    tags: list[str] = Field(default_factory=list)
    pivot_x: Annotated[Pixels, Field(alias="pivotX")] = 0
    pivot_y: Annotated[Pixels, Field(alias="pivotY")] = 0
    width: Count = 0
    height: Count = 0
    max_count: Annotated[int, Field(alias="maxCount")] = 0
    scope: Annotated[str, Field(alias="limitScope")] = ""


class Definitions(Foreign):
    layers: list[LayerDefinition] = Field(default_factory=list)
    entities: list[EntityDefinition] = Field(default_factory=list)


class FieldInstance(Foreign):
    identifier: Annotated[str, Field(alias="__identifier")]
    type: Annotated[str, Field(alias="__type")] = ""
    value: Annotated[Any, Field(alias="__value")] = None


class EntityInstance(Foreign):
    """An entity in a level. What older versions leave out here is in its definition."""

    identifier: Annotated[str, Field(alias="__identifier")]
    iid: str = ""
    px: tuple[Pixels, Pixels]
    pivot: Annotated[tuple[Pixels, Pixels] | None, Field(alias="__pivot")] = None
    tags: Annotated[list[str] | None, Field(alias="__tags")] = None
    width: Count | None = None
    height: Count | None = None
    values: list[FieldInstance] = Field(default_factory=list, alias="fieldInstances")


class LayerInstance(Foreign):
    identifier: Annotated[str, Field(alias="__identifier")]
    type: Annotated[str, Field(alias="__type")]
    columns: Annotated[Count, Field(alias="__cWid")]
    rows: Annotated[Count, Field(alias="__cHei")]
    grid: Annotated[Size, Field(alias="__gridSize")]
    offset_x: Annotated[Pixels, Field(alias="__pxTotalOffsetX")] = 0
    offset_y: Annotated[Pixels, Field(alias="__pxTotalOffsetY")] = 0
    csv: Annotated[list[Count] | None, Field(alias="intGridCsv")] = None
    sparse: list[dict[str, Count]] = Field(default_factory=list, alias="intGrid")  # Only LDtk before 0.8 writes this.
    tiles: list[Any] = Field(default_factory=list, alias="gridTiles")
    auto_tiles: list[Any] = Field(default_factory=list, alias="autoLayerTiles")
    entities: list[EntityInstance] = Field(default_factory=list, alias="entityInstances")

    def check(self) -> None:
        count = self.rows * self.columns
        check_limit(max(count, self.rows, self.columns), NODE_LIMIT, "cells")
        if self.type == "IntGrid" and self.csv is not None and len(self.csv) != count:
            needed = f"its size of {self.columns} × {self.rows} needs {count:,}"
            raise InputError(f"it has {len(self.csv):,} cells, but {needed}", ("intGridCsv",))

    def cells(self) -> Ints:
        """By row and column: an IntGrid's values, or 1 where there is a tile."""
        if self.type == "IntGrid" and self.csv is not None:
            return np.array(self.csv, np.int64).reshape(self.rows, self.columns)
        cells = np.zeros((self.rows, self.columns), np.int64)
        try:
            if self.type == "IntGrid":
                cells.flat[[one["coordId"] for one in self.sparse]] = [one["v"] + 1 for one in self.sparse]
            elif tiles := self.tiles or self.auto_tiles:
                column, row = np.array([tile["px"] for tile in tiles], np.int64).reshape(len(tiles), 2).T // self.grid
                inside = (column >= 0) & (column < self.columns) & (row >= 0) & (row < self.rows)
                cells[row[inside], column[inside]] = 1
        except (LookupError, TypeError, ValueError, OverflowError):
            raise InputError(f"a cell of the layer {self.identifier} has no valid position") from None
        return cells


class LevelInstance(Foreign):
    identifier: str
    iid: str = ""
    x: Annotated[Whole, Field(alias="worldX")] = 0
    y: Annotated[Whole, Field(alias="worldY")] = 0
    depth: Annotated[Whole, Field(alias="worldDepth")] = 0
    width: Annotated[Size, Field(alias="pxWid")]
    height: Annotated[Size, Field(alias="pxHei")]
    file: Annotated[str | None, Field(alias="externalRelPath")] = None
    # Layers are checked only if the level is read.
    layers: Annotated[list[Any] | None, Field(alias="layerInstances")] = None


class World(Foreign):
    identifier: str = "World"
    layout: Annotated[str | None, Field(alias="worldLayout")] = None
    levels: list[LevelInstance] = Field(default_factory=list)


class LdtkProject(World):
    """A project, which is a world itself unless it lists some."""

    unit: Annotated[Size, Field(alias="defaultGridSize")] = 16
    defs: Definitions
    worlds: list[World] = Field(default_factory=list)
