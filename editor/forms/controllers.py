"""The inspector's forms for controllers, and for the agents that live by them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from ...model.declare.errors import JsonPath
from ...model.declare.hints import Choice, Hint
from ...model.declare.words import parse_numbers
from ...model.neuro import edits as neuro
from ...model.neuro.controller import SENSED_BY, SENSES, Consideration, Controller, NetworkController
from ...model.neuro.recipes import RECIPES
from ...model.project import edits
from ...model.project.edits import Edit
from ...model.rules.behaviour import Behaviour
from ...widgets import theme
from ...widgets.controls import button, combo, field, toggle
from ...widgets.form import GAP, ICON, Form
from ...widgets.view import Child
from ..session import Session
from .owner import FormOwner


class _ReshapingOwner(FormOwner):
    """A change to a network's shape drops its weights, in the same step."""

    def change(self, label: str, path: JsonPath, value: Any) -> None:
        controller = self.session.project.controllers[str(path[1])]
        if isinstance(controller, NetworkController) and len(path) == 3 and path[2] in neuro.SHAPING:
            path, value = path[:2], neuro.reshaped(controller, str(path[2]), value)
        self.session.change(label, path, value)


class ControllerForms:
    def __init__(self, session: Session) -> None:
        self.session = session
        self._open_input: int | None = None

    def rows(self, form: Form, name: str, controller: Controller) -> Iterator[Child]:
        form, path, session = replace(form, owner=_ReshapingOwner(self.session)), ("controllers", name), self.session

        def put(label: str, new: Controller, renamed: dict[str, str] | None = None) -> None:
            session.apply(
                label, Edit(edits.with_controller(session.project, name, new, renamed or {}), session.selection)
            )

        def remover(label: str, run: Any, index: int) -> Child:
            return button(
                "×",
                lambda: put(label, run(controller, index)),
                width=ICON,
                theme=theme.quiet(),
                tip=label,
                name=f"{label}/{index}",
            )

        if isinstance(controller, NetworkController):
            yield self._training(form, path, controller)
        yield form.heading(
            "Inputs",
            button("+ Add an input", lambda: put("Add input", neuro.add_input(controller)), width=int(form.room)),
        )
        for index, source in enumerate(controller.inputs):
            is_open = index == self._open_input
            yield form.labelled(
                Hint(f"Input {index + 1}"),
                field(
                    source.name,
                    lambda typed, index=index: put(
                        "Rename input", neuro.rename_input(controller, index, typed.strip())
                    ),
                    width=int(form.room - 2 * (ICON + GAP)),
                    name=f"input/{index}",
                ),
                toggle(
                    "▲" if is_open else "▼",
                    is_open,
                    partial(setattr, self, "_open_input", None if is_open else index),
                    width=ICON,
                    height=theme.ROW,
                    font=theme.small(),
                    tip="Its range, and what a living agent reads for it",
                    name=f"input/{index}/more",
                ),
                remover("Remove input", neuro.remove_input, index),
            )
            keys = [
                key
                for key in source.slots()
                if key != "name" and (key in SENSES[source.sense].keys or key not in SENSED_BY)
            ]
            yield form.nested().fields(source, (*path, "inputs", index), keys if is_open else ())
        yield form.heading(
            "Actions",
            button("+ Add an action", lambda: put("Add action", neuro.add_action(controller)), width=int(form.room)),
        )
        for index, action in enumerate(controller.actions):

            def rename(typed: str, index: int = index, action: str = action) -> None:
                put("Rename action", neuro.rename_action(controller, index, typed.strip()), {action: typed.strip()})

            box = field(action, rename, width=int(form.room - ICON - GAP), name=f"action/{index}")
            yield form.labelled(Hint(f"Action {index + 1}"), box, remover("Remove action", neuro.remove_action, index))
        yield form.remark(controller.summary())

    def _training(self, form: Form, path: JsonPath, controller: NetworkController) -> Iterator[Child]:
        def set_hidden(typed: str) -> None:
            form.owner.change(
                "Change hidden cells", (*path, "hidden"), [cells for cells in parse_numbers(typed) if cells]
            )

        recipe, slots = RECIPES[controller.recipe], controller.slots()
        hints = {
            key: replace(hint, unset=f"the recipe's: {getattr(recipe, key)}", start=getattr(recipe, key))
            for key in ("activation", "rate", "goal")
            if (hint := slots[key].hint)
        }
        yield form.fields(controller, path, ["recipe"])
        cells = field(
            ", ".join(map(str, controller.hidden)), set_hidden, hint="none", width=int(form.room), name="hidden"
        )
        yield form.labelled(Hint("Hidden cells", "A number for each layer, such as 3, or 4, 3."), cells)
        yield form.fields(controller, path, ["activation", "rate", "goal", "seed"], hints)

    def consideration(self, form: Form, path: JsonPath, consideration: Consideration) -> Iterator[Child]:
        yield form.remark(consideration.summary())
        yield replace(form, can_bind=False).fields(consideration, path, ["score"])
        yield form.action("Back to the controller", partial(self.session.select, path[:2]))

    def life(self, form: Form, path: JsonPath, agent: Behaviour) -> Iterator[Child]:
        """For an entity that has a selector. A new controller's actions go by the queries of the same names."""
        session, project = self.session, self.session.project

        def use(name: str | None) -> None:
            actions = project.controllers[name].actions if name else ()
            queries = {action: agent.queries.get(action, action) for action in actions}
            kept = {action: query for action, query in queries.items() if query in project.queries}
            changed = edits.with_own_behaviour(project, int(path[1]), agent.changed(controller=name, queries=kept))
            session.apply("Change controller", edits.Edit(changed, session.selection))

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
