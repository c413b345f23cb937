"""The config that is running, with what it has been taught, and taking up a newer one from its file."""

import time
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from ..declare.errors import InputError, located, raise_first
from ..declare.files import read_text, write_atomically
from ..declare.json_text import parse_json
from ..rules.needs import questions_asked, unanswered
from ..rules.rules import Config
from ..rules.text import from_data, to_text
from ..steps import finish
from ..world.contract import World
from ..world.entities import Entity
from .learning import Learning
from .slicing import TimedSlicer
from .usage import Usage

# Some file systems keep times this coarsely, so a file that is newer may change again without its time changing.
COARSEST_CLOCK = 2.0


class LiveConfig:
    """Without a `world` to check it against, a config may ask anything."""

    def __init__(self, source: Path | dict[str, Any], world: World | None) -> None:
        self.usage, self.learning = Usage(), Learning()
        self._saved: Config | None = None
        self.context_names: set[str] = set()  # Those of earlier configs stay, so that a reload makes no call wrong.
        self._world, self._file = world, _WatchedFile(source) if isinstance(source, Path) else None
        with located(source=self._file.name if self._file else ""):
            self._take_up(self._checked(parse_json(self._file.read_if_changed() or "") if self._file else source))

    def reload(self, present: Mapping[str, Entity]) -> bool:
        if self._file is None:
            return False
        try:
            with located(source=self._file.name):
                waiting, self._waiting = self._waiting, None
                text = self._file.read_if_changed()
                self._waiting = waiting if text is None else self._checked(parse_json(text))
                if self._waiting is None:
                    return False
                raise_first(self.usage.faults(self.config, self._waiting, present))
        except InputError as error:
            self.error = error
            return False
        for name in self.learning.controllers:
            # A designer's change to a controller wins over what it was taught. The game's own save is no such change.
            known = [one.controllers.get(name) for one in (self.config, self._saved) if one]
            if name not in self._waiting.controllers or self._waiting.controllers[name] not in known:
                self.learning.forget(name)
        self._take_up(self._waiting)
        return True

    def save(self, path: Path) -> None:
        finish(self.learning.steps())
        # With `requires` it would pass for an export, which the next export replaces without asking.
        config = self.config.changed(
            controllers={**self.config.controllers, **self.learning.controllers}, requires=None
        )
        write_atomically(path, to_text(config).encode("utf-8"))
        self._saved = config

    def _checked(self, data: Any) -> Config:
        config = from_data(Config, data)
        raise_first(config.rule_faults())
        if self._world is not None:
            raise_first(unanswered(config, self._world))
        if any(question.name in ("clearance", "chokepoints") for _, _, question in questions_asked(config)):
            import_module("scipy.spatial")  # The import takes a third of a second, which must not fall in a frame.
        return config

    def _take_up(self, config: Config) -> None:
        self.config, self.scope = config, config.scope()
        self.slicer = TimedSlicer(self.scope)
        self.error: InputError | None = None
        self.context_names.update(config.contexts)
        self._waiting: Config | None = None  # A config waits here while it is sound but does not suit the game.


class _WatchedFile:
    def __init__(self, path: Path) -> None:
        self.name, self._path = str(path), path.absolute()
        self._stamp: tuple[int, int, int] | None = None
        self._text: str | None = None

    def read_if_changed(self) -> str | None:
        """None if the file is as it was last read, whether or not it could be used then."""
        stamp = self._settled_stamp()
        if stamp is not None and stamp == self._stamp:
            return None
        before, self._text, self._stamp = self._text, None, None
        self._text, self._stamp = read_text(self._path), stamp
        return None if self._text == before else self._text

    def _settled_stamp(self) -> tuple[int, int, int] | None:
        try:
            status = self._path.stat()
        except OSError:
            return None  # Reading the file will say why.
        settled = abs(time.time() - status.st_mtime) > COARSEST_CLOCK
        return (status.st_mtime_ns, status.st_size, status.st_ino) if settled else None
