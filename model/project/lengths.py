"""The lengths that new parts and templates start with, fitted to the level.

They are written into the project as plain numbers, so a file means the same on any level and in any game.
"""

from typing import Any, TypeVar

from ..declare.errors import JsonPath
from ..declare.hints import Number
from ..declare.spec import Spec
from ..declare.tree import replaced, value_at, walk
from ..level.level import Level
from ..level.navgraphs import NODE_LIMIT, GridNavigation, Navigation, WaypointNavigation
from ..query.dynamic import FromParam
from ..query.query import Projection
from ..query.tests import PointTest

S = TypeVar("S", bound=Spec)


def scaled_to_level(part: S, level: Level) -> S:
    """A part that was written for people, with its speeds and lengths in plan at the level's scale, but not heights."""
    navigation, paths = level.navigation, {}
    for path, hint, value in walk(part):
        if isinstance(hint, Number) and _is_length_in_plan(part, path, hint):
            paths[("params", value.param) if isinstance(value, FromParam) else path] = None
    for path in paths:
        if isinstance(value := value_at(part, path), float):
            part = replaced(part, path, _tidy(value * navigation.scale()))
    for path, _, value in (((), None, part), *walk(part)):
        if isinstance(value, Projection) and isinstance(value.max_distance, float):
            part = replaced(part, (*path, "max_distance"), max(value.max_distance, navigation.projection_reach()))
    return part


def _is_length_in_plan(root: Spec, path: JsonPath, hint: Number) -> bool:
    keys = [step for step in path if isinstance(step, str)]
    if keys[-2:] in (["filter", "min"], ["filter", "max"], ["score", "range"]):
        test = value_at(root, path[: -3 if keys[-1] == "range" else -2])
        return isinstance(test, PointTest) and test.unit == "m" and test.kind != "elevation"
    return hint.unit in ("m", "m/s") and "height" not in keys[-1] and path[-1] != 2


def _tidy(length: float) -> float:
    return float(f"{length:.6g}")


def navigation_starts(kind: type[Navigation], level: Level) -> dict[str, Any]:
    """For a change to another kind of navgraph. A grid is also made coarse enough to stay within the limit."""
    old, (xmin, ymin, xmax, ymax) = level.navigation, level.bounds
    if kind is not GridNavigation:
        return {"reach": old.walk_reach()} if kind is WaypointNavigation else {}
    cell = _tidy(kind.slots()["cell"].default * old.scale())
    while (xmax - xmin) // cell * ((ymax - ymin) // cell) > NODE_LIMIT:
        cell *= 2
    return {"cell": cell}
