"""The File menu: opening, saving, importing and exporting, without ever dropping work unasked."""

from collections.abc import Callable, Sequence
from pathlib import Path

from ..model.debugger.table import PointTable
from ..model.declare.errors import InputError, located
from ..model.declare.files import write_atomically
from ..model.declare.words import counted
from ..model.importers.levels import READERS, import_level
from ..model.neuro.controller import NetworkController
from ..model.neuro.table import table_csv, with_table
from ..model.picture.colours import GOOD
from ..model.picture.composition import Shot
from ..model.picture.png import save_png
from ..model.project import storage
from ..model.project.document import Document
from ..model.project.edits import Edit, with_controller
from ..model.project.node_paths import node_at
from ..model.project.project import Project
from ..widgets.dialogs import Question
from ..widgets.file_picker import FilePicker
from . import commands
from .session import Session


def display_name(session: Session) -> str:
    path = session.document.path
    return path.name if path else session.project.name or "Untitled"


def _stem(session: Session) -> str:
    path = session.document.path
    return path.stem if path else _file_name(session.project.name.lower()) or "untitled"


def _file_name(words: str) -> str:
    return "_".join("".join(one if one.isalnum() or one in "-_" else " " for one in words).split())[:60]


def _attempt(session: Session, failure: str, run: Callable[[], object]) -> None:
    """A file's trouble stays on screen until it is read."""
    try:
        run()
    except InputError as error:
        session.dialog = Question(failure, str(error), [("OK", lambda: None)], session.close_dialog)


def _pick(
    session: Session, title: str, suffixes: Sequence[str], use: Callable[[Path], object], name: str | None = None
) -> None:
    def done(path: Path) -> None:
        session.folder = path.parent
        _attempt(session, f"{path.name} was not {'opened' if name is None else 'written'}", lambda: use(path))

    session.dialog = FilePicker(title, session.folder, suffixes, done, session.close_dialog, name)


def _after_saving(session: Session, then: Callable[[], object]) -> None:
    if not (session.document.modified or session.playback.has_takes):
        then()
        return

    def keep_and_save() -> None:
        if session.playback.has_takes:
            commands.keep_takes(session)
        save(session, then)

    answers = [("Save", keep_and_save), ("Don't save", then), ("Cancel", lambda: None)]
    words = f"{display_name(session)} has changes that are not saved."
    words += " Saving also keeps the movement that you dragged in." * session.playback.has_takes
    session.dialog = Question("Save your changes?", words, answers, session.close_dialog)


def new_project(session: Session) -> None:
    _after_saving(session, lambda: session.open(Document(Project.empty())))


def open_project(session: Session) -> None:
    def use(path: Path) -> None:
        session.open(Document(storage.load(Project, path), path))

    _after_saving(session, lambda: _pick(session, "Open a project", [".json"], use))


def open_example(session: Session, path: Path) -> None:
    """It opens without a path, so that saving never changes the shipped file."""
    _after_saving(session, lambda: session.open(Document(storage.load(Project, path))))


def import_project(session: Session) -> None:
    def use(path: Path) -> None:
        imported = import_level(path)
        session.open(Document(imported.project, unsaved=True))
        session.say(f"Imported a {imported.summary()}", GOOD)

    _after_saving(session, lambda: _pick(session, "Import a Moving AI map", list(READERS), use))


def _write(session: Session, path: Path, then: Callable[[], object]) -> None:
    storage.save(session.as_saved(), path)
    session.document.mark_saved(path)
    session.say(f"Saved {path}", GOOD)
    then()


def save(session: Session, then: Callable[[], object] = lambda: None) -> None:
    if (path := session.document.path) is None:
        save_as(session, then)
    else:
        _attempt(session, f"{path.name} was not saved", lambda: _write(session, path, then))


def save_as(session: Session, then: Callable[[], object] = lambda: None) -> None:
    _pick(session, "Save the project", [".json"], lambda path: _write(session, path, then), f"{_stem(session)}.json")


def _export(session: Session, title: str, name: str, write: Callable[[Path], object]) -> None:
    def use(path: Path) -> None:
        own = session.document.path
        if own is not None and own.resolve() == path.resolve():
            raise InputError("that is the project's own file; choose another name")
        with located(source=str(path)):
            write(path)
        session.say(f"Wrote {path}", GOOD)

    _pick(session, title, [Path(name).suffix], use, name)


def export_config(session: Session) -> None:
    try:
        config = storage.config_of(session.project)
    except InputError as error:
        answers = [("Show me", lambda path=error.path: session.reveal(node_at(path))), ("Close", lambda: None)]
        words = f"In {error.path[1]}: {error.message}."
        session.dialog = Question("Finish it before exporting", words, answers, session.close_dialog)
        return
    _export(session, "Export for the game", f"{_stem(session)}.config.json", lambda path: storage.save(config, path))


def export_picture(session: Session, shot: Shot) -> None:
    name = f"{_file_name(session.query or '') or _stem(session)}.png"
    _export(session, "Save the heatmap", name, lambda path: save_png(shot, path))


def export_table(session: Session, name: str, data: Callable[[], bytes]) -> None:
    _export(
        session, "Save the table", f"{_file_name(name) or 'table'}.csv", lambda path: write_atomically(path, data())
    )


def export_points(session: Session, column: int = 0, descending: bool = False) -> None:
    if session.trace is not None:
        table = PointTable(session.trace)
        export_table(session, f"{session.query} points", lambda: table.to_csv(table.sorted_by(column, descending)))


def export_history(session: Session) -> None:
    history, played = session.history, session.played
    if history is None or played is None or not played.finished:
        raise InputError("there is no history until the agent has a selector and the timeline is complete")
    export_table(session, f"{history.agent} targets", history.to_csv)


def import_examples(session: Session) -> None:
    name = str(session.controller)

    def use(path: Path) -> None:
        controller = session.project.controllers[name]
        loaded = with_table(controller if isinstance(controller, NetworkController) else None, path)
        session.apply("Load examples", Edit(with_controller(session.project, name, loaded, {}), session.selection))
        session.say(f"Loaded {counted(len(loaded.examples), 'example')} from {path.name}", GOOD)

    _pick(session, "Load examples", [".csv", ".tsv", ".txt"], use)


def export_examples(session: Session) -> None:
    if isinstance(controller := session.project.controllers.get(session.controller or ""), NetworkController):
        export_table(session, f"{session.controller} examples", lambda: table_csv(controller))


def quit_editor(session: Session) -> None:
    _after_saving(session, lambda: setattr(session, "quitting", True))
