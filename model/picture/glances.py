"""A glance at a level while its libraries are edited elsewhere: how its expectations fare, and a small heatmap.

This runs in a helper process, so what comes and goes is plain data.
"""

import json
import traceback
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..arrays import Bytes
from ..debugger.evaluation import Evaluator, Request
from ..declare.errors import InputError
from ..declare.spec import Spec
from ..declare.tree import once_per_spec, to_json
from ..level.baker import Baker
from ..level.memo import Memo
from ..project import storage
from ..project.following import sharing
from ..project.libraries import Included, Key, Library, Rename
from ..project.linking import linked, stamp_here
from ..project.project import Project
from ..tuning.checking import check
from .thumbnails import thumbnail

# A process keeps this many levels baked, and this many bytes of remembered answers for each.
MOST_KEPT, ANSWERS_KEPT = 50, 16 << 20


@once_per_spec
def as_text(spec: Spec) -> str:
    return json.dumps(to_json(spec))


class Packed(NamedTuple):
    """A library item by item, so that an edit costs only the item that it touched."""

    file: str
    include: tuple[str, ...]
    cause: str
    items: dict[Key, str]

    @classmethod
    def of(cls, one: Included) -> "Packed":
        return cls(one.file, one.library.include, one.cause, {k: as_text(v) for k, v in one.library.items().items()})

    def unpacked(self) -> Included:
        items = {key: _item(key[0], text) for key, text in self.items.items()}
        return Included(file=self.file, cause=self.cause, library=Library(include=self.include).holding(items))


@lru_cache(2000)
def _item(section: str, text: str) -> Spec:
    return getattr(Library.parse({section: {"item": json.loads(text)}}), section)["item"]


class Asked(NamedTuple):
    path: Path
    own: str | None  # The level that is open comes as text, since its file may be behind.
    libraries: list[Packed]
    renames: list[Rename]
    query: str | None
    size: tuple[int, int]


class Outcome(NamedTuple):
    name: str
    status: str
    reason: str


class Glance(NamedTuple):
    outcomes: list[Outcome]
    problem: str = ""
    image: Bytes | None = None

    @property
    def is_alarming(self) -> bool:
        return bool(self.problem) or any(one.status == "failed" for one in self.outcomes)


class _Level:
    def __init__(self, path: Path) -> None:
        self.baker, self._path = Baker(), path
        self.evaluator = Evaluator(self.baker)
        self._read: tuple[object, Project] | None = None

    def project(self, asked: Asked) -> Project:
        libraries = [one.unpacked() for one in asked.libraries]
        if self._read is None or self._read[0] != (asked.own or self._stamps(self._read[1])):
            read = Project.parse(json.loads(asked.own)) if asked.own else storage.load(Project, self._path, True)
            if self._read is not None and read.level == self._read[1].level:  # It then need not be baked again.
                read = read.model_copy(update={"level": self._read[1].level})
            self._read = asked.own or self._stamps(read), read
        return linked(self._read[1], libraries) if asked.own else sharing(self._read[1], libraries, asked.renames)

    def _stamps(self, project: Project) -> list[object]:
        return [stamp_here(file) for file in (self._path, *(one.file for one in project.libraries))]


_level = lru_cache(MOST_KEPT)(_Level)


def glance(asked: Asked) -> Glance:
    """Whatever goes wrong with one level is its problem, and the others go on."""
    Memo.budget = ANSWERS_KEPT
    try:
        return _glance(_level(asked.path), asked)
    except InputError as error:
        return Glance([], str(InputError(error.message, error.path)))
    except Exception as error:
        traceback.print_exc()
        return Glance([], f"something went wrong: {type(error).__name__}: {error}")


def _glance(level: _Level, asked: Asked) -> Glance:
    project = level.project(asked)
    verdicts = check(project, level.baker.world(project.level))
    outcomes = [Outcome(one.expectation.name, one.status, one.reason) for one in verdicts]
    evaluation = level.evaluator(Request(project, asked.query if asked.query in project.queries else None))
    image = np.asarray(thumbnail(evaluation, asked.size).convert("RGBA"))
    return Glance(outcomes, str(next(project.faults(), "")), image)
