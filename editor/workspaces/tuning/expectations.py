"""Making expectations from what is on show, and looking at one."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from ....model.declare.errors import InputError
from ....model.declare.words import amount
from ....model.project import edits
from ....model.project.controller_expectations import OnController
from ....model.project.expectations import BY_ENTITY, Expectation, OnAgent, OnQuery, excerpt_in
from ....model.project.project import Project
from ....model.project.scenario_edits import staged
from ....model.tuning.recorded import capture_recorded
from ....model.tuning.situations import capture, with_entities, without_entity
from ....model.tuning.verdicts import Verdict
from ....widgets.menus import Entry
from ...commands import scenarios
from ...state.session import Session
from .views import ExpectationView

if TYPE_CHECKING:
    from ....model.level.world import LevelWorld

NEAR = 1.5  # A pick within so many metres of a spot has gone there.

TAB = "Expect"
_SITUATION = {"scenario", "agent", "target", "no_target", "present", "absent", "seed", "time", *BY_ENTITY}


def world_in(session: Session) -> "LevelWorld":
    """This is the canvas's own world, whose answers are already at hand."""
    return session.baker.whole_world(session.project.level)


def expect(session: Session, expected: Mapping[str, Any]) -> None:
    """An expectation that is made in a view is about the view's situation, which stays on show."""
    view, project = session.shown.situation, session.project
    if session.shown.recording is not None:
        _expect_of_recorded(session, expected)
        return
    new = capture(
        session.shown.project, world_in(session), expected, session.results.moment, view and view.amend(project)
    )
    if view is not None and view.subject == new.subject:
        new = new.changed(params=dict(view.params(project)))
    elif isinstance(new, OnQuery):
        new = new.changed(params=dict(session.params_on_canvas()))
    time = session.playback.time
    session.apply("Add expectation", edits.add_expectation(project, new))
    session.view.show_tab(TAB)
    if view is not None:
        is_played = not isinstance(new, OnQuery) or new.time is not None
        session.look_at(ExpectationView(session.project, len(project.expectations)), time * is_played)


def _expect_of_recorded(session: Session, expected: Mapping[str, Any]) -> None:
    moment, query = session.results.recorded, expected.get("query")
    if query is None and "should_choose" not in expected:
        raise InputError("this expectation is about the project's own scenario; close the recording first")
    decided = moment and (moment.latest.get("selector") if query is None else moment.queries.get(query))
    if decided is None:
        raise InputError(f"{session.shown.agent or 'the game'} has made no such decision lately; step to one first")
    session.apply(
        "Add expectation", edits.add_expectation(session.project, capture_recorded(session.project, decided, expected))
    )
    session.view.show_tab(TAB)


def should_go_to(session: Session, point: int) -> None:
    """The region is a square around the point, since few single points can be made to win by weights alone."""
    if (evaluation := session.results.evaluation) is None or evaluation.trace is None:
        return
    spot, picks = evaluation.positions[point], evaluation.positions[evaluation.trace.picked]
    # It keeps well clear of a pick that is elsewhere, and always outlasts a change of the generator's spacing.
    room = np.abs(picks[:, :2] - spot[:2]).max(axis=1).min(initial=np.inf) / 4
    half = max(0.75 * evaluation.trace.points.spacing, 0.5, min(room, NEAR * session.project.level.navigation.scale()))
    corners = (spot[:2] + half * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])).round(3).tolist()
    expect_of_query(session, inside=corners, **({"floor": float(spot[2])} if len(spot) == 3 else {}))


def should_choose(session: Session, target: str | None) -> None:
    session.show_workspace(session.view.workspace_for("selectors"))
    expect(session, {"should_choose": target, "name": f"chooses {target or 'nobody'}"})


def expect_of_query(session: Session, **expected: Any) -> None:
    if (query := session.query_on_canvas()) is None:
        raise InputError("an expectation is about a query; make one first")
    spots = next((expected[key] for key in ("inside", "outside", "prefer") if key in expected), None)
    if spots is not None:
        x, y = np.atleast_2d(spots)[:, :2].mean(axis=0).round().astype(int).tolist()
        expected["name"] = (
            f"{'goes to' if 'inside' in expected else 'avoids' if 'outside' in expected else 'prefers'} {x}, {y}"
        )
    expect(session, expected | {"query": query})


def beats_the_pick(session: Session, point: int) -> None:
    trace, evaluation = session.results.trace, session.results.evaluation
    if evaluation is None or trace is None or not len(trace.picked):
        raise InputError("there is no pick to beat")
    better, worse = evaluation.positions[[point, trace.picked[0]]].tolist()
    expect_of_query(session, prefer=better, over=worse)


def query_entries(session: Session) -> list[Entry]:
    """These expectations need no drawing."""
    query, add = session.project.queries.get(session.shown.query or ""), partial(expect_of_query, session)
    return [
        Entry("It finds a point", partial(add, finds=True)),
        Entry("It finds nothing", partial(add, finds=False)),
        *(
            Entry(f"Option {one.name} answers", partial(add, option=one.name))
            for one in (query.options if query else ())
        ),
    ]


