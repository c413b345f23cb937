"""The workspace, tab and tool in front, and the switches of the window."""

from collections.abc import Mapping

from ...model.picture.composition import USUAL_OVERLAYS
from ...model.project.project import Project


class View:
    def __init__(self, workspaces: Mapping[str, str]) -> None:
        self.workspaces = workspaces  # Each workspace's name leads to the section of the project that it edits.
        self.workspace = "queries"
        self.tool = "select"
        self.overlays = USUAL_OVERLAYS
        self.presenting = self.level_locked = self.as_game = False
        self.filling = ""  # This pane takes the whole window.
        self._tabs: dict[str, str] = {}
        self._field_to_focus = ""

    def open(self, project: Project) -> None:
        self.workspace = project.editor.workspace if project.editor.workspace in self.workspaces else "queries"
        if project.controllers and not (project.entities or project.queries):  # There is nothing else to see.
            self.workspace = self.workspace_for("controllers")
        self._tabs, self.level_locked, self.filling = {}, False, ""

    @property
    def tab(self) -> str:
        return self._tabs.get(self.workspace, "")

    def workspace_for(self, section: object) -> str:
        """A section that no workspace edits is edited in the present one."""
        return next((name for name, own in self.workspaces.items() if own == section), self.workspace)

    def set_workspace(self, name: str) -> None:
        self.filling = self.filling if name == self.workspace else ""
        self.workspace = name

    def show_tab(self, tab: str) -> None:
        self._tabs[self.workspace] = tab

    def use_tool(self, name: str) -> None:
        self.tool = name

    def toggle_overlay(self, name: str) -> None:
        self.overlays ^= {name}

    def toggle_presenting(self) -> None:
        self.presenting = not self.presenting

    def toggle_as_game(self) -> None:
        self.as_game = not self.as_game

    @property
    def tabs_fill(self) -> bool:
        return self.filling == "tabs"

    def toggle_filling(self, pane: str = "tabs") -> None:
        self.filling = "" if pane == self.filling else pane

    def toggle_lock(self) -> None:
        self.level_locked = not self.level_locked

    def focus_field(self, name: str) -> None:
        self._field_to_focus = name

    def take_field_to_focus(self) -> str:
        name, self._field_to_focus = self._field_to_focus, ""
        return name
