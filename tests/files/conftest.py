"""A small project, and the command line run in this process."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from navscope.editor.cli import main


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out, parse_constant=lambda word: pytest.fail(f"{word} is not strict JSON"))

    @property
    def refusal(self):
        """The message, having checked that it is all that was said."""
        assert (self.status, self.out) == (2, "")
        (line,) = self.err.splitlines()
        assert line.startswith("navscope: ")
        return line.removeprefix("navscope: ")


@pytest.fixture
def navscope(monkeypatch, capsys):
    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["navscope", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return Outcome(stopped.value.code, *capsys.readouterr())

    return command


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes into an empty folder, which is made the current one."""
    monkeypatch.chdir(tmp_path)

    def write_file(content, name="yard.json"):
        Path(name).write_bytes((content if isinstance(content, str) else json.dumps(content)).encode())
        return Path(name)

    return write_file


@pytest.fixture
def yard():
    """Open ground with a node at every half. `approach` picks the point nearest to an enemy."""
    near = {
        "id": "near",
        "type": "distance",
        "context": "enemies",
        "score": {"range": [0, 10], "prefer": "low"},
    }
    generator = {"type": "grid", "context": "self", "half_size": {"param": "radius"}, "spacing": 1}
    return {
        "format": "navscope-project",
        "version": 1,
        "level": {"bounds": [0, 0, 12, 8], "navigation": {"type": "grid", "cell": 1}},
        "entities": [
            {"id": "guard", "position": [3.5, 3.5]},
            {"id": "player", "position": [9.5, 3.5], "tags": ["enemy"]},
            {"id": "dog", "position": [0.5, 3.5], "tags": ["pet"]},
        ],
        "contexts": {"enemies": {"tag": "enemy"}, "pets": {"tag": "pet"}},
        "queries": {
            "approach": {
                "params": {"radius": 1},
                "options": [{"name": "around", "generator": generator, "tests": [near]}],
            }
        },
        "preview": {"agent": "guard", "target": "player", "query": "approach"},
    }


@pytest.fixture
def option(yard):
    """The yard's only option, to be changed in place."""
    return yard["queries"]["approach"]["options"][0]
