"""A selector as nodes: the candidates, a row for each profile, and taking the best."""

from collections.abc import Iterator
from functools import partial

from ....model.declare.errors import JsonPath
from ....model.picture.colours import DIM, GOOD, WARNING
from ....model.project import edits, node_edits
from ....model.project.edits import Edit
from ....model.project.node_paths import head_of, sink_of
from ....model.targeting.selector import MODES, Profile
from ....model.world.units import XY
from ....widgets.menus import Entry
from ....widgets.node_card import Node
from ....widgets.view import Element
from ...commands import building
from ...panels.nodes import HEAD, PLAIN, SINK, NodesPanel


class SelectorNodes(NodesPanel):
    row_noun = "profile"

    @property
    def owner(self) -> JsonPath:
        return () if self.session.shown.selector is None else ("selectors", self.session.shown.selector)

    def with_owner(self) -> Edit:
        return Edit(self.session.project, self.owner) if self.owner else edits.add_selector(self.session.project)

    def first_test_column(self, row: JsonPath) -> int:
        return 2

    def element(self, size: XY) -> Element:
        session, owner = self.session, self.owner
        if (selector := session.project.selectors.get(session.shown.selector or "")) is None:
            lines = ["A selector chooses whom an agent fights, or which item it takes, with the same tests as a query."]
            return self.empty("selectors", lines, "New selector", partial(building.new_selector, session))
        state = session.results.selector_state()
        known = f", if {selector.perception.describe()}" if selector.perception else ""
        count = f"{len(state.contacts):,} known" if state else "not self's"
        words = f"Everyone in {selector.candidates}{known}"
        source = Node((*owner, "candidates"), 0, 0, "Candidates", words, count, HEAD, has_input=False)
        rows = [
            list(self._row((*owner, "profiles", index), profile)) for index, profile in enumerate(selector.profiles)
        ]
        footer, colour = ("", DIM) if state is None else (state.target, GOOD) if state.target else ("nobody", WARNING)
        words = f"{selector.mode.title}: {selector.mode.describe()}"
        sink = Node(sink_of(owner), 0, 0, "Take the best", words, footer, SINK, colour)
        return self.drawn(rows, sink, size, source)

    def _row(self, path: JsonPath, profile: Profile) -> Iterator[Node]:
        index, state = int(path[3]), self.session.results.selector_state()
        decision = state.decision if state and state.decision and state.decision.profile_index == index else None
        footer = "muted" if not profile.enabled else "in use  ✓" if decision else "off for now" if state else ""
        off = not profile.enabled or (state is not None and decision is None)
        title, colour = f"{index + 1}. {profile.name}", GOOD if decision else DIM
        yield Node(
            head_of(path), index, 1, title, profile.describe(), footer, PLAIN, colour, dimmed=off, leads=bool(decision)
        )
        yield from self.test_nodes(path, profile.tests, decision and decision.ranked, off)

    def entries(self, tests: list[Entry], after: JsonPath | None) -> list[Entry]:
        profile = Entry(
            "Profile", lambda: self.add("profile", node_edits.add_row(*self.with_owner())), "Profile", Profile.summary()
        )
        return [profile, *tests, *self.fixture_entries(("mode",))]

    def fixture_entries(self, node: JsonPath) -> list[Entry]:
        kinds = MODES.members.values() if node[-1] == "mode" else ()
        return [Entry(kind.title, partial(self.set_sink, kind), "Mode", kind.summary()) for kind in kinds]
