"""Putting what was read into a project: a new one, or the one that it was imported into before."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..declare.errors import quoted
from ..declare.tree import replaced
from ..declare.words import amount, first_few
from ..level.level import Level
from ..level.navgraphs import GridNavigation, MeshNavigation, Navigation, WaypointNavigation
from ..project.editor_state import ImportChoices, Imported
from ..project.project import Project
from .losses import Keeps, Loss, differences, digest
from .merging_entities import merged_entities, records_of
from .merging_models import edited_models, merged_models, model_digests
from .merging_shapes import merged_shapes, shape_digest
from .parsed_level import ParsedLevel

_MOST_NOTES = 20
_ADVICE = "The project as it was is beside it, as a .bak file. With --keep-edits, an update keeps your edits."
_RECORDS = {"obstacles": "walls", "areas": "areas", "links": "links"}
# These settings of a mesh follow the file, unless the designer has changed them.
_FOLLOWED = ("edges_block_sight", "edge_margin", "agent_radius")
_SETTINGS = {"bounds": "the level's extent", "y_axis": "the level's y axis", "navigation": "the navgraph"}


class Merged(NamedTuple):
    project: Project
    warnings: list[str]  # These sentences say what the designer may not have meant.


def project_from(parsed: ParsedLevel, path: Path, choices: ImportChoices) -> Project:
    name = parsed.level_name if choices.level else path.stem
    project = Project.parse({"name": name, "level": parsed.level, "entities": parsed.entities})
    given = {key: _shape_digests(parsed.level, field) for field, key in _RECORDS.items()}
    return _with_source(project, parsed, path, choices, given, records_of(parsed))


def reimported(
    project: Project, parsed: ParsedLevel, path: Path, choices: ImportChoices, keeps: Keeps = lambda loss: False
) -> Merged:
    """The file's shapes and entities replace those that came from it, unless they were edited and are kept.

    All that was made by hand stays.
    """
    source, imported, shapes, given = project.editor.source, project.editor.imported, {}, {}
    for field, key in _RECORDS.items():
        before = getattr(imported, key, {})
        listed = (source.obstacles if source else ()) if field == "obstacles" else before
        own, incoming = getattr(project.level, field), getattr(parsed.level, field)
        shapes[field], given[key] = merged_shapes(key.removesuffix("s"), own, listed, before, incoming, keeps)
    choices, models = parsed.settled(choices), merged_models(project, parsed.level.models, path, keeps)
    settings = _settings(project, parsed.level, choices, keeps, bool(models))
    level = project.level.changed(models=models, **shapes, **settings)
    merged, records, gone = merged_entities(project.changed(level=level), parsed, path, keeps)
    merged = _with_source(merged, parsed, path, choices, given, records)
    return Merged(merged, list(_warnings(project.level, merged, parsed, gone)))


def reimported_unasked(
    project: Project, parsed: ParsedLevel, path: Path, choices: ImportChoices, keep_edits: bool
) -> Merged:
    """Import again with nobody to ask. The warnings tell what became of each edit."""
    notes = []

    def keeps(loss: Loss) -> bool:
        is_kept = keep_edits and loss.is_certain
        outcome = "Kept your" if is_kept else "Replaced your" if loss.is_certain else "Replaced what may be your"
        notes.append(f"{outcome} edit to {loss.thing}: {loss.change}.")
        return is_kept

    merged = reimported(project, parsed, path, choices, keeps)
    more = [f"And {len(notes) - _MOST_NOTES:,} more like these."] * (len(notes) > _MOST_NOTES)
    advice = [_ADVICE] * (bool(notes) and not keep_edits)
    return Merged(merged.project, [*notes[:_MOST_NOTES], *more, *advice, *merged.warnings])


def edited_since_import(project: Project) -> int:
    """How many of the imported shapes, models and entities are known to have been changed or deleted by hand."""
    source, imported = project.editor.source, project.editor.imported
    if source is None or imported is None:
        return 0
    own, read_as = {one.id: one for one in project.entities}, {one.read_as: one.entity for one in source.entities}
    edited = edited_models(project)
    for field, key in _RECORDS.items():
        edited += len(getattr(imported, key).items() - _shape_digests(project.level, field).items())
    return edited + sum(own.get(read_as.get(one.id, "")) != one for one in imported.entities)


def _shape_digests(level: Level, field: str) -> dict[str, str]:
    return {one.id: shape_digest(one) for one in getattr(level, field)}


def _digests(level: Level) -> dict[str, str]:
    navigation = level.navigation.fields()
    graph = {key: navigation[key] for key in ("vertices", "faces", "nodes", "links") if key in navigation}
    edges = {key: digest(navigation[key]) for key in _FOLLOWED if "faces" in navigation}
    return {key: digest(getattr(level, key)) for key in _SETTINGS} | {"navgraph": digest(graph)} | edges


def _settings(
    project: Project, incoming: Level, choices: ImportChoices, keeps: Keeps, has_models: bool
) -> dict[str, Any]:
    """Those of the level's settings that the file replaces."""
    source, imported, old = project.editor.source, project.editor.imported, project.level
    is_same = source is not None and _for_grid(source.choices) == _for_grid(choices)
    given = imported.level if imported else {} if source else _digests(Project.empty().level)
    present = _digests(old)
    followed = [key for key in _FOLLOWED if key in present and present[key] == given.get(key)]
    navigation = _navigation(old.navigation, incoming, is_same, followed)
    settings = {"bounds": incoming.bounds, "y_axis": incoming.y_axis, "navigation": navigation}
    if has_models and old.models and not incoming.models and isinstance(navigation, MeshNavigation):
        # A navmesh for the project's model leaves the model's extent, and the agent's size.
        agent = {key: getattr(old.navigation, key) for key in Navigation.model_fields if key != "max_slope"}
        settings = {"navigation": navigation.changed(edges_block_sight=False, **agent)}
    for key, thing in _SETTINGS.items():
        # The designer's settings outlast a new graph of the same kind, so then only the graph itself can be lost.
        at_stake = "navgraph" if key == "navigation" and navigation is not incoming.navigation else key
        if key in settings and (own := getattr(old, key)) != settings[key] and present[at_stake] != given.get(at_stake):
            is_other_kind = key == "navigation" and own.kind != navigation.kind
            change = differences(*((own.kind, navigation.kind) if is_other_kind else (own, settings[key])))
            if keeps(Loss(thing, change, is_certain=imported is not None)):
                del settings[key]
    return settings


