"""Triangle meshes that a level refers to by their files, as stored and as placed."""

import os
from pathlib import Path
from typing import Annotated

import numpy as np

from ..arrays import Floats, headings
from ..declare.errors import InputError, located
from ..declare.hints import Choice, File, Number, Numbers, Several, Text
from ..declare.spec import Spec
from ..world.units import COORDINATE_LIMIT, METRES, XYZ
from .model_files import read_model, stamp_of
from .stamps import Stamp


class Model(Spec):
    """A `.glb`, `.gltf` or `.obj` file, or a Godot scene, as the level's geometry. It blocks sight from every side."""

    title, since = "Model", 2

    id: Annotated[str, Text("Name")] = "model"
    file: Annotated[str, File("File")]
    up: Annotated[
        str,
        Choice("Up axis", "With y, the file's (x, y, z) is (x, z, y).", words={"y": "y", "z": "z"}, always_saved=True),
    ] = "y"
    scale: Annotated[
        float, Number("Scale", "The metres in one of the file's units.", unit="×", above=0, fixed=True)
    ] = 1.0
    rotation: Annotated[
        float, Number("Rotation", "About the vertical, from +x toward +y.", unit="°", slider=(-180, 180), fixed=True)
    ] = 0.0
    position: Annotated[
        XYZ, Numbers("Position", "Where the file's origin goes.", parts=("x", "y", "z"), each=METRES)
    ] = (0.0, 0.0, 0.0)
    leave_out: Annotated[
        tuple[str, ...],
        Several("Leave out", "Nodes of the file, by name, with all that hangs from them.", each=Text("Node")),
    ] = ()
    include: Annotated[
        tuple[str, ...],
        Several("Include", "Nodes of a Godot scene that count as solid, though they would not.", each=Text("Node")),
    ] = ()

    def stamp(self) -> Stamp:
        """This changes when the file does."""
        return stamp_of(self.file)

    def triangles(self) -> Floats:
        """The corners of each triangle in the level's axes, turning left when seen from its front."""
        with located(source=os.fspath(self.file)):
            corners = read_model(Path(self.file), self.include).without(self.leave_out) * self.scale
            if self.up == "y":
                corners = corners[:, ::-1, [0, 2, 1]]  # Swapping two axes mirrors, so the winding is turned back.
            cos, sin = headings(self.rotation)
            corners = corners @ np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]) + self.position
            if np.abs(corners).max(initial=0) > COORDINATE_LIMIT:
                raise InputError(f"the model reaches past the limit of {COORDINATE_LIMIT:g} m; lower its scale")
        return corners
