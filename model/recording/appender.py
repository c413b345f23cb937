"""The file that a recording goes to, and dropping its oldest minutes."""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from pydantic_core import to_json as json_bytes

from ..declare.errors import InputError
from ..declare.files import cause_of, is_file, write_atomically
from . import blocks


class _Written(NamedTuple):
    at: int
    size: int
    rules: int  # A block of rules has this number, and a block of play needs the rules from this number on.
    played: float | None  # So many seconds had been played at its end. A block of rules has None.


class Appender:
    """Any method but the constructor may raise OSError."""

    def __init__(self, path: Path, info: Mapping[str, Any], keep: float | None) -> None:
        self._path, self._info, self._keep = path.absolute(), info, keep
        self._written: list[_Written] = []
        self._size, self._trimmed_at, self._played = 0, 0.0, 0.0
        try:
            self._file = path.open("wb")
        except OSError as error:
            raise InputError(f"cannot be written: {cause_of(error, path)}", source=str(path)) from None

    def begin(self) -> None:
        self._write(self._start())

    def add_rules(self, block: bytes, number: int) -> None:
        self._add(block, number, None)

    def add_play(self, block: bytes, oldest_rules: int, played: float) -> None:
        self._add(block, oldest_rules, played)
        self._played = played
        if self._keep is not None and played - self._trimmed_at >= 2 * self._keep:
            self._trim(self._keep)

    def end(self) -> None:
        if self._keep is not None:
            self._trim(self._keep)
        self._write(blocks.block(blocks.END, b"{}"))

    def close(self) -> None:
        with suppress(OSError):  # After a full disk, closing tries the same write again.
            self._file.close()

    def _start(self) -> bytes:
        """The id tells a reader that follows the file when it has begun again."""
        return blocks.FIRST_LINE + blocks.block(blocks.INFO, json_bytes({"id": secrets.token_hex(8), **self._info}))

    def _add(self, block: bytes, rules: int, played: float | None) -> None:
        if self._keep is not None:
            self._written.append(_Written(self._size, len(block), rules, played))
        self._write(block)

    def _write(self, data: bytes) -> None:
        self._file.write(data)
        self._file.flush()
        self._size += len(data)

    def _trim(self, keep: float) -> None:
        """A new file takes the place of the old one, so there is a whole recording at every moment."""
        since = self._trimmed_at = self._played - keep
        needed = min((one.rules for one in self._written if one.played is not None and one.played > since), default=0)
        kept = [one for one in self._written if (one.rules >= needed if one.played is None else one.played > since)]
        if len(kept) == len(self._written) or not is_file(self._path):
            return
        start = self._start()
        self._file.close()  # Windows cannot replace a file that is open.
        with suppress(InputError):  # If something else holds it open, it stays long until the next time.
            write_atomically(self._path, self._copied(start, kept))
            self._written, self._size = [], len(start)
            for one in kept:
                self._written.append(one._replace(at=self._size))
                self._size += one.size
        self._file = self._path.open("ab")

    def _copied(self, start: bytes, kept: list[_Written]) -> Iterator[bytes]:
        yield start
        with self._path.open("rb") as file:
            for one in kept:
                file.seek(one.at)
                yield file.read(one.size)
