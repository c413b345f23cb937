"""Edits to a query or a selector as the node editor makes them."""

from typing import Any, TypeVar

from ..declare.errors import InputError, JsonPath
from ..declare.hints import Name
from ..declare.spec import Spec
from ..declare.tree import find, inserted, removed, replaced, updated, value_at
from ..declare.words import fresh_name
from ..level.navgraphs import Navigation
from ..query.generators import Generator
from ..query.query import Projection
from ..query.tests import PointTest
from .edits import Edit
from .known_names import known_names
from .lengths import navigation_starts, scaled_to_level
from .node_paths import head_of, is_test, is_unwired, owner_of, row_of, rows_of, sink_of, switch_of, unwired_of
from .project import Project

S = TypeVar("S", bound=Spec)


def fresh(kind: type[S], project: Project, owner: JsonPath, old: Spec | None = None) -> S:
    """A new part at the level's scale that names things the project has, and keeps what fits of the one it replaces."""
    kept: dict[str, Any] = {}
    fields: dict[str, Any] = {"id": kind.kind} if issubclass(kind, PointTest) else {}
    for key, slot in kind.slots().items():
        if isinstance(slot.hint, Name) and slot.required and key not in kind.starts:
            known = [name for name in known_names(project, slot.hint.of) if ("queries", name) != owner]
            if slot.hint.start == "target" and owner[:1] == ("selectors",):
                fields[key] = "self"
            elif slot.hint.start == "target" and project.preview.target is None and project.contexts:
                fields[key] = next(iter(project.contexts))
            elif known and slot.hint.start not in known:
                fields[key] = known[0]
        if old is not None and key in old.slots() and old.slots()[key].hint == slot.hint:
            kept[key] = old.fields()[key]
    if issubclass(kind, Navigation):
        return kind.starter(**navigation_starts(kind, project.level) | kept)
    if owner[:1] == ("selectors",) and issubclass(kind, PointTest):
        fields |= kind.selector_starts
        kept = {key: value for key, value in kept.items() if key not in kind.selector_starts}
    return scaled_to_level(kind.starter(**fields), project.level).changed(**kept)


def _projection(project: Project, reach: float = Generator.usual_reach) -> Projection:
    return scaled_to_level(Projection.parse({"max_distance": reach}), project.level)


def add_row(project: Project, owner: JsonPath, **fields: Any) -> Edit:
    rows = value_at(project, rows_of(owner))
    wanted = fields.pop("name", None) or ("main" if not rows else "fallback" if owner[0] == "queries" else "profile")
    path = (*rows_of(owner), len(rows))
    if owner[0] == "queries":
        fields.setdefault("projection", _projection(project))
    return Edit(
        inserted(project, path, {"name": fresh_name(wanted, {row.name for row in rows})} | fields), head_of(path)
    )


def add_generator(project: Project, owner: JsonPath, generator: Generator, near: JsonPath) -> Edit:
    """It fills an option that lacks one, the one `near` is in first; otherwise it starts a fallback."""
    options = value_at(project, rows_of(owner))
    lacking = [(*rows_of(owner), index) for index, option in enumerate(options) if option.generator is None]
    if not lacking:
        return add_row(project, owner, generator=generator, projection=_projection(project, generator.usual_reach))
    path = head_of(row_of(near) if row_of(near) in lacking else lacking[0])
    return Edit(replaced(project, path, generator), path)


def _row_near(project: Project, owner: JsonPath, near: JsonPath) -> tuple[Project, JsonPath]:
    """The row that `near` is in, else the last one, which is made if there is none."""
    if not value_at(project, rows_of(owner)):
        project = add_row(project, owner).project
    last = (*rows_of(owner), len(value_at(project, rows_of(owner))) - 1)
    return project, row_of(near) if row_of(near) and owner_of(near) == owner else last


def add_projection(project: Project, owner: JsonPath, near: JsonPath) -> Edit:
    project, option = _row_near(project, owner, near)
    path = (*option, "projection")
    return Edit(replaced(project, path, value_at(project, path) or _projection(project)), path)


def _slot_after(node: JsonPath) -> JsonPath:
    """Where a test that follows this node of a row would stand."""
    return (*row_of(node), "tests", int(node[5]) + 1 if is_test(node) else 0)


