"""Making expectations from what is on show, and going back to one."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from ...model.declare.errors import InputError
from ...model.declare.tree import replaced
from ...model.navigation.worlds import world_of
from ...model.picture.colours import WARNING
from ...model.project import edits
from ...model.project.edits import Edit
from ...model.project.expectations import BY_ENTITY, Expectation, OnQuery
from ...model.project.project import Project
from ...model.tuning.situations import capture, restored
from ...widgets.menus import Entry
from ..session import Session

if TYPE_CHECKING:
    from ...model.navigation.level_world import LevelWorld

TAB = "Expect"
_SITUATION = {"agent", "target", "no_target", "absent", "seed", "time", *BY_ENTITY}


def world_in(session: Session) -> "LevelWorld":
    """The canvas's own, whose answers are already at hand."""
    return world_of(session.project.level, session.evaluation and session.evaluation.world)


def _captured(session: Session, claim: Mapping[str, Any]) -> Expectation:
    at_start = session.workspace == "queries" and session.playback.at_start
    return capture(session.project, world_in(session), claim, None if at_start else session.moment)


def expect(session: Session, claim: Mapping[str, Any]) -> None:
    session.apply("Add expectation", edits.add_expectation(session.project, _captured(session, claim)))
    session.tab = TAB


def expect_of_query(session: Session, **claim: Any) -> None:
    if (query := session.query_on_canvas) is None:
        raise InputError("an expectation is about a query; make one first")
    spots = next((claim[key] for key in ("inside", "outside", "prefer") if key in claim), None)
    if spots is not None:
        x, y = np.reshape(spots, (-1, 2)).mean(axis=0).round().astype(int).tolist()
        claim["name"] = f"{'goes to' if 'inside' in claim else 'avoids' if 'outside' in claim else 'prefers'} {x}, {y}"
    expect(session, claim | {"query": query})


def beats_the_pick(session: Session, point: int) -> None:
    trace, evaluation = session.trace, session.evaluation
    if evaluation is None or trace is None or not len(trace.picked):
        raise InputError("there is no pick to beat")
    better, worse = evaluation.positions[[point, trace.picked[0]]].tolist()
    expect_of_query(session, prefer=better, over=worse)


def query_claims(session: Session) -> list[Entry]:
    """Those that need no drawing."""
    query, claim = session.project.queries.get(session.query or ""), partial(expect_of_query, session)
    return [
        Entry("It finds a point", partial(claim, finds=True)),
        Entry("It finds nothing", partial(claim, finds=False)),
        *(
            Entry(f"Option {one.name} answers", partial(claim, option=one.name))
            for one in (query.options if query else ())
        ),
    ]


def selector_claims(session: Session, time: float) -> list[Entry]:
    if (history := session.history) is None:
        return []
    now, overall, claim = f"At {time:.2f} s the target should be", "Over the whole scenario", partial(expect, session)
    return [
        *(
            Entry(name or "nobody", partial(claim, {"chooses": name, "time": time}), now)
            for name in [*history.names[:30], None]
        ),
        Entry("At most a few switches", partial(claim, {"max_switches": min(len(history.switches[1:]), 3)}), overall),
        Entry("No dithering", partial(claim, {"max_flip_backs": 0}), overall),
    ]


def recapture(session: Session, index: int) -> None:
    """The same claim, in the situation that is on show."""
    old = session.project.expectations[index]
    dropped = _SITUATION if isinstance(old, OnQuery) else _SITUATION - {"time"}
    new = _captured(session, {key: value for key, value in old.fields().items() if key not in dropped})
    session.change("Recapture situation", ("expectations", index), new.changed(name=old.name))


def is_on_show(project: Project, ruling: Expectation) -> bool:
    return ruling.agent in (None, project.preview.agent) and all(
        tuple(ruling.positions.get(one.id, one.position)) == one.position
        and ruling.attributes.get(one.id, {}).items() <= one.attributes.items()
        for one in project.entities
    )


def go_to(session: Session, index: int) -> None:
    """Set up its situation, as a step that can be undone, and pin the spot that should have won."""
    ruling, verdict, project = session.project.expectations[index], session.verdict_on(index), session.project
    session.watched = None
    if isinstance(ruling, OnQuery):
        session.show_workspace("queries")
        session.show_query(ruling.query)
    else:
        session.show_workspace("targets")
        session.selector = ruling.subject[1]
    session.clear_selection()
    staged = replaced(restored(project, ruling), ("preview", "query"), project.preview.query)
    session.apply("Restore situation", Edit(staged, ("expectations", index)))
    time = getattr(ruling, "time", None) or (verdict and verdict.time) or 0
    session.playback.rewind()
    session.playback.seek(session.project, project.simulation.tick_at_or_before(time))
    session.pin = tuple(verdict.wanted[0].tolist()) if verdict and not verdict.passed and len(verdict.wanted) else None
    session.tab = TAB
    if isinstance(ruling, OnQuery) and ruling.absent:
        names = ", ".join(ruling.absent)
        session.say(f"This ruling is checked without {names}. The heatmap counts everyone, so it may differ.", WARNING)
