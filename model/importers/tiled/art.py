"""A Tiled map's tiles, tile objects and image layers as they are drawn."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...arrays import Floats
from ..art import Collage, Cutout, colour_of
from ..foreign import Count, Foreign, Pixels
from .files import Files, UsedTile, read_part
from .format import Map
from .layers import Nested, TileLayer, read_layers
from .outlines import cell_matrix, image_size, object_matrix
from .spaces import Space, applied, shift, space_of


class _Look(Foreign):
    """These keys are read only here, so that a fault in one cannot stop an import."""

    visible: bool = True
    opacity: Pixels = 1
    tintcolor: str = ""
    image: str = ""
    transparentcolor: str = ""
    margin: Count = 0
    spacing: Count = 0
    x: Pixels = 0
    y: Pixels = 0
    draworder: str = "topdown"


def _look(part: Foreign) -> _Look:
    return _Look.parse(part.model_extra)


def tiled_art(path: Path, level: str | None, collage: Collage) -> None:
    stored = Map.parse(read_part(path, "map"))
    space, files, layers = space_of(stored), Files(path, stored.tilesets), read_layers(stored)
    collage.files += files.linked
    for layer in layers.stack:
        looks = [_look(one) for one in layer.line]
        if not all(one.visible for one in looks):
            continue
        tint = np.prod(
            [np.multiply(colour_of(one.tintcolor), (1, 1, 1, one.opacity)) for one in looks], axis=0
        ).tolist()
        to_level = space.to_level @ shift(*layer.offset)
        if isinstance(layer, TileLayer):
            _add_cells(collage, layer, layers.first, files, space, tint)
        elif layer.stored.type == "objectgroup":
            _add_objects(collage, layer, files, space, tint)
        elif (picture := collage.picture(path.parent, looks[-1].image, looks[-1].transparentcolor)) is not None:
            collage.add_one(Cutout(picture, (0, 0, *collage.size(picture)), to_level[:2], tint))


def _add_cells(
    collage: Collage, layer: TileLayer, first: tuple[int, int], files: Files, space: Space, tint: Sequence[float]
) -> None:
    stamps = map(files.tilesets.stamp, layer.used)
    cutouts = [one and _cutout(collage, one, space, space.to_level @ cell_matrix(one, space), tint) for one in stamps]
    corners = space.image_corners(np.argwhere(layer.filled)[:, ::-1] + first) + layer.offset
    order = np.argsort(corners[:, 1], kind="stable")  # What is lower on the screen is in front.
    collage.add(
        cutouts, np.searchsorted(layer.used, layer.gids[layer.filled])[order], applied(space.to_level, corners[order])
    )


def _add_objects(collage: Collage, layer: Nested, files: Files, space: Space, tint: Sequence[float]) -> None:
    things = [(one, stamp) for one, stamp in map(files.resolved, layer.stored.objects) if stamp and _look(one).visible]
    if _look(layer.stored).draworder == "topdown":
        things.sort(key=lambda thing: space.from_objects[1, :2] @ (thing[0].x, thing[0].y))
    for one, stamp in things:
        matrix = space.to_level @ shift(*layer.offset) @ object_matrix(one, stamp, space)
        collage.add_one(_cutout(collage, stamp, space, matrix, tint))


def _cutout(collage: Collage, stamp: UsedTile, space: Space, matrix: Floats, tint: Sequence[float]) -> Cutout | None:
    """A tile has a picture of its own, or else a place on its tileset's."""
    own, sheet, (width, height) = _look(stamp.tile), _look(stamp.tileset), image_size(stamp, space)
    look = own if own.image else sheet
    if (picture := collage.picture(stamp.file.parent, look.image, look.transparentcolor)) is None:
        return None
    if own.image:
        return Cutout(picture, (own.x, own.y, width, height), matrix[:2], tint)
    columns = max((collage.size(picture)[0] - sheet.margin + sheet.spacing) // (width + sheet.spacing), 1)
    row, column = divmod(stamp.number, columns)
    corner = sheet.margin + column * (width + sheet.spacing), sheet.margin + row * (height + sheet.spacing)
    return Cutout(picture, (*corner, width, height), matrix[:2], tint)
