"""The inspector's forms for controllers."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from ....model.declare.errors import JsonPath
from ....model.declare.hints import Hint
from ....model.declare.words import parse_numbers
from ....model.neuro import edits as neuro
from ....model.neuro.controller import Consideration, Controller, NetworkController
from ....model.neuro.recipes import RECIPES
from ....model.project import edits
from ....widgets import theme
from ....widgets.controls import button, field, remove_button, small_button
from ....widgets.form import GAP, ICON, Form
from ....widgets.view import Child
from ...forms.owner import FormOwner, name_row
from ...forms.senses import input_rows
from ...state.session import Session
from .settings import HELD_OUT_TIP, held_out_chooser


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

    def open_input(self, index: int | None) -> None:
        self._open_input = index

    def rows(self, form: Form, path: JsonPath, controller: Controller) -> Iterator[Child]:
        form, name, session = replace(form, owner=_ReshapingOwner(self.session)), str(path[1]), self.session
        yield name_row(session, form, path, name)

        def put(label: str, new: Controller, renamed: dict[str, str] | None = None) -> None:
            session.edit(label, edits.with_controller(session.project, name, new, renamed or {}))

        def remover(label: str, run: Any, index: int) -> Child:
            return remove_button(lambda: put(label, run(controller, index)), label, f"{label}/{index}")

        if isinstance(controller, NetworkController):
            yield self._training(form, path, controller)
        yield form.heading(
            "Inputs",
            button("+ Add an input", lambda: put("Add input", neuro.add_input(controller)), width=int(form.room)),
        )
        for index, source in enumerate(controller.inputs):
            is_open = index == self._open_input

            def rename_input(typed: str, index: int = index) -> None:
                put("Rename input", neuro.rename_input(controller, index, typed.strip()))

            box = field(source.name, rename_input, width=int(form.room - 2 * (ICON + GAP)), name=f"input/{index}")
            fold = partial(self.open_input, None if is_open else index)
            look = theme.chosen() if is_open else 0
            tip = "Its range, and what a living agent reads for it"
            more = small_button(
                "▲" if is_open else "▼", fold, width=ICON, theme=look, tip=tip, name=f"input/{index}/more"
            )
            yield form.labelled(
                Hint(f"Input {index + 1}"), box, more, remover("Remove input", neuro.remove_input, index)
            )
            yield input_rows(session, form.nested(), path, controller, index) if is_open else None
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
            for key in ("activation", "rate", "goal", "penalty")
            if (hint := slots[key].hint)
        }
        yield form.fields(controller, path, ["recipe"])
        cells = field(
            ", ".join(map(str, controller.hidden)), set_hidden, hint="none", width=int(form.room), name="hidden"
        )
        yield form.labelled(Hint("Hidden cells", "A number for each layer, such as 3, or 4, 3."), cells)
        yield form.fields(controller, path, ["activation", "rate", "goal", "seed"], hints)
        held = held_out_chooser(self.session, str(path[1]), controller, int(form.room), "held_out")
        yield form.labelled(Hint("Held out", HELD_OUT_TIP), held)
        yield form.fields(controller, path, ["noise", "regularisation", "penalty", "raw_inputs"], hints)

    def consideration(self, form: Form, path: JsonPath, consideration: Consideration) -> Iterator[Child]:
        yield form.remark(consideration.summary())
        yield replace(form, can_bind=False).fields(consideration, path, ["score"])
        yield form.action("Back to the controller", partial(self.session.select, path[:2]))
