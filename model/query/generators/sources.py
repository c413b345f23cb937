"""Generators that take their points from entities, other generators or other queries."""

from dataclasses import replace
from typing import Annotated

import numpy as np

from ...arrays import EPSILON, Floats, lengths
from ...declare.errors import check_limit, located
from ...declare.hints import Name, Part, Several
from ...declare.words import amount
from ...world.contract import POINT_LIMIT
from ..guides import Guide, Handle, Stroke, arc, circle
from ..points import Points
from ..situation import Situation, quantified
from .base import GENERATORS, Around, Generator, Radius


class Listed(Generator):
    """A generator of a few given points, each ringed on the canvas."""

    def guides(self, situation: Situation) -> list[Guide]:
        return [Stroke(arc(xy, 1.0)) for xy in self.generate(situation).xy[:32]]


@GENERATORS.add("entities", "Context members")
class Members(Listed):
    """The members of a context. Each point carries its entity."""

    context: Annotated[str, Name("Members of", of="context", start="target")]

    def generate(self, situation: Situation) -> Points:
        return situation.members(self.context)

    def describe(self) -> str:
        return f"The members of {self.context}"


@GENERATORS.add("current", "Current position")
class Current(Listed):
    """The one spot where the agent stands, so that staying put can be an option."""

    reads_agent = True

    def generate(self, situation: Situation) -> Points:
        return Points.at(situation.members("self").positions)

    def describe(self) -> str:
        return "Where the agent stands now"


@GENERATORS.add("query", "Results of a query")
class Results(Listed):
    """The points that another query picks for the same agent, target and seed, with its default parameters."""

    query: Annotated[str, Name("Query", of="query", start="another query")]

    def generate(self, situation: Situation) -> Points:
        return situation.picks(self.query)

    def describe(self) -> str:
        return f"The picks of {self.query}"


class Nearby(Around):
    """A generator that keeps what lies within a radius of any member."""

    radius: Radius

    def near(self, points: Points, situation: Situation) -> Points:
        near = np.zeros(len(points), np.bool_)
        for centre in situation.members(self.context).xy:
            near |= lengths(points.xy - centre) <= self.radius + EPSILON
        return points.take(near)

    def guides_at(self, centre: Floats) -> list[Guide]:
        return circle(("radius",), centre, self.radius)

    def where(self) -> str:
        return f"within {amount(self.radius, 'm')} of {quantified('any', self.context)}"


@GENERATORS.add("tagged_entities", "Entities by tag")
class TaggedEntities(Nearby):
    """The entities that have a tag and are within the radius of a member. Each point carries its entity."""

    tag: Annotated[str, Name("Tag", of="tag", start="cover")]

    def generate(self, situation: Situation) -> Points:
        tagged = [entity for entity in situation.entities if self.tag in entity.tags]
        return self.near(situation.standing(tagged), situation)

    def describe(self) -> str:
        return f"Entities tagged {self.tag} {self.where()}"


@GENERATORS.add("merge", "Several generators")
class Merge(Generator):
    """The points of several generators, one after another, tested and ranked together."""

    generators: Annotated[
        tuple[Generator, ...],
        Several("Generators", each=Part("Generator", of=GENERATORS), start=({"type": "current"},)),
    ]

    def questions(self) -> tuple[str, ...]:
        return tuple(name for generator in self.generators for name in generator.questions())

    def generate(self, situation: Situation) -> Points:
        batches = []
        for index, generator in enumerate(self.generators):
            with located("generators", index):
                batches.append(generator.generate(situation))
            check_limit(sum(map(len, batches)), POINT_LIMIT, "points")
        return Points.joined(batches)

    def describe(self) -> str:
        return " + ".join(generator.title for generator in self.generators) or "Nothing yet"

    def guides(self, situation: Situation) -> list[Guide]:
        return [
            replace(guide, path=("generators", index, *guide.path)) if isinstance(guide, Handle) else guide
            for index, generator in enumerate(self.generators)
            for guide in generator.guides(situation)
        ]
