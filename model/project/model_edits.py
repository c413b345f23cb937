"""Edits to a level's models."""

import filecmp
from itertools import count
from pathlib import Path

import numpy as np

from ..declare.errors import InputError, JsonPath
from ..declare.files import read_bytes, write_atomically
from ..declare.tree import replaced
from ..level.navgraphs import GridNavigation, MeshNavigation
from . import node_edits
from .edits import Edit, extended
from .project import Project
from .waypoint_edits import NAVIGATION

MODELS: JsonPath = ("level", "models")


def add_model(project: Project, file: Path) -> Edit:
    """A mesh that is made from the drawn shapes knows nothing of floors, so a grid takes its place."""
    if isinstance(old := project.level.navigation, MeshNavigation) and not old.faces:
        project = replaced(project, NAVIGATION, node_edits.fresh(GridNavigation, project, (), old))
    project, (path,) = extended(project, MODELS, [{"id": file.stem, "file": str(file)}])
    return Edit(project, path)


def with_bounds_round_models(project: Project) -> Project:
    corners = np.concatenate([model.triangles() for model in project.level.models])[..., :2].reshape(-1, 2)
    if not len(corners):
        raise InputError("every node is left out")
    bounds = np.concatenate([np.floor(corners.min(axis=0).round(4)), np.ceil(corners.max(axis=0).round(4))])
    return replaced(project, ("level", "bounds"), bounds.tolist())


def with_models_copied(project: Project, source: Path, folder: Path) -> Project:
    """The models that are kept under `source` are copied to the folder. A different file there is never replaced."""
    for index, model in enumerate(project.level.models):
        file = Path(model.file)
        if file.is_relative_to(source) and not folder.is_relative_to(source) and file.is_file():
            names = (folder / f"{file.stem}{f'_{number}' * (number > 1)}{file.suffix}" for number in count(1))
            copy = next(one for one in names if not one.exists() or (one.is_file() and filecmp.cmp(one, file, False)))
            write_atomically(copy, read_bytes(file))
            project = replaced(project, (*MODELS, index, "file"), str(copy))
    return project
