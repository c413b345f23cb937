"""Generators that lay points on rings and arcs."""

import math
from typing import Annotated

import numpy as np

from ...arrays import EPSILON, Floats, headings
from ...declare.hints import Flag, Name, Number
from ...declare.words import amount
from ..guides import Guide, Handle, bearing, radius_handle, sector, width_handle
from ..points import Points
from ..situation import Situation, quantified
from .base import GENERATORS, Around, Radius, Spacing, around_each


class Aimed(Around):
    """A pattern of radii and angles that turns with each member."""

    arc: Annotated[
        float,
        Number("Arc", "How wide the pattern opens.", unit="°", least=0, most=360, slider=(0, 360), late=True),
    ] = 360.0
    toward: Annotated[
        str | None,
        Name(
            "Aim at",
            "The arc is centred on this context's middle.",
            of="context",
            unset="its facing",
            late=True,
        ),
    ] = None
    turn: Annotated[
        float, Number("Turn", "Added to the aim; 180 points away.", unit="°", slider=(-180, 180), late=True)
    ] = 0.0

    def _aims(self, situation: Situation) -> Floats:
        """The direction for each member, before `turn`. Empty if there is nothing to aim at."""
        members = situation.members(self.context)
        if self.toward is None:
            return members.facings()
        goals = situation.members(self.toward)
        x, y = (goals.xy.mean(axis=0) - members.xy).T if len(goals) else np.empty((2, 0))
        return np.degrees(np.arctan2(y, x))

    def lay(self, situation: Situation, radii: Floats, angles: Floats, spacing: float) -> Points:
        """Points ring by ring. `angles` are the same for all rings, or a row for each."""
        aims = self._aims(situation)
        directions = headings(aims[:, None, None] + self.turn + angles)
        offsets = (radii[:, None, None] * directions).reshape(len(aims), len(radii) * angles.shape[-1], 2)
        return around_each(situation.members(self.context).take(np.arange(len(aims))), offsets, spacing)

    def angles(self, count: int, shift: Floats | float = 0.0) -> Floats:
        """Evenly around a full circle from the aim, or from end to end of an arc. `shift` is in gaps."""
        places = np.arange(count) + shift
        if self.arc >= 360:
            return places * 360 / count
        last = places.max()
        return (places / last - 0.5) * self.arc if last else places

    def gap(self, radius: float, count: int) -> float:
        return radius * math.radians(self.arc) / count

    def radii(self) -> dict[str, float]:
        """The radii that have handles, by field; the outer one last."""
        raise NotImplementedError

    def filled(self) -> bool:
        return False

    def guides(self, situation: Situation) -> list[Guide]:
        centres = situation.members(self.context).xy
        return [g for centre, aim in zip(centres, self._aims(situation), strict=False) for g in self._at(centre, aim)]

    def _at(self, centre: Floats, aim: float) -> list[Guide]:
        heading, radii = aim + self.turn, self.radii()
        inner, outer = 0 if self.filled() else min(radii.values()), max(radii.values())
        return [
            *sector(centre, inner, outer, heading, self.arc),
            *(radius_handle((field,), centre, radius, heading) for field, radius in radii.items()),
            width_handle(("arc",), centre, outer, heading, self.arc),
            Handle(
                ("turn",),
                centre + (outer + 1.5) * headings(heading),
                lambda spot: bearing(spot - centre, aim),
            ),
        ]

    def where(self) -> str:
        aim = f" toward {quantified('the middle', self.toward)}" if self.toward else ""
        return f"around {self.each}" + ("" if self.arc == 360 else f", {amount(self.arc, '°')} wide{aim}")


@GENERATORS.add("circle", "Circle")
class Circle(Aimed):
    """Points evenly around a circle, or from end to end of an arc."""

    radius: Radius
    count: Annotated[int, Number("Count", whole=True, least=1, slider=(1, 96), start=32)]

    def generate(self, situation: Situation) -> Points:
        self.centres(situation, self.count)
        return self.lay(situation, np.array([self.radius]), self.angles(self.count), self.gap(self.radius, self.count))

    def radii(self) -> dict[str, float]:
        return {"radius": self.radius}

    def describe(self) -> str:
        return f"{amount(self.count)} points {amount(self.radius, 'm')} {self.where()}"


@GENERATORS.add("donut", "Donut")
class Donut(Aimed):
    """Evenly spaced rings from an inner to an outer radius, each like a circle.

    On an arc, a spiral is squeezed so that its first and last points are the arc's ends.
    """

    inner_radius: Annotated[float, Number("Inner radius", unit="m", least=0, slider=(0, 30), start=4)]
    outer_radius: Annotated[float, Number("Outer radius", unit="m", least=0, slider=(1, 40), start=10)]
    rings: Annotated[int, Number("Rings", whole=True, least=1, slider=(1, 20), start=5)]
    count: Annotated[int, Number("Points a ring", whole=True, least=1, slider=(1, 96), start=32)]
    spiral: Annotated[bool, Flag("Spiral", "Each ring is turned 1/rings of a gap further than the last.")] = False

    def generate(self, situation: Situation) -> Points:
        self.centres(situation, self.rings * self.count)
        radii = np.linspace(self.inner_radius, self.outer_radius, self.rings)
        shift = np.arange(self.rings)[:, None] / self.rings if self.spiral else 0.0
        apart = abs(radii[1] - radii[0]) if self.rings > 1 else math.inf
        spacing = min(apart, self.gap(radii.mean(), self.count))
        return self.lay(situation, radii, self.angles(self.count, shift), spacing)

    def radii(self) -> dict[str, float]:
        return {"inner_radius": self.inner_radius, "outer_radius": self.outer_radius}

    def describe(self) -> str:
        return f"Rings from {amount(self.inner_radius)} to {amount(self.outer_radius, 'm')} {self.where()}"


@GENERATORS.add("cone", "Cone")
class Cone(Aimed):
    """Spokes that fan out from the member, one along the aim, with points at each multiple of the spacing."""

    starts = {"arc": 90}

    radius: Annotated[float, Number("Length", unit="m", least=0, slider=(1, 40), start=12)]
    spacing: Spacing
    angle_step: Annotated[
        float, Number("Spoke gap", "The angle between spokes.", unit="°", above=0, slider=(1, 45), start=10)
    ]

    def generate(self, situation: Situation) -> Points:
        rings, aside = (self.radius + EPSILON) // self.spacing, (self.arc / 2 + EPSILON) // self.angle_step
        self.centres(situation, max(rings, 1) * (2 * aside + 1))
        angles = np.arange(-aside, aside + 1) * self.angle_step
        angles = angles[angles > EPSILON - 180]  # On a full circle, -180 is +180 again.
        spacing = min(self.spacing, self.radius / 2 * math.radians(self.angle_step))
        return self.lay(situation, np.arange(1, rings + 1) * self.spacing, angles, spacing)

    def radii(self) -> dict[str, float]:
        return {"radius": self.radius}

    def filled(self) -> bool:
        return True

    def describe(self) -> str:
        return f"A fan {amount(self.radius, 'm')} long {self.where().replace('around', 'from', 1)}"
