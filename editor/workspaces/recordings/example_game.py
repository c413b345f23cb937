"""Starting the example game, so that the editor follows it and it takes up each save."""

import subprocess
import sys

from ....model.declare.errors import InputError
from ....model.declare.files import write_atomically
from ....model.declare.folders import state_folder
from ....model.declare.tree import replaced
from ....model.picture.colours import BAD, GOOD
from ....model.project import storage
from ....model.project.document import Document
from ....model.project.project import Project
from ....model.recording.blocks import SUFFIX
from ....model.replay.viewer import Viewer
from ....projects import GAME
from ...files import exports, projects
from ...state.recording_view import RecordingView
from ...state.session import Session

_ADVICE = "The game is starting. Change a weight and save (Ctrl+S), and its guards change at once."


class ExampleGame:
    def __init__(self, session: Session) -> None:
        self.session = session
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        projects.after_saving(self.session, self._start)

    def _start(self) -> None:
        """It runs on the user's own copy of the project, which is kept from one time to the next."""
        folder, session = state_folder() / "example game", self.session
        project, config, recording = (folder / f"guards{suffix}" for suffix in (".json", ".config.json", SUFFIX))
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{folder} cannot be made: {error.strerror}") from None
        if not project.exists():
            export = {"file": str(config), "on_save": True}
            storage.save(replaced(storage.load(Project, GAME), ("editor", "export"), export), project)
        document = Document.of_file(project)
        storage.save(exports.chosen_config(document.project), config)
        if self._process is None or self._process.poll() is not None:
            write_atomically(recording, b"")
            command = [sys.executable, "-P", "-m", "navscope.projects.game", str(config), "--record", str(recording)]
            with (folder / "errors.txt").open("wb") as errors:
                self._process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors)
        projects.enter(session, document)
        session.show_recording(view := RecordingView(Viewer(recording), recording))
        view.follow(session.playback.tick)
        session.dialogs.say(_ADVICE, GOOD)

    def collect(self) -> bool:
        """Say whether the game has just failed."""
        if self._process is None or not self._process.poll():
            return False
        self._process, errors = None, state_folder() / "example game" / "errors.txt"
        self.session.dialogs.say(f"The example game has stopped with an error, which is in {errors}", BAD)
        return True
