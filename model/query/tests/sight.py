"""Tests of who can see or shoot whom."""

from typing import Annotated

import numpy as np

from ...arrays import EPSILON, Bools, Floats, cosines, headings, lengths, segment_distances
from ...declare.hints import Choice, Flag, Name, Number
from ..guides import Evidence, Guide, Ray, Stroke, radius_handle, sector, width_handle
from ..points import Points
from ..situation import Situation, quantified
from .base import TESTS, RelativeTest

ItemHeight = Annotated[
    float | None,
    Number(
        "Body height",
        "The height above the point that must be seen. Eye level is 1.7 m, or an entity's own.",
        unit="m",
        slider=(0, 3),
        unset="eye level",
        start=0.9,
    ),
]


class SightTest(RelativeTest):
    group, asks = "Sight", ("sees",)

    def seen(self, situation: Situation, points: Points, height: float | None) -> Bools:
        return situation.world.sees(self.members(situation).raised(), points.raised(height))

    def rays(self, situation: Situation, point: Points, *heights: float | None) -> list[Evidence]:
        return [Ray(eye, point.raised(height)[0]) for eye in self.members(situation).raised() for height in heights]


@TESTS.add("visible", "Line of sight")
class Visible(SightTest):
    """A line trace: yes if nothing that blocks sight is between a member's eye and a height above the point."""

    yes_no, no_and_yes = True, ("hidden", "seen")
    starts = {"filter": {"equals": False}, "item_height": 0.9}
    selector_starts = {"filter": {"equals": True}, "item_height": None}

    item_height: ItemHeight = None

    def measure(self, situation: Situation, points: Points) -> Bools:
        return self.seen(situation, points, self.item_height)

    def subject(self) -> str:
        return f"seen by {self.context}"

    def opposite(self) -> str:
        return f"hidden from {self.context}"

    def evidence(self, situation: Situation, point: Points) -> list[Evidence]:
        return self.rays(situation, point, self.item_height)


@TESTS.add("in_view", "Field of view")
class InView(SightTest):
    """Yes if the point is in the cone that a member faces (edges included)."""

    yes_no, no_and_yes = True, ("out of view", "in view")
    starts = {"filter": {"equals": False}}
    selector_starts = {"filter": {"equals": True}}

    angle: Annotated[float, Number("Cone angle", "Side to side.", unit="°", least=0, most=360, slider=(0, 360))] = 110.0
    range: Annotated[float | None, Number("Range", unit="m", least=0, slider=(1, 60), unset="unlimited", start=20)] = (
        None
    )
    needs_sight: Annotated[bool, Flag("Needs sight", "Also require a clear line of sight.")] = False
    item_height: ItemHeight = None

    def questions(self) -> tuple[str, ...]:
        return self.asks if self.needs_sight else ()

    def measure(self, situation: Situation, points: Points) -> Bools:
        members = self.members(situation)
        offsets = members.offsets_to(points)
        inside = cosines(offsets, headings(members.facings())[:, None]) >= np.cos(np.radians(self.angle / 2)) - EPSILON
        if self.range is not None:
            inside &= lengths(offsets) <= self.range + EPSILON
        return inside & self.seen(situation, points, self.item_height) if self.needs_sight else inside

    def subject(self) -> str:
        return f"in the view of {self.context}"

    def opposite(self) -> str:
        return f"out of the view of {self.context}"

    def guides(self, situation: Situation) -> list[Guide]:
        members, reach, guides = self.members(situation), self.range or 12.0, []
        for xy, facing in zip(members.xy[:32], members.facings(), strict=False):
            guides += [
                *sector(xy, 0, reach, facing, self.angle),
                width_handle(("angle",), xy, reach, facing, self.angle),
            ]
            guides += [] if self.range is None else [radius_handle(("range",), xy, reach, facing)]
        return guides

    def evidence(self, situation: Situation, point: Points) -> list[Evidence]:
        return self.rays(situation, point, self.item_height) if self.needs_sight else super().evidence(situation, point)


