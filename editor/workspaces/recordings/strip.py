"""The strip above the canvas while a recording is on show: who, which decision, and what would change."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ....model.arrays import Floats
from ....model.declare.errors import InputError
from ....model.declare.words import amount, counted, first_few
from ....model.picture.colours import BAD, DIM, GOOD, INK, PIN, WARNING, Colour, faded
from ....model.picture.marks import SMALL, Block, Mark, Patch, line, shortened, text_width
from ....model.recording.entries import Ran
from ....model.replay.viewer import Looking
from ....model.replay.words import NOT_SIMULATED, outcome_text
from ....model.world.units import XY
from ....widgets import theme
from ....widgets.controls import button, combo, row, sketch, text, toggle
from ....widgets.inputs import LEFT, Pointer
from ....widgets.timeline import EDGE, RULER, Axis, ruler, thinned
from ....widgets.view import Child, Element
from ...state.recording_view import RecordingView
from ...state.session import Session
from . import stepping
from .analysis import Analysis
from .lists import CHANGES, Line, Lists, line_of, line_of_change

HEIGHT, TRACK = 92, 32
DWELL = {None: "Heatmap: the decision", "agent": "Time spent: this agent", "all": "Time spent: all agents"}
_RIGHT = 170 + 48 + 50 + 2 * theme.GAP
_TIP = "Drag to scrub\nA triangle is a moment to look at, and a bar a decision that would change."
_NEAR = 5  # A click this many pixels from a mark goes to it.


class RecordingStrip:
    def __init__(self, session: Session, analysis: Analysis, lists: Lists) -> None:
        self.session, self._analysis, self._lists = session, analysis, lists
        self.dwell: str | None = None
        self._axis, self._tip = Axis(0, 1, 0, 1), ""
        self._changes: tuple[object, Floats, Floats] = (None, np.empty(0), np.empty(0))

    def element(self, view: RecordingView, width: float) -> Child:
        return self._controls(view, width), self._track(width), self._captions(width)

    def _controls(self, view: RecordingView, width: float) -> Element:
        session, kind = self.session, stepping.kind_on_show(self.session)
        agents: dict[str | None, str] = {name: name for name in view.agents[:500]} or {None: "(no agent)"}
        name, what = shortened(view.path.stem if view.path else "", width - _RIGHT - 410), f"{kind or ''} decision"
        back, on = (partial(stepping.step, session, way) for way in (-1, 1))
        left = row(
            text(name, font=theme.bold(), show=width > 740, tip=str(view.path)),
            combo(agents, session.shown.agent, session.watch_recorded, width=110, name="recording/agent"),
            button("‹ Decision", back, name="recording/back", tip=f"Its previous {what.strip()}  (Ctrl+Left)"),
            button("Decision ›", on, name="recording/on", tip=f"Its next {what.strip()}  (Ctrl+Right)"),
            button("Should have…", self._correct, tip="Say what it should have done. Fit then finds the weights"),
        )
        live = partial(follow, session)
        right = row(
            combo(DWELL, self.dwell, partial(setattr, self, "dwell"), width=_RIGHT - 110, name="recording/map"),
            toggle("Live", view.following, live, width=48, tip="Keep up with a game that is recording"),
            button("Close", partial(session.show_recording, None), width=50, name="recording/close"),
        )
        return row(left, right, xoffset=width - _RIGHT)

    def _correct(self) -> None:
        if not (entries := stepping.corrections(self.session)):
            if stepping.kind_on_show(self.session) == "query":
                raise InputError("right-click the point where it should have gone, or click it first")
            raise InputError("step to a decision first")
        self.session.dialogs.menu(entries)

    def _change_times(self) -> tuple[Floats, Floats]:
        """Those of all agents, and those of the one on show."""
        replay, agent = self._analysis.what_if.found, self.session.shown.agent
        changes = replay.changes[:] if replay else []
        if self._changes[0] != (key := (replay, len(changes), agent)):
            times = np.array([one.time for one in changes])
            self._changes = key, times, times[[one.agent == agent for one in changes]]
        return self._changes[1:]

    def _track(self, width: float) -> Element:
        session, recorded = self.session, self.session.results.recorded
        axis = self._axis = Axis(0, session.playback.clock.duration, EDGE, width - EDGE)
        findings, (everyone, own) = self._lists.findings(), self._change_times()
        marks: list[Mark] = [Block((axis.left, RULER), (axis.right, TRACK), theme.FIELD), *ruler(axis, 0, TRACK)]
        marks += [*_bars(axis, everyone, faded(PIN, 110), TRACK - 6), *_bars(axis, own, PIN, RULER + 2)]
        for is_own in (False, True):
            times = np.array([one.time for one in findings if (one.agent == session.shown.agent) == is_own])
            for x in thinned(axis, times, 4)[1].tolist():
                marks.append(
                    Patch([[x - 4, RULER], [x + 4, RULER], [x, RULER + 8]], faded(WARNING, 255 if is_own else 110))
                )
        x = float(axis.clipped(recorded.time if recorded and not session.playback.playing else session.playback.time))
        head = Patch([[x - 5, TRACK], [x + 5, TRACK], [x, TRACK - 7]], INK)  # At the top it would cover the times.
        playhead = [line([(x, RULER - 2), (x, TRACK)], INK, 1.5), head]
        return sketch(width, TRACK, marks, playhead, pointer=self._pointed, name="recording/track", tip=self._tip)

    def _mark_at(self, at: XY) -> Line | None:
        """The marks of the agent on show come first."""
        replay, axis, agent = self._analysis.what_if.found, self._axis, self.session.shown.agent
        if at[1] < RULER:
            return None
        reach, time = axis.time(at[0] + _NEAR) - axis.time(at[0]), axis.time(at[0])
        near = [line_of(one) for one in self._lists.findings() if abs(one.time - time) <= reach]
        if replay is not None and (at[1] > RULER + 8 or not near):
            places = np.flatnonzero(np.abs(self._change_times()[0] - time) <= reach)[:200].tolist()
            near = [line_of_change(replay.changes[place]) for place in places] or near
        return min(near, key=lambda one: (one.agent != agent, abs(one.time - time)), default=None)

    def _pointed(self, event: Pointer) -> None:
        mark = self._mark_at(event.at) if event.kind in ("hover", "press") else None
        self._tip = f"{mark.agent or 'No agent'} at {mark.time:.2f} s\n{mark.kind}: {mark.words}" if mark else _TIP
        if event.kind == "press" and event.button == LEFT and mark is not None:
            stepping.go_to(self.session, mark.time, mark.agent, mark.place)
        elif event.kind in ("press", "drag") and event.button == LEFT:
            self.session.playback.scrub(self._axis.time(event.at[0]))

    def _captions(self, width: float) -> Element:
        words, colour = self._what_if()
        room = width - text_width(words := shortened(words, 0.55 * width, SMALL)) - 12
        look = {"font": theme.small(), "theme": theme.quiet(colour), "tip": NOT_SIMULATED}
        said = text(shortened(self._decision(), room - 10, SMALL), INK, name="recording/decision", font=theme.small())
        summary = button(words, partial(self._lists.show, CHANGES), name="recording/what if", **look)
        return row(said, summary, xoffset=room)

    def _decision(self) -> str:
        session, moment = self.session, self.session.results.recorded
        if moment is None:
            return "Reading…"
        clock = f" (game time {moment.situation.time:.2f} s)" * (abs(moment.situation.time - moment.time) > 1e-6)
        if (decided := stepping.decision_on_show(session)) is None:
            return f"No {stepping.kind_on_show(session) or 'decision'} yet{clock}."
        entry, was = decided.entry, decided.was
        outcome = outcome_text(entry.type, next(iter(was), None) if isinstance(was, list) else was)
        took = f", in {amount(1000 * entry.seconds, 'ms', 2)}" if isinstance(entry, Ran) and entry.seconds else ""
        return f"At {decided.time:.2f} s, {entry.name} gave {outcome}{took}{clock}"

    def _what_if(self) -> tuple[str, Colour]:
        work, played = self._analysis.what_if, self.session.results.played
        view, replay = self.session.shown.recording, work.found
        if view is not None and played is not None and not played.finished and not view.following:
            return f"Reading: {view.viewer.recording.end:,.0f} s so far", DIM
        if replay is None or not replay.decisions:
            return (
                ("Deciding again…", DIM)
                if work.is_behind and replay is None
                else ("Edit to see what would change", DIM)
            )
        names = first_few(name for _, name in replay.subjects.copy())
        words = f"{len(replay.changes):,} of {counted(replay.decisions, 'decision')} of {names} would change"
        words += f", {replay.unknown:,} unknown" * bool(replay.unknown)
        words = f"{replay.share_done:.0%}: {words}" if replay.share_done < 0.99 else words
        return words, PIN if replay.changes else BAD if replay.unknown else GOOD


def follow(session: Session) -> None:
    if (view := session.shown.recording) is not None:
        session.playback.step(0)
        view.hold(session.playback.tick, Looking()) if view.following else view.follow(session.playback.tick)


def _bars(axis: Axis, times: Floats, colour: Colour, top: float) -> Iterator[Mark]:
    return (Block((x - 1, top), (x + 1, TRACK), colour) for x in thinned(axis, times, 2)[1].tolist())
