"""The names that a query can use, and what a half-built one lacks. It can be saved, but not run or exported."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

from ..declare.errors import InputError, JsonPath, quoted, unknown
from ..declare.hints import Name
from ..declare.spec import Spec, StandIn
from ..declare.tree import walk
from ..world.entities import BUILT_IN_CONTEXTS, Context, ListContext, QueryContext, sources_of
from . import plugged  # noqa: F401  (it gives generators and tests their stand-ins)
from .query import Query
from .tests import PointTest

NESTING_LIMIT = 32


@dataclass(frozen=True)
class Scope:
    """The named things that queries can refer to. Paths are from the root of the file."""

    queries: Mapping[str, Query]
    contexts: Mapping[str, Context]
    entity_ids: Collection[str]
    _found: dict[str, tuple[InputError, ...]] = field(default_factory=dict, init=False, compare=False)

    def faults(self, name: str) -> Iterator[InputError]:
        """The faults of the query itself, and of the queries that it builds on."""
        if name not in self._found:
            self._found[name] = tuple(self._faults(name, (), {}))
        return (InputError(fault.message, fault.path) for fault in self._found[name])

    def _faults(self, name: str, callers: tuple[str, ...], known: dict[str, str | None]) -> Iterator[InputError]:
        query, root = self.queries[name], ("queries", name)
        if not query.options:
            yield InputError("the query has no options yet; add a generator", (*root, "options"))
        for index, option in enumerate(query.options):
            if option.enabled and option.generator is None:
                yield InputError("this option needs a generator", (*root, "options", index, "generator"))
        for path, part in live_parts(query):
            for inner, message in self._part_faults(part, query.params, (*callers, name), known):
                yield InputError(message, (*root, *path, *inner))

    def part_faults(self, part: Spec, params: Collection[str]) -> Iterator[tuple[JsonPath, str]]:
        """The faults of a test, or another part, that is in no query."""
        return self._part_faults(part, params, (), {})

    def _part_faults(
        self, part: Spec, params: Collection[str], callers: tuple[str, ...], known: dict[str, str | None]
    ) -> Iterator[tuple[JsonPath, str]]:
        for path, _, inner in [((), None, part), *walk(part)]:
            if isinstance(inner, StandIn):
                yield (*path, "type"), inner.fault()
        if isinstance(part, PointTest) and part.filter is None and part.score is None:
            yield (), "a test needs a filter, a score or both"
        for path, hint, name in walk(part):
            if not isinstance(hint, Name):
                continue
            fault = None
            match hint.of:
                case "param" if name not in params:
                    fault = unknown("parameter", name, params)
                case "context":
                    fault = self.context_fault(name, callers, known)
                case "query":
                    fault = self._query_fault(name, callers, known)
            if fault:
                yield path, fault

    def context_fault(
        self, name: str, callers: tuple[str, ...] = (), known: dict[str, str | None] | None = None
    ) -> str | None:
        *before, name = sources_of(name, self.contexts)
        if name in before:
            return "contexts must not form a cycle: " + " -> ".join([*before[before.index(name) :], name])
        if len(before) > NESTING_LIMIT:
            return f"contexts are nested past the limit of {NESTING_LIMIT}"
        context = self.contexts.get(name)
        if context is None and name not in BUILT_IN_CONTEXTS:
            return unknown("context", name, [*BUILT_IN_CONTEXTS, *self.contexts])
        if isinstance(context, QueryContext):
            return self._query_fault(context.query, callers, {} if known is None else known)
        for entity in context.entities if isinstance(context, ListContext) else ():
            if entity not in self.entity_ids:
                return f"contexts.{name} lists an {unknown('entity', entity, self.entity_ids)}"
        return None

    def _query_fault(self, name: str, callers: tuple[str, ...], known: dict[str, str | None]) -> str | None:
        if name not in self.queries:
            return unknown("query", name, self.queries)
        if name in callers:
            return "queries must not form a cycle: " + " -> ".join([*callers[callers.index(name) :], name])
        if len(callers) >= NESTING_LIMIT:
            return f"queries are nested past the limit of {NESTING_LIMIT}"
        if name not in known:
            fault = next(self._faults(name, callers, known), None)
            lead = "" if fault and fault.message.startswith(("queries ", "in ")) else f"in {quoted(name)}: "
            known[name] = fault and lead + fault.message
        return known[name]


def live_parts(query: Query) -> Iterator[tuple[JsonPath, Spec]]:
    """The generators, projections, tests and pick that are not muted."""
    for index, option in enumerate(query.options):
        parts: dict[JsonPath, Spec | None] = {
            ("generator",): option.generator,
            ("projection",): option.projection,
        }
        parts |= {("tests", place): test for place, test in enumerate(option.tests) if test.enabled}
        if option.enabled:
            yield from ((("options", index, *path), part) for path, part in parts.items() if part is not None)
    yield ("pick",), query.pick
