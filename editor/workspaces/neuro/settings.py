"""The settings of training that are tried most, within reach while the network fills the window."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from ....model.declare.words import figure, parse_numbers
from ....model.neuro import edits
from ....model.neuro.controller import NetworkController
from ....model.neuro.network import ACTIVATIONS
from ....model.neuro.recipes import RECIPES
from ....model.picture.colours import DIM
from ....model.picture.marks import TEXT, text_width
from ....widgets import theme
from ....widgets.controls import combo, field, row, text
from ....widgets.view import Child
from ...state.session import Session

HELD_OUT_TIP = "These rows only test the network. Changing the share drops the weights, which have seen the other rows."
_RATES, _PENALTIES = (0.001, 0.003, 0.01, 0.05, 0.2, 0.5, 1, 3, 10), (0, 0.0001, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3)


def set_field(session: Session, key: str, value: Any) -> None:
    name = str(session.shown.controller)
    controller = session.project.controllers[name]
    assert isinstance(controller, NetworkController)
    changed = edits.reshaped(controller, key, value) if key in edits.SHAPING else controller.changed(**{key: value})
    session.change(f"Change {key}", ("controllers", name), changed)


def held_out_chooser(session: Session, name: str, controller: NetworkController, width: int, control: str) -> Child:
    def hold(share: float) -> None:
        session.change(
            "Hold out rows", ("controllers", name), edits.with_held_out(controller, share).changed(layers=())
        )

    share = round(float(controller.held_out().mean()), 2) if controller.examples else 0
    words = {one: f"{one:.0%}" if one else "none" for one in sorted({0, 0.1, 0.2, 0.3, 0.5, 0.7, share})}
    return combo(words, share, hold, width=width, name=control, tip=HELD_OUT_TIP)


def settings_rows(session: Session, controller: NetworkController, width: float) -> list[Child]:
    """The settings take as many rows as they need."""
    recipe, slots = controller.settings, controller.slots()

    def chooser(
        key: str, options: Sequence[Any], value: Any, words: Callable[[Any], str], wide: int
    ) -> tuple[str, int, Child]:
        hint, labels = slots[key].hint, {one: words(one) for one in sorted({*options, value})}
        assert hint is not None
        return (
            hint.label,
            wide,
            combo(labels, value, partial(set_field, session, key), width=wide, name=f"quick/{key}", tip=hint.help),
        )

    def set_hidden(typed: str) -> None:
        set_field(session, "hidden", [cells for cells in parse_numbers(typed) if cells])

    tip = "A number for each layer, such as 3, or 4, 3."
    cells = field(
        ", ".join(map(str, controller.hidden)), set_hidden, hint="none", width=70, name="quick/hidden", tip=tip
    )
    settings = [
        ("Hidden cells", 70, cells),
        chooser("activation", list(ACTIVATIONS), recipe.activation, str, 84),
        chooser("recipe", list(RECIPES), controller.recipe, str, 84),
        chooser("rate", _RATES, recipe.rate, figure, 70),
        chooser("regularisation", ("l1", "l2"), controller.regularisation, str.upper, 52),
        chooser("penalty", _PENALTIES, recipe.penalty, "{:g}".format, 78),
        chooser("noise", (0, 0.02, 0.05, 0.1, 0.2, 0.3), controller.noise, lambda one: f"{100 * one:g}%", 64),
        ("Held out", 68, held_out_chooser(session, str(session.shown.controller), controller, 68, "quick/held_out")),
    ]
    lines: list[list[Child]] = []
    used = width
    for label, wide, control in settings:
        needed = text_width(label, TEXT) + wide + 2 * theme.GAP + 2
        if used + needed > width:
            lines.append([])
            used = 0
        lines[-1] += [text(label, DIM), control]
        used += needed
    return [row(line) for line in lines]
