"""The Timeline tab, which the workspaces that show a simulation share."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from ...model.declare.tree import inserted
from ...model.picture.colours import BAD, INK, Colour, entity_colours
from ...model.picture.marks import SMALL, shortened
from ...model.project.edits import Edit
from ...model.world.events import ATTACK_FINISHED
from ...model.world.units import XY
from ...widgets.controls import column, note
from ...widgets.menus import Entry
from ...widgets.timeline import Timeline
from ...widgets.view import Child
from ..commands import editing
from ..files import tables
from ..state.session import Session
from .tabs import TabButton


class TimelinePanel:
    def __init__(self, session: Session) -> None:
        self.session, self.widget = session, Timeline(self)
        self.flags: list[Callable[[], Iterable[tuple[float, str, Colour]]]] = []  # Features add to these two lists.
        self.menu_entries: list[Callable[[float], Iterable[Entry]]] = []

    def buttons(self) -> list[TabButton]:
        session = self.session
        return [
            ("+ Event", lambda: self.cue_menu(session.playback.time, None), "Add a scripted event at the playhead"),
            ("Save as CSV…", partial(tables.export_history, session), "Save the history, a row for each tick"),
        ]

    def element(self, size: XY) -> Child:
        session, project = (self.session, self.session.project)
        played, chosen = (self.session.results.played, self.session.selection.path)
        timeline = self.widget.element(
            session.results.history,
            played.length if played else 0,
            project.simulation.duration,
            session.playback.time,
            project.simulation.script,
            int(chosen[2]) if chosen[:1] == ("simulation",) else None,
            entity_colours(project.entities),
            (size[0], size[1] - 38),
            [flag for flags in self.flags for flag in flags()],
        )
        return column(timeline, self._caption(size[0]))

    def seek(self, time: float) -> None:
        self.session.playback.scrub(time)

    def _caption(self, width: float) -> Child:
        session, played, history = self.session, self.session.results.played, self.session.results.history
        if played is not None and played.error is not None:
            return note(f"It cannot play: {played.error.message}. See Problems.", width, BAD, name="timeline/caption")
        if played is None:
            return note("Getting ready…", width, name="timeline/caption")
        if history is None:
            advice = "Give the agent a selector (+ beside Selectors) to see whom it chooses, and why."
            return note(advice, width, name="timeline/caption")
        past = [one for one in history.switches if one.time <= session.playback.time + 1e-9]
        if not past:
            return note("No target yet.", width, INK, name="timeline/caption", tip="No target yet.")
        words = f"At {past[-1].time:.2f} s, {past[-1].old or 'nobody'} → {past[-1].new or 'nobody'}: {past[-1].reason}"
        return note(shortened(words, 1.9 * width, SMALL), width, INK, name="timeline/caption", tip=words)

    def select_cue(self, index: int) -> None:
        self.session.select(("simulation", "script", index))

    def _on_a_tick(self, time: float) -> float:
        clock = self.session.project.simulation
        return clock.time_of(round(time / clock.tick))

    def move_cue(self, index: int, time: float) -> None:
        self.session.change("Move event", ("simulation", "script", index, "time"), self._on_a_tick(time))

    def cue_menu(self, time: float, index: int | None) -> None:
        session, project = self.session, self.session.project
        if index is not None:
            self.select_cue(index)
            commands = {"Duplicate": editing.duplicate, "Delete": editing.delete}
            session.dialogs.menu([Entry(title, partial(command, session)) for title, command in commands.items()])
            return
        agent = project.entity(session.shown.agent) or next(iter(project.entities), None)
        if agent is None:
            session.dialogs.say("Place an entity first: every event happens to one.")
            return
        chosen = session.selection.item if session.selection.path[:1] == ("entities",) else None
        others = [one for one in (chosen, *project.entities) if one and one is not agent]
        other = others[0] if others else agent
        subject = chosen or agent

        def add(entity: str, **fields: Any) -> None:
            path = ("simulation", "script", len(session.project.simulation.script))
            cue = {"time": self._on_a_tick(time), "entity": entity} | fields
            session.apply("Add event", Edit(inserted(session.project, path, cue), path))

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
            ]
        )
