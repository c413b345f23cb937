"""Where the user was in each project. It is kept in their own folder, so that looking changes no shared file."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from ...model.declare.errors import InputError
from ...model.declare.files import read_text, write_atomically
from ...model.declare.folders import state_folder
from ...model.declare.json_text import format_json, parse_json
from ...model.declare.spec import Spec
from ...model.declare.tree import to_json
from ...model.project.project import Project

_IN_EDITOR = ("view", "cut", "workspace")


class LastView(Spec):
    view: tuple[float, float, float] | None
    cut: float | None
    workspace: str
    query: str | None
    scenario: str | None

    @classmethod
    def of(cls, project: Project) -> "LastView":
        editor = {key: getattr(project.editor, key) for key in _IN_EDITOR}
        return cls.parse(editor | {"query": project.preview.query, "scenario": project.scenario})

    def put_into(self, project: Project) -> Project:
        project = project.in_scenario(self.scenario if self.scenario in project.scenarios else None)
        editor = project.editor.changed(**{key: getattr(self, key) for key in _IN_EDITOR})
        query = self.query if self.query in project.queries else project.preview.query
        return project.model_copy(update={"editor": editor, "preview": project.preview.changed(query=query)})


def remember_view(path: Path, project: Project) -> None:
    """A view is not worth a message if it cannot be kept."""
    with suppress(InputError, OSError):
        _file(path).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(_file(path), format_json(to_json(LastView.of(project))).encode("utf-8"))


def with_last_view(path: Path | None, project: Project) -> Project:
    """One that this user has never had open keeps the opening view that its file holds."""
    with suppress(InputError):
        return LastView.parse(parse_json(read_text(_file(path)))).put_into(project) if path else project
    return project


def _file(path: Path) -> Path:
    return state_folder() / "views" / f"{hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()[:24]}.json"
