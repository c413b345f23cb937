"""The handles of whatever is selected: where each is, and what dragging it does."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...model.arrays import Floats, headings, lengths, rows
from ...model.declare.errors import JsonPath
from ...model.declare.hints import Number
from ...model.declare.spec import Spec
from ...model.declare.tree import find, replaced, walk
from ...model.declare.words import rounded
from ...model.level import shapes
from ...model.level.level import OffMeshLink, Platform, Shape
from ...model.picture.camera import Camera
from ...model.project.entities import PlacedEntity
from ...model.project.project import Project
from ...model.query.dynamic import FromParam
from ...model.query.guides import Handle, bearing
from ...model.world.units import XY
from ..state.session import Session
from .jumping import link_end_at

MOST_CORNERS = 80
TURN_STEP = 15


@dataclass(frozen=True)
class Grip:
    """`move` gives the project with the grip at a spot; its flag is the Shift key."""

    look: Literal["corner", "midpoint", "turn", "value"]
    at: XY  # This is in pixels.
    label: str
    move: Callable[[XY, bool], Project]
    remove: Callable[[], Project] | None = None
    stem: XY | None = None


def grips(session: Session, camera: Camera, pointer: XY) -> list[Grip]:
    chosen, project, path = session.selection.item, session.project, session.selection.path
    found = list(_value_grips(session, camera))
    if isinstance(chosen, PlacedEntity):
        found += (
            [_facing_grip(project, path, chosen, camera)]
            if session.playback.at_start and session.viewport.can_see(chosen)
            else []
        )
        found += _route_grips(session, path, chosen, camera) if chosen.id not in session.playback.routes else []
    elif isinstance(chosen, OffMeshLink):
        found += _link_grips(session, path, chosen, camera)
    elif isinstance(chosen, Shape) and session.viewport.can_see(chosen):
        found += _shape_grips(project, path, chosen, camera, pointer)
    return found


def _pixel(camera: Camera, xy: Floats | XY) -> XY:
    x, y = camera.to_pixels(xy).tolist()
    return x, y


def _angle(degrees: float, in_steps: bool) -> float:
    return round(degrees / TURN_STEP) * TURN_STEP if in_steps else round(degrees)


def _facing_grip(project: Project, path: JsonPath, entity: PlacedEntity, camera: Camera) -> Grip:
    def turn(spot: XY, shift: bool) -> Project:
        return replaced(project, (*path, "facing"), _angle(bearing(np.subtract(spot, entity.xy)), shift))

    tip = entity.xy + headings(entity.facing) * 36 / camera.scale
    return Grip("turn", _pixel(camera, tip), "Turn", turn, stem=_pixel(camera, entity.xy))


def _link_grips(session: Session, path: JsonPath, link: OffMeshLink, camera: Camera) -> Iterator[Grip]:
    """A ladder's ends lie above one another, so the one on the storey that is shown comes first."""
    project, viewport = session.project, session.viewport
    ends = [("from", link.from_, "Move its start"), ("to", link.to, "Move its end")]
    for key, end, words in sorted(ends, key=lambda one: viewport.showing(one[1])):
        if viewport.can_see(end):
            yield Grip(
                "value",
                _pixel(camera, end[:2]),
                words,
                lambda spot, _, key=key: replaced(project, (*path, key), link_end_at(session, spot)),
            )


def _route_grips(session: Session, path: JsonPath, entity: PlacedEntity, camera: Camera) -> Iterator[Grip]:
    project, viewport = session.project, session.viewport
    if (route := entity.route) is None:
        return
    for place, point in enumerate(route.points[:MOST_CORNERS]):
        if not viewport.can_see(point):
            continue
        points, times = ([*items[:place], *items[place + 1 :]] for items in (route.points, route.times))
        shorter = route.fields() | {"points": points, "times": times} if points else None
        yield Grip(
            "corner",
            _pixel(camera, (point[0], point[1])),
            "Reshape route",
            lambda spot, _, place=place: replaced(
                project, (*path, "route", "points", place), viewport.position_under(spot)
            ),
            lambda shorter=shorter: replaced(project, (*path, "route"), shorter),
        )


