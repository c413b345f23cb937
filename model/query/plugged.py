"""Tests and generators that call a plugin's function, and the stand-ins for those of a plugin that is missing."""

import math
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

import numpy as np

from ..arrays import Floats
from ..declare.errors import InputError, check_limit, quoted
from ..declare.hints import Name
from ..declare.spec import StandIn
from ..declare.words import counted
from ..world.contract import POINT_LIMIT
from ..world.plan import PlanView
from ..world.units import COORDINATE_LIMIT
from .generators.base import GENERATORS, Around, Generator
from .node import Node
from .points import Points
from .situation import Situation
from .tests.base import TESTS, PointTest

VALUE_LIMIT = 1e100


@dataclass(frozen=True)
class Spots:
    """Points, or the members of a context, as a plugin sees them. Each array has a row for each."""

    _points: Points

    def __len__(self) -> int:
        return len(self._points)

    @property
    def positions(self) -> Floats:
        """(x, y, z) on the ground."""
        return self._points.positions.copy()

    @property
    def facings(self) -> Floats:
        """In degrees; 0 for a point that is no entity."""
        return self._points.facings()

    def attribute(self, name: str) -> Floats:
        """NaN where there is no entity, or it lacks the attribute."""
        return self._points.per_entity(lambda entity: entity.attributes.get(name, np.nan), np.nan)


class _Plugged(Node):
    asks = ("sees", "project", "path_lengths")
    function: ClassVar[Callable[..., Any]]
    own_keys: ClassVar[tuple[str, ...]]

    def _answer(self, *arguments: Any) -> Floats:
        """A plugin's mistake is shown on its node like any other fault, with the line that made it."""
        fields = self.fields()
        try:
            return np.array(type(self).function(*arguments, **{key: fields[key] for key in self.own_keys}), np.float64)
        except InputError:
            raise
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)[1:]
            where = f" at {frames[0].filename}, line {frames[0].lineno}" if frames else ""
            raise self._blame(f"failed{where}: {type(error).__name__}: {' '.join(str(error).split())}") from error

    def _blame(self, words: str) -> InputError:
        return InputError(f"the plugin's {quoted(self.kind)} {words}")


class PluggedTest(_Plugged, PointTest):
    group = "Plugins"

    def measure(self, situation: Situation, points: Points) -> Floats:
        members = situation.members(self.contexts()[0]) if self.contexts() else Points.at(np.empty(0))
        values = self._answer(Spots(points), Spots(members), PlanView(situation.world))
        if values.shape not in ((len(points),), (max(len(members), 1), len(points))):
            wanted = f"{counted(len(members), 'member')} and {counted(len(points), 'point')}"
            raise self._blame(f"gave an array of shape {values.shape} for {wanted}")
        if self.yes_no:
            values = np.where(np.isnan(values), np.nan, values != 0)
        return np.atleast_2d(np.where(np.abs(values) <= VALUE_LIMIT, values, np.nan))

    def subject(self) -> str:
        context = getattr(self, "context", None)
        return self.title.lower() + (f" for {context}" if context else "")


class PluggedGenerator(_Plugged, Around):
    def generate(self, situation: Situation) -> Points:
        members = situation.members(self.context)
        xy = self._answer(Spots(members), PlanView(situation.world)) if len(members) else np.empty(0)
        if xy.size and (xy.ndim < 2 or xy.shape[-1] not in (2, situation.world.axes)):
            raise self._blame(f"gave an array of shape {xy.shape}, not rows of (x, y)")
        check_limit(math.prod(xy.shape[:-1]), POINT_LIMIT, "points")
        if not (np.abs(xy) <= COORDINATE_LIMIT).all():
            raise self._blame(f"gave a coordinate that is no number, or past the limit of {COORDINATE_LIMIT:g}")
        return Points.at(situation.world.on_ground(xy.reshape(-1, xy.shape[-1])) if xy.size else xy)

    def describe(self) -> str:
        return f"{self.title} around {self.each}"


# A stand-in knows this one key, so that it follows a context that is renamed.
_Context = Annotated[str | None, Name("Context", of="context")]


@TESTS.standing_in
class MissingTest(StandIn, PointTest):
    """Its plugin is not installed. Its settings are kept as they are; it can be muted, moved or deleted."""

    group = "Plugins"

    context: _Context = None

    def measure(self, situation: Situation, points: Points) -> Floats:
        raise InputError(self.fault())

    def subject(self) -> str:
        return f"the value of {self.type}"


@GENERATORS.standing_in
class MissingGenerator(StandIn, Generator):
    """Its plugin is not installed. Its settings are kept as they are; it can be muted, replaced or deleted."""

    context: _Context = None

    def generate(self, situation: Situation) -> Points:
        raise InputError(self.fault())

    def describe(self) -> str:
        return f"The points of {self.type}"
