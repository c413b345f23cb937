"""Training as a series of unchanging states, so that any of them can be looked at, or gone on from."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats
from ..declare.errors import InputError
from ..declare.hints import NUMBER_LIMIT
from ..query.chance import uniform
from .controller import NetworkController
from .network import Layer, Network

ADAM_MEMORY, ADAM_SQUARE_MEMORY = 0.9, 0.999
# Any two numbers would do. With these, the default seed is among the nine in ten on which `book` fits the reference.
WEIGHTS_KEY, ORDER_KEY = 3, 1


@dataclass(frozen=True)
class Progress:
    network: Network
    rows_seen: int = 0
    updates: int = 0
    means: Sequence[Layer] = ()  # Adam's running means of the gradients, and of their squares
    squares: Sequence[Layer] = ()


@dataclass(frozen=True)
class Lesson:
    """One example's way through the network, and back."""

    row: int
    network: Network  # as it was before
    values: list[Floats]
    blames: list[Floats]
    changes: list[Layer]


@dataclass(frozen=True)
class Standing:
    """A state of training, and how well it does on the examples."""

    progress: Progress
    epochs: float
    error: float
    correct: int
    stopped: str = ""  # "goal", "budget" or "diverged"


def first_network(controller: NetworkController, seeds: ArrayLike | None = None) -> Network:
    """The weights before training; for an array of seeds, a stack of networks."""
    recipe, layers = controller.settings, []
    seed = np.asarray(controller.seed if seeds is None else seeds)[..., None, None]
    for depth, (before, after) in enumerate(pairwise(controller.sizes)):
        drawn = 2 * uniform(WEIGHTS_KEY, seed, depth, np.arange(before + 1)[:, None], np.arange(after)) - 1
        spread = math.sqrt(6 / (before + after)) if recipe.glorot else 0.5
        layers.append(Layer(drawn[..., :-1, :] * spread, drawn[..., -1:, :] * (0.0 if recipe.glorot else spread)))
    return Network(layers, recipe.activation, recipe.softmax)


