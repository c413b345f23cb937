"""Godot's text scenes, resources and settings."""

import base64
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...declare.errors import InputError, check_limit, quoted
from ...declare.files import read_text
from ...declare.json_text import DEPTH_LIMIT
from .values import SCENE_NODE_LIMIT, VALUE_LIMIT, GodotFile, Link, Resource, StoredNode, Unparsed

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_GAP = re.compile(r"(?:[\s\x1a]++|;[^\n]*+)*+")
_KEY = re.compile(rf'({_STRING}|[^\s="]++)[ \t]*=\s*', re.DOTALL)
_PIECE = re.compile(rf'{_STRING}|;[^\n]*|["()\[\]{{}}\n]', re.DOTALL)
_KIND = re.compile(r"\[\s*([^\s\]]*)")
_TOKEN = re.compile(rf"[&^@]?({_STRING})|([-+.\w]++)|(.)", re.DOTALL)
_ONLY_NUMBERS = re.compile(r"\(([-+.,\w\s]*+)\)")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|U(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4}|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f"}
_WORDS = {"true": True, "false": False, "null": None, "nil": None, "inf_neg": -np.inf}

References = dict[tuple[str, str], Link | Resource]


class _Section(NamedTuple):
    kind: str
    heading: "_Value"
    properties: dict[str, Any]


def read_text_file(path: Path) -> GodotFile:
    text, references, file = _text_of(path), {}, GodotFile(path)
    if not text.strip():
        raise InputError("the file is empty")
    if not text.startswith(("[gd_scene", "[gd_resource"), _after_gap(text, 0)):
        raise InputError("this is not a Godot scene or resource: as text, it must start with [gd_scene or [gd_resource")
    _, first, *sections = _sections(text, path, references)
    header = first.heading.fields(file)
    file.is_old, file.nodes = header.whole("format") < 3, [] if first.kind == "gd_scene" else None
    for kind, heading, properties in sections:
        if kind == "resource":
            file.main = Resource(header.text("type"), file, properties)
        elif kind == "node" and file.nodes is not None:
            file.nodes.append(_node(heading.fields(file), properties))
        elif kind in ("sub_resource", "ext_resource"):
            fields = heading.fields(file)
            key = kind[:3].title(), str(fields.get("id"))
            if kind == "sub_resource":
                references[key] = Resource(fields.text("type"), file, properties)
            else:
                references[key] = link = Link(fields.text("type"), fields.text("path"), fields.text("uid"), path)
                file.links.append(link)
    if file.nodes is None and file.main is None:
        raise InputError("there is no [resource] section; the file may be cut off")
    return file


def read_settings(path: Path) -> Resource:
    """The settings in a project.godot or an .import file, each as "section/name"."""
    sections = _sections(_text_of(path), path, {})
    found = {f"{kind}/{name}": value for kind, _, properties in sections for name, value in properties.items()}
    return Resource("setting", GodotFile(path), found)


def _text_of(path: Path) -> str:
    return read_text(path).replace("\r\n", "\n").replace("\r", "\n")


def _node(fields: Resource, properties: dict[str, Any]) -> StoredNode:
    parent, instance = fields.text("parent"), fields.get("instance")
    path = (*(step for step in parent.split("/") if step != "."), fields.text("name")) if parent else ()
    if placeholder := fields.text("instance_placeholder"):
        instance = Link("PackedScene", placeholder, "", fields.file.path)
    groups = [one for one in fields.items("groups") if isinstance(one, str)]
    return StoredNode(
        path, fields.text("type"), properties, groups, instance if isinstance(instance, Link | Resource) else None
    )


def _sections(text: str, path: Path, references: References) -> Iterator[_Section]:
    """The first holds whatever comes before any heading."""
    check_limit(text.count("\n[node "), SCENE_NODE_LIMIT, "nodes")
    check_limit(text.count("\n"), 2 * VALUE_LIMIT, "lines")
    check_limit(sum(map(text.count, "([{")), 2 * VALUE_LIMIT, "brackets")
    at, counted_to, line = _after_gap(text, 0), 0, 1
    section = _Section("", _Value("", path, 1, references), {})
    while at < len(text):
        line, counted_to = line + text.count("\n", counted_to, at), at
        if kind := _KIND.match(text, at):
            yield section
            end = _value_end(text, at, line)
            section = _Section(kind[1], _Value(text[kind.end() : end], path, line, references), {})
        elif key := _KEY.match(text, at):
            end = _value_end(text, key.end(), line)
            parse = partial(_parsed, text[key.end() : end], path, line, references)
            section.properties[_unquoted(key[1]) if key[1][0] == '"' else key[1]] = Unparsed(parse, path, line)
        else:
            raise InputError(f'line {line}: expected "name = value" or a [section]; the file may be cut off')
        at = _after_gap(text, end)
    yield section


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


