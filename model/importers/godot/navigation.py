"""A scene's navigation regions and its tiles' navigation polygons as one mesh, with the links between them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import shapely

from ...arrays import Floats, Ints
from ...declare.errors import InputError, check_limit, quoted
from ...declare.words import first_few
from ...level.godot.nodes import Node, placed
from ...level.godot.scene import Scene
from ...level.godot.values import Resource, Unread
from ...level.navgraphs import FACE_LIMIT
from ...project.editor_state import ImportChoices
from ..meshes.assembly import check_size, chosen_part
from ..meshes.mending import SAME_FLOOR, Gap, mended, stitched, without_cracks
from ..meshes.polygons import Mesh
from .outlines import filled
from .tile_layers import TileLayer
from .tile_sets import flips

KINDS = {"NavigationPolygon": "2D", "NavigationMesh": "3D"}
_PROPERTIES = {"navigation_polygon": "2D", "navpoly": "2D", "navigation_mesh": "3D", "navmesh": "3D"}
# Unless the project says otherwise, Godot joins the edges of two regions that are this near.
_JOINING = {"2D": 1.0, "3D": 0.25}
# Godot rounds corners before it matches them, so a crack this small is none.
HAIRLINE = Gap(0.005, SAME_FLOOR)


class Region(NamedTuple):
    node: Node
    space: str
    layers: int  # These are the bits of its navigation layers.
    value: Any = None
    tiles: TileLayer | None = None


class Part(NamedTuple):
    """A region's faces in the scene, with z up."""

    mesh: Mesh
    region: Region
    name: str
    cells: Ints  # Each cell of a tile map is a region to Godot, so this tells that of each face.
    resource: Resource | None = None
    margin: float = 0.0  # The walls are this far outside its edges.


@dataclass
class Navigation:
    names: list[str] = field(default_factory=list)
    chosen: str = ""
    layers: list[int] = field(default_factory=list)  # The first was read.
    parts: list[Part] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def is_on_its_layer(self, bits: int) -> bool:
        return not self.layers or bool(bits >> (self.layers[0] - 1) & 1)


def read_navigation(scene: Scene, tiles: Sequence[TileLayer], choices: ImportChoices) -> Navigation:
    regions = dict(_regions(scene, tiles))
    found = Navigation(list(regions), chosen_part(choices.level, list(regions), scene.file.path.stem))
    regions = {found.chosen: regions[found.chosen]} if found.chosen else regions
    if len(found.names) > 1 and not found.chosen:
        disabled = [name for name, one in regions.items() if not one.node.flag("enabled", True)]
        found.notes += [f"Left out {quoted(name)}, which is disabled." for name in disabled]
        regions = {name: one for name, one in regions.items() if name not in disabled}
    found.layers = _layers(regions, choices.navigation_layer)
    if elsewhere := [name for name, one in regions.items() if not found.is_on_its_layer(one.layers)]:
        found.notes.append(
            f"Left out what is not on navigation layer {found.layers[0]}: {first_few(map(quoted, elsewhere))}."
        )
    faces, made = 0, cache(mesh_in)
    for name, region in regions.items():
        if found.parts and region.space != found.parts[0].region.space:
            found.notes.append(f"Left out {quoted(name)}, which is {region.space}.")
        elif found.is_on_its_layer(region.layers):
            for part in (
                _of_tiles(scene, name, region, found) if region.tiles else _of_region(scene, name, region, found, made)
            ):
                check_limit(faces := faces + len(part.mesh.faces), FACE_LIMIT, "faces")
                check_size(part.mesh)
                found.parts.append(part)
    return found


def _regions(scene: Scene, tiles: Sequence[TileLayer]) -> Iterator[tuple[str, Region]]:
    for node in scene.nodes.values():
        if node.type.startswith("Navigation") or not node.type:
            for name, space in _PROPERTIES.items():
                if (value := node.get(name)) is not None:
                    yield node.label, Region(node, space, node.whole("navigation_layers", 1), value)
    for layer in tiles:
        bits = {bits for tile in layer.tiles for _, bits in tile.navigation}
        if bits and layer.navigates:
            yield layer.name, Region(layer.node, "2D", int(np.bitwise_or.reduce(list(bits))), tiles=layer)


def _layers(regions: dict[str, Region], wanted: int | None) -> list[int]:
    masks = {one.layers for one in regions.values()}
    used = [bit + 1 for bit in range(32) if any(mask >> bit & 1 for mask in masks)]
    if wanted is not None and wanted not in used:
        others = f"only on {', '.join(map(str, used))}" if used else "nor on any other"
        raise InputError(f"no region is on navigation layer {wanted}, {others}")
    return sorted(used, key=lambda layer: layer != wanted)


def _of_region(scene: Scene, name: str, region: Region, found: Navigation, made: Any) -> Iterator[Part]:
    try:
        resource = scene.files.resource(region.value)
    except Unread as error:
        raise region.node.fault(region.node.called(*_PROPERTIES), f"for {quoted(name)}, {error.message}") from None
    mesh, is_baked = made(resource) if resource else (None, False)
    if resource is None or mesh is None:
        found.notes.append(f"Left out {quoted(name)}, which is not baked.")
        return
    if not is_baked:
        found.notes.append(unbaked_note(quoted(name)))
    if region.node.number("enter_cost") or region.node.number("travel_cost", 1) < 1:
        scene.unread[name] = "a cost to enter a region, or a travel cost below 1, is not read"
    mesh = upright(Mesh(placed(mesh.vertices, region.node.matrix), mesh.faces), resource)
    stretch = abs(np.linalg.det(region.node.matrix[np.ix_(*[(0, 1 if region.space == "2D" else 2)] * 2)])) ** 0.5
    yield Part(
        mesh, region, name, np.zeros(len(mesh.faces), np.int64), resource, margin_of(resource) * stretch * is_baked
    )


