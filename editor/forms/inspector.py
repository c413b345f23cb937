"""The form for whatever is selected."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from operator import attrgetter
from typing import Any, TypeVar

from ...model.declare.errors import JsonPath
from ...model.declare.hints import Choice, Hint, Name
from ...model.declare.spec import Spec
from ...model.declare.tree import find, value_at
from ...model.declare.words import counted, figure
from ...model.level.level import OffMeshLink, Shape
from ...model.level.models import Model
from ...model.level.navgraphs import Link, Waypoint
from ...model.picture.colours import ACCENT
from ...model.picture.marks import shortened
from ...model.project import edits, groups
from ...model.project.canvas_notes import CanvasNote
from ...model.project.entities import PlacedEntity, Route
from ...model.project.node_paths import is_in_row, is_permanent, switch_of
from ...model.project.script import Cue
from ...model.world.entities import Context, Group, entities_in
from ...widgets import theme
from ...widgets.controls import button, column, field, row, small_button, text
from ...widgets.form import Form
from ...widgets.view import Child, Element
from ..commands import building, editing, scenarios
from ..files.game_world import open_supplies
from ..state.session import Session
from .agent import agent_rows
from .context import context_rows
from .level import LevelForms
from .models import model_rows
from .nodes import NodeForms
from .notes import NoteRemark, canvas_note_rows, note_box
from .owner import SHARED_KEYS, FormOwner, name_row, position_row
from .sharing import home_remark

S = TypeVar("S", bound=Spec)

_SUPPLIES_TIP = "Which optional methods its world has. What it lacks is estimated, or refused."
_DEFAULT_QUERY = Name("Default query", "Commands run this one unless another is named.", of="query")


class InspectorPanel:
    def __init__(self, session: Session) -> None:
        self.session = session
        self._owner, self._nodes, self._level = FormOwner(session), NodeForms(session), LevelForms(session)
        self._forms: list[tuple[type, Callable[..., Iterable[Child]], Callable[[Any], str]]] = []
        self.add_form(PlacedEntity, self._entity, lambda _: "Entity")
        self.add_form(Shape, self._level.shape)
        self.add_form(OffMeshLink, self._level.off_mesh_link)
        self.add_form(Model, partial(model_rows, session))
        self.add_form(Waypoint, self._level.waypoint)
        self.add_form(Link, self._level.link, lambda link: f"Link from {link.from_} to {link.to}")
        self.add_form(Context, partial(context_rows, session), lambda _: "Context")
        self.add_form(Cue, self._cue)
        self.add_form(CanvasNote, partial(canvas_note_rows, session))
        self.foot_rows: list[Callable[[Form], Child]] = []  # These follow every form, before its note.
        self._note = NoteRemark(session)

    def add_form(
        self,
        kind: type[S],
        rows: Callable[[Form, JsonPath, S], Iterable[Child]],
        title: Callable[[S], str] = attrgetter("title"),
    ) -> None:
        self._forms.append((kind, rows, title))

    def element(self, width: float) -> Element:
        form, path, chosen = Form(width, owner=self._owner), self.session.selection.path, self.session.selection.item
        if len(self.session.selection.paths) > 1:
            title, rows = counted(len(self.session.selection.paths), "thing"), self._group(form, path, chosen)
        elif is_in_row(path) or is_permanent(path):
            title, rows = self._nodes.title(path), self._nodes.rows(form, path)
        elif found := [(name(chosen), build) for kind, build, name in self._forms if isinstance(chosen, kind)]:
            title, rows = found[0][0], found[0][1](form, path, chosen)
        else:
            title, rows = "Level and preview", self._project(form)
        head = self._header(title, width), home_remark(self.session, form), self._note.element(form)
        foot = column([build(form) for build in self.foot_rows], note_box(self.session, form))
        return column(head, list(rows), foot, key=(self.session.document, self.session.project.scenario, path))

    def _header(self, title: str, width: float) -> Element:
        session, buttons = self.session, []

        def add(label: str, command: Callable[[Session], object], width: int, tip: str, look: int | str = 0) -> None:
            buttons.append(small_button(label, partial(command, session), width=width, tip=tip, theme=look))

        if editing.can_mute(session):
            is_on = find(session.project, switch_of(session.selection.path))
            add("Mute", editing.toggle_mute, 42, "Switch it off or on  (M)", 0 if is_on else theme.chosen())
        if editing.can_duplicate(session):
            add("Clone", editing.duplicate, 42, "Duplicate it  (Ctrl+D)")
        if editing.can_edit(session):
            add("Delete", editing.delete, 48, "Delete it  (Delete)")
        room = width - 46 * len(buttons) - 2
        heading = text(shortened(title, room - 16, 18), font=theme.bold(), name="inspector/title", tip=title)
        return row(heading, row(buttons, horizontal_spacing=4), xoffset=room)

    def _project(self, form: Form) -> Iterator[Child]:
        project, supplies = self.session.project, partial(open_supplies, self.session)
        yield form.fields(project, (), ["name"])
        yield self._scenario(form)
        yield form.fields(
            project.preview, ("preview",), ["agent", "target", "seed", "query"], {"query": _DEFAULT_QUERY}
        )
        agent = project.entity(project.preview.agent)
        for name, value in agent.attributes.items() if agent else ():
            path = ("entities", project.entity_index(agent.id), "attributes", name) if agent else ()
            yield form.free_number(path, value, label=f"Self's {name}")
        yield self._now(form, agent)
        yield form.heading("Simulation")
        yield form.fields(project.simulation, ("simulation",), ["duration", "tick"])
        yield form.heading("The game", button("What it supplies…", supplies, width=int(form.room), tip=_SUPPLIES_TIP))
        yield self._level.level(form)
        yield form.remark("Click anything on the canvas, in the outline or among the nodes to edit it here.")

    def _scenario(self, form: Form) -> Iterator[Child]:
        session, name = self.session, self.session.project.scenario
        if name is not None:
            box = field(name, partial(scenarios.rename, session), width=int(form.room), name="scenario name")
            yield form.labelled(Hint("Scenario", "It has entities, roles and a script of its own."), box)
            yield form.labelled(
                Hint(""),
                form.switch("Clone it", False, partial(scenarios.add, session), "Start another from this one"),
                form.switch("Delete it", False, partial(scenarios.delete, session), "Delete this scenario"),
            )

    def _group(self, form: Form, path: JsonPath, last: Spec) -> Iterator[Child]:
        kinds = Counter(value_at(self.session.project, one).title for one in self.session.selection.paths)
        yield form.remark(", ".join(f"{title}: {count:,}" for title, count in kinds.items()) + ".")
        if (
            groups.is_placed(path)
            and len(kinds) == 1
            and (keys := [key for key in SHARED_KEYS if last.fields().get(key) is not None])
        ):
            yield form.fields(last, path, keys)
            yield form.remark("These are the last one's values. A change applies to all.")

    def _entity(self, form: Form, path: JsonPath, entity: PlacedEntity) -> Iterator[Child]:
        session, preview = self.session, self.session.project.preview
        yield self._now(form, entity)
        yield name_row(self.session, form, path, entity.id)
        yield form.labelled(
            Hint("Role", "Queries call these two self and target."),
            form.switch("Self", preview.agent == entity.id, lambda: building.toggle_role(session, "agent")),
            form.switch("Target", preview.target == entity.id, lambda: building.toggle_role(session, "target")),
        )
        height = ["height"] if session.project.level.has_floors or entity.height else []
        yield position_row(session, form, path, entity)
        yield form.fields(entity, path, ["facing", "eye_height", "radius", *height, "tags", "attributes"])
        yield self._behaviour(form, path, entity)
        yield form.heading("Contexts")
        groups = [name for name, one in session.project.contexts.items() if entities_in(one, [entity])]
        yield form.remark(f"It is in {', '.join(groups)}." if groups else "It is in no named context yet.")
        for name, context in session.project.contexts.items():
            if isinstance(context, Group) and name not in groups:
                yield form.action(f"Add it to {name}", partial(building.add_to_group, session, name, [entity.id]))
        known = {getattr(one, "tag", None) for one in session.project.contexts.values()}
        for tag in (tag for tag in entity.tags if tag not in known):
            yield form.action(
                f"Group all tagged {tag}",
                lambda tag=tag: session.apply(
                    "New context", edits.add_named(session.project, "contexts", tag, {"tag": tag})
                ),
            )
        yield form.action("Start a group with it", lambda: building.new_context(session))

    def _now(self, form: Form, entity: PlacedEntity | None) -> Child:
        """Forms edit how things start, which is easily forgotten in mid-play."""
        session, moment = self.session, self.session.results.moment
        if entity is None or moment is None or session.playback.at_start:
            return form.remark("", show=False)
        now = moment.entity(entity.id)
        facts = [f"{name} {figure(value)}" for name, value in now.attributes.items()] if now else []
        state = ", ".join([f"at {', '.join(map(figure, now.position))}", *facts]) if now else "removed"
        return form.remark(f"Now {entity.id} is {state}. The fields set how it starts.", ACCENT, show=True)

    def _behaviour(self, form: Form, path: JsonPath, entity: PlacedEntity) -> Iterator[Child]:
        session, route = self.session, entity.route
        yield form.heading("In play")
        yield agent_rows(session, form, path, entity)
        draw = form.switch(
            "Redraw" if route else "Draw", session.view.tool == "route", partial(session.view.use_tool, "route")
        )
        remove = route and form.switch("Remove", False, partial(session.change, "Remove route", (*path, "route"), None))
        yield form.labelled(Hint("Route", Route.summary()), draw, remove)
        if route is not None:
            inner, at = form.nested(), (*path, "route")
            yield inner.fields(route, at, ["loop"] if route.times else ["speed", "loop"])
            if route.times:
                even_out = partial(session.change, "Even out route", (*at, "times"), ())
                yield inner.action("Walk it at an even speed", even_out, "It keeps the timing of your drag")

    def _cue(self, form: Form, path: JsonPath, cue: Cue) -> Iterator[Child]:
        project = self.session.project
        controller = project.controllers.get(project.controller_of(cue.entity) or "")
        hidden = {"act", "hand_back", "teach"} | ({"source"} if cue.damage is None else set())
        hidden |= set() if cue.doors else {"open", "shut"}
        for key in ("time", "open", "shut") if cue.entity is None else cue.slots():
            if key == "position":
                yield position_row(self.session, form, path, cue)
            elif key not in hidden:
                yield form.fields(cue, path, [key])
        if len(cue.doors) == 1:
            swap = partial(self.session.change, "Change event", path, cue.changed(open=cue.shut, shut=cue.open))
            yield form.action("Open it instead" if cue.shut else "Shut it instead", swap)
        actions = {action: action for action in controller.actions} if controller else {}
        if controller or cue.instructs:
            take_over = Choice("Take over", "It does this action until it is handed back.", words=actions, unset="no")
            yield form.heading("Its controller"), form.fields(cue, path, ["act", "hand_back"], {"act": take_over})
        if cue.teach is not None:
            hints = {"action": Choice("It learns to", words=actions)}
            yield form.fields(cue.teach, (*path, "teach"), cue.teach.slots(), hints)
        yield form.remark(cue.summary())
