"""Teach the reference network each action that it does not give, in each of its 48 input states."""

import itertools

import numpy as np
from benchmarks.timing import timed

from navscope.model import Runtime, Scene
from navscope.model.neuro.reference import reference_network
from navscope.model.neuro.training import train
from navscope.model.rules.rules import Config
from navscope.model.rules.text import to_data
from navscope.projects import examples

STATES = np.array(list(itertools.product(range(3), range(2), range(2), range(4))), float)
BUDGET = 0.002


def corrections(controller):
    for state, given in zip(STATES, controller.outputs(STATES).argmax(axis=1), strict=True):
        for action in np.delete(controller.actions, given).tolist():
            yield dict(zip(controller.input_names, state, strict=True)), action


def lesson(controller, scene, inputs, action, budget=None):
    """The milliseconds of the call, whether it was learnt, and how many other rows of the reference table are lost."""
    ai, learnt = Runtime(to_data(Config.parse({"controllers": {"brain": controller}})), scene), []
    spent = timed(lambda: learnt.append(ai.teach("brain", inputs, action, budget=budget))).cpu
    rows = [(dict(zip(inputs, one.inputs, strict=True)), one.action) for one in reference_network().examples]
    return spent, learnt[0], sum(ai.decide("brain", inputs=row) != wanted for row, wanted in rows if row != inputs)


def main():
    """one correction of the reference network, in every state and to every other action"""
    scene = Scene.load(examples()["arena"])
    networks = {recipe: train(reference_network().changed(recipe=recipe))[0] for recipe in ("modern", "book")}
    networks["modern without its examples"] = networks["modern"].changed(examples=[])
    for name, controller in networks.items():
        spent, learnt, lost = np.array([lesson(controller, scene, *one) for one in corrections(controller)]).T
        times = "median {:.1f} ms, 90% within {:.1f}, longest {:.1f}".format(*np.percentile(spent, [50, 90, 100]))
        print(f"  {name}: {learnt.sum():.0f} of {len(learnt)} learnt; {lost.mean():.1f} rows lost on average; {times}")
    spent = [lesson(networks["modern"], scene, *one, BUDGET)[0] for one in corrections(networks["modern"])]
    print(f"  modern with a budget of {BUDGET * 1000:g} ms: median {np.median(spent):.1f} ms, longest {max(spent):.1f}")
