"""Tests that compare directions."""

import itertools
from collections.abc import Iterator, Mapping
from typing import Annotated

import numpy as np

from ...arrays import Floats, cosines, headings
from ...declare.hints import Flag, Name, Number, Part
from ...declare.spec import Family, Spec
from ...declare.words import amount
from ..guides import Evidence, Guide, Stroke
from ..points import Points
from ..situation import Situation
from .base import TESTS, PointTest, RelativeTest
from .space import Dimensions

Cast = Mapping[str, Points]
ContextName = Annotated[str, Name("Context", of="context", start="target")]


class Direction(Spec):
    def arrow(self, cast: Cast, points: Points) -> tuple[Floats, Floats]:
        """Its start and its vector, one or one for each point, given one member for each context."""
        raise NotImplementedError


DIRECTIONS: Family[Direction] = Family("direction")


def _level(degrees: Floats) -> Floats:
    return np.column_stack([3 * headings(degrees), np.zeros(len(degrees))])  # The arrow is made long enough to be seen.


@DIRECTIONS.add("facing", "The way a context faces")
class Faces(Direction):
    """The way a member faces."""

    context: ContextName

    def arrow(self, cast: Cast, points: Points) -> tuple[Floats, Floats]:
        return cast[self.context].positions, _level(cast[self.context].facings())

    def __str__(self) -> str:
        return f"the facing of {self.context}"


@DIRECTIONS.add("to_point", "From a context to the point")
class ToPoint(Direction):
    """From a member to the point."""

    context: ContextName

    def arrow(self, cast: Cast, points: Points) -> tuple[Floats, Floats]:
        return cast[self.context].positions, points.positions - cast[self.context].positions

    def __str__(self) -> str:
        return f"{self.context} → point"


@DIRECTIONS.add("from_point", "From the point to a context")
class FromPoint(Direction):
    """From the point to a member."""

    context: ContextName

    def arrow(self, cast: Cast, points: Points) -> tuple[Floats, Floats]:
        return points.positions, cast[self.context].positions - points.positions

    def __str__(self) -> str:
        return f"point → {self.context}"


@DIRECTIONS.add("between", "From one context to another")
class Between(Direction):
    """From a member of one context to a member of another."""

    from_: Annotated[str, Name("From", of="context", start="self")]
    to: Annotated[str, Name("To", of="context", start="target")]

    def arrow(self, cast: Cast, points: Points) -> tuple[Floats, Floats]:
        return cast[self.from_].positions, cast[self.to].positions - cast[self.from_].positions

    def __str__(self) -> str:
        return f"{self.from_} → {self.to}"


@DIRECTIONS.add("point_facing", "The way the tested entity faces")
class PointFaces(Direction):
    """The way the entity at the point faces; +x for a point without one."""

    def arrow(self, cast: Cast, points: Points) -> tuple[Floats, Floats]:
        return points.positions, _level(points.facings())

    def __str__(self) -> str:
        return "its own facing"


@DIRECTIONS.add("compass", "A fixed direction")
class Compass(Direction):
    """A fixed direction in the level."""

    angle: Annotated[float, Number("Angle", "From +x toward +y.", unit="°", slider=(-180, 180), start=0)]

    def arrow(self, cast: Cast, points: Points) -> tuple[Floats, Floats]:
        return points.positions, _level(np.array([self.angle]))

    def __str__(self) -> str:
        return amount(self.angle, "°")


@TESTS.add("facing", "Facing")
class Facing(RelativeTest):
    """The cosine of the angle between a member's facing and the direction to the point.

    1 is straight ahead (and the member's own spot), 0 to the side, -1 behind.
    """

    group = "Direction"
    starts = {"score": {"range": (-1, 1)}}

    def measure(self, situation: Situation, points: Points) -> Floats:
        members = self.members(situation)
        return cosines(members.offsets_to(points), headings(members.facings())[:, None])

    def subject(self) -> str:
        return f"how far in front of {self.context}"

    def guides(self, situation: Situation) -> list[Guide]:
        members = self.members(situation)
        tips = members.xy + 5 * headings(members.facings())
        return super().guides(situation) + [Stroke(line) for line in np.stack([members.xy, tips], axis=1)[:32]]


@TESTS.add("dot", "Dot product")
class Dot(PointTest):
    """The cosine of the angle between any two directions: 1 alike (or either has no length), -1 opposed.

    It is measured for every combination of members; a context named twice is the same member both times.
    """

    group = "Direction"
    starts = {"score": {"range": (-1, 1)}}

    first: Annotated[
        Direction, Part("Direction", of=DIRECTIONS, start={"type": "between", "from": "target", "to": "self"})
    ]
    second: Annotated[Direction, Part("Against", of=DIRECTIONS, start={"type": "to_point", "context": "target"})]
    mode: Dimensions = "2d"
    absolute: Annotated[bool, Flag("Ignore sign", "Opposed counts as alike, so 0 is to either side.")] = False

    def _arrows(self, situation: Situation, points: Points) -> Iterator[list[tuple[Floats, Floats]]]:
        groups = {name: situation.members(name) for name in self.contexts()}
        for choice in itertools.product(*(range(len(group)) for group in groups.values())):
            cast = {name: groups[name].take(np.array([index])) for name, index in zip(groups, choice, strict=True)}
            yield [self.first.arrow(cast, points), self.second.arrow(cast, points)]

    def measure(self, situation: Situation, points: Points) -> Floats:
        axes = 3 if self.mode == "3d" else 2
        measured = [
            np.broadcast_to(cosines(first[:, :axes], second[:, :axes]), len(points))
            for (_, first), (_, second) in self._arrows(situation, points)
        ]
        return np.abs(measured) if self.absolute else np.array(measured)

    def subject(self) -> str:
        return f"match of {self.first} with {self.second}"

    def evidence(self, situation: Situation, point: Points) -> list[Evidence]:
        arrows = itertools.chain.from_iterable(itertools.islice(self._arrows(situation, point), 32))
        return [Stroke(np.array([start[0], start[0] + vector[0]])[:, :2]) for start, vector in arrows]
