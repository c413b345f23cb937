"""The numbers that Fit may change in a query or a selector, and every total as a linear function of them."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..declare.errors import InputError, JsonPath, quoted
from ..declare.spec import Spec
from ..declare.tree import names_used, replaced, value_at
from ..declare.words import figure
from ..project.fit_limit_edits import limit_of
from ..project.fit_limits import FitLimit
from ..project.project import Project
from ..query.dynamic import FromAttribute, FromParam
from ..query.query import Query
from ..query.situation import Situation
from ..query.trace import Ranked


@dataclass(frozen=True)
class Weight:
    """A stored number: a weight, one end of a weight that follows an attribute, or a parameter that is a weight."""

    path: JsonPath  # The path starts at the root of the project.
    label: str
    before: float
    after: float
    low: float = -math.inf
    high: float = math.inf
    held: str = ""  # This says why Fit leaves the weight alone, if it does.


class Weights:
    def __init__(self, project: Project, subject: tuple[str, str]) -> None:
        self._root, self._query, name = subject, value_at(project, subject), subject[1]
        self._rows = "options" if isinstance(self._query, Query) else "profiles"
        merged: dict[JsonPath, Weight] = {}
        for one in self._found(project, name):
            other = merged.get(one.path, one)
            low, high = max(one.low, other.low), min(one.high, other.high)
            if low > high:
                raise InputError(f"the limits of the tests that share {one.label} leave no room", ("fit_limits",))
            merged[one.path] = replace(one, low=low, high=high, held=one.held or other.held)
        self.all = list(merged.values())
        self.free = [one for one in self.all if not one.held]
        self._columns = {one.path: column for column, one in enumerate(self.free)}

    def _found(self, project: Project, name: str) -> Iterator[Weight]:
        query = self._query
        elsewhere = _params_used_elsewhere(query)
        for index, option in enumerate(options := getattr(query, self._rows)):
            for place, test in enumerate(option.tests):
                if test.score is None or not (option.enabled and test.enabled):
                    continue
                limit = (
                    limit_of(project, name, test.id) if self._rows == "options" else FitLimit(query=name, test=test.id)
                )
                path, stored = self._path(index, place), test.score.weight
                held = "locked" if limit.locked else "only scales a product" if option.total == "product" else ""
                label = f"{option.name}: {test.id}" if len(options) > 1 else test.id
                numbers = [(path, label)]
                if isinstance(stored, FromAttribute):
                    ends = enumerate(map(figure, stored.from_))
                    numbers = [((*path, "to", end), f"{label} at {stored.attribute} {value}") for end, value in ends]
                elif isinstance(stored, FromParam):
                    numbers = [((*self._root, "params", stored.param), f"the parameter {quoted(stored.param)}")]
                    held = held or ("is more than a weight" if stored.param in elsewhere else "")
                low, high = -math.inf if limit.min is None else limit.min, math.inf if limit.max is None else limit.max
                for where, words in numbers:
                    value = value_at(project, where)
                    yield Weight(where, words, value, value, low, high, held)

    def _path(self, option: int, test: int) -> JsonPath:
        return *self._root, self._rows, option, "tests", test, "score", "weight"

    def totals(self, option: int, ranked: Ranked, situation: Situation, overrides: Mapping[str, float]) -> Floats:
        """A row for each generated point, whose product with (*free weights, 1) is its total."""
        rows = np.zeros((len(ranked.fates), len(self.free) + 1))
        if ranked.method == "product":
            rows[:, -1] = ranked.totals
            return rows
        for measured in ranked.tests:
            if measured.curved is None or measured.scores is None:
                continue
            path = self._path(option, measured.index)
            stored, shares = value_at(self._query, path[2:]), {path: 1.0}
            if isinstance(stored, FromAttribute):
                share = stored.changed(to=(0, 1)).value(situation, {})
                shares = {(*path, "to", 0): 1 - share, (*path, "to", 1): share}
            elif isinstance(stored, FromParam) and stored.param not in overrides:
                shares = {(*self._root, "params", stored.param): 1.0}
            if shares.keys() <= self._columns.keys():
                for where, share in shares.items():
                    rows[:, self._columns[where]] += share * measured.curved
            else:
                rows[:, -1] += measured.scores
        return rows

    def set_to(self, values: Floats) -> list[Weight]:
        after = {one.path: value + 0.0 for one, value in zip(self.free, values.tolist(), strict=True)}
        return [replace(one, after=after.get(one.path, one.before)) for one in self.all]


def _params_used_elsewhere(query: Spec) -> set[str]:
    return {name for path, name in names_used(query, "param") if path[-3:-1] != ("score", "weight")}


def applied(project: Project, weights: list[Weight]) -> Project:
    for one in weights:
        if one.after != one.before:
            project = replaced(project, one.path, one.after)
    return project
