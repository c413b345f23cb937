"""The one error that users see, and its wording."""

import difflib
import json
import unicodedata
from collections.abc import Iterable, Sequence

JsonPath = tuple[str | int, ...]


class InputError(ValueError):
    """Something in a file, argument or edit cannot be used. The text says what and where."""

    def __init__(self, message: str, path: JsonPath = (), source: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.path = path
        self.source = source

    def __str__(self) -> str:
        return ": ".join(part for part in (self.source, path_text(self.path), self.message) if part)


class located:
    """Says where the errors raised inside a `with` block belong. An error that names its file is already complete."""

    def __init__(self, *prefix: str | int, source: str = "") -> None:
        self._prefix, self._source = prefix, source

    def __enter__(self) -> None: ...

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, InputError) and not error.source:
            error.path, error.source = (*self._prefix, *error.path), self._source


def path_text(path: JsonPath) -> str:
    steps = (f".{step}" if isinstance(step, str) and step.isidentifier() else f"[{quoted(step)}]" for step in path)
    return "".join(steps).removeprefix(".")


def quoted(value: object) -> str:
    try:
        text = json.dumps(value, ensure_ascii=False, default=str)
    except (TypeError, ValueError, RecursionError):  # A script can pass what JSON cannot hold, such as a loop.
        text = f"this {type(value).__name__}"
    return text if len(text) <= 80 else text[:77] + "..."


def unknown(what: str, word: object, valid: Iterable[str]) -> str:
    """The message for a word that is not among the valid ones, naming the nearest."""
    by_folded = {name.casefold(): name for name in valid}
    start = f"unknown {what} {quoted(word)}"
    if not by_folded:
        return f"{start}; none is defined"
    for name in by_folded.values():
        if name != word and unicodedata.normalize("NFKC", name) == unicodedata.normalize("NFKC", str(word)):
            return f"{start}; it looks like {quoted(name)}, but is written with other Unicode characters"
    folded = str(word).casefold()[:200]
    nearest = difflib.get_close_matches(folded, by_folded, n=1, cutoff=0)[0]
    if difflib.SequenceMatcher(None, folded, nearest).ratio() >= 0.6:
        return f"{start}; did you mean {quoted(by_folded[nearest])}?"
    others = [quoted(name) for key, name in by_folded.items() if key != nearest]
    rest = f" (also: {', '.join(others[:8])}{', ...' if len(others) > 8 else ''})" if others else ""
    return f"{start}; the nearest valid one is {quoted(by_folded[nearest])}{rest}"


def raise_first(faults: Iterable[InputError]) -> None:
    for fault in faults:
        raise fault


def check_limit(amount: float, limit: int, what: str, path: JsonPath = ()) -> None:
    if not amount <= limit:
        shown = f"{amount:,.0f}" if amount < 1e15 else f"{amount:.1e}"
        raise InputError(f"{shown} {what} is past the limit of {limit:,}", path)


def check_unique(names: Sequence[str], what: str, field: str, key: str) -> None:
    if len(set(names)) == len(names):
        return
    seen: set[str] = set()
    for index, name in enumerate(names):
        if name in seen:
            raise InputError(f"duplicate {what} {quoted(name)}", (field, index, key))
        seen.add(name)
