"""Placing waypoints and linking them."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ...model.arrays import lengths, segment_distances
from ...model.declare.errors import JsonPath
from ...model.declare.tree import value_at
from ...model.level.navgraphs import WaypointNavigation, link_ends, waypoint_positions
from ...model.picture.camera import Camera
from ...model.picture.colours import ACCENT, CLEAR
from ...model.picture.marks import Dot, Mark, line
from ...model.project import node_edits, waypoint_edits
from ...model.project.door_edits import scripted_doors
from ...model.project.edits import Edit
from ...model.project.waypoint_edits import LINKS, NAVIGATION, NODES
from ...model.world.units import XY
from ...widgets.inputs import Pointer
from ..commands.tasks import Task
from ..state.session import Session
from .base import Tool


def waypoint_at(session: Session, pixel: XY, with_links: bool = True) -> JsonPath:
    placed = session.project.level.navigation
    if not isinstance(placed, WaypointNavigation) or not placed.nodes or "navgraph" not in session.view.overlays:
        return ()
    spots = session.viewport.camera.to_pixels(waypoint_positions(placed))
    if (node := session.viewport.nearest_seen(placed.nodes, lengths(spots - pixel), 7)) is not None:
        return (*NODES, node)
    ends = spots[link_ends(placed)]
    away = segment_distances(np.array(pixel), ends[:, 0], ends[:, 1])
    starts = [placed.nodes[start] for start in link_ends(placed)[away <= 4, 0].tolist()] if with_links else []
    link = session.viewport.nearest_seen(starts, away[away <= 4], 4) if starts else None
    return () if link is None else (*LINKS, int(np.flatnonzero(away <= 4)[link]))


def waypoint_marks(session: Session, path: JsonPath, camera: Camera) -> Iterator[Mark]:
    """A waypoint gets a ring, and a link gets a stroke."""
    if path[:-1] == NODES:
        yield Dot(tuple(camera.to_pixels(value_at(session.project, path).xy).tolist()), 8, CLEAR, ACCENT, 2)
    elif path[:-1] == LINKS:
        placed = waypoint_edits.placed_in(session.project)
        yield line(camera.to_pixels(waypoint_positions(placed)[link_ends(placed)[int(path[-1])]]), ACCENT, 3)


def generate_waypoints(session: Session, spacing: float | None) -> None:
    # Ways lead through the doors that the script may open, and are cut while those are shut.
    level = session.project.level.with_doors(dict.fromkeys(scripted_doors(session.project), True))

    def work() -> WaypointNavigation:
        from ...model.level.navigation import waypoint_placement  # numba takes a while to import.

        return waypoint_placement.placed_waypoints(level, spacing or waypoint_placement.usual_spacing(level))

    use = partial(session.change, "Generate waypoints", NAVIGATION)
    session.dialogs.open(Task(session, "Generating waypoints…", "No waypoints were generated", work, use))


class WaypointTool(Tool):
    title, key = "Waypoint", "Y"
    hint = "Click to place a waypoint. Drag from one to another, or to bare floor, to link them; with Shift, one way."

    _from: JsonPath = ()
    _cursor: XY = (0, 0)

    def hover(self, event: Pointer) -> None:
        self._cursor = event.at

    drag = hover

    def press(self, event: Pointer) -> None:
        session, project, self._cursor = self.session, self.session.project, event.at
        if "navgraph" not in session.view.overlays:
            session.view.toggle_overlay("navgraph")
        if not isinstance(project.level.navigation, WaypointNavigation):
            self._offer_waypoints()
            return
        if not (path := waypoint_at(session, event.at)):
            project, path = waypoint_edits.add_waypoint(project, self.position(event))
        session.apply("Place waypoints", Edit(project, path))
        self._from = path if path[:-1] == NODES else ()

    def _offer_waypoints(self) -> None:
        session, old = self.session, self.session.project.level.navigation
        waypoints = node_edits.fresh(WaypointNavigation, session.project, (), old)
        empty = partial(session.change, "Change navgraph", NAVIGATION, waypoints)
        answers = [
            ("Generate them", partial(generate_waypoints, session, None)),
            ("Start empty", empty),
            ("Cancel", lambda: None),
        ]
        words = f"A level has one navgraph, so waypoints take the place of its {old.title.lower()} for every query."
        session.dialogs.ask("Switch to waypoints?", words, answers)

    def release(self, event: Pointer) -> None:
        session, first, self._from = self.session, self._from, ()
        project, second = session.project, waypoint_at(session, event.at, with_links=False)
        if not first or not event.dragged or second == first:
            return
        if not second:
            project, second = waypoint_edits.add_waypoint(project, self.position(event))
        session.apply(
            "Place waypoints", Edit(*waypoint_edits.link(project, int(first[-1]), int(second[-1]), event.shift))
        )

    def cancel(self) -> bool:
        was_linking, self._from = bool(self._from), ()
        if was_linking:
            self.session.cancel_gesture()
        return was_linking

    def marks(self, camera: Camera) -> Iterator[Mark]:
        session = self.session
        for path in {session.selection.path, waypoint_at(session, self._cursor, with_links=False)}:
            yield from waypoint_marks(session, path, camera)
        if self._from:
            yield line([camera.to_pixels(value_at(session.project, self._from).xy), np.array(self._cursor)], ACCENT, 2)
