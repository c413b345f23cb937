"""The verdicts on the expectations, checked again in the background after every edit."""

from collections.abc import Sequence

from ....model.project.project import Project
from ....model.tuning.checking import check
from ....model.tuning.verdicts import Verdict
from ...state.session import Session
from ...state.worker import ByIdentity, Worker


class Checker:
    def __init__(self, session: Session) -> None:
        self.session, self.worker = session, Worker("check", self._check)
        self._checked: tuple[object, Sequence[Verdict]] = (None, ())

    @property
    def verdicts(self) -> Sequence[Verdict]:
        """They may be an edit or two behind."""
        document, verdicts = self._checked
        return verdicts if document is self.session.document and self.session.project.expectations else ()

    def verdict_on(self, index: int) -> Verdict | None:
        expectations = self.session.project.expectations
        found = self.verdicts[index] if len(self.verdicts) == len(expectations) else None
        return found if found and found.expectation.kind == expectations[index].kind else None

    def _check(self, job: tuple[object, Project]) -> tuple[object, Sequence[Verdict]]:
        document, project = job
        return document, check(project, self.session.baker.world(project.level)) if project.expectations else ()

    def collect(self) -> bool:
        """A check waits for the end of a drag, and for the canvas, which both want the processor."""
        session, checked = self.session, self.worker.take()
        self._checked, job = checked or self._checked, (session.document, session.project)
        if (
            session.results.is_current
            and not session.document.is_mid_edit
            and (job[1].expectations or self._checked[1])
        ):
            self.worker.ask((session.document, ByIdentity(session.project), session.watch.changes), job)
        return checked is not None
