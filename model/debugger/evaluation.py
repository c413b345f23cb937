"""One request from the editor, and everything that its views need in answer."""

import contextlib
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats
from ..declare.errors import InputError, JsonPath
from ..history.moment import Moment
from ..level.baker import Baker
from ..project.project import Project
from ..query.guides import Areas, Guide, Handle, Stroke
from ..query.pipeline import picks_in, preview_query
from ..query.situation import Situation
from ..query.stage_cache import StageCache
from ..query.trace import Attempt, Result, Status, Trace
from ..recording.recorded_world import NotRecorded
from ..scene import situation_of
from ..world.contract import World
from ..world.partial import PartialWorld
from ..world.units import Position
from .pinning import Pinned, explain, point_near, shown_positions
from .problems import Problem, Severity, find_problems

if TYPE_CHECKING:
    from ..level.world import LevelWorld


@dataclass(frozen=True, eq=False)
class Request:
    project: Project
    query: str | None
    option: int | None = None  # With None, the option that answers is shown.
    node: JsonPath = ()  # This is the selected node's path inside that option.
    pin: Position | None = None
    moment: Moment | None = None  # With None, the project is evaluated as it starts.
    alone: bool = True  # A pin then shows only what the selected test measured.
    amend: Callable[[Situation], Situation] | None = None  # This changes the situation before the query runs.
    as_game: bool = False  # The query then gets only the answers that the project's game supplies.
    params: Mapping[str, float] | None = None  # These replace the query's defaults, as for an agent's variant.


@dataclass(frozen=True, eq=False)
class Evaluation:
    request: Request
    world: "LevelWorld"
    result: Result | None = None
    shown: Attempt | None = None
    problems: list[Problem] = field(default_factory=list)
    guides: list[Stroke | Handle] = field(default_factory=list)
    path: Floats | None = None  # This leads from the agent to the first pick.
    pinned: Pinned | None = None
    seconds: float = 0.0
    bake_seconds: float = 0.0

    @property
    def trace(self) -> Trace | None:
        return self.shown.trace if self.shown else None

    @property
    def agent_position(self) -> Position | None:
        project, moment = self.request.project, self.request.moment
        agent = moment.situation.agent if moment else project.entity(project.preview.agent)
        return agent and agent.position

    @property
    def pick_position(self) -> Floats | None:
        return self.trace.points.positions[self.trace.picked[0]] if self.trace and len(self.trace.picked) else None

    @cached_property
    def positions(self) -> Floats:
        return shown_positions(self.trace, self.world.axes) if self.trace else np.empty((0, self.world.axes))


class Evaluator:
    """It keeps the last stages, so that an edit redoes only what it touches."""

    def __init__(self, baker: Baker) -> None:
        self._baker = baker
        self._stages = StageCache()
        self._game: tuple[object, World] | None = None

    def _asked(self, request: Request, world: "LevelWorld") -> World:
        """The same game is the same object each time, or the stages would not be kept."""
        if not request.as_game:
            return world
        supplies = request.project.editor.game_supplies
        if self._game is None or self._game[0] != (world, supplies):
            self._game = (world, supplies), PartialWorld(world, supplies)
        return self._game[1]

    def __call__(self, request: Request) -> Evaluation:
        started, project = time.perf_counter(), request.project
        world, moment = self._baker.world(project.level), request.moment
        world = world.with_doors(moment.doors if moment else frozenset())
        world = world.for_agent(moment.situation.agent if moment else project.entity(project.preview.agent))
        baked = time.perf_counter()
        recorded = moment and moment.recorded
        try:
            situation, params = _situation(request, self._asked(request, world))
            situation = replace(request.amend(situation) if request.amend else situation, stage_cache=self._stages)
        except InputError as error:
            severity = Severity.HINT if recorded else Severity.ERROR
            return Evaluation(request, world, problems=[Problem(severity, error.path, error.message)])
        result = None if request.query is None else preview_query(project.scope(), request.query, situation, params)
        result = _as_far_as_known(result) if result and recorded else result
        seconds = time.perf_counter() - started
        problems = find_problems(project, request.query, result, situation, world)
        problems = [one for one in problems if not (recorded and one.path[:1] == ("entities",))]
        shown = result and shown_attempt(result, request.option)
        if result is None or shown is None or shown.trace is None:
            return Evaluation(request, world, result, shown, problems)
        test_index = int(request.node[1]) if request.alone and request.node[:1] == ("tests",) else None
        trace, pinned = shown.trace, None
        if request.pin is not None:
            point = point_near(trace, shown_positions(trace, world.axes), request.pin, max(trace.points.spacing, 1.0))
            pinned = None if point is None else explain(result, shown, point, situation, world, test_index)
        guides, path = _drawn(_guides(trace, request.node, situation), world), path_to_pick(trace, situation, world)
        if recorded and project.level.is_empty:  # A walk over open ground would pass for the game's.
            path, pinned = None, pinned and replace(pinned, paths=[])
        return Evaluation(request, world, result, shown, problems, guides, path, pinned, seconds, baked - started)


