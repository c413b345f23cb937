"""An expectation on the canvas: its region or its two spots, and the points that its verdict speaks of."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Floats, rows
from ..declare.words import amount
from ..project.expectations import Does, Expectation, IsIn, Outside, Prefers, Settles, WithRegion
from ..tuning.verdicts import Verdict
from . import colours
from .camera import Camera
from .colours import Colour
from .cut_marks import as_shown
from .cuts import Showing
from .label_placer import LabelPlacer
from .marks import Dot, Mark, cross, line


def verdict_style(verdict: Verdict | None) -> tuple[str, Colour]:
    """A sign and a colour for a verdict, so that colour is not the only cue."""
    return ("…", colours.DIM) if verdict is None else ("✓", colours.GOOD) if verdict.passed else ("×", colours.BAD)


def spots_of(expectation: Expectation) -> Floats:
    if isinstance(expectation, WithRegion):
        return rows(getattr(expectation, expectation.kind), 2)
    return rows([expectation.prefer[:2], expectation.over[:2]] if isinstance(expectation, Prefers) else [], 2)


def expectation_marks(
    expectation: Expectation, verdict: Verdict | None, camera: Camera, placer: LabelPlacer, in_detail: bool
) -> Iterator[Mark]:
    """They are as faint as the storey that the expectation is about, and hidden with it."""
    spots = spots_of(expectation)
    if isinstance(expectation, Prefers):
        spots = camera.placed([expectation.prefer, expectation.over])
    elif isinstance(expectation, WithRegion) and expectation.floor is not None:
        spots = np.column_stack([spots, np.full(len(spots), expectation.floor)])
    showing = min(camera.showing(spots).tolist(), default=Showing.SHOWN)
    if showing != Showing.ABOVE:
        yield from as_shown(_marks(expectation, verdict, camera.to_pixels(spots), camera, placer, in_detail), showing)


def _marks(
    expectation: Expectation,
    verdict: Verdict | None,
    pixels: Floats,
    camera: Camera,
    placer: LabelPlacer,
    in_detail: bool,
) -> Iterator[Mark]:
    sign, colour = verdict_style(verdict)
    if not len(pixels):
        yield from _agent_marks(expectation, verdict, camera, placer) if verdict else ()
        return
    is_region, width = isinstance(expectation, WithRegion), 3 if in_detail else 2
    yield line(pixels, colours.VOID, width + 3, closed=is_region)
    yield line(pixels, colour, width, closed=is_region)
    if is_region:
        wish = "never here" if isinstance(expectation, Outside) else "go here"
        if isinstance(expectation, IsIn):
            wish = f"{expectation.agent} here at {amount(expectation.time, 's')}"
        (left, top), (right, bottom) = pixels.min(axis=0).tolist(), pixels.max(axis=0).tolist()
        around = [((left + right) / 2, y) for y in (top - 12, bottom + 12, top - 30, bottom + 30)]
        yield from placer.label(f"{sign} {wish}", around, colour)
    else:
        for (x, y), words, fill in zip(
            pixels.tolist(), (f"{sign} better", "worse"), (colour, colours.VOID), strict=True
        ):
            yield Dot((x, y), 6, fill, colour, 2)
            yield from placer.label(words, [(x, y - 18), (x, y + 18)], colour)
    if verdict is not None and in_detail and not verdict.passed:
        for spot in camera.to_pixels(verdict.unwanted[camera.keeps(verdict.unwanted)][:40]).tolist():
            yield from cross(spot, 6, colours.BAD, 3)


def _agent_marks(expectation: Expectation, verdict: Verdict, camera: Camera, placer: LabelPlacer) -> Iterator[Mark]:
    """Rings show where an agent does what is expected, or does not. The first has the words."""
    if not isinstance(expectation, Does | Settles):
        return
    sign, colour = verdict_style(verdict)
    if isinstance(expectation, Does):
        wish = f"{expectation.does} at {amount(expectation.time, 's')}"
    else:
        wish = f"settled by {amount(expectation.settles_by, 's')}"
    spots = camera.to_pixels((verdict.wanted if verdict.passed else verdict.unwanted)[:40]).tolist()
    for x, y in spots:
        yield Dot((x, y), 21, colours.CLEAR, colours.VOID, 5)
        yield Dot((x, y), 21, colours.CLEAR, colour, 2.5)
    for x, y in spots[:1]:
        yield from placer.label(f"{sign} {wish}", [(x, y + 34), (x, y - 34), (x, y + 54)], colour)
