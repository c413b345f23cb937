"""The command palette: every action that can run now, and everything that has a name."""

from collections.abc import Sequence
from functools import partial
from itertools import islice

from ...model.declare.errors import JsonPath
from ...model.project import edits, groups
from ...widgets.menus import Entry
from ..commands import editing, keys
from ..commands.action import Action
from ..state.session import Session

MOST_THINGS = 5000


def open_palette(session: Session, actions: Sequence[Action]) -> None:
    def go_to(path: JsonPath) -> None:
        session.reveal(path)
        if editing.has_things(session):
            editing.frame_selection(session)

    commands = [
        Entry(one.title, one.run, one.menu.replace("/", ": ") or "Tools", aside=keys.shown(next(iter(one.keys), "")))
        for one in actions
        if one.enabled()
    ]
    project = session.project
    named = [
        ((section, name), name, kind)
        for section, kind in edits.NAMED.items()
        for name in getattr(project, str(section))
    ]
    placed = [(path, thing.id, thing.title.lower()) for path, thing in islice(groups.everything(project), MOST_THINGS)]
    places = [Entry(name, partial(go_to, path), "Go to", aside=kind) for path, name, kind in [*named, *placed]]
    session.dialogs.menu([*commands, *places], at=(session.viewport.camera.width / 2, 70))
