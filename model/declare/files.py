"""Reading text however it was saved, and writing files so that a failure loses nothing."""

import hashlib
import math
import os
import secrets
import shutil
import stat
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import charset_normalizer

from .errors import InputError, check_limit

FILE_LIMIT = 100_000_000

# ASCII is listed because the library takes clean UTF-8 at once only when it has tried both.
_UNICODE = ("ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32")
WESTERN = ("cp1252", "latin_1")  # The second has a character for every byte.

# Windows refuses to replace a file that a virus scanner, an indexer or a game has open, usually for a moment.
_IN_USE = (5, 32, 33)  # These are access denied, sharing violation and lock violation.
_WAITS = (0.01, 0.03, 0.1, 0.3, 0.6)


class Decoded(NamedTuple):
    text: str
    code_page: str | None  # Unicode has no code page.


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            check_limit((status := os.fstat(file.fileno())).st_size, FILE_LIMIT, "bytes")
            # Python sets aside as many bytes as are asked for, so only a stream of unknown length gets the limit.
            return file.read(-1 if stat.S_ISREG(status.st_mode) else FILE_LIMIT)
    except OSError as error:
        raise InputError(f"cannot be read: {cause_of(error, path)}") from None


def read_text(path: Path, code_pages: Sequence[str] = ()) -> str:
    return read_decoded(path, code_pages).text


def read_decoded(path: Path, code_pages: Sequence[str] = (), expected: Sequence[str] = ()) -> Decoded:
    """A file in Unicode or one of `code_pages`. A short file is easily mistaken, so give few, or `expected` words."""
    data = read_bytes(path)
    readings = charset_normalizer.from_bytes(
        data,
        cp_isolation=[*_UNICODE, *code_pages],
        steps=1,
        chunk_size=512 if code_pages else 24,  # A code page shows in words, and a Unicode form in the format's header.
        threshold=math.inf if code_pages else 0.5,  # Tables look messy, but other bytes read as UTF-16 are above 0.5.
        preemptive_behaviour=False,  # Editors change a file's encoding and leave what it declares.
    )

    def doubt(reading: charset_normalizer.CharsetMatch) -> tuple[bool, int]:
        """A reading's rank. The library goes by language, but valid UTF-8 and an expected word are no accidents."""
        is_utf_8 = reading.encoding == "utf_8" and b"\0" not in data[:2]
        return not is_utf_8, sum(word.casefold() not in str(reading).casefold() for word in expected)

    match = min(readings, key=doubt, default=None)
    if match is None:
        raise InputError("this is not UTF-8 or UTF-16 text; save the file as UTF-8")
    return Decoded(str(match).removeprefix("\ufeff"), None if match.encoding in _UNICODE else match.encoding)


# Unlike Path's methods these never raise, as those do for another user's folder or a name that is too long.
exists, is_file, is_folder = os.path.exists, os.path.isfile, os.path.isdir


def is_on_another_computer(written: str) -> bool:
    """Whether a path, with forward slashes, is remote. On Windows, merely looking would sign in to that host."""
    return written.startswith(("//", "/??/"))


def same_file(first: Path, second: Path) -> bool:
    """Whether two paths name one file, even through a link or, where the system ignores them, other capitals."""
    try:
        return first.samefile(second)
    except OSError:
        return os.path.realpath(first) == os.path.realpath(second)


def fingerprint(path: Path) -> str | None:
    """A digest of the file's content, or None if there is no file."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise InputError(f"cannot be read: {cause_of(error, path)}", source=str(path)) from None


def write_atomically(path: Path, data: bytes | Iterable[bytes], keep_backup: bool = False) -> None:
    """Write beside the file and swap, so that it is always either the old one or the new one, whole.

    The backup, NAME.bak, is the last content that differed.
    """
    write_together({path: data}, keep_backup)


def write_together(files: Mapping[Path, bytes | Iterable[bytes]], keep_backup: bool = False) -> None:
    """No file is swapped in until all are on disk, so a full disk or a read-only file leaves all as they were."""
    with ExitStack() as swaps:
        for path, data in files.items():
            target = Path(os.path.realpath(path))
            swaps.enter_context(_replacing(target, data, like=target, shown=path))
            if keep_backup and target.exists() and (old := target.read_bytes()) != data:
                backup = target.with_name(f"{target.name}.bak")
                with _replacing(backup, old, like=target, shown=backup):
                    pass


@contextmanager
def _replacing(target: Path, data: bytes | Iterable[bytes], like: Path, shown: Path) -> Iterator[None]:
    """The block runs when the data is safely on disk, just before the swap. Permissions are those of `like`."""
    spare = target.parent / f".navscope-{secrets.token_hex(4)}.tmp"
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise OSError("it is read-only" if target.is_file() else "it is not a plain file")
        with spare.open("xb") as file:
            file.writelines([data] if isinstance(data, bytes) else data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):  # A new file has no permissions to copy, and some drives keep none.
            shutil.copymode(like, spare)
        yield
        _swap(spare, target)
    except OSError as error:
        raise InputError(f"cannot be written: {cause_of(error, target)}", source=str(shown)) from None
    finally:
        with suppress(OSError):
            spare.unlink()


def _swap(spare: Path, target: Path) -> None:
    for wait in (*_WAITS, None):
        try:
            spare.replace(target)
            return
        except OSError as error:
            if getattr(error, "winerror", None) not in _IN_USE:
                raise
            if wait is None:  # Windows says only "access is denied".
                raise OSError("another program has it open, or it is protected; close it there and try again") from None
            time.sleep(wait)


def cause_of(error: OSError, path: Path) -> str:
    if isinstance(error, FileNotFoundError):
        return "there is no such file" if path.parent.is_dir() else "there is no such folder"
    return (error.strerror or str(error)).lower()
