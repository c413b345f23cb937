"""Entities as a designer places them, with what moves them in a simulation."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import Field

from ..declare.errors import InputError
from ..declare.hints import Choice, Number, Part, Several
from ..declare.spec import Spec
from ..rules.behaviour import Agent, Behaviour
from ..world.entities import Entity
from ..world.units import Coordinate


class Route(Spec):
    """Straight lines from the entity's position through the points. It faces the way that it moves."""

    title = "Route"

    points: tuple[Annotated[tuple[Coordinate, ...], Field(min_length=2, max_length=3)], ...]
    speed: Annotated[float, Number("Speed", unit="m/s", least=0, slider=(0, 10), fixed=True, always_saved=True)] = 2.0
    loop: Annotated[
        str,
        Choice(
            "At the end", words={"once": "stop", "cycle": "go round again", "bounce": "turn back"}, always_saved=True
        ),
    ] = "once"
    times: Annotated[
        tuple[float, ...],
        Several(
            "Times", "When it reaches each point, in place of the speed.", each=Number("Time", above=0, fixed=True)
        ),
    ] = ()

    def version(self) -> int:
        return 2 if 3 in map(len, self.points) else 1

    def check(self) -> None:
        if self.times and (len(self.times) != len(self.points) or list(self.times) != sorted(set(self.times))):
            raise InputError("expected a time for each point, each later than the last", ("times",))


class PlacedEntity(Entity):
    """Someone or something that stands in the level."""

    route: Annotated[Route | None, Part("Route", of=Route)] = None
    agent: Annotated[Agent | None, Part("Agent", of=Agent)] = None

    def behaviour_among(self, behaviours: Mapping[str, Behaviour]) -> Behaviour | None:
        if (agent := self.agent) is None:
            return None
        shared = behaviours.get(agent.behaviour or "")
        return agent.over(shared) if shared or agent.behaviour is None else None
