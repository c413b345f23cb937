"""Opening a game's config into the project."""

from pathlib import Path

from ...model.picture.colours import GOOD
from ...model.project import storage
from ...model.project.edits import Edit
from ...model.project.rules import Config
from ..session import Session
from .exports import SECTIONS
from .picking import pick


def merge_config(session: Session) -> None:
    def use(path: Path) -> None:
        config = storage.load(Config, path)
        session.apply("Open config", Edit(storage.project_with(session.project, config), ()))
        names = [name for section in SECTIONS for name in getattr(config, section)]
        session.say(f"Took {', '.join(names) or 'nothing'} from {path.name}", GOOD)

    pick(session, "Open a config into this project", [".json"], use)
