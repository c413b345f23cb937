"""What bringing in a file would take from the designer, so that they can be asked first."""

import hashlib
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..declare.errors import InputError, quoted
from ..declare.files import fingerprint, is_file
from ..declare.tree import to_json

MOST_DIFFERENCES = 3


class Loss(NamedTuple):
    thing: str  # This reads like 'the wall "wall_3"'.
    change: str  # This says how the project's differs from the file's.
    is_certain: bool = True  # If it is not certain, it may be the file that has changed.


# A merge asks this about each loss, and leaves the project's own in place if the answer is true.
Keeps = Callable[[Loss], bool | None]


def losses_in(merge: Callable[[Keeps], object]) -> list[Loss]:
    found: list[Loss] = []
    merge(found.append)
    return found


def digest(value: Any) -> str:
    return hashlib.blake2b(json.dumps(to_json(value), sort_keys=True).encode("ascii"), digest_size=6).hexdigest()


def content_digest(file: str) -> str:
    """A digest of a file, which is empty if it cannot be read."""
    try:
        return (fingerprint(Path(file)) or "")[:12] if is_file(file) else ""
    except InputError:
        return ""


def differences(own: Any, incoming: Any) -> str:
    """The first few differences between two values, in words."""
    found = list(_differences(to_json(own, with_defaults=True), to_json(incoming, with_defaults=True), ()))
    more = [f"and {len(found) - MOST_DIFFERENCES:,} more"] * (len(found) > MOST_DIFFERENCES)
    return "; ".join(found[:MOST_DIFFERENCES] + more)


def _differences(own: Any, incoming: Any, path: tuple[str, ...]) -> Iterator[str]:
    if own == incoming:
        return
    place = " › ".join(path[-3:]) or "it"
    ours, theirs = _parts(own), _parts(incoming)
    if ours is not None and theirs is not None and ours != theirs:
        for key in ours | theirs:
            yield from _differences(ours.get(key), theirs.get(key), (*path, key))
    elif own is None or incoming is None:
        yield f"{place} is only {'in the file' if own is None else 'here'}"
    elif _is_short(own) and _is_short(incoming):
        yield f"{place} is {_text(own)} here and {_text(incoming)} in the file"
    else:
        yield f"{place} differs from the file's"


def _parts(value: Any) -> dict[str, Any] | None:
    """A value's parts by name, so that one more item at a list's start does not make all the others differ."""
    if isinstance(value, list) and value and all(isinstance(one, dict) for one in value):
        named = {one.get("id") or one.get("name") or str(place): one for place, one in enumerate(value, 1)}
        return named if len(named) == len(value) else None
    return value if isinstance(value, dict) else None


def _is_short(value: Any) -> bool:
    items = value if isinstance(value, list) else [value]
    return len(items) <= 4 and not any(isinstance(one, list | dict) for one in items)


def _text(value: Any) -> str:
    return f"({', '.join(map(quoted, value))})" if isinstance(value, list) else quoted(value)
