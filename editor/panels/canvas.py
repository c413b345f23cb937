"""The level with its heatmap, and the bar above it that chooses what is shown."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from ...model.debugger.pinning import verdict
from ...model.declare.errors import quoted
from ...model.declare.tree import find
from ...model.declare.words import counted, figure, sentence
from ...model.picture import colours, scenario
from ...model.picture.camera import Camera
from ...model.picture.contexts import member_marks
from ...model.picture.label_placer import LabelPlacer
from ...model.picture.marks import TEXT, Block, Dot, Mark, label, line, text
from ...model.picture.overlay import LEGEND_WIDTH
from ...model.query.trace import Trace
from ...model.world.entities import Entity
from ...model.world.units import XY
from ...widgets import cards, theme
from ...widgets.cards import CardRow
from ...widgets.controls import row, sketch
from ...widgets.inputs import LEFT, RIGHT, Pointer
from ...widgets.menus import Entry
from ...widgets.view import Element
from ..state.engine import Engine, Painting
from ..state.session import Session
from ..state.viewport import GUTTER
from ..tools import drawing
from ..tools.base import Tool
from ..tools.hits import point_under
from ..tools.jumping import LinkTool
from ..tools.linking import WaypointTool
from ..tools.routing import RouteTool
from ..tools.ruler import RulerTool
from ..tools.selecting import MOST_OUTLINED, PinTool, SelectTool
from . import orbit_view, view_banner
from .orbit_view import OrbitView

TOOLS = (
    PinTool, drawing.EntityTool, drawing.BoxTool, drawing.WallTool, drawing.RoundTool,
    drawing.PolygonTool, drawing.HoleTool, drawing.AreaTool, drawing.PlatformTool, drawing.RampTool,
    RouteTool, WaypointTool, LinkTool, RulerTool,
)  # fmt: skip
_POINTING = ("select", "why?")
_FIRST_START = "Only the first start is slow; later ones load this from a cache."


class CanvasPanel:
    def __init__(self, session: Session, engine: Engine) -> None:
        self.session, self.engine = session, engine
        # Features add to these three lists. Marks get the camera, and the placer that keeps labels apart.
        self.tool_kinds: list[type[Tool]] = list(TOOLS)
        self.marks: list[Callable[[Camera, LabelPlacer], Iterable[Mark]]] = []
        self.point_entries: list[Callable[[int], Entry]] = []
        self._tools: dict[str, Tool] = {}
        self._document: object = None
        self._highlighted: int | None = None
        self._hover: Pointer | None = None
        self._last: XY = (0, 0)
        self._orbit = OrbitView(session, engine)

    @property
    def tools(self) -> dict[str, Tool]:
        """Each project gets new tools, so that no measurement or half-drawn outline carries over."""
        if self._document is not self.session.document:
            self._document = self.session.document
            tools = [SelectTool(self.session, self.point_entries), *(kind(self.session) for kind in self.tool_kinds)]
            self._tools = {tool.title.lower(): tool for tool in tools}
        return self._tools

    @property
    def tool(self) -> Tool:
        return self.tools[self.session.view.tool]

    def use(self, tool: str) -> None:
        self.tool.cancel()
        self.session.view.use_tool(tool)
        if self.session.viewport.layout == "3d" and tool not in _POINTING:  # The other tools work in the plan.
            self.session.viewport.lay_out("both")

    @property
    def hint(self) -> str:
        if self._orbit.hover or self.session.viewport.layout == "3d":
            return orbit_view.HINT
        if self.session.shown.recording is not None and self.session.view.tool == "select":
            return "Click an agent to watch it, or a point to ask why. Right-click where it should have gone."
        return self.tool.hint

    def highlight(self, point: int | None) -> None:
        """Ring the point that another panel is pointing at."""
        self._highlighted = point

    def finish(self) -> None:
        self.tool.finish()

    def escape(self) -> None:
        """Each press lets go of one more thing: the gesture, the tool, the pin, the view, the selection."""
        session = self.session
        if self.tool.cancel():
            return
        if session.view.tool != "select":
            session.view.use_tool("select")
        elif session.heatmap.pin is not None:
            session.heatmap.pin_at(None)
        elif session.shown.situation is not None:
            session.leave_situation()
        else:
            session.clear_selection()

    def _pointed(self, event: Pointer) -> None:
        session, last, self._last = self.session, self._last, event.at
        self._hover = event if event.kind == "hover" else None
        if event.kind == "wheel":
            session.viewport.zoom(1.2**event.wheel, event.at)
        elif event.button == LEFT and event.kind != "leave":
            getattr(self.tool, event.kind)(event)
        elif event.kind == "drag":
            session.viewport.look(session.viewport.camera.panned((event.at[0] - last[0], event.at[1] - last[1])))
        elif event.kind == "release" and event.button == RIGHT and not event.dragged:
            self.tool.right_click(event)
        session.viewport.set_moving(event.kind == "drag" and event.button != LEFT)

    def pointed_spot(self) -> XY | None:
        """Give the pointer's place in the level, if it is over the canvas."""
        return self._hover and tuple(self.session.viewport.camera.to_level(self._hover.at).tolist())

    def _hovered_point(self) -> int | None:
        if self.session.dialogs.current:
            return None
        if self._orbit.hover is not None:
            return self._orbit.point_under(self._orbit.hover.at)
        return (
            point_under(self.session, self._hover.at) if self._hover and self.session.view.tool in _POINTING else None
        )

    def hover_card(self, window: XY) -> list[Mark]:
        point, trace, hover = self._hovered_point(), self.session.results.trace, self._orbit.hover or self._hover
        if hover is None or self.session.dialogs.current:
            return []
        rows = [] if point is None or trace is None else _point_rows(trace, point)
        picture = (self.engine.orbit if self._orbit.hover else self.engine.plan).picture
        rows += [CardRow([words], colours.WARNING) for words in (picture.footing_at(hover.at) if picture else ())]
        return cards.card(rows, hover.screen, window) if rows else []

    def element(self) -> Element:
        viewport, views = self.session.viewport, []
        # A view that is put away does not hear the pointer leave.
        self._hover = None if viewport.layout == "3d" else self._hover
        self._orbit.hover = None if viewport.layout == "plan" else self._orbit.hover
        if viewport.layout != "3d":
            views.append(self._view(self.engine.plan, viewport.camera, pointer=self._pointed, name="canvas"))
        if viewport.layout != "plan":
            views.append(self._view(self.engine.orbit, viewport.orbit, pointer=self._orbit.pointed, name="3D canvas"))
        return row(views, horizontal_spacing=GUTTER)

    def _view(self, painting: Painting, size: Camera, **settings: Any) -> Element:
        picture, is_first = painting.picture, not size.in_3d or self.session.viewport.layout == "3d"
        camera = picture.shot.camera if picture else size  # Marks stay in step with the painted image.
        placer = LabelPlacer(picture.placer.taken if picture else ())
        return sketch(
            size.width,
            size.height,
            [Block((0, 0), (size.width, size.height), colours.VOID)],
            painting.texture.drawn(),
            picture.marks if picture else [] if size.in_3d else self._bare_level(),
            [mark for marks in self.marks for mark in marks(camera, placer)],
            self._entity_marks(camera),
            self._selected_marks(camera) if size.in_3d else list(self.tool.marks(camera)),
            self._ring(camera),
            picture.legend if picture and is_first else None,
            self._notices() if is_first else None,
            key=settings["name"],
            **settings,
        )

    def _bare_level(self) -> list[Mark]:
        """Only outlines are drawn until the kernels that paint the level are ready."""
        level, camera = self.session.project.level, self.session.viewport.camera
        shapes = [*level.platforms, *level.obstacles][:300]
        return [line(camera.to_pixels(shape.polygon), colours.WALL, closed=True) for shape in shapes]

    def _entity_marks(self, camera: Camera) -> list[Mark]:
        """Draw the entities, with their routes and the agent's target."""
        session, moment = self.session, self.session.results.moment
        if session.shown.recording is not None and moment is None:
            return []
        routes = session.shown.simulating or session.view.tool == "route" or session.selection.path[:1] == ("entities",)
        colour_of = session.shown.colours
        return list(
            scenario.cast_marks(session.shown.scenario, moment, camera, routes, session.results.entities, colour_of)
        )

    def _selected_marks(self, camera: Camera) -> list[Mark]:
        session = self.session
        chosen = [find(session.project, path) for path in session.selection.paths[-MOST_OUTLINED:]]
        names = {one.id for one in chosen if isinstance(one, Entity)}
        return list(member_marks((one for one in session.results.entities if one.id in names), {}, camera))

    def _ring(self, camera: Camera) -> list[Mark]:
        evaluation, point = self.session.results.evaluation, self._hovered_point()
        point = self._highlighted if point is None else point
        if evaluation is None or point is None or point >= len(evaluation.positions):
            return []
        x, y = camera.to_pixels(evaluation.positions[point]).tolist()
        return [Dot((x, y), 8, colours.CLEAR, colours.INK, 2)]

    def _notices(self) -> list[Mark]:
        session, camera, marks = self.session, self.session.viewport.camera, []
        top = 0 if session.shown.situation is None else view_banner.HEIGHT
        if session.shown.situation is not None:
            corners = [(1, top), (camera.width - 1, top), (camera.width - 1, camera.height - 1), (1, camera.height - 1)]
            marks.append(line(corners, colours.WARNING, 2, closed=True))
        if session.view.as_game:
            marks += label((LEGEND_WIDTH + 24, camera.height - 16), _as_game(session), colours.WARNING, align=0)
        if self.engine.starting is not None and not session.baker.is_baking:
            step, done = self.engine.starting
            x, y = camera.width / 2, camera.height / 2
            marks += [
                Block((x - 215, y - 50), (x + 215, y + 50), theme.PANEL, 8),
                text((x, y - 26), f"Compiling {step}…", size=TEXT + 3, align=0.5),
                Block((x - 190, y - 3), (x + 190, y + 3), theme.FIELD, 3),
                Block((x - 190, y - 3), (x - 184 + 374 * done, y + 3), colours.ACCENT, 3),
                text((x, y + 26), _FIRST_START, colours.DIM, align=0.5),
            ]
        elif self.engine.is_slow:
            marks += label(
                (camera.width - 12, top + 16),
                "Baking the level…" if session.baker.is_baking else "Working…",
                colours.WARNING,
                align=1,
            )
        if session.dialogs.message is not None:
            marks += cards.banner(session.dialogs.message.words, session.dialogs.message.colour, camera.width, top + 10)
        elif self.engine.starting is None and (advice := self._advice()):
            marks += cards.banner(advice, theme.HOVER, camera.width, top + 10)
        return marks

    def _advice(self) -> str:
        session = self.session
        shown = session.results.evaluation and session.results.evaluation.shown
        if session.view.tool != "select":
            return self.tool.hint
        if session.results.evaluation and (faults := session.results.evaluation.world.faults):
            remedy = " Click it under Models to choose its file again." * (faults[0].path[1] == "models")
            return f"{sentence(faults[0].message)}.{remedy}"
        if session.shown.recording is not None:
            return _of_recording(session)
        if not session.project.entities:
            return _of_empty_level(session)
        if session.shown.project.preview.agent is None:
            return "Nobody is the agent yet. Right-click an entity and choose Make it self, or place one with Entity."
        if shown is not None and shown.trace is None and session.view.workspace == "queries":
            return f"The option {quoted(shown.name)} {shown.status.value}: {shown.reason}"
        return ""


