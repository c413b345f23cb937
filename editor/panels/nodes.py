"""The query as nodes: a row for each option, all leading to the pick."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise

from ...model.debugger.problems import Severity
from ...model.declare.errors import JsonPath
from ...model.declare.tree import find, replaced
from ...model.picture.colours import BAD, DIM, GOOD, INK, WARNING, Colour, rgb
from ...model.project import node_edits
from ...model.project.edits import Edit
from ...model.project.node_edits import is_test, is_unwired, node_at, option_of
from ...model.query.generators import GENERATORS, Generator
from ...model.query.picking import PICKS, Pick
from ...model.query.query import Option, Projection, Query
from ...model.query.tests import TESTS, PointTest
from ...model.query.trace import Attempt, Status
from ...model.world.level import XY
from ...widgets.controls import button, column, space, text
from ...widgets.menus import Entry
from ...widgets.node_graph import Node, NodeGraph
from ...widgets.view import Element
from .. import commands
from ..session import Session

GENERATE, PROJECT, FILTER, SCORE, PICK = map(rgb, (0x2B5F8A, 0x44546E, 0x86503F, 0x2C6E5C, 0x66508F))

OUTCOME_COLOURS = {Status.ANSWERED: GOOD, Status.NOTHING: WARNING, Status.BROKEN: BAD}


class NodesPanel:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.graph = NodeGraph()
        self.graph.listener = self

    def element(self, size: XY) -> Element:
        session = self.session
        query = session.project.queries.get(session.query or "")
        unwired = session.project.editor.unwired.get(session.query or "", ())
        if session.query is None or query is None or not (query.options or unwired):
            return column(
                space(height=16),
                text("A query starts with a generator, which lays out the points to choose from.", DIM, indent=20),
                text("Tests then reject or score them, and the pick takes the best.", DIM, indent=20),
                space(height=4),
                button("Add a generator…", lambda: session.menu(self._generator_entries()), indent=20),
            )
        nodes, links = self._graph(session.query, query, unwired)
        return self.graph.element((session.document, session.query), nodes, links, size)

    def _graph(
        self, name: str, query: Query, unwired: tuple[PointTest, ...]
    ) -> tuple[list[Node], list[tuple[JsonPath, JsonPath]]]:
        rows = [
            list(self._row(("queries", name, "options", index), option)) for index, option in enumerate(query.options)
        ]
        pick, result = ("queries", name, "pick"), self.session.evaluation and self.session.evaluation.result
        count = len(result.answer.trace.picked) if result and result.answer and result.answer.trace else 0
        footer = (f"{count:,} picked", GOOD) if count else ("nothing picked", WARNING)
        last = max(map(len, rows), default=0)
        nodes = [node for row in rows for node in row]
        nodes.append(
            Node(
                pick,
                0,
                last,
                f"Pick: {query.pick.title.lower()}",
                query.pick.describe(),
                footer[0],
                PICK,
                footer[1],
                gives=False,
            )
        )
        nodes += [
            Node(
                ("editor", "unwired", name, place),
                max(len(rows), 1),
                place + 1,
                test.id,
                test.describe(),
                "not wired",
                _colour(test),
                WARNING,
                dimmed=True,
            )
            for place, test in enumerate(unwired)
        ]
        links = [link for row in rows for link in pairwise([*(node.id for node in row), pick])]
        return [self._marked(node) for node in nodes], links

    def _marked(self, node: Node) -> Node:
        """The node with its selection, and with its error in place of its words."""
        evaluation = self.session.evaluation
        errors = [one for one in (evaluation.problems if evaluation else ()) if one.severity is Severity.ERROR]
        error = next((one.text for one in errors if node_at(one.path) == node.id), None)
        node = replace(node, selected=node.id == self.session.selection)
        return (
            node
            if error is None
            else replace(node, words=error[0].upper() + error[1:], footer="needs fixing", footer_colour=BAD)
        )

    def _row(self, path: JsonPath, option: Option) -> Iterator[Node]:
        index = int(path[3])
        attempt = self.session.attempt(index)
        trace, off = attempt and attempt.trace, attempt is not None and attempt.status is Status.OFF
        words = option.generator.describe() if option.generator else "No generator"
        words += f"; when {' and '.join(map(str, option.when))}" if option.when else ""
        footer, colour = _outcome(attempt, option)
        yield Node(
            (*path, "generator"),
            index,
            0,
            f"{index + 1}. {option.name}",
            words,
            footer,
            GENERATE,
            colour,
            takes=False,
            dimmed=off,
            leads=attempt is not None and attempt.status is Status.ANSWERED,
        )
        if option.projection is not None:
            left = f"{int(trace.ranked.placed().sum()):,} left" if trace else ""
            yield Node(
                (*path, "projection"), index, 1, "Projection", option.projection.describe(), left, PROJECT, dimmed=off
            )
        for place, test in enumerate(option.tests):
            at, footer, colour = (*path, "tests", place), "" if test.enabled else "muted", DIM
            measured = self.session.measured(at)
            if trace and measured and (order := trace.ranked.place_of(measured.index)) is not None:
                count = int(trace.ranked.left_after(order).sum())
                footer, colour = f"{count:,} left", INK if count else WARNING
            elif trace and test.enabled:
                footer = "skipped" if trace.off.get(place, "").startswith("skipped") else "off for now"
            column = place + 1 + (option.projection is not None)
            yield Node(
                at,
                index,
                column,
                test.id,
                test.describe(),
                footer,
                _colour(test),
                colour,
                dimmed=off or (bool(trace) and not measured),
            )

    def select(self, node: JsonPath | None) -> None:
        self.session.select(node or ("queries", str(self.session.query)))

    def connect(self, source: JsonPath, sink: JsonPath) -> None:
        session = self.session
        session.apply("Wire", node_edits.connect(session.project, str(session.query), source, sink, session.focus))

    def disconnect(self, source: JsonPath, sink: JsonPath) -> None:
        self.session.apply("Unwire", node_edits.disconnect(self.session.project, str(self.session.query), source, sink))

    def drop(self, node: JsonPath, row: int, column: int) -> None:
        session, name = self.session, str(self.session.query)
        options = session.project.queries[name].options
        if is_test(node) and row < len(options):
            slot = ("queries", name, "options", row, "tests", column - 1 - (options[row].projection is not None))
            session.apply("Move node", node_edits.move_test(session.project, node, slot))
        elif is_test(node) and not is_unwired(node):
            session.apply("Unwire", node_edits.unwire(session.project, name, node))
        elif node[-1] == "generator":
            session.apply("Reorder options", node_edits.move_option(session.project, option_of(node), row))

    def node_menu(self, node: JsonPath) -> None:
        session = self.session
        session.select(node)
        if node[-1] == "pick":
            session.menu([entry._replace(group="") for entry in self._pick_entries()])
            return
        whole = "" if is_test(node) else " the option"
        mute = "Mute" if find(session.project, node_edits.switch_of(node)) else "Unmute"
        entries = [
            Entry("Add a node after it…", partial(self.add_menu, node)) if option_of(node) else None,
            Entry(mute + whole, partial(commands.toggle_mute, session)) if commands.can_mute(session) else None,
            Entry("Duplicate" + whole, partial(commands.duplicate, session)),
            Entry("Unwire", partial(self.disconnect, node, node)) if is_test(node) and option_of(node) else None,
            Entry("Delete", partial(commands.delete, session)),
        ]
        session.menu([entry for entry in entries if entry is not None])

    def add_menu(self, after: JsonPath | None = None) -> None:
        tests = [
            Entry(kind.title, partial(self._add_test, kind, after), f"Tests: {kind.group.lower()}", kind.summary())
            for kind in sorted(
                TESTS.members.values(),
                key=lambda kind: _GROUPS.index(kind.group) if kind.group in _GROUPS else len(_GROUPS),
            )
        ]
        projection = Entry("Projection", self._add_projection, "Projection", Projection.summary())
        query = self.session.project.queries.get(self.session.query or "")
        has_points = query is not None and query.options and all(option.generator for option in query.options)
        generators = self._generator_entries("Generators (a fallback option)" if has_points else "Generators")
        first = [*tests, *generators] if has_points else [*generators, *tests]
        self.session.menu([*(tests if after else first), projection, *self._pick_entries()])

    def _generator_entries(self, group: str = "Generators") -> list[Entry]:
        return [
            Entry(kind.title, partial(self._add_generator, kind), group, kind.summary())
            for kind in GENERATORS.members.values()
        ]

    def _pick_entries(self) -> list[Entry]:
        return [
            Entry(kind.title, partial(self._set_pick, kind), "Pick", kind.summary()) for kind in PICKS.members.values()
        ]

    def _add(self, title: str, edit: Edit) -> None:
        self.session.apply(f"Add {title.lower()}", edit)
        self.session.reveal(edit.selection)

    def _add_generator(self, kind: type[Generator]) -> None:
        project, (_, name) = commands.with_query(self.session)
        generator = node_edits.fresh(kind, project, str(name))
        self._add(kind.title, node_edits.add_generator(project, str(name), generator, self.session.focus))

    def _add_projection(self) -> None:
        project, (_, name) = commands.with_query(self.session)
        self._add("projection", node_edits.add_projection(project, str(name), self.session.focus))

    def _add_test(self, kind: type[PointTest], after: JsonPath | None) -> None:
        project, (_, name) = commands.with_query(self.session)
        test, shown = (
            node_edits.fresh(kind, project, str(name)),
            self.session.evaluation and self.session.evaluation.shown,
        )
        in_view = ("queries", name, "options", shown.index, "generator") if shown else ()
        near = after or self.session.focus or (in_view if find(project, in_view[:4]) else ())
        self._add(kind.title, node_edits.add_test(project, str(name), test, near, right_after=after is not None))

    def _set_pick(self, kind: type[Pick]) -> None:
        project, path = commands.with_query(self.session)
        self._add("pick", Edit(replaced(project, (*path, "pick"), kind.starter()), (*path, "pick")))


_GROUPS = ["Sight", "Place", "Walking", "Direction", "Identity"]


def _colour(test: PointTest) -> Colour:
    return FILTER if test.score is None else SCORE


def _outcome(attempt: Attempt | None, option: Option) -> tuple[str, Colour]:
    if attempt is None or attempt.trace is None:
        return (
            "muted" if not option.enabled else "off for now" if attempt and attempt.status is Status.OFF else ""
        ), DIM
    tick = "  ✓" if attempt.status is Status.ANSWERED else ""
    return f"{len(attempt.trace.generated):,} points{tick}", OUTCOME_COLOURS.get(attempt.status, DIM)