def _shape_grips(project: Project, path: JsonPath, shape: Shape, camera: Camera, pointer: XY) -> Iterator[Grip]:
    middle, top = shapes.centre(shape), camera.to_pixels(shape.polygon)[:, 1].min()
    knob = (_pixel(camera, middle)[0], float(top) - 24)
    start = bearing(camera.to_level(knob) - middle)

    def rotate(spot: XY, shift: bool) -> Project:
        return replaced(project, path, shapes.rotated(shape, _angle(bearing(spot - middle, start), shift)))

    yield Grip("turn", knob, "Rotate", rotate, stem=(knob[0], float(top)))
    if isinstance(shape, Platform) and shape.ramp is not None:
        for key, end in shape.ramp.fields().items():
            yield Grip(
                "value",
                _pixel(camera, end[:2]),
                "Move ramp end",
                lambda spot, _, key=key, end=end: replaced(project, (*path, "ramp", key), (*spot, end[2])),
            )
    rings = [rows(ring, 2) for ring in shape.rings]
    away = [lengths(camera.to_pixels(ring) - pointer) for ring in rings]
    reach = np.sort(np.concatenate(away))[:MOST_CORNERS][-1]  # A large outline shows the corners near the pointer.
    for index, ring in enumerate(rings):
        for corner in np.flatnonzero(away[index] <= reach).tolist():
            yield from _corner_grips(project, path, shape, index, ring, corner, camera)


def _corner_grips(
    project: Project, path: JsonPath, shape: Shape, index: int, ring: Floats, corner: int, camera: Camera
) -> Iterator[Grip]:
    def with_ring(new: Floats | None) -> Project:
        return replaced(project, path, shapes.with_ring(shape, index, new))

    here, there = _pixel(camera, ring[corner]), _pixel(camera, ring[(corner + 1) % len(ring)])
    yield Grip(
        "corner",
        here,
        "Reshape",
        lambda spot, shift: with_ring(shapes.with_corner(ring, corner, spot, keep_square=not shift)),
        lambda: with_ring(None if index and len(ring) == 3 else np.delete(ring, corner, axis=0)),
    )
    if math.dist(here, there) > 36:
        midpoint = ((here[0] + there[0]) / 2, (here[1] + there[1]) / 2)
        yield Grip(
            "midpoint", midpoint, "Add corner", lambda spot, _: with_ring(np.insert(ring, corner + 1, spot, axis=0))
        )


def _value_grips(session: Session, camera: Camera) -> Iterator[Grip]:
    """The node on show declares these handles. One on a parameter moves that parameter's default."""
    project, focus, evaluation = session.project, session.heatmap.node, session.results.evaluation
    node = find(project, focus) if focus else None
    if node is None or evaluation is None or evaluation.request.node != focus[4:]:
        return
    hints = {path: hint for path, hint, _ in walk(node)}
    for handle in [guide for guide in evaluation.guides if isinstance(guide, Handle)][:64]:
        stored, hint, path = find(node, handle.path), hints.get(handle.path), (*focus, *handle.path)
        if isinstance(stored, FromParam):
            path = (*focus[:2], "params", stored.param)
        elif isinstance(stored, Spec):
            continue
        if isinstance(hint, Number):

            def move(
                spot: XY, shift: bool, handle: Handle = handle, hint: Number = hint, path: JsonPath = path
            ) -> Project:
                value = float(handle.read(np.array(spot)))
                value = _angle(value, shift) if hint.unit == "°" else rounded(value, 10)
                return replaced(project, path, min(max(value, hint.least), hint.most))

            yield Grip("value", _pixel(camera, handle.at), f"Change {hint.label.lower() or 'size'}", move)
