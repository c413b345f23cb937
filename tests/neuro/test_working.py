"""The sums that a student checks on paper are right as written, and end in the true gradient."""

import math
from pathlib import Path

import numpy as np
import pytest
from support.tables import with_table

from navscope.model.neuro.network import Link
from navscope.model.neuro.training import Trainer
from navscope.model.neuro.working import Working

CENTIMETRES = with_table(None, Path(__file__).parents[1] / "fixtures" / "faults" / "centimetres.csv")
CALCULATOR = {"exp": math.exp, "tanh": math.tanh, "ln": math.log, "sqrt": math.sqrt, "sign": np.sign}
SIGNS = str.maketrans({"−": "-", "×": "*", "²": "**2", "^": "**", "√": "sqrt"})


@pytest.fixture(
    params=[
        {"recipe": "book", "hidden": [3]},
        {"recipe": "book", "hidden": [3, 2], "activation": "relu", "penalty": 0.05, "regularisation": "l1", "seed": 2},
        {"recipe": "modern", "hidden": [3, 2], "penalty": 0.05, "noise": 0.1},
        {"recipe": "modern", "hidden": []},
        {"recipe": "book", "hidden": [30], "activation": "tanh"},
    ],
    ids=str,
)
def working(request):
    trainer = Trainer(controller := CENTIMETRES.changed(**request.param))
    network = trainer.start().network
    state = trainer.epoch(trainer.start(network.switched((1, 1)) if len(controller.hidden) == 2 else network))
    return Working(controller, trainer.example(state, 4)[1])


def links(working):
    sizes = [min(size, 4) for size in working.controller.sizes]
    return [
        Link(layer, start, end)
        for layer in range(1, len(sizes))
        for start in (None, *range(sizes[layer - 1]))
        for end in range(sizes[layer])
    ]


def test_each_sum_gives_its_result_on_a_calculator(working):
    sums = {one for link in links(working) for step in working.steps(link) for one in step.sums if one.arithmetic}
    assert len(sums) > 20
    for one in sums:
        # The numbers have four digits, so a sum whose terms cancel is only as exact as those terms.
        slack = 2e-3 if one.name.startswith(("sum", "new")) else 1e-9 if one.name in ("square", "v") else 2e-4
        assert eval(one.arithmetic.translate(SIGNS), CALCULATOR) == pytest.approx(one.result, rel=5e-3, abs=slack), one


def test_the_gradient_is_the_numerical_one_and_the_new_weight_is_what_training_gives(working):
    controller, backprop = working.controller, working.backprop
    network, wanted = backprop.network, np.eye(3)[[controller.actions.index(controller.examples[4].action)]]

    def cost(link, weight):
        moved = network.with_weight(link, weight)
        is_free = link.start is None or network.off & {(link.layer, link.end), (link.layer - 1, link.start)}
        charge = 0 if is_free else weight**2 / 2 if controller.regularisation == "l2" else abs(weight)
        return moved.error(moved.forward(backprop.inputs[None])[-1], wanted) + controller.settings.penalty * charge

    for link in links(working):
        *_, gradient, change = working.steps(link)
        weight = link.of(network.layers)
        numerical = (cost(link, weight + 1e-6) - cost(link, weight - 1e-6)) / 2e-6
        assert gradient.sums[-1].result == pytest.approx(numerical, abs=1e-6), link
        assert change.sums[-1].result == pytest.approx(link.of(backprop.after.network.layers))


def test_the_steps_go_out_one_layer_at_a_time_and_come_back(working):
    last, steps = len(working.controller.sizes) - 1, working.steps(working.telling_link())
    assert [one.forward for one in steps[: last + 1]] == list(range(last + 1))
    assert [one.back for one in steps if one.back is not None] == [*range(last, 0, -1), 1, 0]
