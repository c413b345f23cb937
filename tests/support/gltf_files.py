"""glTF files written by hand, so that they owe nothing to the library that reads them."""

import base64
import json
import struct

import numpy as np

_COMPONENTS = {"int16": 5122, "uint32": 5125, "float32": 5126}
_SHAPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4"}


class Gltf:
    def __init__(self):
        self.header = {"asset": {"version": "2.0"}, "scenes": [{"nodes": []}]}
        self.header |= {key: [] for key in ("nodes", "meshes", "accessors", "bufferViews")}
        self.data = b""

    def _add(self, key, item):
        self.header[key].append(item)
        return len(self.header[key]) - 1

    def accessor(self, values, dtype="float32", **more):
        values = np.asarray(values, dtype).reshape(len(values), -1)
        view = self._add("bufferViews", {"buffer": 0, "byteOffset": len(self.data), "byteLength": values.nbytes})
        self.data += values.tobytes() + bytes(-values.nbytes % 4)
        kind = {"componentType": _COMPONENTS[dtype], "type": _SHAPES[values.shape[1]]}
        return self._add("accessors", {"bufferView": view, "count": len(values), **kind, **more})

    def primitive(self, corners, indices=None, **more):
        indexed = {} if indices is None else {"indices": self.accessor(np.ravel(indices), "uint32")}
        return {"attributes": {"POSITION": self.accessor(np.reshape(corners, (-1, 3)))}, **indexed, **more}

    def mesh(self, *primitives):
        return self._add("meshes", {"primitives": list(primitives)})

    def node(self, root=True, **fields):
        index = self._add("nodes", fields)
        self.header["scenes"][0]["nodes"] += [index] * root
        return index

    def write(self, path, uri=None):
        """A `.gltf` has its buffer within it, unless that has a `uri`; writing that file is left to the caller."""
        buffer = {"byteLength": len(self.data)}
        if path.suffix == ".gltf":
            buffer["uri"] = uri or "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        text = json.dumps(self.header | {"buffers": [buffer]}).encode()
        if path.suffix == ".glb":
            text += b" " * (-len(text) % 4)
            body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN")
            text = struct.pack("<4s2I", b"glTF", 2, 12 + len(body) + len(self.data)) + body + self.data
        path.write_bytes(text)
        return path


def y_up(triangles):
    """navscope's triangles as a file with y up has them."""
    return np.asarray(triangles)[:, ::-1, [0, 2, 1]]


def write_nodes(path, **nodes):
    """Each node is triangles with z up."""
    file = Gltf()
    for name, triangles in nodes.items():
        file.node(name=name, mesh=file.mesh(file.primitive(y_up(triangles))))
    return file.write(path)
