"""Scenarios as stored: other situations on the same level."""

from typing import Annotated

from pydantic import Field

from ..declare.errors import check_unique
from ..declare.hints import Name, Number, Part, Several
from ..declare.spec import Spec
from .entities import PlacedEntity
from .script import Simulation

Entities = Annotated[tuple[PlacedEntity, ...], Several("Entities", each=Part("Entity", of=PlacedEntity))]
Self = Annotated[str | None, Name("Self", "The agent that asks.", of="entity", unset="nobody")]
Target = Annotated[str | None, Name("Target", "The agent's target.", of="entity", unset="nobody")]
Seed = Annotated[int, Number("Seed", "Decides random picks, scatter and noise.", whole=True, fixed=True)]

ROLES = ("agent", "target", "seed")


class Scenario(Spec):
    """A named situation, with entities and a script of its own. The project's own are its main scenario."""

    title = "Scenario"
    since = 2

    agent: Self = None
    target: Target = None
    seed: Seed = 0
    entities: Entities = ()
    simulation: Annotated[Simulation, Part("Simulation", of=Simulation)] = Field(default_factory=Simulation)

    def check(self) -> None:
        check_unique([entity.id for entity in self.entities], "id", "entities", "id")
