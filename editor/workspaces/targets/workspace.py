"""The Targets workspace: selectors, and the candidates' bars at the playhead."""

from collections.abc import Iterator
from functools import partial

from ....model.declare.errors import JsonPath
from ....model.declare.words import amount, first_few, sentence
from ....model.picture.camera import Camera
from ....model.picture.colours import DIM, WARNING
from ....model.picture.label_placer import LabelPlacer
from ....model.picture.marks import SMALL, Mark, shortened
from ....model.picture.movement import move_marks, trail_marks
from ....model.project.node_paths import head_of
from ....model.targeting.decision import Decision
from ....model.targeting.selector import Selector
from ....widgets import theme
from ....widgets.controls import button, flow, note, sketch, text
from ....widgets.form import Form
from ....widgets.utility_bars import MOST_BARS, ROW, keys_of, utility_bars
from ....widgets.view import Child
from ...commands import building
from ...commands.action import Action, actions_of
from ...forms.owner import name_row
from ...panels.nodes import NODES_TIP
from ...panels.tabs import Tab
from ...panels.workspace import Workbench, Workspace
from ..tuning.feature import Tuning
from ..tuning.fit_dialog import start_fit
from .nodes import SelectorNodes
from .rivals import RivalsPanel


class TargetsWorkspace(Workspace):
    title = "Targets"
    tip = "Whom to fight: selectors, and their utility over time"
    section = "selectors"
    lower_share, least_lower = 0.37, 265

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.nodes = self._nodes = SelectorNodes(self.session)
        self.rivals = RivalsPanel(self.session)
        bench.outline.add_section(self.section, partial(building.from_templates, self.session, self.section))
        bench.inspector.add_form(Selector, self._selector_form, lambda _: "Selector")
        bench.canvas.marks.append(self._movement_marks)

    @property
    def busy(self) -> bool:
        return self.rivals.worker.busy

    def actions(self) -> list[Action]:
        return [
            Action("Simulate", "New selector", partial(building.new_selector, self.session), starts_group=True),
            *actions_of("Simulate/New from a template", building.from_templates(self.session, self.section)[1:]),
        ]

    def tabs(self) -> list[Tab]:
        timeline = self.bench.timeline
        tip = "Utility over time\nDrag to scrub, click a triangle to go there, and use the wheel to zoom."
        return [
            Tab("Timeline", tip, timeline.element, [*timeline.seek_buttons(), *timeline.buttons()]),
            Tab("Nodes", f"Build the selector\n{NODES_TIP}", self._nodes.element),
            Tab("Compare", "Two selectors, or the two modes, on this scenario", self.rivals.element),
            self.bench.feature(Tuning).expect_tab(self.section),
        ]

    def _movement_marks(self, camera: Camera, placer: LabelPlacer) -> Iterator[Mark]:
        session, moment, played = self.session, self.session.results.moment, self.session.results.played
        if moment is None or played is None:
            return
        if "trails" in session.view.overlays:
            time = session.playback.clock.time_of(moment.tick)
            yield from trail_marks(played.histories, time, session.shown.agent, session.shown.colours, camera)
        # Beside a recorded query, the rings would be taken for the game's pick and the new one.
        compares_picks = session.results.recorded is not None and session.view.workspace == "queries"
        if moment.tick and not session.playback.playing and moment.move and not compares_picks:
            yield from move_marks(moment.move, camera, placer)

    def _selector_form(self, form: Form, path: JsonPath, selector: Selector) -> Iterator[Child]:
        session, name = self.session, str(path[1])
        users = session.project.users_of(name)
        yield name_row(self.session, form, path, name)
        yield form.fields(selector, path, ["candidates", "mode", "params"])
        for index, profile in enumerate(selector.profiles):
            yield form.heading("Stickiness", text(shortened(profile.name, form.room), DIM))
            yield form.fields(profile, (*path, "profiles", index), ["current_bonus", "switch_ratio", "min_time"])
        fit = partial(start_fit, session, ("selectors", name))
        yield form.action("Fit the stickiness…", fit, "Find the least that ends dithering")
        yield form.remark(f"Used by {', '.join(users[:20])}." if users else "Nobody uses it yet.")
        if session.project.preview.agent not in (None, *users):
            yield form.action(
                f"Use it for {session.project.preview.agent}", lambda: building.use_selector(session, name)
            )

    def collect(self) -> bool:
        return self.rivals.collect()

    def side_height(self) -> int:
        history = self.session.results.history
        return 122 + ROW * min(len(history.names) if history else 0, MOST_BARS)

    def side(self, width: float) -> Iterator[Child]:
        session, state = self.session, self.session.results.moment and self.session.results.moment.selector_state
        moment, recorded = session.results.moment, session.results.recorded
        now = moment.situation.time if moment else session.playback.time
        yield text(f"Whom to fight at {recorded.time if recorded else now:.2f} s", font=theme.bold())
        if session.results.played is not None and session.results.played.error is not None:
            yield note("The scenario cannot play until its errors are fixed; see Problems.", width)
        elif not state:
            yield note("Once the agent has a selector, each candidate gets a bar here, stacked by test.", width)
        elif (decision := state.decision) is None:
            testing = f"It is testing {first_few(state.tested)}, and decides once it has tested everyone."
            yield note(testing if state.tested else "No profile has been evaluated.", width)
        elif not decision.candidates:
            yield note("It knows of no candidates.", width)
        else:
            marks, height = utility_bars(decision, state.target, session.shown.colours, width)
            yield sketch(width, height, marks, name="utility")
            ago = amount(now - decision.time, "s", 3)
            age = "" if state.evaluated else f", as evaluated {ago} ago"
            excused = [name for name in decision.failing_since if decision.chosen == decision.current]
            remark = decision.held_by or (f"the target fails {', '.join(excused)}, but is excused" if excused else "")
            if state.tested and not state.evaluated:
                age += f". It is testing {first_few(state.tested)} for the next decision"
            yield self._keys(decision, width)
            yield note(f"Profile: {decision.profile.name}{age}.", width)
            yield note(sentence(remark) + "." if remark else "", width, WARNING, name="utility/remark")

    def _keys(self, decision: Decision, width: float) -> Child:
        """Each key of the legend selects its test, so that it can be tuned with the timeline in view."""
        session = self.session
        profile = ("selectors", session.shown.agent_selector or "", "profiles", decision.profile_index)
        tests = {one.test.id: (*profile, "tests", one.index) for one in decision.ranked.tests}
        keys, look = [], {"font": theme.small(), "tip": "Tune it in the inspector"}
        for name, colour in keys_of(decision).items():
            label = f"■ {shortened(name, width - 30, SMALL)}"
            select = partial(session.select, tests.get(name, head_of(profile)))
            keys.append(button(label, select, theme=theme.quiet(colour), name=f"key/{name}", **look))
        return flow(keys, width, SMALL)
