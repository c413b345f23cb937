"""Reading text however it was saved, and writing files so that a failure loses nothing."""

import codecs
import os
import secrets
import shutil
from pathlib import Path

from .errors import InputError, check_limit

FILE_LIMIT = 100_000_000


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            check_limit(os.fstat(file.fileno()).st_size, FILE_LIMIT, "bytes")
            data = file.read(FILE_LIMIT)
    except OSError as error:
        raise InputError(f"cannot be read: {_cause(error, path)}") from None
    try:
        return data.decode(_encoding(data)).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = data[: error.start].count(b"\n") + 1
        raise InputError(f"line {line}: this is not UTF-8 or UTF-16 text; save the file as UTF-8") from None


def _encoding(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    return "utf-16-be" if data[:1] == b"\0" else "utf-16-le" if data[1:2] == b"\0" else "utf-8"


def write_atomically(path: Path, data: bytes) -> None:
    """Write beside the file and swap, so that it is always either the old one or the new one, whole."""
    target = Path(os.path.realpath(path))
    spare = target.parent / f".navscope-{secrets.token_hex(4)}.tmp"
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise OSError("it is read-only" if target.is_file() else "it is not a plain file")
        try:
            with spare.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, spare)
            spare.replace(target)
        finally:
            spare.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot be written: {_cause(error, target)}", source=str(path)) from None


def _cause(error: OSError, path: Path) -> str:
    if isinstance(error, FileNotFoundError):
        return "there is no such file" if path.parent.is_dir() else "there is no such folder"
    return (error.strerror or str(error)).lower()
