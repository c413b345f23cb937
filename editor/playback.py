"""Where the playhead is, whether it moves, and the movement dragged in while it did."""

from ..model.declare.tree import replaced
from ..model.project.entities import Route
from ..model.project.project import Project
from ..model.project.script import Cue
from ..model.simulation.routes import dragged
from ..model.world.units import XY
from .worker import Same


class Playback:
    """None of this is in the document: playing never changes the saved starting state."""

    def __init__(self) -> None:
        self.tick = 0
        self.playing = False
        self.speed = 1.0
        self.loop = True
        self.takes: dict[str, Route] = {}  # by entity; replaced, never modified
        self.jumps: tuple[Cue, ...] = ()  # where living agents were put, since they follow no route
        self.dragging_since: int | None = None
        self._owed = 0.0
        self._scenario: tuple[object, Project] | None = None

    @property
    def at_start(self) -> bool:
        return self.tick == 0 and not self.playing

    @property
    def has_takes(self) -> bool:
        return bool(self.takes or self.jumps)

    def scenario(self, project: Project) -> Project:
        """The project with the takes in place of those entities' routes."""
        key = Same(project), Same(self.takes), Same(self.jumps)
        if self._scenario is None or self._scenario[0] != key:
            changed = project
            for index, entity in enumerate(project.entities):
                if entity.id in self.takes:
                    changed = replaced(changed, ("entities", index, "route"), self.takes[entity.id])
            if jumps := [cue for cue in self.jumps if project.entity(cue.entity)]:
                changed = replaced(changed, ("simulation", "script"), [*project.simulation.script, *jumps])
            self._scenario = key, changed
        return self._scenario[1]

    def drag(self, project: Project, index: int, to: XY) -> None:
        entity, now = self.scenario(project).entities[index], max(self.tick, 1)
        if project.is_living(entity) and entity.route is None:
            jump = Cue.parse({"time": project.simulation.time_of(now), "entity": entity.id, "position": to})
            self.jumps = (*(self.jumps if self.dragging_since is None else self.jumps[:-1]), jump)
        else:
            since = now if self.dragging_since is None else self.dragging_since
            self.takes = self.takes | {entity.id: dragged(entity, project.simulation.tick, since, now, to)}
        self.dragging_since = now

    def seek(self, project: Project, tick: int) -> None:
        self.tick, self._owed = min(max(tick, 0), last_tick(project)), 0.0

    def step(self, project: Project, ticks: int) -> None:
        self.playing = False
        self.seek(project, self.tick + ticks)

    def toggle(self, project: Project) -> None:
        self.playing = not self.playing
        if self.playing and self.tick >= last_tick(project):
            self.seek(project, 0)

    def rewind(self) -> None:
        self.tick, self.playing = 0, False

    def advance(self, project: Project, seconds: float) -> None:
        last = last_tick(project)
        ticks, self._owed = divmod(self._owed + min(seconds, 0.5) * self.speed / project.simulation.tick, 1)
        if self.tick < last or not ticks:
            self.tick = min(self.tick + int(ticks), last)
        elif self.loop and self.dragging_since is None:
            self.tick = 0
        else:
            self.playing = False


def last_tick(project: Project) -> int:
    return project.simulation.tick_at_or_before(project.simulation.duration)
