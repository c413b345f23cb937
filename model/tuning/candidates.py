"""Tests that a query could add, to tell apart spots that its own tests cannot."""

from collections.abc import Iterator
from typing import Any

from ..declare.words import fresh_name
from ..project.lengths import scaled_to_level
from ..project.project import Project
from ..query.query import Option
from ..query.tests import TESTS, PointTest
from ..world.entities import BUILT_IN_CONTEXTS, QueryContext

# The plainer tests come first, since of two that do equally well the earlier is offered.
_RELATIVE = ("distance", "visible", "path_length", "elevation", "facing", "directness", "low_cover", "path_exposure")
_MORE_FIELDS: dict[str, list[dict[str, Any]]] = {
    "visible": [{"item_height": 0.9}, {}],
    "path_length": [{"unreachable": "keep"}],
    "path_exposure": [{"unreachable": "keep"}],
}
_NEVER_OF_SELF = ("directness", "low_cover", "path_exposure")
MOST_NAMES = 6  # Only this many contexts, area tags or attributes are tried, to keep the search short.


def unused_tests(project: Project, option: Option) -> Iterator[PointTest]:
    """Tests that measure what no scored test of the option does, each with a weight of 0."""
    scored = {test.measuring() for test in option.tests if test.score and test.enabled and not test.when}
    taken = {test.id for test in option.tests}
    for kind, fields in _kinds(project):
        name = fresh_name(f"{kind}_{fields['context']}" if "context" in fields else kind, taken)
        test = scaled_to_level(
            TESTS.members[kind].starter(id=name, filter=None, score={"weight": 0}, **fields), project.level
        )
        if test.measuring() not in scored:
            yield test


def _kinds(project: Project) -> Iterator[tuple[str, dict[str, Any]]]:
    named = [name for name, context in project.contexts.items() if not isinstance(context, QueryContext)]
    for kind in _RELATIVE:
        for context in (*BUILT_IN_CONTEXTS, *named[:MOST_NAMES]):
            if context != "self" or kind not in _NEVER_OF_SELF:
                yield from ((kind, {"context": context} | more) for more in _MORE_FIELDS.get(kind, [{}]))
    yield from ((kind, {}) for kind in ("clearance", "dot"))
    tags = sorted({tag for area in project.level.areas for tag in area.tags})
    yield from (("in_area", {"tag": tag}) for tag in tags[:MOST_NAMES])
    attributes = sorted({name for entity in project.entities for name in entity.attributes})
    yield from (("attribute", {"name": name}) for name in attributes[:MOST_NAMES])