def _for_grid(choices: ImportChoices) -> ImportChoices:
    """The choices that a grid depends on."""
    return choices.changed(scale=choices.scale or 1, leave_out=())


def _warnings(old: Level, project: Project, parsed: ParsedLevel, gone: Sequence[str]) -> Iterator[str]:
    kept, suggested = project.level.navigation, parsed.level.navigation
    if gone:
        yield f"No longer in the file, and removed: {first_few(map(quoted, gone))}."
    if isinstance(old.navigation, WaypointNavigation) and kept is not old.navigation:
        yield "The file's navgraph replaces the waypoints."
    if isinstance(kept, GridNavigation) and isinstance(suggested, GridNavigation) and suggested.cell < kept.cell:
        cells = amount(suggested.cell, "m")
        yield f"The grid is kept, but may be too coarse: a new import would have cells of {cells}."
    xmin, ymin, xmax, ymax = project.level.bounds
    if outside := [
        one.id for one in project.entities if not (xmin <= one.position[0] <= xmax and ymin <= one.position[1] <= ymax)
    ]:
        yield f"Outside the level now: {first_few(map(quoted, outside))}."


def _with_source(
    project: Project,
    parsed: ParsedLevel,
    path: Path,
    choices: ImportChoices,
    given: dict[str, dict[str, str]],
    entities: Sequence[Imported],
) -> Project:
    source = {
        "file": str(path.resolve()),
        "choices": parsed.settled(choices),
        "obstacles": list(given["walls"]),
        "entities": entities,
    }
    imported = {
        **given,
        "files": [{"file": file, "digest": content} for file, content in parsed.digests.items()],
        "level": _digests(parsed.level) | model_digests(parsed.level.models),
        "entities": parsed.entities,
    }
    return replaced(project, ("editor",), project.editor.changed(source=source, imported=imported))


def _navigation(old: Navigation, level: Level, keep_grid: bool, followed: Sequence[str]) -> Navigation:
    """The navigation after an import. A mesh or graph replaces the old one, with the designer's settings.

    A grid replaces only a grid or an imported mesh, and only if the choices have changed.
    """
    new = level.navigation
    match new:
        case MeshNavigation() if isinstance(old, MeshNavigation) and old.faces:
            return old.changed(vertices=new.vertices, faces=new.faces, **{key: getattr(new, key) for key in followed})
        case WaypointNavigation() if isinstance(old, WaypointNavigation):
            return old.changed(nodes=new.nodes, links=new.links, reach=max(old.reach, new.reach))
        case MeshNavigation() | WaypointNavigation():
            return new
    is_own = isinstance(old, WaypointNavigation) or (isinstance(old, MeshNavigation) and not old.faces)
    if level.models and isinstance(old, MeshNavigation) and not old.faces:
        return new  # No mesh is baked from a model.
    return old if keep_grid or is_own else new
