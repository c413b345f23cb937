"""Saving a query's stages, a simulation or a training run as an animated GIF."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from ...model import overwriting
from ...model.declare.errors import InputError
from ...model.declare.files import write_atomically
from ...model.declare.words import figure
from ...model.neuro.training import Checkpoint, Trainer
from ...model.picture.colours import GOOD
from ...model.picture.films import CAPTION_ROW, WIDTH, caption_marks, simulation_film, stages_film
from ...model.picture.gif import Film, gif_of
from ...model.picture.marks import Mark
from ...model.picture.pillow_marks import draw_marks
from ...widgets import theme
from ...widgets.learning_charts import confusion, curves
from ...widgets.network_diagram import Diagram
from ..engine import Engine
from ..neuro.training import Training
from ..session import Session
from ..tasks import Progress, Task
from .picking import file_name, output_of, pick_target, stem_of

TRAINING_FRAMES, TRAINING_SECONDS = 60, 0.2

# Left, top, right and bottom in a frame of training.
_HEIGHT = 480
_NETWORK = (10, CAPTION_ROW + 6, 590, _HEIGHT - 10)
_CURVES = (610, CAPTION_ROW + 6, WIDTH - 14, 310)
_CONFUSION = (610, 324, WIDTH - 14, _HEIGHT - 10)


def save_stages(session: Session, engine: Engine) -> None:
    if session.evaluation is None:
        raise InputError("the level is not ready yet; try again in a moment")
    film = stages_film(engine.shot(session.evaluation))
    _save(session, "Save the stages", f"{session.evaluation.request.query} stages", film)


def save_simulation(session: Session, engine: Engine) -> None:
    if engine.starting is not None:
        raise InputError("the level is not ready yet; try again in a moment")
    by_action = session.workspace != "queries" and session.heatmap_with_targets
    query = session.query if by_action or session.workspace == "queries" else None
    project = session.scenario
    film = simulation_film(project, session.agent, query, by_action, session.overlays)
    _save(session, "Save the simulation", f"{stem_of(session)} simulation", film)


def save_training(session: Session, training: Training) -> None:
    training.sync()
    if training.trainer is None:
        raise InputError("there is no network with examples to train; add one with + beside Controllers")
    if len(training.checkpoints) < 2:
        raise InputError("there is no training to show yet; under Network, press Reset and then Train")
    film = training_film(str(session.controller), training.trainer, list(training.checkpoints))
    _save(session, "Save the training", f"{session.controller} training", film)


def _save(session: Session, title: str, name: str, film: Film) -> None:
    def use(path: Path) -> None:
        progress = Progress()

        def write(data: bytes) -> None:
            write_atomically(path, data)
            session.say(f"Wrote {path}", GOOD)

        failure = f"{path.name} was not written"
        session.dialog = Task(session, "Drawing the film…", failure, lambda: gif_of(film, progress), write, progress)

    pick_target(session, title, f"{file_name(name) or 'film'}.gif", output_of(session, overwriting.anything).loss, use)


def training_film(name: str, trainer: Trainer, checkpoints: Sequence[Checkpoint]) -> Film:
    """The network on one example, beside the curves. The first epochs get most frames, as most happens in them."""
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
        charts = curves(checkpoints, checkpoint, trainer.rows, _size(_CURVES), hint="")
        _draw_in(frame, (0, 0, WIDTH, CAPTION_ROW), caption_marks(caption, f"epoch {round(checkpoint.epochs, 2):,g}"))
        _draw_in(frame, _NETWORK, diagram.marks())
        _draw_in(frame, _CURVES, charts)
        _draw_in(frame, _CONFUSION, confusion(controller.actions, trainer.answers, answered, _size(_CONFUSION)))
        return frame

    return Film(count, draw, TRAINING_SECONDS)


def _most_improved(trainer: Trainer, checkpoints: Sequence[Checkpoint]) -> int:
    """The example whose right answer gains most over the run."""
    before, after = (one.state.network.forward(trainer.inputs)[-1] for one in (checkpoints[0], checkpoints[-1]))
    return int(((after - before) * trainer.wanted).sum(axis=1).argmax())


def _size(box: tuple[int, int, int, int]) -> tuple[int, int]:
    return box[2] - box[0], box[3] - box[1]


def _draw_in(frame: Image.Image, box: tuple[int, int, int, int], marks: Iterable[Mark]) -> None:
    part = frame.crop(box)
    draw_marks(part, marks)
    frame.paste(part, box[:2])
