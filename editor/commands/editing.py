"""The Edit menu: commands on whatever is selected."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ...model.declare.errors import JsonPath
from ...model.declare.tree import removed, value_at
from ...model.declare.words import counted
from ...model.level.navgraphs import Link
from ...model.project import clipboard, edits, groups, node_edits
from ...model.project.door_edits import OFF_MESH_LINKS
from ...model.project.edits import Edit
from ...model.project.node_paths import is_in_row, is_permanent, is_test, row_of
from ...model.project.project import Project
from ...model.world.units import XY, Position
from ...widgets.menus import Entry
from ..state.session import Session

NUDGE, LONG_NUDGE = 0.1, 1.0


def can_edit(session: Session) -> bool:
    path = session.selection.path
    return bool(path) and not is_permanent(path)


def can_duplicate(session: Session) -> bool:
    is_single = session.selection.path[2:3] == ("considerations",) or isinstance(session.selection.item, Link)
    return can_edit(session) and not is_single


def delete(session: Session) -> None:
    path = session.selection.path
    if groups.is_placed(path):
        session.apply("Delete", Edit(groups.deleted(session.project, session.selection.paths), ()))
        return
    edit, paths = Edit(session.project, ()), sorted(session.selection.paths, reverse=True)
    if is_in_row(path):
        session.clear_selection()
        session.selection.set(path)  # Undo then selects this node again.
    for one in paths:
        edit = (node_edits.delete_node if is_in_row(one) else edits.delete)(edit.project, one)
    session.apply("Delete", edit)


def duplicate(session: Session) -> None:
    path = session.selection.path
    if len(session.selection.paths) > 1:
        _paste_text(session, "Duplicate", clipboard.copied(session.project, session.selection.paths), None, path)
        return
    session.apply(
        "Duplicate", (node_edits.duplicate_node if is_in_row(path) else edits.duplicate)(session.project, path)
    )


def can_mute(session: Session) -> bool:
    return is_in_row(session.selection.path) and session.selection.path[-1] != "projection"


def toggle_mute(session: Session) -> None:
    session.apply("Mute", node_edits.toggle_mute(session.project, session.selection.path))


def rename(session: Session, path: JsonPath, name: str) -> None:
    heatmap = session.heatmap
    pin, option = heatmap.pin, heatmap.option
    session.apply("Rename", edits.rename(session.project, path, name))
    heatmap.pin_at(pin)  # A renamed query counts as another one, which would otherwise start afresh.
    heatmap.show_stage(heatmap.stage, option)


def start_renaming(session: Session) -> None:
    path = session.selection.path
    field = (*path, "id") if is_test(path) else (*row_of(path), "name") if row_of(path) else ["name"]
    session.view.focus_field("/".join(map(str, field)))


def has_things(session: Session) -> bool:
    return groups.is_placed(session.selection.path)


def can_nudge(session: Session) -> bool:
    return has_things(session) and session.playback.at_start


def nudge(session: Session, way: XY, far: bool) -> None:
    """`way` is as on screen. A run of nudges is one step."""
    scale, settings = session.project.level.navigation.scale(), session.preferences.settings
    step = LONG_NUDGE * scale if far else settings.snap_step if settings.snap else NUDGE * scale
    offset = np.multiply(way, step) * np.sign(session.viewport.camera.stretch)
    session.document.reopen("Nudge")
    moved = groups.moved(session.project, session.selection.paths, tuple(offset.tolist()))
    session.edit("Nudge", on_floors(session, moved, session.selection.paths))


def on_floors(session: Session, project: Project, paths: Sequence[JsonPath], as_shown: bool = False) -> Project:
    """Things that have moved land on the floor that is shown, or else follow their own. A link keeps to its own."""
    if (cut := session.viewport.camera.cut) is None:
        return project

    def own(position: Position) -> Position:
        return position if len(position) == 2 else (*position[:2], round(cut.world.spot_of(position)[2], 3) + 0.0)

    pointed = [path for path in paths if as_shown and path[:-1] != OFF_MESH_LINKS]
    project = groups.landed(project, pointed, lambda position: cut.position_under((position[0], position[1])))
    return groups.landed(project, list(set(paths) - set(pointed)), own)


def pickable(session: Session, paths: list[JsonPath]) -> list[JsonPath]:
    unlocked = (path for path in paths if path[0] != "level" or not session.view.level_locked)
    return [path for path in unlocked if session.viewport.can_see(value_at(session.project, path))]


def select_all(session: Session) -> None:
    session.select_group(pickable(session, [path for path, _ in groups.everything(session.project)]))


def frame_selection(session: Session) -> None:
    xy = np.concatenate([groups.spots_of(value_at(session.project, path)) for path in session.selection.paths])
    (left, low), (right, high) = (xy.min(axis=0) - 6).tolist(), (xy.max(axis=0) + 6).tolist()
    session.viewport.frame((left, low, right, high))


def can_copy(session: Session) -> bool:
    return clipboard.can_copy(session.selection.path)


def copy(session: Session) -> None:
    clipboard.put_aside(clipboard.copied(session.project, session.selection.paths))
    session.dialogs.say(
        f"Copied {counted(len(session.selection.paths), 'thing')}" if len(session.selection.paths) > 1 else "Copied"
    )


def cut(session: Session) -> None:
    copy(session)
    if row_of(session.selection.path) and not is_test(session.selection.path):  # Its whole row was copied.
        session.apply("Delete", Edit(removed(session.project, row_of(session.selection.path)), ()))
    else:
        delete(session)


def paste(session: Session, at: XY | None, near: JsonPath) -> None:
    """Things land at a spot in the level, and nodes near a node, or else in a query or selector."""
    _paste_text(session, "Paste", clipboard.last_copied(), at, near)


def _paste_text(session: Session, label: str, text: str, at: XY | None, near: JsonPath) -> None:
    clip = clipboard.clip_in(text)
    if any(getattr(clip, key) for key in groups.LISTS):
        project, paths = clipboard.pasted_things(session.project, clip, at)
        session.apply(label, Edit(on_floors(session, project, paths, as_shown=at is not None), paths[-1]))
        session.select_group(paths)
    else:
        session.apply(label, clipboard.pasted_rules(session.project, clip, near))
        session.reveal(session.selection.path)


def show_history(session: Session) -> None:
    def entry(steps: int, label: str) -> Entry:
        travel = partial(session.step_history, partial(session.document.travel, steps))
        aside = "now" if steps == 0 else f"{abs(steps)} {'on' if steps > 0 else 'back'}"
        return Entry(label, travel, "Undone" if steps > 0 else "Done, the latest first", aside=aside)

    session.dialogs.menu([entry(*one) for one in reversed(session.document.history().items()) if -200 < one[0] < 50])
