"""Learning one more example in a few milliseconds, without forgetting the others."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Floats, Ints
from ..query.chance import uniform
from ..steps import Steps
from .controller import NetworkController
from .network import Layer, Network
from .training import has_finite_weights

MOST_PASSES = 150
LEAD = 0.1  # The taught action must win by this much, so that nearby inputs and other machines' rounding agree.
NEW_SHARE = 0.25  # The new example counts for this much, and all the old ones together for 1.
SAMPLES, SAMPLES_FADE, CHANGES_A_PASS = 48, 0.85, 0.5
MOST_COPIES, MOST_SHAKE, PRODUCTS_A_PASS = 8, 0.9, 2_000_000
FIRST_STEP, LONGEST_STEP, LONGER, SHORTER = 0.2, 0.5, 1.2, 0.5
SAMPLES_KEY, SHAKE_KEY = 4, 5


def learn(controller: NetworkController, inputs: Sequence[float], action: str) -> Steps[Network | None]:
    """A network near the controller's that gives this action, and still gives every example that it had right.

    It also keeps most of its answers elsewhere, which are all that a network without examples has to remember.
    There is none if the passes run out first. It may be paused after each pass.
    """
    network, new, answer = controller.network(), np.array([inputs], np.float64), controller.actions.index(action)
    if network.forward(new)[-1].argmax() == answer:
        return network
    known, answers = _examples_right(controller, new)
    samples = _samples(controller, new)
    rows, sampled = np.vstack([new, known, samples]), 1 + len(known)
    answers = np.concatenate([[answer], answers, network.forward(samples)[-1].argmax(axis=1)])
    wanted = np.eye(len(controller.actions))[answers]
    shares = np.concatenate([[NEW_SHARE], *(np.full(len(part), 1 / max(len(part), 1)) for part in (known, samples))])
    copies = _Copies(network.rescaled(controller.scaling()), len(rows))
    for passes in range(MOST_PASSES):
        values = copies.stack.forward(rows)
        wrong, outputs = values[-1].argmax(axis=-1) != answers, values[-1][:, 0]
        leads = outputs[:, answer] - (outputs - wanted[0]).max(axis=-1) >= LEAD
        changes = np.where(leads & ~wrong[:, :sampled].any(axis=1), wrong.sum(axis=1), np.inf)
        # The longer it takes, the more of the sampled answers may change, and the less they count.
        if changes.min() <= passes * CHANGES_A_PASS:
            learnt = copies.copy(int(changes.argmin()))
            return learnt if has_finite_weights(learnt) else None
        copies.step(values, wanted, shares)
        shares[sampled:] *= SAMPLES_FADE
        yield
    return None


def _examples_right(controller: NetworkController, new: Floats) -> tuple[Floats, Ints]:
    """The wrong ones may contradict these, and so could keep anything from being learnt."""
    inputs, answers = controller.table()
    right = (controller.outputs(inputs).argmax(axis=1) == answers) & (inputs != new).any(axis=1)
    right &= ~controller.held_out()
    return inputs[right], answers[right]


def _samples(controller: NetworkController, new: Floats) -> Floats:
    """Input states that are spread over the inputs' ranges."""
    (low, high), whole = controller.ranges(), np.array([one.whole for one in controller.inputs])
    drawn = uniform(SAMPLES_KEY, np.arange(4 * SAMPLES)[:, None], np.arange(len(low)))
    states = low + drawn * (high - low + whole)
    states = np.where(whole, np.floor(states), states)
    states = states[np.sort(np.unique(states, axis=0, return_index=True)[1])[:SAMPLES]]
    return states[(states != new).any(axis=1)]


class _Copies:
    """The present weights are often a dead end, so ever more shaken copies of them learn side by side.

    They learn by Rprop: each weight has its own step, which grows while its gradient keeps its sign. That needs no
    learning rate, cannot diverge, and moves a saturated cell as readily as any other.
    """

    def __init__(self, network: Network, rows: int) -> None:
        parts = [part for layer in network.layers for part in layer]
        present = np.concatenate([part.ravel() for part in parts])
        count = min(max(PRODUCTS_A_PASS // (rows * len(present)), 1), MOST_COPIES)
        shake = np.linspace(0, MOST_SHAKE, count)[:, None]
        drawn = 2 * uniform(SHAKE_KEY, np.arange(count)[:, None], np.arange(len(present))) - 1
        self._weights = (1 - shake) * present + shake * drawn  # Each copy has a row, and the stack is a view of them.
        self._steps, self._signs = np.full_like(self._weights, FIRST_STEP), np.zeros_like(self._weights)
        pieces = np.split(self._weights, np.cumsum([part.size for part in parts[:-1]]), axis=1)
        views = [piece.reshape(count, *part.shape) for piece, part in zip(pieces, parts, strict=True)]
        self.stack = replace(network, layers=list(map(Layer, views[::2], views[1::2])))
        # This one's deltas are those of cross-entropy, which stay large where a sigmoid output is sure and wrong.
        self._for_deltas = replace(self.stack, softmax=True)

    def copy(self, index: int) -> Network:
        return replace(self.stack, layers=[Layer(one.weights[index], one.biases[index]) for one in self.stack.layers])

    def step(self, values: list[Floats], wanted: Floats, shares: Floats) -> None:
        deltas = [delta * shares[:, None] for delta in self._for_deltas.backward(values, wanted)]
        parts = [part.reshape(len(part), -1) for layer in self.stack.gradients(values, deltas) for part in layer]
        signs = np.sign(np.hstack(parts))
        turns = signs * self._signs
        self._steps = np.minimum(self._steps * np.where(turns > 0, LONGER, np.where(turns, SHORTER, 1)), LONGEST_STEP)
        self._signs = np.where(turns < 0, 0, signs)
        self._weights -= self._signs * self._steps
