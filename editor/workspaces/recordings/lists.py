"""The Recording tab: the moments that matter, the decisions that would change, and where the level disagrees."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from ....model.declare.words import counted, first_few, sentence
from ....model.picture.colours import BAD, DIM, INK, PIN, WARNING, Colour
from ....model.picture.marks import shortened
from ....model.replay.changes import Change
from ....model.replay.decided import Place
from ....model.replay.disagreements import Disagreement
from ....model.replay.findings import KINDS, Finding
from ....model.replay.words import NOT_SIMULATED, flaws_of, outcome_text
from ....model.world.units import XY
from ....widgets import theme
from ....widgets.controls import button, column, item, note, pane, row, text, toggle
from ....widgets.view import Child, Element
from ...state.session import Session
from . import stepping
from .analysis import Analysis

TAB, PAGE, SIDE = "Recording", 100, 164
MOMENTS, CHANGES, LEVEL = "Moments", "Would change", "Against the level"


class Line(NamedTuple):
    time: float
    agent: str | None
    place: Place | None
    kind: str
    words: str
    colour: Colour


def line_of(finding: Finding) -> Line:
    return Line(finding.time, finding.agent, finding.place, KINDS[finding.kind], finding.describe(), WARNING)


def line_of_change(change: Change) -> Line:
    was, now = (outcome_text(change.kind, outcome) for outcome in (change.was, change.now))
    return Line(change.time, change.agent, change.place, change.name, f"{was} → {now}", PIN)


def _line_of_disagreement(one: Disagreement) -> Line:
    return Line(one.time, one.agent, one.place, "", one.words, BAD)


class Lists:
    def __init__(self, session: Session, analysis: Analysis) -> None:
        self.session, self._analysis = session, analysis
        self.front, self._page, self._chosen = MOMENTS, 0, None

    def show(self, title: str) -> None:
        self.front, self._page = title, 0
        self.session.view.show_tab(TAB)

    def findings(self) -> list[Finding]:
        view = self.session.shown.opened
        return view.viewer.survey.findings.in_order() if view else []

    def _lists(self) -> dict[str, tuple[Sequence[Any], Callable[[Any], Line]]]:
        replay, against = self._analysis.what_if.found, self._analysis.disagreements

        return {
            MOMENTS: (self.findings(), line_of),
            CHANGES: (replay.changes if replay else [], line_of_change),
            LEVEL: (against.listed if against else [], _line_of_disagreement),
        }

    def _remark(self, count: int) -> str:
        view, replay, against = self.session.shown.opened, self._analysis.what_if.found, self._analysis.disagreements
        if self.front == MOMENTS:
            flaws = [
                f"{sentence(one)}." for one in (flaws_of(view.viewer.recording) if view and not view.following else ())
            ]
            more = sum(view.viewer.survey.findings.counts.values()) - count if view else 0
            found = (
                "Click one to go there."
                if count
                else "No query came up empty or was slow, and nobody dithered or was stuck."
            )
            return " ".join([found, *[f"{more:,} later ones are not listed."] * (more > 0), *flaws])
        if self.front == CHANGES:
            if replay is None or not replay.decisions:
                return "Edit a query, a selector or a controller, and this lists each decision that would change."
            causes = [f"{count:,} unknown, of {cause}." for cause, count in replay.causes.copy().most_common(2)]
            return " ".join([NOT_SIMULATED, *causes])
        if self.session.project.level.is_empty:
            return (
                "This project has no level. The canvas shows what the game's answers reveal: grey is not walkable, and"
                " dark was never asked about. Open the level's project and then the recording, to compare the two."
            )
        if against is None:
            return "Comparing…"
        through = f" The game sees through {first_few(against.obstacles.copy())}." * bool(against.obstacles)
        stale = " If the level was imported, it may be stale: import it again." * bool(against.count)
        compared = counted(against.inspected, "decision")
        return f"The level disagrees with {against.count:,} of {compared} compared.{through}{stale}"

    def element(self, size: XY) -> Child:
        lists, width = self._lists(), size[0] - SIDE - theme.GAP
        items, make = lists[self.front]
        self._page = min(self._page, max(len(items) - 1, 0) // PAGE)
        first, look = self._page * PAGE, theme.variant(WindowPadding=(2, 2), FramePadding=(0, 0))
        choosers = [
            toggle(f"{title} ({len(own):,})", title == self.front, partial(self.show, title), width=SIDE, name=title)
            for title, (own, _) in lists.items()
        ]
        half = (SIDE - theme.GAP) // 2
        pages = row(
            button("Earlier", partial(self._turn, -1), width=half, enabled=first > 0),
            button("Later", partial(self._turn, 1), width=half, enabled=first + PAGE < len(items)),
            show=len(items) > PAGE,
        )
        lines = [self._line(make(one), first + at, width - 14) for at, one in enumerate(items[first : first + PAGE])]
        remark = note(self._remark(len(items)), width - 16, name="recording/remark")
        return row(column(choosers, pages), pane(remark, lines, theme=look, width=int(width), key=(self.front, first)))

    def _turn(self, pages: int) -> None:
        self._page += pages

    def _line(self, line: Line, index: int, width: float) -> Element:
        def go() -> None:
            self._chosen = self.front, line.time, line.agent, line.kind
            stepping.go_to(self.session, line.time, line.agent, line.place)

        is_chosen, start = self._chosen == (self.front, line.time, line.agent, line.kind), 290 if line.kind else 180
        when = item(f"{line.time:.2f} s", is_chosen, go, name=f"recording/{index}", tip=line.words)
        who = row(when, text(shortened(line.agent or "no agent", 100), INK), xoffset=72)
        what = row(who, text(shortened(line.kind, 104), line.colour), xoffset=180)
        return row(what, text(shortened(line.words, width - start), DIM), xoffset=start)
