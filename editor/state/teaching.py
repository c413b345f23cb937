"""What the user has told living agents in mid-play, and whom they control now."""

from ...model.project.script import Cue
from ...model.simulation.imitation import Demonstration


class Teaching:
    """Like dragged movement, this is played with the project but is not in it until it is kept."""

    def __init__(self) -> None:
        self.cues: tuple[Cue, ...] = ()  # This is replaced, never modified.
        self.demonstration: Demonstration | None = None

    def add(self, cue: Cue) -> None:
        """It replaces one of the same moment that it overrules in every part."""

        def is_overruled(one: Cue) -> bool:
            keeps_example = one.teach and not (cue.teach and cue.teach.inputs == one.teach.inputs)
            keeps_control = (one.act or one.hand_back) and not (cue.act or cue.hand_back)
            return (one.time, one.entity) == (cue.time, cue.entity) and not (keeps_example or keeps_control)

        self.cues = (*(one for one in self.cues if not is_overruled(one)), cue)

    def take_over(self, time: float, agent: str, action: str) -> None:
        """It goes on with its present action. What it was told for later moments is played anew."""
        self.cues = tuple(one for one in self.cues if one.entity != agent or one.time <= time)
        self.add(Cue.parse({"time": time, "entity": agent, "act": action}))
        self.demonstration = Demonstration(agent)

    def hand_back(self, time: float) -> None:
        if self.demonstration is not None:
            self.add(Cue.parse({"time": time, "entity": self.demonstration.agent, "hand_back": True}))
            self.demonstration = None

    def discard(self) -> None:
        self.cues, self.demonstration = (), None
