"""What a game may ask of its recording."""

import os
from collections.abc import Iterable

from ..declare.arguments import checked_names, checked_number, checked_path
from ..declare.errors import InputError
from ..declare.files import is_file
from ..recording.blocks import is_recording
from ..recording.recorder import Recorder


def recorder_for(
    path: str | os.PathLike[str] | None, minutes: float | None, agents: Iterable[str] | None, axes: int
) -> Recorder | None:
    if path is None:
        if minutes is not None or agents is not None:
            raise InputError("record_minutes and record_agents need a file to record to", ("record",))
        return None
    file = checked_path(path, "record")
    if minutes is not None and (minutes := checked_number(minutes, "record_minutes")) <= 0:
        raise InputError(f"expected a number above 0, not {minutes:g}", ("record_minutes",))
    names = None if agents is None else checked_names(agents, "record_agents")
    if is_file(file) and file.stat().st_size and not is_recording(file):
        raise InputError("this file is no recording, so it is not replaced by one", source=str(file))
    return Recorder(file, {"floors": axes == 3}, minutes, names)
