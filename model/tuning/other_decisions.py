"""How many other recorded decisions a fit would alter."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ..declare.errors import InputError
from ..declare.files import is_on_another_computer
from ..project.expectations import excerpt_in
from ..project.project import Project
from ..recording.reader import Recording
from ..recording.rulebook import Rulebook
from ..replay.changes import Replay
from .fits import Altered, Fit, Report


def with_other_decisions(project: Project, fit: Fit, report: Report) -> Fit:
    """The fit with a count for each recording that one of its expectations was made from."""
    if all(one.before == one.after for one in fit.weights) and fit.project.queries == project.queries:
        return fit
    altered = list(_altered(project, fit, report))
    return replace(fit, altered=altered, notes=[*(one.describe() for one in altered), *fit.notes])


def _altered(project: Project, fit: Fit, report: Report) -> Iterator[Altered]:
    made = [(excerpt, one.expectation) for one in fit.before if (excerpt := excerpt_in(one.expectation))]
    for source, expectation in {excerpt.source: one for excerpt, one in made if excerpt.source}.items():
        own = {(one.time, one.agent) for one, _ in made if one.source == source}
        setting, world = fit.levels.setting(project, expectation)
        name, level = Path(source).name, None if setting.level.is_empty else world
        try:
            if is_on_another_computer(source):
                raise InputError("it is on another computer")
            recording = Recording(Path(source))
            fitted = Rulebook(fit.levels.setting(fit.project, expectation)[0])
            replay = Replay(recording, fitted, level, edits_only=True, since=Rulebook(setting))
            for _ in recording.read_on():
                replay.go_on()
                report(f"Deciding {name} again: {recording.end:,.0f} s so far")
        except InputError as error:
            yield Altered(name, cause=error.message)
            continue
        changed = sum((one.game_time, one.agent) not in own for one in replay.changes)
        yield Altered(name, max(replay.decisions - len(own), changed), changed, replay.unknown)