def add_test(project: Project, owner: JsonPath, test: PointTest, near: JsonPath, right_after: bool = False) -> Edit:
    project, row = _row_near(project, owner, near)
    if row_of(near) == row and (right_after or is_test(near)):
        return _put(project, _slot_after(near), test)
    return _put(project, (*row, "tests", len(value_at(project, row).tests)), test)


def _put(project: Project, slot: JsonPath, test: PointTest) -> Edit:
    if is_unwired(slot) and find(project, slot[:-1]) is None:
        project = replaced(project, slot[:-1], ())
    tests = value_at(project, slot[:-1])
    slot = (*slot[:-1], min(max(int(slot[-1]), 0), len(tests)))
    return Edit(inserted(project, slot, test.changed(id=fresh_name(test.id, {one.id for one in tests}))), slot)


def _taken_out(project: Project, node: JsonPath) -> Project:
    project = removed(project, node)
    return removed(project, node[:-1]) if is_unwired(node) and not value_at(project, node[:-1]) else project


def move_test(project: Project, node: JsonPath, slot: JsonPath) -> Edit:
    """The test ends up at `slot`, in any row or among the unwired ones."""
    return _put(_taken_out(project, node), slot, value_at(project, node))


def unwire(project: Project, node: JsonPath) -> Edit:
    """Take a test out of its row, which closes up, and keep it at hand."""
    spare = unwired_of(owner_of(node))
    return move_test(project, node, (*spare, len(find(project, spare) or ())))


def connect(project: Project, source: JsonPath, sink: JsonPath, near: JsonPath = ()) -> Edit:
    """A wire means "comes next": the test at one end moves so that it does."""
    if is_test(sink) and row_of(source):
        slot = _slot_after(source)
        shifted = sink[:-1] == slot[:-1] and int(sink[-1]) < int(slot[-1])
        return move_test(project, sink, (*slot[:-1], int(slot[-1]) - shifted))
    if is_unwired(source) and row_of(sink):
        return move_test(project, source, sink if is_test(sink) else _slot_after(sink))
    if is_test(source) and sink == sink_of(owner_of(source)):
        project, row = _row_near(project, owner_of(source), source if row_of(source) else near)
        return move_test(project, source, (*row, "tests", len(value_at(project, row).tests)))
    if is_unwired(source) and is_unwired(sink):
        raise InputError("wire one of the two tests into a row first")
    raise InputError("the stages always run in the same order; only tests can be rewired")


def disconnect(project: Project, source: JsonPath, sink: JsonPath) -> Edit:
    if is_test(sink) or is_test(source):
        return unwire(project, sink if is_test(sink) else source)
    if sink[-1] == "projection":
        return delete_node(project, sink)
    raise InputError("this wire cannot be cut; mute the row to switch it off")


def move_row(project: Project, row: JsonPath, index: int) -> Edit:
    path = (*row[:3], min(max(index, 0), len(value_at(project, row[:3])) - 1))
    return Edit(inserted(removed(project, row), path, value_at(project, row)), head_of(path))


def delete_node(project: Project, node: JsonPath) -> Edit:
    """A head takes its row with it, except that a generator leaves an option that has tests."""
    if is_test(node):
        return Edit(_taken_out(project, node), ())
    row = value_at(project, row_of(node))
    if node[-1] == "projection" or (node[-1] == "generator" and row.tests and row.generator is not None):
        return Edit(replaced(project, node, None), head_of(row_of(node)))
    return Edit(removed(project, row_of(node)), ())


def duplicate_node(project: Project, node: JsonPath) -> Edit:
    """A test is copied alone; any other node with its whole row."""
    if is_test(node):
        return _put(project, (*node[:-1], int(node[-1]) + 1), value_at(project, node))
    row, path = value_at(project, row_of(node)), (*node[:3], int(node[3]) + 1)
    name = fresh_name(row.name, {one.name for one in value_at(project, node[:3])})
    return Edit(inserted(project, path, row.changed(name=name)), head_of(path))


def toggle_mute(project: Project, node: JsonPath) -> Edit:
    return Edit(updated(project, switch_of(node), lambda enabled: not enabled), node)
