"""The form for whatever is selected."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from ...model.declare.errors import JsonPath
from ...model.declare.hints import Hint, Part
from ...model.declare.spec import Spec
from ...model.declare.tree import find, value_at
from ...model.declare.words import counted, figure
from ...model.level.level import Shape
from ...model.level.navgraphs import Link, Waypoint
from ...model.neuro.controller import Consideration, Controller
from ...model.picture.colours import ACCENT, DIM
from ...model.picture.marks import shortened
from ...model.project import edits, groups
from ...model.project.entities import PlacedEntity, Route
from ...model.project.expectations import Expectation
from ...model.project.node_paths import is_in_row, is_permanent, switch_of
from ...model.project.script import Cue
from ...model.query.query import Query
from ...model.targeting.selector import Selector
from ...model.world.entities import CONTEXTS, Context, ListContext, QueryContext, entities_in
from ...widgets import theme
from ...widgets.controls import button, column, combo, row, text, toggle
from ...widgets.form import Form
from ...widgets.view import Child, Element
from .. import commands, editing
from ..session import Session
from ..tuning.fit_dialog import start_fit
from .controllers import ControllerForms
from .level import LevelForms
from .nodes import NodeForms
from .owner import SHARED_KEYS, FormOwner, name_row
from .tuning import expectation_rows


class InspectorPanel:
    def __init__(self, session: Session) -> None:
        self.session = session
        self._owner = FormOwner(session)
        self._nodes = NodeForms(session)
        self._level = LevelForms(session)
        self._controllers = ControllerForms(session)

    def element(self, width: float) -> Element:
        form, path, chosen = Form(width, owner=self._owner), self.session.selection, self.session.selected
        if len(self.session.chosen) > 1:
            title, rows = counted(len(self.session.chosen), "thing"), self._group(form, path, chosen)
        elif is_in_row(path) or is_permanent(path):
            title, rows = self._nodes.title(path), self._nodes.rows(form, path)
        elif isinstance(chosen, PlacedEntity):
            title, rows = "Entity", self._entity(form, path, chosen)
        elif isinstance(chosen, Shape):
            title, rows = chosen.title, self._level.shape(form, path, chosen)
        elif isinstance(chosen, Expectation):
            title, rows = chosen.title, expectation_rows(self.session, form, path, chosen)
        elif isinstance(chosen, Waypoint):
            title, rows = chosen.title, self._level.waypoint(form, path, chosen)
        elif isinstance(chosen, Link):
            title, rows = f"Link from {chosen.from_} to {chosen.to}", self._level.link(form, path, chosen)
        elif isinstance(chosen, Context):
            title, rows = "Context", self._context(form, path, chosen)
        elif isinstance(chosen, Query):
            title, rows = "Query", self._query(form, path, chosen)
        elif isinstance(chosen, Selector):
            title, rows = "Selector", self._selector(form, path, chosen)
        elif isinstance(chosen, Controller):
            title, rows = (
                chosen.title,
                [name_row(self.session, form, path, str(path[1])), *self._controllers.rows(form, str(path[1]), chosen)],
            )
        elif isinstance(chosen, Consideration):
            title, rows = f"{chosen.action} by {chosen.input}", self._controllers.consideration(form, path, chosen)
        elif isinstance(chosen, Cue):
            keys = [key for key in chosen.slots() if key != "source" or chosen.damage is not None]
            title, rows = chosen.title, [*form.fields(chosen, path, keys), form.remark(chosen.summary())]
        else:
            title, rows = "Level and preview", self._project(form)
        return column(self._header(title, width), list(rows), key=(self.session.document, path))

    def _header(self, title: str, width: float) -> Element:
        session, buttons, small = self.session, [], {"font": theme.small(), "height": theme.ROW}
        if editing.can_mute(session):
            muted = not find(session.project, switch_of(session.selection))
            buttons.append(
                toggle(
                    "Mute",
                    muted,
                    lambda: editing.toggle_mute(session),
                    width=42,
                    tip="Switch it off or on  (M)",
                    **small,
                )
            )
        if editing.can_duplicate(session):
            buttons.append(
                button("Clone", lambda: editing.duplicate(session), width=42, tip="Duplicate it  (Ctrl+D)", **small)
            )
        if editing.can_edit(session):
            buttons.append(
                button("Delete", lambda: editing.delete(session), width=48, tip="Delete it  (Delete)", **small)
            )
        room = width - 46 * len(buttons) - 2
        heading = text(shortened(title, room - 16, 18), font=theme.bold(), name="inspector/title", tip=title)
        return row(heading, row(buttons, horizontal_spacing=4), xoffset=room)

    def _project(self, form: Form) -> Iterator[Child]:
        project = self.session.project
        yield form.fields(project, (), ["name"])
        yield form.fields(project.preview, ("preview",), ["agent", "target", "seed"])
        agent = project.entity(project.preview.agent)
        for name, value in agent.attributes.items() if agent else ():
            path = ("entities", project.entity_index(agent.id), "attributes", name) if agent else ()
            yield form.free_number(path, value, label=f"Self's {name}")
        yield self._now(form, agent)
        yield form.heading("Simulation")
        yield form.fields(project.simulation, ("simulation",), ["duration", "tick"])
        yield self._level.level(form)
        yield form.remark("Click anything on the canvas, in the outline or among the nodes to edit it here.")

    def _group(self, form: Form, path: JsonPath, last: Spec) -> Iterator[Child]:
        kinds = Counter(value_at(self.session.project, one).title for one in self.session.chosen)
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
            form.switch("Self", preview.agent == entity.id, lambda: commands.toggle_role(session, "agent")),
            form.switch("Target", preview.target == entity.id, lambda: commands.toggle_role(session, "target")),
        )
        yield form.fields(entity, path, ["position", "facing", "eye_height", "tags", "attributes"])
        yield self._behaviour(form, path, entity)
        yield form.heading("Contexts")
        groups = [name for name, one in session.project.contexts.items() if entities_in(one, [entity])]
        yield form.remark(f"It is in {', '.join(groups)}." if groups else "It is in no named context yet.")
        for name, context in session.project.contexts.items():
            if isinstance(context, ListContext) and name not in groups:
                members = ("contexts", name, "entities")
                yield form.action(
                    f"Add it to {name}",
                    partial(session.change, "Add to context", members, [*context.entities, entity.id]),
                )
        known = {getattr(one, "tag", None) for one in session.project.contexts.values()}
        for tag in (tag for tag in entity.tags if tag not in known):
            yield form.action(
                f"Group all tagged {tag}",
                lambda tag=tag: session.apply(
                    "New context", edits.add_named(session.project, "contexts", tag, {"tag": tag})
                ),
            )
        yield form.action("Start a group with it", lambda: commands.new_context(session))

    def _now(self, form: Form, entity: PlacedEntity | None) -> Child:
        """Forms edit how things start, which is easily forgotten in mid-play."""
        session, moment = self.session, self.session.moment
        if entity is None or moment is None or session.playback.at_start:
            return form.remark("", show=False)
        now = moment.state.entities.get(entity.id)
        facts = [f"{name} {figure(value)}" for name, value in now.attributes.items()] if now else []
        state = ", ".join([f"at {figure(now.position[0])}, {figure(now.position[1])}", *facts]) if now else "removed"
        return form.remark(f"Now {entity.id} is {state}. The fields set how it starts.", ACCENT, show=True)

    def _behaviour(self, form: Form, path: JsonPath, entity: PlacedEntity) -> Iterator[Child]:
        behaviour = self.session.project.behaviour_of(entity)
        session, route = self.session, entity.route
        selectors: dict[str | None, str] = {None: "(none)"} | {name: name for name in session.project.selectors}
        chooser = combo(
            selectors,
            behaviour and behaviour.selector,
            lambda name: commands.use_selector(session, name, entity.id),
            width=int(form.room),
            name="selector",
        )
        yield form.heading("In play")
        yield form.labelled(Hint("Selector", "How it chooses its target."), chooser)
        yield behaviour and self._controllers.life(form, (*path, "agent"), behaviour)
        yield form.labelled(
            Hint("Route", Route.summary()),
            form.switch(
                "Redraw" if route else "Draw", session.tool == "route", lambda: setattr(session, "tool", "route")
            ),
            route and form.switch("Remove", False, lambda: session.change("Remove route", (*path, "route"), None)),
        )
        if route is not None:
            inner, at = form.nested(), (*path, "route")
            yield inner.fields(route, at, ["loop"] if route.times else ["speed", "loop"])
            if route.times:
                yield inner.action(
                    "Walk it at an even speed",
                    lambda: session.change("Even out route", (*at, "times"), ()),
                    "It keeps the timing of your drag",
                )

    def _selector(self, form: Form, path: JsonPath, selector: Selector) -> Iterator[Child]:
        session, name = self.session, str(path[1])
        users = session.project.users_of(name)
        yield name_row(self.session, form, path, name)
        yield form.fields(selector, path, ["candidates", "mode", "params"])
        for index, profile in enumerate(selector.profiles):
            yield form.heading("Stickiness", text(shortened(profile.name, form.room), DIM))
            yield form.fields(profile, (*path, "profiles", index), ["current_bonus", "switch_ratio", "min_time"])
        yield form.action(
            "Fit the stickiness…",
            partial(start_fit, session, ("selectors", name)),
            "Find the least that ends dithering",
        )
        yield form.remark(f"Used by {', '.join(users[:20])}." if users else "Nobody uses it yet.")
        if session.project.preview.agent not in (None, *users):
            yield form.action(
                f"Use it for {session.project.preview.agent}", lambda: commands.use_selector(session, name)
            )

    def _context(self, form: Form, path: JsonPath, context: Context) -> Iterator[Child]:
        yield name_row(self.session, form, path, str(path[1]))
        yield form.field(path, Part("Made of", of=CONTEXTS), context)
        if not isinstance(context, QueryContext):
            names = [entity.id for entity in entities_in(context, self.session.project.entities)]
            yield form.remark(
                f"{counted(len(names), 'member')}: {', '.join(names[:40])}" if names else "It has no members yet."
            )
        yield form.remark("Generators and tests name contexts, never entities, so a query works on any level.")

    def _query(self, form: Form, path: JsonPath, query: Query) -> Iterator[Child]:
        yield name_row(self.session, form, path, str(path[1]))
        yield form.fields(query, path, ["pick", "params"])
        yield form.remark(
            "Bind any number in a node to a parameter with its ƒ button. A game sets parameters for each run."
        )
