"""The extensions of glTF that bear on a level: collision shapes and GPU instances."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ..arrays import Floats

Json = dict[str, Any]


def colliders(header: Json, nodes: Iterable[int]) -> dict[int, Json]:
    """The nodes' shapes by the extensions OMI_physics_body and OMI_physics_shape, each with its type."""
    found = {}
    for index in nodes:
        node = header["nodes"][index]
        number = node.get("extensions", {}).get("OMI_physics_body", {}).get("collider", {}).get("shape", -1)
        if number >= 0:
            shape = header["extensions"]["OMI_physics_shape"]["shapes"][number]
            found[index] = own = shape.get(shape["type"], {}) | {"type": str(shape["type"])}
            node |= {"mesh": own["mesh"]} if "mesh" in own else {}
    return found


def instancing(node: Json) -> dict[str, int]:
    """The accessors that place a node's GPU instances."""
    found = node.get("extensions", {}).get("EXT_mesh_gpu_instancing", {}).get("attributes", {})
    return {name: found[name] for name in ("TRANSLATION", "ROTATION", "SCALE") if name in found}


def copies(header: Json, node: Json) -> int:
    return max([1, *(header["accessors"][one]["count"] for one in instancing(node).values())])


def instance_matrices(header: Json, decoded: Json, node: Json) -> Floats:
    matrices = np.tile(np.eye(4), (copies(header, node), 1, 1))
    given = {name: decoded[str(one)]["vertices"].astype(float) for name, one in instancing(node).items()}
    if "ROTATION" in given:
        from scipy.spatial.transform import Rotation

        matrices[:, :3, :3] = Rotation.from_quat(given["ROTATION"]).as_matrix()
    matrices[:, :3, :3] *= given.get("SCALE", np.ones((1, 3)))[:, None]
    matrices[:, :3, 3] = given.get("TRANSLATION", 0)
    return matrices
