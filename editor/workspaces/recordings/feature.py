"""What a recording adds to every workspace."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import numpy as np

from ....model.arrays import lengths
from ....model.declare.errors import InputError
from ....model.picture.camera import Camera
from ....model.picture.colours import BAD, PIN, WARNING
from ....model.picture.label_placer import LabelPlacer
from ....model.picture.layers import Group, Layer, Look
from ....model.picture.marks import Mark
from ....model.replay.disagreements import Difference, differences
from ....model.replay.survey import CELL
from ....model.replay.words import change_text
from ....model.world.units import Position
from ....widgets.timeline import Marker, MarkerRow
from ...commands.action import Action
from ...files import recordings
from ...panels.tabs import Tab
from ...panels.workspace import Feature, StatusButton, Strip, Workbench
from ...state.heatmap import Map
from ...state.recording_view import RecordingView
from . import marks, stepping
from .analysis import Analysis
from .example_game import ExampleGame
from .lists import LEVEL, TAB, Lists
from .strip import HEIGHT, RecordingStrip, follow


class Recordings(Feature):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.analysis, self.game = Analysis(self.session), ExampleGame(self.session)
        self.lists = Lists(self.session, self.analysis)
        self._strip = RecordingStrip(self.session, self.analysis, self.lists)
        self._mapped: object = None
        self._followed: object = None
        self._ground: tuple[object, list[Mark]] = (None, [])
        self._differences: tuple[object, list[Difference]] = (None, [])
        bench.canvas.marks[:0] = [self._ground_marks, self._marks]  # The labels of other features keep clear of these.
        bench.timeline.rows += [self._finding_row, self._change_row]

    @property
    def _view(self) -> RecordingView | None:
        """The recording that is open, unless something else is on show."""
        shown = self.session.shown
        return shown.opened if shown.recording is shown.opened else None

    @property
    def busy(self) -> bool:
        return self.analysis.busy

    def collect(self) -> bool:
        return self.analysis.collect() | self.game.collect() | self._follow_the_query() | self._map_the_time()

    def _follow_the_query(self) -> bool:
        """The query on show is the one that the agent goes by, unless the designer is at work on another."""
        session, moment = self.session, self.session.results.moment
        if not self._view or moment is None or moment is self._followed:
            return False
        self._followed = moment
        is_at_work = session.selection.path[:1] in (("queries",), ("expectations",))
        if is_at_work or moment.query in (None, session.shown.query) or moment.query not in session.project.queries:
            return False
        session.show_query(moment.query or "")
        return True

    def _map_the_time(self) -> bool:
        session, view, dwell = self.session, self._view, self._strip.dwell
        survey = view.viewer.survey if view and dwell else None
        agents = [name for name in survey.parts if dwell == "all" or name == session.shown.agent] if survey else []
        # While it grows, the map is made again every few seconds of play.
        if (
            key := survey and (survey, agents, int(survey.recording.end // 4), session.results.played is None)
        ) == self._mapped:
            return False
        self._mapped = key
        if survey is None:
            session.heatmap.show_map(None)
            return True
        spots, seconds, firsts = survey.time_spent(agents)
        spots = spots[:, : 3 if session.project.level.has_floors else 2]

        def go_there(position: Position) -> None:
            if len(spots) and (away := lengths(spots[:, :2] - position[:2])).min() <= CELL:
                session.show_moment(float(firsts[away.argmin()]))

        # One long wait must not turn all the rest the same colour.
        most = float(np.percentile(seconds, 95)) if len(seconds) else 1.0
        group = Group(Look.HEAT, "squares", spots, seconds.clip(max=most))
        session.heatmap.show_map(Map(Layer("Seconds spent", CELL, [group], (0, most)), go_there))
        return True

    def strip(self) -> Strip | None:
        return Strip(lambda _: HEIGHT, partial(self._strip.element, view)) if (view := self._view) else None

    def shared_tabs(self) -> list[Tab]:
        tip = "Moments that deserve a look, decisions that would change, and where the game and the level disagree"
        return [Tab(TAB, tip, self.lists.element, ())] if self._view else []

    def actions(self) -> list[Action]:
        session = self.session

        def is_on_show() -> bool:
            return self._view is not None

        def is_following() -> bool:
            return self._view is not None and self._view.following

        record, close = partial(recordings.save_simulation, session), partial(session.show_recording, None)
        back, on = (partial(stepping.step, session, way) for way in (-1, 1))
        return [
            Action("Simulate", "Record the simulation…", record, starts_group=True),
            Action("Simulate", "Watch the example game", self.game.start),
            Action("Simulate", "Previous decision", back, ("Ctrl+Left",), is_on_show),
            Action("Simulate", "Next decision", on, ("Ctrl+Right",), is_on_show),
            Action("Simulate", "Follow the game", partial(follow, session), (), is_on_show, is_following),
            Action("Simulate", "Close the recording", close, (), lambda: session.shown.opened),
        ]

    def status_buttons(self) -> list[StatusButton]:
        session, opened, against = self.session, self.session.shown.opened, self.analysis.disagreements
        back = f"Back to {opened.path.name}" if opened and opened.path and session.shown.is_set_aside else ""
        stale = "the level disagrees with the game" if self._view and against and against.count else ""
        return [
            StatusButton("recording/return", back, WARNING, partial(session.show_recording, opened)),
            StatusButton("recording/stale", stale, BAD, partial(self.lists.show, LEVEL)),
        ]

    def _ground_marks(self, camera: Camera, placer: LabelPlacer) -> list[Mark]:
        ground = self.analysis.ground if self._view and not camera.in_3d else None
        if ground is not None and self._ground[0] != (key := (ground, ground.inspected, camera)):
            self._ground = key, marks.ground_marks(ground, camera)
        return [] if ground is None else self._ground[1]

    def _marks(self, camera: Camera, placer: LabelPlacer) -> Iterator[Mark]:
        session, against = self.session, self.analysis.disagreements
        if session.heatmap.map is None:
            yield from marks.what_if_marks(session, camera, placer)
        if self._view and against and (session.view.tab, self.lists.front) == (TAB, LEVEL):
            yield from marks.spot_marks(against.spots, BAD, camera)
            yield from marks.difference_marks(self._differences_on_show(), camera, placer)

    def _differences_on_show(self) -> list[Difference]:
        moment, decided = self.session.results.recorded, stepping.decision_on_show(self.session)
        if moment is None or decided is None or moment.level is None:
            return []
        if self._differences[0] != (key := (decided.recording, decided.place, moment.level)):
            self._differences = key, []
            with suppress(InputError):
                self._differences = key, differences(decided.answers(), decided.level_then(moment.level))
        return self._differences[1]

    def _finding_row(self) -> MarkerRow | None:
        own = [one for one in self.lists.findings() if one.agent == self.session.shown.agent]

        def marker(index: int) -> Marker:
            one = own[index]
            go = partial(stepping.go_to, self.session, one.time, one.agent, one.place)
            return Marker(WARNING, f"At {one.time:.2f} s\n{one.describe()}", go)

        return MarkerRow("moments", [one.time for one in own], marker) if self._view and own else None

    def _change_row(self) -> MarkerRow | None:
        replay = self.analysis.what_if.found if self._view else None
        own = [one for one in (replay.changes[:] if replay else ()) if one.agent == self.session.shown.agent]

        def marker(index: int) -> Marker:
            one = own[index]
            go = partial(stepping.go_to, self.session, one.time, one.agent, one.place)
            return Marker(PIN, f"At {one.time:.2f} s it would change\n{change_text(one)}", go)

        return MarkerRow("what if", [one.time for one in own], marker) if own else None