def _unquoted(string: str) -> str:
    def meant(found: re.Match[str]) -> str:
        return chr(int(found[1][1:], 16)) if len(found[1]) > 1 else _ESCAPED.get(found[1], found[1])

    # Two escapes may be the halves of one character.
    return _ESCAPE.sub(meant, string[1:-1]).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _parsed(text: str, path: Path, line: int, references: References) -> Any:
    return _Value(text, path, line, references).value(0)


class _Value:
    """Parses one value, or the fields of one heading."""

    def __init__(self, text: str, path: Path, line: int, references: References) -> None:
        self._text, self._path, self._line, self._references = text, path, line, references
        self._at = self._count = 0

    def _fault(self, words: str) -> InputError:
        return InputError(f"line {self._line}: {words}", source=str(self._path))

    def _skips(self, marks: str) -> bool:
        self._at = _after_gap(self._text, self._at)
        is_there = self._at < len(self._text) and self._text[self._at] in marks
        self._at += is_there
        return is_there

    def _token(self) -> re.Match[str]:
        if not (token := _TOKEN.match(self._text, _after_gap(self._text, self._at))):
            raise self._fault("a value ends too early; the file may be cut off")
        self._at = token.end()
        return token

    def fields(self, file: GodotFile) -> Resource:
        found = {}
        while not self._skips("]"):
            name = self._token()[0]
            if self._skips("="):
                found[name] = Unparsed(partial(lambda value: value, self.value(0)), self._path, self._line)
        return Resource("heading", file, found)

    def value(self, depth: int) -> Any:
        if depth > DEPTH_LIMIT:
            raise self._fault(f"a value is nested past the limit of {DEPTH_LIMIT} levels")
        string, word, mark = self._token().groups()
        if string:
            return _unquoted(string)
        if mark == "[":
            return self._until("]", depth)
        if mark == "{":
            items = self._until("}", depth)
            return {
                key: value for key, value in zip(items[::2], items[1::2], strict=False) if isinstance(key, str | int)
            }
        if mark:
            raise self._fault(f"expected a value, not {quoted(mark)}")
        if word in ("Array", "Dictionary") and self._skips("["):
            self._until("]", depth)  # These are the types of its items.
        if self._skips("("):
            return self._made(word, depth)
        if word in _WORDS:
            return _WORDS[word]
        try:
            return int(word) if len(word) < 19 and word.lstrip("-").isdecimal() else float(word)
        except ValueError:
            return word

    def _until(self, end: str, depth: int) -> list[Any]:
        items = []
        while not self._skips(end):
            items.append(self.value(depth + 1))
            self._skips(",:")
            self._count += 1
            if self._count > VALUE_LIMIT // 4:
                raise self._fault(f"a value has more parts than the limit of {VALUE_LIMIT // 4:,}")
        return items

    def _made(self, kind: str, depth: int) -> Any:
        """The value of something like Vector2(1, 2), just after its bracket."""
        if kind not in ("SubResource", "ExtResource") and (found := _ONLY_NUMBERS.match(self._text, self._at - 1)):
            self._at = found.end()
            try:
                numbers = np.array(found[1].replace("inf_neg", "-inf").replace(",", " ").split(), float)
            except ValueError:
                raise self._fault(f"expected numbers, not {quoted(found[1])}") from None
            if kind.endswith("ByteArray"):
                return np.nan_to_num(numbers).clip(0, 255).astype(np.uint8).tobytes()
            return [] if kind.endswith("StringArray") else numbers
        parts = self._until(")", depth)
        first = parts[0] if parts else None
        if kind in ("SubResource", "ExtResource"):
            if (key := (kind[:3], str(first))) not in self._references:
                raise self._fault(f"the file has no {key[0].lower()}_resource with the id {quoted(key[1])}")
            return self._references[key]
        if kind.endswith("ByteArray"):
            try:
                return base64.b64decode(str(first), validate=True)
            except ValueError:
                raise self._fault("the bytes are not valid base64") from None
        return first if kind in ("Array", "Dictionary", "NodePath", "StringName") else parts
