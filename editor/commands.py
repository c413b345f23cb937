"""Commands on the selection, shared by menus, keys, buttons and pop-ups."""

import numpy as np

from ..model.debugger.stages import RESULT, Stage, stages_of
from ..model.declare.errors import JsonPath
from ..model.project import edits, node_edits
from ..model.project.edits import Edit
from ..model.query.query import Query
from ..model.world.entities import Entity
from ..model.world.level import Shape
from .session import Session


def is_node(path: JsonPath) -> bool:
    return bool(node_edits.option_of(path)) or node_edits.is_unwired(path)


def can_edit(session: Session) -> bool:
    path = session.selection
    return bool(path) and not (path[0] == "queries" and path[2:] == ("pick",))


def delete(session: Session) -> None:
    path = session.selection
    if is_node(path):
        session.clear_selection()
        session.selection = path  # so that undo selects it again
    session.apply("Delete", (node_edits.delete_node if is_node(path) else edits.delete)(session.project, path))


def duplicate(session: Session) -> None:
    path = session.selection
    session.apply("Duplicate", (node_edits.duplicate_node if is_node(path) else edits.duplicate)(session.project, path))


def can_mute(session: Session) -> bool:
    return is_node(session.selection) and session.selection[-1] != "projection"


def toggle_mute(session: Session) -> None:
    session.apply("Mute", node_edits.toggle_mute(session.project, session.selection))


def rename(session: Session, path: JsonPath, name: str) -> None:
    edit, view = edits.rename(session.project, path, name), (session.pin, session.option)
    session.apply("Rename", edit)
    session.pin, session.option = view


def toggle_role(session: Session, role: str) -> None:
    name = session.selected.id
    new = None if getattr(session.project.preview, role) == name else name
    session.change("Change self" if role == "agent" else "Change target", ("preview", role), new)


def new_query(session: Session) -> None:
    session.apply("New query", edits.add_named(session.project, "queries", "query", Query.parse({})))
    session.tab = "Nodes"


def new_context(session: Session) -> None:
    """It starts with the selected entity, if there is one."""
    members = [session.selected.id] if isinstance(session.selected, Entity) else []
    session.apply("New context", edits.add_named(session.project, "contexts", "group", {"entities": members}))


def with_query(session: Session) -> Edit:
    """The project with a query to add nodes to, and that query's path."""
    if session.query is None:
        return edits.add_named(session.project, "queries", "query", Query.parse({}))
    return Edit(session.project, ("queries", session.query))


def frame_selection(session: Session) -> None:
    chosen = session.selected
    if isinstance(chosen, Shape | Entity):
        xy = np.array(chosen.polygon if isinstance(chosen, Shape) else [chosen.position])
        (left, low), (right, high) = (xy.min(axis=0) - 6).tolist(), (xy.max(axis=0) + 6).tolist()
        session.frame((left, low, right, high))


def step_stage(session: Session, way: int) -> None:
    if session.trace is None:
        return
    stages, now = stages_of(session.trace), session.stage
    if now.kind == "test":
        now = next((stage for stage in stages if stage.test == now.test), RESULT)
    place = stages.index(now) if now in stages else len(stages) - 1
    session.stage = stages[(place + way) % len(stages)]


def freeze(session: Session) -> None:
    session.frozen, session.tab = session.evaluation, "Compare"


def unfreeze(session: Session) -> None:
    session.frozen = None
    if session.stage == Stage("change"):
        session.stage = RESULT


def reseed(session: Session) -> None:
    session.change("Change seed", ("preview", "seed"), session.project.preview.seed + 1)
