"""Putting a game's config, or a table of examples, into a project."""

from ..declare.errors import quoted
from ..declare.words import counted
from ..neuro.controller import NetworkController
from ..project.edits import NAMED
from ..project.project import Project
from ..rules.rules import Config
from .losses import Keeps, Loss, differences


def merged_config(project: Project, config: Config, keeps: Keeps) -> Project:
    sections = {}
    for section, noun in NAMED.items():
        items = sections[section] = dict(getattr(project, str(section)))
        for name, incoming in getattr(config, str(section)).items():
            own = items.get(name)
            if own is None or (
                own != incoming and not keeps(Loss(f"the {noun} {quoted(name)}", differences(own, incoming)))
            ):
                items[name] = incoming
    return project.changed(**sections)


def merged_examples(own: NetworkController | None, loaded: NetworkController, keeps: Keeps) -> NetworkController:
    """The controller after a table is loaded. `loaded` has the table's examples in place of its own."""
    if own is None or not own.examples:
        return loaded
    if (own.inputs, own.actions) != (loaded.inputs, loaded.actions):
        change = "the table has other inputs or actions, so it can only take the place of its examples and weights"
        return own if keeps(Loss("the controller", change)) else loaded
    in_table = {(one.inputs, one.action) for one in loaded.examples}
    extra = [one for one in own.examples if (one.inputs, one.action) not in in_table]
    change = "the table has no row with the same inputs and action"
    if not (extra and keeps(Loss(counted(len(extra), "example"), change, is_certain=False))):
        return loaded
    overruled = {one.inputs for one in extra}
    return loaded.changed(examples=[*(one for one in loaded.examples if one.inputs not in overruled), *extra])
