"""Why a training run fell short, in words that say what to try."""

from collections import Counter, defaultdict

import numpy as np

from ..declare.errors import quoted
from ..declare.words import counted, figure
from .recipes import RECIPES
from .scaling import scaling_for
from .training import Checkpoint, Trainer

OVERFIT_GAP = 0.1  # A network overfits if its share of right rows is this much lower on the held-out ones.


def advice(trainer: Trainer, last: Checkpoint) -> str:
    """The likely cause of a stall or of overfitting, or nothing if the run went well."""
    if last.stopped not in ("goal", "budget"):
        return ""
    learnt = last.correct / trainer.rows
    if trainer.held_rows and learnt > 0.9 and learnt - last.held_correct / trainer.held_rows >= OVERFIT_GAP:
        return (
            "It overfits: it does much better on the rows that it learnt than on the held-out ones. "
            "Try more rows, fewer cells, a larger penalty or some noise."
        )
    wrong, (lost, clash) = trainer.rows - last.correct, _contradictions(trainer)
    return " ".join(filter(None, [clash, _other_cause(trainer, last) if wrong > lost else ""]))


def _contradictions(trainer: Trainer) -> tuple[int, str]:
    """How many rows no network can get right, and the words for that."""
    alike: dict[tuple[float, ...], Counter[str]] = defaultdict(Counter)
    learnt = [(number, one) for number, one in enumerate(trainer.controller.examples, 1) if not one.held_out]
    for _, example in learnt:
        alike[example.inputs][example.action] += 1
    lost = sum(actions.total() - max(actions.values()) for actions in alike.values())
    if not lost:
        return 0, ""
    first, one = next((number, one) for number, one in learnt if len(alike[one.inputs]) > 1)
    second = next(number for number, other in learnt if other.inputs == one.inputs and other.action != one.action)
    return lost, (
        f"Examples {first} and {second} contradict each other: they have the same inputs and different actions. "
        f"No network can get more than {trainer.rows - lost} right."
    )


def _other_cause(trainer: Trainer, last: Checkpoint) -> str:
    controller, recipe, usual = trainer.controller, trainer.recipe, RECIPES[trainer.controller.recipe]
    errors = np.array(last.recent_errors or [last.error])
    if controller.raw_inputs and (needed := scaling_for(*controller.ranges())):
        name = quoted(controller.input_names[int(needed.scaled.argmax())])
        return f"The likely cause is that {name} is not scaled, and its numbers are far from 1 in size. Let it scale."
    if recipe.rate > 4 * usual.rate or (recipe.rate > usual.rate and errors.max() > 1.5 * errors[0]):
        return f"The rate is probably too high, so that each step overshoots. Try {figure(usual.rate)}."
    if recipe.penalty > 0.005:
        return "The penalty is probably too large: it keeps the weights too small to fit the rows. Lower it."
    if recipe.rate < usual.rate / 4:
        return f"The rate is probably too low to get there in time. Train on, or try {figure(usual.rate)}."
    if controller.noise >= 0.1:
        return "The noise probably blurs rows of different actions into each other. Lower it."
    if off := len(last.state.network.off):
        return f"It probably has too few cells, with {counted(off, 'cell')} switched off."
    if errors[-1] < 0.9 * errors[0]:
        return "The error was still falling. Train on."
    if not controller.hidden:
        return "It has too few cells: with no hidden layer, it can only draw straight borders. Add hidden cells."
    if last.correct >= 0.95 * trainer.rows and trainer.rows >= 40:
        return "The few wrong rows lie near a border, or are noise. A smaller penalty or more cells may fit them."
    return (
        "It probably has too few cells for these rows, unless they are noisy. "
        f"Try {2 * min(controller.hidden)} in a layer, or another seed."
    )
