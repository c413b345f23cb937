"""Godot's binary resources and scenes, plain or compressed. No count in a file is trusted beyond the bytes it has."""

import struct
from pathlib import Path
from typing import Any

import numpy as np

from ...declare.errors import InputError, check_limit
from ...declare.files import FILE_LIMIT
from ...declare.json_text import DEPTH_LIMIT
from ..packing import unpacked
from .packed_scenes import item_of, packed_nodes
from .values import VALUE_LIMIT, GodotFile, Link, Resource

PLAIN, COMPRESSED = b"RSRC", b"RSCC"
BLOCK_LIMIT = 100_000

_NEWEST_FORMAT = 6
_NAMED_IDS, _UIDS, _DOUBLES, _SCRIPT_CLASS = 1, 2, 4, 8
_COMPRESSIONS = {1: "zlib", 2: "zstd", 3: "gzip"}
_UID_DIGITS = "abcdefghijklmnopqrstuvwxy012345678"

# These give each type's number its layout. "r" is a real, whose width the file states.
_SCALARS = {2: "I", 3: "i", 4: "r", 23: "I", 40: "q", 41: "d"}
_VECTORS = {10: "2r", 11: "4r", 12: "3r", 13: "4r", 14: "4r", 15: "6r", 16: "9r", 17: "12r", 18: "6r", 20: "4f"}
_VECTORS |= {45: "2i", 46: "4i", 47: "3i", 50: "4r", 51: "4i", 52: "16r"}
_PACKED = {32: "1i", 33: "1f", 35: "3r", 36: "4f", 37: "2r", 48: "1q", 49: "1d", 53: "4r"}
_EMPTY, _STRINGS = (1, 42, 43), (5, 44)
_NODE_PATH, _OBJECT, _DICTIONARY, _ARRAY, _BYTES, _STRING_ARRAY = 22, 24, 26, 30, 31, 34

_LOW_BITS = 2**31 - 1  # The top bit of some counts is a flag.


def read_binary_file(path: Path, data: bytes) -> GodotFile:
    reader = _Reader(_unpacked(data, FILE_LIMIT) if data.startswith(COMPRESSED) else data, data.startswith(PLAIN))
    reader.read_header()
    return reader.read_body(path)


def uid_in(start: bytes) -> str:
    """The uid of a file that starts with these bytes."""
    return _Reader(
        _unpacked(start, 1) if start.startswith(COMPRESSED) else start, start.startswith(PLAIN)
    ).read_header()


def _uid_text(number: int) -> str:
    digits = ""
    while number > 0:
        number, digit = divmod(number, len(_UID_DIGITS))
        digits = _UID_DIGITS[digit] + digits
    return digits and f"uid://{digits}"


