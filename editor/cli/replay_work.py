"""What `navscope replay` does and prints."""

import sys
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from ...model.declare.errors import InputError, located, raise_first
from ...model.declare.words import counted
from ...model.level.baker import Baker
from ...model.project import storage
from ...model.project.project import Project
from ...model.recording.reader import Recording
from ...model.recording.rulebook import Rulebook
from ...model.replay.changes import Replay
from ...model.replay.words import NOT_SIMULATED, change_text, flaws_of
from . import console

MOST_LISTED = 40


def replay(path: Path, config: Path | None, project: Path | None, as_json: bool) -> bool:
    """Say whether any decision changes."""
    recording, rules, level = Recording(path), None, None
    if config is not None:
        with located(source=str(config)):
            raise_first((loaded := storage.load_rules(config)).rule_faults())
        rules = Rulebook(loaded)
    if project is not None:
        with located(source=str(project)):
            level = Baker().world(storage.load(Project, project).level)
    replay = Replay(recording, rules, level)
    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as progress:
        task = progress.add_task("Deciding again", total=path.stat().st_size)
        for _ in recording.read_on():
            replay.go_on()
            progress.update(task, completed=recording.bytes_read)
    if recording.latest_rules is None and not len(recording) and (recording.damage or recording.is_cut):
        with located(source=str(path)):
            raise InputError(f"nothing in it can be read: {flaws_of(recording)[0]}")
    causes = [f"{counted(count, 'decision')} unknown, of {cause}" for cause, count in replay.causes.most_common()]
    for warning in (*flaws_of(recording), *causes):
        print(f"navscope: warning: {warning}", file=sys.stderr)
    if as_json:
        console.print_json(replay.to_json())
    else:
        _print(replay)
    return bool(replay.changes)


def _print(replay: Replay) -> None:
    for one in replay.changes[:MOST_LISTED]:
        print(f"{one.game_time:9.2f} s  {change_text(one)}")
    if (more := len(replay.changes) - MOST_LISTED) > 0:
        print(f"and {more:,} more, which --json lists")
    print(f"{counted(replay.decisions, 'decision')}: {len(replay.changes):,} changed, {replay.unknown:,} unknown")
    if replay.changes:
        print(NOT_SIMULATED)
