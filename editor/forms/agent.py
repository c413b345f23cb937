"""The rows that say how something behaves, for a shared behaviour and for an entity."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from ...model.declare.errors import JsonPath
from ...model.declare.hints import Choice, Hint, Number
from ...model.declare.words import amount, counted, sentence
from ...model.picture.colours import ACCENT, BAD
from ...model.picture.marks import shortened
from ...model.project import behaviour_edits, edits
from ...model.project.entities import PlacedEntity
from ...model.rules.behaviour import ATTACK_ACTION, CONTROLLER, SELECTOR, Behaviour
from ...widgets import theme
from ...widgets.controls import button, names_or_none, row
from ...widgets.form import GAP, ICON, Form, round_range
from ...widgets.view import Child
from ..commands import building
from ..state.session import Session
from .owner import FormOwner

Put = Callable[[str, Behaviour], object]  # It takes the label of the edit, and the behaviour as it should be.

_OWN = ""  # No behaviour can have this name.
_STILL = "(stands still)"
_MOVING, _STRIKING = (
    ("speed", "recheck", "margin", "spacing"),
    ("attack_action", "damage", "attack_range", "attack_time"),
)


class _PuttingOwner(FormOwner):
    def __init__(self, session: Session, behaviour: Behaviour, put: Put) -> None:
        super().__init__(session)
        self._behaviour, self._put = behaviour, put

    def change(self, label: str, path: JsonPath, value: Any) -> None:
        self._put(label, self._behaviour.changed(**{str(path[-1]): value}))


class BehaviourRows:
    """With a `shared` behaviour, each row that differs from it has a button that resets it."""

    def __init__(self, session: Session, own: Behaviour, put: Put, shared: Behaviour | None = None) -> None:
        self._session, self._own, self._put, self._shared = session, own, put, shared or own
        self._inherits = shared is not None

    def selector(self, form: Form) -> Child:
        selectors, own = {name: name for name in self._session.project.selectors}, self._own

        def use(name: str) -> None:
            self._put("Change selector", own.changed(selector=name))

        return self._field(
            form, "selector", lambda form: form.chooser(SELECTOR, selectors, own.selector, use, "selector")
        )

    def acting(self, form: Form, path: JsonPath) -> Iterator[Child]:
        """All that follows from having a controller."""
        project, own, shared = self._session.project, self._own, self._shared
        form, controllers = (
            replace(form, owner=_PuttingOwner(self._session, own, self._put)),
            names_or_none(project.controllers),
        )
        if self._inherits and shared.controller:
            del controllers[None]  # An override can replace a controller, but cannot take it away.

        def use(name: str | None) -> None:
            self._put("Change controller", behaviour_edits.steered_by(project, own, name))

        def chooser(form: Form) -> Child:
            return form.chooser(CONTROLLER, controllers, own.controller, use, "controller")

        yield self._field(form, "controller", chooser, also="queries")
        if (controller := project.controllers.get(own.controller or "")) is None:
            return
        inner = form.nested()
        yield [self._action(inner, action) for action in controller.actions]
        actions = Choice(ATTACK_ACTION.label, ATTACK_ACTION.help, words={one: one for one in controller.actions})
        for key in (*_MOVING, *_STRIKING):
            yield self._field(
                inner, key, lambda form, key=key: form.fields(own, path, [key], {"attack_action": actions})
            )
        for query in behaviour_edits.queries_run_by(project, own):
            if params := project.queries[query].params:
                yield form.heading(
                    f"Its variant of {shortened(query, 180)}",
                    tip="The parameters with which this agent runs that query",
                )
                yield [self._param(inner, query, name, default) for name, default in params.items()]

    def _param(self, form: Form, query: str, name: str, default: float) -> Child:
        """A behaviour resets it to the query's default, and an entity to its behaviour's."""
        own, shared = (one.params.get(query, {}).get(name) for one in (self._own, self._shared))
        shared = shared if self._inherits else None
        value, usual = default if own is None else own, default if shared is None else shared
        hint = Number(
            name, f"The default of {query} is {amount(default)}.", slider=round_range(value, default), fixed=True
        )

        def put(label: str, new: float | None) -> None:
            self._put(label, behaviour_edits.with_param(self._own, query, name, new))

        look = {"width": ICON, "theme": theme.chosen(), "tip": f"Reset it to {amount(usual)}"}
        reset = button("←", partial(put, f"Reset {name}", shared), name=f"reset/{query}/{name}", **look)
        number = form.number(
            hint, value, partial(put, f"Change {name}"), form.room - ICON - GAP, f"variant/{query}/{name}"
        )
        return form.labelled(hint, number, reset if own != shared else None)

    def _action(self, form: Form, action: str) -> Child:
        own, usual = self._own, self._shared.queries.get(action)
        queries = names_or_none(self._session.project.queries, _STILL)
        hint = Hint(f"To {action}", "The query that finds the place for this action.")

        def use(query: str | None) -> None:
            self._put("Change query", behaviour_edits.going_by(own, action, query))

        def chooser(form: Form) -> Child:
            return form.chooser(hint, queries, own.queries.get(action), use, f"goes by/{action}")

        differs = own.queries.get(action) != usual and own.controller == self._shared.controller
        back = partial(behaviour_edits.going_by, own, action, usual)
        return self._row(form, chooser, action, usual or _STILL, back if differs else None)

    def _field(self, form: Form, key: str, build: Callable[[Form], Child], also: str = "") -> Child:
        usual = getattr(self._shared, key)
        back = partial(self._own.changed, **{one: getattr(self._shared, one) for one in (key, also) if one})
        words = amount("none" if usual is None else usual, getattr(Behaviour.slots()[key].hint, "unit", ""))
        return self._row(form, build, key, words, back if getattr(self._own, key) != usual else None)

    def _row(
        self, form: Form, build: Callable[[Form], Child], name: str, usual: str, back: Callable[[], Behaviour] | None
    ) -> Child:
        """The button's room is always kept, so that a slider does not shrink under the pointer."""
        if not self._inherits:
            return build(form)
        look = {"width": ICON, "theme": theme.chosen(), "tip": f"Reset this override\nIts behaviour has {usual}."}
        reset = back and button("←", lambda: self._put("Reset override", back()), name=f"reset/{name}", **look)
        return row(build(replace(form, width=form.width - ICON - GAP)), reset)


