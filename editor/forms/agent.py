"""The rows of an entity's form that say how it behaves."""

from collections.abc import Iterator
from functools import partial

from ...model.declare.errors import JsonPath
from ...model.declare.hints import Choice, Hint
from ...model.project import edits
from ...model.rules.behaviour import Behaviour
from ...widgets.controls import names_or_none
from ...widgets.form import Form
from ...widgets.view import Child
from ..state.session import Session


def agent_rows(session: Session, form: Form, path: JsonPath, agent: Behaviour) -> Iterator[Child]:
    """A new controller's actions use the queries of the same names."""
    project = session.project

    def use(name: str | None) -> None:
        actions = project.controllers[name].actions if name else ()
        queries = {action: agent.queries.get(action, action) for action in actions}
        kept = {action: query for action, query in queries.items() if query in project.queries}
        changed = agent.changed(controller=name, queries=kept)
        session.edit("Change controller", edits.with_own_behaviour(project, int(path[1]), changed))

    def use_query(action: str, query: str | None) -> None:
        queries = {key: value for key, value in (agent.queries | {action: query}).items() if value is not None}
        session.change("Change query", (*path, "queries"), queries)

    hint = agent.slots()["controller"].hint or Hint("")
    yield form.chooser(hint, names_or_none(project.controllers), agent.controller, use, "controller")
    if (controller := project.controllers.get(agent.controller or "")) is None:
        return
    inner, queries = form.nested(), names_or_none(project.queries, "(stands still)")
    for action in controller.actions:
        hint = Hint(f"To {action}", "The query that finds the place for this action.")
        yield inner.chooser(hint, queries, agent.queries.get(action), partial(use_query, action), f"goes by/{action}")
    actions = Choice(
        "Attacks in",
        "During this action it strikes its target whenever it can.",
        words={one: one for one in controller.actions},
    )
    keys = ["speed", "recheck", "attack_action", "damage", "attack_range", "attack_time"]
    yield inner.fields(agent, path, keys, {"attack_action": actions})