def _unpacked(data: bytes, enough: int) -> bytes:
    """The blocks of a compressed file, until they make up so many bytes."""
    reader, blocks = _Reader(data, True), []
    mode, block_size, total = (reader.scalar() for _ in range(3))
    if mode not in _COMPRESSIONS:
        raise InputError(f"its compression (number {mode}) is not read; save it again from Godot, or as text")
    check_limit(total, FILE_LIMIT, "bytes, unpacked,")
    if not block_size:
        raise InputError("the file is damaged: its blocks have no size")
    check_limit(total // block_size, BLOCK_LIMIT, "compressed blocks")
    for place, size in enumerate(reader.array("I", total // block_size + 1).tolist()):
        if place * block_size >= min(total, enough):
            break
        wanted = min(block_size, total - place * block_size)
        blocks.append(unpacked(reader.take(size), _COMPRESSIONS[mode], wanted + 1))
        if len(blocks[-1]) > wanted:
            raise InputError(f"a block unpacks past the limit of {wanted:,} bytes that the file gives it")
        if len(blocks[-1]) < wanted:
            raise InputError("a compressed block is damaged or cut off")
    return b"".join(blocks)


class _Reader:
    def __init__(self, data: bytes, has_magic: bool) -> None:
        self._data, self._at, self._order, self._real = data, 4 * has_magic, "<", "f"
        self._format = self._flags = self._major = self._values = 0
        self._unread = len(data)  # Resources that claim the same bytes must not multiply the work.
        self._names: list[str] = []
        self._internal: dict[int, Resource] = {}

    def _advance(self, size: int) -> int:
        if (start := self._at) + size > len(self._data):
            lacking = start + size - len(self._data)
            raise InputError(f"the file is cut off or damaged: at byte {start:,} it needs {lacking:,} more than it has")
        self._at, self._unread = start + size, self._unread - size
        if self._unread < 0:
            raise InputError("the file is damaged: its resources overlap")
        return start

    def take(self, size: int) -> bytes:
        return self._data[self._advance(size) : self._at]

    def scalar(self, code: str = "I") -> Any:
        layout = self._order + code.replace("r", self._real)
        return struct.unpack_from(layout, self._data, self._advance(struct.calcsize(layout)))[0]

    def array(self, code: str, count: int) -> np.ndarray:
        kind = np.dtype(self._order + code.replace("r", self._real))
        return np.frombuffer(self._data, kind, count, self._advance(count * kind.itemsize))

    def _count(self, count: int) -> range:
        """A count of things that take at least four bytes each."""
        if 4 * count > len(self._data) - self._at:
            raise InputError(f"the file is cut off or damaged: at byte {self._at:,} it has no room for {count:,} items")
        self._values += count
        check_limit(self._values, VALUE_LIMIT, "values")
        return range(count)

    def _string(self, size: int | None = None) -> str:
        return self.take(self.scalar() if size is None else size).partition(b"\0")[0].decode(errors="replace")

    def _name(self) -> str:
        index = self.scalar()
        return self._string(index & _LOW_BITS) if index > _LOW_BITS else item_of(self._names, index, "name")

    def read_header(self) -> str:
        """Give the file's uid."""
        self._order, _ = ">" if self.scalar() else "<", self.scalar()
        self._major, minor, self._format = (self.scalar() for _ in range(3))
        if not 3 <= self._major <= 4 or self._format > _NEWEST_FORMAT:
            words = f"Godot {self._major}.{minor} in binary format {self._format}"
            raise InputError(f"it claims to be from {words}, which is not read; save it as .tscn or .tres")
        self._string()  # The type comes again with the resource.
        self.take(8)
        self._flags, uid = self.scalar(), self.scalar("q")
        self._real = "d" if self._flags & _DOUBLES else "f"
        if self._flags & _SCRIPT_CLASS:
            self._string()
        self.take(44)
        return _uid_text(uid) if self._flags & _UIDS else ""

    def read_body(self, path: Path) -> GodotFile:
        self._file = file = GodotFile(path, is_old=self._major < 4)
        self._names = [self._string() for _ in self._count(self.scalar())]
        for _ in self._count(self.scalar()):
            kind, address = self._string(), self._string()
            file.links.append(Link(kind, address, _uid_text(self.scalar("q")) if self._flags & _UIDS else "", path))
        places = [(self._string(), self.scalar("Q")) for _ in self._count(self.scalar())]
        for index, (name, self._at) in enumerate(places):
            file.main = resource = Resource(self._string(), file)
            resource.properties = {self._name(): self._value(0) for _ in self._count(self.scalar())}
            number = name.removeprefix("local://")[:9]
            self._internal[int(number) if number.isdecimal() and not self._flags & _NAMED_IDS else index] = resource
        if file.main is None or not self._data.endswith(PLAIN):
            raise InputError("the file is cut off: it does not end as a binary resource does")
        if file.main.type == "PackedScene":
            file.nodes = packed_nodes(file.main)
        return file

    def _value(self, depth: int) -> Any:
        check_limit(depth, DEPTH_LIMIT, "lists within lists")
        kind = self.scalar()
        if kind in _SCALARS:
            return bool(self.scalar()) if kind == 2 else self.scalar(_SCALARS[kind])
        if layout := _VECTORS.get(kind) or _PACKED.get(kind):
            return self.array(layout[-1], int(layout[:-1]) * (self.scalar() if kind in _PACKED else 1))
        if kind in _STRINGS:
            return self._string()
        if kind == _STRING_ARRAY:
            return [self._string() for _ in self._count(self.scalar())]
        if kind == _ARRAY:
            return [self._value(depth + 1) for _ in self._count(self.scalar() & _LOW_BITS)]
        if kind == _DICTIONARY:
            pairs = [(self._value(depth + 1), self._value(depth + 1)) for _ in self._count(self.scalar() & _LOW_BITS)]
            return {key: value for key, value in pairs if isinstance(key, str | int)}
        if kind == _BYTES:
            return (self.take(size := self.scalar()), self.take(-size % 4))[0]
        if kind == _NODE_PATH:
            steps, more = self.scalar("H"), (self.scalar("H") & 0x7FFF) + (self._format < 3)
            names = [self._name() for _ in self._count(steps + more)]
            check_limit(sum(map(len, names)), 10_000, "letters in the path of a node")
            return "/".join(names[:steps])
        if kind == _OBJECT:
            return self._object()
        if kind in _EMPTY:
            return None
        raise InputError(f"the file is damaged: at byte {self._at - 4:,} a value has the unknown type {kind:,}")

    def _object(self) -> Link | Resource | None:
        match self.scalar():
            case 0:
                return None
            case 1:
                return Link(self._string(), self._string(), "", self._file.path)
            case 2:
                return self._internal.get(self.scalar())  # Only an earlier resource can be meant.
            case 3:
                return item_of(self._file.links, self.scalar(), "external resource")
        raise InputError(f"the file is damaged: at byte {self._at - 4:,} a reference is of no known kind")
