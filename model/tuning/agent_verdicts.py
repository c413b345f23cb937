"""Whether an expectation holds for what a living agent did, and why, in a designer's words."""

import numpy as np
import shapely

from ..arrays import EPSILON, Bools, lengths, rows
from ..declare.words import amount, counted
from ..history.history import NOBODY, History
from ..project.expectations import Does, IsIn, OnAgent, OnMoment, Settles, spot_text
from ..runtime.movement import ON_THE_SPOT, Move
from ..world.contract import World
from .verdicts import Verdict, in_region


def judge_agent(expectation: OnAgent, history: History, until: float, world: World) -> Verdict:
    """`until` is the expectation's `last_moment`."""
    clock = history.clock
    history = history.until(clock.tick_at_or_before(until) + 1)
    tick = clock.tick_at_or_before(expectation.time) if isinstance(expectation, OnMoment) else history.length - 1
    if history.actions[tick] == NOBODY:
        gone = clock.time_of(int(np.argmax(history.actions == NOBODY)))
        return Verdict(expectation, False, f"The agent is removed at {amount(gone, 's')}.", time=gone)
    if isinstance(expectation, Settles):
        return _rest(expectation, history)
    if isinstance(expectation, IsIn):
        return _place(expectation, history, tick, world)
    assert isinstance(expectation, Does)
    return _action(expectation, history, tick)


def _rest(expectation: Settles, history: History) -> Verdict:
    clock, end, here = history.clock, history.length - 1, history.trail[history.length - 1]
    steps = np.flatnonzero(lengths(np.diff(history.trail[: end + 1], axis=0)) > ON_THE_SPOT) + 1
    rests_from = max([0.0, *map(clock.time_of, steps[-1:].tolist()), *(one.time for one in history.moves[-1:])])
    by = amount(expectation.settles_by, "s")
    if rests_from <= expectation.settles_by + EPSILON:
        reason = f"It comes to rest at {amount(rests_from, 's')}" if len(steps) else "It never moves"
        reason += f", and is still at {spot_text(here)} at {amount(clock.time_of(end), 's')}."
        return Verdict(expectation, True, reason, wanted=here[None], time=rests_from)
    if rests_from < clock.time_of(end):
        outcome = f"It comes to rest only at {amount(rests_from, 's')}."
    else:
        outcome = f"It has not come to rest by {amount(rests_from, 's')}."
    if late := [one for one in history.moves if one.time > expectation.settles_by + EPSILON]:
        reason = f"{outcome} After {by} it changes destination {counted(len(late), 'time')}"
        reason += f"{', first' * (len(late) > 1)} at {amount(late[0].time, 's')}, because {late[0].reason}."
        spots = rows([one.new[:2] for one in late if one.new], 2)
        return Verdict(expectation, False, reason, unwanted=spots, time=late[0].time)
    move = history.move_at(expectation.settles_by)
    going = f"still walking to {spot_text(move.new)}" if move and move.new else "still moving"
    spots = history.trail[[clock.tick_at_or_before(expectation.settles_by)]]
    return Verdict(expectation, False, f"{outcome} At {by} it is {going}.", unwanted=spots, time=expectation.settles_by)


def _place(expectation: IsIn, history: History, tick: int, world: World) -> Verdict:
    trail = history.trail[: history.length]
    is_inside, here = in_region(expectation, trail, world), trail[[tick]]
    reason = f"At {amount(expectation.time, 's')} it is at {spot_text(here[0])}"
    if is_inside[tick]:
        return Verdict(expectation, True, f"{reason}, in the region.", wanted=here, time=expectation.time)
    away = expectation.shape().outline().distance(shapely.Point(here[0, :2]))
    where = f"{amount(away, 'm', 2)} from the region" if away else "on another floor than the region"
    when = _nearest_spell(history, is_inside, tick)
    reason += f", {where}. It {f'is there {when}' if when else 'never gets there'}."
    reason += _why_there(history.move_at(expectation.time))
    return Verdict(expectation, False, reason, unwanted=here, time=expectation.time)


def _why_there(move: Move | None) -> str:
    if move is None:
        return " It has had no destination yet."
    change = f"set out for {spot_text(move.new)}" if move.new else "gave up its destination"
    return f" At {amount(move.time, 's')} it {change}, because {move.reason}."


def _action(expectation: Does, history: History, tick: int) -> Verdict:
    actions = history.actions[: history.length]
    action = history.action_names[actions[tick]]
    reason, passed = f"At {amount(expectation.time, 's')} its action is {action}", action == expectation.does
    if passed:
        reason += f", as it is {_nearest_spell(history, actions == actions[tick], tick)}."
    else:
        when = _nearest_spell(history, actions == history.action_names.index(expectation.does), tick)
        reason += f", not {expectation.does}. " + (f"It does that {when}." if when else "It never does that.")
    here, nowhere = history.trail[[tick]], history.trail[:0]
    return Verdict(
        expectation, passed, reason, here if passed else nowhere, nowhere if passed else here, time=expectation.time
    )


def _nearest_spell(history: History, holds: Bools, tick: int) -> str:
    """Words for the unbroken stretch of ticks on which something holds that is nearest to a tick, if there is one."""
    starts, ends = np.flatnonzero(np.diff(holds, prepend=False, append=False)).reshape(-1, 2).T
    if not len(starts):
        return ""
    nearest = np.maximum(starts - tick, tick - (ends - 1)).argmin()
    start, end = (amount(history.clock.time_of(int(one[nearest])), "s") for one in (starts, ends))
    return f"from {start} on" if ends[nearest] == len(holds) else f"from {start} until {end}"
