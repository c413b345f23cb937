"""How training is going: the error and accuracy curves, and the confusion matrix."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..model.arrays import Floats, Ints
from ..model.declare.words import figure
from ..model.neuro.training import Checkpoint, Trainer
from ..model.picture.colours import ACCENT, BAD, DIM, GOOD, INK, PIN, WARNING, Colour, faded, shade
from ..model.picture.marks import SMALL, Block, Mark, line, shortened, text
from ..model.world.units import XY
from . import theme
from .timeline import Axis


def epoch_axis(checkpoints: Sequence[Checkpoint], width: float) -> Axis:
    return Axis(checkpoints[0].epochs, max(checkpoints[-1].epochs, checkpoints[0].epochs + 1), 38, width - 40)


def curves(
    checkpoints: Sequence[Checkpoint], shown: Checkpoint, trainer: Trainer, size: XY, hint: str = "drag to go back"
) -> Iterator[Mark]:
    """The held-out rows have dashed curves in colours of their own."""
    rows, held = trainer.rows, trainer.held_rows
    axis, top, bottom = epoch_axis(checkpoints, size[0]), 40 if held else 22, size[1] - 22
    places = np.unique(np.linspace(0, len(checkpoints) - 1, int(size[0])).astype(int))
    epochs, errors, correct, held_errors, held_correct = np.nan_to_num(
        [
            (one.epochs, one.error, one.correct, one.held_error, one.held_correct)
            for one in (checkpoints[k] for k in places)
        ]
    ).T
    most = max(errors.max(), held_errors.max(), 1e-9)
    yield Block((axis.left - 4, top - 4), (axis.right + 4, bottom + 4), theme.FIELD, 4)
    yield text((0, 8), f"mean error {figure(shown.error)}", WARNING)
    yield text((size[0] - 3, 8), f"{shown.correct} of {rows} right ({shown.correct / rows:.0%})", GOOD, align=1)
    for share in (0, 0.5, 1) if len(checkpoints) > 1 else ():
        y = bottom - share * (bottom - top)
        yield line([(axis.left, y), (axis.right, y)], faded(DIM, 36), 1)
        yield text((axis.left - 7, y + 2), f"{share * most:.{2 if most < 10 else 0}f}", DIM, align=1)
        yield text((axis.right + 7, y + 2), f"{share:.0%}", DIM)

    def points(shares: Floats) -> Floats:
        return np.column_stack([axis.x(epochs), bottom - shares.clip(0, 1) * (bottom - top)])

    yield line(points(correct / rows), GOOD, 2)
    yield line(points(errors / most), WARNING, 2)
    if held:
        yield text((0, 25), f"held out {figure(shown.held_error)}", PIN)
        yield text(
            (size[0] - 3, 25),
            f"{shown.held_correct} of {held} right ({shown.held_correct / held:.0%})",
            ACCENT,
            align=1,
        )
        yield from _dashed(points(held_correct / held), ACCENT)
        yield from _dashed(points(held_errors / most), PIN)
    if len(checkpoints) == 1:
        yield text((size[0] / 2, (top + bottom) / 2), "Press Train to see the curves.", DIM, align=0.5)
    x = float(axis.x(shown.epochs))
    yield line([(x, top - 4), (x, bottom + 4)], INK)
    yield text((0, size[1] - 9), f"epoch {round(shown.epochs, 2):,g}", INK)
    yield text((size[0] - 3, size[1] - 9), hint if len(checkpoints) > 1 else "", DIM, align=1)


def _dashed(points: Floats, colour: Colour) -> Iterator[Mark]:
    along = np.concatenate([[0], np.hypot(*np.diff(points, axis=0).T).cumsum()])
    starts = np.arange(0, along[-1], max(9, along[-1] / 150))  # A jagged curve gets longer dashes, not more.
    stops = starts[:, None] + np.linspace(0, 0.62, 4) * (starts[1] if len(starts) > 1 else 9)
    for dash in np.stack([np.interp(stops, along, points[:, k]) for k in (0, 1)], axis=-1):
        yield line(dash, colour, 2)


def confusion(actions: Sequence[str], wanted: Ints, answered: Ints, size: XY, title: str = "") -> Iterator[Mark]:
    """Rows are what the examples say, and columns what the network answers."""
    count, left, top = min(len(actions), 12), 62, 34
    counts = np.bincount(wanted * len(actions) + answered, minlength=len(actions) ** 2).reshape(len(actions), -1)
    across, down = (size[0] - left) / count, min((size[1] - top) / count, 24)
    yield text((0, 8), title, PIN if title == "held out" else INK)
    yield text((0, 24), "should", DIM)
    yield text(((left + size[0]) / 2, 8), "it answers", DIM, align=0.5)
    for row in range(count):
        y = top + row * down
        yield text((left + (row + 0.5) * across, 24), shortened(actions[row], across - 2, SMALL), shade(row), align=0.5)
        yield text((0, y + down / 2), shortened(actions[row], left - 4, SMALL), shade(row))
        for column, found in enumerate(counts[row, :count].tolist()):
            tint = faded(GOOD if row == column else BAD, int(50 + 110 * found / counts.max())) if found else theme.FIELD
            yield Block((left + column * across, y), (left + (column + 1) * across - 2, y + down - 2), tint, 2)
            if found:
                yield text((left + (column + 0.5) * across, y + down / 2 - 1), str(found), align=0.5)
