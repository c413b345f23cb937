"""The Targets workspace: the timeline, and the candidates' bars at the playhead."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from ...model.declare.tree import inserted
from ...model.declare.words import amount, sentence
from ...model.picture.colours import BAD, DIM, INK, WARNING, entity_colours
from ...model.picture.expectations import verdict_style
from ...model.picture.marks import SMALL, shortened
from ...model.project.edits import Edit
from ...model.project.expectations import Chooses
from ...model.project.node_paths import head_of
from ...model.targeting.decision import Decision
from ...model.world.events import ATTACK_FINISHED
from ...model.world.units import XY
from ...widgets import theme
from ...widgets.controls import button, column, combo, flow, note, row, sketch, space, text
from ...widgets.menus import Entry
from ...widgets.timeline import Timeline
from ...widgets.utility_bars import ROW, keys_of, utility_bars
from ...widgets.view import Child
from .. import commands, editing
from ..files import tables
from ..panels.workspace import EXPECT_TIP, NODES_TIP, TabButton, Workspace
from ..session import Session
from ..tuning import expectations
from ..tuning.expect_panel import ExpectPanel
from .nodes import SelectorNodes
from .rivals import RivalsPanel


class TargetsWorkspace(Workspace):
    title = "Targets"
    tip = "Whom to fight: selectors, and their utility over time"
    lower_share, least_lower = 0.37, 265

    def __init__(self, session: Session, expect: ExpectPanel) -> None:
        super().__init__(session)
        self.nodes = self._nodes = SelectorNodes(session)
        self.timeline = Timeline(self)
        self._expect = expect
        self._rivals = RivalsPanel(session)

    @property
    def busy(self) -> bool:
        return self._rivals.worker.busy

    def tabs(self) -> dict[str, str]:
        return {
            "Timeline": "Utility over time\nDrag to scrub, click a switch to go there, and use the wheel to zoom.",
            "Nodes": f"Build the selector\n{NODES_TIP}",
            "Compare": "Two selectors, or the two modes, on this scenario",
            expectations.TAB: EXPECT_TIP,
        }

    def collect(self) -> bool:
        return self._rivals.collect()

    def bar(self, width: float) -> Child:
        session, project = self.session, self.session.project
        agents: dict[str | None, str] = {one.id: one.id for one in project.entities[:500]}
        selectors: dict[str | None, str] = {None: "(none)"} | {name: name for name in project.selectors}
        agent, size = project.entity(session.agent), int(min((width - 280) / 3, 180))
        heatmaps: dict[str | None, str] = {None: "(none)"} | {name: name for name in project.queries}
        if session.project.is_living(agent):
            heatmaps = {None: "(none)", session.query: "by its action"}
        return row(
            text("Agent", DIM),
            combo(
                agents | ({} if agent else {None: "(nobody)"}),
                agent and agent.id,
                session.watch,
                width=size,
                name="agent",
            ),
            text("uses", DIM),
            combo(
                selectors,
                commands.selector_of_self(session),
                partial(commands.use_selector, session),
                width=size,
                name="uses",
            ),
            text("Heatmap", DIM),
            combo(
                heatmaps,
                session.query if session.heatmap_with_targets else None,
                self._show_heatmap,
                width=size,
                name="heatmap",
                tip="A query of this agent. Its target is whoever the selector has chosen.",
            ),
            space(width - 3 * size - 266),
            button("Frame all", session.viewport.frame, tip="Show the whole level  (Home)"),
        )

    def _show_heatmap(self, query: str | None) -> None:
        self.session.heatmap_with_targets = query is not None
        if query is not None:
            self.session.show_query(query)

    def tab_buttons(self, tab: str) -> list[TabButton]:
        session = self.session
        if tab != "Timeline":
            return super().tab_buttons(tab)
        return [
            ("‹ Switch", partial(commands.seek_switch, session, -1), "Go to the previous switch"),
            ("Switch ›", partial(commands.seek_switch, session, 1), "Go to the next switch"),
            ("+ Event", lambda: self.cue_menu(session.time, None), "Add a scripted event at the playhead"),
            ("Save as CSV…", partial(tables.export_history, session), "Save the history, a row for each tick"),
        ]

    def body(self, tab: str, size: XY) -> Child:
        session, played = self.session, self.session.played
        if tab == "Nodes":
            return self._nodes.element(size)
        if tab == "Compare":
            return self._rivals.element(size)
        if tab == expectations.TAB:
            return self._expect.element("selectors", size)
        project, chosen = session.project, session.selection
        timeline = self.timeline.element(
            session.history,
            played.length if played else 0,
            project.simulation.duration,
            session.time,
            project.simulation.script,
            int(chosen[2]) if chosen[:1] == ("simulation",) else None,
            entity_colours(project.entities),
            (size[0], size[1] - 38),
            [
                (expectation.time, *verdict_style(session.verdict_on(index)))
                for index, expectation in enumerate(project.expectations)
                if isinstance(expectation, Chooses) and expectation.selector == session.selector
            ],
        )
        return column(timeline, self._caption(size[0]))

    def _caption(self, width: float) -> Child:
        session, played, history = self.session, self.session.played, self.session.history
        if played is not None and played.error is not None:
            return note(f"It cannot play: {played.error.message}. See Problems.", width, BAD, name="timeline/caption")
        if played is None:
            return note("Getting ready…", width, name="timeline/caption")
        if history is None:
            advice = "Give the agent a selector (+ beside Selectors) to see whom it chooses, and why."
            return note(advice, width, name="timeline/caption")
        past = [one for one in history.switches if one.time <= session.time + 1e-9]
        words = (
            f"At {past[-1].time:.2f} s, {past[-1].old or 'nobody'} → {past[-1].new or 'nobody'}: {past[-1].reason}"
            if past
            else "No target yet."
        )
        return note(shortened(words, 1.9 * width, SMALL), width, INK, name="timeline/caption", tip=words)

    def side_height(self) -> int:
        history = self.session.history
        return 122 + ROW * (len(history.names) if history else 0)

    def side(self, width: float) -> Iterator[Child]:
        session, mind = self.session, self.session.moment and self.session.moment.selector_state
        yield text(
            f"Whom to fight at {session.moment.situation.time if session.moment else session.time:.2f} s",
            font=theme.bold(),
        )
        if session.played is not None and session.played.error is not None:
            yield note("The scenario cannot play until its errors are fixed; see Problems.", width)
        elif not mind:
            yield note("Once the agent has a selector, each candidate gets a bar here, stacked by test.", width)
        elif (decision := mind.decision) is None:
            yield note("No profile has been evaluated.", width)
        elif not decision.candidates:
            yield note("It knows of no candidates.", width)
        else:
            marks, height = utility_bars(decision, mind.target, entity_colours(session.project.entities), width)
            yield sketch(width, height, marks, name="utility")
            age = f", as evaluated {amount(session.time - decision.time, 's', 3)} ago" if not mind.evaluated else ""
            excused = [name for name in decision.failing_since if decision.chosen == decision.current]
            remark = decision.held_by or (f"the target fails {', '.join(excused)}, but is excused" if excused else "")
            yield self._keys(decision, width)
            yield note(f"Profile: {decision.profile.name}{age}.", width)
            yield note(sentence(remark) + "." if remark else "", width, WARNING, name="utility/remark")

    def _keys(self, decision: Decision, width: float) -> Child:
        """The legend. Each key selects what it stands for, so that it can be tuned with the timeline in view."""
        session = self.session
        profile = ("selectors", commands.selector_of_self(session) or "", "profiles", decision.profile_index)
        tests = {one.test.id: (*profile, "tests", one.index) for one in decision.ranked.tests}
        keys = [
            button(
                f"■ {shortened(name, width - 30, SMALL)}",
                partial(session.select, tests.get(name, head_of(profile))),
                theme=theme.quiet(colour),
                font=theme.small(),
                tip="Tune it in the inspector",
                name=f"key/{name}",
            )
            for name, colour in keys_of(decision).items()
        ]
        return flow(keys, width, SMALL)

    def seek(self, time: float) -> None:
        project = self.session.project
        self.session.playback.seek(project, round(time / project.simulation.tick))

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
            session.menu(
                [
                    Entry("Duplicate", partial(editing.duplicate, session)),
                    Entry("Delete", partial(editing.delete, session)),
                ]
            )
            return
        agent = project.entity(session.agent) or next(iter(project.entities), None)
        if agent is None:
            session.say("Place an entity first: every event happens to one.")
            return
        chosen = session.selected if session.selection[:1] == ("entities",) else None
        other = (
            chosen
            if chosen and chosen is not agent
            else next((one for one in project.entities if one is not agent), agent)
        )
        subject = chosen or agent

        def add(entity: str, **fields: Any) -> None:
            path = ("simulation", "script", len(session.project.simulation.script))
            cue = {"time": self._on_a_tick(time), "entity": entity} | fields
            session.apply("Add event", Edit(inserted(session.project, path, cue), path))

        session.menu(
            [
                Entry(f"Send an event to {agent.id}", partial(add, agent.id, event=ATTACK_FINISHED)),
                Entry(f"{other.id} damages {agent.id}", partial(add, agent.id, damage=20, source=other.id)),
                Entry(
                    f"Set an attribute of {subject.id}",
                    partial(add, subject.id, set=dict(list(subject.attributes.items())[:1]) or {"health": 0.5}),
                ),
                Entry(f"Remove {other.id}", partial(add, other.id, remove=True)),
                *expectations.selector_entries(session, self._on_a_tick(time)),
            ]
        )
