"""Going from decision to decision, and saying what one should have been."""

from collections.abc import Sequence
from functools import partial

from ....model.declare.errors import InputError
from ....model.project import edits
from ....model.project.expectations import EXPECTATIONS
from ....model.recording.entries import SECTION_OF
from ....model.replay.decided import Decided, Place, decision_at
from ....widgets.menus import Entry
from ...state.session import Session
from ..tuning import expectations

_KIND_IN = {section: kind for kind, section in SECTION_OF.items()}


def kind_on_show(session: Session) -> str | None:
    """Each workspace shows the decisions of what it edits. That of behaviours shows all."""
    return _KIND_IN.get(session.view.workspaces.get(session.view.workspace, ""))


def decision_on_show(session: Session) -> Decided | None:
    moment, kind = session.results.recorded, kind_on_show(session)
    if moment is None:
        return None
    if kind == "query":
        return moment.queries.get(session.shown.query or "")
    return moment.latest.get(kind) if kind else max(moment.latest.values(), key=lambda one: one.place, default=None)


def step(session: Session, way: int) -> None:
    """Between two decisions, a step back goes to the one on show."""
    view, moment, kind = session.shown.recording, session.results.recorded, kind_on_show(session)
    if view is None or moment is None:
        return
    # The moment may not have caught up with the last step.
    place = view.looking(session.playback.tick).decision or moment.place
    if (found := next(view.viewer.survey.decisions_from(place, way, session.shown.agent, kind), None)) is None:
        raise InputError(
            f"{session.shown.agent or 'the game'} has no {('earlier', 'later')[way > 0]} {kind or 'decision'}"
        )
    _show(session, found)


def go_to(session: Session, time: float, agent: str | None, place: Place | None) -> None:
    """A decision is shown in the workspace of its kind, on the same tab."""
    view, tab = session.shown.recording, session.view.tab
    if view is not None and place is not None and (decided := decision_at(view.viewer.recording, place)):
        if kind_on_show(session) not in (None, decided.entry.type):
            session.show_workspace(session.view.workspace_for(decided.subject[0]))
            session.view.show_tab(tab)
        _show(session, decided)
    else:
        session.watch_recorded(agent)
        session.show_moment(time)


def _show(session: Session, decided: Decided) -> None:
    section, name = decided.subject
    session.watch_recorded(decided.entry.agent)
    session.show_moment(decided.time, decided.place)
    if name in getattr(session.project, section) and name != session.shown.name_in(section):
        if session.selection.path[:1] == (section,):
            session.clear_selection()
        session.show_query(name) if section == "queries" else session.shown.show(section, name)


def corrections(session: Session) -> Sequence[Entry]:
    """Each makes an expectation of the latest decision of its kind."""
    moment, kind, evaluation = session.results.recorded, kind_on_show(session), session.results.evaluation
    entries: list[Entry] = []
    if kind == "query" and evaluation is not None and evaluation.pinned is not None:
        go = partial(expectations.should_go_to, session, evaluation.pinned.point)
        entries.append(Entry("gone to the pinned point", go, "It should have"))
    if kind in ("selector", None):
        entries += expectations.selector_entries(session, 0)
    if kind in ("controller", None) and moment is not None and (chose := moment.latest.get("controller")):
        actions = getattr(session.project.controllers.get(chose.entry.name), "actions", ())
        entries += [
            Entry(one, partial(_should_do, session, chose, one), "Its action should have been") for one in actions
        ]
    return entries


def _should_do(session: Session, chose: Decided, action: str) -> None:
    name, moment = chose.entry.name, session.results.recorded
    assert moment is not None
    inputs = dict(zip(session.project.controllers[name].input_names, chose.inputs(moment.rules), strict=True))
    fields = {"name": f"{action} at {chose.frame.time:.2f} s", "controller": name, "inputs": inputs, "decides": action}
    session.show_subject("controllers", name)
    session.apply("Add expectation", edits.add_expectation(session.project, EXPECTATIONS.parse(fields)))
    session.view.show_tab(expectations.TAB)
