"""Turns the actions that a user chooses for an agent into scripted events, and a few of them into examples."""

from collections.abc import Iterable, Mapping

from ..arrays import EPSILON
from ..declare.tree import replaced
from ..project.project import Project
from ..project.script import Cue
from ..recording.entries import Taught
from ..runtime.learning import Learning

# A user has this many seconds to answer a new situation. After that, the action that they left on is their answer.
REACTION_TIME = 1.0

Readings = Mapping[str, float]


class Demonstration:
    """Each choice is an example, and so is each new situation in which the choice is left to stand."""

    def __init__(self, agent: str) -> None:
        self.agent = agent
        self.action: str | None = None
        self._shown: dict[tuple[float, ...], str] = {}
        self._new: tuple[float, Readings] | None = None  # This situation arose at this time, and has no answer yet.

    def choose(self, time: float, inputs: Readings, action: str) -> Cue:
        self.action = action
        return self._example(time, inputs, action).changed(act=action)

    def watch(self, time: float, inputs: Readings) -> Cue | None:
        """Call it as the scenario plays. It gives at most one example in each reaction time."""
        if self.action is None:
            return None
        if self._new is None:
            self._new = None if self._shown.get(tuple(inputs.values())) == self.action else (time, inputs)
        elif time - self._new[0] >= REACTION_TIME - EPSILON:
            return self._example(time, self._new[1], self.action)
        return None

    def _example(self, time: float, inputs: Readings, action: str) -> Cue:
        self._shown[tuple(inputs.values())], self._new = action, None
        return correction(time, self.agent, inputs, action)


def correction(time: float, agent: str, inputs: Readings, action: str) -> Cue:
    return Cue.parse({"time": time, "entity": agent, "teach": {"action": action, "inputs": dict(inputs)}})


def teach(learning: Learning, project: Project, cue: Cue) -> list[Taught]:
    """Teach the example of a scripted event, if it has one, to the controller of its agent."""
    if not (cue.teach and (name := project.controller_of(cue.entity))):
        return []
    inputs = tuple(cue.teach.inputs[one] for one in project.controllers[name].input_names)
    learning.teach(project, name, inputs, cue.teach.action)
    return [Taught(cue.entity, name, inputs, cue.teach.action)]


def with_examples_learnt(project: Project, cues: Iterable[Cue]) -> Project:
    """The project whose networks start with what these events teach them in a simulation."""
    learning = Learning()
    for cue in sorted(cues, key=lambda cue: cue.time):
        teach(learning, project, cue)
    return replaced(project, ("controllers",), {**project.controllers, **learning.controllers})
