"""Opening a map's files in either syntax, and finding the tiles and templates that it refers to."""

from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ...declare.errors import InputError, located, quoted
from ...declare.files import read_text
from ..foreign import linked_file, parse_bulky_json, parse_xml
from .format import SHAPE_KEYS, TILE_BITS, MapObject, Template, Tile, Tileset, inherited
from .tmx import as_json

# Older JSON does not say what it is, so these keys tell.
_SIGNATURE_KEYS = {"layers": "map", "object": "template", "tilewidth": "tileset", "maps": "world"}


def read_part(path: Path, wanted: str) -> dict[str, Any]:
    """The data of a map, a tileset or a template."""
    if not (text := read_text(path)).strip():
        raise InputError("the file is empty")
    data = as_json(parse_xml(text)) if text.lstrip().startswith("<") else parse_bulky_json(text)
    kind = None
    if isinstance(data, dict):
        kind = data.get("type") or next((kind for key, kind in _SIGNATURE_KEYS.items() if key in data), None)
    if kind == wanted:
        return data
    if kind in _SIGNATURE_KEYS.values():
        advice = "; choose a map that uses it" if wanted == "map" else ""
        raise InputError(f"this is a Tiled {kind}, not a {wanted}{advice}")
    raise InputError(f"this is not a Tiled {wanted}" + (f", but a {quoted(kind)}" if kind else ""))


class Palette:
    """One tileset's tiles by id. Those that the file says nothing of are plain."""

    def __init__(self, tileset: Tileset, file: Path) -> None:
        self.tileset, self.file = tileset, file
        self.plain = Tile.parse({})
        self.tiles = {tile.id: tile for tile in tileset.tiles}
        for number, properties in tileset.tileproperties.items():
            self.tiles[number] = self.tiles.get(number, self.plain).model_copy(update={"properties": properties})


class UsedTile(NamedTuple):
    """A tile as a cell or an object uses it."""

    tileset: Tileset
    tile: Tile
    flags: int
    number: int  # This is its place in the tileset.
    file: Path  # The paths of its pictures start from here.

    @property
    def shapes(self) -> Sequence[MapObject]:
        """The tile's collision shapes. Points are left out, as they mark places, such as where a weapon is held."""
        return [one for one in self.tile.objectgroup.objects if not one.is_spot] if self.tile.objectgroup else ()


class Tilesets:
    """What the gids of one map or template mean."""

    def __init__(self, palettes: dict[int, Palette]) -> None:
        self._palettes, self._firsts = palettes, sorted(palettes)

    def stamp(self, gid: int) -> UsedTile | None:
        number = gid & TILE_BITS
        if not number or not (place := bisect_right(self._firsts, number)):
            return None
        first = self._firsts[place - 1]
        palette = self._palettes[first]
        tile = palette.tiles.get(number - first, palette.plain)
        return UsedTile(palette.tileset, tile, gid & ~TILE_BITS, number - first, palette.file)


class Files:
    """Reads each of the files that a map links to once."""

    def __init__(self, path: Path, tilesets: Sequence[Tileset]) -> None:
        self._path = path
        self.linked: list[Path] = []
        self._palettes: dict[Path, Palette] = {}
        self._templates: dict[str, tuple[MapObject, UsedTile | None]] = {}
        self.tilesets = self._tilesets(tilesets, path)

    def resolved(self, stored: MapObject) -> tuple[MapObject, UsedTile | None]:
        """The object with what it takes from its template and from its tile, and that tile."""
        whole, stamp = stored, self.tilesets.stamp(stored.gid)
        if stored.template:
            base, base_stamp = self._template(stored.template)
            own = stored.model_fields_set & MapObject.model_fields.keys()
            if own & set(SHAPE_KEYS):
                own |= set(SHAPE_KEYS)
            if own & {"type", "class_"}:
                own |= {"type", "class_"}
            fields = {key: getattr(stored, key) for key in own | {"id", "x", "y"}}
            whole = base.model_copy(update=fields | {"properties": inherited(base.properties, stored.properties)})
            stamp = stamp if "gid" in own else base_stamp
        kind, properties = whole.type or whole.class_, whole.properties
        if stamp:
            kind, properties = (
                kind or stamp.tile.type or stamp.tile.class_,
                inherited(stamp.tile.properties, properties),
            )
        return whole.model_copy(update={"type": kind, "properties": properties}), stamp

    def _template(self, link: str) -> tuple[MapObject, UsedTile | None]:
        if link not in self._templates:
            path = linked_file(self._path, link, "template")
            with located(source=str(path)):
                template = Template.parse(read_part(path, "template"))
                tilesets = self._tilesets([template.tileset] if template.tileset else [], path)
            self.linked.append(path)
            self._templates[link] = template.object, tilesets.stamp(template.object.gid)
        return self._templates[link]

    def _tilesets(self, listed: Sequence[Tileset], referrer: Path) -> Tilesets:
        return Tilesets({tileset.firstgid: self._palette(tileset, referrer) for tileset in listed})

    def _palette(self, tileset: Tileset, referrer: Path) -> Palette:
        if not tileset.source or tileset.source.startswith((":/", "qrc:")):  # The ":/" ones are built into Tiled.
            return Palette(tileset, referrer)
        path = linked_file(referrer, tileset.source, "tileset")
        if (key := path.resolve()) not in self._palettes:
            with located(source=str(path)):
                self._palettes[key] = Palette(Tileset.parse(read_part(path, "tileset")), path)
            self.linked.append(path)
        return self._palettes[key]
