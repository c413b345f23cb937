"""Training as a series of unchanging states, so that any of them can be looked at, or gone on from."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats, Ints
from ..declare.errors import InputError
from ..declare.hints import NUMBER_LIMIT
from ..query.chance import uniform
from .controller import NetworkController
from .network import Layer, Network

ADAM_MEMORY, ADAM_SQUARE_MEMORY = 0.9, 0.999
# Any two numbers would do. With these, the default seed is among the nine in ten on which `book` fits the reference.
WEIGHTS_KEY, ORDER_KEY = 3, 1
NOISE_KEY = 5
ADAM_FLOOR = 1e-8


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

    row: int  # This is a place among all the controller's examples.
    inputs: Floats  # These are the example's inputs in their own units, with any noise.
    before: TrainingState
    after: TrainingState
    values: list[Floats]
    deltas: list[Floats]
    changes: list[Layer]

    @property
    def network(self) -> Network:
        return self.before.network


@dataclass(frozen=True)
class Checkpoint:
    """A state of training, and how well it does on the examples."""

    state: TrainingState
    epochs: float
    error: float
    correct: int
    stopped: str = ""  # The last checkpoint says "goal", "budget" or "diverged".
    held_error: float = 0.0
    held_correct: int = 0
    recent_errors: Sequence[float] = ()  # The last checkpoint has the errors of the last fifth of its run.


def first_network(controller: NetworkController, seeds: ArrayLike | None = None) -> Network:
    """The weights before training; for an array of seeds, a stack of networks."""
    recipe, layers = controller.settings, []
    seed = np.asarray(controller.seed if seeds is None else seeds)[..., None, None]
    for depth, (before, after) in enumerate(pairwise(controller.sizes)):
        drawn = 2 * uniform(WEIGHTS_KEY, seed, depth, np.arange(before + 1)[:, None], np.arange(after)) - 1
        spread = math.sqrt(6 / (before + after)) if recipe.glorot else 0.5
        layers.append(Layer(drawn[..., :-1, :] * spread, drawn[..., -1:, :] * (0.0 if recipe.glorot else spread)))
    return Network(layers, recipe.activation, recipe.softmax, controller.scaling(), controller.network().off)


class Trainer:
    """Trains on the examples that are not held out: with the controller's seed, or with an array of seeds at once."""

    def __init__(self, controller: NetworkController, seeds: ArrayLike | None = None) -> None:
        if not controller.examples:
            raise InputError("there are no examples to learn from", ("examples",))
        if (held := controller.held_out()).all():
            raise InputError("every example is held out, so there are none to learn from", ("examples",))
        self.controller, self.recipe = controller, controller.settings
        self.seeds = np.asarray(controller.seed if seeds is None else seeds)
        inputs, answers = controller.table()
        self.inputs, self.answers, self._places = inputs[~held], answers[~held], np.flatnonzero(~held)
        self.held_inputs, self.held_answers = inputs[held], answers[held]
        self.wanted = np.eye(len(controller.actions))[self.answers]
        self.rows, self.held_rows = len(self.answers), len(self.held_answers)

    @property
    def most_epochs(self) -> int:
        return self.recipe.updates if self.recipe.whole_table else math.ceil(self.recipe.updates / self.rows)

    def start(self, network: Network | None = None) -> TrainingState:
        """A state to train on from: that of the given weights, or else of the seed's."""
        network = network or first_network(self.controller, self.seeds)
        return TrainingState(network.rescaled(self.controller.scaling()))

    def _shown(self, state: TrainingState, rows: Ints) -> Floats:
        """The inputs of these rows, with this epoch's noise."""
        if not self.controller.noise:
            return self.inputs[rows]
        lows, highs = self.controller.ranges()
        drawn = uniform(NOISE_KEY, state.rows_seen // self.rows, rows[..., None], np.arange(len(lows)))
        return self.inputs[rows] + (2 * drawn - 1) * self.controller.noise * (highs - lows)

    def _order(self, state: TrainingState) -> np.ndarray:
        """The rows that this epoch has still to show, shuffled by the seed and the epoch."""
        epoch, shown = divmod(state.rows_seen, self.rows)
        return uniform(ORDER_KEY, self.seeds[..., None], epoch, np.arange(self.rows)).argsort(axis=-1)[..., shown:]

    def example(self, state: TrainingState, place: int | None = None) -> tuple[TrainingState, BackpropStep]:
        """Learn from one row alone, in either recipe: the example at `place`, or else the next."""
        if place is not None and place not in self._places:
            raise InputError(f"example {place + 1} is held out, so the network must not learn from it")
        row = int(self._order(state)[0] if place is None else np.searchsorted(self._places, place))
        before, inputs = state.network, self._shown(state, np.array([row]))
        values = before.forward(inputs)
        deltas = before.backward(values, self.wanted[row : row + 1])
        after = self._update(state, before.gradients(values, deltas), 1)
        changes = [
            Layer(*(new - old for new, old in zip(*pair, strict=True)))
            for pair in zip(after.network.layers, before.layers, strict=True)
        ]
        return after, BackpropStep(int(self._places[row]), inputs[0], state, after, values, deltas, changes)

    def epoch(self, state: TrainingState) -> TrainingState:
        with np.errstate(all="ignore"):  # Overflow is found afterwards, and reported as divergence.
            if self.recipe.whole_table:
                gradients = _gradients(state.network, self._shown(state, np.arange(self.rows)), self.wanted)
                return self._update(state, gradients, self.rows - state.rows_seen % self.rows)
            order = np.moveaxis(self._order(state), -1, 0)[..., None]
            rule = self.recipe.rate, self.controller.regularisation, self.recipe.penalty
            network = state.network.after_each(self._shown(state, order), self.wanted[order], *rule)
            return TrainingState(network, state.rows_seen + len(order), state.updates + len(order))

    def _update(self, state: TrainingState, gradients: list[Layer], rows: int) -> TrainingState:
        recipe, network, updates = self.recipe, state.network, state.updates + 1
        pulls = network.pulls(self.controller.regularisation, recipe.penalty)
        gradients = [Layer(one.weights + pull, one.biases) for one, pull in zip(gradients, pulls, strict=True)]
        if not recipe.whole_table:
            return TrainingState(network.stepped(gradients, recipe.rate), state.rows_seen + rows, updates)
        # Adam steps along the running mean of the gradient, in units of its running size.
        means, squares, directions = [], [], []
        for depth, gradient in enumerate(gradients):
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
        return _results(network, self.inputs, self.answers)

    def checkpoint(self, state: TrainingState) -> Checkpoint:
        error, correct = self.results(state.network)
        held = _results(state.network, self.held_inputs, self.held_answers) if self.held_rows else (0, 0)
        return Checkpoint(
            state, state.rows_seen / self.rows, float(error), int(correct), "", float(held[0]), int(held[1])
        )

    def run(self, state: TrainingState, until: float | None = None) -> Iterator[Checkpoint]:
        """The checkpoint after each epoch. The last says why it stopped, and always has finite weights."""
        checkpoint, until = self.checkpoint(state), self.most_epochs if until is None else until
        errors = [checkpoint.error]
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
            errors.append(checkpoint.error)
            yield (
                replace(checkpoint, recent_errors=errors[-len(errors) // 5 - 1 :]) if checkpoint.stopped else checkpoint
            )

    def outcome(self, checkpoint: Checkpoint) -> str:
        score = f"{checkpoint.correct} of {self.rows} rows right, mean error {checkpoint.error:.3g}"
        if self.held_rows:
            score += f"; {checkpoint.held_correct} of {self.held_rows} held-out rows right"
        if checkpoint.stopped == "diverged":
            return f"Diverged after epoch {checkpoint.epochs:.0f}; the last finite weights are kept. Lower the rate."
        lead = {"goal": "Reached the goal in", "budget": "Stopped after"}.get(checkpoint.stopped, "After")
        return f"{lead} {checkpoint.epochs:,.0f} epochs: {score}."


def has_finite_weights(network: Network) -> bool:
    """Whether every weight is finite, and small enough to be saved."""
    with np.errstate(all="ignore"):
        layers = network.rescaled(None).layers
    return all(np.abs(part).max() <= NUMBER_LIMIT for layer in layers for part in layer)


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


def _results(network: Network, inputs: Floats, answers: Ints) -> tuple[Floats, np.ndarray]:
    with np.errstate(all="ignore"):
        outputs = network.forward(inputs)[-1]
        wanted = answers[:, None] == np.arange(outputs.shape[-1])
        return network.error(outputs, wanted * 1.0), (outputs.argmax(axis=-1) == answers).sum(axis=-1)


def _gradients(network: Network, inputs: Floats, wanted: Floats) -> list[Layer]:
    values = network.forward(inputs)
    return network.gradients(values, network.backward(values, wanted))


def _blend(memory: float, old: Floats | float, new: Floats) -> Floats:
    return memory * old + (1 - memory) * new


def _adam_direction(mean: Floats, square: Floats, updates: int) -> Floats:
    """Adam's step. Both running means start at 0, which the divisions make up for."""
    return mean / (1 - ADAM_MEMORY**updates) / (np.sqrt(square / (1 - ADAM_SQUARE_MEMORY**updates)) + ADAM_FLOOR)
