"""The tabs under the canvas."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from ...model.picture.marks import TEXT, text_width
from ...model.world.units import XY
from ...widgets import theme
from ...widgets.controls import button, column, row, space
from ...widgets.view import Child
from ..state.session import Session
from .nodes import NodesPanel
from .problems import problem_list

TabButton = tuple[str, Callable[[], object], str]  # These are its label, its command and its tooltip.


class Tab(NamedTuple):
    title: str
    tip: str
    body: Callable[[XY], Child]
    buttons: Sequence[TabButton] | None = None  # By default, it has the button that adds a node.
    badge: str | int = ""  # This follows the title in brackets, unless it is empty or 0.


def fill_button(session: Session) -> TabButton:
    if session.view.tabs_fill:
        return "Restore", session.view.toggle_filling, "Bring back the other panes (F6)"
    return "Expand", session.view.toggle_filling, "Fill the window (F6)"


def tab_pane(session: Session, own: Sequence[Tab], nodes: NodesPanel | None, size: XY) -> list[Child]:
    problems = Tab(
        "Problems", "What is wrong or suspect", partial(problem_list, session), None, len(session.results.problems)
    )
    tabs = {f"{one.title} ({one.badge})" if one.badge else one.title: one for one in [*own, problems]}
    front = next((one for one in tabs.values() if one.title == session.view.tab), own[0])
    body = column(front.body((size[0], size[1] - theme.ROW - 4)), key=(session.view.workspace, front.title))
    headers = []
    for label, one in tabs.items():
        show, look = partial(session.view.show_tab, one.title), theme.chosen() if one is front else theme.quiet()
        headers.append(button(label, show, name=f"tab/{one.title}", tip=one.tip, theme=look))
    extras = nodes.buttons(front.title == "Nodes") if nodes and front.buttons is None else front.buttons or ()
    if session.view.tabs_fill and fill_button(session) not in extras:
        extras = [*extras, fill_button(session)]
    used = sum(text_width(words, TEXT) + 18.5 for words in [*tabs, *(one[0] for one in extras)])
    return [row(headers, space(size[0] - used - 4), [button(label, run, tip=tip) for label, run, tip in extras]), body]
