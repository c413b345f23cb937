"""The one rule for writing over a file, which every command and dialog follows.

Nothing is lost if the file is missing, empty, or the earlier output of the same kind of work. Outputs carry no marker,
so each kind is known by what navscope has always written. A file that the work reads is never earlier output.
"""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from PIL import Image

from .csharp.copying import Copy
from .csharp.names import HEADING
from .declare.errors import InputError, quoted
from .declare.files import is_file, is_on_another_computer, read_text, same_file
from .declare.json_text import parse_json
from .declare.words import counted
from .importers.merging import edited_since_import
from .level.model_files import MODEL_SUFFIXES, files_of
from .neuro.controller import NetworkController
from .picture.colours import VOID
from .project.libraries import Library
from .project.project import Project
from .recording.blocks import is_recording
from .rules.rules import SECTIONS, Config, Rules
from .rules.text import from_data
from .tuning.marking import COLUMNS

_HEAD_BYTES = 16_384
_MOST_NAMED = 3


class Existing:
    """A file that is about to be replaced. Only as much is read as is asked about."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with path.open("rb") as file:
            self.head = file.read(_HEAD_BYTES)

    @cached_property
    def text(self) -> str:
        with suppress(InputError):
            return read_text(self.path)
        return ""

    @cached_property
    def data(self) -> dict[str, Any]:
        """The file's JSON object, or an empty one if it holds anything else."""
        with suppress(InputError):
            if isinstance(data := parse_json(self.text), dict):
                return data
        return {}

    @cached_property
    def rules(self) -> Rules | None:
        for kind in (Project, Config, Library):
            with suppress(InputError):
                return from_data(kind, self.data)
        return None

    def described(self) -> str:
        if self.rules is not None:
            held = _listed([*_items(self.rules), *_drawn(self.rules)])
            return f"a {self.rules.title.lower()}{held and ' with '}{held}"
        if found := re.search(r'"format"\s*:\s*"navscope-(project|config|library|lesson)"', self.text):
            is_conflicted = re.search(r"^<{7} ", self.text, re.MULTILINE)
            cause = " with git conflict marks" if is_conflicted else " that cannot be opened as it is"
            return f"a {found[1]}{cause * (found[1] != 'lesson')}"
        if is_recording(self.path):
            return "a recording"
        if self.head.startswith((b"\x89PNG", b"GIF8", b"\xff\xd8")):
            return "a picture"
        if self.head.startswith(b"glTF") or self.path.suffix.lower() in MODEL_SUFFIXES:
            return "a 3D model"
        if self.path.suffix.lower() in (".csv", ".tsv") and self.text:
            return f"a table that starts with {quoted(self.text.lstrip().splitlines()[:1])[1:-1]}"
        return f"a file with other content ({counted(self.path.stat().st_size, 'byte')})"


# A kind of output says what would be lost by replacing a file with it: None for its own earlier output.
Kind = Callable[[Existing], str | None]


class Output(NamedTuple):
    kind: Kind
    source: Path | None = None  # The work reads this file.
    project: Project | None = None  # The work is on this project, which may name other files.

    def loss(self, path: Path) -> str | None:
        """What writing to `path` would lose, in words that follow "would replace"."""
        if not is_file(path):
            return None
        for used, words in self._files_used():
            if same_file(used, path):
                return words
        try:
            old = Existing(path)
        except OSError:
            return "a file that cannot be read"
        is_blank = len(old.head) < _HEAD_BYTES and old.head.removeprefix(b"\xef\xbb\xbf").strip() in (b"", b"{}")
        return None if is_blank else self.kind(old)

    def _files_used(self) -> Iterator[tuple[Path, str]]:
        if self.source is not None:
            yield self.source, "the input" if self.project is None else "the input, the project's own file"
        if self.project is not None:
            editor = self.project.editor
            named = {
                "the project's backdrop": editor.backdrop,
                "the file that the level was imported from": editor.source,
            }
            for words, one in named.items():
                if one is not None and not is_on_another_computer(one.file):
                    yield Path(one.file), words
            near = (one.file for one in self.project.libraries if not is_on_another_computer(one.file))
            yield from ((Path(file), "a library that the project includes") for file in near)
            for model in self.project.level.models:
                yield from ((file, f"the level's model {quoted(model.id)}") for file in files_of(model.file))
            if (navmesh := editor.source and editor.source.choices.navmesh) and not is_on_another_computer(navmesh):
                yield Path(navmesh), "the file that the navmesh was imported from"
            for one in editor.imported.files if editor.imported else ():
                if not is_on_another_computer(one.file):
                    yield Path(one.file), "a file that the level was imported from"


def anything(old: Existing) -> str | None:
    """The kind for output that cannot be told from a user's own file, such as a table of examples."""
    return old.described()


