"""Godot's text and binary formats, written from their description."""

import base64
import json
import struct
import zlib
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import zstandard

# Each has its number as a binary value, the type of its items, and how many make one element of a packed array.
KINDS = {
    "Vector2": (10, "f4", 0),
    "Vector2i": (45, "i4", 0),
    "Vector3": (12, "f4", 0),
    "Rect2": (11, "f4", 0),
    "AABB": (15, "f4", 0),
    "Transform3D": (17, "f4", 0),
    "PackedInt32Array": (32, "i4", 1),
    "PackedFloat32Array": (33, "f4", 1),
    "PackedVector2Array": (37, "f4", 2),
    "PackedVector3Array": (35, "f4", 3),
}


class Numbers(NamedTuple):
    kind: str
    values: object


@dataclass(eq=False)
class Resource:
    type: str
    properties: dict


@dataclass(eq=False)
class File:
    type: str
    path: str
    uid: str = ""


def written(path, content, form="text", uid=""):
    """`content` is a resource, or a list of nodes, of which the first is the root."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(_Text(uid).file(content).encode() if form == "text" else binary(content, form, uid))
    return path


class _Text:
    def __init__(self, uid):
        self._uid, self._ids, self._files, self._resources = f' uid="{uid}"' * bool(uid), {}, [], []

    def file(self, content):
        if isinstance(content, Resource):
            head, rest = f'gd_resource type="{content.type}"', ["[resource]\n" + self._lines(content.properties)]
        else:
            head, rest = "gd_scene", [self._node(one, place) for place, one in enumerate(content)]
        return "\n".join([f"[{head} format=3{self._uid}]\n", *self._files, *self._resources, *rest])

    def _node(self, one, place):
        parent, _, name = one.path.rpartition("/")
        fields = f'name="{name}"' + f' parent="{parent or "."}"' * bool(place)
        fields += (
            f" instance={self._value(one.type)}"
            if isinstance(one.type, File)
            else f' type="{one.type}"' * bool(one.type)
        )
        return f"[node {fields}{f' groups={json.dumps(one.groups)}' * bool(one.groups)}]\n{self._lines(one.properties)}"

    def _lines(self, properties):
        return "".join(f"{name} = {self._value(value)}\n" for name, value in properties.items())

    def _value(self, value):
        match value:
            case Numbers(kind, values):
                return f"{kind}({', '.join(map(str, np.ravel(values).tolist()))})"
            case File() | Resource():
                if value not in self._ids:
                    self._ids[value] = key = str(len(self._ids) + 1)
                    if isinstance(value, File):
                        uid = f' uid="{value.uid}"' * bool(value.uid)
                        self._files.append(f'[ext_resource type="{value.type}"{uid} path="{value.path}" id="{key}"]\n')
                    else:
                        lines = self._lines(value.properties)
                        self._resources.append(f'[sub_resource type="{value.type}" id="{key}"]\n{lines}')
                return f'{"Ext" if isinstance(value, File) else "Sub"}Resource("{self._ids[value]}")'
            case bytes():
                return f'PackedByteArray("{base64.b64encode(value).decode()}")'
            case list():
                return f"[{', '.join(map(self._value, value))}]"
            case dict():
                return "{\n" + ",\n".join(f'"{key}": {self._value(one)}' for key, one in value.items()) + "\n}"
        return json.dumps(value)


def words(*numbers):
    return struct.pack(f"<{len(numbers)}I", *numbers)


def _string(text):
    return words(len(data := text.encode() + b"\0")) + data


def _uid(text):
    digits = ["abcdefghijklmnopqrstuvwxy012345678".index(one) for one in text.removeprefix("uid://")]
    return struct.pack("<q", sum(digit * 34**place for place, digit in enumerate(digits[::-1])) if text else -1)


class _Path(str):
    pass


def _packed(nodes):
    names, values, paths, numbers, places = [], [], [], [], {"": 0}

    def listed(items, item):
        items.append(item)
        return len(items) - 1

    for place, one in enumerate(nodes):
        parent, _, name = one.path.rpartition("/")
        is_instance, places[one.path if place else ""] = isinstance(one.type, File), place
        parent = -1 if not place else places[parent] if parent in places else 2**30 | listed(paths, _Path(parent))
        kind = listed(names, one.type) if one.type and not is_instance else 2**31 - 1
        numbers += [parent, 0, kind, listed(names, name), listed(values, one.type) if is_instance else -1]
        numbers += [len(one.properties)]
        numbers += [at for key, value in one.properties.items() for at in (listed(names, key), listed(values, value))]
        numbers += [len(one.groups), *(listed(names, group) for group in one.groups)]
    tables = {"names": tuple(names), "variants": values, "node_paths": paths, "node_count": len(nodes)}
    return Resource("PackedScene", {"_bundled": tables | {"nodes": Numbers("PackedInt32Array", numbers), "version": 3}})


def binary(content, form="plain", uid=""):
    names, files, bodies, places = {}, [], [], {}

    def value_of(value):
        match value:
            case Numbers(kind, values):
                number, code, size = KINDS[kind]
                code = "f8" if form == "doubles" and code == "f4" and "Float32" not in kind else code
                count = [np.size(values) // size] if size else []
                return words(number, *count) + np.array(values, f"<{code}").tobytes()
            case File():
                files.append(value)
                return words(24, 3, len(files) - 1)
            case Resource():
                return words(24, 2, add(value))
            case _Path():
                steps = [words(names.setdefault(step, len(names))) for step in value.split("/")]
                return words(22) + struct.pack("<2H", len(steps), 0) + b"".join(steps)
            case bool():
                return words(2, value)
            case int():
                return words(40) + struct.pack("<q", value)
            case float():
                return words(41) + struct.pack("<d", value)
            case str():
                return words(5) + _string(value)
            case bytes():
                return words(31, len(value)) + value + bytes(-len(value) % 4)
            case tuple():
                return words(34, len(value)) + b"".join(map(_string, value))
            case list():
                return words(30, len(value)) + b"".join(map(value_of, value))
        return words(26, len(value)) + b"".join(value_of(key) + value_of(one) for key, one in value.items())

    def add(one):
        if one not in places:
            listed = [
                words(names.setdefault(key, len(names))) + value_of(value) for key, value in one.properties.items()
            ]
            places[one] = len(bodies)
            bodies.append(_string(one.type) + words(len(listed)) + b"".join(listed))
        return places[one]

    add(main := content if isinstance(content, Resource) else _packed(content))
    is_plain = form in ("plain", "doubles")
    head = b"RSRC" * is_plain + words(0, 0, 4, 3, 6) + _string(main.type) + bytes(8)
    head += words(3 + 4 * (form == "doubles")) + _uid(uid) + bytes(44)
    head += words(len(names)) + b"".join(map(_string, names))
    head += words(len(files)) + b"".join(_string(one.type) + _string(one.path) + _uid(one.uid) for one in files)
    name = _string("local://a")
    starts = np.cumsum([len(head) + 4 + len(bodies) * (len(name) + 8), *map(len, bodies)])[:-1].tolist()
    data = head + words(len(bodies)) + b"".join([*(name + struct.pack("<Q", at) for at in starts), *bodies, b"RSRC"])
    return data if is_plain else compressed(data, form)


def compressed(data, form="zstd", size=256):
    mode, pack = (2, zstandard.compress) if form == "zstd" else (1, zlib.compress)
    blocks = [pack(data[start : start + size]) for start in range(0, len(data) + 1, size)]
    return b"RSCC" + words(mode, size, len(data), *map(len, blocks)) + b"".join(blocks) + b"RSCC"
