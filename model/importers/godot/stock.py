"""A scene's pieces and cells, of which each goes to the first role that claims it. What comes out is in metres."""

from collections.abc import Sequence

import numpy as np
import shapely

from ...arrays import Floats
from ...declare.errors import check_limit
from ...level.godot.nodes import placed
from ...level.godot.pieces import Piece
from ...level.godot.scene import Scene
from ...level.godot.solids import Solids
from ...project.editor_state import Role
from ..entities import ENTITY_LIMIT, Placed
from ..markers import Evidence, Offer
from ..roles import Casting, RoleShapes, is_shape
from ..tile_levels import cell_entities
from ..tiles import Polygons, merged
from .actors import actors_of
from .offers import Parts, usual_role
from .outlines import Outlines, footprint
from .tile_layers import TileLayer

_WALL = Role.parse({"becomes": "wall"})


class Stock:
    def __init__(self, scene: Scene, pieces: Sequence[Piece], layers: Sequence[TileLayer], scale: float) -> None:
        self._pieces, self._cells = dict.fromkeys(pieces), {one: np.ones(len(one.cells), bool) for one in layers}
        self._outlines, self._solids, self._scale = Outlines(scene), Solids(scene), scale
        self._actors: list[Piece] = []
        self._of_cells: list[Placed] = []
        self.shapes = RoleShapes()
        # In 3D the walls are not polygons, but these pieces of a model. Each has its lowest and highest (x, y).
        self.solid: dict[Piece, Floats] = {}
        self.has_colliders = False  # Some colliders have become cover, water or smoke.
        self.empty: set[Piece] = set()  # None of the shapes of these could be read.

    def deal(self, casting: Casting[Parts]) -> None:
        for offer, role in (casting.chosen | dict.fromkeys(casting.walls, _WALL)).items():
            self._give(offer, role)
        for offer in casting.offers:
            pieces = [one for one in offer.content.pieces if offer.usual == usual_role(one) != "nothing"]
            if pieces:
                self._give(offer, Role.parse({"becomes": offer.usual}), pieces)

    def entities(self) -> list[tuple[Placed, str]]:
        """Each comes with its key."""
        check_limit(len(self._actors) + len(self._of_cells), ENTITY_LIMIT, "entities")
        return [*actors_of(self._actors, self._scale), *((one, one.key) for one in self._of_cells)]

    def _give(self, offer: Offer[Parts], role: Role, pieces: Sequence[Piece] | None = None) -> None:
        pieces = offer.content.pieces if pieces is None else pieces
        if is_shape(role):
            # The triggers and the decoration among some walls do not become cover with them.
            pieces = [one for one in pieces if one.why] or [one for one in pieces if one.shapes]
        pieces = [one for one in pieces if one in self._pieces]
        cells = {layer: wanted & self._cells[layer] for layer, wanted in offer.content.cells.items()}
        for piece in pieces:
            del self._pieces[piece]
        for layer, taken in cells.items():
            self._cells[layer] &= ~taken
        if role.becomes == "entities":
            self._actors += pieces
            for layer, taken in cells.items():
                middles = placed(layer.centres[taken], layer.node.matrix) * self._scale
                self._of_cells += cell_entities(offer.short, layer.cells[taken], middles)
        elif is_shape(role):
            before = len(self.shapes.obstacles)
            flat = [self._outlines.of(one) for one in pieces if one.node.space != "3D"]
            if flat := flat + [layer.polygons(taken) for layer, taken in cells.items()]:
                self._add(offer.short, role, np.concatenate(flat))
            for piece in (one for one in pieces if one.node.space == "3D"):
                self._stand(offer.short, role, piece)
            collides = any(one.why for one in pieces) or offer.evidence == Evidence.MARKED
            self.has_colliders |= collides and len(self.shapes.obstacles) > before

    def _stand(self, word: str, role: Role, piece: Piece) -> None:
        if not len(triangles := self._solids.of(piece)):
            self.empty.add(piece)
        elif role.becomes == "wall":
            self.solid[piece] = np.array([triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))])[:, ::2] * self._scale
        else:
            low, high = (float(end) * self._scale for end in (triangles[..., 1].min(), triangles[..., 1].max()))
            standing = {"floor": round(low, 6), "height": round(high - low, 6)}
            self._add(word, role, footprint(triangles), **standing)

    def _add(self, word: str, role: Role, polygons: Polygons, **standing: float) -> None:
        polygons = shapely.transform(polygons, lambda xy: xy * self._scale)
        # The walls are merged once, when they are all there.
        self.shapes.add(word, role, polygons if role.becomes == "wall" else merged([polygons]), **standing)
