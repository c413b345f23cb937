"""The bar above the canvas in the workspaces that show a simulation."""

from functools import partial

from ...model.picture.colours import DIM
from ...widgets.controls import button, combo, names_or_none, row, space, text
from ...widgets.view import Child
from ..commands import building
from ..state.session import Session


def agent_bar(session: Session, width: float) -> Child:
    project = session.project
    agents: dict[str | None, str] = {one.id: one.id for one in project.entities[:500]}
    agent, size = project.entity(session.shown.agent), int(min((width - 280) / 3, 180))
    heatmaps = names_or_none(project.queries)
    if session.project.is_living(agent):
        heatmaps = {None: "(none)", session.shown.query: "by its action"}
    agents |= {} if agent else {None: "(nobody)"}
    selectors, use = names_or_none(project.selectors), partial(building.use_selector, session)
    query = session.shown.query if session.heatmap.everywhere else None
    tip = "A query of this agent. Its target is whoever the selector has chosen."
    return row(
        text("Agent", DIM),
        combo(agents, agent and agent.id, session.shown.watch, width=size, name="agent"),
        text("uses", DIM),
        combo(selectors, session.shown.agent_selector, use, width=size, name="uses"),
        text("Heatmap", DIM),
        combo(heatmaps, query, partial(_show_heatmap, session), width=size, name="heatmap", tip=tip),
        space(width - 3 * size - 266),
        button("Frame all", session.viewport.frame, tip="Show the whole level  (Home)"),
    )


def _show_heatmap(session: Session, query: str | None) -> None:
    session.heatmap.show_everywhere(query is not None)
    if query is not None:
        session.show_query(query)
