"""The rows of an entity's form that say how it behaves."""

from collections.abc import Iterator
from functools import partial

from ...model.declare.errors import JsonPath
from ...model.declare.hints import Choice, Hint
from ...model.rules.behaviour import Behaviour
from ...widgets.controls import combo
from ...widgets.form import Form
from ...widgets.view import Child
from ..state.session import Session


def agent_rows(session: Session, form: Form, path: JsonPath, agent: Behaviour) -> Iterator[Child]:
    """For an entity that has a selector. A new controller's actions go by the queries of the same names."""
    project = session.project

    def use(name: str | None) -> None:
        actions = project.controllers[name].actions if name else ()
        queries = {action: agent.queries.get(action, action) for action in actions}
        kept = {action: query for action, query in queries.items() if query in project.queries}
        session.change("Change controller", path, agent.changed(controller=name, queries=kept))

    def go_by(action: str, query: str | None) -> None:
        queries = {key: value for key, value in (agent.queries | {action: query}).items() if value is not None}
        session.change("Change query", (*path, "queries"), queries)

    names: dict[str | None, str] = {None: "(none)"} | {name: name for name in project.controllers}
    yield form.labelled(
        agent.slots()["controller"].hint or Hint(""),
        combo(names, agent.controller, use, width=int(form.room), name="controller"),
    )
    if (controller := project.controllers.get(agent.controller or "")) is None:
        return
    inner, queries = form.nested(), {None: "(stands still)"} | {name: name for name in project.queries}
    for action in controller.actions:
        chooser = combo(
            queries,
            agent.queries.get(action),
            partial(go_by, action),
            width=int(form.room),
            name=f"goes by/{action}",
        )
        yield inner.labelled(Hint(f"To {action}", "The query that finds the place for this action."), chooser)
    actions = Choice(
        "Attacks in",
        "During this action it strikes its target whenever it can.",
        words={one: one for one in controller.actions},
    )
    yield inner.fields(
        agent,
        path,
        ["speed", "recheck", "attack_action", "damage", "attack_range", "attack_time"],
        {"attack_action": actions},
    )
