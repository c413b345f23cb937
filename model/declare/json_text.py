"""JSON as text: strict reading with clear messages, and a layout that is pleasant in a diff."""

import json
import math
import re
from collections.abc import Callable
from typing import Any

from .errors import InputError, JsonPath, quoted

DEPTH_LIMIT = 64
LINE_WIDTH = 120

SURROGATE = re.compile("[\ud800-\udfff]")
_CONFLICT_MARK = re.compile(r"^(<{7}|={7}|>{7})( |\r?$)", re.MULTILINE)


class _Pairs(list[tuple[str, Any]]):
    """An object as it was written, so that a repeated key can be reported with its path."""


def parse_json(text: str) -> Any:
    try:
        return _plain(json.loads(text, object_pairs_hook=_Pairs), ())
    except json.JSONDecodeError as error:
        raise InputError(_syntax_message(error)) from None
    except RecursionError:
        raise InputError(f"it is nested past the limit of {DEPTH_LIMIT} levels") from None
    except InputError:
        raise
    except ValueError:
        raise InputError("a number has digits past the limit of what can be read") from None


def _plain(value: Any, path: JsonPath) -> Any:
    if isinstance(value, float) and not math.isfinite(value):
        raise InputError(f"expected a finite number, not {quoted(value)}", path)
    if isinstance(value, str) and SURROGATE.search(value):
        raise InputError("the text has half of a surrogate pair", path)
    if not isinstance(value, list):
        return value
    if len(path) >= DEPTH_LIMIT:
        raise InputError(f"it is nested past the limit of {DEPTH_LIMIT} levels", path[:6])
    if not isinstance(value, _Pairs):
        return [_plain(item, (*path, index)) for index, item in enumerate(value)]
    data = {}
    for key, item in value:
        if _plain(key, path) in data:
            raise InputError(f"duplicate key {quoted(key)}", (*path, key))
        data[key] = _plain(item, (*path, key))
    return data


def _syntax_message(error: json.JSONDecodeError) -> str:
    if mark := _CONFLICT_MARK.search(error.doc):
        line = error.doc.count("\n", 0, mark.start()) + 1
        return f"line {line}: the file has git conflict marks; keep one side or both, and remove the marks"
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :].lstrip()
    cause, line = error.msg.removesuffix(" at").removesuffix(" starting").lower(), error.lineno
    if not error.doc.strip():
        cause = "the file is empty"
    elif rest.startswith(("//", "/*", "#")):
        cause = "JSON does not allow comments; remove this one"
    elif rest.startswith("```"):
        cause = "this is a Markdown code fence; remove it"
    elif "trailing comma" in cause or (before.endswith(",") and rest.startswith(("]", "}"))):
        cause = "JSON does not allow a trailing comma; remove it"
        line = line if rest.startswith(",") else before.count("\n") + 1
    elif rest.startswith(("'", "“", "”", "‘")):
        cause = 'JSON needs straight double quotes (") here'
    elif not rest:
        cause = "the file ends too early; it may be cut off"
    return f"line {line}: not valid JSON: {cause}"


def format_json(value: Any, has_blocks: Callable[[JsonPath], bool] = lambda _: False) -> str:
    """Where `has_blocks` says so, each object in a list or a map is a block of lines that no neighbour's edit touches.

    Git merges two edits only if a line that neither has changed lies between them. A block's braces are such lines,
    and its comma comes before it, so that adding a block leaves the one above as it was.
    """

    def are_blocks(value: Any, path: JsonPath) -> bool:
        members = _members(value)
        return bool(members) and has_blocks(path) and all(isinstance(item, dict) for _, item in members)

    def holds_blocks(value: Any, path: JsonPath) -> bool:
        return are_blocks(value, path) or any(holds_blocks(item, (*path, key)) for key, item in _members(value))

    def laid_out(value: Any, path: JsonPath, used: int, is_block: bool) -> str:
        """On one line if it is short, or else an item to a line, as a list of objects always is."""
        line, indent = json.dumps(value, ensure_ascii=False, allow_nan=False), "  " * len(path)
        if not isinstance(value, dict | list) or not value:
            return line
        has_rows = isinstance(value, list) and isinstance(value[0], dict)
        if not (is_block or has_rows) and len(indent) + used + len(line) < LINE_WIDTH and not holds_blocks(value, path):
            return line
        lines, blocks = [], are_blocks(value, path)
        for key, item in _members(value):
            lead = json.dumps(key, ensure_ascii=False) + ": " if isinstance(value, dict) else ""
            lines.append(lead + laid_out(item, (*path, key), len(lead), blocks))
        opening, closing = "{}" if isinstance(value, dict) else "[]"
        between = f"\n{indent}, " if blocks else f",\n{indent}  "
        return f"{opening}\n{indent}  {between.join(lines)}\n{indent}{closing}"

    return laid_out(value, (), 0, True) + "\n"


def _members(value: Any) -> list[tuple[Any, Any]]:
    return list(value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ())