def _situation(request: Request, world: World) -> tuple[Situation, Mapping[str, float]]:
    """The situation, and the parameters that the agent gives the query in it."""
    project, moment = request.project, request.moment
    if moment is None:
        return situation_of(project, world), request.params or {}
    # The moment may be an edit behind, and the level and the rules should not wait for it.
    if moment.recorded is not None:
        situation, params = moment.recorded.asking(request.query)
        return replace(situation, picks_of=picks_in(project.scope())), params
    situation = replace(moment.situation, world=world, contexts=project.contexts, picks_of=picks_in(project.scope()))
    return situation, request.params or {}


def _as_far_as_known(result: Result) -> Result:
    """An option that lacks a recorded answer is no fault. But it might have answered, so no later one counts."""
    attempts: list[Attempt] = []
    for one in result.attempts:
        if isinstance(one.error, NotRecorded):
            is_needed = Result(tuple(attempts)).answer is None
            one = replace(one, error=None, status=Status.UNKNOWN if is_needed else Status.UNNEEDED)
        elif any(earlier.status is Status.UNKNOWN for earlier in attempts):
            one = Attempt(one.index, one.name, Status.UNKNOWN, "an earlier option may have answered")
        attempts.append(one)
    return Result(tuple(attempts))


def shown_attempt(result: Result, option: int | None = None) -> Attempt | None:
    """The chosen option; else the one that answered; else the last that has points to show."""
    if option is not None and option < len(result.attempts):
        return result.attempts[option]
    with_points = [attempt for attempt in result.attempts if attempt.trace and len(attempt.trace.generated)]
    unknown = next((attempt for attempt in result.attempts if attempt.status is Status.UNKNOWN), None)
    return result.answer or unknown or next(reversed(with_points or result.attempts), None)


def path_to_pick(trace: Trace, situation: Situation, world: "LevelWorld") -> Floats | None:
    if situation.agent is None or not len(trace.picked):
        return None
    return world.path(situation.agent.position, trace.points.positions[trace.picked[0]], by_cost=True)


def _drawn(guides: list[Guide], world: "LevelWorld") -> list[Stroke | Handle]:
    areas = [edges for one in guides if isinstance(one, Areas) for edges in world.geometry.areas(one.tag).polygons]
    return [*(one for one in guides if not isinstance(one, Areas)), *(Stroke(edges.reshape(-1, 2)) for edges in areas)]


def _guides(trace: Trace, node: JsonPath, situation: Situation) -> list[Guide]:
    with contextlib.suppress(InputError):
        if node == ("generator",):
            return trace.generator.guides(situation)
        if node[:1] == ("tests",) and (place := trace.ranked.place_of(int(node[1]))) is not None:
            return trace.ranked.tests[place].test.guides(situation)
    return []
