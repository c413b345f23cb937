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
class TrainingState:
    network: Network
    rows_seen: int = 0
    updates: int = 0
    means: Sequence[Layer] = ()  # Adam keeps running means of the gradients, and of their squares.
    squares: Sequence[Layer] = ()


@dataclass(frozen=True)
class BackpropStep:
    """One example's pass forward through the network and back, with the numbers that the diagram shows."""

    row: int
    network: Network  # This is the network before the step.
    values: list[Floats]
    deltas: list[Floats]
    changes: list[Layer]


@dataclass(frozen=True)
class Checkpoint:
    """A state of training, and how well it does on the examples."""

    state: TrainingState
    epochs: float
    error: float
    correct: int
    stopped: str = ""  # The last checkpoint says "goal", "budget" or "diverged".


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

    def start(self, network: Network | None = None) -> TrainingState:
        return TrainingState(network or first_network(self.controller, self.seeds))

    def _order(self, state: TrainingState) -> np.ndarray:
        """The rows that this epoch has still to show, shuffled by the seed and the epoch."""
        epoch, shown = divmod(state.rows_seen, self.rows)
        return uniform(ORDER_KEY, self.seeds[..., None], epoch, np.arange(self.rows)).argsort(axis=-1)[..., shown:]

    def example(self, state: TrainingState) -> tuple[TrainingState, BackpropStep]:
        """Learn from the next row alone, in either recipe."""
        row, before = int(self._order(state)[0]), state.network
        values = before.forward(self.inputs[row : row + 1])
        deltas = before.backward(values, self.wanted[row : row + 1])
        state = self._update(state, before.gradients(values, deltas), 1)
        changes = [
            Layer(*(new - old for new, old in zip(*pair, strict=True)))
            for pair in zip(state.network.layers, before.layers, strict=True)
        ]
        return state, BackpropStep(row, before, values, deltas, changes)

    def epoch(self, state: TrainingState) -> TrainingState:
        with np.errstate(all="ignore"):  # Overflow is found afterwards, and reported as divergence.
            if self.recipe.whole_table:
                gradients = _gradients(state.network, self.inputs, self.wanted)
                return self._update(state, gradients, self.rows - state.rows_seen % self.rows)
            order = np.moveaxis(self._order(state), -1, 0)[..., None]
            network = state.network.after_each(self.inputs[order], self.wanted[order], self.recipe.rate)
            return TrainingState(network, state.rows_seen + len(order), state.updates + len(order))

    def _update(self, state: TrainingState, gradients: list[Layer], rows: int) -> TrainingState:
        recipe, network, updates = self.recipe, state.network, state.updates + 1
        if not recipe.whole_table:
            return TrainingState(network.stepped(gradients, recipe.rate), state.rows_seen + rows, updates)
        # Adam steps along the running mean of the gradient, in units of its running size.
        means, squares, directions = [], [], []
        for depth, (layer, gradient) in enumerate(zip(network.layers, gradients, strict=True)):
            gradient = Layer(gradient.weights + recipe.decay * layer.weights, gradient.biases)
            old_mean, old_square = (state.means[depth], state.squares[depth]) if state.means else ((0, 0), (0, 0))
            means.append(Layer(*(_blend(ADAM_MEMORY, old, new) for old, new in zip(old_mean, gradient, strict=True))))
            squares.append(
                Layer(*(_blend(ADAM_SQUARE_MEMORY, old, new**2) for old, new in zip(old_square, gradient, strict=True)))
            )
            directions.append(
                Layer(*(_adam_direction(*pair, updates) for pair in zip(means[-1], squares[-1], strict=True)))
            )
        return TrainingState(network.stepped(directions, recipe.rate), state.rows_seen + rows, updates, means, squares)

    def results(self, network: Network) -> tuple[Floats, np.ndarray]:
        """The mean error and the number of rows that are right."""
        with np.errstate(all="ignore"):
            outputs = network.forward(self.inputs)[-1]
            return network.error(outputs, self.wanted), (outputs.argmax(axis=-1) == self.answers).sum(axis=-1)

    def checkpoint(self, state: TrainingState) -> Checkpoint:
        error, correct = self.results(state.network)
        return Checkpoint(state, state.rows_seen / self.rows, float(error), int(correct))

    def run(self, state: TrainingState, until: float | None = None) -> Iterator[Checkpoint]:
        """The checkpoint after each epoch. The last says why it stopped, and always has finite weights."""
        checkpoint, until = self.checkpoint(state), self.most_epochs if until is None else until
        while not checkpoint.stopped:
            state = self.epoch(checkpoint.state)
            if not has_finite_weights(state.network):
                checkpoint = replace(checkpoint, stopped="diverged")
            else:
                checkpoint = self.checkpoint(state)
                reached = checkpoint.correct == self.rows and checkpoint.error <= self.recipe.goal
                checkpoint = replace(
                    checkpoint, stopped="goal" if reached else "budget" if checkpoint.epochs >= until else ""
                )
            yield checkpoint

    def outcome(self, checkpoint: Checkpoint) -> str:
        score = f"{checkpoint.correct} of {self.rows} rows right, mean error {checkpoint.error:.3g}"
        if checkpoint.stopped == "diverged":
            return f"Diverged after epoch {checkpoint.epochs:.0f}; the last finite weights are kept. Lower the rate."
        lead = {"goal": "Reached the goal in", "budget": "Stopped after"}.get(checkpoint.stopped, "After")
        return f"{lead} {checkpoint.epochs:,.0f} epochs: {score}."


def has_finite_weights(network: Network) -> bool:
    """Whether every weight is finite, and small enough to be saved."""
    return all(np.abs(part).max() <= NUMBER_LIMIT for layer in network.layers for part in layer)


def train(controller: NetworkController) -> tuple[NetworkController, Checkpoint]:
    """Train from the seed's first weights until the goal or the budget is reached."""
    trainer = Trainer(controller)
    last = trainer.checkpoint(trainer.start())
    for checkpoint in trainer.run(last.state):
        last = checkpoint
    return controller.with_network(last.state.network), last


def fitting_seeds(controller: NetworkController, seeds: int) -> Iterator[tuple[float, Bools]]:
    """Train seeds 0 to `seeds` - 1 together. Gives the share that is done, and which seeds fit every row."""
    trainer = Trainer(controller, np.arange(seeds))
    state, reached = trainer.start(), np.zeros(seeds, np.bool_)
    for epoch in range(1, trainer.most_epochs + 1):
        state = trainer.epoch(state)
        error, correct = trainer.results(state.network)
        # Trained alone, such a seed would stop here.
        reached |= (correct == trainer.rows) & (error <= trainer.recipe.goal)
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
    """Adam's step. Both running means start at 0, which the divisions make up for."""
    return mean / (1 - ADAM_MEMORY**updates) / (np.sqrt(square / (1 - ADAM_SQUARE_MEMORY**updates)) + 1e-8)