def _of_empty_level(session: Session) -> str:
    level = session.project.level
    if session.view.workspace == "neurocontroller":
        return ""  # A network can be trained without anyone to drive.
    if level.obstacles or level.models or session.project.editor.source:
        return "Use Entity (E), in the tools on the left, to place an agent and then an enemy."
    return "Draw obstacles with the tools on the left, then use Entity to place an agent and an enemy."


def _of_recording(session: Session) -> str:
    """Why the canvas has no heatmap, if that is not plain."""
    played, evaluation = session.results.played, session.results.evaluation
    if played is not None and played.error is not None:
        return f"This part of the recording cannot be shown: {played.error.message}."
    if evaluation is None or evaluation.request.query is None or evaluation.trace is not None:
        return ""
    if (shown := evaluation.shown) is not None:
        return f"The option {quoted(shown.name)} {shown.status.value}: {shown.reason}."
    return "".join(f"{one.text}." for one in evaluation.problems[:1])


def _as_game(session: Session) -> str:
    query = ("queries", session.query_on_canvas())
    marks = Counter(one.mark for one in session.results.problems if one.mark and one.path[:2] == query)
    facts = ", ".join(f"{counted(count, 'node')} {mark}" for mark, count in marks.items())
    return f"Heatmap as the game: {facts}" if facts else "Heatmap as the game"


def _point_rows(trace: Trace, point: int) -> list[CardRow]:
    ranked, entity = trace.ranked, trace.points.entity(point)
    placed = bool(ranked.placed()[point])
    position = ", ".join(figure(one, 6) for one in (trace.points.positions if placed else trace.generated)[point])
    rows = [
        CardRow([verdict(trace, point)], colours.INK if math.isfinite(ranked.totals[point]) else colours.BAD),
        CardRow([f"{entity.id} at {position}" if entity else f"at {position}"], colours.DIM),
    ]
    if placed and ranked.tests:
        rows.append(CardRow(["", "value", "score"], colours.DIM))
    for one in ranked.tests if placed else ():
        score = "" if one.scores is None or math.isnan(one.scores[point]) else figure(one.scores[point])
        cells = [one.test.id, one.test.value_text(one.values[point]), score if one.passed[point] else "rejects"]
        rows.append(CardRow(cells, colours.INK if one.passed[point] else colours.BAD))
    return rows
