"""What a workspace puts around the canvas: a bar above it, tabs below it, and a pane under the inspector."""

from collections.abc import Callable, Iterable
from typing import ClassVar

from ...model.picture.marks import TEXT, text_width
from ...model.world.units import XY
from ...widgets import theme
from ...widgets.controls import button, column, row, space
from ...widgets.view import Child
from ..session import Session
from ..tuning import expectations
from .nodes import NodesPanel
from .problems import problem_list

NODES_TIP = "Right-click to add a node. Drag a test, or wire its pins, to move it."

EXPECT_TIP = "Say what should happen, keep it checked, and let Fit find the numbers"
TabButton = tuple[str, Callable[[], object], str]


class Workspace:
    title: ClassVar[str]
    tip: ClassVar[str]
    lower_share: ClassVar[float] = 0.31  # of the window's height, at first
    least_lower: ClassVar[int] = 200  # the pixels that its tabs need, if the window has them

    def __init__(self, session: Session) -> None:
        self.session = session
        self.nodes: NodesPanel | None = None

    @property
    def busy(self) -> bool:
        return False

    @property
    def is_animated(self) -> bool:
        """Whether its tab moves by itself, and so must be drawn on every frame."""
        return False

    def tabs(self) -> dict[str, str]:
        """With their tooltips. Problems is added to every workspace."""
        raise NotImplementedError

    def collect(self) -> bool:
        """Take in what its workers have finished, and say whether there was anything."""
        return False

    def bar(self, width: float) -> Child:
        raise NotImplementedError

    def body(self, tab: str, size: XY) -> Child:
        raise NotImplementedError

    def side(self, width: float) -> Iterable[Child]:
        raise NotImplementedError

    def side_height(self) -> int:
        raise NotImplementedError

    def tab_buttons(self, tab: str) -> list[TabButton]:
        if self.nodes is None:
            return []
        graph = self.nodes.graph
        fold: TabButton = (
            "Details" if graph.is_compact else "Overview",
            lambda: setattr(graph, "compact", not graph.is_compact),
            "Show the nodes with their words, or small and all at once",
        )
        add: TabButton = ("+ Add node", self.nodes.add_menu, "Add a node  (Shift+A)")
        return [fold, add] if tab == "Nodes" and (graph.overflows or graph.is_compact) else [add]

    def lower(self, size: XY) -> list[Child]:
        session, tabs = self.session, self.tabs() | {"Problems": "What is wrong or suspect"}
        tab, inner = session.tab if session.tab in tabs else next(iter(tabs)), (size[0], size[1] - theme.ROW - 4)
        body = column(
            problem_list(session, inner) if tab == "Problems" else self.body(tab, inner), key=(self.title, tab)
        )
        unmet = sum(not one.passed for one in session.verdicts)
        counts = {"Problems": len(session.problems), expectations.TAB: unmet and f"{unmet} unmet"}
        labels = {one: f"{one} ({counts[one]})" if counts.get(one) else one for one in tabs}
        headers = [
            button(
                label,
                lambda one=one: setattr(session, "tab", one),
                name=f"tab/{one}",
                tip=tabs[one],
                theme=theme.chosen() if one == tab else theme.quiet(),
            )
            for one, label in labels.items()
        ]
        extras = self.tab_buttons(tab)
        free = (
            size[0]
            - sum(text_width(words, TEXT) + 18.5 for words in [*labels.values(), *(one[0] for one in extras)])
            - 10
        )
        buttons = [button(label, run, tip=tip) for label, run, tip in extras]
        return [row(headers, space(free + 6), buttons), body]
