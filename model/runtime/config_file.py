"""A config that is fit to run, and the file that it comes from."""

import time
from pathlib import Path

from ..declare.errors import located, raise_first
from ..declare.files import read_text
from ..project import storage
from ..project.rules import Config
from ..query.faults import Library
from ..world.entities import ListContext

# Some file systems keep times this coarsely, so a file that is newer may change again without its time changing.
COARSEST_CLOCK = 2.0


class ConfigFile:
    def __init__(self, path: Path) -> None:
        self.name, self._path = str(path), path.absolute()
        self._stamp: tuple[int, int, int] | None = None
        self._text: str | None = None

    def read(self) -> Config:
        self._text = self._stamp = None
        config = self.read_if_changed()
        assert config is not None, "nothing is remembered, so the file counts as changed"
        return config

    def read_if_changed(self) -> Config | None:
        """None if the file is as it was last read, whether or not it could be used then."""
        stamp = self._settled_stamp()
        if stamp is not None and stamp == self._stamp:
            return None
        before, self._text, self._stamp = self._text, None, None
        self._text, self._stamp = read_text(self._path), stamp
        return None if self._text == before else storage.from_text(Config, self._text)

    def _settled_stamp(self) -> tuple[int, int, int] | None:
        try:
            status = self._path.stat()
        except OSError:
            return None  # reading it will say why
        settled = abs(time.time() - status.st_mtime) > COARSEST_CLOCK
        return (status.st_mtime_ns, status.st_size, status.st_ino) if settled else None


def checked_library(config: Config) -> Library:
    """Raises the config's first fault. In a game, an entity that a context lists may come and go."""
    listed = {name for one in config.contexts.values() if isinstance(one, ListContext) for name in one.entities}
    library = Library(config.queries, config.contexts, listed)
    for name in config.queries:
        raise_first(library.faults(name))
    for name, selector in config.selectors.items():
        with located("selectors", name):
            raise_first(selector.faults(library))
    for name, controller in config.controllers.items():
        with located("controllers", name):
            raise_first(controller.faults())
    return library
