"""What a feature registers, and the shared panels that it registers with."""

from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar, NamedTuple, TypeVar

from ...model.picture.colours import Colour
from ...model.picture.marks import Mark
from ...widgets.view import Child
from ..commands.action import Action
from ..forms.inspector import InspectorPanel
from ..state.engine import Engine
from ..state.session import Session
from .agent_bar import agent_bar
from .canvas import CanvasPanel
from .nodes import NodesPanel
from .outline import OutlinePanel
from .tabs import Tab
from .timeline import TimelinePanel

F = TypeVar("F", bound="Feature")


class StatusButton(NamedTuple):
    name: str
    words: str  # The button is hidden while this is empty.
    colour: Colour
    run: Callable[[], object]


class Strip(NamedTuple):
    """A pane above the canvas. Both functions are given the width that its contents have."""

    height: Callable[[float], int]
    element: Callable[[float], Child]


class Workbench:
    def __init__(self, session: Session, engine: Engine, kinds: Sequence[type["Feature"]]) -> None:
        self.session, self.engine = session, engine
        self.canvas, self.inspector = CanvasPanel(session, engine), InspectorPanel(session)
        self.outline, self.timeline = OutlinePanel(session, self.canvas), TimelinePanel(session)
        self.features: list[Feature] = []
        for kind in kinds:  # A feature's constructor may ask for an earlier one.
            self.features.append(kind(self))
        self.workspaces = {one.title.lower(): one for one in self.features if isinstance(one, Workspace)}

    @property
    def workspace(self) -> "Workspace":
        return self.workspaces[self.session.view.workspace]

    def tabs(self) -> list[Tab]:
        return [*self.workspace.tabs(), *(tab for one in self.features for tab in one.shared_tabs())]

    def feature(self, kind: type[F]) -> F:
        return next(one for one in self.features if isinstance(one, kind))


class Feature:
    """It holds its own state. Its constructor adds its tools, marks, sections and forms to the bench's panels."""

    def __init__(self, bench: Workbench) -> None:
        self.bench, self.session = bench, bench.session

    @property
    def busy(self) -> bool:
        return False

    def collect(self) -> bool:
        """Take in what its workers have finished, and say whether the window has to change."""
        return False

    def actions(self) -> list[Action]:
        return []

    def shared_tabs(self) -> list[Tab]:
        """These follow the tabs of every workspace."""
        return []

    def strip(self) -> Strip | None:
        """There is room for one, which goes to the last feature that has any."""
        return None

    def marks(self) -> list[Mark]:
        """These are drawn over the whole window on every frame."""
        return []

    def status_buttons(self) -> list[StatusButton]:
        return []


class Workspace(Feature):
    """This feature has a bar above the canvas, tabs below it, and a pane under the inspector."""

    title: ClassVar[str]
    tip: ClassVar[str]
    section: ClassVar[str]  # Selecting an item of this section of the project opens the workspace.
    lower_share: ClassVar[float] = 0.31  # The tabs start with this share of the window's height.
    least_lower: ClassVar[int] = 200  # The tabs get this many pixels, if the window has them.
    nodes: NodesPanel | None = None

    @property
    def spares_canvas(self) -> bool:
        """Whether the canvas has nothing to show, so that the tabs start as tall as they may."""
        return False

    @property
    def is_animated(self) -> bool:
        """A tab that moves by itself must be drawn on every frame."""
        return False

    def tabs(self) -> list[Tab]:
        """Problems is added to these in every workspace."""
        raise NotImplementedError

    def bar(self, width: float) -> Child:
        return agent_bar(self.session, width)

    def side(self, width: float) -> Iterable[Child]:
        raise NotImplementedError

    def side_height(self) -> int:
        raise NotImplementedError
