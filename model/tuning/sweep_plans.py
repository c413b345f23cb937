"""What a sweep varies, where it takes its samples, and one sample's run."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import EPSILON, Floats, Ints, lengths
from ..declare.errors import InputError, check_limit, located, quoted, unknown
from ..declare.hints import PLAIN_NUMBER, Number
from ..declare.tree import replaced, updated, walk
from ..project.project import Project
from ..query.dynamic import AttributeCondition, FromAttribute
from ..query.pipeline import run_query
from ..query.trace import Result
from ..scene import situation_of

if TYPE_CHECKING:
    from ..level.world import LevelWorld

SAMPLE_LIMIT = 1_000_000
NOTHING = -1

# A sample's outcome has the best point as well as the pick, since a random pick need not return the best.
OUTCOME = np.dtype([("option", "i8"), ("total", "f8"), ("pick", "f8", 3), ("best_total", "f8"), ("best", "f8", 3)])
NO_OUTCOME = np.array((NOTHING, np.nan, np.nan, np.nan, np.nan), OUTCOME)


@dataclass(frozen=True)
class Move:
    """An entity visits the walkable spot nearest to the middle of each square of this size, on every floor."""

    entity: str
    spacing: float

    def samples(self, project: Project, world: "LevelWorld") -> tuple[Floats, Ints]:
        """Each sample's inputs, and its whole-number place on the lattice of samples."""
        project.entity_index(self.entity)
        with located("spacing"):
            Number("", above=0, fixed=True).check(self.spacing)
        low, high = np.reshape(project.level.bounds, (2, 2))
        columns, rows = (max(size / self.spacing - EPSILON, 1) for size in (high - low).tolist())
        check_limit(columns * rows, SAMPLE_LIMIT, "samples", ("spacing",))
        places = np.indices((math.ceil(rows), math.ceil(columns))).reshape(2, -1).T[:, ::-1]
        corners = low + places * self.spacing
        world = world.for_agent(project.entity(self.entity))
        squares, middles = _on_every_floor((corners + np.minimum(corners + self.spacing, high)) / 2, world)
        check_limit(len(middles), SAMPLE_LIMIT, "samples", ("spacing",))
        positions, spots = world.project(middles, self.spacing * math.sqrt(0.5) + EPSILON)
        positions, moved = positions[:, : world.axes], (positions - middles)[:, : world.axes]
        within = np.flatnonzero((spots >= 0) & (np.abs(moved).max(axis=1) <= self.spacing / 2 + EPSILON))
        nearest_first = within[np.argsort(lengths(moved[within]), kind="stable")]
        kept = np.sort(nearest_first[np.unique(positions[nearest_first], axis=0, return_index=True)[1]])
        if not len(kept):
            raise InputError("no walkable spot was found at this spacing", ("spacing",))
        return positions[kept], places[squares[kept]]


def _on_every_floor(xy: Floats, world: "LevelWorld") -> tuple[Ints, Floats]:
    """A position on each floor at each place, from the top down, and which place it is at."""
    places, positions, agent = [np.arange(len(xy))], [world.on_ground(xy)], world.level.navigation
    while world.axes == 3 and len(places[-1]):
        below = world.on_ground(positions[-1] - (0, 0, agent.agent_height + agent.max_step))
        is_lower = below[:, 2] < positions[-1][:, 2] - agent.agent_height / 2
        places.append(places[-1][is_lower])
        positions.append(below[is_lower])
    return np.concatenate(places), np.concatenate(positions)


@dataclass(frozen=True)
class Vary:
    """An attribute of an entity or, with no entity, a parameter of the query goes from `low` to `high`."""

    entity: str | None
    name: str
    low: float
    high: float
    steps: int = 41

    @property
    def label(self) -> str:
        return self.name if self.entity is None else f"{self.entity}.{self.name}"

    def samples(self, project: Project, world: "LevelWorld") -> tuple[Floats, Ints]:
        with located("range"):
            if PLAIN_NUMBER.check(self.low) >= PLAIN_NUMBER.check(self.high):
                raise InputError("the first value must be less than the second")
        with located("steps"):
            Number("", least=2, most=SAMPLE_LIMIT, whole=True, fixed=True).check(self.steps)
        return np.linspace(self.low, self.high, self.steps).round(12)[:, None], np.arange(self.steps)[:, None]


def usual_range(project: Project, query: str, entity: str | None, name: str) -> tuple[float, float]:
    """All that the query's mappings and conditions mention of an attribute, or else 0 to twice the present value."""
    known = (
        project.queries[query].params if entity is None else project.entities[project.entity_index(entity)].attributes
    )
    if name not in known:
        raise InputError(unknown("parameter" if entity is None else "attribute", name, known))
    ends: list[float] = []
    for _, _, part in walk(project.queries[query]) if entity is not None else ():
        if isinstance(part, FromAttribute) and part.attribute == name:
            ends += part.from_
        elif isinstance(part, AttributeCondition) and part.attribute == name:
            ends += [0, *(end for end in (part.min, part.max) if end is not None)]
    ends = [*ends, known[name]] if ends else [0, 2 * known[name]]
    return (min(ends), max(ends)) if min(ends) < max(ends) else (min(ends), min(ends) + 1)


@dataclass(frozen=True)
class SweepPlan:
    """A query, and what varies between its runs. The agent, target and seed are those of the project's preview."""

    project: Project
    query: str
    change: Move | Vary
    params: Mapping[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.query not in self.project.queries:
            raise InputError(unknown("query", self.query, self.project.queries))
        if isinstance(change := self.change, Vary):
            usual_range(self.project, self.query, change.entity, change.name)  # This call refuses an unknown name.
            if change.entity is None and change.name in self.params:
                raise InputError(f"the parameter {quoted(change.name)} cannot be both varied and set")

    def project_at(self, inputs: Floats) -> Project:
        """The project in one sample's situation."""
        project, change = self.project, self.change
        if change.entity is None:
            assert isinstance(change, Vary)
            return replaced(project, ("queries", self.query, "params", change.name), float(inputs[0]))
        path = ("entities", project.entity_index(change.entity))
        if isinstance(change, Move):
            return replaced(project, (*path, "position"), inputs.tolist())
        return updated(project, (*path, "attributes"), lambda present: present | {change.name: float(inputs[0])})

    def result_at(self, world: "LevelWorld", inputs: Floats) -> Result:
        project = self.project_at(inputs)
        return run_query(project.scope(), self.query, situation_of(project, world), self.params)

    def outcomes(self, world: "LevelWorld", inputs: Floats) -> np.ndarray:
        outcomes = np.full(len(inputs), NO_OUTCOME)
        for place, row in enumerate(inputs):
            answer = self.result_at(world, row).answer
            if answer is not None and (trace := answer.trace) is not None:
                pick, best, totals, spots = trace.picked[0], trace.pool[0], trace.ranked.totals, trace.points.positions
                outcomes[place] = answer.index, totals[pick], spots[pick], totals[best], spots[best]
        return outcomes
