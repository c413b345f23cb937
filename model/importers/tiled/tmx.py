"""Tiled's XML as the same data that its JSON holds. Numbers stay text until they are checked."""

from typing import Any
from xml.etree.ElementTree import Element

from ...declare.errors import InputError
from ...declare.json_text import DEPTH_LIMIT

_LAYER_TYPES = {"layer": "tilelayer", "objectgroup": "objectgroup", "group": "group", "imagelayer": "imagelayer"}


def as_json(root: Element) -> dict[str, Any]:
    return _converted(root, 0) | {"type": root.tag}


def _converted(element: Element, depth: int) -> dict[str, Any]:
    _check_depth(depth)
    data: dict[str, Any] = dict(element.attrib)
    lists: dict[str, list[Any]] = {}
    for child in element:
        match element.tag, child.tag:
            case _, "properties":
                data["properties"] = _properties(child, depth + 1)
            case "map" | "group", tag if tag in _LAYER_TYPES:
                lists.setdefault("layers", []).append(_converted(child, depth + 1) | {"type": _LAYER_TYPES[tag]})
            case ("map", "tileset") | ("tileset", "tile") | ("objectgroup", "object"):
                lists.setdefault(f"{child.tag}s", []).append(_converted(child, depth + 1))
            case ("template", "tileset" | "object") | ("tileset", "tileoffset" | "grid") | ("tile", "objectgroup"):
                data[child.tag] = _converted(child, depth + 1)
            case "tile" | "tileset" | "imagelayer", "image":
                data |= {"imagewidth": child.get("width", 0), "imageheight": child.get("height", 0)}
                data |= {"image": child.get("source", ""), "transparentcolor": child.get("trans", "")}
            case "layer", "data":
                chunks = [chunk.attrib | {"data": _cells(chunk, child)} for chunk in child.findall("chunk")]
                data |= child.attrib | ({"chunks": chunks} if chunks else {"data": _cells(child, child)})
            case "object", "polygon" | "polyline":
                data[child.tag] = [point.split(",") for point in child.get("points", "").split()]
            case "object", "point" | "ellipse" | "capsule" | "text":
                data[child.tag] = True
    return data | lists


def _cells(holder: Element, data: Element) -> str | list[str]:
    if data.get("encoding"):
        return holder.text or ""
    return [tile.get("gid", "0") for tile in holder.findall("tile")]


def _properties(holder: Element, depth: int) -> dict[str, Any]:
    _check_depth(depth)
    found: dict[str, Any] = {}
    for one in holder.findall("property"):
        name, kind, text = one.get("name", ""), one.get("type"), one.get("value", one.text or "")
        if (members := one.find("properties")) is not None:
            found[name] = _properties(members, depth + 1)
        elif kind in ("int", "float"):
            found[name] = _number(text)
        elif kind == "bool":
            found[name] = text.strip().lower() in ("true", "1")
        elif kind not in ("object", "file"):
            found[name] = text
    return found


def _number(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None


def _check_depth(depth: int) -> None:
    if depth > DEPTH_LIMIT:
        raise InputError(f"it is nested past the limit of {DEPTH_LIMIT} levels")
