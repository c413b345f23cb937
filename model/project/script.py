"""What happens when in a simulation, as stored."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Annotated

from pydantic import Field

from ..arrays import EPSILON
from ..declare.errors import InputError, quoted, unknown
from ..declare.hints import Flag, Name, Named, Number, Part, Several, Text
from ..declare.spec import Spec
from ..declare.words import amount
from ..neuro.controller import Controller, NetworkController
from ..world.events import DAMAGED
from ..world.units import Position, position_hint


class Correction(Spec):
    """An example that an agent's network learns in mid-play. Every agent that shares the network follows it."""

    title = "Correction"

    action: Annotated[str, Text("It should", start="attack")]
    inputs: Annotated[
        dict[str, float], Named("Where", "A number for each input.", each=Number("Input", fixed=True, start=1))
    ] = Field(default_factory=dict)


class Cue(Spec):
    """Something that happens to one entity or door, on the first tick at or after its time."""

    title = "Scripted event"

    time: Annotated[float, Number("Time", unit="s", least=0, fixed=True)]
    entity: Annotated[str | None, Name("Happens to", of="entity", unset="nobody")] = None
    event: Annotated[
        str | None, Name("Event", "Any text. A reactive selector evaluates on the events that it lists.", of="event")
    ] = None
    damage: Annotated[
        float | None,
        Number(
            "Damage",
            "Sends `damaged`, and counts as threat from the source.",
            least=0,
            slider=(0, 100),
            fixed=True,
            start=20,
        ),
    ] = None
    source: Annotated[str | None, Name("Dealt by", of="entity", unset="nobody")] = None
    position: Annotated[
        Position | None, position_hint("Put it at", "It jumps there. A route takes no notice.", start=(0, 0))
    ] = None
    remove: Annotated[bool, Flag("Remove it", "It leaves the scenario for good.")] = False
    set: Annotated[dict[str, float], Named("Set attributes", each=Number("Attribute", fixed=True, start=1))] = Field(
        default_factory=dict
    )
    act: Annotated[
        str | None, Text("Take over", "It does this action until it is handed back.", start="attack", since=2)
    ] = None
    hand_back: Annotated[bool, Flag("Hand back", "Its controller chooses its actions again.", since=2)] = False
    teach: Annotated[Correction | None, Part("Teach", of=Correction, since=2)] = None
    open: Annotated[str | None, Name("Open", "An obstacle or a link.", of="door", unset="no door", since=2)] = None
    shut: Annotated[str | None, Name("Shut", "An obstacle or a link.", of="door", unset="no door", since=2)] = None

    def check(self) -> None:
        does = self.set or self.event or self.remove or self.position or self.damage is not None or self.instructs
        if not does and not self.doors:
            keys = '"set", "event", "damage", "position", "remove", "act", "hand_back", "teach", "open" or "shut"'
            raise InputError(f"a script row needs {keys}")
        if does and self.entity is None:
            raise InputError("this is required but missing", ("entity",))
        if self.act is not None and self.hand_back:
            raise InputError("one row cannot both take over and hand back", ("hand_back",))

    @property
    def doors(self) -> dict[str, bool]:
        return {door: is_open for door, is_open in ((self.open, True), (self.shut, False)) if door is not None}

    @property
    def instructs(self) -> bool:
        """Whether it needs an agent that has a controller."""
        return self.act is not None or self.hand_back or self.teach is not None

    def faults(self, controller: Controller | None) -> Iterator[InputError]:
        """What does not suit its entity's controller."""
        if controller is None:
            if self.instructs:
                yield InputError(f"{quoted(self.entity)} has no controller to teach or take over from", ("entity",))
            return
        for path, action in ((("act",), self.act), (("teach", "action"), self.teach and self.teach.action)):
            if action is not None and action not in controller.actions:
                yield InputError(unknown("action", action, controller.actions), path)
        if self.teach is None:
            return
        if not isinstance(controller, NetworkController):
            yield InputError(f"{quoted(self.entity)} has a utility table, and only a network can be taught", ("teach",))
        for name in sorted(self.teach.inputs.keys() - controller.input_names):
            yield InputError(unknown("input", name, controller.input_names), ("teach", "inputs", name))
        for name in controller.input_names:
            if name not in self.teach.inputs:
                yield InputError(f"the input {quoted(name)} needs a number", ("teach", "inputs"))

    def following(self, old: Controller, new: Controller, renamed_actions: Mapping[str, str]) -> "Cue | None":
        """The event after an edit to its entity's controller. There is none if it was only about a lost action."""

        def action_for(action: str | None) -> str | None:
            return action if (action := renamed_actions.get(action or "", action)) in new.actions else None

        teach = None
        if self.teach is not None and (action := action_for(self.teach.action)):
            earlier = old.input_names if len(old.inputs) == len(new.inputs) else new.input_names
            inputs = {name: self.teach.inputs.get(was, 0) for name, was in zip(new.input_names, earlier, strict=True)}
            teach = {"action": action, "inputs": inputs}
        act = action_for(self.act)
        with suppress(InputError):
            return self.changed(act=act, hand_back=self.hand_back or bool(self.act and not act), teach=teach)
        return None

    @property
    def events(self) -> list[str]:
        return [*([self.event] if self.event else []), *([DAMAGED] if self.damage is not None else [])]

    def describe(self) -> str:
        parts = [f"{name} becomes {amount(value)}" for name, value in self.set.items()]
        parts += [self.event] if self.event else []
        parts += [f"is put at {amount(self.position[0])}, {amount(self.position[1])}"] if self.position else []
        parts += [f"is made to {self.act}"] if self.act else ["is handed back"] * self.hand_back
        if self.teach is not None:
            inputs = ", ".join(f"{name} {amount(value)}" for name, value in self.teach.inputs.items())
            parts.append(f"learns to {self.teach.action} at {inputs}")
        if self.damage is not None:
            parts.append(f"takes {amount(self.damage)} damage" + (f" from {self.source}" if self.source else ""))
        parts += ["is removed"] if self.remove else []
        doors = [f"{door} {'opens' if is_open else 'shuts'}" for door, is_open in self.doors.items()]
        return "; ".join([f"{self.entity}: {', '.join(parts)}", *doors] if parts else doors)


class Simulation(Spec):
    """Tick k happens at k × tick seconds: the script, then movement, then decisions."""

    title = "Simulation"

    tick: Annotated[
        float, Number("Tick", "The time between steps.", unit="s", least=1e-4, slider=(0.02, 0.5), fixed=True)
    ] = 0.05
    duration: Annotated[
        float, Number("Length", "How much of it the editor plays.", unit="s", above=0, slider=(5, 120), fixed=True)
    ] = 20.0
    script: Annotated[tuple[Cue, ...], Several("Script", each=Part("Event", of=Cue))] = ()

    def tick_at_or_after(self, time: float) -> int:
        return math.ceil(time / self.tick - 1e3 * EPSILON)

    def tick_at_or_before(self, time: float) -> int:
        return math.floor(time / self.tick + 1e3 * EPSILON)

    def time_of(self, tick: int) -> float:
        return round(tick * self.tick, 9)
