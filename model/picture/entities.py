"""Entities on the canvas, with their names placed clear of each other."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ..arrays import headings, lengths
from ..project.project import Project
from ..query.situation import Situation
from . import colours
from .camera import Camera
from .cut_marks import as_shown, whereabouts
from .cuts import Showing
from .label_placer import LabelPlacer
from .marks import SMALL, Dot, Mark, Patch, line, shortened, text_width

ENTITY_RADIUS = 8
_MOST_AVOIDED = 60
_NOSE = ((4, 6), (17, 0), (4, -6))


class EntityMarks(NamedTuple):
    marks: list[Mark]
    placer: LabelPlacer


def entity_marks(
    project: Project,
    camera: Camera,
    now: Situation | None = None,
    remarks: Mapping[str, str] | None = None,
    most_names: int = 25,
    colour_of: Mapping[str, colours.Colour] | None = None,
) -> EntityMarks:
    """The entities as they start, or as they are `now` in a simulation."""
    entities, colour_of = (now or project).entities, colour_of or colours.entity_colours(project.entities)
    in_role = {
        "self": (now.agent and now.agent.id) if now else project.preview.agent,
        "target": (now.target and now.target.id) if now else project.preview.target,
    }
    positions = camera.placed([entity.position for entity in entities])
    spots, showing = camera.to_pixels(positions), camera.showing(positions)
    shown = np.flatnonzero(camera.shows(spots, 40) & (showing != Showing.ABOVE))
    placer = LabelPlacer()
    placer.keep_clear(spots[shown[:_MOST_AVOIDED]].tolist(), ENTITY_RADIUS)
    shown = shown[np.argsort([entities[index].id not in in_role.values() for index in shown.tolist()], kind="stable")]
    drawn: list[list[Mark]] = []
    aheads = headings([entities[index].facing for index in shown.tolist()]) @ camera.matrix[:2, :2].T
    aheads /= lengths(aheads)[:, None]
    for index, (x, y), (u, v) in zip(shown.tolist(), spots[shown].tolist(), aheads.tolist(), strict=True):
        entity, colour = entities[index], colour_of.get(entities[index].id, colours.DIM)
        marks: list[Mark] = [
            Patch([[x + ahead * u + aside * v, y + ahead * v - aside * u] for ahead, aside in _NOSE], colours.INK),
            Dot((x, y), ENTITY_RADIUS + 1.5, colours.VOID),
            Dot((x, y), ENTITY_RADIUS - 0.5, colour, colours.INK),
        ]
        if camera.in_3d:
            head = (x, y + float(camera.matrix[1, 2]) * entity.eye_height)
            marks += [line([(x, y), head], colours.VOID, 6), line([(x, y), head], colour, 3.5)]
            marks.append(Dot(head, 4, colour, colours.VOID))
        roles = [role for role, name in in_role.items() if name == entity.id]
        if roles or len(shown) <= most_names:
            remark = (remarks or {}).get(entity.id, f" ({', '.join(roles)})" if roles else "")
            name = shortened(entity.id, 140, SMALL) + remark + whereabouts(positions[index], camera)[:2]
            way, half = -1 if v > 0.5 and not camera.in_3d else 1, text_width(name) / 2
            around = [(x, y + 22 * way), (x, y - 22 * way), (x - half - 18, y), (x + half + 22, y), (x, y + 40 * way)]
            marks += placer.label(name, around, colour, needed=bool(remark))
        drawn.append(list(as_shown(marks, int(showing[index]))))
    # Self and the target choose first, and lie on top.
    return EntityMarks([mark for marks in reversed(drawn) for mark in marks], placer)
