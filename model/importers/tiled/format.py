"""The parts of Tiled's JSON format that matter here. XML is brought into this form first."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from ...declare.errors import InputError, quoted
from ..foreign import Count, Foreign, Pixels, Size, Whole

# These are the top four bits of a gid. On a hexagonal map the third turns by 60 degrees, and the fourth by 120.
FLIP_X, FLIP_Y, FLIP_DIAGONAL, TURN_120 = 1 << 31, 1 << 30, 1 << 29, 1 << 28
TILE_BITS = TURN_120 - 1


def _flat_properties(stored: Any) -> dict[str, Any]:
    """Properties by name, with a class's members as `name.member`. Before Tiled 1.2 they were not a list.

    A class's own name leads to those of its members, for `inherited`.
    """
    if isinstance(stored, list):
        if not all(isinstance(one, dict) and isinstance(one.get("name"), str) for one in stored):
            raise InputError("every property needs a name")
        # A reference to an object is stored as a number, but is no amount.
        stored = {one["name"]: one.get("value") for one in stored if one.get("type") not in ("object", "file")}
    if not isinstance(stored, dict):
        raise InputError(f"expected a list of properties, not {quoted(stored)}")
    flat = {}
    for name, value in stored.items():
        if isinstance(value, dict):
            members = {f"{name}.{member}": inner for member, inner in _flat_properties(value).items()}
            flat |= members | {name: frozenset(members)}
        else:
            flat[name] = value
    return flat


def inherited(base: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """Properties over those of a template or a tile. A class is replaced whole, not member by member."""
    replaced = {member for name in own if isinstance(base.get(name), frozenset) for member in base[name]}
    return {name: value for name, value in base.items() if name not in replaced} | own


def _pairs(stored: Any) -> Any:
    if not isinstance(stored, list):
        return stored
    return [(point.get("x"), point.get("y")) if isinstance(point, dict) else point for point in stored]


Properties = Annotated[dict[str, Any], BeforeValidator(_flat_properties)]
Points = Annotated[list[tuple[Pixels, Pixels]] | None, BeforeValidator(_pairs)]


class Described(Foreign):
    name: str = ""
    type: str = ""
    class_: str = ""  # Tiled 1.9 wrote this in place of the type of an object or a tile.
    properties: Properties = Field(default_factory=dict)


class MapObject(Described):
    id: Count = 0
    x: Pixels = 0
    y: Pixels = 0
    width: Pixels = 0
    height: Pixels = 0
    rotation: Pixels = 0
    gid: Annotated[int, Field(ge=-(2**31), lt=2**32)] = 0
    template: str = ""
    point: bool = False
    ellipse: bool = False
    capsule: bool = False
    polygon: Points = None
    polyline: Points = None
    text: Any = None

    @property
    def is_spot(self) -> bool:
        """Whether the object is a point. Before Tiled had points, an object of no size stood for one."""
        is_drawn = self.polygon is not None or self.polyline is not None
        return self.point or not (self.gid or self.width or self.height or is_drawn)


SHAPE_KEYS = ("point", "ellipse", "capsule", "polygon", "polyline", "text")


class Chunk(Foreign):
    x: Whole = 0
    y: Whole = 0
    width: Count
    height: Count
    data: Any = None


class Layer(Described):
    x: Whole = 0
    y: Whole = 0
    offsetx: Pixels = 0
    offsety: Pixels = 0
    width: Count | None = None
    height: Count | None = None
    encoding: str = ""
    compression: str = ""
    data: Any = None
    chunks: list[Chunk] | None = None
    objects: list[MapObject] = Field(default_factory=list)
    layers: list[Any] = Field(default_factory=list)


class Tile(Described):
    id: Count = 0
    imagewidth: Count = 0
    imageheight: Count = 0
    width: Count = 0  # A tile may show only a part of its image.
    height: Count = 0
    objectgroup: Layer | None = None


class Offset(Foreign):
    x: Pixels = 0
    y: Pixels = 0


class Grid(Foreign):
    orientation: str = "orthogonal"
    width: Count = 0
    height: Count = 0


def _listed_tiles(stored: Any) -> Any:
    """The tiles as a list. Before Tiled 1.2, they were an object by id."""
    if not isinstance(stored, dict):
        return stored
    return [tile | {"id": key} if isinstance(tile, dict) else tile for key, tile in stored.items()]


Alignment = Literal[
    "unspecified", "topleft", "top", "topright", "left", "center", "right", "bottomleft", "bottom", "bottomright"
]


class Tileset(Foreign):
    firstgid: Count = 1
    source: str = ""
    tilewidth: Count = 0
    tileheight: Count = 0
    tileoffset: Offset = Field(default_factory=Offset)
    grid: Grid = Field(default_factory=Grid)
    objectalignment: Alignment = "unspecified"
    tilerendersize: str = "tile"
    fillmode: str = "stretch"
    tiles: Annotated[list[Tile], BeforeValidator(_listed_tiles)] = Field(default_factory=list)
    tileproperties: dict[int, Properties] = Field(default_factory=dict)  # Only Tiled before 1.2 writes these.


class Template(Foreign):
    object: MapObject
    tileset: Tileset | None = None


class Map(Foreign):
    orientation: str = "orthogonal"
    width: Count = 0
    height: Count = 0
    tilewidth: Size
    tileheight: Size
    infinite: bool = False
    hexsidelength: Count = 0
    staggeraxis: Literal["x", "y"] = "y"
    staggerindex: Literal["odd", "even"] = "odd"
    tilesets: list[Tileset] = Field(default_factory=list)
    layers: list[Any] = Field(default_factory=list)

    def check(self) -> None:
        if not self.infinite and not (self.width and self.height):
            raise InputError("a map that is not infinite needs a width and a height above 0")
