"""Asking which file."""

from collections.abc import Callable, Sequence
from pathlib import Path

from ...model.declare.errors import located
from ...model.overwriting import Kind, Output
from ...model.picture.colours import GOOD
from ...widgets.file_picker import FilePicker
from ..commands.tasks import attempt
from ..state.session import Session


def stem_of(session: Session) -> str:
    path = session.document.path
    return path.stem if path else file_name(session.project.name.lower()) or "untitled"


def file_name(words: str) -> str:
    return "_".join("".join(one if one.isalnum() or one in "-_" else " " for one in words).split())[:60]


def pick(
    session: Session,
    title: str,
    suffixes: Sequence[str],
    use: Callable[[Path], object],
    back: Callable[[], None] | None = None,
) -> None:
    """Ask for a file to open. `back` returns to the dialog that asked."""
    done, close = _using(session, use, "opened"), back or session.dialogs.close
    session.dialogs.open(FilePicker(title, session.preferences.folder, suffixes, done, close))


def pick_target(
    session: Session, title: str, name: str, loss: Callable[[Path], str | None], use: Callable[[Path], object]
) -> None:
    """Ask for a file to write."""
    done = _using(session, use, "written")
    session.dialogs.open(
        FilePicker(title, session.preferences.folder, [Path(name).suffix], done, session.dialogs.close, name, loss)
    )


def pick_output(session: Session, title: str, name: str, kind: Kind, write: Callable[[Path], object]) -> None:
    def use(path: Path) -> None:
        with located(source=str(path)):
            write(path)
        session.dialogs.say(f"Wrote {path}", GOOD)

    pick_target(session, title, name, output_of(session, kind).loss, use)


def output_of(session: Session, kind: Kind) -> Output:
    return Output(kind, session.document.path, session.project)


def _using(session: Session, use: Callable[[Path], object], verb: str) -> Callable[[Path], None]:
    def done(path: Path) -> None:
        session.preferences.set_folder(path.parent)
        attempt(session, f"{path.name} was not {verb}", lambda: use(path))

    return done
