"""What the rules build on, and what they need from a game."""

from collections.abc import Iterable, Iterator

from ..declare.errors import InputError, JsonPath, quoted
from ..declare.hints import Name, NameKind
from ..declare.spec import Spec
from ..declare.tree import live_values, once_per_spec, version_needed
from ..neuro.controller import Input
from ..query.generators.sources import Merge
from ..query.node import Node
from ..query.tests.memory import Threat
from ..world.contract import QUESTIONS, Question, World
from ..world.entities import Group
from ..world.events import DAMAGED, TARGET_LOST
from .rules import NAMED, SECTIONS, Requirements, Rules


def items_under(rules: Rules, users: Iterable[Spec]) -> dict[tuple[str, str], Spec]:
    """All that these build on, however indirectly, contexts included, by section and name."""
    found: dict[tuple[str, str], Spec] = {}
    waiting = list(users)
    while waiting:
        user = waiting.pop()
        for section, noun in NAMED.items():
            for name in sorted(_names([user], noun)):
                if name in (items := getattr(rules, section)) and (section, name) not in found:
                    found[section, name] = items[name]
                    waiting.append(items[name])
    return found


def requirements_of(rules: Rules) -> Requirements:
    """Muted parts need nothing."""
    users: list[Spec] = [item for section in SECTIONS for item in getattr(rules, section).values()]
    contexts = {name: one for (_, name), one in items_under(rules, users).items() if isinstance(one, Group)}
    users += contexts.values()
    parts = [value for user in users for _, _, value in live_values(user) if isinstance(value, Spec)]
    inputs = [part for part in parts if isinstance(part, Input)]
    hits = any(isinstance(part, Threat) for part in parts) or any(one.sense == "time_since_hit" for one in inputs)
    needs = {
        "contexts": contexts,
        "attributes": _names(users, "attribute").union(one.attribute_read for one in inputs if one.reads_an_attribute),
        "events": _names(users, "event").union([DAMAGED] * hits) - {TARGET_LOST},
        "tags": _names(users, "tag"),
        "obstacle_tags": _names(users, "obstacle tag"),
        "area_tags": _names(users, "area tag"),
        "plugins": {part.kind for part in parts if "." in part.kind},
        # Readers of version 1 refuse a key that they do not know, so this one alone never makes a config version 2.
        "world": {one.name for _, _, one in questions_asked(rules)} if version_needed(rules) > 1 else (),
    }
    return Requirements.parse({key: sorted(names) for key, names in needs.items()})


def live_nodes(rules: Rules) -> Iterator[tuple[JsonPath, Node]]:
    """The generators, projections and tests that are not muted."""
    for section in ("queries", "selectors"):
        for name, item in getattr(rules, section).items():
            yield from (((section, name, *path), one) for path, _, one in live_values(item) if isinstance(one, Node))


def questions_asked(rules: Rules) -> Iterator[tuple[JsonPath, Node, Question]]:
    """Each optional question of the world, with the node that asks it. A merge leaves them to its generators."""
    for path, node in live_nodes(rules):
        asked = () if isinstance(node, Merge) else (QUESTIONS[name] for name in node.questions())
        yield from ((path, node, question) for question in asked if not question.basic)


def unanswered(rules: Rules, world: World) -> Iterator[InputError]:
    """A refusal for each node that asks what the world can neither answer nor estimate."""
    for path, node, question in questions_asked(rules):
        if not world.answers(question.name):
            what = f"the {node.family.noun} {quoted(node.kind)}" if node.family else "this"
            yield InputError(f"{what} needs {question.words}, and the world has no method {question.name}()", path)


def _names(users: Iterable[Spec], kind: NameKind) -> set[str]:
    return {name for user in users for of, name in _live_names(user) if of == kind}


@once_per_spec
def _live_names(user: Spec) -> set[tuple[NameKind, str]]:
    return {(hint.of, name) for _, hint, name in live_values(user) if isinstance(hint, Name)}
