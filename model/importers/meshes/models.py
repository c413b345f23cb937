"""A glTF or OBJ file, as the level's geometry or as its navmesh."""

from dataclasses import replace
from pathlib import Path

from ...declare.errors import InputError, located, quoted
from ...declare.words import counted, first_few
from ...level.model_files import MODEL_SUFFIXES, ModelFile, files_of, read_model
from ...level.models import Model
from ...level.navgraphs import FACE_LIMIT, MeshNavigation
from ...project.editor_state import ImportChoices
from ..parsed_level import ParsedLevel, Report, Taken
from ..scaling import scaled
from .geometry import level_from_model
from .guesses import NAVMESH_NAME, has_walls, metres_to_a_unit, up_axis
from .navmeshes import read_navmesh
from .walls import walls_on


def read_3d(path: Path, choices: ImportChoices, report: Report) -> ParsedLevel:
    """Unlike other readers it applies the scale, since floors are found in metres."""
    report(f"Reading {path.name}…")
    file = read_model(path)
    report("Measuring it…")
    taken, walled, notes = _taken(path, file, choices)
    linked = [*files_of(str(path)), *(files_of(choices.navmesh) if choices.navmesh else ())]
    if taken.kind == "navmesh":
        if choices.navmesh or choices.leave_out:
            raise InputError("only geometry can have a navmesh beside it, or nodes left out")
        parsed = scaled(read_navmesh(path, choices, taken.up), taken.scale)
        parsed = _with_walls(parsed, file, taken, choices) if walled else parsed
        return replace(parsed, notes=[*parsed.notes[:1], *notes, *parsed.notes[1:]], taken=taken, linked=linked)
    if choices.heights or choices.level:
        raise InputError("geometry is imported whole, without a level or heights; leave nodes out instead")
    navmesh = _beside(Path(choices.navmesh), taken, report) if choices.navmesh else None
    placing = {"up": taken.up, "scale": taken.scale, "leave_out": choices.leave_out}
    model = Model.parse({"id": path.stem, "file": str(path.resolve()), **placing})
    parsed = level_from_model(model, navmesh and navmesh.level, report)
    notes = [*notes, *parsed.notes, *_node_notes(file, choices), *(navmesh.notes[:1] if navmesh else ())]
    return replace(parsed, notes=notes, taken=taken, nodes=file.counts(), linked=linked)


def _taken(path: Path, file: ModelFile, choices: ImportChoices) -> tuple[Taken, bool, list[str]]:
    """The choices with the gaps filled in, whether the file has walls, and notes on what was guessed."""
    triangles, notes = file.without(choices.leave_out), []
    if not len(triangles):
        raise InputError("every node is left out")
    up = choices.up or up_axis(triangles)
    if up == "z" and not choices.up:
        if path.suffix.lower() == ".obj":
            notes.append("Its floors face along z, so z was taken as up.")
        else:
            up = "y"
            notes.append("A glTF has y up, but this one's floors seem to face along z; if so, choose z as up.")
    scale = choices.scale or metres_to_a_unit(triangles)
    names = [path.stem, *(file.nodes[0].names if len(file.nodes) == 1 else ())]
    walled = has_walls(triangles, up, scale, names)
    if choices.navmesh or choices.leave_out:
        kind, reason = "geometry", "it has a navmesh beside it" if choices.navmesh else "nodes are left out"
    elif choices.heights or choices.level:
        kind, reason = "navmesh", "a part of it was chosen"
    elif walled or len(triangles) > 2 * FACE_LIMIT:
        kind, reason = "geometry", "it has walls" if walled else "it has too many faces for a navmesh"
    else:
        kind, reason = "navmesh", "it has no walls"
    if choices.taken_as is None:
        notes.insert(0, f"It was taken for {'a navmesh' if kind == 'navmesh' else kind}, as {reason}.")
    if (kind := choices.taken_as or kind) == "navmesh":
        return Taken(kind, up, choices.scale or 1.0), walled, notes
    if scale != (choices.scale or 1):
        notes.append(f"It looks like centimetres, so the scale is {scale:g}.")
    return Taken(kind, up, scale), walled, notes


def _with_walls(parsed: ParsedLevel, file: ModelFile, taken: Taken, choices: ImportChoices) -> ParsedLevel:
    """A band of a model keeps the walls that stand on it, unless the file was said to be a navmesh."""
    level, mesh = parsed.level, parsed.level.navigation
    assert isinstance(mesh, MeshNavigation)
    if choices.taken_as or choices.level or level.has_floors:
        note = "The file's walls block nothing here; import it whole, as geometry, to keep them."
    else:
        walls = walls_on(mesh, file.without(())[..., [0, 2, 1] if taken.up == "y" else [0, 1, 2]] * taken.scale)
        level = level.changed(obstacles=walls)
        note = f"The walls on this floor became {counted(len(walls), 'obstacle')}; as geometry, every floor is kept."
    return replace(parsed, level=level, notes=[*parsed.notes, note])


def _beside(path: Path, taken: Taken, report: Report) -> ParsedLevel:
    """The navmesh of a model, which has the same axes and unit."""
    report(f"Reading {path.name}…")
    with located(source=str(path)):
        if path.suffix.lower() not in MODEL_SUFFIXES:
            raise InputError(f"the navmesh of a model must be one of {', '.join(MODEL_SUFFIXES)}")
        read_model(path)  # It names the faults of a file that is far away or damaged.
        return scaled(read_navmesh(path, ImportChoices.parse({"scale": taken.scale}), taken.up), taken.scale)


def _node_notes(file: ModelFile, choices: ImportChoices) -> list[str]:
    counts, left_out = file.counts(), set(choices.leave_out)
    kept = [node for node in file.nodes if left_out.isdisjoint(node.names)]
    notes = []
    if missing := [name for name in choices.leave_out if name not in counts]:
        notes.append(f"The file has no such node to leave out: {first_few(map(quoted, missing))}.")
    suspects = [node.names[0] for node in kept if node.names and NAVMESH_NAME.search(node.names[0])]
    if 0 < len(suspects) < len(kept):
        notes.append(f"Nodes that are navmeshes count as solid, unless left out: {first_few(map(quoted, suspects))}.")
    return notes
