"""The expectations as a list."""

from collections.abc import Callable, Iterator
from functools import partial

from ....model.declare.errors import JsonPath
from ....model.declare.words import sentence
from ....model.picture.colours import DIM, INK
from ....model.picture.expectations import verdict_style
from ....model.picture.marks import shortened
from ....model.project.expectations import Expectation
from ....model.world.units import XY
from ....widgets import theme
from ....widgets.controls import button, item, note, pane, row, text, toggle
from ....widgets.view import Child, Element
from ...state.session import Session
from . import expectations
from .checker import Checker
from .fit_dialog import start_fit
from .tool import EXPECTATION_KINDS, REGION_HINT

NAMES, MOST_ROWS = 200, 300
_EMPTY = {
    "queries": "Put the entities where you want them, then say what the query should do in that situation. Each"
    " expectation is checked after every edit, and Fit finds weights that meet them all.",
    "selectors": "Right-click the timeline to say who the target should be then, or how often it may switch; and of a"
    " living agent, where it should be, what it should do, or that it should have settled. Fit finds"
    " the least stickiness that meets those about targets, and ends dithering even with no expectation.",
    "controllers": "Set the inputs on the right, then say which action they should give. Or give it a table to get"
    " right. Each expectation is checked after every edit and every training.",
}


class ExpectPanel:
    def __init__(self, session: Session, checker: Checker, draw: Callable[[str], None]) -> None:
        self.session, self._checker, self._draw = session, checker, draw

    def element(self, section: str, adders: Callable[[], Child] | None, size: XY) -> Child:
        session = self.session
        subject = (section, session.shown.name_in(section) or "")
        listed = sorted(enumerate(session.project.expectations), key=lambda one: not self._is_own(one[1], subject))
        lines = [self._line(index, expectation, subject, size[0] - 14) for index, expectation in listed[:MOST_ROWS]]
        look = theme.variant(WindowPadding=(2, 2), FramePadding=(0, 0))
        own = [one for one in self._checker.verdicts if self._is_own(one.expectation, subject)]
        tally = text(f"{sum(one.passed for one in own)} of {len(own)} met" if own else "", DIM, name="expect/tally")
        return row(adders() if adders else self._buttons(subject), tally), pane(
            lines or note(_EMPTY[section], size[0] - 20), theme=look
        )

    def _is_own(self, expectation: Expectation, subject: tuple[str, str]) -> bool:
        """Those of the agent on show are listed with its selector's."""
        agent = ("entities", self.session.shown.agent) if subject[0] == "selectors" else None
        return expectation.subject in (subject, agent)

    def _scenario_menu(self) -> None:
        session, time = self.session, self.session.playback.time
        session.dialogs.menu(
            [*expectations.selector_entries(session, time), *expectations.agent_entries(session, self._draw, time)]
        )

    def _buttons(self, subject: tuple[str, str]) -> Iterator[Element]:
        session, (section, name) = self.session, subject
        if section == "queries":
            for kind, (title, hint) in EXPECTATION_KINDS.items():
                yield button(f"+ {title}", partial(self._draw, kind), enabled=bool(name), tip=hint)
            yield button(
                "+ Other…", lambda: session.dialogs.menu(expectations.query_entries(session)), enabled=bool(name)
            )
        else:
            history, tip = session.results.history, "Say what should be so at the playhead, or over the whole scenario"
            if history is not None and history.action_names and not session.shown.recording:
                yield button("+ Be here", partial(self._draw, "is_in"), tip=REGION_HINT)
            yield button("+ Expect…", self._scenario_menu, enabled=history is not None, tip=tip)
        tip = (
            f"Find the {'weights' if section == 'queries' else 'least stickiness'} that meet the expectations of {name}"
        )
        yield toggle("Fit…", bool(name), partial(start_fit, session, subject), enabled=bool(name), width=60, tip=tip)

    def _line(self, index: int, expectation: Expectation, subject: JsonPath, width: float) -> Element:
        session, verdict = self.session, self._checker.verdict_on(index)
        (sign, colour), words = verdict_style(verdict), verdict.reason if verdict else sentence(expectation.describe())
        lead = f"{expectation.subject[1]}: " * (expectation.subject != subject) + "Open. " * expectation.expect_failure
        lead = f"In {expectation.scenario}. " * (expectation.scenario is not None) + lead
        words, is_selected = lead + words, session.selection.path == ("expectations", index)
        go = partial(expectations.go_to, session, index, verdict)
        tip = f"{expectation.name}\n{words}\nClick to view its situation."
        name = shortened(expectation.name, NAMES - 30)
        choice = item(name, is_selected, go, theme=theme.tinted(colour), name=f"expect/{index}", tip=tip)
        left = row(text(sign, colour, font=theme.bold(), name=f"expect/{index}/sign"), choice, xoffset=18)
        return row(left, text(shortened(words, width - NAMES), INK if is_selected else DIM), xoffset=NAMES)
