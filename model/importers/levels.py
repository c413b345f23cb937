"""Choosing the reader for a file."""

import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..declare.errors import InputError, located, unknown
from ..declare.files import WESTERN, read_text
from ..declare.json_text import parse_json
from ..declare.words import counted, figure
from ..level.navgraphs import MeshNavigation, WaypointNavigation
from ..project.editor_state import ImportChoices
from .graphml import read_graphml
from .ldtk.project import read_ldtk
from .losses import content_digest
from .mask import read_mask
from .meshes.godot import read_godot
from .meshes.models import read_3d
from .meshes.polyanya import read_polyanya
from .movingai import read_map
from .parsed_level import ParsedLevel, Reader, Report
from .scaling import scaled
from .tiled.map import read_tiled


class Format(NamedTuple):
    noun: str
    read: Reader | None  # A glTF or OBJ file has `read_3d`.
    takes: tuple[str, ...]  # The format can use these choices, besides the scale.


_PARTS = ("walls", "roles")
_TILED = Format("a Tiled map", read_tiled, _PARTS)
_LDTK = Format("an LDtk project", read_ldtk, (*_PARTS, "level"))
_GODOT = Format("a Godot file", read_godot, ("level", "heights"))
_OF_MODELS = {"taken_as": "geometry or navmesh", "up": "up axis", "navmesh": "navmesh beside it", "leave_out": "nodes"}
_GLTF = Format("a glTF file", None, ("level", "heights", *_OF_MODELS))
_WORDS = {
    "walls": "walls",
    "roles": "roles",
    "heights": "heights",
    "navigation_layer": "navigation layer",
    **_OF_MODELS,
}

READERS = {
    ".tmx": _TILED,
    ".tmj": _TILED,
    ".ldtk": _LDTK,
    ".ldtkl": _LDTK,
    ".map": Format("a Moving AI map", read_map, _PARTS),
    ".png": Format("a picture", read_mask, _PARTS),
    ".obj": Format("an OBJ mesh", None, _GLTF.takes),
    ".glb": _GLTF,
    ".gltf": _GLTF,
    ".tscn": _GODOT,
    ".tres": _GODOT,
    ".mesh": Format("a benchmark mesh", read_polyanya, ()),
    ".graphml": Format("a GraphML graph", read_graphml, ("level",)),
}
SUFFIXES = (*READERS, ".json", ".xml")

_NOT_LEVELS = {
    **dict.fromkeys((".tsx", ".tsj"), "a Tiled tileset; choose a map that uses it"),
    **dict.fromkeys((".tx", ".tj"), "a Tiled template; choose a map that uses it"),
    **dict.fromkeys((".scn", ".res"), "a binary Godot file; save it as .tscn or .tres"),
    **dict.fromkeys((".fbx", ".blend", ".dae", ".usd", ".usdz"), "a model that must first be exported as .glb or .obj"),
    ".world": "a Tiled world; choose one of its maps",
}

# These patterns tell the format of a file with a general suffix.
_SIGNATURES = {
    ".xml": [(r"<(\w+:)?graphml[\s>]", ".graphml"), (r"<map[\s>]", ".tmx")],
    ".json": [
        (r'"(jsonVersion|__header__|layerInstances)"\s*:', ".ldtk"),
        (r'"(tiledversion|tilewidth|tilesets|compressionlevel)"\s*:', ".tmj"),
    ],
}


def import_level(path: Path, choices: ImportChoices | None = None, report: Report = lambda words: None) -> ParsedLevel:
    choices = choices or ImportChoices.parse({})
    with located(source=str(path)):
        kind = _format_of(path)
        for choice, words in _WORDS.items():
            if choice not in kind.takes and getattr(choices, choice) != ImportChoices.slots()[choice].default:
                raise InputError(f"{kind.noun} has no {words} to choose")
        if "level" not in kind.takes and choices.level not in (None, path.stem):
            raise InputError(f"{kind.noun} has only one level: {unknown('level', choices.level, [path.stem])}")
        parsed = scaled(kind.read(path, choices), choices.scale or 1) if kind.read else read_3d(path, choices, report)
        files = dict.fromkeys(str(file.resolve()) for file in (path, *parsed.linked))
        parsed = replace(parsed, digests={file: content_digest(file) for file in files})
    return parsed if choices.entities else replace(parsed, entities=(), keys=())


def summary(parsed: ParsedLevel) -> str:
    """One line, as in "12 × 7 level with 5 obstacles and 2 entities"."""
    (xmin, ymin, xmax, ymax), navigation = parsed.level.bounds, parsed.level.navigation
    parts = []
    if isinstance(navigation, MeshNavigation):
        parts = [f"a mesh of {counted(len(navigation.faces), 'face')}"]
    elif isinstance(navigation, WaypointNavigation):
        parts = [counted(len(navigation.nodes), "waypoint"), counted(len(navigation.links), "link")]
    parts[:0] = ["a model"] * len(parsed.level.models)
    if parsed.level.obstacles or not parts:
        parts.append(counted(len(parsed.level.obstacles), "obstacle"))
    others = {"area": parsed.level.areas, "link": parsed.level.links}
    parts += [counted(len(things), noun) for noun, things in others.items() if things]
    if count := len(parsed.entities):
        parts.append(f"{count:,} {'entity' if count == 1 else 'entities'}")
    listed = " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
    return f"{figure(xmax - xmin, 4)} × {figure(ymax - ymin, 4)} level with {listed}"


def _format_of(path: Path) -> Format:
    suffix = path.suffix.lower()
    if suffix in READERS:
        return READERS[suffix]
    if suffix in _NOT_LEVELS:
        raise InputError(f"this is {_NOT_LEVELS[suffix]}")
    if suffix not in SUFFIXES:
        raise InputError(unknown("kind of level file", path.suffix, SUFFIXES))
    # The text is searched and not parsed, so that a damaged file still gets its own reader's message.
    text = read_text(path, WESTERN)
    for pattern, usual_suffix in _SIGNATURES[suffix]:
        if re.search(pattern, text):
            return READERS[usual_suffix]
    if suffix == ".xml":
        raise InputError("this is neither a Tiled map nor a GraphML graph")
    data = parse_json(text)
    if isinstance(data, dict) and data.get("format") == "navscope-project":
        raise InputError("this is a navscope project; open it instead")
    raise InputError("this is neither a Tiled map nor an LDtk project")
