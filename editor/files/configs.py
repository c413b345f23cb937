"""Opening a game's config into the project."""

from collections.abc import Collection
from pathlib import Path

from ...model.declare.words import counted
from ...model.importers.losses import Loss
from ...model.importers.merging_rules import merged_config
from ...model.picture.colours import GOOD
from ...model.project import storage
from ...model.project.edits import NAMED, Edit
from ...model.project.project import Project
from ...model.rules.rules import Config
from ..state.session import Session
from .keep_dialog import merge_asking
from .picking import pick


def merge_config(session: Session) -> None:
    pick(session, "Open a config into this project", [".json"], lambda path: _merge(session, path))


def _merge(session: Session, path: Path) -> None:
    config = storage.load(Config, path)

    def use(merged: Project, kept: Collection[Loss]) -> None:
        taken = [
            name
            for section in map(str, NAMED)
            for name, item in getattr(merged, section).items()
            if item is not getattr(session.project, section).get(name)
        ]
        session.apply("Open config", Edit(merged, ()))
        words = f"Took {', '.join(taken) or 'nothing'} from {path.name}."
        session.dialogs.say(words + f" Kept {counted(len(kept), 'thing')} of yours." * bool(kept), GOOD)

    merge_asking(session, path.name, lambda keeps: merged_config(session.project, config, keeps), use)
