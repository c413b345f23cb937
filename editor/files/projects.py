"""Opening and saving projects."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path

from ...model import overwriting
from ...model.declare.errors import InputError
from ...model.declare.files import exists, read_bytes, same_file, write_together
from ...model.declare.folders import state_folder
from ...model.declare.words import first_few, sentence
from ...model.picture.colours import GOOD
from ...model.project import model_edits, storage
from ...model.project.document import Document
from ...model.project.edits import Edit
from ...model.project.linking import read_library
from ...model.project.project import Project
from ...model.project.saving import Saved
from ...model.project.users import users_of
from ...model.recording.blocks import SUFFIX, is_recording
from ...projects import CAMPAIGN, MODELS
from ..commands import building, teaching
from ..commands.tasks import attempt, tell
from ..state.session import Session
from . import recordings
from .exports import export_on_save
from .picking import output_of, pick, pick_target, stem_of

MOST_NAMED = 5
LEVELS_TAB = "Levels"


def after_saving(session: Session, then: Callable[[], object]) -> None:
    has_teaching = bool(session.playback.instructions())
    if not (session.document.modified or session.playback.has_drags or has_teaching):
        then()
        return

    def keep_and_save() -> None:
        if session.playback.has_drags:
            building.keep_drags(session)
        if has_teaching:
            teaching.keep_in_script(session)
        save(session, then)

    answers = [("Save", keep_and_save), ("Don't save", then), ("Cancel", lambda: None)]
    shared = first_few(one.name for one in session.document.shared.edited(session.project))
    words = f"{session.document.name} has changes that are not saved{shared and ', among them to '}{shared}."
    words += " Saving also keeps the movement that you dragged in." * session.playback.has_drags
    words += " What you taught in mid-play is kept in the script." * has_teaching
    session.dialogs.ask("Save your changes?", words, answers)


def new_project(session: Session) -> None:
    after_saving(session, lambda: session.open(Document(Project.empty())))


def open_project(session: Session) -> None:
    after_saving(
        session,
        lambda: pick(
            session,
            "Open a project, a config or a recording",
            [".json", ".bak", SUFFIX],
            lambda path: _open(session, path),
        ),
    )


def open_recent(session: Session, path: Path) -> None:
    after_saving(session, lambda: attempt(session, f"{path.name} was not opened", lambda: _open(session, path)))


def open_recording(session: Session) -> None:
    def use(path: Path) -> None:
        recordings.open_recording(session, path, partial(after_saving, session))

    pick(session, "Open a recording", [SUFFIX], use)


def _open(session: Session, path: Path) -> None:
    if is_recording(path):  # The user has already been asked about unsaved changes.
        recordings.open_recording(session, path, lambda then: then())
        return
    enter(session, next(one for one in session.file_kinds if one.reads(path)).open(path))
    session.preferences.add_recent(path.resolve())


def enter(session: Session, document: Document) -> None:
    session.open(document)
    report_libraries(session)


def report_libraries(session: Session) -> None:
    if faults := [f"{sentence(one.message)}." for one in session.project.library_faults()]:
        words = "\n\n".join([*faults[:MOST_NAMED], "The project is open, and saving it loses nothing. See Problems."])
        session.dialogs.ask("Something is wrong with its libraries", words, [("OK", lambda: None)])


def level_finder(session: Session) -> Callable[[], list[Path]]:
    """Gives a search for the projects that share a library with this one, which any thread may run."""
    files = [one.file for one in session.project.libraries]
    return partial(users_of, files, session.document.path, session.preferences.known_projects())


def open_example(session: Session, path: Path) -> None:
    """It opens without a path, so that saving never changes the shipped file."""
    if path == CAMPAIGN:
        after_saving(session, lambda: attempt(session, "The campaign was not opened", lambda: _open_campaign(session)))
    else:
        after_saving(session, lambda: session.open(Document(storage.load(Project, path))))


def _open_campaign(session: Session) -> None:
    """Its levels find one another on disk, so it is copied to the user's folder. A copy that was edited is kept."""
    files = {one.name: one.read_bytes() for one in CAMPAIGN.parent.glob("*.json")}
    folders = (state_folder() / "examples" / f"campaign_{number}" for number in count(1))
    folder = next(
        one
        for one in folders
        if all(not exists(one / name) or read_bytes(one / name) == data for name, data in files.items())
    )
    with suppress(OSError):  # Writing the files will say what is wrong.
        folder.mkdir(parents=True, exist_ok=True)
    write_together({folder / name: data for name, data in files.items()})
    _open(session, folder / CAMPAIGN.name)
    session.view.show_tab(LEVELS_TAB)
    session.dialogs.say(f"This is your own copy of the campaign, in {folder}")


