"""Where a game would do otherwise than the editor: what it estimates, what it refuses, and what it never gets."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from ..declare.errors import JsonPath, quoted
from ..declare.words import first_few
from ..project.project import Project
from ..query.generators.terrain import CoverSpots
from ..query.node import Node
from ..rules.behaviour import Agent
from ..rules.needs import questions_asked
from ..rules.rules import Rules
from ..world.contract import Question
from ..world.partial import ESTIMATES


class Shortfall(NamedTuple):
    """A node asks a question that the game has no method for."""

    path: JsonPath
    node: Node
    question: Question

    @property
    def is_refused(self) -> bool:
        return self.question.name not in ESTIMATES

    @property
    def fate(self) -> str:
        return "refused" if self.is_refused else "estimated"

    @property
    def text(self) -> str:
        lack, words = f"a game without {self.question.name}()", self.question.words
        if self.is_refused:
            return f"{lack} refuses the whole export, since this needs {words}"
        if isinstance(self.node, CoverSpots) and self.node.tag:
            return f"{lack} estimates {words}, and ignores the tag {quoted(self.node.tag)}"
        return f"{lack} estimates {words}"


def shortfalls(rules: Rules, supplies: Collection[str]) -> list[Shortfall]:
    return [Shortfall(*asked) for asked in questions_asked(rules) if asked[2].name not in supplies]


def unexported(project: Project) -> Iterator[tuple[JsonPath, str]]:
    """Entities with the very same agent are spoken of once. One that only chooses targets needs only its selector."""
    alike: dict[str, list[int]] = {}
    for index, entity in enumerate(project.entities):
        if (agent := entity.agent) and (agent.overrides() if agent.behaviour else agent.controller):
            alike.setdefault(repr(agent.fields()), []).append(index)
    for first, *others in alike.values():
        agent, names = project.entities[first].agent, first_few(project.entities[one].id for one in others)
        assert agent is not None
        yield ("entities", first, "agent"), _why_unexported(agent) + (f" (likewise {names})" if others else "")


def _why_unexported(agent: Agent) -> str:
    if agent.behaviour is None:
        return "its agent is not exported until you make it a behaviour"
    labels = (hint.label.lower() for key in agent.overrides() if (hint := Agent.slots()[key].hint))
    return f"its overrides of {quoted(agent.behaviour)} are not exported: {', '.join(labels)}"
