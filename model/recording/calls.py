"""A question that a world was asked, with its answer, and the world that notes them all."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ..arrays import Floats
from ..query.points import Points
from ..query.situation import Situation
from ..world.contract import Cover, CoverRequest, Landing, Paths, World
from ..world.entities import Entity


class Form(NamedTuple):
    """How a question is written down."""

    arguments: tuple[str, ...]  # Each is "from", "points", or "with" for one that is no position.
    parts: tuple[str, ...]  # These are the kinds of piece that its answer is made of.
    whole: Callable[..., Any] = lambda part: part

    def split(self, arguments: Sequence[Any]) -> tuple[list[Any], Floats | None, Floats | None]:
        """What a question is asked with, from where, and about which points."""
        given, start, points = [], None, None
        for role, argument in zip(self.arguments, arguments, strict=True):
            if role == "points":
                points = argument
            elif role == "from":
                start = argument.reshape(-1, 3)
            else:
                given += argument if type(argument) is CoverRequest else [argument]
        return given, start, points

    def parts_of(self, answer: Any) -> Sequence[Any]:
        return answer if len(self.parts) > 1 else (answer,)


_LANDING = ("positions", "wholes")
FORMS = {
    "ground": Form(("points",), ("numbers",)),
    "sees": Form(("from", "points"), ("truths",)),
    "project": Form(("points", "with"), _LANDING, Landing),
    "project_on_island": Form(("points", "with", "from"), _LANDING, Landing),
    "walk_ends": Form(("points",), _LANDING, Landing),
    "path_lengths": Form(("from", "points"), ("numbers",)),
    "path_costs": Form(("from", "points"), ("numbers",)),
    "paths": Form(("from", "points"), ("positions", "wholes", "numbers", "wholes"), Paths),
    "clearance": Form(("points", "with"), ("numbers",)),
    "in_area": Form(("points", "with"), ("truths",)),
    "reachable": Form(("from", "with", "with"), ("positions", "numbers"), lambda at, apart: (at, float(apart[0]))),
    "cover": Form(("from", "with"), ("positions", "directions", "wholes", "obstacles"), Cover),
    "tagged_obstacles": Form(("with",), ("positions", "obstacles"), lambda *parts: parts),
    "chokepoints": Form((), ("positions",)),
}

# This is a question's name, its arguments and its answer.
Call = tuple[str, Sequence[Any], Any]


class Tape(NamedTuple):
    calls: list[Call]
    recalled: list[Points]  # Another decision had already asked where these entities stand.


class Relay(World):
    """A world that answers every question through one method."""

    def ask(self, question: str, *arguments: Any) -> Any:
        raise NotImplementedError

    def __init_subclass__(cls) -> None:
        for question in FORMS.keys() - vars(cls).keys():
            setattr(cls, question, _asking(question))


def _asking(question: str) -> Callable[..., Any]:
    return lambda relay, *arguments: relay.ask(question, *arguments)


class TapedWorld(Relay):
    """It lies over estimates too, so a replay gets their answers without their thousands of rays."""

    def __init__(self, world: World, calls: list[Call]) -> None:
        self.world, self.calls, self.axes = world, calls, world.axes

    def ask(self, question: str, *arguments: Any) -> Any:
        answer = getattr(self.world, question)(*arguments)
        self.calls.append((question, arguments, answer))
        return answer

    def ground(self, points: Floats) -> Floats:
        heights = self.world.ground(points)
        self.calls.append(("ground", (points.copy(),), heights))  # `on_ground` goes on to change them.
        return heights

    def answers(self, name: str) -> bool:
        return self.world.answers(name)

    def for_agent(self, agent: Entity | None) -> World:
        return TapedWorld(self.world.for_agent(agent), self.calls)


def taped(situation: Situation, tape: Tape) -> Situation:
    """The situation with all that a decision reads of the world going onto the tape."""
    return situation.with_roles(world=TapedWorld(situation.world, tape.calls), cache=None, recalled=tape.recalled)


def untaped(world: World) -> World:
    return world.world if isinstance(world, TapedWorld) else world


def taped_like(model: World, world: World) -> World:
    """The world, on the same tape as the model if that has one."""
    return TapedWorld(world, model.calls) if isinstance(model, TapedWorld) else world