def _of_tiles(scene: Scene, name: str, region: Region, found: Navigation) -> Iterator[Part]:
    layer = region.tiles
    assert layer is not None
    for tile, cells in layer.by_tile(layer.cells_where(lambda tile: tile.navigation)):
        for value, bits in tile.navigation:
            resource = scene.files.resource(value)
            if resource and found.is_on_its_layer(bits) and (mesh := mesh_in(resource)[0]):
                check_limit(max(len(mesh.faces), len(mesh.vertices) // 8) * len(cells), FACE_LIMIT, "faces")
                plan = mesh.vertices[:, :2] @ flips(tile.flags).T + layer.centres[cells, None]
                vertices = np.pad(placed(plan.reshape(-1, 2), layer.node.matrix), ((0, 0), (0, 1)))
                starts = range(0, len(vertices), len(mesh.vertices))
                faces = [tuple(start + corner for corner in face) for start in starts for face in mesh.faces]
                yield Part(Mesh(vertices, faces), region, name, np.repeat(np.arange(len(cells)), len(mesh.faces)))


def joined(scene: Scene, parts: Sequence[Part]) -> Mesh:
    """Godot joins regions where their edges match, and where they lie within its margin unless that is turned off."""
    if len(parts) == 1 and not parts[0].region.tiles:
        return without_cracks(parts[0].mesh, HAIRLINE)
    space = parts[0].region.space
    setting = f"navigation/{space.lower()}/{{}}".format
    reach = scene.files.settings.number(setting("default_edge_connection_margin"), _JOINING[space])
    is_on = scene.files.settings.flag(setting("use_edge_connections"), True)
    joining = [part for part in parts if is_on and part.region.node.flag("use_edge_connections", True)]
    meshes = [part.mesh for part in parts if not (is_on and part.region.node.flag("use_edge_connections", True))]
    if joining:
        firsts = np.cumsum([0, *(part.cells[-1] + 1 for part in joining)])
        regions = np.concatenate([part.cells + first for part, first in zip(joining, firsts, strict=False)])
        touching = stitched(Mesh.joined([part.mesh for part in joining]).welded())
        meshes.insert(0, mended(touching, Gap(max(reach, 0), reach if space == "3D" else SAME_FLOOR), regions))
    return without_cracks(Mesh.joined(meshes), HAIRLINE)


def upright(mesh: Mesh, resource: Resource) -> Mesh:
    return mesh.from_y_up() if KINDS[resource.type] == "3D" else mesh


def unbaked_note(name: str) -> str:
    return f"{name} is not baked, so it was built from its outlines."


def mesh_in(resource: Resource) -> tuple[Mesh | None, bool]:
    """A resource's mesh in its own axes, if it has one, and whether it was baked."""
    if resource.type not in KINDS:
        raise InputError(f"expected a NavigationPolygon or a NavigationMesh, not a {quoted(resource.type)}")
    size = int(KINDS[resource.type][0])
    vertices, polygons = resource.points("vertices", size), resource.items("polygons")
    if len(vertices) and polygons:
        check_limit(len(polygons), FACE_LIMIT, "faces")
        faces = [resource.array("polygons", polygon) for polygon in polygons]
        if (((places := np.concatenate(faces)) < 0) | (places >= len(vertices)) | (places % 1 != 0)).any():
            raise resource.fault("polygons", f"a polygon has a corner that is not among the {len(vertices)} vertices")
        mesh = Mesh(np.pad(vertices, ((0, 0), (0, 3 - size))), [tuple(one.astype(int).tolist()) for one in faces])
        check_size(mesh)
        return mesh, True
    if size == 2 and (mesh := _from_outlines(resource)).faces:
        return mesh, False
    if len(vertices) and "polygons" not in resource.properties:
        raise resource.fault("vertices", "there are vertices but no polygons; the file may be cut off")
    return None, False


def _outlines(resource: Resource) -> list[Floats]:
    return [resource.points("outlines", 2, one) for one in resource.items("outlines")]


def _from_outlines(resource: Resource) -> Mesh:
    """Godot 4 fills all outlines. Before that, one inside another was a hole in it."""
    shapes, ground = [filled(ring) for ring in _outlines(resource)], shapely.Polygon()
    check_limit(int(shapely.get_num_coordinates(shapes).sum()), 20_000, "corners of outlines that are not baked")
    for shape in sorted(shapes, key=lambda one: -one.area):
        ground = ground.difference(shape) if resource.file.is_old and ground.contains(shape) else ground.union(shape)
    return Mesh.covering(ground)


def margin_of(resource: Resource) -> float:
    """The agent radius that it was baked with. That is not saved when it is the default, so the mesh must tell."""
    name, is_old = resource.called("agent_radius", "agent/radius"), resource.file.is_old
    if KINDS[resource.type] == "3D":
        is_from_the_baker = all(np.size(polygon) == 3 for polygon in resource.items("polygons"))
        return max(resource.number(name, (0.6 if is_old else 0.5) * is_from_the_baker), 0)
    if not (outlines := _outlines(resource)):
        return max(resource.number(name), 0)
    drawn = {tuple(corner) for ring in outlines for corner in ring.round(1).tolist()}
    is_as_drawn = drawn.issuperset(map(tuple, resource.points("vertices", 2).round(1).tolist()))
    return 0.0 if is_old or is_as_drawn else max(resource.number(name, 10), 0)