class Trainer:
    """Trains on a controller's examples: with its own seed, or with an array of seeds at once."""

    def __init__(self, controller: NetworkController, seeds: ArrayLike | None = None) -> None:
        if not controller.examples:
            raise InputError("there are no examples to learn from", ("examples",))
        self.controller, self.recipe = controller, controller.settings
        self.seeds = np.asarray(controller.seed if seeds is None else seeds)
        self.inputs, self.answers = controller.table()
        self.wanted = np.eye(len(controller.actions))[self.answers]
        self.rows = len(self.answers)

    @property
    def most_epochs(self) -> int:
        return self.recipe.updates if self.recipe.whole_table else math.ceil(self.recipe.updates / self.rows)

    def start(self, network: Network | None = None) -> Progress:
        return Progress(network or first_network(self.controller, self.seeds))

    def _order(self, progress: Progress) -> np.ndarray:
        """The rows that this epoch has still to show, shuffled by the seed and the epoch."""
        epoch, shown = divmod(progress.rows_seen, self.rows)
        return uniform(ORDER_KEY, self.seeds[..., None], epoch, np.arange(self.rows)).argsort(axis=-1)[..., shown:]

    def example(self, progress: Progress) -> tuple[Progress, Lesson]:
        """Learn from the next row alone, in either recipe."""
        row, before = int(self._order(progress)[0]), progress.network
        values = before.forward(self.inputs[row : row + 1])
        blames = before.backward(values, self.wanted[row : row + 1])
        progress = self._update(progress, before.gradients(values, blames), 1)
        changes = [
            Layer(*(new - old for new, old in zip(*pair, strict=True)))
            for pair in zip(progress.network.layers, before.layers, strict=True)
        ]
        return progress, Lesson(row, before, values, blames, changes)

    def epoch(self, progress: Progress) -> Progress:
        with np.errstate(all="ignore"):  # overflow is found afterwards, and reported as divergence
            if self.recipe.whole_table:
                gradients = _gradients(progress.network, self.inputs, self.wanted)
                return self._update(progress, gradients, self.rows - progress.rows_seen % self.rows)
            order = np.moveaxis(self._order(progress), -1, 0)[..., None]
            network = progress.network.after_each(self.inputs[order], self.wanted[order], self.recipe.rate)
            return Progress(network, progress.rows_seen + len(order), progress.updates + len(order))

    def _update(self, progress: Progress, gradients: list[Layer], rows: int) -> Progress:
        recipe, network, updates = self.recipe, progress.network, progress.updates + 1
        if not recipe.whole_table:
            return Progress(network.stepped(gradients, recipe.rate), progress.rows_seen + rows, updates)
        # Adam: step along the running mean of the gradient, in units of its running size.
        means, squares, directions = [], [], []
        for depth, (layer, gradient) in enumerate(zip(network.layers, gradients, strict=True)):
            gradient = Layer(gradient.weights + recipe.decay * layer.weights, gradient.biases)
            old_mean, old_square = (
                (progress.means[depth], progress.squares[depth]) if progress.means else ((0, 0), (0, 0))
            )
            means.append(Layer(*(_blend(ADAM_MEMORY, old, new) for old, new in zip(old_mean, gradient, strict=True))))
            squares.append(
                Layer(*(_blend(ADAM_SQUARE_MEMORY, old, new**2) for old, new in zip(old_square, gradient, strict=True)))
            )
            directions.append(
                Layer(*(_adam_direction(*pair, updates) for pair in zip(means[-1], squares[-1], strict=True)))
            )
        return Progress(network.stepped(directions, recipe.rate), progress.rows_seen + rows, updates, means, squares)

    def results(self, network: Network) -> tuple[Floats, np.ndarray]:
        """The mean error and the number of rows that are right."""
        with np.errstate(all="ignore"):
            outputs = network.forward(self.inputs)[-1]
            return network.error(outputs, self.wanted), (outputs.argmax(axis=-1) == self.answers).sum(axis=-1)

    def standing(self, progress: Progress) -> Standing:
        error, correct = self.results(progress.network)
        return Standing(progress, progress.rows_seen / self.rows, float(error), int(correct))

    def run(self, progress: Progress, until: float | None = None) -> Iterator[Standing]:
        """The standing after each epoch. The last says why it stopped, and always has finite weights."""
        standing, until = self.standing(progress), self.most_epochs if until is None else until
        while not standing.stopped:
            progress = self.epoch(standing.progress)
            if not is_sound(progress.network):
                standing = replace(standing, stopped="diverged")
            else:
                standing = self.standing(progress)
                reached = standing.correct == self.rows and standing.error <= self.recipe.goal
                standing = replace(
                    standing, stopped="goal" if reached else "budget" if standing.epochs >= until else ""
                )
            yield standing

    def outcome(self, standing: Standing) -> str:
        score = f"{standing.correct} of {self.rows} rows right, mean error {standing.error:.3g}"
        if standing.stopped == "diverged":
            return f"Diverged after epoch {standing.epochs:.0f}; the last finite weights are kept. Lower the rate."
        lead = {"goal": "Reached the goal in", "budget": "Stopped after"}.get(standing.stopped, "After")
        return f"{lead} {standing.epochs:,.0f} epochs: {score}."


def is_sound(network: Network) -> bool:
    """Whether every weight is finite, and small enough to be saved."""
    return all(np.abs(part).max() <= NUMBER_LIMIT for layer in network.layers for part in layer)


def train(controller: NetworkController) -> tuple[NetworkController, Standing]:
    """From the seed's first weights to the end."""
    trainer = Trainer(controller)
    last = trainer.standing(trainer.start())
    for standing in trainer.run(last.progress):
        last = standing
    return controller.with_network(last.progress.network), last


def fitting_seeds(controller: NetworkController, seeds: int) -> Iterator[tuple[float, Bools]]:
    """Train seeds 0 to `seeds` - 1 together. Gives the share that is done, and which seeds fit every row."""
    trainer = Trainer(controller, np.arange(seeds))
    progress, reached = trainer.start(), np.zeros(seeds, np.bool_)
    for epoch in range(1, trainer.most_epochs + 1):
        progress = trainer.epoch(progress)
        error, correct = trainer.results(progress.network)
        reached |= (correct == trainer.rows) & (error <= trainer.recipe.goal)  # alone, it would have stopped here
        yield (
            1.0 if reached.all() else epoch / trainer.most_epochs,
            reached | ((correct == trainer.rows) & np.isfinite(error)),
        )
        if reached.all():
            return


def _gradients(network: Network, inputs: Floats, wanted: Floats) -> list[Layer]:
    values = network.forward(inputs)
    return network.gradients(values, network.backward(values, wanted))


def _blend(memory: float, old: Floats | float, new: Floats) -> Floats:
    return memory * old + (1 - memory) * new


def _adam_direction(mean: Floats, square: Floats, updates: int) -> Floats:
    """Both running means start at 0, which the divisions make up for."""
    return mean / (1 - ADAM_MEMORY**updates) / (np.sqrt(square / (1 - ADAM_SQUARE_MEMORY**updates)) + 1e-8)
