"""The first look at a recording, and the project that it opens in."""

from contextlib import suppress
from pathlib import Path

from ..declare.errors import InputError, located
from ..declare.files import is_file, is_on_another_computer
from ..project.document import Document
from ..project.file_paths import absolute
from .staging import project_of
from .viewer import Viewer
from .words import flaws_of

FIRST_LOOK = 0.5  # It is read for so many seconds before it is shown, and the rest meanwhile.


def first_look(path: Path) -> Viewer:
    with located(source=str(path)):
        viewer = Viewer(path)
        viewer.read_on(FIRST_LOOK)
        if viewer.recording.latest_rules is None or not len(viewer.recording):
            raise InputError(next(iter(flaws_of(viewer.recording)), "no frame has been recorded in it yet"))
    return viewer


def document_for(viewer: Viewer, path: Path) -> Document:
    """The project that a simulation's recording names, or else a new one with the recording's rules."""
    named = viewer.recording.info and viewer.recording.info.project
    if named and "\0" not in named and not is_on_another_computer(file := absolute(named, path.absolute().parent)):
        with suppress(InputError):
            if is_file(file):
                return Document.of_file(Path(file))
    with located(source=str(path)):
        return Document(project_of(viewer.survey, path.stem))
