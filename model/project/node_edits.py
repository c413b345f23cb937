"""Edits to a query as the node editor makes them. A node is known by its path in the project."""

from typing import Any, TypeVar

from ..declare.errors import InputError, JsonPath
from ..declare.hints import Name
from ..declare.spec import Spec
from ..declare.tree import find, inserted, removed, replaced, updated, value_at
from ..declare.words import fresh_name
from ..query.generators import Generator
from ..query.query import Projection
from ..query.tests import PointTest
from .edits import Edit, known_names
from .project import Project

S = TypeVar("S", bound=Spec)


def option_of(node: JsonPath) -> JsonPath:
    """The path of the option that a node is in; empty for the pick and for an unwired test."""
    return node[:4] if node[:1] == ("queries",) and node[2:3] == ("options",) and len(node) >= 4 else ()


def is_unwired(node: JsonPath) -> bool:
    return node[:2] == ("editor", "unwired")


def is_test(node: JsonPath) -> bool:
    return is_unwired(node) or node[4:5] == ("tests",)


def fresh(kind: type[S], project: Project, query: str | None, old: Spec | None = None) -> S:
    """A new part that names things the project has, and keeps what fits of the part that it replaces."""
    fields: dict[str, Any] = {"id": kind.kind} if issubclass(kind, PointTest) else {}
    for key, slot in kind.slots().items():
        if isinstance(slot.hint, Name) and slot.required and key not in kind.starts:
            known = [name for name in known_names(project, slot.hint.of) if slot.hint.of != "query" or name != query]
            if slot.hint.start == "target" and project.preview.target is None and project.contexts:
                fields[key] = next(iter(project.contexts))
            elif known and slot.hint.start not in known:
                fields[key] = known[0]
        if old is not None and key in old.slots() and old.slots()[key].hint == slot.hint:
            fields[key] = old.fields()[key]
    return kind.starter(**fields)


def add_option(project: Project, query: str, generator: Generator | None) -> Edit:
    options = project.queries[query].options
    name = fresh_name("fallback" if options else "main", {option.name for option in options})
    projection = {"max_distance": generator.usual_reach if generator else 1}
    path = ("queries", query, "options", len(options))
    option = {"name": name, "generator": generator, "projection": projection}
    return Edit(inserted(project, path, option), (*path, "generator"))


def add_generator(project: Project, query: str, generator: Generator, near: JsonPath) -> Edit:
    """It fills an option that lacks one, the one `near` is in first; otherwise it starts a fallback."""
    options = project.queries[query].options
    lacking = [("queries", query, "options", index) for index, one in enumerate(options) if one.generator is None]
    if not lacking:
        return add_option(project, query, generator)
    path = (*(option_of(near) if option_of(near) in lacking else lacking[0]), "generator")
    return Edit(replaced(project, path, generator), path)


def option_near(project: Project, query: str, near: JsonPath) -> tuple[Project, JsonPath]:
    """The option that `near` is in, else the last one, which is made if there is none."""
    if not project.queries[query].options:
        project = add_option(project, query, None).project
    return project, option_of(near) or ("queries", query, "options", len(project.queries[query].options) - 1)


def add_projection(project: Project, query: str, near: JsonPath) -> Edit:
    project, option = option_near(project, query, near)
    path = (*option, "projection")
    return Edit(replaced(project, path, value_at(project, path) or Projection.parse({})), path)


def slot_after(node: JsonPath) -> JsonPath:
    """Where a test that follows this node of an option would stand."""
    return (*option_of(node), "tests", int(node[5]) + 1 if is_test(node) else 0)


def add_test(project: Project, query: str, test: PointTest, near: JsonPath, right_after: bool = False) -> Edit:
    project, option = option_near(project, query, near)
    if option_of(near) and (right_after or is_test(near)):
        return _put(project, slot_after(near), test)
    return _put(project, (*option, "tests", len(value_at(project, option).tests)), test)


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
    """The test ends up at `slot`, in any option or among the unwired ones."""
    return _put(_taken_out(project, node), slot, value_at(project, node))


def unwire(project: Project, query: str, node: JsonPath) -> Edit:
    """Take a test out of its row, which closes up, and keep it at hand."""
    return move_test(project, node, ("editor", "unwired", query, len(project.editor.unwired.get(query, ()))))


def connect(project: Project, query: str, source: JsonPath, sink: JsonPath, near: JsonPath) -> Edit:
    """A wire means "comes next": the test at one end moves so that it does."""
    if is_test(sink) and option_of(source):
        slot = slot_after(source)
        shifted = sink[:-1] == slot[:-1] and int(sink[-1]) < int(slot[-1])
        return move_test(project, sink, (*slot[:-1], int(slot[-1]) - shifted))
    if is_unwired(source) and is_test(sink) and option_of(sink):
        return move_test(project, source, sink)
    if is_test(source) and sink[-1] == "pick":
        project, option = option_near(project, query, source if option_of(source) else near)
        return move_test(project, source, (*option, "tests", len(value_at(project, option).tests)))
    if is_unwired(source) and is_unwired(sink):
        raise InputError("wire one of the two tests into an option first")
    raise InputError("a row runs generator, projection, tests, pick; only tests can be rewired")


def disconnect(project: Project, query: str, source: JsonPath, sink: JsonPath) -> Edit:
    if is_test(sink) or is_test(source):
        return unwire(project, query, sink if is_test(sink) else source)
    if sink[-1] == "projection":
        return delete_node(project, sink)
    raise InputError("an option always ends in the pick; mute the option to switch it off")


def move_option(project: Project, option: JsonPath, index: int) -> Edit:
    path = (*option[:3], min(max(index, 0), len(value_at(project, option[:3])) - 1))
    return Edit(inserted(removed(project, option), path, value_at(project, option)), (*path, "generator"))


def delete_node(project: Project, node: JsonPath) -> Edit:
    """A generator takes its option with it, unless that has tests to keep."""
    if is_test(node):
        return Edit(_taken_out(project, node), ())
    if node[-1] == "pick":
        return Edit(replaced(project, node, {"mode": "best"}), node)
    option = value_at(project, option_of(node))
    if node[-1] == "projection" or (option.tests and option.generator is not None):
        return Edit(replaced(project, node, None), (*option_of(node), "generator"))
    return Edit(removed(project, option_of(node)), ())


def duplicate_node(project: Project, node: JsonPath) -> Edit:
    """A test is copied alone; any other node with its whole option."""
    if is_test(node):
        return _put(project, (*node[:-1], int(node[-1]) + 1), value_at(project, node))
    option, path = value_at(project, option_of(node)), (*node[:3], int(node[3]) + 1)
    name = fresh_name(option.name, {one.name for one in value_at(project, node[:3])})
    return Edit(inserted(project, path, option.changed(name=name)), (*path, "generator"))


def switch_of(node: JsonPath) -> JsonPath:
    """The flag that mutes a node: a test's own, or else its option's."""
    return (*(node if is_test(node) else option_of(node)), "enabled")


def toggle_mute(project: Project, node: JsonPath) -> Edit:
    return Edit(updated(project, switch_of(node), lambda enabled: not enabled), node)


def node_at(path: JsonPath) -> JsonPath:
    """The node, or else the thing, that a path leads into."""
    if option := option_of(path):
        return (
            path[:6]
            if is_test(path) and len(path) >= 6
            else (*option, "projection" if path[4:5] == ("projection",) else "generator")
        )
    if path[:1] == ("queries",):
        return path[:3] if path[2:3] == ("pick",) else path[:2]
    return {"editor": path[:4], "entities": path[:2], "contexts": path[:2]}.get(str(path[0]), ()) if path else ()
