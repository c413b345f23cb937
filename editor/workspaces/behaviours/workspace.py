"""The Behaviours workspace: a whole agent as a picture, its form, and what it is doing at the playhead."""

from collections.abc import Iterator
from functools import partial

from ....model.declare.errors import JsonPath
from ....model.declare.hints import Hint
from ....model.declare.words import first_few, sentence
from ....model.picture.colours import DIM, INK, WARNING
from ....model.picture.marks import shortened
from ....model.project import behaviour_edits, edits
from ....model.rules.behaviour import Behaviour
from ....model.runtime.agent_state import AgentState
from ....model.world.units import XY
from ....widgets import theme
from ....widgets.controls import button, column, note, row, space, text
from ....widgets.flow_chart import FlowChart
from ....widgets.form import Form
from ....widgets.view import Child
from ...commands import building
from ...commands.action import Action, actions_of
from ...forms.agent import BehaviourRows, Put, fault_rows
from ...forms.owner import name_row
from ...panels.agent_bar import agent_bar
from ...panels.tabs import Tab, TabButton
from ...panels.workspace import Workbench, Workspace
from ..neuro.workspace import NeuroWorkspace
from ..tuning.feature import Tuning
from .picture import Picture, whereabouts

_EMPTY = "A behaviour is a whole agent: whom it fights, what it does and where it goes. A game runs it as it is."
_SHARE_TIP = "Give this agent a name, so that others can share it and a game can run it"


