"""Tests of what a point is, and plain chance."""

import math
from typing import Annotated

import numpy as np

from ...arrays import EPSILON, Bools, Floats
from ...declare.hints import Name, Number
from ..chance import uniform
from ..guides import Guide, circle
from ..points import Points
from ..situation import Situation
from .base import TESTS, PointTest, RelativeTest


@TESTS.add("attribute", "Attribute")
class Attribute(PointTest):
    """An attribute of the entity being tested. A point without that attribute is rejected."""

    group = "Identity"
    starts = {"score": {}}

    name: Annotated[str, Name("Attribute", of="attribute", start="health")]

    def measure(self, situation: Situation, points: Points) -> Floats:
        return points.per_entity(lambda entity: entity.attributes.get(self.name, math.nan), math.nan)[None]

    def subject(self) -> str:
        return f"its {self.name}"


@TESTS.add("has_tag", "Has a tag")
class HasTag(PointTest):
    """Yes if the entity or obstacle that the point came from has the tag."""

    group, yes_no = "Identity", True
    starts = {"filter": {"equals": True}}

    tag: Annotated[str, Name("Tag", of="tag", start="cover")]

    def measure(self, situation: Situation, points: Points) -> Floats:
        return points.per_subject(lambda subject: self.tag in subject.tags, 0)[None]

    def subject(self) -> str:
        return f"tagged {self.tag}"


@TESTS.add("is_current", "Is the current position or target")
class IsCurrent(RelativeTest):
    """Yes if the point is a member: its entity, or else a point within the radius of where it stands.

    With `self` it favours staying put; with `target`, keeping the target.
    """

    group, yes_no = "Identity", True
    starts = {"context": "self", "score": {"weight": 0.25}}
    selector_starts = {"context": "target"}

    radius: Annotated[float, Number("Radius", unit="m", least=0, slider=(0, 5))] = 0.75

    def measure(self, situation: Situation, points: Points) -> Bools:
        members = self.members(situation)
        numbers = {entity.id: index for index, entity in enumerate(situation.entities)}
        theirs, ours = (some.per_entity(lambda entity: numbers.get(entity.id, -1), -1) for some in (members, points))
        near = members.distances_to(points) <= self.radius + EPSILON
        return np.where((theirs[:, None] >= 0) & (ours >= 0), theirs[:, None] == ours, near)

    def subject(self) -> str:
        return f"occupied by {self.context}" if self.combines_several else f"where {self.context} is now"

    def guides(self, situation: Situation) -> list[Guide]:
        return [guide for xy in self.members(situation).xy[:32] for guide in circle(("radius",), xy, self.radius)]


@TESTS.add("noise", "Noise")
class Noise(PointTest):
    """A random number from 0 to 1 that depends only on the spot (to the centimetre), this seed and the run's."""

    group = "Identity"
    starts = {"score": {"weight": 0.2, "range": (0, 1)}}

    seed: Annotated[int, Number("Seed", whole=True)] = 0

    def measure(self, situation: Situation, points: Points) -> Floats:
        x, y = np.floor(points.xy * 100 + 0.5 + 1e-6).T
        return uniform(situation.seed, self.seed, x, y)[None]

    def subject(self) -> str:
        return "random noise"
