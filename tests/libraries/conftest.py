"""A copy of the shipped campaign in the current folder, and ways to edit it as the editor does."""

import json
import shutil
from pathlib import Path

import pytest

from navscope.model.declare.tree import replaced
from navscope.model.project.document import Document
from navscope.model.project.saving import save_document
from navscope.model.project.users import users_of
from navscope.projects import CAMPAIGN


class Campaign:
    LEVELS = ("1_gate.json", "2_docks.json", "3_keep.json")
    WEIGHT = ("queries", "take_cover", "options", 0, "tests", 1, "score", "weight")

    def open(self, name="1_gate.json"):
        return Document.of_file(Path(name))

    def edit(self, document, project):
        document.edit("Edit", getattr(project, "project", project))
        document.seal()

    def set(self, document, path, value):
        self.edit(document, replaced(document.project, path, value))

    def save(self, document):
        files = [one.file for one in document.project.libraries]
        return save_document(document, document.path, lambda: users_of(files, document.path))

    def set_and_save(self, path, value, name="1_gate.json"):
        self.set(document := self.open(name), path, value)
        return self.save(document)

    def read(self, name):
        return json.loads(Path(name).read_bytes())

    def rewrite(self, name, change, to=None):
        change(data := self.read(name))
        Path(to or name).parent.mkdir(exist_ok=True)
        Path(to or name).write_text(json.dumps(data), encoding="utf-8")

    def files(self):
        return {path.name: path.read_bytes() for path in Path().glob("*.json")}


@pytest.fixture
def campaign(tmp_path, monkeypatch):
    folder = tmp_path / "game" / "levels"
    monkeypatch.chdir(shutil.copytree(CAMPAIGN.parent, folder, ignore=shutil.ignore_patterns("pictures")))
    return Campaign()
