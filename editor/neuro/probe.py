"""The inputs that the controller on show is tried on, and teaching it the answer for them."""

from collections.abc import Sequence

from ...model.arrays import Floats
from ...model.neuro import edits
from ...model.neuro.controller import Controller, NetworkController
from ...model.runtime.agent_state import AgentState
from ..session import Session
from .training import Training


class Probe:
    """They are a living agent's at the playhead, or set by hand."""

    def __init__(self, session: Session, training: Training) -> None:
        self.session, self.training = session, training
        self._by_hand: tuple[object, list[float]] = (None, [])

    @property
    def _occasion(self) -> object:
        return self.session.document, self.session.controller, self.session.agent, self.session.playback.tick

    @property
    def life(self) -> AgentState | None:
        """The agent that is followed. Setting an input lets go of it until the playhead moves."""
        life = self.session.moment and self.session.moment.living_agent
        own = life is not None and life.behaviour is not None and life.behaviour.controller == self.session.controller
        return life if own and self._by_hand[0] != self._occasion and self.training.backprop is None else None

    def inputs(self, controller: Controller) -> list[float]:
        backprop, life = self.training.backprop, self.life
        values = backprop.values[0][0].tolist() if backprop else list(life.inputs) if life else self._by_hand[1]
        return (
            values
            if len(values) == len(controller.inputs)
            else [one.reading(1 / (one.scale or 1)) for one in controller.inputs]
        )

    def set(self, values: Sequence[float]) -> None:
        self._by_hand, self.training.backprop = (self._occasion, list(values)), None

    def outputs(self, controller: Controller, inputs: Floats) -> Floats:
        network = self.training.network if isinstance(controller, NetworkController) else None
        return network.forward(inputs)[-1] if network else controller.outputs(inputs)

    def teach(self, inputs: Sequence[float], action: str) -> None:
        session, controller = self.session, self.training.controller
        if controller is not None:
            self.training.stop()
            session.change("Teach", ("controllers", str(session.controller)), edits.taught(controller, inputs, action))
            self.set(inputs)
            self.training.learn_now()
