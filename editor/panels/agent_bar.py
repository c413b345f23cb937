"""The bar above the canvas in the workspaces that show a simulation."""

from functools import partial

from ...model.picture.colours import DIM
from ...widgets.controls import button, combo, names_or_none, row, space, text, toggle
from ...widgets.view import Child, Element
from ..commands import building
from ..state.session import Session

AS_GAME_WIDTH = 92
_AS_GAME_TIP = (
    "Preview as the game\nThe heatmap then uses only what your game's world can answer, and estimates the rest."
    " File > What the game supplies… says what that is."
)


def as_game_toggle(session: Session) -> Element:
    return toggle(
        "As the game", session.view.as_game, session.view.toggle_as_game, width=AS_GAME_WIDTH, tip=_AS_GAME_TIP
    )


def agent_bar(session: Session, width: float, by_behaviour: bool = False) -> Child:
    """It says which selector the agent uses, or else which behaviour."""
    if session.shown.recording is not None:
        return _recording_bar(session, width)
    project, width = session.project, width - AS_GAME_WIDTH - 6
    agents: dict[str | None, str] = {one.id: one.id for one in project.entities[:500]}
    agent, size = project.entity(session.shown.agent), int(min((width - 280) / 3, 180))
    heatmaps = names_or_none(project.queries)
    if session.project.is_living(agent):
        heatmaps = {None: "(none)", session.shown.query: "by its action"}
    agents |= {} if agent else {None: "(nobody)"}
    uses, used = names_or_none(project.selectors), session.shown.agent_selector
    watch, use = session.shown.watch, partial(building.use_selector, session)
    if by_behaviour:
        used, watch, use = session.shown.agent_behaviour, partial(_watch, session), partial(_use_behaviour, session)
        uses = names_or_none(project.behaviours, "(its own)" if agent and agent.agent and not used else "(none)")
    query = session.shown.query if session.heatmap.everywhere else None
    tip = "A query of this agent. Its target is whoever the selector has chosen."
    return row(
        text("Agent", DIM),
        combo(agents, agent and agent.id, watch, width=size, name="agent"),
        text("uses", DIM),
        combo(uses, used, use, width=size, name="uses"),
        text("Heatmap", DIM),
        combo(heatmaps, query, partial(_show_heatmap, session), width=size, name="heatmap", tip=tip),
        space(width - 3 * size - 266),
        as_game_toggle(session),
        button("Frame all", session.viewport.frame, tip="Show the whole level  (Home)"),
    )


def _recording_bar(session: Session, width: float) -> Child:
    """The strip above it chooses the agent, and what an agent used cannot be changed."""
    is_on = session.heatmap.everywhere
    tip = "Show the agent's latest query, from the answers that the game gave"
    return row(
        toggle("Heatmap", is_on, partial(session.heatmap.show_everywhere, not is_on), tip=tip),
        row(button("Frame all", session.viewport.frame, tip="Show the whole level  (Home)")),
        xoffset=width - 82,
    )


def _watch(session: Session, agent: str | None) -> None:
    """The form and the picture follow the agent."""
    session.shown.watch(agent)
    if (name := session.shown.agent_behaviour) in session.project.behaviours:
        session.select(("behaviours", str(name)))
    elif agent is not None:
        session.select(("entities", session.project.entity_index(agent)))


def _use_behaviour(session: Session, name: str | None) -> None:
    if name != session.shown.agent_behaviour:
        building.use_behaviour(session, name)
        _watch(session, session.shown.agent)


def _show_heatmap(session: Session, query: str | None) -> None:
    session.heatmap.show_everywhere(query is not None)
    if query is not None:
        session.show_query(query)
