"""The bar over the canvas that says who is in control, and what to do with what was done in mid-play."""

from functools import partial

import numpy as np

from ...model.declare.words import counted
from ...model.picture.colours import DIM, PIN, WARNING, shade
from ...model.picture.marks import TEXT, shortened, text_width
from ...model.world.units import XY
from ...widgets import theme
from ...widgets.controls import button, text, toggle
from ...widgets.view import Element
from ..commands import building, keys, teaching
from ..state.session import Session

PADDING, ROW_GAP = (8, 5), 4
_NAME = 110  # A name is shortened to this many pixels.
_NOT_LEARNT = "The network cannot fit these without forgetting other examples. Keep them, add hidden cells, and train."


def play_bar(session: Session, room: float) -> list[list[Element]]:
    """Its rows. There are none while it has nothing to offer."""
    playback = session.playback
    if not session.shown.is_own or playback.dragging_since is not None:
        return []
    parts = _control(session) if playback.teaching.demonstration else [*_offer(session), *_teaching(session)]
    rows: list[list[Element]] = [[]]
    for part in parts:
        rows += [[]] * (_width_of([*rows[-1], part]) > room)
        rows[-1].append(part)
    return [one for one in (*rows, _drags(session)) if one]


def size_of(rows: list[list[Element]]) -> XY:
    return max(map(_width_of, rows), default=1), len(rows) * (theme.ROW + ROW_GAP) - ROW_GAP + 2 * PADDING[1]


def _width_of(row: list[Element]) -> float:
    def width(one: Element) -> float:
        label = one.config.get("label")
        return text_width(one.value, TEXT) if label is None else text_width(label, TEXT) + 12

    return sum(width(one) + theme.GAP for one in row) + 2 * PADDING[0]


def _key(session: Session, title: str, usual: str) -> str:
    own = session.preferences.settings.keys
    return keys.shown(own.get(title, "" if usual in own.values() else usual))


def _switch(session: Session, words: str, tip: str) -> Element:
    key, switch = _key(session, teaching.TAKE_OVER, teaching.TAKE_OVER_KEY), partial(teaching.toggle_control, session)
    return button(f"{words} ({key})" if key else words, switch, tip=tip, name=words)


def _offer(session: Session) -> list[Element]:
    if session.view.workspaces.get(session.view.workspace) != "controllers" or not teaching.pupil_state(session):
        return []
    return [
        _switch(session, "Take over", "Choose this agent's actions yourself, and its network learns to do as you do")
    ]


def _control(session: Session) -> list[Element]:
    name, state = teaching.pupil(session), teaching.pupil_state(session)
    if (network := teaching.network_of(session, name)) is None:
        return []
    parts = [text(f"You control {shortened(name or '', _NAME)}:", PIN, name="play bar/who")]
    shortcuts = [_key(session, *one) for one in teaching.CHOICES.items()] + [""] * len(network.actions)
    for place, (action, key) in enumerate(zip(network.actions, shortcuts, strict=False)):
        look = theme.chosen() if state and state.action == action else theme.tinted(shade(place))
        label, choose = shortened(action, _NAME) + f" ({key})" * bool(key), partial(teaching.choose, session, action)
        parts.append(button(label, choose, theme=look, name=f"choose/{action}", tip="Do this, and teach it"))
    demonstration, back = session.playback.teaching.demonstration, "Let its network choose again"
    state_of_play = _tally(session) if demonstration and demonstration.action else [text("Choose one to begin.", DIM)]
    return [*parts, _switch(session, "Hand back", back), *state_of_play]


def _tally(session: Session) -> list[Element]:
    examples, missed = sum(one.teach is not None for one in session.playback.instructions()), _not_learnt(session)
    tally = text(counted(examples, "example"), DIM, name="play bar/examples")
    return (
        [tally, text(f"{missed} not learnt", WARNING, tip=_NOT_LEARNT, name="play bar/missed")] if missed else [tally]
    )


def _not_learnt(session: Session) -> int:
    """Of the examples that were taught by the playhead, and have not been replaced."""
    project, moment, played = session.project, session.results.moment, session.results.played
    if moment is None or played is None or played.moment is None or played.project is not session.shown.scenario:
        return 0
    latest = {}
    for cue in sorted(session.playback.instructions(), key=lambda one: one.time):
        if cue.teach and cue.time <= moment.situation.time:
            latest[project.controller_of(cue.entity), *cue.teach.inputs.values()] = cue.teach.action
    networks = moment.taught
    return sum(
        networks[name].actions[int(networks[name].outputs(np.array([inputs])).argmax())] != action
        for (name, *inputs), action in latest.items()
    )


def _teaching(session: Session) -> list[Element]:
    if not (cues := session.playback.instructions()):
        return []
    if session.playback.playing:  # The buttons would hide the agent that the user is watching.
        return [*_tally(session), text("Pause to keep.", DIM)]
    in_network = "Put the examples and the weights in the controller, so that it knows them from the start"
    in_script = "Store them as scripted events, so that they happen again at the same moments"
    learn, has_examples = partial(teaching.keep_in_network, session), any(one.teach for one in cues)
    return [
        *_tally(session),
        toggle("Keep in network", has_examples, learn, enabled=has_examples, tip=in_network),
        button("Keep in script", partial(teaching.keep_in_script, session), tip=in_script, name="teaching/script"),
        button("Discard", session.playback.teaching.discard, tip="Forget them", name="teaching/discard"),
    ]


def _drags(session: Session) -> list[Element]:
    if not session.playback.has_drags:
        return []
    keep = "Keep as route" if session.playback.routes else "Keep in script"
    return [
        text("Dragged movement:"),
        toggle(keep, True, partial(building.keep_drags, session)),
        button("Discard", session.playback.discard_drags),
    ]
