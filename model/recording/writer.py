"""Writing what a recorder has queued, a block at a time and mostly off the game's thread."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pydantic_core import to_json as json_bytes

from ..declare.errors import InputError
from ..declare.files import cause_of
from ..declare.tree import once_per_spec, to_json
from ..neuro.controller import NetworkController
from ..rules.rules import Config
from ..rules.text import to_data
from ..world.entities import Entity
from . import blocks
from .appender import Appender
from .entries import Entry, Standing, follow
from .log import Doors
from .packing import Packer, Seen

# What is queued is written this often, so an editor that follows is never far behind and a crash loses little.
WRITE_SECONDS = 0.15
# A block ends after so many seconds of the game, or bytes, so that seeking has little to unpack.
BLOCK_SECONDS, BLOCK_BYTES = 0.25, 4_000_000
LONGEST_WRITE = 10.0


class NewRules(NamedTuple):
    number: int
    config: Config
    taught: Mapping[str, NetworkController]


class NewFrame(NamedTuple):
    time: float
    entities: Sequence[Entity]
    doors: Doors


class Writer:
    def __init__(self, path: Path, info: Mapping[str, Any], keep: float | None) -> None:
        self.queue: deque[NewRules | NewFrame | tuple[Entry, Sequence[Seen]]] = deque()
        self.error: InputError | None = None
        self.is_open = True
        self._path, self._file = path, Appender(path, info, keep)
        self._packer: Packer | None = None
        self._frame: NewFrame | None = None
        self._standings: dict[str, Standing] = {}
        self._rules, self._played, self._began = 0, 0.0, time.monotonic()
        self._lock, self._closing = threading.Lock(), threading.Event()
        self._guarded(self._file.begin)
        threading.Thread(target=self._keep_writing, name="navscope recording", daemon=True).start()

    def write(self) -> None:
        """Write what is queued, unless that is under way. A game never waits for another thread's write."""
        if self._lock.acquire(blocking=False):
            try:
                self._began = time.monotonic()
                self._guarded(self._write_queued)
            finally:
                self._lock.release()
        elif time.monotonic() - self._began > LONGEST_WRITE:
            self._stop(f"a write has taken over {LONGEST_WRITE:g} s")

    def close(self) -> None:
        if self._lock.acquire(timeout=LONGEST_WRITE):
            try:
                self._guarded(self._write_queued)
                self._guarded(self._file.end)
                self._file.close()
            finally:
                self._lock.release()
        self.is_open = False
        self._closing.set()

    def _keep_writing(self) -> None:
        while not self._closing.wait(WRITE_SECONDS):
            self.write()

    def _guarded(self, work: Callable[[], None]) -> None:
        try:
            if self.is_open:
                work()
        except OSError as error:
            self._stop(cause_of(error, self._path))
            self._file.close()
        except Exception as error:  # Not even a fault of the recorder's own may stop a game.
            self._stop(f"{type(error).__name__}: {error}")
            self._file.close()

    def _stop(self, cause: str) -> None:
        if self.is_open:
            self.is_open, self.error = False, InputError(f"the recording has stopped: {cause}", source=str(self._path))
            logging.getLogger("navscope").warning("%s", self.error)
        self._closing.set()
        self.queue.clear()

    def _write_queued(self) -> None:
        for _ in range(len(self.queue)):
            item = self.queue.popleft()
            if type(item) is NewFrame:
                self._take_frame(item)
            elif type(item) is NewRules:
                self._take_rules(item)
            else:
                self._take_entry(item[0], item[1])  # pyright: ignore[reportArgumentType]
        self._end_block()

    def _take_rules(self, rules: NewRules) -> None:
        self._end_block()
        taught = {name: to_json(one.layers) for name, one in rules.taught.items()}
        log, self._rules = json_bytes({"number": rules.number, "taught": taught}), rules.number
        self._file.add_rules(blocks.block(blocks.RULES, log, _packed_config(rules.config)), rules.number)

    def _take_frame(self, frame: NewFrame) -> None:
        before, self._frame = self._frame or frame, frame
        if self._packer and not self._packer.frames[0]["time"] + BLOCK_SECONDS > frame.time >= before.time:
            self._end_block()
        self._played += max(frame.time - before.time, 0)
        # The runtime forgets an agent that has left, and all of them when its time goes back.
        present = {one.id for one in frame.entities if frame.time >= before.time}
        if not self._standings.keys() <= present:
            self._standings = {name: one for name, one in self._standings.items() if name in present}
        self._packer = self._packer or Packer(self._rules, self._standings)
        self._packer.add_frame(*frame)
        self._end_block(if_over=BLOCK_BYTES)

    def _take_entry(self, entry: Entry, seen: Sequence[Seen]) -> None:
        if self._packer is None:
            assert self._frame is not None, "a frame comes before its entries"
            self._packer = Packer(self._rules, self._standings)
            self._packer.add_frame(*self._frame)
        self._packer.add(entry, seen)
        follow(self._standings, entry)
        self._end_block(if_over=BLOCK_BYTES)

    def _end_block(self, if_over: int = 0) -> None:
        if self._packer is not None and self._packer.size > if_over:
            packer, self._packer = self._packer, None
            self._file.add_play(packer.packed(), packer.oldest_rules, self._played)


@once_per_spec
def _packed_config(config: Config) -> bytes:
    return blocks.compressed(json_bytes(to_data(config)))
