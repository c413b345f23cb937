"""Inspector rows made from declarations."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Protocol

from ..model.declare.errors import JsonPath
from ..model.declare.hints import (
    BINDINGS,
    Choice,
    Flag,
    Name,
    Named,
    NameKind,
    Number,
    Numbers,
    Part,
    Prose,
    Several,
    Text,
)
from ..model.declare.notes import NOTE
from ..model.declare.spec import Family, Hint, Spec
from ..model.picture.marks import SMALL, shortened
from . import theme
from .controls import button, checkbox, column, combo, field, flow, prose, remove_button, row, small_button, text
from .menus import Entry
from .rows import GAP, ICON, LABEL, Rows
from .view import Child, Element

# These names must be the project's own; the others may be any text.
_CLOSED: tuple[NameKind, ...] = ("context", "query", "selector", "controller", "entity", "param", "door", "scenario")


class Owner(Protocol):
    """A form needs this from the editor. Paths are from the root of the project."""

    def change(self, label: str, path: JsonPath, value: Any) -> None: ...
    def rename(self, path: JsonPath, name: str) -> None: ...
    def names(self, kind: NameKind) -> Sequence[str]: ...
    def fresh(self, kind: type[Spec], old: Spec | None) -> Spec: ...
    def binding_entries(self, path: JsonPath, hint: Number) -> Sequence[Entry]: ...
    def binding_rows(self, form: "Form", binding: Spec) -> Child: ...
    def menu(self, entries: Sequence[Entry]) -> None: ...


@dataclass(frozen=True, kw_only=True)
class Form(Rows):
    owner: Owner
    can_bind: bool = True

    def fields(self, spec: Spec, path: JsonPath, keys: Iterable[str], hints: Mapping[str, Hint] = {}) -> list[Child]:
        slots = spec.slots()
        return [
            self.field((*path, key), hints.get(key, hint), getattr(spec, slots[key].name), slots[key].optional)
            for key in keys
            if (hint := slots[key].hint) is not None
        ]

    def all_fields(self, spec: Spec, path: JsonPath) -> list[Child]:
        """The inspector puts the note at the foot of the form."""
        return self.fields(spec, path, (key for key in spec.slots() if key != NOTE))

    def field(self, path: JsonPath, hint: Hint, value: Any, optional: bool = False) -> Child:
        def change(new: Any) -> None:
            self.owner.change(f"Change {hint.label.lower()}", path, new)

        name, room = _name_of(path), int(self.room)
        match hint:
            case Number() | Numbers() if optional and value is None:
                start = checkbox("", False, lambda _: change(hint.start), name=f"{name}?")
                return self.labelled(hint, start, text(f"off: {hint.unset}", theme.MUTED))
            case Number() | Numbers():
                switch = checkbox("", True, lambda _: change(None), name=f"{name}?") if optional else None
                if isinstance(hint, Numbers):
                    return self._numbers(path, hint, value, switch)
                return self._bindable(path, hint, value, change, switch)
            case Name():
                return self.labelled(hint, self._name(hint, value, change, optional, name))
            case Prose():
                return self.heading(hint.label, tip=hint.help), prose(value, change, self.width, name=name)
            case Text():
                return self.labelled(hint, field(value, change, width=room, name=name))
            case Flag():
                return self.labelled(hint, checkbox("", value, change, name=name))
            case Choice():
                words = {None: hint.unset, **hint.words} if optional else hint.words
                return self.chooser(hint, words, value, change, name)
            case Part():
                return self._part(path, hint, value, change)
            case Several(each=Name() as each):
                return self._chips(hint, each, value, change, name)
            case Several():
                return self._list(path, hint, value, change)
            case Named(each=Number() as each):
                return self._named(path, hint, each, value, change)
        return None

    def _bindable(
        self, path: JsonPath, hint: Number, value: Any, change: Callable[[Any], None], switch: Element | None = None
    ) -> Child:
        width = self.room - (ICON + GAP) * ((switch is not None) + (self.can_bind and not hint.fixed))
        is_bound, name = isinstance(value, Spec), _name_of(path)
        entries = partial(self.owner.binding_entries, path, hint)
        bind = None if hint.fixed or not self.can_bind else self._bind_button(entries, is_bound, name)
        if not is_bound:
            return self.labelled(hint, switch, self.number(hint, value, change, width, name), bind)
        words = shortened(f"from {BINDINGS.members[value.kind].title.lower()}", width - 8, SMALL)
        source = small_button(words, lambda: self.owner.menu(entries()), width=int(width))
        inner = self.nested()
        binding = inner.all_fields(value, path), self.owner.binding_rows(inner, value)
        return self.labelled(hint, switch, source, bind), binding

    def _bind_button(self, entries: Callable[[], Sequence[Entry]], is_bound: bool, name: str) -> Element:
        tip = "Bind this number\nTake it from a parameter, or from an attribute of the agent."
        look = theme.chosen() if is_bound else theme.quiet()
        return button("ƒ", lambda: self.owner.menu(entries()), width=ICON, theme=look, tip=tip, name=f"{name}=")

    def _numbers(
        self, path: JsonPath, hint: Numbers, values: Sequence[Any], lead: Element | None, tail: Child = None
    ) -> Child:
        parts = [replace(hint.each, label=part) for part in (hint.parts + hint.more)[: len(values)]]
        if any(isinstance(value, Spec) for value in values):
            return self.labelled(hint, lead, tail), [
                self.nested().field((*path, k), parts[k], values[k]) for k in range(len(parts))
            ]

        def entries() -> list[Entry]:
            return [
                entry._replace(group=part.label)
                for k, part in enumerate(parts)
                for entry in self.owner.binding_entries((*path, k), part)
            ]

        def box(k: int, width: float) -> Child:
            def change(new: float) -> None:
                self.owner.change(f"Change {hint.label.lower()}", (*path, k), new)

            return self.number(parts[k], values[k], change, width, _name_of((*path, k)))

        bind = None if hint.each.fixed or not self.can_bind else self._bind_button(entries, False, _name_of(path))
        per_row = 2 if len(parts) > 3 else len(parts)
        room = self.room - (ICON + GAP) * sum(extra is not None for extra in (lead, bind, tail))
        boxes = [box(k, (room + GAP) / per_row - GAP) for k in range(len(parts))]
        lines = [row(boxes[first : first + per_row]) for first in range(0, len(boxes), per_row)]
        described = replace(hint, help=f"{', '.join(part.label for part in parts)}. {hint.help}")
        return self.labelled(described, lead, column(lines), bind, tail)

    def _name(self, hint: Name, value: str | None, change: Callable[[Any], None], optional: bool, name: str) -> Child:
        known = self.owner.names(hint.of)
        if hint.of in _CLOSED:
            words: dict[str | None, str] = {None: f"({hint.unset})"} if optional else {}
            return combo(words | {one: one for one in known}, value, change, width=int(self.room), name=name)
        box = field(
            value or "",
            lambda typed: change(typed.strip() or (None if optional else "")),
            hint=hint.unset if optional else "",
            width=int(self.room - ICON - GAP),
            name=name,
        )
        return box, self._known(known, change, name)

    def _known(self, known: Sequence[str], choose: Callable[[str], None], name: str) -> Element:
        choose_one = partial(self.owner.menu, [Entry(one, partial(choose, one)) for one in known])
        tip = "Choose one that the project already has"
        return small_button("▼", choose_one, width=ICON, enabled=bool(known), tip=tip, name=f"{name}+")

    def _part(
        self, path: JsonPath, hint: Part, value: Spec | None, change: Callable[[Any], None], tail: Child = None
    ) -> Child:
        if not isinstance(family := hint.of, Family):
            return value and self.all_fields(value, path)
        kinds = combo(
            {kind: member.title for kind, member in family.members.items()},
            value.kind if value else "choose one",
            lambda kind: (
                (value is None or kind != value.kind) and change(self.owner.fresh(family.members[kind], value))
            ),
            width=int(self.room - (ICON + GAP) * (tail is not None)),
            name=_name_of(path),
            tip=f"{value.title}\n{value.summary()}" if value else "",
        )
        return self.labelled(hint, kinds, tail), value and self.nested().all_fields(value, path)

    def _chips(
        self, hint: Several, each: Name, values: Sequence[str], change: Callable[[Any], None], name: str
    ) -> Child:
        def add(*new: str) -> None:
            change(list(dict.fromkeys([*values, *filter(None, map(str.strip, new))])))

        chips = [
            button(
                shortened(value, self.room - 34) + "  ×",
                partial(change, [other for other in values if other != value]),
                tip="Remove it",
                name=f"{name}-{value}",
            )
            for value in values
        ]
        others = [one for one in self.owner.names(each.of) if one not in values]
        if each.of in _CLOSED:
            adder: Child = combo({one: one for one in others}, "add…", add, width=int(self.room), name=name)
        else:
            width = int(self.room - ICON - GAP)
            box = field("", lambda typed: add(*typed.split(",")), hint="add one: type it", width=width, name=name)
            adder = row(box, self._known(others, add, name))
        return self.labelled(hint, column(flow(chips, self.room + GAP), adder))

    def _remover(self, without: Any, label: str, path: JsonPath, name: str) -> Element:
        return remove_button(
            partial(self.owner.change, f"Remove {label.lower()}", path, without), "Remove it", f"{name}-"
        )

    def _list(self, path: JsonPath, hint: Several, values: Sequence[Any], change: Callable[[Any], None]) -> Child:
        each, rows, inner = hint.each, [], self.nested()
        for place, value in enumerate(values):
            at = (*path, place)
            remove = self._remover([*values[:place], *values[place + 1 :]], each.label, path, _name_of(at))
            if isinstance(each, Part):
                rows.append(
                    inner._part(at, each, value, lambda new, at=at: self.owner.change("Change kind", at, new), remove)
                )
            elif isinstance(each, Numbers):
                rows.append(inner._numbers(at, replace(each, label=f"{each.label} {place + 1}"), value, None, remove))

        def add_kind(kind: type[Spec]) -> None:
            change([*values, self.owner.fresh(kind, None)])

        def add() -> None:
            if not (isinstance(each, Part) and isinstance(each.of, Family)):
                return change([*values, each.start])
            kinds = each.of.members.values()
            return self.owner.menu([Entry(kind.title, partial(add_kind, kind), help=kind.summary()) for kind in kinds])

        adder = button(f"+ Add a {each.label.lower()}", add, width=int(self.room), name=f"{_name_of(path)}+")
        return self.labelled(hint, adder), rows

    def _named(
        self, path: JsonPath, hint: Named, each: Number, values: Mapping[str, float], change: Callable[[Any], None]
    ) -> Child:
        def add(name: str) -> None:
            change({**values, name.strip(): values.get(name.strip(), each.start)})

        name, width = _name_of(path), int(self.room - ICON - GAP)
        others = [one for one in self.owner.names("attribute") if one not in values and path[-1] != "params"]
        box = field("", add, hint="add one: type a name", width=width, name=name)
        rows = []
        for key, value in values.items():
            without, at = {k: v for k, v in values.items() if k != key}, (*path, key)
            rows.append(self.free_number(at, value, self._remover(without, key, path, _name_of(at))))
        return self.heading(hint.label, box, self._known(others, add, name), tip=hint.help), rows

    def free_number(
        self, path: JsonPath, value: float, tail: Child = None, label: str = "", span: Sequence[float] = ()
    ) -> Element:
        """A number such as an attribute has no declared range, so its slider covers `span`, or a round range."""
        slider = (min(span), max(span)) if span else round_range(value)
        hint = Number(label or str(path[-1]), slider=slider, fixed=True)
        width = self.room - (ICON + GAP) * (tail is not None)
        number = self.number(
            hint, value, lambda new: self.owner.change(f"Change {path[-1]}", path, new), width, _name_of(path)
        )
        if label or path[0] == "expectations" or path[-2] not in ("params", "attributes"):
            return self.labelled(hint, number, tail)
        return row(self.renamer(path, LABEL - GAP), row(number, tail), xoffset=LABEL)

    def renamer(self, path: JsonPath, width: float) -> Element:
        """This box holds the name of a parameter or an attribute."""
        tip = f"{path[-1]}\nThe name that a game sets it by. Everything that refers to it follows a change."
        rename = partial(self.owner.rename, path)
        return field(str(path[-1]), rename, width=int(width), tip=tip, name=f"{_name_of(path)}/name")


def round_range(*values: float) -> tuple[float, float]:
    size = 10 ** math.ceil(math.log10(max(1, *map(abs, values))))
    return -size if min(values) < 0 else 0, size


def _name_of(path: JsonPath) -> str:
    return "/".join(map(str, path))
