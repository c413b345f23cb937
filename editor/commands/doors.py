"""Opening and shutting doors, in the level or in the script."""

from collections.abc import Iterator
from functools import partial

from ...model.declare.errors import JsonPath
from ...model.declare.tree import value_at
from ...model.declare.words import amount
from ...model.project import edits
from ...model.project.door_edits import is_door, scripted_doors
from ...widgets.menus import Entry
from ..state.session import Session

MOST_OFFERED = 3


def _script(session: Session, door: str, is_open: bool, time: float) -> None:
    session.apply("Add event", edits.add_cue(session.project, {"time": time, "open" if is_open else "shut": door}))


def canvas_entries(session: Session, path: JsonPath) -> Iterator[Entry]:
    """In mid-play the change goes into the script, since the level says only how things start."""
    if not is_door(path):
        return
    door, moment, time = value_at(session.project, path), session.results.moment, session.playback.time
    if session.playback.at_start or moment is None:
        verb = "Shut" if door.open else "Open"
        yield Entry(f"{verb} it", partial(session.change, verb, (*path, "open"), not door.open))
    else:
        is_open = dict(moment.doors).get(door.id, door.open)
        words = f"{'Shut' if is_open else 'Open'} it at {amount(time, 's')}"
        yield Entry(words, partial(_script, session, door.id, not is_open, time))


def timeline_entries(session: Session, time: float) -> Iterator[Entry]:
    """The selected obstacle or link is offered, or else a few likely ones. The event's form offers all."""
    project, level = session.project, session.project.level
    likely = [
        *scripted_doors(project),
        *(one.id for one in level.obstacles if one.open),
        *(one.id for one in level.links),
    ]
    chosen = [session.selection.item.id] if is_door(session.selection.path) else []
    for door in chosen or list(dict.fromkeys(likely))[:MOST_OFFERED] or list(level.doors())[:1]:
        for verb, is_open in (("Open", True), ("Shut", False)):
            yield Entry(f"{verb} {door}", partial(_script, session, door, is_open, time), "Doors")
