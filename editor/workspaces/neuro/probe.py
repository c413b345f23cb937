"""The inputs that the controller on show is tried on, and teaching it the answer for them."""

from collections.abc import Sequence

from ....model.arrays import Floats
from ....model.neuro import edits
from ....model.neuro.controller import Controller, NetworkController
from ....model.runtime.agent_state import AgentState
from ...commands import teaching
from ...state.session import Session
from .training import Training


class Probe:
    """The inputs are a living agent's at the playhead, or are set by hand."""

    def __init__(self, session: Session, training: Training) -> None:
        self.session, self.training = session, training
        self._by_hand: tuple[object, list[float]] = (None, [])

    @property
    def _moment_key(self) -> object:
        session = self.session
        return session.document, session.shown.controller, session.shown.agent, session.playback.tick

    @property
    def agent_state(self) -> AgentState | None:
        """Setting an input stops following the agent until the playhead moves."""
        state = self.session.results.moment and self.session.results.moment.living_agent
        own = state and state.behaviour and state.behaviour.controller == self.session.shown.controller
        return state if own and self._by_hand[0] != self._moment_key and self.training.backprop is None else None

    def inputs(self, controller: Controller) -> list[float]:
        backprop, state = self.training.backprop, self.agent_state
        values = backprop.inputs.tolist() if backprop else list(state.inputs) if state else self._by_hand[1]
        if len(values) == len(controller.inputs):
            return values
        # A range of a few units starts at 1, and any other in its middle.
        return [
            one.reading((1 if one.max - one.min <= 5 else (one.min + one.max) / 2) / (one.scale or 1))
            for one in controller.inputs
        ]

    def set(self, values: Sequence[float]) -> None:
        self._by_hand = self._moment_key, list(values)
        self.training.leave_backprop()

    def set_one(self, controller: Controller, place: int, value: float) -> None:
        values = self.inputs(controller)
        self.set([*values[:place], float(value), *values[place + 1 :]])

    def outputs(self, controller: Controller, inputs: Floats) -> Floats:
        network = self.training.network if isinstance(controller, NetworkController) else None
        return network.forward(inputs)[-1] if network else controller.outputs(inputs)

    def teach(self, inputs: Sequence[float], action: str) -> None:
        """In mid-play it holds from this moment on. At the start it is an edit, after which the network trains."""
        session, controller = self.session, self.training.controller
        is_in_play = not session.playback.at_start or session.playback.teaching.demonstration
        if is_in_play and session.project.controller_of(teaching.pupil(session)) == session.shown.controller:
            self.training.stop()
            self.training.leave_backprop()
            teaching.correct(session, inputs, action)
        elif controller is not None:
            self.training.stop()
            session.change(
                "Teach", ("controllers", str(session.shown.controller)), edits.taught(controller, inputs, action)
            )
            self.set(inputs)
            self.training.learn_now()
