"""A copy of run.py on a make-believe machine, where every program only writes down how it was called."""

import importlib.util
import shlex
import shutil
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


class Machine:
    def __init__(self, folder):
        self.checkout, self.bin, self.log = folder / "my checkout", folder / "bin", folder / "log"
        self.checkout.mkdir()
        self.bin.mkdir()
        self.log.touch()
        shutil.copy(ROOT / "run.py", self.checkout)
        (self.checkout / "pyproject.toml").write_text("[project]\n")
        self.libraries = {"libGL.so.1", "libGLX_mesa.so.0", "libX11.so.6"}

    def add(self, name, then="", folder=None):
        """A program that logs its arguments, and fails if they match the pattern in $FAIL."""
        path = (folder or self.bin) / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(
            f'#!/bin/sh\necho "{name} $*" >> {shlex.quote(str(self.log))}\necho "output of {name} $*"\n'
            f'case "{name} $*" in $FAIL) exit 7;; esac\n{then}\n'
        )
        path.chmod(0o755)
        return path

    def add_venv(self):
        return self.add("python", folder=self.checkout / ".venv" / "bin")

    def calls(self, containing=""):
        """What was run since the last look."""
        lines = self.log.read_text().splitlines()
        self.log.write_text("")
        return [line for line in lines if containing in line]

    def load(self):
        spec = importlib.util.spec_from_file_location("run", self.checkout / "run.py")
        run = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(run)
        run.has_library = lambda name: name in self.libraries
        run.run_navscope = lambda arguments: 0  # the real one would replace this process
        return run


@pytest.fixture
def machine(tmp_path, monkeypatch):
    if sys.platform == "win32":
        pytest.skip("the make-believe programs are shell scripts")
    made = Machine(tmp_path)
    monkeypatch.setenv("PATH", str(made.bin))  # so that no real package manager can be reached
    monkeypatch.setenv("FAIL", "nothing")
    return made
