"""Bringing in another tool's level, or a picture to trace."""

from collections.abc import Callable, Collection
from pathlib import Path

from ...model.declare.errors import InputError
from ...model.declare.words import counted
from ...model.importers.levels import SUFFIXES, import_level, summary
from ...model.importers.losses import Keeps, Loss
from ...model.importers.merging import Merged, project_from, reimported
from ...model.importers.parsed_level import ParsedLevel
from ...model.level.model_files import MODEL_SUFFIXES
from ...model.picture import backdrop
from ...model.picture.colours import GOOD, WARNING
from ...model.project.document import Document
from ...model.project.editor_state import ImportChoices
from ...model.project.edits import Edit
from ..commands import scenarios
from ..commands.tasks import Progress, Task
from ..state.session import Session
from .import_dialog import ImportDialog
from .keep_dialog import merge_asking
from .picking import pick
from .projects import after_saving


def import_project(session: Session) -> None:
    pick(session, "Import a level", SUFFIXES, lambda path: _preview(session, path))


def _preview(session: Session, path: Path) -> None:
    source = session.project.editor.source
    is_again = source is not None and source.is_at(path)

    def as_new(parsed: ParsedLevel, chosen: ImportChoices) -> None:
        def start() -> None:
            session.open(Document(project_from(parsed, path, chosen), unsaved=True))
            session.dialogs.say(f"Imported a {summary(parsed)}", GOOD)

        after_saving(session, start)

    uses = {"New project": as_new, "Into this project": lambda parsed, chosen: _merge(session, parsed, path, chosen)}
    choices = source.choices if source and is_again else ImportChoices.parse({})

    def ask_navmesh(use: Callable[[Path], object]) -> None:
        pick(session, f"Choose the navmesh of {path.name}", MODEL_SUFFIXES, use, lambda: session.dialogs.open(dialog))

    ordered = dict(reversed(uses.items())) if is_again else uses
    dialog = ImportDialog(path, choices, ordered, session.dialogs.close, ask_navmesh, is_again)
    session.dialogs.open(dialog)


def _merge(session: Session, parsed: ParsedLevel, path: Path, choices: ImportChoices) -> None:
    def use(merged: Merged, kept: Collection[Loss]) -> None:
        session.apply("Import level", Edit(merged.project, ()))
        words = f"Imported a {summary(parsed)}." + f" Kept {counted(len(kept), 'change')} of yours." * bool(kept)
        session.dialogs.say(" ".join([words, *merged.warnings]), WARNING if merged.warnings else GOOD)

    def merge(keeps: Keeps) -> Merged:
        return reimported(session.project, parsed, path, choices, keeps)

    # The file's entities are those of the main scenario.
    scenarios.switch(session, None, lambda: merge_asking(session, path.name, merge, use))


def import_again(session: Session) -> None:
    """The last choices are used again, and the dialog opens only if they no longer work."""
    if (source := session.project.editor.source) is None:
        return
    path, progress = Path(source.file), Progress()

    def read() -> ParsedLevel | None:
        try:
            return import_level(path, source.choices, progress)
        except InputError:
            return None

    def use(parsed: ParsedLevel | None) -> None:
        if parsed is None or parsed.question is not None:
            _preview(session, path)
        else:
            _merge(session, parsed, path, source.choices)

    session.dialogs.open(Task(session, f"Reading {path.name}…", f"{path.name} was not imported", read, use, progress))


def choose_backdrop(session: Session) -> None:
    def use(path: Path) -> None:
        (across, down), (xmin, ymin, xmax, ymax) = backdrop.picture_in(path).size, session.project.level.bounds
        fitted = {"corner": (xmin, ymin), "width": round(min(xmax - xmin, (ymax - ymin) * across / down), 6)}
        old = session.project.editor.backdrop
        session.change(
            "Choose backdrop", ("editor", "backdrop"), (old.fields() if old else fitted) | {"file": str(path)}
        )
        session.clear_selection()

    pick(session, "Choose a picture to trace", backdrop.SUFFIXES, use)
