"""The files of a Godot project: opening them, and finding one by its address or its uid."""

import hashlib
import os
import re
import threading
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from cachetools import LRUCache, cached

from ...declare.errors import InputError, located, quoted
from ...declare.files import FILE_LIMIT, is_file, read_bytes
from ..stamps import FromFiles
from .binary import COMPRESSED, PLAIN, read_binary_file, uid_in
from .text import read_settings, read_text_file
from .values import GodotFile, Link, Resource, Unread

SCENE_SUFFIXES = (".tscn", ".escn", ".scn")
GODOT_SUFFIXES = (*SCENE_SUFFIXES, ".tres", ".res", ".mesh", ".meshlib", ".shape", ".material", ".atlastex")
MOST_SEARCHED = 200_000

# Only resources of these types can change a level.
_OF_THE_LEVEL = re.compile(r"PackedScene|Mesh|Shape|Navigation|TileSet")
_UID = re.compile(rb'\buid\s*=\s*"(uid://\w+)"')


def open_file(path: Path) -> GodotFile:
    with located(source=str(path)):
        return _parsed(path, read_bytes(path))[0]


@cached(
    LRUCache(FILE_LIMIT, getsizeof=lambda kept: kept[1]),
    key=lambda path, data: (path, hashlib.blake2b(data).digest()),
    lock=threading.Lock(),
)
def _parsed(path: Path, data: bytes) -> tuple[GodotFile, int]:
    """The file, with a guess at the memory that it takes."""
    if data.startswith(b"version https://git-lfs"):
        raise Unread(f"{path.name} is only a Git LFS pointer; run git lfs pull")
    file = read_binary_file(path, data) if data.startswith((PLAIN, COMPRESSED)) else read_text_file(path)
    return file, 50_000 + len(data) * (8 if data.startswith(COMPRESSED) else 2)


class Files:
    """res:// is the folder of project.godot. Without one it may be any folder above the file."""

    def __init__(self, path: Path) -> None:
        self._folder = path.resolve().parent
        self.root = next((one for one in path.resolve().parents if is_file(one / "project.godot")), None)
        self._found: dict[Link, Path | None] = {}
        self._files: dict[Path, GodotFile] = {}

    def open(self, path: Path) -> GodotFile:
        if path not in self._files:
            self._files[path] = open_file(path)
        return self._files[path]

    @cached_property
    def settings(self) -> Resource:
        return self.settings_in((self.root or self._folder) / "project.godot")

    def settings_in(self, path: Path) -> Resource:
        """Settings are only refinements, so a file that cannot be read has none."""
        with suppress(InputError):
            if is_file(path):
                return read_settings(path)
        return Resource("setting", GodotFile(path))

    def find(self, link: Link) -> Path | None:
        """As in Godot, the uid counts before the address, which goes stale when a file is moved."""
        if link not in self._found:
            uid = link.address if link.address.startswith("uid://") else link.uid
            path = next((one.resolve() for one in self.places_of(link) if is_file(one)), None)
            is_right = path is not None and (not uid or _uid_of(path) in (uid, ""))
            self._found[link] = path if is_right or not uid else self._by_uid.get(uid, path)
        return self._found[link]

    def places_of(self, link: Link) -> list[Path]:
        steps = [step for step in re.split(r"[/\\:]", link.address.removeprefix("res://")) if step]
        folders = link.origin.resolve().parents
        if not link.address.startswith("res://"):
            return [folders[0].joinpath(*steps)]
        if self.root:
            return [self.root.joinpath(*steps)]
        return [*(folder.joinpath(*steps) for folder in folders), folders[0].joinpath(*steps[-1:])]

    def path_of(self, link: Link) -> Path:
        if (path := self.find(link)) is None:
            raise Unread(f"the file {quoted(link.address)} is missing")
        return path

    def resource(self, value: Any) -> Resource | None:
        """The resource that a value is, or refers to."""
        if not isinstance(value, Link):
            return value if isinstance(value, Resource) else None
        if (path := self.path_of(value)).suffix.lower() not in GODOT_SUFFIXES:
            raise Unread(f"{path.suffix or 'such'} files are not read")
        return self.open(path).main

    @cached_property
    def _by_uid(self) -> dict[str, Path]:
        found = {}
        for path in islice(self._every_file(), MOST_SEARCHED):
            meant = path.with_suffix("") if path.suffix == ".import" else path
            if (meant != path or path.suffix.lower() in GODOT_SUFFIXES) and is_file(meant):
                found.setdefault(_uid_of(meant), meant.resolve())
        return found

    def _every_file(self) -> Iterator[Path]:
        for folder, inner, names in os.walk(self.root or self._folder):
            is_ignored = ".gdignore" in names
            inner[:] = sorted(one for one in inner if self.root and not is_ignored and not one.startswith("."))
            yield from (Path(folder, name) for name in sorted(names) if not is_ignored)


def _uid_of(path: Path) -> str:
    """Godot's own files have their uid at the start. That of a picture or a model is in the .import file beside it."""
    holder = path if path.suffix.lower() in GODOT_SUFFIXES else Path(f"{path}.import")
    with suppress(OSError, InputError):
        if is_file(holder):
            with holder.open("rb") as file:
                start = file.read(1024)
                if start.startswith((PLAIN, COMPRESSED)):
                    return uid_in(start + file.read(2**17 * start.startswith(COMPRESSED)))
            if found := _UID.search(start.partition(b"]")[0] if holder == path else start):
                return found[1].decode()
    return ""


def _drawn_on(path: Path) -> tuple[list[Path], list[Path]]:
    files, found = Files(path), {path: None}
    for one in (waiting := [path]):
        with suppress(InputError):
            for link in files.open(one).links if one.suffix.lower() in GODOT_SUFFIXES else ():
                if (
                    _OF_THE_LEVEL.search(link.type)
                    and (file := files.find(link) or files.places_of(link)[0]) not in found
                ):
                    found[file] = None
                    waiting.append(file)
    paths = [*found, *(Path(f"{one}.import") for one in found if one.suffix.lower() not in GODOT_SUFFIXES)]
    return paths, paths


# It gives a file and all that the level in it draws on, with the usual place of any that is missing.
files_drawn_on = FromFiles(_drawn_on, 16)
