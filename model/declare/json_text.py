"""JSON as text: strict reading with clear messages, and a layout that is pleasant in a diff."""

import json
import math
import re
from typing import Any

from .errors import InputError, JsonPath, quoted

DEPTH_LIMIT = 64
LINE_WIDTH = 120

SURROGATE = re.compile("[\ud800-\udfff]")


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


def format_json(value: Any) -> str:
    return _laid_out(value, 0, 0) + "\n"


def _laid_out(value: Any, depth: int, used: int) -> str:
    """A value as JSON: on one line if it is short, or else an item to a line, as a list of objects always is."""
    line = json.dumps(value, ensure_ascii=False, allow_nan=False)
    if not isinstance(value, dict | list) or not value:
        return line
    has_rows = isinstance(value, list) and isinstance(value[0], dict)
    if depth and not has_rows and 2 * depth + used + len(line) < LINE_WIDTH:
        return line
    if isinstance(value, dict):
        leads = [json.dumps(key, ensure_ascii=False) + ": " for key in value]
        items = value.values()
        brackets = "{}"
    else:
        leads, items, brackets = [""] * len(value), value, "[]"
    indent = "  " * depth
    lines = [
        f"{indent}  {lead}{_laid_out(item, depth + 1, len(lead))}" for lead, item in zip(leads, items, strict=True)
    ]
    return f"{brackets[0]}\n" + ",\n".join(lines) + f"\n{indent}{brackets[1]}"
