"""The inspector's rows that say which file holds an item, and that move it."""

from collections.abc import Callable, Iterator
from functools import partial

from ...model.declare.hints import Hint, NameKind
from ...model.picture.colours import BAD, INK, SHARED
from ...model.picture.marks import shortened
from ...model.project.linking import hiding, home_of
from ...model.project.node_paths import is_unwired
from ...model.rules.rules import NAMED
from ...widgets.controls import text
from ...widgets.form import Form
from ...widgets.view import Child
from ..commands import editing
from ..files import libraries
from ..state.session import Session


def home_remark(session: Session, form: Form) -> Child:
    path = session.selection.path
    home, hidden = (None, None) if is_unwired(path) else (one(session.project, path) for one in (home_of, hiding))
    words, colour = f"Shared: an edit here is to {home.name}, for every level." if home else "", SHARED
    if hidden and path[0] == "contexts" and not home:
        words = f"On this level it overrides the one in {hidden.name}."
    elif hidden:
        words, colour = f"{hidden.name} defines this name too. Rename this one, or use that one.", BAD
    return form.remark(words, colour, show=bool(words), name="home")


def sharing_rows(session: Session, form: Form, find_uses: Callable[[NameKind, str], object]) -> Iterator[Child]:
    path, project = session.selection.path, session.project
    if (key := libraries.selected_item(session)) is None or len(path) != 2:
        return
    home, hidden = home_of(project, key), hiding(project, key)
    yield form.heading("Sharing")
    yield form.labelled(
        Hint("Saved in"), text(shortened(home.name if home else "this project", form.room), SHARED if home else INK)
    )
    if home:
        tip = "This level then uses a copy of its own, with all that it builds on"
        yield form.action("Make a local copy", partial(libraries.make_local_copy, session), tip)
    if hidden:
        tip = "Delete this one, and keep all that refers to the name"
        yield form.action(f"Use the one in {hidden.name}", partial(editing.delete, session), tip)
    if not home and (not hidden or key[0] == "contexts"):
        tip = "Share it with other levels. It takes along all that it builds on"
        yield form.action("Move to a library", partial(libraries.move_to_library, session), tip)
    yield form.action("Find its uses", partial(find_uses, NAMED[key[0]], key[1]))
