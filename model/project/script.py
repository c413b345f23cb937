"""What happens when in a simulation, as stored."""

import math
from typing import Annotated

from pydantic import Field

from ..arrays import EPSILON
from ..declare.errors import InputError
from ..declare.hints import Flag, Name, Named, Number, Numbers, Part, Several
from ..declare.spec import Spec
from ..declare.words import amount
from ..world.events import DAMAGED
from ..world.units import METRES, XY


class Cue(Spec):
    """Something that happens to one entity, on the first tick at or after its time."""

    title = "Scripted event"

    time: Annotated[float, Number("Time", unit="s", least=0, fixed=True)]
    entity: Annotated[str, Name("Happens to", of="entity")]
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
        XY | None,
        Numbers("Put it at", "It jumps there. A route takes no notice.", parts=("x", "y"), each=METRES, start=(0, 0)),
    ] = None
    remove: Annotated[bool, Flag("Remove it", "It leaves the scenario for good.")] = False
    set: Annotated[dict[str, float], Named("Set attributes", each=Number("Attribute", fixed=True, start=1))] = Field(
        default_factory=dict
    )

    def check(self) -> None:
        if not (self.set or self.event or self.remove or self.position or self.damage is not None):
            raise InputError('a script row needs "set", "event", "damage", "position" or "remove"')

    @property
    def events(self) -> list[str]:
        return [*([self.event] if self.event else []), *([DAMAGED] if self.damage is not None else [])]

    def describe(self) -> str:
        parts = [f"{name} becomes {amount(value)}" for name, value in self.set.items()]
        parts += [self.event] if self.event else []
        parts += [f"is put at {amount(self.position[0])}, {amount(self.position[1])}"] if self.position else []
        if self.damage is not None:
            parts.append(f"takes {amount(self.damage)} damage" + (f" from {self.source}" if self.source else ""))
        return f"{self.entity}: {', '.join([*parts, 'is removed'] if self.remove else parts)}"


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
