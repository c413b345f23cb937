"""Whether an expectation holds for a controller, and why."""

import math

import numpy as np

from ..arrays import EPSILON, Ints
from ..declare.words import counted
from ..neuro.controller import Controller
from ..project.controller_expectations import GetsRight, OnController, inputs_text
from .verdicts import Verdict


def mistakes(expectation: OnController, controller: Controller) -> tuple[Ints, Ints]:
    """The rows that the controller gets wrong, and the place of the action that it chooses in each row."""
    chosen = controller.outputs(expectation.inputs_for(controller)).argmax(axis=1)
    wanted = [controller.actions.index(one.action) for one in expectation.table()[1]]
    return np.flatnonzero(chosen != wanted), chosen


def judge_controller(expectation: OnController, controller: Controller) -> Verdict:
    (names, rows), (wrong, chosen) = expectation.table(), mistakes(expectation, controller)
    shown = int(wrong[0]) if len(wrong) else 0
    example = f"For {inputs_text(names, rows[shown].inputs) or 'the lowest inputs'} it chooses "
    example += controller.actions[chosen[shown]] + (f", not {rows[shown].action}." if len(wrong) else ".")
    if not isinstance(expectation, GetsRight):
        return Verdict(expectation, not len(wrong), example)
    right, needed = len(rows) - len(wrong), math.ceil(expectation.min_right * len(rows) - EPSILON)
    reason = f"It gets {right:,} of {counted(len(rows), 'row')} right, and needs {needed:,}."
    return Verdict(expectation, right >= needed, f"{reason} {example}" if len(wrong) else reason)
