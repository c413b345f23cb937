"""What queries, selectors and controllers build on, and what they need from a game."""

from collections.abc import Iterable, Iterator

from ..declare.errors import InputError, JsonPath, quoted
from ..declare.hints import Name, NameKind
from ..declare.spec import Spec
from ..declare.tree import live_values
from ..query.generators.sources import Merge
from ..query.node import Node
from ..query.tests.memory import Threat
from ..world.contract import QUESTIONS, Question, World
from ..world.entities import BUILT_IN_CONTEXTS, QueryContext
from ..world.events import DAMAGED, TARGET_LOST
from .rules import Requirements, Rules


def queries_under(rules: Rules, users: Iterable[Spec]) -> set[str]:
    """The queries that these build on, however indirectly."""
    found: set[str] = set()
    waiting = list(users)
    while waiting:
        user = waiting.pop()
        contexts = [rules.contexts[name] for name in _names([user], "context") if name in rules.contexts]
        new = (_names([user, *contexts], "query") & rules.queries.keys()) - found
        found |= new
        waiting += [rules.queries[name] for name in new]
    return found


def requirements_of(rules: Rules) -> Requirements:
    """Muted parts need nothing."""
    users: list[Spec] = [*rules.queries.values(), *rules.selectors.values()]
    named = _names(users, "context").difference(BUILT_IN_CONTEXTS)
    contexts = {name: rules.contexts[name] for name in named if not isinstance(rules.contexts[name], QueryContext)}
    users += contexts.values()
    parts = [value for user in users for _, _, value in live_values(user) if isinstance(value, Spec)]
    hits = {DAMAGED for part in parts if isinstance(part, Threat)}
    needs = {
        "contexts": contexts,
        "attributes": _names(users, "attribute").union(_sensed_attributes(rules)),
        "events": (_names(users, "event") | hits) - {TARGET_LOST},
        "tags": _names(users, "tag"),
        "obstacle_tags": _names(users, "obstacle tag"),
        "area_tags": _names(users, "area tag"),
        "plugins": {part.kind for part in parts if "." in part.kind},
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
    values = (found for user in users for found in live_values(user))
    return {name for _, hint, name in values if isinstance(hint, Name) and hint.of == kind}


def _sensed_attributes(rules: Rules) -> Iterator[str]:
    for controller in rules.controllers.values():
        yield from (one.attribute_read for one in controller.inputs if one.sense == "attribute")
