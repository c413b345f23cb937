"""The three kinds of level that a scene gives: on its navmesh, on the floors of its solids, or on a grid in 2D."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import shapely

from ...declare.errors import quoted
from ...declare.words import counted, figure, first_few, fresh_name
from ...level.floor import behind_margin
from ...level.godot.nodes import placed
from ...level.godot.pieces import Piece
from ...level.godot.scene import Scene
from ...level.level import OffMeshLink
from ...level.models import Model
from ...level.navgraphs import MeshNavigation
from ...project.editor_state import ImportChoices, Role
from ..meshes.assembly import level_from_mesh
from ..meshes.geometry import level_from_model
from ..parsed_level import ParsedLevel, Report
from ..scaling import scaled
from ..tile_levels import tile_level
from ..tiles import merged, obstacles_of, polygons_in
from .navigation import Navigation, Part, joined
from .stock import Stock
from .tile_layers import TileLayer

# The level takes in this much of its solids, in metres, beyond the navmesh's margin.
_BEYOND = 5.0
# A solid that is wider than this, in metres, is ground that runs to the horizon.
_VAST = 800


def on_a_navmesh(
    scene: Scene, parts: Sequence[Part], pieces: Sequence[Piece], stock: Stock, choices: ImportChoices
) -> ParsedLevel:
    scale, is_2d, shapes = choices.scale or 1, parts[0].region.space == "2D", stock.shapes
    mesh, margin, walls = joined(scene, parts), min(part.margin for part in parts), merged(shapes.walls)
    has_walls = bool(stock.solid or len(walls) or stock.has_colliders)
    parsed = level_from_mesh(
        mesh, choices, "down", (), is_2d, margin=margin, has_walls=has_walls, keeps_apart=len(parts) > 1
    )
    level = (parsed := scaled(parsed, scale)).level
    for part in parts:
        if (cost := part.region.node.number("travel_cost", 1)) > 1:
            outlines = part.mesh.only(part.mesh.sizes > 2).outlines
            ground = merged([shapely.transform(shapely.make_valid(outlines), lambda xy: xy * scale)])
            role, floor = (
                Role.parse({"becomes": "slow", "cost": min(cost, 100)}),
                float(part.mesh.vertices[:, 2].max()) * scale,
            )
            shapes.add(part.region.node.name, role, ground, floor=floor)

    agent: dict[str, Any] = {}
    if has_walls or shapes.obstacles:  # The navmesh already keeps its agent this far from them.
        agent["agent_radius"] = round(margin * scale, 9)
    fields: dict[str, Any] = {"obstacles": obstacles_of(walls) + shapes.obstacles, "areas": shapes.areas}
    spots = [np.reshape(level.bounds, (2, 2)), shapely.get_coordinates(walls)]
    if stock.solid:
        fields["models"] = [model := _model(scene, pieces, stock, scale)]
        reach = margin * scale + _BEYOND
        spots.append(model.triangles()[..., :2].reshape(-1, 2).clip(spots[0][0] - reach, spots[0][1] + reach))
        if resource := parts[0].resource:
            height = resource.number(
                resource.called("agent_height", "agent/height"), 2 if resource.file.is_old else 1.5
            )
            agent |= {"agent_height": height * scale} if height > 0 else {}
    elif not level.has_floors:
        fields = {key: [one.model_copy(update={"floor": None}) for one in things] for key, things in fields.items()}
    elif is_2d and not has_walls:
        fields["obstacles"] += _beside_overlaps(level.navigation)
    bounds = np.concatenate([np.concatenate(spots).min(axis=0), np.concatenate(spots).max(axis=0)]).round(6)
    level = level.changed(bounds=bounds.tolist(), navigation=level.navigation.changed(**agent), **fields)
    return replace(parsed, level=level)


def _beside_overlaps(mesh: Any) -> list[Any]:
    """Regions that overlap are floors, whose edges never block sight. What lies between them must do so itself."""
    assert isinstance(mesh, MeshNavigation)
    ground = shapely.union_all([shapely.Polygon([mesh.vertices[one][:2] for one in face]) for face in mesh.faces])
    walls = merged([[behind_margin(ground, mesh.edge_margin, ground.convex_hull)]])
    return obstacles_of(walls, "outside", ("outside",), blocks_movement=False)


def _model(scene: Scene, pieces: Sequence[Piece], stock: Stock, scale: float) -> Model:
    """The scene itself is the model, without the solids that have another role."""
    families, solid = defaultdict[str, list[Piece]](list), set(stock.solid)
    for piece in pieces:
        families[piece.family].append(piece)
    leave_out, include = [], []
    for family, members in families.items():
        out = [one.node.label for one in members if one.why and one not in solid and one not in stock.empty]
        added = [one.node.label for one in members if not one.why and one in solid]
        leave_out += [family] if out and solid.isdisjoint(members) else out
        include += [family] if len(added) == len(members) else added
    path = scene.file.path
    return Model.parse({"id": path.stem, "file": str(path), "scale": scale, "leave_out": leave_out, "include": include})


def on_its_solids(
    scene: Scene, pieces: Sequence[Piece], stock: Stock, choices: ImportChoices, report: Report
) -> ParsedLevel:
    scale = choices.scale or 1
    vast = [piece for piece, box in stock.solid.items() if np.ptp(box, axis=0).max() > _VAST]
    spots = [box for piece, box in stock.solid.items() if piece not in vast]
    spots += [piece.node.matrix[None, ::2, 3] * scale for piece in pieces if piece.kind == "actor"]
    within, notes = None, ["No navmesh was read, so a grid was baked from the scene's solids."]
    if vast and spots:
        within = np.concatenate(spots).min(axis=0) - 4 * _BEYOND, np.concatenate(spots).max(axis=0) + 4 * _BEYOND
        names = first_few(quoted(piece.node.label) for piece in vast)
        notes.append(f"The bounds take in only a part of what is over {_VAST} m wide: {names}.")
    parsed = level_from_model(_model(scene, pieces, stock, scale), None, report, within and np.array(within))
    notes += parsed.notes
    level = parsed.level.changed(obstacles=stock.shapes.obstacles, areas=stock.shapes.areas)
    return replace(parsed, level=level, notes=notes, world=parsed.world if level == parsed.level else None)


def on_a_grid(
    layers: Sequence[TileLayer], pieces: Sequence[Piece], stock: Stock, choices: ImportChoices
) -> ParsedLevel:
    """The grid lines up with the first layer of tiles. Without any, it has some forty corridors across."""
    scale, walls = choices.scale or 1, merged(stock.shapes.walls)
    spots = [
        shapely.get_coordinates(np.concatenate([walls, stock.shapes.others])) / scale,
        *(one.extent() for one in layers),
    ]
    if not layers:
        spots.append(np.reshape([piece.node.matrix[:2, 3] for piece in pieces], (-1, 2)))
    low, high = np.concatenate(spots).min(axis=0), np.concatenate(spots).max(axis=0)
    if layers:
        first = max(layers, key=lambda one: bool(one.cells_where(lambda tile: tile.polygons).any()))
        origin, stretch = first.node.matrix[:2, 3], abs(np.linalg.det(first.node.matrix[:2, :2])) ** 0.5
        unit = round(float(first.tile_set.size.min() * stretch), 4) or 1.0
    else:
        origin, unit = np.zeros(2), 2.0 ** round(math.log2(max((high - low).max(), 1) / 40))
    low = np.floor((low - origin) / unit + 1e-4)
    steps = np.array([low, np.maximum(np.ceil((high - origin) / unit - 1e-4), low + 1)])
    (left, top), (right, bottom) = (((steps * unit + origin) * scale).round(6) + 0.0).tolist()
    level, notes = tile_level(
        (left, top, right, bottom), walls, stock.shapes, polygons_in([]), size := round(unit * scale, 9)
    )
    level = level.changed(navigation=level.navigation.changed(chokepoint_width=4 * size))
    lead = f"The scene has {counted(sum(len(one.cells) for one in layers), 'cell')} of tiles. " * bool(layers)
    notes.insert(0, f"{lead}No navmesh was read, so agents walk on a grid.")
    if choices.scale is None:
        one = (
            f"to make a tile a metre, the scale would be {figure(1 / unit, 6)}"
            if layers
            else "at 32 to a metre, the scale would be 0.03125"
        )
        notes.append(f"The coordinates are pixels; {one}.")
    return ParsedLevel(level, notes=notes)


def links_of(scene: Scene, navigation: Navigation, space: str, scale: float, taken: set[str]) -> list[OffMeshLink]:
    links, size = [], int(space[0])
    for node in scene.nodes.values():
        if not node.type.startswith("NavigationLink"):
            continue
        if node.space != space or not navigation.is_on_its_layer(node.whole("navigation_layers", 1)):
            scene.unread[node.label] = "the link is not on the navigation layer that was read"
            continue
        ends = [
            node.numbers(node.called(f"{end}_position", f"{end}_location"), *[0] * size) for end in ("start", "end")
        ]
        ends = np.pad(placed(np.array(ends), node.matrix), ((0, 0), (0, 3 - size)))
        start, end = ((ends[:, [0, 2, 1]] if size == 3 else ends) * scale).round(6).tolist()
        # Its cost to enter is spread over its length.
        cost = node.number("travel_cost", 1) + node.number("enter_cost") * scale / max(math.dist(start, end), 1e-3)
        taken.add(name := fresh_name(node.name or "link", taken))
        ways = {"one_way": not node.flag("bidirectional", True), "open": node.flag("enabled", True)}
        links.append(OffMeshLink.parse({"id": name, "from": start, "to": end, "cost": round(max(cost, 0), 6)} | ways))
    return links
