"""A utility controller as a table of small curves: a row for each action and a column for each input."""

from collections.abc import Iterator, Sequence

import numpy as np

from ....model.declare.tree import inserted
from ....model.declare.words import figure
from ....model.neuro.controller import Consideration, Input, UtilityController
from ....model.picture.colours import ACCENT, DIM, GOOD, INK, Colour, shade
from ....model.picture.marks import SMALL, Block, Dot, Mark, line, shortened, text
from ....model.project.edits import Edit
from ....model.world.units import XY, Box
from ....widgets import theme
from ....widgets.controls import note, sketch
from ....widgets.inputs import Pointer
from ....widgets.view import Child
from ...state.session import Session

LEFT, TOP, RIGHT = 80, 20, 84


def utility_table(session: Session, controller: UtilityController, values: Sequence[float], size: XY) -> Child:
    root = ("controllers", str(session.shown.controller), "considerations")
    inputs, actions = (controller.inputs, controller.actions)
    width, height = min((size[0] - LEFT - RIGHT) / len(inputs), 220), min((size[1] - TOP - 24) / len(actions), 110)
    places = {(one.action, one.input): index for index, one in enumerate(controller.considerations)}
    outputs = controller.outputs(np.array([values]))[0]
    reach = max([1, *(abs(one.score.weight) for one in controller.considerations)])
    marks: list[Mark] = [
        text((LEFT + (k + 0.5) * width, 9), shortened(one.name, width, SMALL), align=0.5)
        for k, one in enumerate(inputs)
    ]
    for row, action in enumerate(actions):
        y, wins = TOP + row * height, row == outputs.argmax()
        marks.append(text((0, y + height / 2), shortened(action, LEFT - 6, SMALL), shade(row)))
        total = f"= {figure(float(outputs[row]))}{' wins' * int(wins)}"
        marks.append(text((LEFT + width * len(inputs) + 4, y + height / 2), total, GOOD if wins else DIM))
        for column, source in enumerate(inputs):
            box = (LEFT + column * width, y, LEFT + (column + 1) * width - 4, y + height - 4)
            index = places.get((action, source.name))
            marks.append(
                Block(box[:2], box[2:], theme.CHOSEN if session.selection.path == (*root, index) else theme.FIELD, 4)
            )
            if index is None:
                marks.append(text(((box[0] + box[2]) / 2, (box[1] + box[3]) / 2), "+", theme.MUTED, align=0.5))
            else:
                marks += _curve(controller.considerations[index], source, values[column], reach, box, shade(row))

    def pointed(event: Pointer) -> None:
        column, row = int((event.at[0] - LEFT) // width), int((event.at[1] - TOP) // height)
        if event.kind == "press" and 0 <= column < len(inputs) and 0 <= row < len(actions):
            path = (*root, places.get((actions[row], inputs[column].name), len(controller.considerations)))
            if path[-1] == len(controller.considerations):
                new = Consideration.starter(action=actions[row], input=inputs[column].name)
                session.apply("Add curve", Edit(inserted(session.project, path, new), path))
            session.select(path)

    advice = "An action's output is the sum of its row. Click a cell to add or edit its curve."
    return sketch(size[0], TOP + height * len(actions), marks, pointer=pointed, name="utility table"), note(
        advice, size[0]
    )


def _curve(
    consideration: Consideration, source: Input, value: float, reach: float, box: Box, colour: Colour
) -> Iterator[Mark]:
    (left, top, right, bottom), xs = box, np.append(np.linspace(source.min, source.max, 48), value)
    scores = consideration.at(xs, source)
    low = -reach if scores.min() < 0 else 0
    across = np.interp(xs, (source.min, source.max), (left + 8, right - 8))
    points = np.column_stack([across, np.interp(scores, (low, reach), (bottom - 6, top + 6))])
    yield line(points[:-1], colour, 2)
    yield Dot(tuple(points[-1].tolist()), 3.5, INK, ACCENT)
    yield text(((left + right) / 2, top + 10), figure(float(scores[-1]), 2), DIM, align=0.5)
