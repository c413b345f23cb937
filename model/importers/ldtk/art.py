"""An LDtk project's tiles and background pictures as they are drawn."""

from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field

from ...declare.errors import InputError
from ..art import Collage, Cutout
from ..foreign import Foreign, Pixels, Size
from .format import LayerInstance
from .worlds import PlacedLevel, Source, open_source


class _Tileset(Foreign):
    uid: int = 0
    file: Annotated[str | None, Field(alias="relPath")] = None
    size: Annotated[Size, Field(alias="tileGridSize")] = 16


class _Tilesets(Foreign):
    tilesets: list[_Tileset] = Field(default_factory=list)


class _Look(Foreign):
    visible: bool = True
    opacity: Annotated[Pixels, Field(alias="__opacity")] = 1
    tileset: Annotated[int | None, Field(alias="__tilesetDefUid")] = None


class _Placing(Foreign):
    corner: Annotated[tuple[Pixels, Pixels], Field(alias="topLeftPx")]
    scale: tuple[Pixels, Pixels]
    box: Annotated[tuple[Pixels, Pixels, Pixels, Pixels], Field(alias="cropRect")]


class _Background(Foreign):
    file: Annotated[str | None, Field(alias="bgRelPath")] = None
    placing: Annotated[_Placing | None, Field(alias="__bgPos")] = None


def ldtk_art(path: Path, level: str | None, collage: Collage) -> None:
    source = open_source(path)
    rooms, unit = source.rooms(source.chosen(level)), source.project.unit
    collage.files += source.files(rooms)
    tilesets = {one.uid: one for one in _Tilesets.parse(source.project.defs.model_extra).tilesets}
    for room in rooms:
        behind = _Background.parse(room.level.model_extra)
        if behind.placing and (picture := collage.picture(source.path.parent, behind.file or "")) is not None:
            matrix = np.column_stack([np.diag(behind.placing.scale), np.add(behind.placing.corner, room.box[:2])])
            collage.add_one(Cutout(picture, behind.placing.box, matrix / unit))
        for layer in reversed(source.layers(room)):
            look = _Look.parse(layer.model_extra)
            if look.visible and look.tileset in tilesets and (layer.tiles or layer.auto_tiles):
                _add_tiles(collage, source, room, layer, tilesets[look.tileset], look.opacity)


def _add_tiles(
    collage: Collage, source: Source, room: PlacedLevel, layer: LayerInstance, tileset: _Tileset, opacity: float
) -> None:
    if (picture := collage.picture(source.path.parent, tileset.file or "")) is None:
        return
    try:
        listed = [
            (*one["px"], *one["src"], one.get("f", 0), one.get("a", 1)) for one in layer.tiles or layer.auto_tiles
        ]
        tiles = np.array(listed, float).reshape(len(listed), 6)
    except (LookupError, TypeError, ValueError, OverflowError, AttributeError):
        raise InputError(f"a tile of the layer {layer.identifier} is damaged") from None
    kinds, which = np.unique(np.nan_to_num(tiles[:, 2:]), axis=0, return_inverse=True)
    cutouts, size, unit = [], tileset.size, source.project.unit
    for left, top, flips, share in kinds.tolist():
        mirrored = np.array([flips % 2, flips // 2 % 2])
        matrix = np.column_stack([np.diag(1 - 2 * mirrored), mirrored * size]) / unit
        cutouts.append(Cutout(picture, (left, top, size, size), matrix, (1, 1, 1, opacity * share)))
    collage.add(cutouts, which.ravel(), (tiles[:, :2] + (room.x + layer.offset_x, room.y + layer.offset_y)) / unit)
