"""A training run as an animated GIF."""

from collections.abc import Iterable, Sequence

import numpy as np
from PIL import Image

from ....model.declare.errors import InputError
from ....model.declare.words import figure
from ....model.neuro.training import Checkpoint, Trainer
from ....model.picture.films import CAPTION_ROW, WIDTH, caption_marks
from ....model.picture.gif import Film
from ....model.picture.marks import Mark
from ....model.picture.pillow_marks import draw_marks
from ....widgets import theme
from ....widgets.learning_charts import confusion, curves
from ....widgets.network_diagram import Diagram
from ...files.films import save_film
from ...state.session import Session
from .training import Training

# Each box is the left, top, right and bottom of a part of the frame.
_HEIGHT = 480
_NETWORK = (10, CAPTION_ROW + 6, 590, _HEIGHT - 10)
_CURVES = (610, CAPTION_ROW + 6, WIDTH - 14, 310)
_CONFUSION = (610, 324, WIDTH - 14, _HEIGHT - 10)
TRAINING_FRAMES, TRAINING_SECONDS = 60, 0.2


def save_training(session: Session, training: Training) -> None:
    training.sync()
    if training.trainer is None:
        raise InputError("there is no network with examples to train; add one with + beside Controllers")
    if len(training.checkpoints) < 2:
        raise InputError("there is no training to show yet; under Network, press Reset and then Train")
    film = training_film(str(session.shown.controller), training.trainer, list(training.checkpoints))
    save_film(session, "Save the training", f"{session.shown.controller} training", film)


def training_film(name: str, trainer: Trainer, checkpoints: Sequence[Checkpoint]) -> Film:
    """The first epochs get most of the frames, since most of the learning happens in them."""
    controller, count = trainer.controller, min(len(checkpoints), TRAINING_FRAMES)
    places = np.arange(count) + (np.linspace(0, 1, count) ** 3 * (len(checkpoints) - count)).round().astype(int)
    row = _most_improved(trainer, checkpoints)
    inputs = ", ".join(
        f"{one} {figure(value)}" for one, value in zip(controller.input_names, trainer.inputs[row], strict=True)
    )
    wanted = int(trainer.answers[row])
    caption = f"{name} learns  ·  with {inputs}, it should {controller.actions[wanted]}"

    def draw(index: int) -> Image.Image:
        checkpoint = checkpoints[places[index]]
        network, frame = checkpoint.state.network, Image.new("RGB", (WIDTH, _HEIGHT), theme.PANEL[:3])
        values, answered = network.forward(trainer.inputs[[row]]), network.forward(trainer.inputs)[-1].argmax(axis=1)
        diagram = Diagram(network, values, controller.input_names, controller.actions, _size(_NETWORK), wanted=wanted)
        charts = curves(checkpoints, checkpoint, trainer, _size(_CURVES), hint="")
        _draw_in(frame, (0, 0, WIDTH, CAPTION_ROW), caption_marks(caption, f"epoch {round(checkpoint.epochs, 2):,g}"))
        _draw_in(frame, _NETWORK, diagram.marks())
        _draw_in(frame, _CURVES, charts)
        _draw_in(frame, _CONFUSION, confusion(controller.actions, trainer.answers, answered, _size(_CONFUSION)))
        return frame

    return Film(count, draw, TRAINING_SECONDS)


def _most_improved(trainer: Trainer, checkpoints: Sequence[Checkpoint]) -> int:
    """Find the example whose right answer gains most over the run."""
    before, after = (one.state.network.forward(trainer.inputs)[-1] for one in (checkpoints[0], checkpoints[-1]))
    return int(((after - before) * trainer.wanted).sum(axis=1).argmax())


def _size(box: tuple[int, int, int, int]) -> tuple[int, int]:
    return box[2] - box[0], box[3] - box[1]


def _draw_in(frame: Image.Image, box: tuple[int, int, int, int], marks: Iterable[Mark]) -> None:
    part = frame.crop(box)
    draw_marks(part, marks)
    frame.paste(part, box[:2])
