"""Copying the C# runtime into a game, where its engine looks for it."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..declare.errors import InputError
from ..declare.files import cause_of, is_file, is_folder, read_text, write_together
from ..declare.json_text import format_json, parse_json

# This file in a copy lists what was copied, by which a later copy knows what has been edited since.
RECEIPT = ".navscope-copy.json"


class Engine(NamedTuple):
    name: str
    marker: str  # A game's folder has this file.
    folder: str  # The runtime goes here, inside the game's folder.
    assets: str  # An export belongs in here.
    parts: tuple[str, ...]
    next_step: str


ENGINES = (
    Engine(
        "Unity",
        "ProjectSettings/ProjectVersion.txt",
        "Packages/org.navscope.runtime",
        "Assets",
        ("Unity", "package.json", "Navscope.asmdef"),
        "Export into Assets, and add a Navscope Director to the scene.",
    ),
    Engine(
        "Godot",
        "project.godot",
        "addons/navscope",
        "",
        ("Godot", "plugin.cfg"),
        "Build the C# project, turn on the plugin, and add a NavscopeDirector to the scene.",
    ),
)
NO_ENGINE = Engine(".NET", "", "navscope", "", (), "This is no Unity or Godot project, so it has no adapter.")


class Copy(NamedTuple):
    source: Path
    engine: Engine
    game: Path

    @classmethod
    def into(cls, chosen: Path, source: Path) -> "Copy":
        """The game is the one that the chosen folder is in, if there is one."""
        if not is_folder(chosen):
            raise InputError("there is no such folder", source=str(chosen))
        folders = (chosen := chosen.resolve(), *chosen.parents)
        found = (cls(source, one, folder) for folder in folders for one in ENGINES if is_file(folder / one.marker))
        return next(found, cls(source, NO_ENGINE, chosen))

    @property
    def folder(self) -> Path:
        return self.game / self.engine.folder

    def files(self) -> dict[Path, bytes]:
        parts = [self.source / part for part in ("Runtime", "README.md", *self.engine.parts)]
        sources = [file for part in parts for file in (part, *sorted(part.rglob("*"))) if file.is_file()]
        return {self.folder / file.relative_to(self.source): file.read_bytes() for file in sources}

    def is_as_copied(self, file: Path) -> bool:
        """Whether a file in the copy is as an earlier one left it, or as this one would."""
        source = self.source / file.relative_to(self.folder)
        return _digest(file.read_bytes()) == _digest(source.read_bytes()) or self._was_copied(file)

    def write(self) -> None:
        """Sources that the runtime no longer has are removed, unless they were edited, since they would not compile."""
        files = self.files()
        receipt = {file.relative_to(self.folder).as_posix(): _digest(content) for file, content in files.items()}
        try:
            stale = [one for one in self.folder.rglob("*.cs") if one not in files and self._was_copied(one)]
            for file in files:
                file.parent.mkdir(parents=True, exist_ok=True)
            write_together(files | {self.folder / RECEIPT: format_json(receipt).encode()})
            for file in stale:
                file.unlink()
        except OSError as error:
            raise InputError(f"cannot be written: {cause_of(error, self.folder)}", source=str(self.folder)) from None

    def _was_copied(self, file: Path) -> bool:
        return self._receipt().get(file.relative_to(self.folder).as_posix()) == _digest(file.read_bytes())

    def _receipt(self) -> dict[str, object]:
        with suppress(InputError):
            if isinstance(receipt := parse_json(read_text(self.folder / RECEIPT)), dict):
                return receipt
        return {}


def _digest(content: bytes) -> str:
    """Git may have changed the ends of the lines, which is no edit."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]
