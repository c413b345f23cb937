"""Work that the designer waits for, behind a dialog that can be cancelled."""

from collections.abc import Callable
from concurrent.futures import CancelledError
from typing import Generic, TypeVar

from ...model.declare.errors import InputError
from ...model.picture.colours import DIM
from ...model.picture.marks import shortened
from ...model.world.units import XY
from ...widgets.controls import text
from ...widgets.dialogs import Dialog, answer_row, modal
from ...widgets.view import Element
from ..state.session import Session
from ..state.worker import WAKE, Worker

T = TypeVar("T")
WIDTH = 360


def tell(session: Session, title: str, error: InputError) -> None:
    """Trouble with a file stays on screen until it is read."""
    session.dialogs.ask(title, str(error), [("OK", lambda: None)])


def attempt(session: Session, failure: str, run: Callable[[], object]) -> None:
    try:
        run()
    except InputError as error:
        tell(session, failure, error)


class Progress:
    """Work calls it to say what it is doing, and is stopped there if it has been cancelled."""

    words = "This may take a moment."
    cancelled = False

    def __call__(self, words: str) -> None:
        if self.cancelled:
            raise CancelledError
        self.words = words
        WAKE.set()


class Task(Dialog, Generic[T]):
    """`work` runs on another thread, and `then` on the main one. Cancelling drops the outcome."""

    def __init__(
        self,
        session: Session,
        title: str,
        failure: str,
        work: Callable[[], T],
        then: Callable[[T], object],
        progress: Progress | None = None,
    ) -> None:
        self.session, self.title, self.failure, self.then = session, title, failure, then
        self._progress, self._shown = progress or Progress(), ""
        self._worker = Worker[Callable[[], T], list[T]]("task", lambda job: [job()])
        self._worker.submit(work)

    @property
    def busy(self) -> bool:
        return True

    def collect(self) -> bool:
        try:
            outcome = self._worker.take()
        except Exception as error:
            self.session.dialogs.close()
            if not isinstance(error, InputError):
                raise
            tell(self.session, self.failure, error)
            return True
        if outcome is not None:
            self.session.dialogs.close()
            attempt(self.session, self.failure, lambda: self.then(outcome[0]))
        return outcome is not None or self._shown != self._progress.words

    def cancel(self) -> None:
        self._progress.cancelled = True
        self.session.dialogs.close()

    def element(self, window: XY) -> Element:
        self._shown, buttons = self._progress.words, answer_row([("Cancel", self.cancel)], WIDTH)
        return modal(self, self.title, (WIDTH, 90), window, text(shortened(self._shown, WIDTH), DIM), buttons)
