"""The strip over the canvas that says that it shows another situation, with the ways out."""

from functools import partial

from ...model.declare.words import figure
from ...model.picture.colours import DIM, WARNING
from ...model.picture.marks import TEXT, shortened, text_width
from ...widgets import theme
from ...widgets.controls import button, row, text, toggle
from ...widgets.view import Child
from ..state.session import Session
from ..state.situation_view import SituationView

HEIGHT = 34
_BUTTON = 76


def view_banner(session: Session, width: float) -> Child:
    if (view := session.shown.situation) is None:
        return None
    project, buttons = session.project, []
    if newcomers := view.newcomers(project):
        bring_in = partial(_bring_in, session, view, newcomers)
        tip = f"Make them part of this expectation, as they are in the project\n{', '.join(newcomers[:30])}"
        buttons.append(button("Bring in", bring_in, width=_BUTTON, tip=tip, name="view/bring in"))
    tip = "Make this the project's own situation, as one edit that can be undone"
    if view.recording is None:
        buttons.append(button("Adopt", session.adopt_situation, width=_BUTTON, tip=tip, name="view/adopt"))
    tip = "Show again what was on show before  (Esc)"
    buttons.append(toggle("Back", True, session.leave_situation, width=_BUTTON, tip=tip, name="view/back"))
    room = width - len(buttons) * (_BUTTON + theme.GAP) + theme.GAP
    title, facts = shortened(f"Viewing {view.title(project)}", room * 0.7), _facts(session)
    words = row(
        text(title, WARNING, font=theme.bold(), name="view/title"),
        text(shortened(facts, room - 1.08 * text_width(title, TEXT) - 20), DIM, name="view/facts", tip=facts),
    )
    return row(words, row(buttons), xoffset=int(room))


def _bring_in(session: Session, view: SituationView, names: list[str]) -> None:
    session.edit("Bring into expectation", view.including(session.project, names))


def _facts(session: Session) -> str:
    params = session.shown.situation.params(session.project) if session.shown.situation else {}
    facts = [f"Without {', '.join(names)}." for names in [session.shown.left_out()] if names]
    facts += [f"With {name} at {figure(value, 4)}." for name, value in params.items()]
    return " ".join([*facts, "Looking edits nothing."])
