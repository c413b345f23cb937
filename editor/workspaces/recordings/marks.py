"""What a recording adds to the canvas: the old and the new pick, the ground that is known, and disagreements."""

from collections.abc import Iterator, Sequence

import numpy as np

from ....model.arrays import Floats
from ....model.picture import colours
from ....model.picture.camera import Camera
from ....model.picture.colours import Colour, faded
from ....model.picture.label_placer import LabelPlacer
from ....model.picture.marks import Block, Dot, Mark, cross, line
from ....model.picture.movement import change_marks
from ....model.replay.decided import differ
from ....model.replay.disagreements import KINDS, Difference
from ....model.replay.ground import BLOCKED, UNKNOWN, Ground
from ...state.session import Session

MOST_RAYS, MOST_SPOTS = 24, 400


def what_if_marks(session: Session, camera: Camera, placer: LabelPlacer) -> Iterator[Mark]:
    moment, recorded, evaluation = session.results.moment, session.results.recorded, session.results.evaluation
    if moment is None or recorded is None:
        return
    if moment.move and session.view.workspace != "queries":  # Its rings are drawn after these labels.
        placer.keep_clear((camera.to_pixels(one).tolist() for one in (moment.move.old, moment.move.new) if one), 16)
    asked = evaluation and evaluation.request.moment is moment and recorded.queries.get(evaluation.request.query or "")
    if evaluation and asked and evaluation.result and isinstance(was := asked.was, list):
        now = [one.position for one in evaluation.result.picked]
        if differ(was, now):
            ends = {"the game's pick": next(iter(was), None), "": next(iter(now), None)}
            yield from change_marks(ends, colours.PIN, camera, placer)
    selected, state = recorded.latest.get("selector"), moment.selector_state
    if selected and state and state.decision and session.view.workspace != "queries":
        old, new = (moment.entity(name) for name in (str(selected.was or ""), state.decision.target))
        if old is not new:
            ends = {"the game's target": old and old.position, "new target": new and new.position}
            yield from change_marks(ends, colours.PIN, camera, placer)


def ground_marks(ground: Ground, camera: Camera) -> list[Mark]:
    marks: list[Mark] = []
    for state, colour in (UNKNOWN, faded(colours.VOID, 190)), (BLOCKED, faded(colours.WALL, 170)):
        corners = camera.to_pixels(ground.boxes(state).reshape(-1, 2)).round().reshape(-1, 2, 2)
        low, high = corners.min(axis=1), corners.max(axis=1)
        shown = ((high > 0) & (low < (camera.width, camera.height))).all(axis=1)
        marks += [
            Block(tuple(a), tuple(b), colour) for a, b in zip(low[shown].tolist(), high[shown].tolist(), strict=True)
        ]
    return marks


def spot_marks(spots: Floats, colour: Colour, camera: Camera) -> Iterator[Mark]:
    pixels = camera.to_pixels(spots[camera.keeps(spots)])
    pixels = pixels[camera.shows(pixels)]
    return (Dot((x, y), 3, colour, colours.VOID, 1) for x, y in pixels[:: len(pixels) // MOST_SPOTS + 1].tolist())


def difference_marks(found: Sequence[Difference], camera: Camera, placer: LabelPlacer) -> Iterator[Mark]:
    """Each kind is named once."""
    named = set()
    for kind, points, start in found[:20]:
        ends = camera.to_pixels(points[:: len(points) // MOST_RAYS + 1]).tolist()
        for end in ends:
            if start is not None and kind in ("seen", "blocked"):
                yield line([camera.to_pixels(start).tolist(), end], faded(colours.BAD, 150), 1)
            yield from cross(end, 4, colours.BAD, 2)
        if kind not in named:
            x, y = np.mean(ends, axis=0).tolist()
            yield from placer.label(KINDS[kind][0], [(x, y - 24), (x, y + 24), (x, y - 48)], colours.BAD, needed=True)
        named.add(kind)
