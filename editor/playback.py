"""Where the playhead is, whether it moves, and the movement dragged in while it did."""

from ..model.declare.tree import replaced
from ..model.project.project import Project
from ..model.simulation.routes import dragged
from ..model.world.entities import Route
from ..model.world.level import XY


class Playback:
    """None of this is in the document: playing never changes the saved starting state."""

    def __init__(self) -> None:
        self.tick = 0
        self.playing = False
        self.speed = 1.0
        self.loop = True
        self.takes: dict[str, Route] = {}  # by entity; replaced, never modified
        self.dragging_since: int | None = None
        self._owed = 0.0
        self._scenario: tuple[Project, dict[str, Route], Project] | None = None

    @property
    def at_start(self) -> bool:
        return self.tick == 0 and not self.playing

    def scenario(self, project: Project) -> Project:
        """The project with the takes in place of those entities' routes."""
        if self._scenario is None or self._scenario[0] is not project or self._scenario[1] is not self.takes:
            changed = project
            for index, entity in enumerate(project.entities):
                if entity.id in self.takes:
                    changed = replaced(changed, ("entities", index, "route"), self.takes[entity.id])
            self._scenario = project, self.takes, changed
        return self._scenario[2]

    def drag(self, project: Project, index: int, to: XY) -> None:
        entity, now = self.scenario(project).entities[index], max(self.tick, 1)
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
