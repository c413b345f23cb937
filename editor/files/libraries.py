"""Including libraries, moving items to and from them, and going to another level that shares them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from ...model import overwriting
from ...model.declare.errors import quoted
from ...model.declare.words import first_few
from ...model.picture.colours import GOOD
from ...model.project import library_edits, storage
from ...model.project.document import Document
from ...model.project.edits import Edit
from ...model.project.libraries import Included, Key
from ...model.project.linking import home_of, identity, split, with_libraries
from ...model.project.node_paths import owner_of
from ...model.project.project import Project
from ...model.rules.rules import NAMED
from ...widgets.menus import Entry
from ..commands.tasks import attempt
from ..state.session import Session
from . import projects
from .picking import output_of, pick, pick_target

# It is given the project that now includes a library, and that library's file.
Then = Callable[[Project, str], object]


def selected_item(session: Session) -> Key | None:
    """A node stands for its query or selector."""
    path = owner_of(session.selection.path) or session.selection.path[:2]
    return (str(path[0]), str(path[1])) if len(path) == 2 and path[0] in NAMED else None


def ways_to_add(session: Session, then: Then | None = None) -> list[Entry]:
    def included(project: Project, file: str) -> None:
        session.edit("Include library", project)
        projects.report_libraries(session)

    def using(include: Callable[[Project, Path], Project]) -> Callable[[Path], object]:
        return lambda path: (then or included)(include(session.project, path), identity(path))

    loss = output_of(session, overwriting.anything).loss
    new = partial(pick_target, session, "A new library", "library.json", loss, using(library_edits.with_new_library))
    old = partial(pick, session, "Include a library", [".json"], using(library_edits.with_include))
    return [
        Entry("New library…", new, help="Its file is written when you save."),
        Entry("Include a library…", old, help="Items of this project that equal the library's give way to them."),
    ]


def entries_of(session: Session, library: Included) -> list[Entry]:
    def leave() -> None:
        session.edit("Stop including", library_edits.without_include(session.project, library.file))

    def replace(project: Project, file: str) -> None:
        session.edit(
            "Change library", library_edits.without_include(project, library.file) if file != library.file else project
        )

    entries = [
        Entry("Show the levels that use it", partial(session.view.show_tab, projects.LEVELS_TAB), help=library.file)
    ]
    if library.file in map(identity, session.project.include):
        entries += [Entry("Choose its file again…", ways_to_add(session, replace)[1].run)] * bool(library.cause)
        entries.append(Entry("Stop including it", leave, help="Its file stays as it is."))
    return entries


def can_move(session: Session) -> bool:
    return (key := selected_item(session)) is not None and home_of(session.project, key) is None


def can_copy(session: Session) -> bool:
    return (key := selected_item(session)) is not None and home_of(session.project, key) is not None


def move_to_library(session: Session) -> None:
    """With just one library it is one click."""
    if (key := selected_item(session)) is None:
        return

    def move(project: Project, file: str) -> None:
        moved = project if home_of(project, key) else library_edits.moved_to_library(project, key, file)
        names = [one[1] for one in moved.items() if home_of(moved, one) and not home_of(project, one) and one != key]
        session.edit("Move to a library", moved)
        along = f", with {first_few(names)}" * bool(names)
        session.dialogs.say(f"{key[1]} is now in {Path(file).name}{along}. Saving writes it there.", GOOD)

    usable = [one for one in session.project.libraries if not one.cause]
    if len(usable) == 1:
        move(session.project, usable[0].file)
    else:
        present = [Entry(one.name, partial(move, session.project, one.file), help=one.file) for one in usable]
        session.dialogs.menu([*present, *ways_to_add(session, move)])


def make_local_copy(session: Session) -> None:
    if (key := selected_item(session)) is None:
        return
    before, edit = split(session.project).own.items(), library_edits.with_local_copy(session.project, key)
    session.apply("Make a local copy", edit)
    copies = first_few(
        name for _, name in split(edit.project).own.items().keys() - before.keys() if name != edit.selection[1]
    )
    words = f"This level now has its own {quoted(edit.selection[1])}{copies and ', with '}{copies}."
    session.dialogs.say(words + " The library's own items still use the original." * (edit.selection != key), GOOD)


def open_level(session: Session, path: Path, then: Callable[[], object] = lambda: None) -> None:
    """Edits that are only to libraries that it shares come along unsaved, so nothing need be asked."""
    query, workspace, tab = session.shown.query, session.view.workspace, session.view.tab

    def enter(document: Document, edited: list[Included]) -> None:
        projects.enter(session, document)
        session.preferences.add_recent(path)
        if edited:
            session.apply("Library edits from another level", Edit(with_libraries(session.project, edited), ()))
        session.show_workspace(workspace)
        session.view.show_tab(tab)
        if query is not None and query in session.project.queries:
            session.show_query(query)
        then()

    def go() -> None:
        here, there = session.document, Document.of_file(path)
        edited, theirs = here.shared.edited(here.project), there.shared.on_disk
        is_carried = all(one.file in theirs for one in edited) and not here.shared.overwritten(here.project)
        if is_carried and _has_only_library_edits(session):
            enter(there, edited)
        else:
            projects.after_saving(session, lambda: attempt(session, failure, lambda: enter(Document.of_file(path), [])))

    attempt(session, failure := f"{path.name} was not opened", go)


def _has_only_library_edits(session: Session) -> bool:
    document, playback = session.document, session.playback
    if playback.has_drags or playback.instructions() or document.shared.renames_to_pass_on(document.project):
        return False
    return document.saved is not None and storage.own_part(document.saved) == storage.own_part(document.project)
