"""What every generator has."""

from typing import Annotated, ClassVar

import numpy as np

from ...arrays import Floats
from ...declare.errors import check_limit
from ...declare.hints import Name, Number
from ...declare.spec import Family
from ...world.contract import POINT_LIMIT
from ..guides import Guide
from ..node import Node
from ..points import Points
from ..situation import Situation, quantified

Radius = Annotated[float, Number("Radius", unit="m", least=0, slider=(1, 40), start=10)]
Spacing = Annotated[
    float, Number("Spacing", "The distance between points.", unit="m", above=0, slider=(0.25, 5), start=1)
]


class Generator(Node):
    # The projection distance that suits its points, for a new option in the editor.
    usual_reach: ClassVar[float] = 1.0

    def generate(self, situation: Situation) -> Points:
        raise NotImplementedError

    def describe(self) -> str:
        raise NotImplementedError

    def guides(self, situation: Situation) -> list[Guide]:
        return []


GENERATORS: Family[Generator] = Family("generator")


class Around(Generator):
    """A generator that works around each member of a context."""

    context: Annotated[str, Name("Around", "Points are made around each member.", of="context", start="self")]

    def guides(self, situation: Situation) -> list[Guide]:
        return [guide for centre in situation.members(self.context).xy for guide in self.guides_at(centre)]

    def guides_at(self, centre: Floats) -> list[Guide]:
        return []

    @property
    def each(self) -> str:
        return quantified("each", self.context)

    def centres(self, situation: Situation, points_each: float) -> Points:
        """The members, once it is known that this many points around each are not too many."""
        members = situation.members(self.context)
        check_limit(points_each * max(len(members), 1), POINT_LIMIT, "points")
        return members


def around_each(centres: Points, offsets: Floats, spacing: float) -> Points:
    """Each centre plus offsets, (x, y) or (x, y, z): the same for all, or a set for each."""
    positions = np.repeat(centres.positions[:, None], offsets.shape[-2], axis=1)
    for axis in range(offsets.shape[-1]):
        positions[..., axis] += offsets[..., axis]
    return Points.at(positions, spacing)
