"""The inputs that the controller on show is tried on, and teaching it the answer for them."""

from collections.abc import Sequence

from ....model.arrays import Floats
from ....model.neuro import edits
from ....model.neuro.controller import Controller, NetworkController
from ....model.runtime.agent_state import AgentState
from ...state.session import Session
from .training import Training


class Probe:
    """They are a living agent's at the playhead, or set by hand."""

    def __init__(self, session: Session, training: Training) -> None:
        self.session, self.training = session, training
        self._by_hand: tuple[object, list[float]] = (None, [])

    @property
    def _occasion(self) -> object:
        return (
            self.session.document,
            self.session.shown.controller,
            self.session.shown.agent,
            self.session.playback.tick,
        )

    @property
    def agent_state(self) -> AgentState | None:
        """The agent that is followed. Setting an input lets go of it until the playhead moves."""
        agent_state = self.session.results.moment and self.session.results.moment.living_agent
        own = (
            agent_state is not None
            and agent_state.behaviour is not None
            and agent_state.behaviour.controller == self.session.shown.controller
        )
        return agent_state if own and self._by_hand[0] != self._occasion and self.training.backprop is None else None

    def inputs(self, controller: Controller) -> list[float]:
        backprop, agent_state = self.training.backprop, self.agent_state
        values = (
            backprop.values[0][0].tolist()
            if backprop
            else list(agent_state.inputs)
            if agent_state
            else self._by_hand[1]
        )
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
            session.change(
                "Teach", ("controllers", str(session.shown.controller)), edits.taught(controller, inputs, action)
            )
            self.set(inputs)
            self.training.learn_now()
