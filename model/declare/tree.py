"""Reading, searching and replacing values anywhere in a tree of specs, by JSON path."""

import functools
import weakref
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from .errors import JsonPath, located
from .hints import Name, Named, NameKind, Numbers, Prose, Several
from .spec import Hint, Spec, StandIn

S = TypeVar("S", bound=Spec)
T = TypeVar("T")
Found = tuple[JsonPath, Hint, Any]


def value_at(root: Any, path: JsonPath) -> Any:
    for step in path:
        root = getattr(root, root.slots()[str(step)].name) if isinstance(root, Spec) else root[step]
    return root


def find(root: Any, path: JsonPath) -> Any:
    """The value at a path, or None if the path leads nowhere."""
    try:
        return value_at(root, path)
    except (LookupError, TypeError):
        return None


def replaced(root: S, path: JsonPath, value: Any) -> S:
    """A copy with one value replaced and validated. All that did not change is shared with the original."""
    return _replaced(root, path, value)[0]


def _replaced(node: Any, path: JsonPath, value: Any) -> tuple[Any, bool]:
    """The new node, and whether a spec on the way has validated the value."""
    if not path:
        return value, False
    step = path[0]
    with located(step):
        child, valid = _replaced(value_at(node, path[:1]) if path[1:] else None, path[1:], value)
    if isinstance(node, dict):
        return node | {step: child}, valid
    if isinstance(node, tuple):
        valid |= isinstance(child, Spec) and type(child) is type(node[int(step)])
        return (*node[: int(step)], child, *node[int(step) + 1 :]), valid
    if not valid:
        return node.changed(**{str(step): child}), True
    copy = node.model_copy(update={node.slots()[step].name: child})
    copy.check()
    return copy, True


def updated(root: S, path: JsonPath, change: Callable[[Any], Any]) -> S:
    return replaced(root, path, change(value_at(root, path)))


def inserted(root: S, path: JsonPath, value: Any) -> S:
    """A copy with a value put into a list, so that it then stands at `path`."""
    index = int(path[-1])
    return updated(root, path[:-1], lambda items: (*items[:index], value, *items[index:]))


def removed(root: S, path: JsonPath) -> S:
    """A copy without an item of a list or a map."""
    step, items = path[-1], value_at(root, path[:-1])
    if isinstance(items, dict):
        return replaced(root, path[:-1], {name: item for name, item in items.items() if name != step})
    return replaced(root, path[:-1], [item for index, item in enumerate(items) if index != step])


def once_per_spec(derive: Callable[[S], T]) -> Callable[[S], T]:
    """Remember what is derived from a spec, which never changes, for as long as the spec lives."""
    answers: dict[int, T] = {}

    @functools.wraps(derive)
    def recall(spec: S) -> T:
        if (key := id(spec)) not in answers:
            answers[key] = derive(spec)
            weakref.finalize(spec, answers.pop, key, None)
        return answers[key]

    return recall


@once_per_spec
def walk(spec: Spec) -> tuple[Found, ...]:
    """Every declared value inside a spec, parents first."""
    found: list[Found] = []
    _gather(spec, (), None, found)
    return tuple(found)


def _gather(value: Any, path: JsonPath, hint: Hint | None, found: list[Found]) -> None:
    if hint is not None:
        found.append((path, hint, value))
    if isinstance(value, str | int | float):
        return
    if isinstance(hint, Several | Numbers | Named):
        for step, child in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(hint, Named) and hint.keys:
                found.append(((*path, step), hint.keys, step))
            _gather(child, (*path, step), hint.each, found)
    elif isinstance(value, Spec):
        for key, slot in value.slots().items():
            if slot.hint is not None and (child := getattr(value, slot.name)) is not None:
                _gather(child, (*path, key), slot.hint, found)


def live_values(spec: Spec) -> Iterator[Found]:
    """Every declared value inside a spec, except in the parts that are muted."""
    muted: JsonPath | None = None
    for path, hint, value in walk(spec):
        if muted is None or path[: len(muted)] != muted:
            muted = path if isinstance(value, Spec) and find(value, ("enabled",)) is False else None
            if muted is None:
                yield path, hint, value


def names_used(spec: Spec, kind: NameKind) -> Iterator[tuple[JsonPath, str]]:
    for path, hint, value in walk(spec):
        if isinstance(hint, Name) and hint.of == kind:
            yield path, value


def renamed(spec: S, kind: NameKind, old: str, new: str) -> S:
    """A copy in which every reference to a name uses the new one."""
    for path, name in list(names_used(spec, kind)):
        if name == old and value_at(spec, path) == old:
            spec = replaced(spec, path, new)
        elif name == old:  # The reference is a key of a map.
            spec = replaced(spec, path[:-1], with_key_renamed(value_at(spec, path[:-1]), old, new))
    return spec


def with_key_renamed(items: dict[str, T], old: str, new: str) -> dict[str, T]:
    """The map with one key renamed. The item keeps its place."""
    return {new if key == old else key: item for key, item in items.items()}


def version_needed(value: Any, hint: Hint | None = None) -> int:
    """The lowest version of the format that holds a value. A field at its default needs none, as it can be left out."""
    needs = [hint.version_for(value) if hint else 1]
    if isinstance(value, Spec):
        # An earlier navscope keeps the keys that it does not know in such a spec, so they need no later version.
        is_open = value.model_config.get("extra") == "allow" and not isinstance(value, StandIn)
        needs.append(value.version())
        for slot in value.slots().values():
            item = getattr(value, slot.name)
            if (slot.required or item != slot.default) and not (is_open and slot.since > 1):
                needs.append(version_needed(item, slot.hint))
    elif isinstance(value, dict | list | tuple):
        each = hint.each if isinstance(hint, Several | Named) else None
        items = value.values() if isinstance(value, dict) else value
        needs += [version_needed(item, each) for item in items if each or not isinstance(item, str | int | float)]
    return max(needs)


def to_json(value: Any, with_defaults: bool = False, version: int | None = None) -> Any:
    """Plain JSON data. Fields at their defaults are left out unless asked for.

    Empty ones and notes always are, and so are those that came after `version`.
    """
    if isinstance(value, Spec):
        data = {}
        for key, item in value.fields().items():
            slot = value.slots().get(key)
            if slot is not None and not slot.required and item == slot.default:
                is_spelled_out = with_defaults and not isinstance(slot.hint, Prose)
                wanted = is_spelled_out or (slot.hint is not None and slot.hint.always_saved)
                if not wanted or item in (None, (), {}) or slot.since > (version or slot.since):
                    continue
            data[key] = item if slot is None and isinstance(value, StandIn) else to_json(item, with_defaults, version)
        if value.family is not None and value.family.key is not None:
            data = {key: data[key] for key in ("id",) if key in data} | {value.family.key: value.kind} | data
        return data
    if isinstance(value, dict):
        return {key: to_json(item, with_defaults, version) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_json(item, with_defaults, version) for item in value]
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return int(value)
    return value
