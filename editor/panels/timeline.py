"""The Timeline tab, which the workspaces that show a simulation share."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from ...model.declare.words import figure
from ...model.history.history import History
from ...model.picture.colours import BAD, INK, MOVE, Colour
from ...model.picture.marks import SMALL, shortened
from ...model.project import edits
from ...model.runtime.movement import Move
from ...model.simulation.measures import per_minute
from ...model.targeting.selector_state import Switch
from ...model.world.events import ATTACK_FINISHED
from ...model.world.units import XY
from ...widgets.controls import column, note, row
from ...widgets.menus import Entry
from ...widgets.timeline import Marker, MarkerRow, Place, Timeline
from ...widgets.view import Child
from ..commands import doors, editing
from ..files import tables
from ..state.session import Session
from .tabs import TabButton

RATES = 140  # The counts beside the caption get this many pixels.


class TimelinePanel:
    def __init__(self, session: Session) -> None:
        self.session, self.widget = session, Timeline(self)
        # Features add to these two lists. A row that is None is left out.
        self.rows: list[Callable[[], MarkerRow | None]] = [self._switch_row, self._move_row]
        self.menu_entries: list[Callable[[float], Iterable[Entry]]] = []

    def buttons(self) -> list[TabButton]:
        session = self.session
        add = "+ Event", lambda: self.cue_menu(session.playback.time, None), "Add a scripted event at the playhead"
        save = "Save as CSV…", partial(tables.export_history, session), "Save the history, a row for each tick"
        return [save] if session.shown.recording else [add, save]

    def seek_buttons(self) -> list[TabButton]:
        buttons = self._seek_buttons("Switch", "switch", lambda history: history.switches)
        if (project := self.session.shown.project).is_living(project.entity(self.session.shown.agent)):
            buttons += self._seek_buttons("Move", "change of destination", lambda history: history.moves)
        return buttons

    def _seek_buttons(
        self, word: str, noun: str, changes: Callable[[History], Sequence[Switch | Move]]
    ) -> list[TabButton]:
        def seek(way: int) -> None:
            history, now = self.session.results.history, self._now
            if times := [one.time for one in (changes(history) if history else ()) if (one.time - now) * way > 1e-9]:
                self.go_to(times[0 if way > 0 else -1])

        return [
            (f"‹ {word}", partial(seek, -1), f"Go to the previous {noun}"),
            (f"{word} ›", partial(seek, 1), f"Go to the next {noun}"),
        ]

    def element(self, size: XY) -> Child:
        session, project = (self.session, self.session.project)
        played, chosen = (self.session.results.played, self.session.selection.path)
        timeline = self.widget.element(
            session.results.history,
            played.length if played else 0,
            session.shown.project.simulation.duration,
            session.playback.time,
            None if session.shown.recording else project.simulation.script,
            int(chosen[2]) if chosen[:1] == ("simulation",) else None,
            session.shown.colours,
            (size[0], size[1] - 38),
            [found for one in self.rows if (found := one()) is not None],
        )
        return column(timeline, self._caption(size[0]))

    @property
    def _now(self) -> float:
        recorded = self.session.results.recorded
        return recorded.time if recorded else self.session.playback.time

    def seek(self, time: float) -> None:
        self.session.playback.scrub(time)

    def go_to(self, time: float) -> None:
        if self.session.shown.recording is None:
            self.session.playback.pause_at(time)
        else:  # A game's frames fall between the ticks.
            self.session.show_moment(time)

    def _row_of(self, title: str, changes: Sequence[Switch | Move], colour: Colour, place: Place) -> MarkerRow:
        def marker(index: int) -> Marker:
            tip = "\n".join(_words_for(changes[index]))
            return Marker(colour, tip, partial(self.go_to, changes[index].time))

        return MarkerRow(title, [one.time for one in changes], marker, place)

    def _switch_row(self) -> MarkerRow | None:
        history = self.session.results.history
        return history and self._row_of("switches", history.switches, INK, Place.FOOT)

    def _move_row(self) -> MarkerRow | None:
        history = self.session.results.history
        return self._row_of("moves", history.moves, MOVE, Place.LANE) if history and history.action_names else None

    def _caption(self, width: float) -> Child:
        session, played, history = self.session, self.session.results.played, self.session.results.history
        if played is not None and played.error is not None:
            return note(f"It cannot play: {played.error.message}. See Problems.", width, BAD, name="timeline/caption")
        if played is None:
            return note("Getting ready…", width, name="timeline/caption")
        if history is None and session.shown.recording is not None:
            return note("No agent has decided anything in this recording.", width, name="timeline/caption")
        if history is None:
            advice = "Give the agent a selector (+ beside Selectors) to see whom it chooses, and why."
            return note(advice, width, name="timeline/caption")
        now, room = self._now, width - RATES
        switch = next((one for one in reversed(history.switches) if one.time <= now + 1e-9), None)
        past = [one for one in (switch, history.move_at(now)) if one is not None]
        latest = [": ".join(_words_for(one)) for one in past if one.time == max(one.time for one in past)]
        lines = [shortened(words, (1.9 if len(latest) == 1 else 0.98) * room, SMALL) for words in latest]
        words, tip = ("\n".join(parts) or "No target yet." for parts in (lines, latest))
        caption = note(words, room, INK, name="timeline/caption", tip=tip)
        return row(caption, _rates(history) if played.finished else None, xoffset=room + 12)

    def select_cue(self, index: int) -> None:
        self.session.select(("simulation", "script", index))

    def _on_a_tick(self, time: float) -> float:
        clock = self.session.project.simulation
        return clock.time_of(round(time / clock.tick))

    def move_cue(self, index: int, time: float) -> None:
        self.session.change("Move event", ("simulation", "script", index, "time"), self._on_a_tick(time))

    def cue_menu(self, time: float, index: int | None) -> None:
        session, project = self.session, self.session.project
        if session.shown.recording is not None:
            if entries := [entry for own in self.menu_entries for entry in own(time)]:
                session.dialogs.menu(entries)
            return
        if index is not None:
            self.select_cue(index)
            commands = {"Duplicate": editing.duplicate, "Delete": editing.delete}
            session.dialogs.menu([Entry(title, partial(command, session)) for title, command in commands.items()])
            return
        agent = project.entity(session.shown.agent) or next(iter(project.entities), None)
        door_entries = list(doors.timeline_entries(session, self._on_a_tick(time)))
        if agent is None:
            if door_entries:
                session.dialogs.menu(door_entries)
            else:
                session.dialogs.say("Place an entity or a door first: every event happens to one.")
            return
        chosen = session.selection.item if session.selection.path[:1] == ("entities",) else None
        others = [one for one in (chosen, *project.entities) if one and one is not agent]
        other = others[0] if others else agent
        subject = chosen or agent

        def add(entity: str, **fields: Any) -> None:
            cue = {"time": self._on_a_tick(time), "entity": entity} | fields
            session.apply("Add event", edits.add_cue(session.project, cue))

        session.dialogs.menu(
            [
                Entry(f"Send an event to {agent.id}", partial(add, agent.id, event=ATTACK_FINISHED)),
                Entry(f"{other.id} damages {agent.id}", partial(add, agent.id, damage=20, source=other.id)),
                Entry(
                    f"Set an attribute of {subject.id}",
                    partial(add, subject.id, set=dict(list(subject.attributes.items())[:1]) or {"health": 0.5}),
                ),
                Entry(f"Remove {other.id}", partial(add, other.id, remove=True)),
                *(entry for entries in self.menu_entries for entry in entries(self._on_a_tick(time))),
                *door_entries,
            ]
        )


def _words_for(change: Switch | Move) -> tuple[str, str]:
    """What changed, and why."""
    if isinstance(change, Switch):
        return f"At {change.time:.2f} s, {change.old or 'nobody'} → {change.new or 'nobody'}", change.reason
    what = "gives up its spot" if change.new is None else "takes a new spot" if change.old else "takes a spot"
    return f"At {change.time:.2f} s it {what}", f"{change.reason}."


def _rates(history: History) -> Child:
    counted = {"switches": history.switches} | ({"moves": history.moves} if history.action_names else {})
    words = "\n".join(f"{figure(per_minute(changes, history), 2)} {noun} a minute" for noun, changes in counted.items())
    tip = "Over the whole scenario\nA switch changes the target, and a move the destination. The first is not counted."
    return note(words, RATES, name="timeline/rates", tip=tip)
