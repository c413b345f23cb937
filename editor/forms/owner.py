"""What the inspector's forms need from the session: edits, names, and the ways to bind a number."""

from collections.abc import Sequence
from typing import Any

from ...model.debugger.stages import RESULT
from ...model.declare.errors import JsonPath
from ...model.declare.hints import NameKind, Number
from ...model.declare.spec import Hint, Spec
from ...model.declare.tree import find, replaced, updated, value_at
from ...model.declare.words import fresh_name
from ...model.level.navgraphs import Waypoint
from ...model.picture.colours import WARNING
from ...model.project import edits, groups, node_edits
from ...model.project.canvas_notes import CanvasNote
from ...model.project.expectation_edits import follow_option_rename
from ...model.project.fit_limit_edits import follow_test_rename
from ...model.project.known_names import known_names
from ...model.project.node_paths import owner_of
from ...model.project.script import Cue
from ...model.query.dynamic import FromAttribute, FromParam
from ...model.query.query import Option, Query
from ...model.query.scoring import Filter
from ...model.query.tests import PointTest
from ...model.simulation.combat import HEALTH
from ...model.world.entities import Entity
from ...widgets.controls import field
from ...widgets.form import Form
from ...widgets.menus import Entry
from ...widgets.view import Child, Element
from ..commands import editing
from ..state.session import Session

# These can be set for a whole group at once.
SHARED_KEYS = ("height", "blocks_movement", "blocks_sight", "cost", "facing", "eye_height", "tags", "open", "floor")


class FormOwner:
    def __init__(self, session: Session) -> None:
        self.session = session

    @property
    def _owner(self) -> JsonPath:
        return owner_of(self.session.selection.path)

    @property
    def _params(self) -> dict[str, float]:
        return find(self.session.project, (*self._owner, "params")) or {}

    def change(self, label: str, path: JsonPath, value: Any) -> None:
        session = self.session
        holder = find(session.project, path[:-1])
        if isinstance(holder, Filter) and value is None and None in (holder.min, holder.max):
            path = path[:-1]  # Removing its last bound removes the filter.
        if len(session.selection.paths) > 1 and path[:-1] == session.selection.path and path[-1] in SHARED_KEYS:
            session.edit(label, groups.with_field(session.project, session.selection.paths, str(path[-1]), value))
            return
        project = session.project
        for name in holder.params.keys() - (value or ()) if isinstance(holder, Query) and path[-1] == "params" else ():
            project = edits.delete(project, (*path, name)).project  # Its variants go with it.
        project = replaced(project, path, value)
        if isinstance(holder, PointTest) and path[0] == "queries" and path[-1] == "id":
            project = follow_test_rename(project, str(path[1]), holder.id, str(value))
        elif isinstance(holder, Option) and path[-1] == "name":
            project = follow_option_rename(project, str(path[1]), holder.name, str(value))
        session.edit(label, project)
        # A test alone looks the same at any weight, so the total shows while one is dragged.
        if session.heatmap.stage.kind == "test" and (
            "weight" in path or (path[0] == "entities" and "attributes" in path)
        ):
            session.heatmap.peek_at(RESULT)

    def rename(self, path: JsonPath, name: str) -> None:
        self.session.edit("Rename", edits.rename(self.session.project, path, name).project)
        has_fighters = self.session.project.has_living_agents
        if path[-2:] == ("attributes", HEALTH) and name.strip() != HEALTH and has_fighters:
            self.session.dialogs.say(
                f"Strikes only lower an attribute called {HEALTH}, so they now wound nobody.", WARNING
            )

    def names(self, kind: NameKind) -> Sequence[str]:
        return list(self._params) if kind == "param" else known_names(self.session.project, kind)

    def fresh(self, kind: type[Spec], old: Spec | None) -> Spec:
        return node_edits.fresh(kind, self.session.project, self._owner, old)

    def menu(self, entries: Sequence[Entry]) -> None:
        self.session.dialogs.menu(entries)

    def binding_entries(self, path: JsonPath, hint: Number) -> Sequence[Entry]:
        session, stored = self.session, value_at(self.session.project, path)
        number = self._plain_value(stored, hint)
        other = -number if path[-1] == "weight" else min(2 * number or 1, hint.most)

        def bind(value: Any) -> None:
            session.change("Bind number" if isinstance(value, dict) else "Unbind number", path, value)

        def new_param() -> None:
            name = fresh_name(next(str(step) for step in reversed(path) if isinstance(step, str)), self._params)
            project = updated(session.project, (*self._owner, "params"), lambda old: old | {name: number})
            session.edit("Bind number", replaced(project, path, {"param": name}))

        def by_attribute(name: str) -> Entry:
            top = max([1.0, *(one.attributes.get(name, 0) for one in session.project.entities)])
            return Entry(
                f"The agent's {name}", lambda: bind({"attribute": name, "from": [0, top], "to": [other, number]})
            )

        return [
            *([Entry("A plain number", lambda: bind(number))] if isinstance(stored, Spec) else []),
            *map(by_attribute, self.names("attribute") or ["health"]),
            *(Entry(f"The parameter {name}", lambda name=name: bind({"param": name})) for name in self._params),
            Entry("A new parameter", new_param),
        ]

    def _plain_value(self, stored: Any, hint: Number) -> float:
        if isinstance(stored, FromParam):
            stored = self._params.get(stored.param, 1)
        elif isinstance(stored, FromAttribute):
            stored = stored.to[1]
        return round(stored) if hint.whole else stored

    def binding_rows(self, form: Form, binding: Spec) -> Child:
        """What the number is bound to gets a slider, so that its effect can be tried on the spot."""
        project = self.session.project
        if isinstance(binding, FromParam) and binding.param in self._params:
            path = (*self._owner, "params", binding.param)
            name = form.labelled(Hint("Rename it"), form.renamer(path, form.room))
            return name, form.free_number(path, self._params[binding.param], label="Its default")
        agent = project.entity(project.preview.agent)
        if not isinstance(binding, FromAttribute) or agent is None:
            return None
        path = ("entities", project.entity_index(agent.id), "attributes", binding.attribute)
        if binding.attribute in agent.attributes:
            return form.free_number(path, agent.attributes[binding.attribute], label="Try it at", span=binding.from_)
        return form.action(
            f"Give {agent.id} {binding.attribute}", lambda: self.change("Add attribute", path, binding.from_[1])
        )


def position_row(session: Session, form: Form, path: JsonPath, holder: Entity | Waypoint | Cue | CanvasNote) -> Child:
    """Among floors, a position without a z shows the height that it stands at, so that another can be typed."""
    position, evaluation, slot = holder.position, session.results.evaluation, holder.slots()["position"]
    if position is not None and len(position) == 2 and evaluation is not None and evaluation.world.axes == 3:
        position = (*position, round(evaluation.world.spot_of(position)[2], 3))
    return slot.hint and form.field((*path, "position"), slot.hint, position, slot.optional)


def name_row(session: Session, form: Form, path: JsonPath, name: str) -> Element:
    box = field(name, lambda typed: editing.rename(session, path, typed), width=int(form.room), name="name")
    return form.labelled(Hint("Name", "Everything that refers to it follows."), box)
