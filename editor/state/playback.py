"""Where the playhead is, whether it moves, and what was dragged or taught while it did."""

from collections.abc import Callable

from ...model.declare.tree import replaced
from ...model.project.document import Document
from ...model.project.entities import Route
from ...model.project.project import Project
from ...model.project.script import Cue, Simulation
from ...model.simulation.routes import dragged
from ...model.world.contract import World
from ...model.world.units import Position
from .teaching import Teaching
from .worker import ByIdentity


class Playback:
    """None of this is in the document: playing never changes the saved starting state."""

    def __init__(self, document: Document, clock: Callable[[], Simulation]) -> None:
        self._document, self._clock = document, clock
        self.tick, self.speed = 0, 1.0
        self.playing, self.loop = False, True
        self.routes: dict[str, Route] = {}  # The dragged routes, by entity, are replaced and never modified.
        self.jumps: tuple[Cue, ...] = ()  # A living agent follows no route, so dragging it makes it jump.
        self.dragging_since: int | None = None
        self.teaching = Teaching()
        self._owed = 0.0
        self._scenario: tuple[object, Project] | None = None

    @property
    def time(self) -> float:
        return self.clock.time_of(self.tick)

    @property
    def clock(self) -> Simulation:
        """This is that of what is on show, which may be another situation or a recording."""
        return self._clock()

    @property
    def last_tick(self) -> int:
        return self.clock.tick_at_or_before(self.clock.duration)

    @property
    def at_start(self) -> bool:
        return self.tick == 0 and not self.playing

    @property
    def has_drags(self) -> bool:
        return bool(self.routes or self.jumps)

    @property
    def is_steered(self) -> bool:
        """The user is making what happens next, so there is no use in playing ahead."""
        return self.dragging_since is not None or self.teaching.demonstration is not None

    def instructions(self) -> list[Cue]:
        """What was taught in mid-play, except what an edit to an agent or its controller has made senseless."""
        return [cue for cue in self.teaching.cues if not any(self._document.project.cue_faults(cue))]

    def standing_jumps(self) -> list[Cue]:
        return [cue for cue in self.jumps if self._document.project.entity(cue.entity)]

    def hand_back(self) -> None:
        self.teaching.hand_back(self.time)

    def scenario(self) -> Project:
        """Give the project with the dragged movement and the teaching in it."""
        project = self._document.project
        key = tuple(map(ByIdentity, (project, self.routes, self.jumps, self.teaching.cues)))
        if self._scenario is None or self._scenario[0] != key:
            changed = project
            for index, entity in enumerate(project.entities):
                if entity.id in self.routes:
                    changed = replaced(changed, ("entities", index, "route"), self.routes[entity.id])
            if cues := [*self.standing_jumps(), *self.instructions()]:
                changed = replaced(changed, ("simulation", "script"), [*project.simulation.script, *cues])
            self._scenario = key, changed
        return self._scenario[1]

    def drag(self, index: int, to: Position, world: World | None = None) -> None:
        project, entity, now = self._document.project, self.scenario().entities[index], max(self.tick, 1)
        if project.is_living(entity) and entity.route is None:
            jump = Cue.parse({"time": project.simulation.time_of(now), "entity": entity.id, "position": to})
            self.jumps = (*(self.jumps if self.dragging_since is None else self.jumps[:-1]), jump)
        else:
            since = now if self.dragging_since is None else self.dragging_since
            self.routes = self.routes | {entity.id: dragged(entity, project.simulation.tick, since, now, to, world)}
        self.dragging_since = now

    def end_drag(self) -> None:
        self.dragging_since = None

    def discard_drags(self) -> None:
        self.routes, self.jumps = {}, ()

    def seek(self, tick: int) -> None:
        if tick < self.tick:  # What the user did stays as it was played.
            self.hand_back()
        self.tick, self._owed = min(max(tick, 0), self.last_tick), 0.0

    def scrub(self, time: float) -> None:
        self.seek(round(time / self.clock.tick))

    def pause_at(self, time: float) -> None:
        self.playing = False
        self.seek(self.clock.tick_at_or_before(time))

    def keep_within(self) -> None:
        self.tick = min(self.tick, self.last_tick)

    def step(self, ticks: int) -> None:
        self.playing = False
        self.seek(self.tick + ticks)

    def play(self) -> None:
        self.playing = True

    def toggle(self) -> None:
        self.playing = not self.playing
        if self.playing and self.tick >= self.last_tick:
            self.seek(0)

    def rewind(self) -> None:
        self.hand_back()
        self.tick, self.playing = 0, False

    def set_speed(self, speed: float) -> None:
        self.speed = speed

    def toggle_loop(self) -> None:
        self.loop = not self.loop

    def advance(self, seconds: float) -> None:
        last, period = self.last_tick, self.clock.tick
        ticks, self._owed = divmod(self._owed + min(seconds, 0.5) * self.speed / period, 1)
        if self.tick < last or not ticks:
            self.tick = min(self.tick + int(ticks), last)
        elif self.loop and not self.is_steered:
            self.tick = 0
        else:
            self.hand_back()
            self.playing = False
