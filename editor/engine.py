"""The flow from the document to pixels: evaluate on one thread, paint on another."""

import threading
from collections.abc import Hashable

from ..model.debugger.evaluation import Evaluation, Evaluator, Request, warm_up
from ..model.picture.composition import Picture, Shot, compose
from ..widgets.texture import Pixels, Texture, texture_pixels
from .session import Session
from .worker import Worker


class Engine:
    def __init__(self, session: Session, wake: threading.Event) -> None:
        self.session = session
        self.picture: Picture | None = None
        self.texture = Texture()
        self.starting: tuple[str, float] | None = ("the kernels", 0.0)  # what is being prepared, and the share done
        self._evaluator = Evaluator()
        self._warm = False
        self._evaluating = Worker("evaluate", self._evaluate, wake)
        self._painting = Worker("paint", _paint, wake)
        self._asked: Hashable = None
        self._shot: Hashable = None

    @property
    def busy(self) -> bool:
        return self._evaluating.busy or self._painting.busy

    def _evaluate(self, job: tuple[object, Request]) -> tuple[object, Evaluation]:
        if not self._warm:
            self._warm = True
            warm_up(lambda step, done: setattr(self, "starting", (step, done)))
        return job[0], self._evaluator(job[1])

    def collect(self) -> bool:
        """Take in what the workers have finished, and say whether there was anything."""
        evaluated, painted = self._evaluating.take(), self._painting.take()
        if evaluated is not None and evaluated[0] is self.session.document:
            self.session.evaluation = evaluated[1]
        if painted is not None:
            self.picture, self.starting = painted[0], None
            self.texture.put(painted[1])
        return evaluated is not None or painted is not None

    def request(self) -> None:
        """Ask for whatever is out of date."""
        session = self.session
        request = Request(session.project, session.query, session.option, session.focus[4:], session.pin)
        asked = (session.document, Same(request.project), request.query, request.option, request.node, request.pin)
        if asked != self._asked:
            self._asked = asked
            self._evaluating.submit((session.document, request))
        if session.evaluation is not None:
            shot = self.shot(session.evaluation)
            key = (shot.evaluation, shot.camera, shot.stage, session.frozen, shot.navgraph, shot.names)
            if key != self._shot:
                self._shot = key
                self._painting.submit(shot)

    def shot(self, evaluation: Evaluation) -> Shot:
        session = self.session
        frozen = session.frozen and session.frozen.trace
        stage = session.peek or session.stage
        return Shot(evaluation, session.camera, stage, frozen, session.show_navgraph, session.show_names)


def _paint(shot: Shot) -> tuple[Picture, Pixels]:
    picture = compose(shot)
    return picture, texture_pixels(picture.image)


class Same:
    """Equal only to another that holds the very same object, which is all that an immutable project needs."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Same) and self.value is other.value

    def __hash__(self) -> int:
        return id(self.value)
