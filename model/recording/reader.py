"""A recording on disk, which may still be growing. Only an index and a few blocks are kept in memory."""

import bisect
import io
import threading
from array import array
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from cachetools import LRUCache

from ..declare.errors import InputError
from ..declare.files import cause_of
from ..declare.json_text import parse_json
from ..neuro.controller import NetworkController
from ..rules.rules import Config
from ..rules.text import from_data
from . import blocks
from .blocks import Damaged
from .rulebook import Rulebook
from .stored import Info, StoredRules, parsed
from .unpacking import LONGEST_BLOCK, Block

MOST_DAMAGE = 100
# A game whose clock starts later than this is shown from 0, so that its timeline is not mostly empty.
LATE_START = 5.0
RESTART_PAUSE = 0.1


class Recording:
    """Its times are those of one timeline, on which the game's clock may start late, jump, or start again.

    One thread reads on, and any may fetch blocks.
    """

    def __init__(self, source: Path | bytes) -> None:
        self._source, self.name = source, str(source) if isinstance(source, Path) else ""
        self.info: Info | None = None
        self.damage: list[str] = []
        self.is_finished = self.is_cut = self.is_empty = False
        self.latest_rules: int | None = None
        self.starts, self.shifts, self._places = array("d"), array("d"), array("q")
        self.rules_of: list[int] = []  # Each block was played under the rules with this number.
        self.end = 0.0
        self._next, self._head = 0, b""
        self._rules_at: dict[int, int] = {}
        self._blocks: LRUCache[int, Block] = LRUCache(12)
        self._rules: LRUCache[int, Rulebook] = LRUCache(8)
        self._configs: LRUCache[bytes, Config] = LRUCache(4)
        self._lock = threading.Lock()
        with self._open() as file:
            self._read_start(file)

    def __len__(self) -> int:
        return len(self._places)

    @property
    def axes(self) -> int:
        return 3 if self.info and self.info.floors else 2

    @property
    def bytes_read(self) -> int:
        return self._next

    def has_begun_again(self) -> bool:
        """Whether another recording has taken the file's place, as when the game is started again."""
        with self._open() as file:
            return file.read(len(self._head)) != self._head

    def read_on(self) -> Iterator[tuple[int, Block]]:
        """The blocks of play that have not been read yet. What is damaged is left out, and listed."""
        while not self.is_finished:
            with self._open() as file:  # It is never held open, since Windows could not replace it then.
                if self.info is None and not self._read_start(file):
                    return
                if (found := self._read_next(file)) is False:
                    return
            if isinstance(found, Block):
                yield len(self) - 1, found

    def block(self, index: int) -> Block:
        with self._lock:
            found = self._blocks.get(index)
        if found is None:
            found = Block(*self._parts_at(self._places[index]))
            with self._lock:
                self._blocks[index] = found
        return found

    def block_at(self, time: float) -> int:
        return max(bisect.bisect_right(self.starts, time, hi=len(self)) - 1, 0)

    def rules(self, number: int | None) -> Rulebook:
        with self._lock:
            if number is None or number not in self._rules_at:
                raise Damaged("the config that was running is not in the recording")
            if number not in self._rules:
                self._rules[number] = self._read_rules(self._rules_at[number])
            return self._rules[number]

    def _read_rules(self, at: int) -> Rulebook:
        log, data = self._parts_at(at)
        try:
            if (text := data.whole()) not in self._configs:
                self._configs[text] = from_data(Config, parse_json(text.decode("utf-8", "replace")))
            config = self._configs[text]
            known = {name: one for name, one in config.controllers.items() if isinstance(one, NetworkController)}
            layers = parsed(StoredRules, log).taught
            taught = {name: one.changed(layers=layers[name]) for name, one in known.items() if name in layers}
        except InputError as error:
            raise Damaged(f"its config cannot be read: {error}") from None
        return Rulebook(config, taught)

    def _open(self) -> BinaryIO:
        if isinstance(self._source, bytes):
            return io.BytesIO(self._source)
        try:
            return self._source.open("rb")
        except OSError as error:
            raise InputError(f"cannot be read: {cause_of(error, self._source)}", source=self.name) from None

    def _parts_at(self, at: int) -> tuple[bytes, blocks.Inflating]:
        with self._open() as file:
            if file.read(len(self._head)) != self._head or (head := blocks.head_at(file, at)) is None:
                raise Damaged("another recording has taken its place")
            return blocks.parts_of(file, head)

    def _read_start(self, file: BinaryIO) -> bool:
        try:
            head = blocks.head_at(file, len(blocks.FIRST_LINE)) if blocks.check_first_line(file) else None
            if head is None or (head.kind == blocks.INFO and head.log < 65536 and head.end > file.seek(0, io.SEEK_END)):
                self.is_cut, self.is_empty = True, not file.seek(0, io.SEEK_END)
                return False
            self.info = parsed(Info, blocks.parts_of(file, head)[0])
        except InputError as error:
            lead = "its start is damaged: " * isinstance(error, Damaged)
            raise InputError(lead + error.message, source=self.name) from None
        file.seek(0)
        self._next, self._head, self.is_empty = head.end, file.read(head.end), False
        return True

    def _read_next(self, file: BinaryIO) -> Block | bool:
        """False if there is no more for now."""
        head, size = blocks.head_at(file, self._next), file.seek(0, io.SEEK_END)
        self.is_cut = size > self._next
        if head is None:
            return False
        try:
            if head.end > size:
                # It is still being written, unless its length is wrong and other blocks follow.
                if head.kind in (blocks.RULES, blocks.PLAY, blocks.END) and not blocks.next_start(file, head.at + 1):
                    return False
                raise Damaged("no block starts there")
            found, self._next, self.is_cut = self._take(head, *blocks.parts_of(file, head)), head.end, False
        except Damaged as error:
            self.damage.append(f"at byte {head.at:,}, after {self.end:.1f} s, {error.message}")
            self._next, self.is_cut = blocks.next_start(file, head.at + 1) or size, False
            self.is_finished = len(self.damage) >= MOST_DAMAGE
            return True
        return found

    def _take(self, head: blocks.Head, log: bytes, data: blocks.Inflating) -> Block | bool:
        if head.kind == blocks.RULES:
            self.latest_rules = parsed(StoredRules, log).number
            self._rules_at[self.latest_rules] = head.at
        self.is_finished = head.kind == blocks.END
        if head.kind != blocks.PLAY:
            return True
        block = Block(log, data)
        _ = block.standings, block.first_positions  # Every view needs these two, so they must be sound.
        first, shift = block.frames[0].time, self.shifts[-1] if self.shifts else 0.0
        if not len(self):
            shift = 0.0 if 0 <= first <= LATE_START else -first
        elif not -1e-9 <= first + shift - self.end <= LONGEST_BLOCK:
            shift = self.end + RESTART_PAUSE - first
        self.starts.append(first + shift)
        self.shifts.append(shift)
        self.rules_of.append(block.log.rules)
        self._places.append(head.at)
        self.end = block.frames[-1].time + shift
        return block