def fault_rows(session: Session, form: Form, path: JsonPath) -> list[Child]:
    faults = (one.text for one in session.results.errors if one.path[: len(path)] == path)
    return [form.remark(f"{sentence(words)}.", BAD) for words in faults]


def agent_rows(session: Session, form: Form, path: JsonPath, entity: PlacedEntity) -> Iterator[Child]:
    project, index, agent = session.project, int(path[1]), entity.agent
    own, name = project.behaviour_of(entity), agent and (agent.behaviour or _OWN)
    shared = project.behaviours.get(name or "")

    def choose(name: str | None) -> None:
        if name == _OWN:
            session.edit("Change behaviour", behaviour_edits.with_own_copy(project, index))
        else:
            building.use_behaviour(session, name, entity.id)

    def put(label: str, wanted: Behaviour) -> None:
        session.edit(label, edits.with_own_behaviour(project, index, wanted))

    choices = names_or_none(project.behaviours) | ({_OWN: "(its own)"} if own else {})
    yield form.chooser(Hint("Behaviour", "Many can share one, and it is exported."), choices, name, choose, "behaviour")
    yield fault_rows(session, form, (*path, "agent"))
    rows = own and BehaviourRows(session, own, put, shared)
    if agent and shared and rows:
        yield _overrides(session, form, entity.id, str(name), len(agent.overrides()))
        yield rows.selector(form)
    else:
        tip = "Give it a name, so that others can share it and a game can run it"
        yield own and form.action("Make it a behaviour", partial(building.make_behaviour, session, entity.id), tip)
        use = partial(building.use_selector, session, entity=entity.id)
        yield form.chooser(SELECTOR, names_or_none(project.selectors), own and own.selector, use, "selector")
    yield rows and rows.acting(form, (*path, "agent"))


def _overrides(session: Session, form: Form, entity: str, name: str, count: int) -> Iterator[Child]:
    edit = partial(building.open_behaviour, session, name, entity)
    reset = partial(building.use_behaviour, session, name, entity)
    yield form.labelled(
        Hint(""),
        form.switch("Open it", False, edit, "Edit the behaviour, for all who have it"),
        form.switch("Reset all", False, reset, "Drop every override") if count else None,
    )
    if count:
        yield form.remark(f"{counted(count, 'override')} (←), for this entity alone and not exported.", ACCENT)
    else:
        yield form.remark("A change below overrides it for this entity alone.")
