"""Choosing the reader for a file."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..declare.errors import InputError, located, unknown
from ..declare.files import WESTERN, read_text
from ..declare.json_text import parse_json
from ..declare.words import counted, figure
from ..level.navgraphs import MeshNavigation, WaypointNavigation
from ..project.editor_state import ImportChoices
from .art import Collage
from .godot.art import godot_art
from .godot.level import read_godot
from .graphml import read_graphml
from .ldtk.art import ldtk_art
from .ldtk.project import read_ldtk
from .losses import content_digest
from .mask import read_mask
from .meshes.models import read_3d
from .meshes.polyanya import read_polyanya
from .movingai import read_map
from .parsed_level import ParsedLevel, Reader, Report
from .scaling import scaled
from .tiled.art import tiled_art
from .tiled.map import read_tiled


class Format(NamedTuple):
    noun: str
    read: Callable[[Path, ImportChoices, Report], ParsedLevel]  # It gives the level in metres.
    takes: tuple[str, ...]  # The format can use these choices, besides the scale.
    draw: Callable[[Path, str | None, Collage], None] | None = None  # It adds the pictures of one of the file's levels.


def _scaling(read: Reader) -> Callable[[Path, ImportChoices, Report], ParsedLevel]:
    return lambda path, choices, report: scaled(read(path, choices), choices.scale or 1)


_PARTS = ("walls", "roles")
_TILED = Format("a Tiled map", _scaling(read_tiled), _PARTS, tiled_art)
_LDTK = Format("an LDtk project", _scaling(read_ldtk), (*_PARTS, "level"), ldtk_art)
_GODOT = Format("a Godot file", read_godot, (*_PARTS, "level", "heights", "taken_as", "navigation_layer"), godot_art)
_OF_MODELS = {"taken_as": "geometry or navmesh", "up": "up axis", "navmesh": "navmesh beside it", "leave_out": "nodes"}
_GLTF = Format("a glTF file", read_3d, ("level", "heights", *_OF_MODELS))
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
    ".map": Format("a Moving AI map", _scaling(read_map), _PARTS),
    ".png": Format("a picture", _scaling(read_mask), _PARTS),
    ".obj": Format("an OBJ mesh", read_3d, _GLTF.takes),
    ".glb": _GLTF,
    ".gltf": _GLTF,
    ".tscn": _GODOT,
    ".scn": _GODOT,
    ".escn": _GODOT,
    ".tres": _GODOT,
    ".res": _GODOT,
    ".mesh": Format("a benchmark mesh", _scaling(read_polyanya), ()),
    ".graphml": Format("a GraphML graph", _scaling(read_graphml), ("level",)),
}
SUFFIXES = (*READERS, ".json", ".xml")

_NOT_LEVELS = {
    **dict.fromkeys((".tsx", ".tsj"), "a Tiled tileset; choose a map that uses it"),
    **dict.fromkeys((".tx", ".tj"), "a Tiled template; choose a map that uses it"),
    ".godot": "a Godot project; choose one of its scenes",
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
        parsed = kind.read(path, choices, report)
        files = dict.fromkeys(str(file.resolve()) for file in (path, *parsed.linked))
        parsed = replace(parsed, digests={file: content_digest(file) for file in files})
    return parsed if choices.entities else replace(parsed, entities=(), keys=())


def may_have_art(path: Path) -> bool:
    """It goes by the name alone."""
    return (kind := READERS.get(path.suffix.lower())) is None or kind.draw is not None


def add_art(path: Path, level: str | None, collage: Collage) -> None:
    if draw := _format_of(path).draw:
        draw(path, level, collage)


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
