"""The strip over the canvas that says that it shows another situation, with the ways out."""

from functools import partial

from ...model.declare.words import figure
from ...model.picture.colours import DIM, WARNING
from ...model.picture.marks import TEXT, shortened, text_width
from ...widgets import theme
from ...widgets.controls import button, row, text, toggle
from ...widgets.view import Child
from ..session import Session
from ..tuning import expectations
from ..tuning.views import ExpectationView

HEIGHT = 34
_BUTTON = 76


def view_banner(session: Session, width: float) -> Child:
    if (view := session.view) is None:
        return None
    project, buttons = session.project, []
    if isinstance(view, ExpectationView) and (
        newcomers := project.expectations[view.index].newcomers(project.entities)
    ):
        bring_in = partial(expectations.bring_in, session, view.index, newcomers)
        tip = f"Make them part of this expectation, as they are in the project\n{', '.join(newcomers[:30])}"
        buttons.append(button("Bring in", bring_in, width=_BUTTON, tip=tip, name="view/bring in"))
    tip = "Make this the project's own situation, as one edit that can be undone"
    buttons.append(button("Adopt", session.adopt_view, width=_BUTTON, tip=tip, name="view/adopt"))
    tip = "Show the project's own situation again  (Esc)"
    buttons.append(toggle("Back", True, session.leave_view, width=_BUTTON, tip=tip, name="view/back"))
    room = width - len(buttons) * (_BUTTON + theme.GAP) + theme.GAP
    title, facts = shortened(f"Viewing {view.title(project)}", room * 0.7), _facts(session)
    words = row(
        text(title, WARNING, font=theme.bold(), name="view/title"),
        text(shortened(facts, room - 1.08 * text_width(title, TEXT) - 20), DIM, name="view/facts", tip=facts),
    )
    return row(words, row(buttons), xoffset=int(room))


def _facts(session: Session) -> str:
    params = session.view.params(session.project) if session.view else {}
    facts = [f"Without {', '.join(names)}." for names in [session.left_out()] if names]
    facts += [f"With {name} at {figure(value, 4)}." for name, value in params.items()]
    return " ".join([*facts, "Looking edits nothing."])
