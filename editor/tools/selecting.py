"""The tools that choose: selecting and moving things, and pinning points."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from ...model.declare.errors import JsonPath
from ...model.declare.tree import find, value_at
from ...model.level import shapes
from ...model.level.level import OffMeshLink, Shape
from ...model.picture.camera import Camera
from ...model.picture.colours import ACCENT, INK, VOID, WARNING, faded
from ...model.picture.contexts import member_marks
from ...model.picture.marks import Block, Dot, Mark, Patch, label, line
from ...model.project import groups
from ...model.project.entities import PlacedEntity
from ...model.project.project import Project
from ...model.world.entities import Context, DestinationsContext, members_of
from ...model.world.units import XY
from ...widgets.inputs import Pointer
from ...widgets.menus import Entry
from ..commands import building, doors, editing
from ..state.session import Session
from .base import Tool
from .handles import Grip, grips
from .hits import REACH_PIXELS, entity_under, pin_point, point_under, thing_at, things_at
from .linking import waypoint_marks

MOST_OUTLINED = 400


class PinTool(Tool):
    title, key, hint = "Why?", "Q", "Click or drag over any point to pin it and see why it wins or loses."

    def press(self, event: Pointer) -> None:
        pin_point(self.session, point_under(self.session, event.at))

    drag = press


class SelectTool(Tool):
    title, key = "Select", "V"
    hint = "Drag things to move them, or the floor to select several. Click a point to ask why. Right-drag pans."

    def __init__(self, session: Session, point_entries: Sequence[Callable[[int], Entry]]) -> None:
        super().__init__(session)
        self._point_entries = point_entries
        self._pointer: XY = (0, 0)
        self._gesture: tuple[str, Callable[[Pointer], Project]] | None = None
        self._box_from: XY | None = None  # This is a spot in the level.
        self._on_click: Callable[[], object] | None = None  # This runs if the press turns out to be no drag.
        self._steering = False  # An entity is being dragged through a simulation, which edits nothing.

    def _grips(self, camera: Camera, pixel: XY) -> list[Grip]:
        return grips(self.session, camera, pixel) if len(self.session.selection.paths) < 2 else []

    def _grip_at(self, pixel: XY) -> Grip | None:
        nearest = min(
            self._grips(self.session.viewport.camera, pixel), key=lambda one: math.dist(one.at, pixel), default=None
        )
        return nearest if nearest and math.dist(nearest.at, pixel) <= REACH_PIXELS else None

    def _group(self) -> list[JsonPath]:
        return [path for path in self.session.selection.paths if groups.is_placed(path)]

    def hover(self, event: Pointer) -> None:
        self._pointer = event.at

    def press(self, event: Pointer) -> None:
        session, self._pointer = self.session, event.at
        if (grip := self._grip_at(event.at)) is not None:
            self._gesture = grip.label, lambda now: grip.move(self.spot(now), now.shift)
        elif (recording := session.shown.recording) and (entity := entity_under(session, event.at)):
            if entity.id in recording.agents:
                session.watch_recorded(entity.id)
        elif not (path := thing_at(session, event.at)):
            self._box_from = tuple(session.viewport.camera.to_level(event.at).tolist())
            self._on_click = partial(self._click_floor, event)
        elif not groups.is_placed(path):
            session.select(path)
        elif path[0] == "entities" and session.shown.project.entities != session.project.entities:
            session.dialogs.say("This is a view. To move entities, press Adopt or Back first.", WARNING)
        else:
            others = [one for one in self._group() if one != path]
            if path in session.selection.paths:
                self._on_click = partial(session.select_group, others if event.shift else [path])
            session.select_group([*others, path] if event.shift or path in session.selection.paths else [path])
            self._steering = path[0] == "entities" and not session.playback.at_start
            self._gesture = None if self._steering else ("Move", self._mover(event))

    def _click_floor(self, event: Pointer) -> None:
        session = self.session
        if session.heatmap.map is not None:
            session.heatmap.map.click(
                session.viewport.position_under(tuple(session.viewport.camera.to_level(event.at).tolist()))
            )
        pin_point(session, point_under(session, event.at))
        if (
            session.selection.path[:1] in (("level",), ("entities",))
            and session.heatmap.pin is None
            and not event.shift
        ):
            session.selection.set(session.heatmap.node)

    def _mover(self, start: Pointer) -> Callable[[Pointer], Project]:
        """It is the first corner of the thing in the hand that snaps."""
        session = self.session
        project, paths, anchor = session.project, session.selection.paths, groups.spots_of(session.selection.item)[0]
        origin = session.viewport.camera.to_level(start.at)

        def move(event: Pointer) -> Project:
            away, base = session.viewport.camera.to_level(event.at) - origin, anchor * self.snaps(event)
            x, y = (self.snapped(base + away, event) - base).tolist()
            along_axis = (x, 0.0) if abs(away[0]) > abs(away[1]) else (0.0, y)
            moved = groups.moved(project, paths, along_axis if event.shift else (x, y))
            return editing.on_floors(session, moved, paths, as_shown=len(paths) == 1)

        return move

    def drag(self, event: Pointer) -> None:
        session, self._pointer, self._on_click = self.session, event.at, None
        if self._steering:
            cut = session.viewport.camera.cut
            session.playback.drag(int(session.selection.path[1]), self.position(event), cut and cut.world)
        elif self._gesture is not None:
            label, move = self._gesture
            session.apply_prepared(label, move(event))

    def release(self, event: Pointer) -> None:
        session, on_click, box_from = self.session, self._on_click, self._box_from
        self._gesture, self._on_click, self._box_from, self._steering = None, None, None, False
        session.playback.end_drag()
        if on_click is not None:
            on_click()
        elif box_from is not None:
            boxed = editing.pickable(
                session, groups.inside(session.project, box_from, tuple(session.viewport.camera.to_level(event.at)))
            )
            session.select_group(list(dict.fromkeys([*(self._group() if event.shift else ()), *boxed])))

    def cancel(self) -> bool:
        was_dragging = self._gesture is not None or self._box_from is not None
        self._gesture = self._box_from = self._on_click = None
        if was_dragging:
            self.session.cancel_gesture()
        return was_dragging

    def right_click(self, event: Pointer) -> None:
        session, grip = self.session, self._grip_at(event.at)
        if grip is not None and (remove := grip.remove) is not None:
            session.dialogs.menu([Entry("Remove this corner", lambda: session.edit("Remove corner", remove()))])
            return
        path, point = thing_at(session, event.at), point_under(session, event.at)
        if path and path not in session.selection.paths:
            session.select(path)
        spot = tuple(session.viewport.camera.to_level(event.at).tolist())
        can_share = bool(path) and building.can_make_behaviour(session)
        offers = [
            (point is not None, Entry("Why this point?", partial(pin_point, session, point))),
            *((point is not None, entry(point or 0)) for entry in self._point_entries),
            (path[:1] == ("entities",), Entry("Make it self", partial(building.toggle_role, session, "agent"))),
            (path[:1] == ("entities",), Entry("Make it the target", partial(building.toggle_role, session, "target"))),
            *((True, entry) for entry in doors.canvas_entries(session, path)),
            (can_share, Entry("Make it a behaviour", partial(building.make_behaviour, session))),
            (groups.is_placed(path), Entry("Copy", partial(editing.copy, session))),
            (groups.is_placed(path), Entry("Duplicate", partial(editing.duplicate, session))),
            (bool(path), Entry("Delete", partial(editing.delete, session))),
            (not path, Entry("Paste here", partial(editing.paste, session, spot, ()))),
            (True, Entry("Frame all", session.viewport.frame)),
        ]
        under = [one for one in things_at(session, event.at) if one != path and groups.is_placed(one)][:8]
        others = [
            Entry(value_at(session.project, one).id, partial(session.select, one), "Select instead") for one in under
        ]
        session.dialogs.menu([*(entry for offered, entry in offers if offered), *others])

    def marks(self, camera: Camera) -> Iterator[Mark]:
        yield from self._outlines(camera)
        if self._box_from is not None and self._on_click is None:
            corners = shapes.box(tuple(camera.to_pixels(self._box_from).tolist()), self._pointer)
            yield Patch(corners.tolist(), faded(ACCENT, 40))
            yield line(corners, ACCENT, 1, closed=True)
        for grip in self._grips(camera, self._pointer):
            yield from _grip_marks(grip, math.dist(grip.at, self._pointer) <= REACH_PIXELS)

    def _outlines(self, camera: Camera) -> Iterator[Mark]:
        session, names = self.session, set()
        for path in session.selection.paths[-MOST_OUTLINED:]:
            match chosen := find(session.project, path):
                case Shape():
                    yield from (line(camera.to_pixels(ring), ACCENT, 2, closed=True) for ring in chosen.rings[:200])
                case OffMeshLink():
                    yield line(camera.to_pixels(groups.spots_of(chosen)), ACCENT, 3)
                case PlacedEntity():
                    names.add(chosen.id)
                case Context():
                    yield from self._members(str(path[1]), isinstance(chosen, DestinationsContext), camera)
                case _:
                    yield from waypoint_marks(session, path, camera)
        yield from (
            member_marks((one for one in session.results.entities if one.id in names), {}, camera) if names else ()
        )

    def _members(self, context: str, at_destinations: bool, camera: Camera) -> Iterator[Mark]:
        results, contexts = self.session.results, self.session.project.contexts
        agent, target = (next((one for one in results.entities if one.id == name), None) for name in results.roles)
        destinations = results.moment.situation.destinations if results.moment and at_destinations else {}
        return member_marks(members_of(context, contexts, results.entities, agent, target), destinations, camera)


def _grip_marks(grip: Grip, is_near: bool) -> Iterator[Mark]:
    (x, y), grown = grip.at, 1.5 * is_near
    if grip.stem is not None:
        yield line([grip.stem, grip.at], faded(ACCENT, 150), 1)
    if grip.look == "corner":
        yield Block((x - 3.5 - grown, y - 3.5 - grown), (x + 3.5 + grown, y + 3.5 + grown), INK, 1)
    else:
        colour, radius = {"midpoint": (ACCENT, 3.5), "turn": (ACCENT, 5.5), "value": (INK, 5.5)}[grip.look]
        yield Dot(grip.at, radius + grown, colour, ACCENT if grip.look == "value" else VOID, 2)
    if is_near:
        yield from label((x + 14, y - 16), grip.label, align=0)