class BehavioursWorkspace(Workspace):
    title = "Behaviours"
    tip = "The whole agent: its senses, selector, controller and queries"
    section = "behaviours"
    lower_share, least_lower = 0.38, 274

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.chart = FlowChart()
        bench.outline.add_section(self.section, partial(building.from_templates, self.session, self.section))
        bench.inspector.add_form(Behaviour, self._form)

    def actions(self) -> list[Action]:
        session = self.session
        share = partial(building.make_behaviour, session)
        return [
            Action("Edit", "Make it a behaviour", share, enabled=partial(building.can_make_behaviour, session)),
            *actions_of("Simulate/New behaviour", building.from_templates(session, self.section)),
        ]

    def bar(self, width: float) -> Child:
        return agent_bar(self.session, width, by_behaviour=True)

    def tabs(self) -> list[Tab]:
        session, timeline, buttons = self.session, self.bench.timeline, list[TabButton]()
        if self._name is None and self._own is not None:
            share = partial(building.make_behaviour, session, session.shown.agent)
            buttons.append(("Make it a behaviour", share, _SHARE_TIP))
        seeking = [*timeline.seek_buttons(), *timeline.buttons()]
        return [
            Tab("Picture", "How its parts fit together, and which are at work now", self._picture, buttons),
            Tab("Timeline", "The agent's targets and actions over time", timeline.element, seeking),
            self.bench.feature(Tuning).expect_tab("selectors"),
        ]

    @property
    def _own(self) -> Behaviour | None:
        """This is the watched agent's behaviour, with its overrides."""
        project = self.session.shown.project if self.session.shown.recording else self.session.project
        return project.behaviour_of(project.entity(self.session.shown.agent))

    @property
    def _name(self) -> str | None:
        """The selected behaviour is drawn, or else the watched agent's, which may have no name."""
        session = self.session
        is_watched = self._own is not None and session.selection.path[:1] != (self.section,)
        return session.shown.agent_behaviour if is_watched else session.shown.name_in(self.section)

    @property
    def _state(self) -> AgentState | None:
        """The watched agent has a state here only while it is alive and has the behaviour that is drawn."""
        moment, shown = self.session.results.moment, self.session.shown
        is_here = moment is not None and moment.entity(shown.agent)
        return moment.agent if moment and is_here and self._name == shown.agent_behaviour else None

    def _put_shared(self, name: str) -> Put:
        return lambda label, behaviour: self.session.change(label, (self.section, name), behaviour)

    def _put_own(self, label: str, behaviour: Behaviour) -> None:
        project, agent = self.session.project, self.session.shown.agent or ""
        self.session.edit(label, edits.with_own_behaviour(project, project.entity_index(agent), behaviour))

    def _picture(self, size: XY) -> Child:
        session, name, own = self.session, self._name, self._own
        shared, is_watched = session.project.behaviours.get(name or ""), name == session.shown.agent_behaviour
        if (behaviour := own if own and is_watched else shared) is None:
            entries = building.from_templates(session, self.section)
            ways = [button(one.title, one.run, tip=one.help) for one in [*entries[1:], entries[0]]]
            return column(space(height=16), text(_EMPTY, DIM, indent=20, wrap=int(size[0] - 40)), row(ways, indent=20))
        # Where the agent overrides the wiring, the picture is its own, and so is a change made in it.
        is_shared = shared is not None and _wiring(shared) == _wiring(behaviour)
        put = self._put_own
        if name and shared and is_shared:
            behaviour, put = shared, self._put_shared(name)
        picture = Picture(session, behaviour, self._state, put, self._open_input)
        if not is_watched:
            caption = "Nothing is lit until an entity has this behaviour. Choose one in its form, under Give it to."
        elif is_shared:
            caption = f"Lit by what {session.shown.agent} is doing at the playhead. Click a part to open it."
        else:
            caption = (
                f"This agent belongs to {session.shown.agent} alone, and is not exported. Click a part to open it."
            )
        return self.chart.element(picture.columns(), picture.links(), size, caption)

    def _open_input(self, controller: str, index: int) -> None:
        self.session.select(("controllers", controller))
        self.bench.feature(NeuroWorkspace).forms.open_input(index)

    def _form(self, form: Form, path: JsonPath, behaviour: Behaviour) -> Iterator[Child]:
        session, name = self.session, str(path[1])
        rows, users = (
            BehaviourRows(session, behaviour, self._put_shared(name)),
            behaviour_edits.users_of(session.project, name),
        )
        yield name_row(session, form, path, name)
        yield fault_rows(session, form, path)
        others = {one.id: one.id for one in session.project.entities[:500] if one.id not in users}
        give = partial(building.use_behaviour, session, name)
        hint = Hint("Give it to", "The entity drops the agent that it has.")
        yield form.chooser(hint, others, "choose an entity…", give, "give")
        words = f"Used by {first_few(users)}." if users else "Nobody has it yet."
        yield form.remark(words, DIM if users else WARNING, name="users")
        if own := [one for one in session.project.entities if one.id in users and one.agent and one.agent.overrides()]:
            yield form.remark(f"Overridden in part by {first_few(one.id for one in own)}.")
        yield rows.selector(form)
        yield rows.acting(form, path)
        if behaviour.controller is None:
            yield form.remark("Without a controller it only chooses targets. Add one with + beside Controllers.")

    def side_height(self) -> int:
        return 150

    def side(self, width: float) -> Iterator[Child]:
        session, moment, played = self.session, self.session.results.moment, self.session.results.played
        who = shortened(session.shown.agent or "The agent", width - 100)
        yield text(f"{who} at {session.playback.time:.2f} s", font=theme.bold())
        if played is not None and played.error is not None:
            yield note("The scenario cannot play until its errors are fixed; see Problems.", width)
        elif moment is None or moment.agent is None or self._own is None:
            yield note("Give the agent a behaviour, and this says what it is doing, and why.", width)
        elif moment.entity(session.shown.agent) is None:
            yield note("It has been removed.", width)
        else:
            state = moment.agent
            facts = [f"Target: {state.target or 'nobody'}", f"Action: {state.action or 'none'}"]
            yield note("\n".join([*facts, sentence(whereabouts(state))]), width, INK, name="doing")
            why = state.movement.reason and f"Why its destination last changed: {state.movement.reason}."
            yield note(why, width, name="doing/why")


def _wiring(behaviour: Behaviour) -> object:
    return behaviour.selector, behaviour.controller, behaviour.queries