def picture(old: Existing) -> str | None:
    """The kind for heatmaps, which are plain RGB with a blank top row. A paint program's save adds chunks."""
    with suppress(OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        if old.head[37:41] == b"IDAT":
            with Image.open(old.path, formats=["PNG"]) as image:
                if image.mode == "RGB" and image.crop((0, 0, image.width, 1)).getcolors(1) == [(image.width, VOID[:3])]:
                    return None
    return old.described()


def navgraph(old: Existing) -> str | None:
    """The kind for GraphML. Ours has named keys, while other programs number theirs."""
    return None if re.search(rb'<graphml\b.*<key id="up" for="graph"', old.head, re.DOTALL) else old.described()


def junit(old: Existing) -> str | None:
    suite = rb'<testsuite name="[^"]*" errors="[01]" tests="\d+" failures="\d+" skipped="\d+" ?/?>'
    return None if re.match(rb"<\?xml[^>]*>\s*<testsuites>\s*" + suite, old.head) else old.described()


def sweep_table(old: Existing) -> str | None:
    header = next(csv.reader(old.head.decode("ascii", "replace").splitlines()[:1]), []) if b"\0" not in old.head else []
    is_own = header[-6:] == ["option", "total", "pick x", "pick y", "pick z", "jump"] and len(header) <= 8
    return None if is_own else old.described()


def marks_table(old: Existing) -> str | None:
    """The kind for marks. A column that a teacher has added holds more than 1 and 0."""
    with suppress(csv.Error):
        header, *rows = list(csv.reader(io.StringIO(old.text, newline=""))) or [[]]
        if header[: len(COLUMNS)] == COLUMNS and all({*row[len(COLUMNS) :]} <= {"0", "1"} for row in rows):
            return None
    return old.described()


def recording(old: Existing) -> str | None:
    return None if is_recording(old.path) else old.described()


def csharp_names(old: Existing) -> str | None:
    return None if old.text.startswith(HEADING) else old.described()


def runtime_loss(copy: Copy) -> str | None:
    """What copying the C# runtime into a game would lose."""
    source = Output(lambda old: None if copy.is_as_copied(old.path) else old.described())
    edited = [file.name for file in copy.files() if source.loss(file)]
    return f"your changes to {_listed(edited)}" if edited else None


def sample_level(old: Existing) -> str | None:
    return None if old.head.startswith(b'{"format":"navscope-sample-level"') else old.described()


def case(old: Existing) -> str | None:
    return None if old.data.get("format") in ("navscope-case", "navscope-cases") else old.described()


def export(old: Existing) -> str | None:
    """The kind for exports, which alone have `requires`. Any other config may be the only copy of its rules."""
    is_export = old.data.get("format") == Config.FORMAT and old.data.get("requires") is not None
    is_bare = isinstance(old.rules, Config) and not (_items(old.rules) or old.rules.contexts)
    return None if is_export or is_bare else old.described()


def network_named(name: str) -> Kind:
    """The kind for training, which replaces one network in a config and keeps the rest."""

    def loss(old: Existing) -> str | None:
        if not isinstance(old.rules, Config):
            return old.described()
        is_network = name not in old.rules.controllers or isinstance(old.rules.controllers[name], NetworkController)
        return None if is_network else f"the controller {quoted(name)}, which is not a network"

    return loss


def imported_project(old: Existing) -> str | None:
    if not isinstance(project := old.rules, Project):
        return old.described()
    made = [*_items(project), *_drawn(project)]
    if edits := edited_since_import(project):
        made.append(f"{counted(edits, 'edit')} to what was imported")
    flags = "--update --keep-edits" if edits else "--update"
    return f"a project with {_listed(made)}, which {flags} would keep" if made else None


def version_of(new: Project) -> Kind:
    """The kind for a fitted project. An earlier one has the same name, and no rules that the new one lacks."""

    def loss(old: Existing) -> str | None:
        if not isinstance(project := old.rules, Project):
            return old.described()
        kept = _items(new)
        if own := [one for one in _items(project) if one not in kept]:
            return f"a project with {_listed(own)}"
        is_same = project.name == new.name and (new.name or project.level.bounds == new.level.bounds)
        return None if is_same and _items(project) else old.described()

    return loss


def _items(rules: Rules) -> list[str]:
    return [f"the {noun} {quoted(name)}" for section, noun in SECTIONS.items() for name in getattr(rules, section)]


def _drawn(project: Rules) -> list[str]:
    """What a project has besides its rules that no import gave it."""
    if not isinstance(project, Project):
        return []
    level, source = project.level, project.editor.source
    walls, entities = (set(source.obstacles), {one.entity for one in source.entities}) if source else (set(), set())
    navigation = () if source else getattr(level.navigation, "nodes", ()) or getattr(level.navigation, "faces", ())
    areas, links = (imported.areas, imported.links) if (imported := project.editor.imported) else ({}, {})
    shapes = sum(one.id not in walls for one in level.obstacles) + len(level.platforms)
    shapes += sum(one.id not in areas for one in level.areas)
    own_links = sum(one.id not in links for one in level.links)
    placed = sum(one.id not in entities or one.agent is not None for one in project.entities)
    models = sum(not (source and source.is_at(Path(one.file))) for one in level.models)
    made = {
        counted(len(project.expectations), "expectation"): project.expectations,
        counted(shapes, "drawn shape"): shapes,
        counted(models, "model"): models,
        counted(own_links, "link"): own_links,
        f"{placed:,} {'entity' if placed == 1 else 'entities'} set up by hand": placed,
        counted(len(project.contexts), "context"): project.contexts,
        "a navgraph of its own": navigation,
        counted(len(project.scenarios), "scenario"): project.scenarios,
        counted(len(project.notes), "note"): project.notes,
        "an included library": project.include,
        "a task": project.task,
        "a script": project.simulation.script,
        "a backdrop": project.editor.backdrop,
    }
    return [words for words, present in made.items() if present]


def _listed(things: Sequence[str]) -> str:
    if len(things) > _MOST_NAMED + 1:
        things = [*things[:_MOST_NAMED], "more"]
    return " and ".join(filter(None, [", ".join(things[:-1]), *things[-1:]]))
