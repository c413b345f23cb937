"""A whole agent as stored: its selector, its controller, and a query for each action."""

from typing import Annotated

from pydantic import Field

from ..declare.hints import Name, Named, Number, Text
from ..declare.spec import Spec


class Behaviour(Spec):
    """What makes an entity decide things in a simulation."""

    title = "Agent"

    selector: Annotated[str, Name("Selector", "How it chooses its target.", of="selector")]
    controller: Annotated[
        str | None,
        Name("Controller", "How it chooses its action. Without one it only chooses targets.", of="controller"),
    ] = None
    queries: Annotated[
        dict[str, str],
        Named("Goes by", "The query that finds the place for each action.", each=Name("Query", of="query")),
    ] = Field(default_factory=dict)
    speed: Annotated[float, Number("Speed", unit="m/s", least=0, slider=(0, 10), fixed=True)] = 3.0
    recheck: Annotated[
        float,
        Number(
            "Rechecks every",
            "It asks its query again, and may change its action, this often.",
            unit="s",
            least=0,
            slider=(0.1, 3),
            fixed=True,
        ),
    ] = 0.5
    attack_action: Annotated[str, Text("Attacks in", "During this action it strikes its target whenever it can.")] = (
        "attack"
    )
    damage: Annotated[
        float,
        Number(
            "Damage", "Taken from the target's `health`; at 0 that is removed.", least=0, slider=(0, 50), fixed=True
        ),
    ] = 10.0
    attack_range: Annotated[float, Number("Attack range", unit="m", least=0, slider=(0, 40), fixed=True)] = 12.0
    attack_time: Annotated[
        float, Number("Attack time", "From one strike to the next.", unit="s", least=0, slider=(0.1, 5), fixed=True)
    ] = 1.0
