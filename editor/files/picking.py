"""Asking which file."""

from collections.abc import Callable, Sequence
from pathlib import Path

from ...model.declare.errors import located
from ...model.overwriting import Kind, Output
from ...model.picture.colours import GOOD
from ...widgets.file_picker import FilePicker
from ..session import Session
from ..tasks import attempt


def stem_of(session: Session) -> str:
    path = session.document.path
    return path.stem if path else file_name(session.project.name.lower()) or "untitled"


def file_name(words: str) -> str:
    return "_".join("".join(one if one.isalnum() or one in "-_" else " " for one in words).split())[:60]


def pick(session: Session, title: str, suffixes: Sequence[str], use: Callable[[Path], object]) -> None:
    """Asks for a file to open."""
    session.dialog = FilePicker(title, session.folder, suffixes, _using(session, use, "opened"), session.close_dialog)


def pick_target(
    session: Session, title: str, name: str, loss: Callable[[Path], str | None], use: Callable[[Path], object]
) -> None:
    """Asks for a file to write."""
    done = _using(session, use, "written")
    session.dialog = FilePicker(title, session.folder, [Path(name).suffix], done, session.close_dialog, name, loss)


def pick_output(session: Session, title: str, name: str, kind: Kind, write: Callable[[Path], object]) -> None:
    def use(path: Path) -> None:
        with located(source=str(path)):
            write(path)
        session.say(f"Wrote {path}", GOOD)

    pick_target(session, title, name, output_of(session, kind).loss, use)


def output_of(session: Session, kind: Kind) -> Output:
    return Output(kind, session.document.path, session.project)


def _using(session: Session, use: Callable[[Path], object], verb: str) -> Callable[[Path], None]:
    def done(path: Path) -> None:
        session.folder = path.parent
        attempt(session, f"{path.name} was not {verb}", lambda: use(path))

    return done
