"""How a game has called its config so far, so that a reload never takes up one on which such a call would raise."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ..declare.errors import InputError, JsonPath, quoted
from ..declare.hints import Name
from ..declare.spec import Spec
from ..declare.tree import find, live_values
from ..neuro.controller import SENSES, Controller
from ..query.dynamic import AttributeCondition, FromAttribute
from ..query.node import Node
from ..rules.needs import items_under
from ..rules.rules import SECTIONS, Rules
from ..world.entities import Entity


class Call(NamedTuple):
    """The shape of a call, without its values."""

    section: str
    name: str
    has_agent: bool = True
    has_selector: bool = True
    given: frozenset[str] = frozenset()  # These name the parameters or inputs.


class Usage:
    def __init__(self) -> None:
        self._agents: dict[Call, set[str]] = {}

    def note(self, call: Call, agent: str | None) -> None:
        self._agents.setdefault(call, set()).update(() if agent is None else (agent,))

    def keep(self, present: Mapping[str, Entity]) -> None:
        """Forget the agents that have gone, since a long game may have any number."""
        for agents in self._agents.values():
            agents.intersection_update(present)

    def faults(self, old: Rules, new: Rules, present: Mapping[str, Entity]) -> Iterator[InputError]:
        """What would go wrong with the new rules that did not with the old."""
        for call, agents in self._agents.items():
            if call.name not in getattr(new, call.section):
                yield InputError(f"{quoted(call.name)} is missing, and the game uses it", (call.section,))
                continue
            known = {fault.message for fault in _call_faults(old, call)}
            yield from (fault for fault in _call_faults(new, call) if fault.message not in known)
            for attribute, path in _newly_read(old, new, call):
                for agent in sorted(agents.intersection(present)):
                    if attribute not in present[agent].attributes:
                        yield InputError(f"this reads {quoted(attribute)}, which the agent {quoted(agent)} lacks", path)
        yield from self._faults_of_the_uncalled(old, new, present) if present else ()

    def _faults_of_the_uncalled(self, old: Rules, new: Rules, present: Mapping[str, Entity]) -> Iterator[InputError]:
        """Anyone might be the agent of what has not been called yet, so someone must have what it reads."""
        called = {(call.section, call.name) for call in self._agents}
        owned = {attribute for entity in present.values() for attribute in entity.attributes}
        for section in SECTIONS:
            for name in getattr(new, section):
                if name in getattr(old, section) and (section, name) not in called:
                    for attribute, path in _newly_read(old, new, Call(section, name)):
                        if attribute not in owned:
                            yield InputError(f"this reads {quoted(attribute)}, which no observed entity has", path)


def _call_faults(rules: Rules, call: Call) -> Iterator[InputError]:
    path, item = (call.section, call.name), getattr(rules, call.section)[call.name]
    if isinstance(item, Controller):
        for name in sorted(call.given.difference(item.input_names)):
            yield InputError(f"the input {quoted(name)} is missing, and the game gives it", path)
        for one in item.inputs:
            if one.name not in call.given and not (
                call.has_agent and (call.has_selector or not SENSES[one.sense].needs_selector)
            ):
                yield InputError(f"the game gives no input {quoted(one.name)}, and nothing to sense it with", path)
        return
    for name in sorted(call.given.difference(getattr(item, "params", ()))):
        yield InputError(f"the parameter {quoted(name)} is missing, and the game sets it", path)
    if not call.has_agent and any(_needs_an_agent(part) for _, part in _parts_run(rules, call)):
        yield InputError("this needs an agent (self), and the game names none", path)


def _needs_an_agent(part: Spec) -> bool:
    return any(
        (isinstance(hint, Name) and hint.of == "context" and value == "self")
        or isinstance(value, FromAttribute)
        or (isinstance(value, Node) and value.needs_agent())
        for _, hint, value in live_values(part)
    )


def _parts_run(rules: Rules, call: Call) -> list[tuple[JsonPath, Spec]]:
    item = getattr(rules, call.section)[call.name]
    return [((call.section, call.name), item), *items_under(rules, [item]).items()]


def _newly_read(old: Rules, new: Rules, call: Call) -> list[tuple[str, JsonPath]]:
    known = {attribute for attribute, _ in _attributes_read(old, call)}
    return [(attribute, path) for attribute, path in _attributes_read(new, call) if attribute not in known]


def _attributes_read(rules: Rules, call: Call) -> Iterator[tuple[str, JsonPath]]:
    """The agent's attributes without which the call raises, and where each is read."""
    for root, part in _parts_run(rules, call):
        for index, one in enumerate(part.inputs if isinstance(part, Controller) else ()):
            if one.sense == "attribute" and one.name not in call.given:
                yield one.attribute_read, (*root, "inputs", index)
        for path, _, value in live_values(part):
            if isinstance(value, FromAttribute) and not _is_guarded(part, path, value.attribute):
                yield value.attribute, (*root, *path)


def _is_guarded(part: Spec, path: JsonPath, attribute: str) -> bool:
    """Whether a condition around the value switches it off for an agent that lacks the attribute."""
    conditions = (one for end in range(len(path)) for one in getattr(find(part, path[:end]), "when", ()))
    return any(isinstance(one, AttributeCondition) and one.attribute == attribute for one in conditions)
