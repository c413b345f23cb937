"""Spreading over frames a node that asks for an estimate, which may take thousands of calls of the game's world."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from ..query.situation import Situation
from ..recording.calls import taped_like
from ..steps import Pieces, Steps
from ..world.estimates.asking import Asker
from ..world.partial import ESTIMATES, PartialWorld

T = TypeVar("T")


class _Unanswered(BaseException):
    """This is no Exception, so that it passes through the handlers around a plugin in a merge."""

    def __init__(self, steps: Steps[Any]) -> None:
        self.steps = steps


def with_pauses(work: Callable[[Situation], T], situation: Situation, world: PartialWorld, pieces: Pieces) -> Steps[T]:
    """A node cannot pause, so it is stopped at each long question, and run again once that is answered in steps."""
    asker, answers = Asker(world, pieces), []
    long: dict[str, Callable[..., Steps[Any]]] = {"sees": Asker.sees} | {one: ESTIMATES[one] for one in world.estimated}

    def ask(name: str, known: list[Any], *question: Any) -> Any:
        if known:
            return known.pop(0)
        raise _Unanswered(long[name](asker, *question))

    while True:
        patient, known = PartialWorld(world, world.supplied), list(answers)
        for name in long:
            setattr(patient, name, partial(ask, name, known))
        try:
            return work(situation.asking(taped_like(situation.world, patient)))
        except _Unanswered as stop:
            steps = stop.steps
        answers.append((yield from steps))
