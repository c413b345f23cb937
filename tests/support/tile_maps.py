"""Small Tiled maps and LDtk projects written to order, and ways to look at what is read from them."""

import base64
import copy
import gzip
import json
import zlib
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np
import pytest
import shapely
import zstandard

from navscope.model.importers.ldtk.project import read_ldtk
from navscope.model.importers.tiled.map import read_tiled
from navscope.model.level.level import Obstacle
from navscope.model.project.editor_state import ImportChoices

# The public levels have their own licences, so they are kept beside the checkout and not in it.
SAMPLES = Path(__file__).parents[3] / "shared" / "data" / "levels"
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}


def sample(name):
    if not (SAMPLES / name).exists():
        pytest.skip(f"the public level {name} is not beside the checkout")
    return SAMPLES / name


def read(path, **choices):
    return (read_ldtk if "ldtk" in path.suffix else read_tiled)(path, ImportChoices.parse(choices))


def walls(reading):
    """All walls as one shape. Each must be one that a project file could hold."""
    obstacles = [Obstacle.parse(one.fields()) for one in reading.level.obstacles]
    return shapely.union_all([one.outline() for one in obstacles if "outside" not in one.tags])


def assert_walls(reading, *shapes, within=1e-4):
    assert shapely.symmetric_difference(walls(reading), shapely.union_all(shapes)).area < within


def squares(cells, x=0, y=0, size=1):
    """A box for each cell that is not 0."""
    found = np.argwhere(np.array(cells))
    return [shapely.box(x + c * size, y + r * size, x + (c + 1) * size, y + (r + 1) * size) for r, c in found]


def taken(reading):
    return {one.name: one.amount for one in reading.walls}


def properties(**values):
    kinds = {bool: "bool", int: "int", float: "float", str: "string", dict: "class"}
    return [{"name": name, "type": kinds[type(value)], "value": value} for name, value in values.items()]


def chunk(cells, packing=None, **more):
    """`packing` is None for a plain list, or a compression of base64."""
    gids = np.array(cells, "<u4")
    data = gids.ravel().tolist() if packing is None else base64.b64encode(PACKERS[packing](gids.tobytes())).decode()
    return {"width": gids.shape[1], "height": gids.shape[0], "data": data} | more


def tile_layer(name, cells, packing=None, **more):
    coding = {} if packing is None else {"encoding": "base64", "compression": packing}
    return {"type": "tilelayer", "name": name} | chunk(cells, packing) | coding | more


def object_layer(name, *objects, **more):
    numbered = [{"id": number} | one for number, one in enumerate(objects, 1)]
    return {"type": "objectgroup", "name": name, "objects": numbered} | more


def points(*pairs):
    return [{"x": x, "y": y} for x, y in pairs]


def shaped_tile(number, *shapes, **more):
    return {"id": number, "objectgroup": object_layer("", *shapes)} | more


def tileset(*tiles, **more):
    return {"type": "tileset", "firstgid": 1, "tilewidth": 16, "tileheight": 16, "tiles": list(tiles)} | more


def tiled_map(*layers, size=None, tilesets=None, **more):
    width, height = size or next(((one["width"], one["height"]) for one in layers if "width" in one), (10, 10))
    basics = {"type": "map", "orientation": "orthogonal", "tilewidth": 16, "tileheight": 16}
    return basics | {"width": width, "height": height, "tilesets": tilesets or [tileset()], "layers": [*layers]} | more


def written(path, data):
    """As XML or JSON, by the file's suffix."""
    path.parent.mkdir(parents=True, exist_ok=True)
    is_xml = path.suffix in (".tmx", ".tsx", ".tx", ".xml")
    text = tostring(_element(data["type"], data), "unicode") if is_xml else json.dumps(data, indent=1)
    path.write_text(text, encoding="utf-8")
    return path


