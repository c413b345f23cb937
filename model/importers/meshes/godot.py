"""The navigation regions of a Godot 3 or 4 scene, or one NavigationPolygon or NavigationMesh resource."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import shapely

from ...arrays import Floats
from ...declare.errors import InputError, check_limit, quoted
from ...declare.words import counted
from ...level.navgraphs import FACE_LIMIT
from ...project.editor_state import ImportChoices
from ..parsed_level import ParsedLevel
from .assembly import chosen_part, level_from_mesh
from .godot_scenes import Files, NodePath, main_resource, placed
from .godot_text import GodotFile, Section, Value
from .mending import Gap, mended, stitched
from .polygons import Mesh

_DIMENSIONS = {"NavigationPolygon": 2, "NavigationMesh": 3}
_REGION_PROPERTIES = {"navigation_polygon": 2, "navpoly": 2, "navigation_mesh": 3, "navmesh": 3}
# In 3D, Godot joins the edges of two regions that are this near.
_MARGIN = Gap(0.25, 0.25)


class Region(NamedTuple):
    path: NodePath
    resource: Value
    dimensions: int


def read_godot(path: Path, choices: ImportChoices) -> ParsedLevel:
    files = Files()
    file = files.open(path)
    if file.sections[0].kind == "gd_scene":
        return _read_scene(files, file, choices)
    chosen_part(choices.level, [], path.stem)
    kind, resource = main_resource(file)
    notes: list[str] = []
    if (mesh := _mesh(kind, resource, "The resource", notes)) is None:
        raise InputError(f"the {kind} is empty; bake it in Godot and save it first")
    return level_from_mesh(_upright(mesh, _DIMENSIONS[kind]), choices, "down", notes, in_pixels=_DIMENSIONS[kind] == 2)


def _read_scene(files: Files, file: GodotFile, choices: ImportChoices) -> ParsedLevel:
    if not (nodes := files.nodes(file)):
        raise InputError("the scene has no nodes; the file may be cut off")
    regions = {
        "/".join(path) or file.path.stem: Region(path, node.properties[name], dimensions)
        for path, node in nodes.items()
        for name, dimensions in _REGION_PROPERTIES.items()
        if node.type.startswith("Navigation") or not node.type
        if name in node.properties and node.properties[name].reference()
    }
    unread = ", ".join(map(quoted, list(files.unread)[:5])) + ", ..." * (len(files.unread) > 5)
    notes = [f"Instanced scenes that are missing or not text were not searched: {unread}."] * bool(unread)
    if not regions:
        cause = "the scene has no navigation region with a NavigationPolygon or NavigationMesh (tile maps are not read)"
        raise InputError(". ".join([cause, *notes]))
    if links := sum(node.type.startswith("NavigationLink") for node in nodes.values()):
        notes.append(f"Left out {counted(links, 'navigation link')}.")
    chosen = chosen_part(choices.level, list(regions), file.path.stem)
    parts, dimensions, face_count = [], 0, 0
    for name, region in ({chosen: regions[chosen]} if chosen else regions).items():
        if len(regions) > 1 and not chosen and nodes[region.path].says("enabled", "false"):
            notes.append(f"Left out {quoted(name)}, which is disabled.")
        elif dimensions not in (0, region.dimensions):
            notes.append(f"Left out {quoted(name)}, which is {region.dimensions}D.")
        elif mesh := _mesh(*files.resource(region.resource), quoted(name), notes):
            dimensions, face_count = region.dimensions, face_count + len(mesh.faces)
            check_limit(face_count, FACE_LIMIT, "faces")
            parts.append(_upright(placed(mesh, nodes, region.path, dimensions), dimensions))
    if not parts:
        raise InputError("no enabled navigation region has any polygons; bake them in Godot and save first")
    mesh = Mesh.joined(parts)
    if len(parts) > 1:  # Godot joins regions along their edges, wherever the corners are.
        mesh = stitched(mesh.welded())
        if dimensions == 3:
            mesh = mended(mesh, _MARGIN, np.repeat(np.arange(len(parts)), [len(part.faces) for part in parts]))
    parsed = level_from_mesh(mesh, choices, "down", notes, in_pixels=dimensions == 2)
    return replace(parsed, levels=list(regions), level_name=chosen) if len(regions) > 1 else parsed


def _upright(mesh: Mesh, dimensions: int) -> Mesh:
    return mesh if dimensions == 2 else mesh.from_y_up()


def _mesh(kind: str, resource: Section, name: str, notes: list[str]) -> Mesh | None:
    """A resource's mesh in its own coordinates, or None with a note if it is empty."""
    if kind not in _DIMENSIONS:
        raise InputError(f"expected a NavigationPolygon or a NavigationMesh, not a {quoted(kind)}")
    stored, size = resource.properties, _DIMENSIONS[kind]
    if "vertices" in stored and "polygons" in stored and (polygons := stored["polygons"].arrays()):
        vertices = _points(stored["vertices"].numbers(), size, stored["vertices"])
        places = np.concatenate(polygons)
        if ((places < 0) | (places >= len(vertices)) | (places % 1 != 0)).any():
            raise stored["polygons"].fault(f"a polygon has a corner that is not among the {len(vertices)} vertices")
        return Mesh(vertices, [tuple(polygon.astype(int).tolist()) for polygon in polygons])
    if size == 2 and "outlines" in stored and (mesh := _from_outlines(stored["outlines"])).faces:
        notes.append(f"{name} is not baked, so it was built from its outlines, without obstacles or agent radius.")
        return mesh
    if "vertices" in stored and "polygons" not in stored and len(stored["vertices"].numbers()):
        raise stored["vertices"].fault("there are vertices but no polygons; the file may be cut off")
    notes.append(f"Left out {name}, which is not baked.")
    return None


def _points(numbers: Floats, size: int, value: Value) -> Floats:
    if len(numbers) % size:
        raise value.fault(f"expected {size} numbers for each point, but there are {len(numbers)} in all")
    return np.pad(numbers.reshape(-1, size), ((0, 0), (0, 3 - size)))


def _from_outlines(value: Value) -> Mesh:
    """A mesh that fills the outlines. An outline inside another is a hole in it."""
    rings = [_points(numbers, 2, value)[:, :2] for numbers in value.arrays()]
    shapes = [shapely.Polygon(ring) for ring in rings if len(ring) >= 3]
    ground = shapely.Polygon()
    for shape in sorted(shapes, key=lambda one: -one.area):
        shape = shapely.make_valid(shape, method="structure", keep_collapsed=False)
        ground = ground.difference(shape) if ground.contains(shape) else ground.union(shape)
    return Mesh.covering(ground)
