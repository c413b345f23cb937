"""Choosing the importer for a file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..declare.errors import InputError, located, unknown
from ..declare.files import read_text
from ..declare.words import counted
from ..project.project import Project
from .movingai import read_map

READERS = {".map": read_map}


@dataclass(frozen=True)
class Imported:
    project: Project
    walls: list[dict[str, object]]  # name, cells and why, for each thing that was taken as walls

    def summary(self) -> str:
        level = self.project.level
        taken = ", ".join(f"{wall['cells']:,} cells of {wall['name']}" for wall in self.walls) or "nothing"
        size = f"{level.bounds[2] - level.bounds[0]:g} × {level.bounds[3] - level.bounds[1]:g}"
        return f"{size} level with {counted(len(level.obstacles), 'obstacle')}, from {taken}"


def import_level(path: Path, walls: Sequence[str] = (), level: str | None = None) -> Imported:
    with located(source=str(path)):
        if path.suffix.lower() not in READERS:
            raise InputError(unknown("kind of level file", path.suffix, READERS))
        if level not in (None, path.stem):
            raise InputError(unknown("level", level, [path.stem]))
        read, taken = READERS[path.suffix.lower()](read_text(path), walls)
        return Imported(Project.parse({"name": path.stem, "level": read}), taken)
