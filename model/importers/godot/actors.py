"""A scene's markers and moving bodies as entities."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import dropwhile

from ...level.godot.nodes import Node
from ...level.godot.pieces import Piece
from ..entities import Placed

# An instance's overrides come after its script too, so the engine's own numbers must be told from the script's.
_OF_THE_ENGINE = re.compile(
    r"rotation\w*|skew|z_index|(collision|floor|platform|process|texture|linear|angular|physics)_\w+|\w+_(mask|mode)"
    r"|mass|gravity_scale|safe_margin|max_slides|gizmo_extents|visibility_layer|wall_min_slide_angle|_.*"
)


def actors_of(pieces: Sequence[Piece], scale: float) -> list[tuple[Placed, str]]:
    """Each with its path. It is named after its node, and after those above that if need be to tell it from another."""
    siblings = Counter(piece.node.parent for piece in pieces)
    faces = [_face(piece.node, siblings[piece.node.parent]) for piece in pieces]
    uses, found = Counter(face.name for face in faces), []
    for piece, face in zip(pieces, faces, strict=True):
        node, matrix = piece.node, piece.node.matrix
        name = face.name if uses[face.name] == 1 and not face.name[:1].isdigit() else "_".join(face.path) or face.name
        x, y, z = (matrix[:3, 3] * scale).tolist()
        # A 2D node faces along its x, and a 3D one against its z.
        position, ahead = ((x, z, y), -matrix[::2, 2]) if node.space == "3D" else ((x, y), matrix[:2, 0])
        facing, tags = math.degrees(math.atan2(ahead[1], ahead[0])), [*face.groups, *node.groups]
        found.append((Placed(name, "", position, tags, _numbers(node) | _numbers(face), facing), node.label))
    return found


def _face(node: Node, among: int) -> Node:
    """The instance whose only actor it is, or else the node itself."""
    parent = node.parent
    return parent if parent and parent.scene and parent.path and among == 1 and not node.scene else node


def _numbers(node: Node) -> dict[str, object]:
    """The numbers in its metadata, and those that its script exports."""
    exported = [name for name in dropwhile("script".__ne__, node.properties) if "/" not in name]
    values = {
        name.removeprefix("metadata/"): node.get(name)
        for name in (*exported, *(one for one in node.properties if one.startswith("metadata/")))
    }
    return {
        name: one for name, one in values.items() if type(one) in (int, float) and not _OF_THE_ENGINE.fullmatch(name)
    }
