"""What homework adds to the window and the menus."""

from functools import partial

from ....projects import exercises, key_of, title_of
from ....widgets.menus import Entry
from ...commands.action import Action, actions_of
from ...files.projects import open_example
from ...panels.workspace import Feature, Strip, Workbench
from ..tuning.feature import Tuning
from .marks import Marking
from .task import TaskDialog, TaskStrip


class Homework(Feature):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._strip, self._marking = TaskStrip(self.session, bench.feature(Tuning).checker), Marking(self.session)

    def strip(self) -> Strip | None:
        return Strip(self._strip.height, self._strip.element) if self.session.project.task else None

    def entries(self) -> list[Entry]:
        """Give a way to open each shipped exercise."""
        return [Entry(title_of(path), partial(open_example, self.session, path)) for path in exercises()]

    def actions(self) -> list[Action]:
        session, marking = self.session, self._marking
        keys = [Entry(title_of(path), partial(open_example, session, key_of(path))) for path in exercises()]
        return [
            Action("File/Teaching", "Write the task…", lambda: session.dialogs.open(TaskDialog(session))),
            Action("File/Teaching", "Mark a folder…", marking.start),
            Action("File/Teaching", "Show the marks", marking.show, enabled=lambda: marking.marks),
            *actions_of("Help/Exercises", self.entries()),
            *actions_of("Help/Keys to the exercises", keys),
        ]
