"""Changes to a controller that keep its examples, weights and curves consistent with it."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np

from ..declare.words import fresh_name
from ..query.chance import uniform
from .controller import Controller, NetworkController, UtilityController

C = TypeVar("C", bound=Controller)

# Changing one of these fields makes the trained weights meaningless.
SHAPING = ("recipe", "hidden", "activation", "seed")
HELD_OUT_KEY = 7


def _rebuilt(controller: C, **fields: Any) -> C:
    return controller.changed(**fields, **({"layers": ()} if isinstance(controller, NetworkController) else {}))


def reshaped(controller: NetworkController, key: str, value: Any) -> NetworkController:
    return _rebuilt(controller, **{key: value})


def add_input(controller: C) -> C:
    fields: dict[str, Any] = {"inputs": [*controller.inputs, {"name": fresh_name("input", controller.input_names)}]}
    if isinstance(controller, NetworkController):
        fields["examples"] = [one.changed(inputs=[*one.inputs, 0]) for one in controller.examples]
    return _rebuilt(controller, **fields)


def remove_input(controller: C, index: int) -> C:
    fields: dict[str, Any] = {"inputs": _without(controller.inputs, index)}
    if isinstance(controller, NetworkController):
        fields["examples"] = [one.changed(inputs=_without(one.inputs, index)) for one in controller.examples]
    elif isinstance(controller, UtilityController):
        fields["considerations"] = [
            one for one in controller.considerations if one.input != controller.inputs[index].name
        ]
    return _rebuilt(controller, **fields)


def rename_input(controller: C, index: int, name: str) -> C:
    old, inputs = controller.inputs[index], list(controller.inputs)
    inputs[index] = old.changed(name=name)
    fields: dict[str, Any] = {"inputs": inputs}
    if isinstance(controller, UtilityController):
        fields["considerations"] = [
            one.changed(input=name) if one.input == old.name else one for one in controller.considerations
        ]
    return controller.changed(**fields)


def add_action(controller: C) -> C:
    return _rebuilt(controller, actions=[*controller.actions, fresh_name("action", controller.actions)])


def remove_action(controller: C, index: int) -> C:
    key, gone = _rows_key(controller), controller.actions[index]
    kept = [one for one in getattr(controller, key) if one.action != gone]
    return _rebuilt(controller, actions=_without(controller.actions, index), **{key: kept})


def rename_action(controller: C, index: int, name: str) -> C:
    key, old = _rows_key(controller), controller.actions[index]
    rows = [one.changed(action=name) if one.action == old else one for one in getattr(controller, key)]
    return controller.changed(
        actions=[name if action == old else action for action in controller.actions], **{key: rows}
    )


def taught(controller: NetworkController, inputs: Sequence[float], action: str) -> NetworkController:
    """The controller with an example for these inputs, in place of any that it had."""
    others = [one for one in controller.examples if one.inputs != tuple(inputs)]
    return controller.changed(examples=[*others, {"inputs": list(inputs), "action": action}])


def with_held_out(controller: NetworkController, share: float) -> NetworkController:
    """The controller with this share of each action's examples held out. A larger share keeps those of a smaller."""
    answers = controller.table()[1]
    drawn, ranks = uniform(HELD_OUT_KEY, np.arange(len(answers))), np.zeros(len(answers))
    for action in np.unique(answers):
        own = np.flatnonzero(answers == action)
        ranks[own[drawn[own].argsort()]] = np.arange(1, len(own) + 1) / len(own)  # An action's last row goes last.
    count = min(max(round(share * len(answers)), share > 0), len(answers) - 1)
    held = set(np.lexsort((drawn, ranks))[:count].tolist())
    return controller.changed(
        examples=[
            one if one.held_out == (place in held) else one.changed(held_out=place in held)
            for place, one in enumerate(controller.examples)
        ]
    )


def _rows_key(controller: Controller) -> str:
    return "examples" if isinstance(controller, NetworkController) else "considerations"


def _without(items: Sequence[Any], index: int) -> list[Any]:
    return [*items[:index], *items[index + 1 :]]
