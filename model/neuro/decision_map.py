"""What a controller does in every input state, laid out as a grid."""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import EPSILON, Bools, Floats, Ints
from .controller import Controller, Input, NetworkController

MOST_STEPS, MOST_COLUMNS, MOST_ROWS = 13, 16, 13


@dataclass(frozen=True)
class DecisionMap:
    """Arrays are (rows, columns). Along each side, the first of its inputs changes slowest."""

    across: Sequence[int]
    down: Sequence[int]
    states: Floats
    winners: Ints
    margins: Floats  # A margin is the winner's output minus the runner-up's.
    taught: Ints  # This is the action of an example for just this state, or -1.
    unknown: Bools  # A state is unknown if no example is within one step of one input.


def steps_of(source: Input) -> Floats:
    whole = (
        np.arange(math.ceil(source.min), math.floor(source.max) + 1.0) if source.max - source.min < MOST_STEPS else []
    )
    if source.whole and len(whole):
        return np.asarray(whole)
    spread = np.linspace(source.min, source.max, MOST_STEPS - 2)
    decimals = 6 - min(math.floor(math.log10(source.max - source.min)), 0)  # A narrow range needs more decimals.
    return np.unique(np.round(spread, 0 if source.whole else decimals))


def whole_layout(controller: Controller) -> tuple[list[int], list[int]] | None:
    """The inputs across and down that show every state, if there are few enough."""
    counts, indices = [len(steps_of(one)) for one in controller.inputs], list(range(len(controller.inputs)))
    for split in reversed(range(1, min(len(counts), 4) + 1)):
        if (
            math.prod(counts[:split]) <= MOST_COLUMNS
            and math.prod(counts[split:]) <= MOST_ROWS
            and (split < len(counts) or split == 1)
        ):
            return indices[:split], indices[split:]
    return None


def decision_map(
    controller: Controller,
    outputs_of: Callable[[Floats], Floats],
    across: Sequence[int],
    down: Sequence[int],
    held: Sequence[float],
) -> DecisionMap:
    """The map of the inputs `across` and `down`. The other inputs keep their values in `held`."""
    columns, rows = (
        list(itertools.product(*(steps_of(controller.inputs[k]) for k in side))) for side in (across, down)
    )
    states = np.tile(np.array(held, np.float64), (len(rows), len(columns), 1))
    states[:, :, across], states[:, :, down] = np.array(columns)[None], np.array(rows).reshape(len(rows), 1, len(down))
    flat = states.reshape(-1, len(held))
    outputs = outputs_of(flat)
    best_two = np.sort(outputs, axis=1)[:, -2:]
    taught, unknown = np.full(len(flat), -1), np.zeros(len(flat), np.bool_)
    if isinstance(controller, NetworkController):
        examples, answers = controller.table()
        away = np.zeros((len(flat), len(examples)))
        for column, source in enumerate(controller.inputs):
            step = (source.max - source.min) / max(len(steps_of(source)) - 1, 1)
            away += np.abs(flat[:, column, None] - examples[:, column]) / step
        unknown = away.min(axis=1, initial=np.inf) > 1 + 1e-3
        state, example = np.nonzero(away < EPSILON)
        taught[state] = answers[example]
    shape = states.shape[:2]
    margins = (best_two[:, 1] - best_two[:, 0]).reshape(shape)
    winners = outputs.argmax(axis=1).reshape(shape)
    return DecisionMap(across, down, states, winners, margins, taught.reshape(shape), unknown.reshape(shape))
