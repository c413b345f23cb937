"""Playing a scenario into a recording, as a game would."""

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..project.project import Project
from ..recording.recorder import Recorder
from .playthrough import Playthrough

if TYPE_CHECKING:
    from ..level.world import LevelWorld


def played_into(
    path: Path,
    project: Project,
    world: "LevelWorld",
    seconds: float | None = None,
    seed: int | None = None,
    source: Path | None = None,
) -> Playthrough:
    """The recording names the project's file, `source`, so that it opens on the same level."""
    info: dict[str, Any] = {"floors": world.axes == 3} | ({"scenario": project.scenario} if project.scenario else {})
    with suppress(ValueError):  # On Windows there is no way from one drive to another.
        info |= {"project": Path(os.path.relpath(source, path.absolute().parent)).as_posix()} if source else {}
    playthrough = Playthrough(project, world, seconds, seed)  # A faulty scenario must leave the file alone.
    recorder = Recorder(path, info, listener=playthrough.hear)
    try:
        playthrough.record(log=recorder)
    finally:
        recorder.writer.close()
    if recorder.writer.error is not None:
        raise recorder.writer.error
    return playthrough
