"""What the node editors of queries and of selectors share: tests, wires, dragging and menus."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from ...model.debugger.problems import Severity
from ...model.declare.errors import JsonPath
from ...model.declare.notes import NOTE
from ...model.declare.spec import Spec
from ...model.declare.tree import find, replaced
from ...model.declare.words import figure, sentence
from ...model.picture.colours import BAD, DIM, INK, WARNING, Colour, rgb
from ...model.project import node_edits
from ...model.project.edits import Edit
from ...model.project.node_paths import (
    is_head,
    is_permanent,
    is_test,
    is_unwired,
    node_at,
    note_holder,
    owner_of,
    row_of,
    rows_of,
    sink_of,
    switch_of,
    unwired_of,
)
from ...model.query.tests import TESTS, PointTest
from ...model.query.trace import Ranked
from ...model.world.units import XY
from ...widgets.controls import button, column, row, space, text
from ...widgets.inputs import shift_down
from ...widgets.menus import Entry
from ...widgets.node_card import Node, Weight
from ...widgets.node_graph import NodeGraph
from ...widgets.view import Element
from ..commands import building, editing
from ..forms.nodes import MARK_COLOURS
from ..forms.owner import FormOwner
from ..state.session import Session

HEAD, PLAIN, FILTER, SCORE, SINK = map(rgb, (0x2B5F8A, 0x44546E, 0x86503F, 0x2C6E5C, 0x66508F))

_STEPS = np.linspace(0, 1, 25)
_GROUPS = {name: place for place, name in enumerate(["Sight", "Place", "Walking", "Direction", "Identity"])}


NODES_TIP = "Right-click to add a node. Drag a test, or wire its pins, to move it."


class NodesPanel:
    row_noun: str

    def __init__(self, session: Session) -> None:
        self.session = session
        self.graph = NodeGraph(self)

    @property
    def owner(self) -> JsonPath:
        """The owner is the query or selector on show, and its path is empty if there is none."""
        raise NotImplementedError

    def with_owner(self) -> Edit:
        """Give the project with an owner to add nodes to, and that owner's path."""
        raise NotImplementedError

    def element(self, size: XY) -> Element:
        raise NotImplementedError

    def entries(self, tests: list[Entry], after: JsonPath | None) -> list[Entry]:
        raise NotImplementedError

    def fixture_entries(self, node: JsonPath) -> list[Entry]:
        return []

    def first_test_column(self, row: JsonPath) -> int:
        raise NotImplementedError

    def row_in_view(self) -> JsonPath:
        """A new test goes to the row of this node."""
        return self.session.selection.path

    def buttons(self, is_in_front: bool) -> list[tuple[str, Callable[[], object], str]]:
        graph, add = self.graph, ("+ Add node", self.add_menu, "Add a node  (Shift+A)")
        tip = "Show every node with all its words, or fit them all into the pane"
        fold = ("Overview" if graph.in_detail else "Details", graph.toggle_detail, tip)
        return [fold, add] if is_in_front and (graph.in_detail or graph.leaves_out) else [add]

    def paste_place(self) -> JsonPath:
        near = self.row_in_view()
        return near if owner_of(near) == self.owner else self.owner

    def empty(self, section: str, lines: Sequence[str], label: str, run: Callable[[], object]) -> Element:
        self.graph.forget()
        words = [text(one, DIM, indent=20) for one in lines]
        ready = button(
            "Start from a template…",
            lambda: self.session.dialogs.menu(building.from_templates(self.session, section)[1:]),
        )
        return column(space(height=16), words, space(height=4), row(button(label, run), ready, indent=20))

    def drawn(self, rows: list[list[Node]], sink: Node, size: XY, source: Node | None = None) -> Element:
        spare = unwired_of(self.owner)
        unwired = []
        for place, test in enumerate(find(self.session.project, spare) or ()):
            at = (*spare, place), max(len(rows), 1), place + 1
            unwired.append(Node(*at, test.id, test.describe(), "not wired", _colour(test), WARNING, dimmed=True))
        lead = [source] if source else []
        sink = replace(sink, column=max([len(lead), *(row[-1].column + 1 for row in rows)]), gives=False)
        links = [link for row in rows for link in pairwise(node.id for node in (*lead, *row, sink))]
        nodes = [self._marked(node) for node in (*lead, *(node for row in rows for node in row), sink, *unwired)]
        return self.graph.element((self.session.document, self.owner), nodes, links, size)

    def _marked(self, node: Node) -> Node:
        """A node shows whether it is selected, and what a game makes of it. Its error takes the place of its words."""
        problems = [one for one in self.session.results.problems if node_at(one.path) == node.id]
        note = find(self.session.project, (*note_holder(node.id), NOTE)) or ""
        node = replace(node, selected=node.id in self.session.selection.paths, note=note)
        if marked := next((one for one in problems if one.mark), None):
            node = replace(node, badge=f"game: {marked.mark}", badge_colour=MARK_COLOURS[marked.severity])
            node = replace(node, sign="≈" if marked.severity is Severity.HINT else "!")
        if error := next((one.text for one in problems if one.severity is Severity.ERROR), None):
            return replace(node, words=sentence(error), footer="needs fixing", footer_colour=BAD)
        return node

    def test_nodes(self, row: JsonPath, tests: Sequence[PointTest], ranked: Ranked | None, off: bool) -> Iterator[Node]:
        for place, test in enumerate(tests):
            at, footer, colour = (*row, "tests", place), "" if test.enabled else "muted", DIM
            measured, removed = self.session.results.measured(at), 0
            if ranked and measured and (order := ranked.place_of(measured.index)) is not None:
                count, removed = (
                    int(np.count_nonzero(one)) for one in (ranked.left_after(order), ranked.fates == order)
                )
                footer, colour = f"{count:,} left", INK if count else WARNING
            elif ranked and test.enabled and self.session.results.is_current:
                footer = "off for now" if test.when else "skipped"
            dimmed = off or not test.enabled or footer in ("off for now", "skipped")
            column, words = self.first_test_column(row) + place, test.describe()
            score, weight = measured and measured.test.score, None  # What is bound has its present value there.
            if test.score and not isinstance(test.score.weight, Spec):
                change = partial(FormOwner(self.session).change, "Change weight", (*at, "score", "weight"))
                weight = Weight(test.score.weight, change)
            elif test.score and score:
                words, weight = f"{words}; weight now {figure(score.weight)}", Weight(score.weight)
            node = Node(at, int(row[3]), column, test.id, words, footer, _colour(test), colour, dimmed=dimmed)
            curve = score.curved(_STEPS, 0, 1).tolist() if score else ()
            yield replace(node, weight=weight, curve=curve, removed=removed)

    def select(self, node: JsonPath | None) -> None:
        session = self.session
        if node and shift_down() and is_test(node) and is_test(session.selection.path):
            session.toggle_in_group(node)
        else:
            session.select(node or self.owner)

    def connect(self, source: JsonPath, sink: JsonPath) -> None:
        self.session.apply("Wire", node_edits.connect(self.session.project, source, sink, self.row_in_view()))

    def disconnect(self, source: JsonPath, sink: JsonPath) -> None:
        self.session.apply("Unwire", node_edits.disconnect(self.session.project, source, sink))

    def drop(self, node: JsonPath, row: int, column: int) -> None:
        session, path = self.session, (*rows_of(self.owner), row)
        if is_test(node) and find(session.project, path) is not None:
            slot = (*path, "tests", column - self.first_test_column(path))
            session.apply("Move node", node_edits.move_test(session.project, node, slot))
        elif is_test(node) and not is_unwired(node):
            self.disconnect(node, node)
        elif is_head(node):
            session.apply(f"Reorder {self.row_noun}s", node_edits.move_row(session.project, row_of(node), row))

    def node_menu(self, node: JsonPath) -> None:
        session = self.session
        if node not in session.selection.paths:
            session.select(node)
        if is_permanent(node):
            if entries := self.fixture_entries(node):
                session.dialogs.menu(entries)
            return
        whole = "" if is_test(node) else f" the {self.row_noun}"
        mute = "Mute" if find(session.project, switch_of(node)) else "Unmute"
        entries = [
            Entry("Add a node after it…", partial(self.add_menu, node)) if row_of(node) else None,
            Entry(mute + whole, partial(editing.toggle_mute, session)) if editing.can_mute(session) else None,
            Entry("Write a note", partial(session.view.focus_field, NOTE)),
            Entry("Copy" + whole, partial(editing.copy, session)),
            Entry("Paste after it", partial(editing.paste, session, None, node)),
            Entry("Duplicate" + whole, partial(editing.duplicate, session)),
            Entry("Unwire", partial(self.disconnect, node, node)) if is_test(node) and row_of(node) else None,
            Entry("Delete", partial(editing.delete, session)),
        ]
        session.dialogs.menu([entry for entry in entries if entry is not None])

    def add_menu(self, after: JsonPath | None = None) -> None:
        kinds = sorted(TESTS.members.values(), key=lambda kind: _GROUPS.get(kind.group, len(_GROUPS)))
        tests = [
            Entry(one.title, partial(self._add_test, one, after), f"Tests: {one.group.lower()}", one.summary())
            for one in kinds
        ]
        self.session.dialogs.menu(self.entries(tests, after))

    def add(self, title: str, edit: Edit) -> None:
        self.session.apply(f"Add {title.lower()}", edit)
        self.session.reveal(edit.selection)

    def _add_test(self, kind: type[PointTest], after: JsonPath | None) -> None:
        project, owner = self.with_owner()
        test = node_edits.fresh(kind, project, owner)
        self.add(kind.title, node_edits.add_test(project, owner, test, after or self.row_in_view(), after is not None))

    def set_sink(self, kind: type[Spec]) -> None:
        project, owner = self.with_owner()
        self.add(kind.title, Edit(replaced(project, sink_of(owner), kind.starter()), sink_of(owner)))


def _colour(test: PointTest) -> Colour:
    return FILTER if test.score is None else SCORE
