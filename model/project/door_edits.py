"""Edits to doors: the obstacles and links that a script opens and shuts by name."""

from collections.abc import Collection
from contextlib import suppress

from ..declare.errors import InputError, JsonPath
from ..declare.tree import names_used, replaced
from .project import Project
from .scenario_edits import in_every_scenario

OFF_MESH_LINKS: JsonPath = ("level", "links")
DOOR_LISTS = (("level", "obstacles"), OFF_MESH_LINKS)


def is_door(path: JsonPath) -> bool:
    return path[:-1] in DOOR_LISTS


def scripted_doors(project: Project) -> list[str]:
    return list(dict.fromkeys(name for _, name in names_used(project.simulation, "door")))


def forget_doors(project: Project, names: Collection[str]) -> Project:
    """The script no longer speaks of them, and loses the rows that did nothing else."""
    return in_every_scenario(project, lambda one: _without_doors(one, names))


def _without_doors(project: Project, names: Collection[str]) -> Project:
    script = []
    for cue in project.simulation.script:
        with suppress(InputError):
            script.append(cue.changed(**{key: None for key in ("open", "shut") if getattr(cue, key) in names}))
    return replaced(project, ("simulation", "script"), script)