def reload(session: Session) -> None:
    """The file takes the place of the project as one step, so that undo brings the edits back."""
    if (path := session.document.path) is not None:
        project = session.file_kind.load(path)
        session.apply("Reload", Edit(project, ()))
        session.document.shared.forget_edits(project)
        session.document.mark_saved(path)
        session.dialogs.say(f"Reloaded {path.name}. Undo brings back what you had.", GOOD)


def _write(session: Session, path: Path, then: Callable[[], object]) -> None:
    # An example's model would go with the next upgrade, so a copy of the example gets its own.
    if (own := model_edits.with_models_copied(session.project, MODELS, path.absolute().parent)) is not session.project:
        session.edit("Copy model", own)
    with session.autosave.during_save(session.document, path) as journal:
        saved = session.file_kind.save(session.document, path, level_finder(session), journal)
    session.keep_view()
    session.preferences.add_recent(path)
    session.dialogs.say(_report(path, saved), GOOD)
    try:
        export_on_save(session)
    except InputError as error:
        tell(session, "The project was saved, but not exported", error)
        return
    if not saved.not_mended:
        then()
        return
    causes = [f"{file.name}: {cause}" for file, cause in saved.not_mended.items()]
    more = [f"And {first_few(file.name for file in list(saved.not_mended)[MOST_NAMED:])}."] * (len(causes) > MOST_NAMED)
    lead = f"{_report(path, saved)} These still use the old names, and must be mended by hand:"
    session.dialogs.ask("Not every level was mended", "\n\n".join([lead, *causes[:MOST_NAMED], *more]), [("OK", then)])


def _report(path: Path, saved: Saved) -> str:
    mended = f" The new names were passed on to {first_few(one.name for one in saved.mended)}." * bool(saved.mended)
    if not saved.written:
        return f"{path.name} is saved already.{mended}"
    return (
        f"Saved {path}" if saved.written == [path] else f"Saved {first_few(one.name for one in saved.written)}.{mended}"
    )


def _write_asking(session: Session, path: Path, then: Callable[[], object]) -> None:
    """It asks first if something else has written a library that has been edited here."""

    def write() -> None:
        attempt(session, f"{path.name} was not saved", lambda: _write(session, path, then))

    if not (theirs := session.document.shared.overwritten(session.project)):
        write()
        return

    def take_theirs() -> None:
        for one in theirs:
            if (read := read_library(one.file)).cause:
                raise InputError(read.cause, source=one.file)
            session.take_in(read)
        write()

    answers = [
        ("Overwrite", write),
        ("Take theirs", lambda: attempt(session, "Nothing was saved", take_theirs)),
        ("Cancel", lambda: None),
    ]
    words = f"Something else has written {first_few(one.name for one in theirs)}, which you have edited too."
    words += " Take theirs keeps your edits to the items that they left alone. If you overwrite it, their version"
    session.dialogs.ask("A library has changed", f"{words} becomes a .bak file.", answers)


def save(session: Session, then: Callable[[], object] = lambda: None) -> None:
    if (path := session.document.path) is None:
        save_as(session, then)
        return

    def write() -> None:
        attempt(session, f"{path.name} was not saved", lambda: _write_asking(session, path, then))

    if not session.document.changed_on_disk:
        write()
        return
    answers = [
        ("Save as…", lambda: save_as(session, then)),
        ("Overwrite", write),
        ("Reload", lambda: attempt(session, f"{path.name} was not opened", lambda: reload(session))),
        ("Cancel", lambda: None),
    ]
    did = "has written" if session.document.on_disk else "may have written"
    words = f"Something else {did} {path.name} since you opened or saved it."
    words += f" If you overwrite it, that version becomes {path.name}.bak."
    session.dialogs.ask("The file has changed", words, answers)


def save_as(session: Session, then: Callable[[], object] = lambda: None) -> None:
    def loss(path: Path) -> str | None:
        document = session.document
        if document.path is None or not same_file(document.path, path):
            return output_of(session, overwriting.anything).loss(path)
        return "what something else has written to it" if document.changed_on_disk else None

    title = f"Save the {session.file_kind.noun}"
    pick_target(session, title, f"{stem_of(session)}.json", loss, lambda path: _write_asking(session, path, then))


def quit_editor(session: Session) -> None:
    after_saving(session, session.quit)
