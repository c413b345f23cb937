"""The left pane: the tools, and a list of everything in the project."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from ...model.declare.errors import JsonPath
from ...model.declare.words import amount, parse_number
from ...model.level.level import SHAPE_LISTS
from ...model.picture.colours import ACCENT, DIM, INK, Colour, distinct
from ...model.picture.marks import shortened
from ...model.picture.styles import shape_colour
from ...model.project import groups
from ...widgets import theme
from ...widgets.controls import button, field, item, note, pane, row, rule, text, toggle
from ...widgets.inputs import command_down, shift_down
from ...widgets.menus import Entry
from ...widgets.view import Child, Element
from ..commands import building
from ..state.session import Session
from .canvas import CanvasPanel

MOST_ROWS = 60


class Line(NamedTuple):
    path: JsonPath
    name: str
    colour: Colour
    bullet: str = "■"
    remark: str = ""


class OutlinePanel:
    def __init__(self, session: Session, canvas: CanvasPanel) -> None:
        self.session, self.canvas = session, canvas
        self._closed: set[str] = set()
        self._kept: dict[str, tuple[object, Child]] = {}
        self._named: dict[str, Callable[[], Sequence[Entry]]] = {}

    def add_section(self, section: str, ways_to_add: Callable[[], Sequence[Entry]]) -> None:
        """List a named section of the project, above the entities."""
        self._named[section] = ways_to_add

    def _named_section(self, section: str, width: float) -> Child:
        session, on_show = self.session, self.session.shown.name_in(section)
        lines = [
            Line((section, name), name, *((ACCENT, "▶") if name == on_show else (theme.MUTED, "▷")))
            for name in getattr(session.project, section)
        ]
        return self._section(
            section.title(), lines, len(lines), width, lambda: session.dialogs.menu(self._named[section]())
        )

    def tools(self, width: float) -> list[Element]:
        size = int((width - 2 * 4) / 3)
        buttons = [
            toggle(
                tool.title,
                name == self.session.view.tool,
                lambda name=name: self.canvas.use(name),
                width=size,
                height=24,
                font=theme.small(),
                tip=f"{tool.title}  ({tool.key})\n{tool.hint}",
                name=f"tool/{name}",
            )
            for name, tool in self.canvas.tools.items()
        ]
        lines = [buttons[first : first + 3] for first in range(0, len(buttons), 3)]
        return [row(line, horizontal_spacing=4) for line in [*lines, self._snapping(size)]]

    def _snapping(self, size: int) -> list[Element]:
        session, settings, small = (
            self.session,
            self.session.preferences.settings,
            {"width": size, "font": theme.small()},
        )
        return [
            toggle(
                "Snap",
                settings.snap,
                partial(session.preferences.toggle, "snap"),
                tip="Snap  (S)\nHold Ctrl while dragging to do the opposite.",
                **small,
            ),
            field(
                amount(settings.snap_step, "m"),
                lambda typed: session.preferences.change(snap_step=parse_number(typed, "m"), snap=True),
                tip="The step that things snap to",
                name="snap step",
                **small,
            ),
            toggle(
                "Lock",
                session.view.level_locked,
                session.view.toggle_lock,
                tip="Lock the level  (Ctrl+L)\nThe canvas then picks only entities and points.",
                **small,
            ),
        ]

    def elements(self, width: float) -> list[Child]:
        session, project = self.session, self.session.project
        preview = session.shown.project.preview
        roles = {preview.target: "target", preview.agent: "self"} | dict.fromkeys(session.shown.left_out(), "absent")

        entities = [
            Line(("entities", index), one.id, distinct(index), "◉", roles.get(one.id, ""))
            for index, one in enumerate(project.entities[: MOST_ROWS + 1])
        ]

        contexts = [Line(("contexts", name), name, DIM, "◆") for name in project.contexts]
        sections = [
            *(self._named_section(section, width) for section in self._named),
            self._section("Entities", entities, len(project.entities), width, lambda: self.canvas.use("entity")),
            self._section("Contexts", contexts, len(contexts), width, lambda: building.new_context(session)),
        ]
        for kind in reversed(SHAPE_LISTS):
            shapes = getattr(project.level, kind)
            lines = [
                Line(("level", kind, index), one.id, shape_colour(one)) for index, one in enumerate(shapes[:MOST_ROWS])
            ]
            sections += [self._section(kind.title(), lines, len(shapes), width)] if shapes else []
        level = item(
            "Level and preview",
            not session.selection.path,
            session.clear_selection,
            tip="Bounds, navgraph, self, target and seed",
        )
        return [self.tools(width), rule(), pane(level, sections, theme=theme.flush())]

    def _section(
        self, title: str, lines: Sequence[Line], count: int, width: float, add: Callable[[], object] | None = None
    ) -> Child:
        """A long list is costly to build and seldom changes, so the last one is kept."""
        marked = [line.path for line in lines if line.path in self.session.selection.paths[-MOST_ROWS:]]
        key = (lines, count, width, title in self._closed, marked, theme.bold())
        if title not in self._kept or self._kept[title][0] != key:
            self._kept[title] = key, self._built(title, lines, count, width, add)
        return self._kept[title][1]

    def _built(
        self, title: str, lines: Sequence[Line], count: int, width: float, add: Callable[[], object] | None
    ) -> Child:
        closed = title in self._closed
        header = row(
            item(
                f"{title}  {count or ''}{'  …' if closed else ''}",
                False,
                lambda: self._closed.symmetric_difference_update({title}),
                width=int(width - 44),
                font=theme.bold(),
                theme=theme.tinted(DIM),
                name=f"outline/{title}",
                tip="Show the list" if closed else "Fold the list",
            ),
            add
            and button(
                "+", add, width=22, theme=theme.quiet(INK), name=f"add/{title}", tip=f"Add to the {title.lower()}"
            ),
        )
        rows = [] if closed else [self._line(line, width) for line in lines[:MOST_ROWS]]
        more = count > MOST_ROWS and not closed
        return pane(
            header,
            rows,
            note(f"{count - MOST_ROWS:,} more; click them on the canvas", width - 12) if more else None,
            auto_resize_y=True,
            theme=theme.variant(WindowPadding=(0, 2), FramePadding=(0, 0), ItemSpacing=(6, 3)),
            key=title,
        )

    def _choose(self, path: JsonPath) -> None:
        session = self.session
        if (shift_down() or command_down()) and groups.is_placed(path) and groups.is_placed(session.selection.path):
            session.toggle_in_group(path)
        else:
            session.reveal(path)

    def _line(self, line: Line, width: float) -> Element:
        words = shortened(line.name, width - (84 if line.remark else 36)) + (
            f"  ({line.remark})" if line.remark else ""
        )
        select = item(
            words,
            line.path in self.session.selection.paths,
            lambda: self._choose(line.path),
            name=f"outline/{line.path[-2]}/{line.name}",
        )
        return row(text(line.bullet, line.colour), select, xoffset=18)
