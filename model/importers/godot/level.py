"""A Godot scene as a level, or one NavigationPolygon or NavigationMesh resource."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from ...declare.errors import InputError, quoted
from ...declare.words import counted, first_few
from ...level.godot.classes import is_harmless
from ...level.godot.files import files_drawn_on
from ...level.godot.pieces import Piece, pieces_of
from ...level.godot.scene import Scene
from ...project.editor_state import ImportChoices
from ..entities import entities_of
from ..markers import NOTHING_MARKED
from ..meshes.assembly import chosen_part, level_from_mesh
from ..meshes.geometry import NoFloor
from ..meshes.mending import without_cracks
from ..parsed_level import ParsedLevel, Report
from ..roles import cast
from ..scaling import scaled
from .grounds import links_of, on_a_grid, on_a_navmesh, on_its_solids
from .navigation import HAIRLINE, KINDS, Navigation, margin_of, mesh_in, read_navigation, unbaked_note, upright
from .offers import offers_of
from .stock import Stock
from .tile_layers import TileLayer, tile_layers


def read_godot(path: Path, choices: ImportChoices, report: Report) -> ParsedLevel:
    """It applies the scale, since floors are found in metres."""
    report(f"Reading {path.name}…")
    scene = Scene(path)
    if not scene.nodes:
        return _read_resource(scene, choices)
    layers = tile_layers(scene)
    pieces = pieces_of(scene)
    try:
        parsed = _read_scene(scene, layers, pieces, choices, report)
    except NoFloor as error:
        # A script may give the ground its collider.
        meshes = [one for one in pieces if one.kind == "mesh" and not one.why]
        if not meshes or choices.walls is not None:
            raise InputError(error.message + _unread_words(scene)) from None
        parsed = _read_scene(scene, layers, pieces, choices, report, meshes)
    return replace(parsed, linked=files_drawn_on(path))


def _read_resource(scene: Scene, choices: ImportChoices) -> ParsedLevel:
    resource = scene.file.main
    assert resource is not None
    chosen_part(choices.level, [], scene.file.path.stem)
    mesh, is_baked = mesh_in(resource)
    if mesh is None:
        raise InputError(f"the {resource.type} is empty; bake it in Godot and save it first")
    notes, margin = [unbaked_note("The resource")] * (not is_baked), margin_of(resource) * is_baked
    parsed = level_from_mesh(
        without_cracks(upright(mesh, resource), HAIRLINE),
        choices,
        "down",
        notes,
        KINDS[resource.type] == "2D",
        margin=margin,
    )
    return replace(scaled(parsed, choices.scale or 1), unmatched=cast([], choices).unmatched)


def _read_scene(
    scene: Scene,
    layers: list[TileLayer],
    pieces: list[Piece],
    choices: ImportChoices,
    report: Report,
    floors: Collection[Piece] = (),
) -> ParsedLevel:
    """The `floors` are meshes that are taken as solid after all."""
    navigation = read_navigation(scene, layers, choices)
    space = _space(navigation, pieces, layers)
    strays = [one.node for one in (*pieces, *layers) if one.node.space != space]
    scene.unread |= {node.label: f"it is {node.space}, in a {space} level" for node in strays}
    pieces, layers = [one for one in pieces if one.node.space == space], layers * (space == "2D")
    parts = [] if choices.taken_as == "geometry" else navigation.parts
    if choices.heights and not parts:
        raise InputError("only a navmesh has heights to choose")

    report("Finding its walls…")
    casting = cast(offers_of(pieces, layers, bool(parts), set(floors)), choices)
    if choices.taken_as == "navmesh" or (choices.heights and space == "3D"):
        casting = replace(casting, usual_walls=())
    stock = Stock(scene, pieces, layers, scale := choices.scale or 1)
    stock.deal(casting)
    if parts:
        parsed = on_a_navmesh(scene, parts, pieces, stock, choices)
    elif choices.taken_as != "navmesh" and stock.solid:
        parsed = on_its_solids(scene, pieces, stock, choices, report)
    elif choices.taken_as != "navmesh" and space == "2D" and (layers or any(one.shapes for one in pieces)):
        parsed = on_a_grid(layers, pieces, stock, choices)
        parsed = replace(parsed, question=NOTHING_MARKED if casting.is_unaided and not casting.walls else None)
    else:
        raise InputError(_why_empty(scene, navigation, choices))

    level = parsed.level
    if links := links_of(scene, navigation, space, scale, {one.id for one in level.obstacles}):
        level = level.changed(links=links)
    axes, found = 3 if level.has_floors and space == "3D" else 2, stock.entities()
    return replace(
        parsed,
        level=level,
        entities=entities_of([one._replace(position=one.position[:axes]) for one, _ in found]),
        keys=[key for _, key in found],
        candidates=casting.candidates(),
        levels=navigation.names if len(navigation.names) > 1 else (),
        level_name=navigation.chosen if len(navigation.names) > 1 else "",
        navigation_layers=navigation.layers,
        notes=[*parsed.notes[:1], *navigation.notes, *casting.notes, *_passed_over(scene), *parsed.notes[1:]],
        unmatched=casting.unmatched,
        unread=scene.unread,
        tile_size=float(layers[0].tile_set.size.min()) if layers else None,
    )


def _space(navigation: Navigation, pieces: Sequence[Piece], layers: Sequence[TileLayer]) -> str:
    if navigation.parts:
        return navigation.parts[0].region.space
    votes = Counter({"2D": sum(len(layer.cells) for layer in layers), "3D": 0})
    votes.update(piece.node.space for piece in pieces if piece.shapes)
    return votes.most_common(1)[0][0]


def _why_empty(scene: Scene, navigation: Navigation, choices: ImportChoices) -> str:
    if choices.taken_as == "navmesh":
        cause = "the scene has no baked navmesh"
    elif choices.taken_as or choices.roles or choices.walls is not None:
        cause = "with these choices, nothing in the scene is solid"
    elif navigation.names:
        cause = "no enabled navigation region has any polygons, and nothing is solid; bake them in Godot and save first"
    else:
        cause = "the scene has no navigation region, no tile map and nothing solid"
    return cause + _unread_words(scene)


def _unread_words(scene: Scene) -> str:
    unread = first_few(f"{quoted(node)} ({why})" for node, why in scene.unread.items())
    return f". Not read: {unread}" * bool(unread)


def _passed_over(scene: Scene) -> list[str]:
    kinds = [node.type for node in scene.nodes.values() if is_harmless(node.type) and not node.children and node.type]
    common = first_few(kind for kind, _ in Counter(kinds).most_common())
    scripts = sum("script" in node.properties for node in scene.nodes.values())
    notes = [f"Passed over {counted(len(kinds), 'node')} that cannot block or be walked on: {common}."] * bool(kinds)
    return notes + [f"Scripts are never run, so what they would add is missing ({counted(scripts, 'node')})."] * bool(
        scripts
    )
