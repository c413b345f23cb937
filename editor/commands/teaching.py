"""Commands that teach a living agent in mid-play, and keep what it has learnt."""

from collections.abc import Sequence

from ...model.declare.tree import replaced
from ...model.neuro.controller import NetworkController
from ...model.picture.colours import GOOD
from ...model.runtime.agent_state import AgentState
from ...model.simulation.imitation import correction, with_examples_learnt
from ..state.session import Session

TAKE_OVER, TAKE_OVER_KEY = "Take over, or hand back", "O"
CHOICES = {f"Choose action {number}": str(number) for number in range(1, 10)}  # Each title has its usual key.


def pupil(session: Session) -> str | None:
    """The agent that the user controls, or else the one on show, if it has a network that can be taught now."""
    demonstration = session.playback.teaching.demonstration
    name = demonstration.agent if demonstration else session.shown.agent
    return name if network_of(session, name) and session.shown.is_own else None


def network_of(session: Session, agent: str | None) -> NetworkController | None:
    controller = session.project.controllers.get(session.project.controller_of(agent) or "")
    return controller if isinstance(controller, NetworkController) and controller.layers else None


def pupil_state(session: Session) -> AgentState | None:
    """There is none once it has been removed, or until the simulation has caught up with an edit to its network."""
    moment, network = session.results.moment, network_of(session, name := pupil(session))
    state = moment and moment.agents.get(name or "")
    return state if state and network and state.action in network.actions and _fits(state, network) else None


def _fits(state: AgentState, network: NetworkController) -> bool:
    return len(state.inputs) == len(network.inputs)


def _now(session: Session) -> float:
    """In play the canvas may be a little behind the playhead, and the user answers what they see."""
    playback, moment = session.playback, session.results.moment
    tick = min(moment.tick, playback.tick) if moment and playback.playing else playback.tick
    return session.project.simulation.time_of(tick)


def correct(session: Session, inputs: Sequence[float], action: str) -> None:
    """From this moment on, the network of the agent on show gives this action for these inputs."""
    name, state = pupil(session), pupil_state(session)
    if session.playback.teaching.demonstration and state and tuple(inputs) == state.inputs:
        choose(session, action)
    elif name and (network := network_of(session, name)):
        readings = dict(zip(network.input_names, inputs, strict=True))
        session.playback.teaching.add(correction(_now(session), name, readings, action))


def toggle_control(session: Session) -> None:
    playback, name, state = session.playback, pupil(session), pupil_state(session)
    if playback.teaching.demonstration is not None:
        playback.hand_back()
    elif name and state and state.action:
        playback.teaching.take_over(_now(session), name, state.action)


def choose(session: Session, action: str) -> None:
    """The first choice starts the play."""
    playback, readings = session.playback, _readings(session)
    if (demonstration := playback.teaching.demonstration) is None or readings is None:
        return
    if playback.playing and action == demonstration.action:  # A key that is held down repeats.
        return
    is_first = demonstration.action is None
    playback.teaching.add(demonstration.choose(_now(session), readings, action))
    if is_first:
        playback.play()


def follow_demonstration(session: Session) -> bool:
    """Take an example when one is due, and hand back an agent that has gone. Says whether it did either."""
    playback, moment = session.playback, session.results.moment
    if (demonstration := playback.teaching.demonstration) is None:
        return False
    if pupil(session) is None or (moment and not moment.entity(demonstration.agent)):
        playback.hand_back()
        return True
    if (readings := _readings(session)) and (cue := demonstration.watch(_now(session), readings)):
        playback.teaching.add(cue)
        return True
    return False


def _readings(session: Session) -> dict[str, float] | None:
    state, network = pupil_state(session), network_of(session, pupil(session))
    return dict(zip(network.input_names, state.inputs, strict=True)) if state and network else None


def keep_in_script(session: Session) -> None:
    playback = session.playback
    playback.hand_back()
    script = [*session.project.simulation.script, *playback.instructions()]
    session.edit("Keep teaching in script", replaced(session.project, ("simulation", "script"), script))
    playback.teaching.discard()


def keep_in_network(session: Session) -> None:
    """The scenario then goes another way from its start, so the playhead returns there."""
    playback = session.playback
    examples = [one for one in playback.instructions() if one.teach]
    session.edit("Keep teaching in network", with_examples_learnt(session.project, examples))
    playback.teaching.discard()
    playback.rewind()
    session.dialogs.say("The network now has these examples from the start. Press Play to watch it.", GOOD)
