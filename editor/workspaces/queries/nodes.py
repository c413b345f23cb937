"""A query as nodes: a row for each option, all leading to the pick."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ....model.debugger.stages import RESULT, Stage
from ....model.declare.errors import JsonPath
from ....model.declare.tree import find
from ....model.declare.words import counted
from ....model.picture.colours import BAD, DIM, GOOD, WARNING, Colour
from ....model.picture.stage_maps import StageMap, StageMaps
from ....model.project import edits, node_edits
from ....model.project.edits import Edit
from ....model.project.node_paths import head_of, sink_of, unwired_of
from ....model.query.generators import GENERATORS, Generator
from ....model.query.picking import PICKS
from ....model.query.query import Option, Projection
from ....model.query.trace import Attempt, Status
from ....model.world.units import XY
from ....widgets.menus import Entry
from ....widgets.node_card import Node
from ....widgets.view import Element
from ...panels.nodes import HEAD, PLAIN, SINK, NodesPanel
from ...state.session import Session

OUTCOME_COLOURS = {Status.ANSWERED: GOOD, Status.NOTHING: WARNING, Status.BROKEN: BAD}


class QueryNodes(NodesPanel):
    row_noun = "option"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._maps: dict[int, StageMaps] = {}

    def _heatmap(self, attempt: Attempt | None, stage: Stage) -> StageMap | None:
        if attempt is None or attempt.trace is None:
            return None
        maps, y_up = self._maps.get(attempt.index), self.session.project.level.y_axis == "up"
        if maps is None or maps.trace is not attempt.trace or maps.y_up != y_up:
            maps = self._maps[attempt.index] = StageMaps(attempt.trace, y_up)
        return StageMap(maps, stage)

    @property
    def owner(self) -> JsonPath:
        return () if self.session.shown.query is None else ("queries", self.session.shown.query)

    def with_owner(self) -> Edit:
        project = self.session.project
        return Edit(project, self.owner) if self.owner else edits.add_named(project, "queries", "query", {})

    def first_test_column(self, row: JsonPath) -> int:
        return 1 + (find(self.session.project, (*row, "projection")) is not None)

    def row_in_view(self) -> JsonPath:
        session = self.session
        shown = session.results.evaluation and session.results.evaluation.shown
        row = (*self.owner, "options", shown.index) if shown and self.owner else ()
        return session.heatmap.node or (head_of(row) if row and find(session.project, row) else ())

    def element(self, size: XY) -> Element:
        session, owner = self.session, self.owner
        query = session.project.queries.get(session.shown.query or "")
        if query is None or not (query.options or find(session.project, unwired_of(owner))):
            lines = [
                "A query starts with a generator, which lays out the points to choose from.",
                "Tests then reject or score them, and the pick takes the best.",
            ]
            return self.empty("queries", lines, "Add a generator…", lambda: session.dialogs.menu(self._generators()))
        rows = [list(self._row((*owner, "options", index), option)) for index, option in enumerate(query.options)]
        evaluation = session.results.evaluation
        answer = evaluation and evaluation.result and evaluation.result.answer
        count = len(answer.trace.picked) if answer and answer.trace else 0
        footer, colour = (
            (f"{count:,} picked", GOOD) if count else ("nothing picked" if session.results.evaluation else "", WARNING)
        )
        title = f"Pick: {query.pick.title.lower()}"
        sink = Node(sink_of(owner), 0, 0, title, query.pick.describe(), footer, SINK, colour)
        return self.drawn(rows, replace(sink, heatmap=self._heatmap(answer, RESULT)), size)

    def _row(self, path: JsonPath, option: Option) -> Iterator[Node]:
        index = int(path[3])
        attempt = self.session.results.attempt(index)
        trace, status = (attempt.trace, attempt.status) if attempt else (None, None)
        words = option.generator.describe() if option.generator else "No generator"
        words += f"; when {' and '.join(map(str, option.when))}" if option.when else ""
        (footer, colour), title, off = _outcome(attempt, option), f"{index + 1}. {option.name}", status is Status.OFF
        head = Node(head_of(path), index, 0, title, words, footer, HEAD, colour, has_input=False, dimmed=off)
        yield replace(head, leads=status is Status.ANSWERED, heatmap=self._heatmap(attempt, Stage("generated")))
        if option.projection is not None:
            placed, made = (int(trace.ranked.placed().sum()), len(trace.generated)) if trace else (0, 0)
            left, heatmap = f"{placed:,} left" if trace else "", self._heatmap(attempt, Stage("projected"))
            node = Node((*path, "projection"), index, 1, "Projection", option.projection.describe(), left, PLAIN)
            yield replace(node, dimmed=off, heatmap=heatmap, removed=made - placed)
        for node in self.test_nodes(path, option.tests, trace and trace.ranked, off):
            measured = self.session.results.measured(node.id)
            yield replace(node, heatmap=measured and self._heatmap(attempt, Stage("test", measured.index)))

    def entries(self, tests: list[Entry], after: JsonPath | None) -> list[Entry]:
        query = self.session.project.queries.get(self.session.shown.query or "")
        has_points = query is not None and query.options and all(option.generator for option in query.options)
        fallbacks = self._generators("Generators (a fallback option)")
        first = [*tests, *fallbacks] if has_points else [*self._generators(), *tests]
        projection = Entry("Projection", self._add_projection, "Projection", Projection.summary())
        return [*(tests if after else first), projection, *self.fixture_entries(())]

    def fixture_entries(self, node: JsonPath) -> list[Entry]:
        return [
            Entry(kind.title, partial(self.set_sink, kind), "Pick", kind.summary()) for kind in PICKS.members.values()
        ]

    def _generators(self, group: str = "Generators") -> list[Entry]:
        return [
            Entry(kind.title, partial(self._add_generator, kind), group, kind.summary())
            for kind in GENERATORS.members.values()
        ]

    def _add_generator(self, kind: type[Generator]) -> None:
        project, owner = self.with_owner()
        self.add(
            kind.title,
            node_edits.add_generator(project, owner, node_edits.fresh(kind, project, owner), self.session.heatmap.node),
        )

    def _add_projection(self) -> None:
        self.add("projection", node_edits.add_projection(*self.with_owner(), self.row_in_view()))


def _outcome(attempt: Attempt | None, option: Option) -> tuple[str, Colour]:
    if attempt is None or attempt.trace is None:
        off = attempt is not None and attempt.status is Status.OFF
        return "muted" if not option.enabled else "off for now" if off else "", DIM
    tick = "  ✓" if attempt.status is Status.ANSWERED else ""
    return counted(len(attempt.trace.generated), "point") + tick, OUTCOME_COLOURS.get(attempt.status, DIM)
