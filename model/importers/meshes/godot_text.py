"""Godot's text scenes and resources, split into sections. Values stay text until they are asked for."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...declare.errors import InputError, located, quoted
from ...declare.files import is_file, read_text

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_GAP = re.compile(r"(?:[\s\x1a]++|;[^\n]*+)*+")
_KEY = re.compile(rf'({_STRING}|[^\s="]++)[ \t]*=\s*', re.DOTALL)
_PIECE = re.compile(rf'{_STRING}|;[^\n]*|["()\[\]{{}}\n]', re.DOTALL)
_FIELD = re.compile(rf"{_STRING}|(\w++)\s*+(?:=\s*({_STRING}|\w++\([^()]*+\)|[^\s\[\]]++))?", re.DOTALL)
_REFERENCE = re.compile(r'(Sub|Ext)Resource\(\s*"?([^"()\s]+)"?\s*\)')


class Value(NamedTuple):
    text: str
    file: "GodotFile"
    line: int

    def fault(self, words: str) -> InputError:
        return InputError(f"line {self.line}: {words}", source=str(self.file.path))

    def numbers(self, count: int | None = None) -> Floats:
        """The numbers in a plain number, or in a value such as Vector2(1, 2)."""
        numbers = self._numbers(self.text.rpartition("(")[2].rstrip(") "))
        if count not in (None, len(numbers)):
            raise self.fault(f"expected {count} numbers, not {quoted(self.text)}")
        return numbers

    def arrays(self) -> list[Floats]:
        """The numbers of each packed array in a list."""
        return [self._numbers(inside) for inside in re.findall(r"Array\s*\(([^()\[\]]*+)\)", self.text)]

    def reference(self) -> tuple[str, str] | None:
        """The kind (Sub or Ext) and id of the resource that the value refers to, if it refers to one."""
        found = _REFERENCE.fullmatch(self.text)
        return (found[1], found[2]) if found else None

    def _numbers(self, text: str) -> Floats:
        try:
            numbers = np.array(text.replace(",", " ").split(), float)
        except ValueError:
            raise self.fault(f"expected numbers, not {quoted(text)}") from None
        if not (np.abs(numbers) < 1e12).all():
            raise self.fault("a number is not finite, or is past the limit of 1e12")
        return numbers


@dataclass
class Section:
    """[kind field=value ...], and the `name = value` lines under it."""

    kind: str
    fields: dict[str, Value]
    properties: dict[str, Value] = field(default_factory=dict)

    def word(self, name: str) -> str:
        """A field without its quotes, or "" if there is none."""
        text = self.fields[name].text if name in self.fields else ""
        return re.sub(r"\\(.)", r"\1", text[1:-1]) if text.startswith('"') else text


class GodotFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        with located(source=str(path)):
            self.sections = self._split(read_text(path))
        self._resources = {(one.kind, one.word("id")): one for one in self.sections if "id" in one.fields}

    def resource(self, value: Value) -> Section | None:
        """The section that a SubResource or an ExtResource refers to; None for any other value."""
        if (reference := value.reference()) is None:
            return None
        if (key := (f"{reference[0].lower()}_resource", reference[1])) not in self._resources:
            raise value.fault(f"the file has no {key[0]} with the id {quoted(key[1])}")
        return self._resources[key]

    def find(self, address: str) -> Path | None:
        """The file at an address. res:// is project.godot's folder, or else any folder above, or the file's own."""
        steps = [step for step in re.split(r"[/\\:]", address.removeprefix("res://")) if step]
        folders = list(self.path.resolve().parents)
        roots = [folder for folder in folders if os.path.isfile(folder / "project.godot")][:1]  # noqa: PTH113
        if not address.startswith("res://"):
            places = [folders[0].joinpath(*steps)]
        elif roots:
            places = [roots[0].joinpath(*steps)]
        else:
            places = [*(folder.joinpath(*steps) for folder in folders), folders[0].joinpath(*steps[-1:])]
        return next((place.resolve() for place in places if is_file(place)), None)

    def _split(self, text: str) -> list[Section]:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        sections: list[Section] = []
        at, counted_to, line = _after_gap(text, 0), 0, 1
        if not text.startswith(("[gd_scene", "[gd_resource"), at):
            raise InputError("this is not a Godot text scene or resource: it must start with [gd_scene or [gd_resource")
        while at < len(text):
            line, counted_to = line + text.count("\n", counted_to, at), at
            if text[at] == "[":
                end = _value_end(text, at, line)
                fields = {name: value for name, value in _FIELD.findall(text, at, end) if name}
                values = {name: Value(value, self, line) for name, value in fields.items() if value}
                sections.append(Section(next(iter(fields), ""), values))
            elif key := _KEY.match(text, at):
                end = _value_end(text, key.end(), line)
                sections[-1].properties[key[1]] = Value(text[key.end() : end].strip(), self, line)
            else:
                raise InputError(f'line {line}: expected "name = value" or a [section]; the file may be cut off')
            at = _after_gap(text, end)
        return sections


def _after_gap(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def _value_end(text: str, start: int, line: int) -> int:
    """Where a value ends: with its line, unless a bracket or a string is open."""
    depth = 0
    for piece in _PIECE.finditer(text, start):
        if piece[0] == '"':
            raise InputError(f"line {line}: a string is never closed; the file may be cut off")
        if piece[0][0] in "\n;" and depth <= 0:
            return piece.start()
        depth += (piece[0] in "([{") - (piece[0] in ")]}")
    if depth > 0 or start == len(text):
        raise InputError(f"line {line}: the file ends inside a value; it may be cut off")
    return len(text)
