"""The last stage: which of the ranked survivors are the answer."""

import math
from typing import Annotated, ClassVar

import numpy as np

from ..arrays import EPSILON, Floats, Ints
from ..declare.hints import Number
from ..declare.spec import Family, Spec
from ..declare.words import amount
from ..world.thinning import thinned
from .chance import uniform


class Pick(Spec):
    random: ClassVar[bool] = False

    def pool(self, totals: Floats, xy: Floats) -> Ints:
        """The places in the ranking that this mode could return. There is a survivor, and the best is first."""
        raise NotImplementedError

    def choose(self, pool: Ints, seed: int) -> Ints:
        return pool[(uniform(seed) * len(pool)).astype(np.int64)] if self.random and len(pool) else pool

    def describe(self) -> str:
        return self.summary()


PICKS: Family[Pick] = Family("pick", key="mode", default="best")


@PICKS.add("best", "Best")
class Best(Pick):
    """The point with the highest total."""

    def pool(self, totals: Floats, xy: Floats) -> Ints:
        return np.arange(1)


@PICKS.add("top", "Top few")
class Top(Pick):
    """The best few points. With a spacing, each is the best that is far enough from those before it."""

    count: Annotated[int, Number("Count", whole=True, least=1, slider=(1, 12), start=3)]
    min_spacing: Annotated[
        float,
        Number("Spacing", "The least distance between picks.", unit="m", least=0, slider=(0, 15)),
    ] = 0.0

    def pool(self, totals: Floats, xy: Floats) -> Ints:
        return thinned(xy, self.min_spacing - EPSILON, self.count)

    def describe(self) -> str:
        apart = f", at least {amount(self.min_spacing, 'm')} apart" if self.min_spacing else ""
        return f"The best {amount(self.count)} points{apart}."


@PICKS.add("all", "All")
class All(Pick):
    """Every surviving point, best first."""

    def pool(self, totals: Floats, xy: Floats) -> Ints:
        return np.arange(len(totals))


@PICKS.add("random_top_share", "Random of the top share")
class RandomTopShare(Pick):
    """One of the best ceil(share × survivors) points, at random."""

    random = True

    share: Annotated[float, Number("Share", above=0, most=1, slider=(0.01, 1), start=0.1)]

    def pool(self, totals: Floats, xy: Floats) -> Ints:
        return np.arange(max(math.ceil(self.share * len(totals) - EPSILON), 1))

    def describe(self) -> str:
        return f"Any of the best {amount(self.share)} share, at random."


@PICKS.add("random_above", "Random above a total")
class RandomAbove(Pick):
    """One of the points whose total reaches the threshold, at random. If none does, the next option runs."""

    random = True

    threshold: Annotated[float, Number("Threshold", slider=(-2, 5), start=0.5)]

    def pool(self, totals: Floats, xy: Floats) -> Ints:
        return np.flatnonzero(totals >= self.threshold - EPSILON)

    def describe(self) -> str:
        return f"Any point with a total of at least {amount(self.threshold)}."


@PICKS.add("random_near_best", "Random near the best")
class RandomNearBest(Pick):
    """One of the points with total ≥ best − within × |best|, at random. Unreal's two modes are 0.05 and 0.25."""

    random = True

    within: Annotated[float, Number("Within", "A share of the best total.", least=0, slider=(0, 1), start=0.05)]

    def pool(self, totals: Floats, xy: Floats) -> Ints:
        return np.flatnonzero(totals >= totals[0] - self.within * abs(totals[0]) - EPSILON)

    def describe(self) -> str:
        return f"Any point within a {amount(self.within)} share of the best total."
