"""The levels that a fit must satisfy: that of the project itself, and others that share its query or selector."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..declare.errors import InputError, quoted, raise_first
from ..level.baker import Baker
from ..project import storage
from ..project.expectations import Expectation
from ..project.fit_limit_edits import limit_of, with_limit
from ..project.following import sharing
from ..project.libraries import Key, Rename
from ..project.linking import home_of, split
from ..project.project import Project
from ..project.users import titles_of
from .checking import check
from .verdicts import Verdict

if TYPE_CHECKING:
    from ..level.world import LevelWorld


class OtherLevel(NamedTuple):
    title: str
    project: Project
    world: "LevelWorld"


def titled(title: str, project: Project) -> Project:
    """Its expectations then say which level they are of, wherever they are named."""
    return project.changed(expectations=[one.changed(name=f"{title}: {one.name}") for one in project.expectations])


def other_levels(
    project: Project, subject: Key, paths: Sequence[Path], renames: Sequence[Rename], report: Callable[[str], None]
) -> tuple[list[OtherLevel], list[str]]:
    """Those of the files that share the subject, with the project's edits to it, and a note for each that is broken."""
    found, notes, home = [], [], home_of(project, subject)
    for path, title in zip(paths, titles_of(paths), strict=True):
        report(f"Reading {title}")
        try:
            level = sharing(storage.load(Project, path, forgiving=True), split(project).libraries, renames)
            if home and any(one.file == home.file for one in level.libraries):
                raise_first(level.faults())
                found.append(OtherLevel(title, titled(title, level), Baker().world(level.level)))
        except InputError as error:
            notes.append(f"{title} is left out: {InputError(error.message, error.path)}.")
    return found, notes


@dataclass(frozen=True, eq=False)
class Levels:
    """Each method takes the project with the numbers that are being tried, and passes those on to the other levels."""

    subject: tuple[str, str]
    world: "LevelWorld"
    others: Sequence[OtherLevel] = ()
    title: str = ""  # This is the project's own.

    def each(self, project: Project) -> Iterator[tuple[Project, "LevelWorld"]]:
        yield project, self.world
        yield from ((self._passed_on(project, one), one.world) for one in self.others)

    def _passed_on(self, project: Project, other: OtherLevel) -> Project:
        section, name = self.subject
        items = getattr(other.project, section) | {name: getattr(project, section)[name]}
        return other.project.model_copy(update={section: items})

    def _other_with(self, expectation: Expectation) -> OtherLevel | None:
        return next((one for one in self.others if any(own is expectation for own in one.project.expectations)), None)

    def title_of(self, expectation: Expectation) -> str:
        return other.title if (other := self._other_with(expectation)) else self.title

    def setting(self, project: Project, expectation: Expectation) -> tuple[Project, "LevelWorld"]:
        other = self._other_with(expectation)
        return (self._passed_on(project, other), other.world) if other else (project, self.world)

    def expectations(self, project: Project) -> list[Expectation]:
        """Those that are about the subject."""
        return [one for level, _ in self.each(project) for one in level.expectations if one.subject == self.subject]

    def check(self, project: Project, expectations: Sequence[Expectation]) -> list[Verdict]:
        by_level: dict[int, list[Expectation]] = {}
        for one in expectations:
            by_level.setdefault(id(self._other_with(one)), []).append(one)
        verdicts = (found for some in by_level.values() for found in check(*self.setting(project, some[0]), some))
        by_expectation = dict(zip((id(one) for some in by_level.values() for one in some), verdicts, strict=True))
        return [by_expectation[id(one)] for one in expectations]

    def raise_errors(self, verdicts: Sequence[Verdict]) -> None:
        for one in verdicts:
            if one.error is not None and self.others:
                raise InputError(f"{one.error.message} (while checking {quoted(one.expectation.name)})", one.error.path)
            if one.error is not None:
                raise one.error

    def with_all_limits(self, project: Project) -> Project:
        """A weight is held by the limits of every level."""
        for other in self.others:
            for theirs in (one for one in other.project.fit_limits if ("queries", one.query) == self.subject):
                ours = limit_of(project, theirs.query, theirs.test)
                low = max((one.min for one in (ours, theirs) if one.min is not None), default=None)
                high = min((one.max for one in (ours, theirs) if one.max is not None), default=None)
                if low is not None and high is not None and low > high:
                    raise InputError(
                        f"the limits on {quoted(theirs.test)} in {other.title} and elsewhere leave no room"
                    )
                project = with_limit(project, ours.changed(locked=ours.locked or theirs.locked, min=low, max=high))
        return project
