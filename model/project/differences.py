"""What differs between two versions of a project or a library, in a designer's words."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..declare.errors import JsonPath, quoted
from ..declare.hints import Choice, File, Flag, Named, Number, Numbers, Prose, Several, Unsaved
from ..declare.spec import Hint, Spec
from ..declare.words import amount
from ..query.dynamic import Binding, Condition
from ..rules.rules import NAMED, Rules
from .linking import home_of
from .project import Project

MOST_IN_A_LIST = 40  # A list with more changes than this gets one line.
_VIEW = (("editor", "view"), ("editor", "cut"), ("editor", "workspace"), ("editor", "imported"), ("$schema",))
_UNSAID = ("score", "options", "profiles", "tests", "level")  # A designer leaves these out when naming a part.


class Difference(NamedTuple):
    path: JsonPath  # This is in the new version. For what was removed, it is what held it.
    trail: tuple[str, ...]
    words: str

    def __str__(self) -> str:
        lead, *rest = self.trail or ("",)
        return f"{lead}{': ' * bool(lead)}{' '.join([*rest, self.words])}"


def differences(old: Rules, new: Rules) -> list[Difference]:
    """A project is taken with its libraries, and without the view that it opens with."""
    if not (isinstance(old, Project) and isinstance(new, Project)):
        return list(_in_spec(old, new, (), ()))
    found = list(_in_spec(old.in_scenario(None), new.in_scenario(None), (), ()))
    for key in (key for key in new.items() if key in old.items()):
        before, after = ((home := home_of(one, key)) and home.name for one in (old, new))
        if before != after:
            found.append(Difference(key, key[1:], f"moved from {before or 'the project'} to {after or 'the project'}"))
    return found


def _between(old: Any, new: Any, hint: Hint | None, path: JsonPath, trail: tuple[str, ...]) -> Iterator[Difference]:
    if old == new:
        return
    each = hint.each if isinstance(hint, Several | Named) else None
    if isinstance(old, Spec) and type(old) is type(new) and not isinstance(old, Binding | Condition):
        yield from _in_spec(old, new, path, trail)
    elif (before := _by_name(old)) is not None and (after := _by_name(new)) is not None:
        yield from _in_list(before, after, each, path, trail, is_ordered=isinstance(new, tuple))
    elif isinstance(hint, Prose):
        yield Difference(path, trail, f"now says {quoted(new)}" if new else "removed")
    elif path[-1] == "enabled":
        yield Difference(path, trail[:-1], "unmuted" if new else "muted")
    elif (was := _text(old, hint)) is None or (now := _text(new, hint)) is None:
        sizes = [len(one) if isinstance(one, tuple) else 0 for one in (old, new)]
        yield Difference(
            path, trail, "changed" + f", from {sizes[0]:,} to {sizes[1]:,} of them" * (sizes[0] != sizes[1])
        )
    elif path[-2:] == ("score", "weight"):
        yield Difference(path, trail[:-1], f"×{was} → ×{now}")
    elif was != now or not isinstance(each or hint, File):  # Two copies of a folder name their own files.
        yield Difference(path, trail, f"{was} → {now}" if was != now else "changed slightly")


def _in_spec(old: Spec, new: Spec, path: JsonPath, trail: tuple[str, ...]) -> Iterator[Difference]:
    before, after = old.fields(), new.fields()
    for key in before | after:
        hint = slot.hint if (slot := new.slots().get(key)) else None
        if not isinstance(hint, Unsaved) and (*path, key) not in _VIEW:
            is_unsaid = key in _UNSAID and None not in (before.get(key), after.get(key))
            label = () if is_unsaid else ((hint.label.lower() if hint else "") or key,)
            yield from _between(before.get(key), after.get(key), hint, (*path, key), (*trail, *label))


def _by_name(value: Any) -> Mapping[str, tuple[str | int, Any]] | None:
    """The members of a list or a map, each with its place. Those with no name of their own are described."""
    if isinstance(value, dict):
        return {name: (name, item) for name, item in value.items()}
    if not isinstance(value, tuple) or not all(isinstance(one, Spec) and not isinstance(one, Binding) for one in value):
        return None
    named = {_name_of(one): (place, one) for place, one in enumerate(value)}
    return named if len(named) == len(value) else {f"#{place + 1}": (place, one) for place, one in enumerate(value)}


def _name_of(spec: Any) -> str:
    name = getattr(spec, "id", None) or getattr(spec, "name", None)
    if hasattr(spec, "time") and not name:
        return f"at {amount(spec.time, 's')}, {spec.describe()}"
    return name or (str(spec) if isinstance(spec, Condition) else "#1")


def _in_list(
    old: Mapping[str, tuple[Hashable, Any]],
    new: Mapping[str, tuple[Any, Any]],
    each: Hint | None,
    path: JsonPath,
    trail: tuple[str, ...],
    is_ordered: bool,
) -> Iterator[Difference]:
    noun = (each.label if each else getattr(next(iter({**old, **new}.values()))[1], "title", "")).lower()
    gone, come, found = [one for one in old if one not in new], [one for one in new if one not in old], []
    # Things with names need no word for their list, and an only option needs no name.
    is_plain = path[-1] in (*NAMED, "entities", "obstacles", "platforms", "areas", "scenarios", "expectations")
    lead = trail[:-1] if is_plain else trail
    for name in gone[: MOST_IN_A_LIST + 1]:
        twins = (one for one in come[:MOST_IN_A_LIST] if _is_renamed(old[name][1], new[one][1]))
        if twin := next(twins, None):
            come.remove(twin)
            found.append(Difference((*path, new[twin][0]), (*lead, name), f"renamed to {twin}"))
        else:
            found.append(Difference(path, (*lead, name), f"removed ({noun})" if is_plain else "removed"))
    for name in come[: MOST_IN_A_LIST + 1]:
        value = None if isinstance(new[name][1], Spec) else _text(new[name][1], each)
        words = f"set to {value}" if value else f"added ({noun})" if is_plain else "added"
        found.append(Difference((*path, new[name][0]), (*lead, name), words))
    for name in (one for one in new if one in old):
        is_only = path[-1] in ("options", "profiles") and len(old) == len(new) == 1
        own = (f"expectation {quoted(name)}",) if path[-1] == "expectations" else () if is_only else (name,)
        own = (f"scenario {name}",) if path[-1] == "scenarios" else own
        found += _between(old[name][1], new[name][1], each, (*path, new[name][0]), (*lead, *own))
    if is_ordered and [one for one in old if one in new] != [one for one in new if one in old]:
        found.append(Difference(path, trail, f"{path[-1]} reordered" if path[-1] in _UNSAID else "reordered"))
    if len({one.trail[: len(lead) + 1] for one in found}) > MOST_IN_A_LIST and path[-1] not in NAMED:
        found = [Difference(path, trail, f"many changed; there were {len(old):,}, and now are {len(new):,}")]
    yield from found


def _is_renamed(old: Any, new: Any) -> bool:
    if not isinstance(old, Spec) or type(old) is not type(new):
        return False
    name = "id" if "id" in old.slots() else "name"
    return old.fields() | {name: ""} == new.fields() | {name: ""}


def _text(value: Any, hint: Hint | None) -> str | None:
    """None for a value that is too long to show."""
    if value is None:
        return hint.unset if hint else "none"
    if isinstance(value, Binding | Condition):
        return str(value)
    if isinstance(value, Spec):
        parts = [f"{key} {_text(one, None) or '…'}" for key, one in _given(value)[:4]]
        return " ".join(filter(None, [value.kind, f"({', '.join(parts)})" * bool(parts)])) or "on"
    if isinstance(hint, Choice):
        return hint.words[value]
    if isinstance(hint, Flag) or isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return amount(value, hint.unit if isinstance(hint, Number) else "", 7)
    if isinstance(value, str):
        return Path(value).name if isinstance(hint, File) else value if value.isidentifier() else quoted(value)
    if isinstance(value, dict):
        return ", ".join(f"{key} {_text(one, None) or '…'}" for key, one in value.items()) if len(value) < 6 else None
    return _listed(value, hint.each if isinstance(hint, Several) else None, isinstance(hint, Numbers))


def _listed(values: Sequence[Any], each: Hint | None, are_numbers: bool) -> str | None:
    if len(values) > 8 or any(isinstance(one, tuple | list) for one in values):
        return None
    words = ", ".join(_text(one, each) or "…" for one in values)
    return f"({words})" if are_numbers or len(values) > 1 else words or "none"


def _given(spec: Spec) -> list[tuple[str, Any]]:
    slots = spec.slots()
    return [(key, one) for key, one in spec.fields().items() if key not in slots or one != slots[key].default]
