"""Switching, adding, renaming and deleting scenarios."""

from collections.abc import Callable

from ...model.project import scenario_edits
from ...model.project.edits import Edit
from ..state.session import Session
from . import building, teaching


def _leaving(session: Session, then: Callable[[], object]) -> None:
    """What was dragged or taught in mid-play belongs to the scenario in front."""
    has_teaching = bool(session.playback.instructions())

    def keep() -> None:
        if session.playback.has_drags:
            building.keep_drags(session)
        if has_teaching:
            teaching.keep_in_script(session)
        then()

    if session.playback.has_drags or has_teaching:
        answers = [("Keep it", keep), ("Discard it", then), ("Cancel", lambda: None)]
        session.dialogs.ask("Keep what you played?", "What you dragged or taught in mid-play is not kept yet.", answers)
    else:
        then()


def switch(session: Session, name: str | None, then: Callable[[], object] = lambda: None) -> None:
    def show() -> None:
        session.show_scenario(name)
        then()

    if name == session.project.scenario:
        then()
    else:
        _leaving(session, show)


def add(session: Session) -> None:
    def copy() -> None:
        session.apply("New scenario", Edit(scenario_edits.add_scenario(session.project), ()))
        session.clear_selection()
        session.view.focus_field("scenario name")

    _leaving(session, copy)


def rename(session: Session, name: str) -> None:
    session.edit(
        "Rename scenario", scenario_edits.rename_scenario(session.project, session.project.scenario or "", name)
    )


def delete(session: Session) -> None:
    session.apply(
        "Delete scenario", Edit(scenario_edits.delete_scenario(session.project, session.project.scenario or ""), ())
    )
