"""Opening a recording, and making one of the simulation."""

from collections.abc import Callable
from pathlib import Path

from ...model import overwriting
from ...model.declare.errors import located
from ...model.picture.colours import GOOD, WARNING
from ...model.recording.blocks import SUFFIX
from ...model.replay.opening import document_for, first_look
from ...model.replay.staging import belongs_with
from ...model.replay.viewer import Viewer
from ...model.replay.words import flaws_of
from ...model.simulation.recorded import played_into
from ..commands.tasks import Task
from ..state.recording_view import RecordingView
from ..state.session import Session
from .picking import output_of, pick_target, stem_of


def open_recording(session: Session, path: Path, after_saving: Callable[[Callable[[], object]], object]) -> None:
    """It opens over the project if that has its rules. Otherwise it gets a project of its own."""
    viewer = first_look(path)
    with located(source=str(path)):
        if belongs_with(viewer.survey, session.project):
            show(session, viewer, path)
            return
    document = document_for(viewer, path)

    def enter() -> None:
        session.open(document)
        show(session, viewer, path)

    after_saving(enter)


def show(session: Session, viewer: Viewer, path: Path) -> None:
    info = viewer.recording.info
    if info is not None and info.scenario in session.project.scenarios:
        session.show_scenario(info.scenario)
    session.show_recording(view := RecordingView(viewer, path))
    session.preferences.add_recent(path.resolve())
    if not view.following and (flaws := flaws_of(viewer.recording)):
        session.dialogs.say(f"{path.name} is not whole: {'; '.join(flaws)}.", WARNING)


def save_simulation(session: Session) -> None:
    project, source = session.playback.scenario(), session.document.path

    def write(path: Path) -> None:
        def work() -> object:
            return played_into(path, project, session.baker.whole_world(project.level), source=source)

        def done(_: object) -> None:
            show(session, first_look(path), path)
            session.dialogs.say(f"Wrote {path}", GOOD)

        session.dialogs.open(Task(session, "Recording the simulation…", f"{path.name} was not written", work, done))

    loss = output_of(session, overwriting.recording).loss
    pick_target(session, "Record the simulation", stem_of(session) + SUFFIX, loss, write)