@TESTS.add("visible_share", "Visible share of a body")
class VisibleShare(SightTest):
    """The share of a body at the point that a member sees: 0 is hidden, 0.5 half hidden, 1 in the open.

    The body is an upright rectangle turned toward the member, with a ray to the centre of each of its cells.
    """

    starts = {"score": {"prefer": "low", "range": (0, 1)}}

    height: Annotated[float, Number("Body height", unit="m", above=0, slider=(0.5, 3))] = 1.8
    width: Annotated[float, Number("Body width", unit="m", least=0, slider=(0, 2))] = 0.5
    rows: Annotated[int, Number("Rays up", whole=True, least=1, most=32, slider=(1, 12))] = 6
    columns: Annotated[int, Number("Rays across", whole=True, least=1, most=32, slider=(1, 7))] = 3

    def _targets(self, eye: Floats, points: Points, row: int) -> Floats:
        away = points.xy - eye[:2]
        across = away[:, ::-1] * (-1, 1) / np.maximum(lengths(away), EPSILON)[:, None]
        targets = np.tile(points.raised((row + 0.5) / self.rows * self.height), (self.columns, 1, 1))
        targets[..., :2] += (((np.arange(self.columns) + 0.5) / self.columns - 0.5) * self.width)[
            :, None, None
        ] * across
        return targets.reshape(-1, 3)

    def measure(self, situation: Situation, points: Points) -> Floats:
        eyes = self.members(situation).raised()
        seen = np.zeros((len(eyes), len(points)))
        for member, eye in enumerate(eyes):
            for row in range(self.rows):
                rays = situation.world.sees(eye[None], self._targets(eye, points, row))
                seen[member] += rays.reshape(self.columns, -1).sum(axis=0)
        return seen / (self.rows * self.columns)

    def subject(self) -> str:
        return f"share of the body seen by {self.context}"

    def evidence(self, situation: Situation, point: Points) -> list[Evidence]:
        eyes, levels = self.members(situation).raised(), {0, self.rows - 1}
        return [Ray(eye, target) for eye in eyes for row in levels for target in self._targets(eye, point, row)]


@TESTS.add("low_cover", "Cover to shoot over")
class LowCover(SightTest):
    """Yes if the point hides a crouch from a member, yet standing up gives a clear shot at its eye."""

    yes_no, any_word = True, "at least one"
    starts = {"filter": {"equals": True}}

    crouch_height: Annotated[float, Number("Crouching", unit="m", slider=(0, 2))] = 0.9
    stand_height: Annotated[float, Number("Standing", unit="m", slider=(0.5, 3))] = 1.7

    def measure(self, situation: Situation, points: Points) -> Bools:
        return ~self.seen(situation, points, self.crouch_height) & self.seen(situation, points, self.stand_height)

    def subject(self) -> str:
        return f"in low cover against {self.context}"

    def evidence(self, situation: Situation, point: Points) -> list[Evidence]:
        return self.rays(situation, point, self.stand_height, self.crouch_height)


@TESTS.add("line_of_fire", "Line of fire")
class LineOfFire(RelativeTest):
    """Yes if the point is in an ally's line of fire, or an ally is in the line of fire from the point.

    The allies are the context, without the agent. A line is a segment in plan, or in 3D among floors;
    walls do not shorten it.
    """

    group, yes_no, no_and_yes = "Sight", True, ("clear", "in line")
    starts = {"context": "self", "filter": {"equals": False}}

    aim: Annotated[str, Name("Firing at", "The far end of each line.", of="context")] = "target"
    mode: Annotated[
        str,
        Choice(
            "Conflict",
            words={"blocks": "it blocks an ally", "blocked": "an ally blocks it", "either": "either"},
        ),
    ] = "either"
    width: Annotated[float, Number("Line width", unit="m", least=0, slider=(0.2, 6))] = 1.5

    def _allies(self, situation: Situation) -> Floats:
        return self.members(situation).without(situation.agent).positions[:, : situation.world.axes]

    def measure(self, situation: Situation, points: Points) -> Bools:
        allies, reach = self._allies(situation)[:, None], self.width / 2 + EPSILON
        conflict, spots = np.zeros((len(allies), len(points)), np.bool_), points.positions[:, : allies.shape[2]]
        for aim in situation.members(self.aim).positions[:, : allies.shape[2]]:
            if self.mode != "blocked":
                conflict |= segment_distances(spots, allies, aim) <= reach
            if self.mode != "blocks":
                conflict |= segment_distances(allies, spots, aim) <= reach
        return conflict if len(allies) else np.zeros((1, len(points)), np.bool_)

    def subject(self) -> str:
        lead = {
            "blocks": "in the line of fire of",
            "blocked": "blocked by",
            "either": "in line with",
        }
        aim = "" if self.aim == "target" else f", firing at {quantified('any', self.aim)}"
        return f"{lead[self.mode]} {self.context}{aim}"

    def guides(self, situation: Situation) -> list[Guide]:
        aims = situation.members(self.aim).xy[:8]
        return [Stroke(np.array([ally, aim])) for ally in self._allies(situation)[:32, :2] for aim in aims]

    def evidence(self, situation: Situation, point: Points) -> list[Evidence]:
        shooters = [*self._allies(situation)[:, :2], point.xy[0]]
        return [Stroke(np.array([shooter, aim])) for shooter in shooters for aim in situation.members(self.aim).xy]
