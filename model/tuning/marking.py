"""Checking several projects, each on its own expectations or all on a key's."""

from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from ..declare.csv_text import csv_bytes, plain_cell
from ..declare.errors import InputError, located, quoted, raise_first
from ..declare.files import same_file
from ..level.baker import Baker
from ..project import storage
from ..project.linking import naming_libraries
from ..project.project import Project
from ..rules.needs import items_under
from ..rules.rules import SECTIONS
from .checking import check, warnings_of
from .helpers import on_all_cores
from .verdicts import Verdict

COLUMNS = ["file", "met", "of", "unmet", "problem"]
# These fields of a behaviour stand in for the game's walking and striking, and are not decisions.
_BODY = ("speed", "attack_action", "damage", "attack_range", "attack_time")


class Checked(NamedTuple):
    """What came of one file. `error` is why it could not be checked at all."""

    path: Path
    verdicts: Sequence[Verdict] = ()
    warnings: Sequence[str] = ()
    error: InputError | None = None

    @property
    def met(self) -> int:
        return sum(one.passed for one in self.verdicts)

    @property
    def passed(self) -> bool:
        return self.error is None and not any(one.is_alarming for one in self.verdicts)

    @property
    def cause(self) -> str:
        """The error without the project's name, which stands beside it."""
        if self.error is None:
            return ""
        source = "" if self.error.source == str(self.path) else self.error.source
        return str(InputError(self.error.message, self.error.path, source))

    @property
    def problem(self) -> str:
        """What kept the file, or some of the expectations, from being checked."""
        return self.cause or "; ".join(dict.fromkeys(one.error.message for one in self.verdicts if one.error))

    def to_json(self) -> dict[str, object]:
        facts = {"path": str(self.path), "expectations": [one.to_json() for one in self.verdicts]}
        tally = {"met": self.met, "of": len(self.verdicts)}
        return facts | tally | {"error": self.cause or None, "warnings": list(self.warnings)}


def check_whole(project: Project, baker: Baker) -> list[Verdict]:
    """The verdicts of a valid project. Anything that is half built, or cannot be checked, is an error."""
    with naming_libraries(project):
        raise_first(project.faults())
    verdicts = check(project, baker.world(project.level))
    for index, verdict in enumerate(verdicts):
        if verdict.error is not None:
            where = f"while checking {quoted(verdict.expectation.name)}"
            raise InputError(f"{verdict.error.message} ({where})", verdict.error.path or ("expectations", index))
    return verdicts


def as_key(project: Project) -> Project:
    """Every expectation of a key counts, so none stays open. Its own rules need not meet them."""
    if not project.expectations:
        raise InputError("a key needs expectations to mark by, and this project has none")
    closed = [one.changed(expect_failure=False) for one in project.expectations]
    return project.changed(expectations=closed, fit_limits=())


def load_key(path: Path) -> Project:
    with located(source=str(path)):
        return as_key(storage.load(Project, path))


def with_rules_of(key: Project, work: Project) -> Project:
    """The key with a student's rules. One that the student lacks stays missing, since the key's is the answer."""
    sections = {section: dict(getattr(work, section)) for section in SECTIONS}
    for name in work.behaviours.keys() & key.behaviours.keys():
        body = {field: getattr(key.behaviours[name], field) for field in _BODY}
        sections["behaviours"][name] = work.behaviours[name].changed(**body)
    for section, name in _opponents_rules(key):
        sections[section][name] = getattr(key, section)[name]
    return key.model_copy(update=sections | {"contexts": work.contexts | key.contexts})


def _opponents_rules(key: Project) -> list[tuple[str, str]]:
    """The rules that only agents use whom no expectation is about. They are part of the scenario."""
    scenarios = {None: key.front(), **key.scenarios}
    cast = [entity for scenario in scenarios.values() for entity in scenario.entities]
    judged = {one.agent or scenarios.get(one.scenario, scenarios[None]).agent for one in key.expectations}
    own = items_under(key, [*key.expectations, *(one.agent for one in cast if one.agent and one.id in judged)])
    used = items_under(key, [one.agent for one in cast if one.agent])
    return [item for item in used if item not in own and item[0] in SECTIONS]


def check_file(path: Path, key: Project | None, baker: Baker) -> Checked:
    """A file that cannot be checked gives its cause, and meets none of the key's expectations."""
    try:
        work = storage.load(Project, path)
        project = work if key is None else with_rules_of(key, work)
        verdicts = check_whole(work, baker) if key is None else check(project, baker.world(key.level))
    except InputError as error:
        unmet = [Verdict(one, False, "The file could not be checked.") for one in (key.expectations if key else ())]
        return Checked(path, unmet, error=error)
    return Checked(path, verdicts, warnings_of(project, verdicts))


class _FileChecker:
    """Each process has one. It reads the key for itself, since a plugin's nodes cannot be sent to another."""

    def __init__(self, against: Path | None) -> None:
        self._against = against

    @cached_property
    def _setting(self) -> tuple[Project | None, Baker]:
        return self._against and load_key(self._against), Baker()

    def __call__(self, path: Path) -> Checked:
        return check_file(path, *self._setting)


def check_files(paths: Sequence[Path], against: Path | None) -> list[Checked]:
    return on_all_cores(partial(_FileChecker, against), paths)


def projects_in(folder: Path) -> list[Path]:
    """Hidden files are left out, as a shell does. macOS puts one beside each file of an archive."""
    found = (one for one in folder.glob("*") if one.suffix.lower() == ".json" and not one.name.startswith("."))
    return sorted(found, key=lambda one: one.name.casefold())


def without_key(paths: Iterable[Path], key: Path | None) -> list[Path]:
    return [path for path in paths if key is None or not same_file(path, key)]


def marks_csv(results: Sequence[Checked], key: Project | None) -> bytes:
    """A row for each file. A key's expectations are the same for all, so each gets a column of 1 and 0."""
    names = [plain_cell(one.name) for one in key.expectations] if key else []
    rows = []
    for one in results:
        unmet = "; ".join(verdict.expectation.name for verdict in one.verdicts if not verdict.passed)
        file = str(one.path).encode("utf-8", "backslashreplace").decode()  # A file's name need not be Unicode.
        marks = [int(verdict.passed) for verdict in one.verdicts] if key else []
        rows.append([plain_cell(file), one.met, len(one.verdicts), plain_cell(unmet), plain_cell(one.problem), *marks])
    return csv_bytes([*COLUMNS, *names], rows)
