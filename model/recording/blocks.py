"""The file's frame: a first line, and then blocks of two compressed parts."""

import re
import struct
import zlib
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ..declare.errors import InputError

FORMAT, VERSION, SUFFIX = "navscope-recording", 1, ".navrec"
FIRST_LINE = f"{FORMAT} {VERSION}\n".encode()
INFO, RULES, PLAY, END = b"INFO", b"RULE", b"PLAY", b"DONE"

# A part may unpack to this many bytes.
LOG_LIMIT, DATA_LIMIT = 32_000_000, 128_000_000

_HEAD = struct.Struct("<4sII")
_START = re.compile(rb"(?:RULE|PLAY|DONE).{8}\x1f\x8b\x08", re.DOTALL)
_GZIP, _STRETCH = 31, 1 << 20


class Damaged(InputError):
    """A block cannot be read."""


class Head(NamedTuple):
    kind: bytes
    at: int
    log: int  # The two parts have so many bytes in the file.
    data: int

    @property
    def end(self) -> int:
        return self.at + _HEAD.size + self.log + self.data


def compressed(part: bytes | bytearray) -> bytes:
    return zlib.compress(part, 1, _GZIP) if part else b""


def block(kind: bytes, log: bytes, compressed_data: bytes = b"") -> bytes:
    first = compressed(log)
    return _HEAD.pack(kind, len(first), len(compressed_data)) + first + compressed_data


def is_recording(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(len(FORMAT)) == FORMAT.encode()
    except OSError:
        return False


def check_first_line(file: BinaryIO) -> bool:
    """Say whether it is all there. A game that has only just begun may not have written it yet."""
    line = file.readline(40)
    if FIRST_LINE.startswith(line):
        return line == FIRST_LINE
    if line == FIRST_LINE.replace(b"\n", b"\r\n"):
        raise InputError("its line endings were changed as if it were text, which ruins it; copy it as a binary file")
    if found := re.fullmatch(rb"navscope-recording (\d+)\n", line):
        later = "; it needs a newer navscope" * (int(found[1]) > VERSION)
        raise InputError(f"this navscope reads recordings of version {VERSION}, not {int(found[1])}{later}")
    raise InputError(f"this is not a recording, which starts with the words {FORMAT} and a version")


def head_at(file: BinaryIO, at: int) -> Head | None:
    file.seek(at)
    if len(data := file.read(_HEAD.size)) < _HEAD.size:
        return None
    kind, log, rest = _HEAD.unpack(data)
    return Head(kind, at, log, rest)


def parts_of(file: BinaryIO, head: Head) -> tuple[bytes, "Inflating"]:
    if head.kind not in (INFO, RULES, PLAY, END) or head.log > LOG_LIMIT or head.data > DATA_LIMIT:
        raise Damaged("no block starts there")
    file.seek(head.at + _HEAD.size)
    return bytes(Inflating(file.read(head.log), LOG_LIMIT).whole()), Inflating(file.read(head.data), DATA_LIMIT)


def next_start(file: BinaryIO, at: int) -> int | None:
    """The next place that looks like the start of a block."""
    while True:
        file.seek(at)
        stretch = file.read(_STRETCH + _HEAD.size + 3)
        if found := _START.search(stretch):
            return at + found.start()
        if len(stretch) <= _STRETCH:
            return None
        at += _STRETCH


class Inflating:
    """A part that is unpacked only as far as it is read, since a timeline needs none of the world's answers."""

    def __init__(self, packed: bytes, limit: int) -> None:
        self._packed, self._limit = packed, limit
        self._bytes = b""
        self._is_whole = not packed

    def whole(self) -> bytes:
        """Only this checks the part's checksum."""
        if not self._is_whole:
            self._unpack(self._limit + 1)
        return self._bytes

    def first(self, count: int) -> bytes:
        """At least so many bytes, if it has them."""
        if count > len(self._bytes) and not self._is_whole:
            self._unpack(min(max(2 * count, 6000), self._limit + 1))
        return self._bytes

    def _unpack(self, most: int) -> None:
        stream = zlib.decompressobj(_GZIP)
        try:
            found = stream.decompress(self._packed, most)
        except zlib.error:
            raise Damaged("its bytes have been changed") from None
        if len(found) > self._limit:
            raise Damaged(f"it unpacks past the limit of {self._limit:,} bytes")
        if len(found) < most and not stream.eof:
            raise Damaged("it is cut short")
        # Several threads may read one block, and a shorter reading must not replace a longer one.
        if len(found) >= len(self._bytes):
            self._bytes, self._is_whole = found, stream.eof
