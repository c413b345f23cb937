"""The left pane: a list of everything in the project, which can be searched."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple, TypeVar

from ...model.declare.errors import JsonPath
from ...model.declare.tree import value_at
from ...model.level.level import SHAPE_LISTS
from ...model.picture.colours import ACCENT, BAD, DIM, INK, MOVE, NOTE_INK, SHARED, Colour, distinct
from ...model.picture.marks import SMALL, TEXT, shortened, text_width
from ...model.picture.styles import shape_colour
from ...model.project import groups
from ...model.project.linking import home_of
from ...model.project.scenario_edits import MAIN
from ...widgets import theme
from ...widgets.controls import button, item, note, pane, row, search_box, text
from ...widgets.inputs import command_down, shift_down
from ...widgets.menus import Entry
from ...widgets.view import Child, Element
from ..commands import building, scenarios
from ..files import libraries
from ..files.models import add_model
from ..state.session import Session
from .canvas import CanvasPanel

T = TypeVar("T")

MOST_ROWS = 60


class Line(NamedTuple):
    path: JsonPath
    name: str
    colour: Colour
    bullet: str = "■"
    remark: str = ""
    file: str = ""  # This is the library that holds it.


class OutlinePanel:
    def __init__(self, session: Session, canvas: CanvasPanel) -> None:
        self.session, self.canvas = session, canvas
        self._closed: set[str] = set()
        self._typed, self._searched = "", session.document
        self._kept: dict[str, tuple[object, Child]] = {}
        self._named: dict[str, Callable[[], Sequence[Entry]]] = {}

    def add_section(self, section: str, ways_to_add: Callable[[], Sequence[Entry]]) -> None:
        """List a named section of the project, above the entities."""
        self._named[section] = ways_to_add

    def _named_section(self, section: str, width: float) -> Child:
        session, on_show = self.session, self.session.shown.name_in(section)
        lines = [
            Line(
                (section, name),
                name,
                *((ACCENT, "▶") if name == on_show else (theme.MUTED, "▷")),
                file=self._file(section, name),
            )
            for name in getattr(session.project, section)
        ]
        return self._section(
            section.title(), lines, len(lines), width, lambda: session.dialogs.menu(self._named[section]())
        )

    def _file(self, section: str, name: str) -> str:
        return home.name if (home := home_of(self.session.project, (section, name))) else ""

    def _scenarios(self, width: float) -> Child:
        project = self.session.project
        lines = [
            Line(("scenarios", name or ""), name or MAIN, *((ACCENT, "▶") if is_shown else (theme.MUTED, "▷")))
            for name in ([None, *project.scenarios] if project.scenarios else ())
            for is_shown in [name == project.scenario]
        ]
        return self._section("Scenarios", lines, len(lines), width, partial(scenarios.add, self.session))

    def _libraries(self, width: float) -> Child:
        session = self.session
        edited = {one.file for one in session.document.shared.edited(session.project)}
        lines = [
            Line(
                ("libraries", place), one.name + "*" * (one.file in edited), BAD if one.faults else SHARED, "■", remark
            )
            for place, one in enumerate(session.project.libraries)
            for remark in ["not read" * bool(one.cause)]
        ]
        return self._section(
            "Libraries", lines, len(lines), width, lambda: session.dialogs.menu(libraries.ways_to_add(session))
        )

    def _search(self, typed: str) -> None:
        self._typed = typed

    def _matches(self, name: str) -> bool:
        return self._typed.strip().casefold() in name.casefold()

    def _first(self, things: Sequence[T], name: Callable[[T], str] = attrgetter("id")) -> Iterator[tuple[int, T]]:
        """The things that the search finds, each with its place. One more than is shown tells that there are more."""
        return islice(((place, one) for place, one in enumerate(things) if self._matches(name(one))), MOST_ROWS + 1)

    def elements(self, width: float) -> list[Child]:
        session, project = self.session, self.session.project
        if self._searched is not session.document:
            self._typed, self._searched = "", session.document
        preview = session.shown.project.preview
        roles = {preview.target: "target", preview.agent: "self"} | dict.fromkeys(session.shown.left_out(), "absent")

        entities = [
            Line(("entities", index), one.id, distinct(index), "◉", roles.get(one.id, ""))
            for index, one in self._first(project.entities)
        ]

        contexts = [
            Line(("contexts", name), name, DIM, "◆", file=self._file("contexts", name)) for name in project.contexts
        ]
        sections = [
            *(self._named_section(section, width) for section in self._named),
            self._scenarios(width),
            self._section("Entities", entities, len(project.entities), width, lambda: self.canvas.use("entity")),
            self._section("Contexts", contexts, len(contexts), width, lambda: building.new_context(session)),
            self._libraries(width),
        ]
        if notes := [
            Line(("notes", index), one.text or one.id, NOTE_INK, "¶")
            for index, one in self._first(project.notes, lambda one: one.text or one.id)
        ]:
            sections.append(self._section("Notes", notes, len(project.notes), width, lambda: self.canvas.use("note")))
        for kind in reversed(SHAPE_LISTS):
            shapes = getattr(project.level, kind)
            lines = [
                Line(("level", kind, index), one.id, shape_colour(one), remark="open" * getattr(one, "open", False))
                for index, one in self._first(shapes)
            ]
            sections += [self._section(kind.title(), lines, len(shapes), width)] if shapes else []
        sections += self._links_and_models(width)
        tip = "Bounds, navgraph, self, target and seed"
        level = item("Level and preview", not session.selection.path, session.clear_selection, tip=tip)
        tip = "List only the names with these letters. Escape clears it."
        search = search_box(self._typed, self._search, width=int(width), name="outline search", tip=tip)
        nothing = None if any(sections) else note("Nothing has such a name.", width)
        return [search, pane(level, sections, nothing, theme=theme.flush())]

    def _links_and_models(self, width: float) -> Iterator[Child]:
        session, level = self.session, self.session.project.level
        if level.links:
            links = [
                Line(("level", "links", index), one.id, MOVE, "→" if one.one_way else "↑", "" if one.open else "shut")
                for index, one in self._first(level.links)
            ]
            yield self._section("Links", links, len(level.links), width, lambda: self.canvas.use("link"))
        if level.models:
            faulty = {one.path for one in session.results.errors}
            models = [
                Line(path, one.id, BAD, remark="not read") if path in faulty else Line(path, one.id, DIM)
                for index, one in self._first(level.models)
                for path in [("level", "models", index)]
            ]
            yield self._section("Models", models, len(level.models), width, partial(add_model, session))

    def _section(
        self, title: str, lines: Sequence[Line], count: int, width: float, add: Callable[[], object] | None = None
    ) -> Child:
        """A long list is costly to build and seldom changes, so the last one is kept."""
        is_searching = bool(self._typed.strip())
        lines = [line for line in lines if self._matches(line.name)] if is_searching else lines
        if is_searching and not lines:
            return None
        marked = [line.path for line in lines if line.path in self.session.selection.paths[-MOST_ROWS:]]
        key = (lines, count, width, title in self._closed, is_searching, marked, theme.bold())
        if title not in self._kept or self._kept[title][0] != key:
            self._kept[title] = key, self._built(title, lines, count, width, add)
        return self._kept[title][1]

    def _built(
        self, title: str, lines: Sequence[Line], count: int, width: float, add: Callable[[], object] | None
    ) -> Child:
        closed = title in self._closed and not self._typed.strip()
        words, tip = f"{title}  {count or ''}{'  …' if closed else ''}", "Show the list" if closed else "Fold the list"
        look = {"width": int(width - 44), "font": theme.bold(), "theme": theme.tinted(DIM), "tip": tip}
        fold = item(
            words, False, partial(self._closed.symmetric_difference_update, {title}), name=f"outline/{title}", **look
        )
        tip = f"Add to the {title.lower()}"
        header = row(fold, add and button("+", add, width=22, theme=theme.quiet(INK), name=f"add/{title}", tip=tip))
        rows = [] if closed else [self._line(line, width) for line in lines[:MOST_ROWS]]
        more = note("There are more: search, or click them on the canvas.", width - 12)
        snug = theme.variant(WindowPadding=(0, 2), FramePadding=(0, 0), ItemSpacing=(6, 3))
        return pane(
            header,
            rows,
            more if len(lines) > MOST_ROWS and not closed else None,
            auto_resize_y=True,
            theme=snug,
            key=title,
        )

    def _choose(self, path: JsonPath) -> None:
        session = self.session
        if path[0] == "scenarios":
            scenarios.switch(session, str(path[1]) or None, session.clear_selection)
        elif path[0] == "libraries":
            session.dialogs.menu(libraries.entries_of(session, session.project.libraries[int(path[1])]))
        elif (shift_down() or command_down()) and groups.is_placed(path) and groups.is_placed(session.selection.path):
            session.toggle_in_group(path)
        else:
            session.reveal(path)
        if groups.is_placed(path):
            session.viewport.uncover(value_at(session.project, path))

    def _line(self, line: Line, width: float) -> Element:
        remark = f"  ({line.remark})" if line.remark else ""
        file = shortened(Path(line.file).stem, 52, SMALL)
        room = width - 36 - (text_width(file) + 4 if file else text_width(remark, TEXT))
        is_selected, name = line.path in self.session.selection.paths, f"outline/{line.path[-2]}/{line.name}"
        tip = f"{line.name}\nShared in {line.file}" if file else ""
        select = item(
            shortened(line.name, room) + remark, is_selected, partial(self._choose, line.path), name=name, tip=tip
        )
        left = row(text(line.bullet, line.colour), select, xoffset=18)
        mark = text(file, SHARED, font=theme.small(), name=f"{name}/file")
        return row(left, mark, xoffset=width - 12 - text_width(file)) if file else left