def selector_entries(session: Session, time: float) -> list[Entry]:
    if session.shown.recording is not None:
        state, group = session.results.moment and session.results.moment.selector_state, "It should have chosen"
        names = [*state.decision.candidates[:60], None] if state and state.decision else []
        return [Entry(name or "nobody", partial(should_choose, session, name), group) for name in names]
    if (history := session.results.history) is None:
        return []
    now, overall, add = f"At {time:.2f} s the target should be", "Over the whole scenario", partial(expect, session)
    return [
        *(
            Entry(name or "nobody", partial(add, {"chooses": name, "time": time}), now)
            for name in [*history.names[:30], None]
        ),
        Entry("At most a few switches", partial(add, {"max_switches": min(len(history.switches[1:]), 3)}), overall),
        Entry("No dithering", partial(add, {"max_flip_backs": 0}), overall),
    ]


def expect_of_agent(session: Session, name: str, **expected: Any) -> None:
    expect(session, expected | {"name": f"{session.shown.agent} {name}", "agent": session.shown.agent})


def expect_in_region(session: Session, corners: Sequence[Sequence[float]], **floor: float) -> None:
    time = session.playback.time
    expect_of_agent(session, f"is there at {amount(time, 's')}", is_in=corners, time=time, **floor)


def agent_entries(session: Session, draw: Callable[[str], None], time: float) -> list[Entry]:
    if (history := session.results.history) is None or not history.action_names or session.shown.recording:
        return []

    def draw_region() -> None:
        session.playback.pause_at(time)
        draw("is_in")

    group, at, add = f"At {time:.2f} s {history.agent} should", amount(time, "s"), partial(expect_of_agent, session)
    settle = partial(add, f"settles by {at}", settles_by=time)
    return [
        Entry("be in a region…", draw_region, group, "Then draw the region on the canvas."),
        Entry("have settled", settle, group, "From then on it stands still, and keeps its destination."),
        *(
            Entry(f"do: {action}", partial(add, f"does {action} at {at}", does=action, time=time), group)
            for action in history.action_names[:30]
        ),
    ]


def workspace_of(session: Session, expectation: Expectation) -> str:
    """An agent's expectation is viewed in any workspace that has the timeline, which only Queries lacks."""
    view = session.view
    if isinstance(expectation, OnAgent):
        return view.workspace_for("selectors") if view.workspace == "queries" else view.workspace
    return view.workspace_for(expectation.subject[0])


def recapture(session: Session, index: int, verdict: Verdict | None) -> None:
    """Make the same expectation again, in the project's own situation."""
    old, moment = session.project.expectations[index], None if session.shown.situation else session.results.moment
    dropped = _SITUATION if isinstance(old, OnQuery) else _SITUATION - {"time"}
    dropped = dropped - {"agent"} if isinstance(old, OnAgent) else dropped
    kept = {key: value for key, value in old.fields().items() if key not in dropped}
    new = capture(session.project, world_in(session), kept, moment)
    session.change("Recapture situation", ("expectations", index), new.changed(name=old.name))
    if session.shown.situation is not None:
        go_to(session, index, verdict)


def bring_in(session: Session, index: int, names: Sequence[str]) -> None:
    expectation = session.project.expectations[index]
    changed = with_entities(staged(session.project, expectation), expectation, names)
    session.change("Bring into expectation", ("expectations", index), changed)


def leave_out(session: Session, index: int, name: str) -> None:
    expectation = session.project.expectations[index]
    changed = without_entity(staged(session.project, expectation), expectation, name)
    session.change("Leave out of expectation", ("expectations", index), changed)


def is_on_show(project: Project, expectation: Expectation) -> bool:
    if excerpt_in(expectation) is not None:
        return False
    same_cast = len(expectation.cast(project.entities)) == len(project.entities)
    return (
        same_cast
        and expectation.scenario == project.scenario
        and (isinstance(expectation, OnAgent) or expectation.agent in (None, project.preview.agent))
        and all(
            tuple(expectation.positions.get(one.id, one.position)) == one.position
            and expectation.attributes.get(one.id, {}).items() <= one.attributes.items()
            for one in project.entities
        )
    )


def go_to(session: Session, index: int, verdict: Verdict | None) -> None:
    """Show its situation, and pin the spot that should have won."""
    expectation, project = session.project.expectations[index], session.project
    if expectation.scenario not in (None, *project.scenarios):  # There is no situation to show.
        session.select(("expectations", index))
        return
    scenario = project.scenario if isinstance(expectation, OnController) else expectation.scenario
    scenarios.switch(session, scenario, partial(_show, session, index, verdict))


def follow_scenario(session: Session, index: int) -> None:
    """It forgets where everyone stood, and so takes them as its scenario has them from now on."""
    expectation = session.project.expectations[index]
    session.change(
        "Follow the scenario",
        ("expectations", index),
        expectation.changed(present=None, **{key: {} for key in BY_ENTITY}),
    )


def _show(session: Session, index: int, verdict: Verdict | None) -> None:
    expectation = session.project.expectations[index]
    section, name = expectation.subject
    session.show_workspace(workspace_of(session, expectation))
    if isinstance(expectation, OnAgent):
        session.shown.watch(expectation.agent)
    elif name in getattr(session.project, section):
        session.show_subject(section, name)
    session.clear_selection()
    session.select(("expectations", index))
    if isinstance(expectation, OnController):  # It has no situation to look at.
        session.leave_situation()
        return
    time = getattr(expectation, "time", None) or (verdict and verdict.time) or 0
    session.look_at(view := ExpectationView(session.project, index), time)
    if view.recording is not None:
        session.show_moment(view.recording.viewer.recording.end)
        session.shown.watch(session.shown.agent)
    session.heatmap.pin_at(
        tuple(verdict.wanted[0].tolist()) if verdict and not verdict.passed and len(verdict.wanted) else None
    )
    session.view.show_tab(TAB)