def _element(tag, data):
    element = Element(tag)
    for key, value in data.items():
        if key in ("tilesets", "tiles", "objects"):
            element.extend(_element(key[:-1], one) for one in value)
        elif key == "layers":
            element.extend(_element(one["type"].replace("tilelayer", "layer"), one) for one in value)
        elif key == "properties":
            _add_properties(element, value)
        elif key in ("data", "chunks"):
            _add_cells(element, data)
        elif key in ("polygon", "polyline"):
            SubElement(element, key, points=" ".join(f"{one['x']},{one['y']}" for one in value))
        elif key in ("point", "ellipse", "capsule", "text"):
            SubElement(element, key)
        elif isinstance(value, dict):
            element.append(_element(key, value))
        elif key == "image":
            SubElement(element, key, source=value, trans=data["transparentcolor"].lstrip("#"))
        elif key == "imagewidth":
            SubElement(element, "image", width=str(value), height=str(data["imageheight"]))
        elif key not in ("encoding", "compression", "imageheight") and (key != "type" or tag in ("object", "tile")):
            element.set(key, str(int(value) if isinstance(value, bool) else value))
    return element


def _add_properties(element, listed):
    holder = SubElement(element, "properties")
    for one in listed:
        child, value = SubElement(holder, "property", name=one["name"], type=one["type"]), one["value"]
        if isinstance(value, dict):
            _add_properties(child, properties(**value))
        else:
            child.set("value", value if isinstance(value, str) else json.dumps(value))


def _add_cells(element, layer):
    coding = {"encoding": "csv"} | {key: layer[key] for key in ("encoding", "compression") if key in layer}
    data = SubElement(element, "data", {key: value for key, value in coding.items() if value})
    for part in layer.get("chunks", [layer]):
        place = {key: str(part[key]) for key in ("x", "y", "width", "height") if part is not layer}
        holder = data if part is layer else SubElement(data, "chunk", place)
        if not coding["encoding"]:
            holder.extend(Element("tile", {"gid": str(gid)} if gid else {}) for gid in part["data"])
        else:
            holder.text = part["data"] if isinstance(part["data"], str) else ",\n".join(map(str, part["data"]))


def int_grid(name, cells, grid=16, **more):
    rows, columns = np.shape(cells)
    size = {"__cWid": columns, "__cHei": rows, "__gridSize": grid}
    return {"__identifier": name, "__type": "IntGrid", "intGridCsv": np.ravel(cells).tolist()} | size | more


def ldtk_level(name, *layers, at=(0, 0), **more):
    first = layers[0]
    size = {"pxWid": first["__cWid"] * first["__gridSize"], "pxHei": first["__cHei"] * first["__gridSize"]}
    return {"identifier": name, "worldX": at[0], "worldY": at[1], "layerInstances": list(layers)} | size | more


def ldtk_project(*levels, values=None, **more):
    """`values` gives each IntGrid layer the names of its values."""
    layers = [
        {
            "identifier": layer,
            "__type": "IntGrid",
            "intGridValues": [{"value": value, "identifier": name} for value, name in enumerate(names, 1)],
        }
        for layer, names in (values or {"Grid": ["wall", "grass"]}).items()
    ]
    return {"defaultGridSize": 16, "worldLayout": "Free", "defs": {"layers": layers}, "levels": list(levels)} | more


ODD_VALUES = [None, True, 0, -1, 1, 3, 0.5, 1e-300, 10**8, -(10**9), 1e300, 10**30, "", "x", "\0", "nan", [], {}, [[]]]


def mutated(data, rng):
    """A copy with a value or two dropped, doubled or replaced."""
    data = copy.deepcopy(data)

    def slots(holder):
        for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder[:3]):
            yield holder, key
            if isinstance(value, dict | list):
                yield from slots(value)

    for _ in range(rng.randint(1, 2)):
        holder, key = rng.choice(list(slots(data)))
        if (roll := rng.random()) < 0.2:
            del holder[key]
        elif roll < 0.3 and isinstance(holder, list):
            holder.append(copy.deepcopy(holder[key]))
        else:
            holder[key] = copy.deepcopy(rng.choice(ODD_VALUES))
    return data
