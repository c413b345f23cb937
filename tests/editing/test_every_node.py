"""Each kind of node, as the editor would add it, runs and can be described, outlined, explained and shown as a form."""

import numpy as np
import pytest

from navscope.editor.forms.owner import FormOwner
from navscope.editor.state.session import Session
from navscope.model.debugger.evaluation import Evaluator, Request
from navscope.model.debugger.problems import Severity
from navscope.model.declare.hints import Number
from navscope.model.declare.notes import NOTE
from navscope.model.declare.tree import replaced, value_at, walk
from navscope.model.level.baker import Baker
from navscope.model.project import node_edits, storage
from navscope.model.project.document import Document
from navscope.model.project.project import Project
from navscope.model.query.generators import GENERATORS
from navscope.model.query.guides import Handle
from navscope.model.query.tests import TESTS
from navscope.projects import examples
from navscope.widgets import theme
from navscope.widgets.form import Form
from navscope.widgets.view import flattened

OWNER, OPTION = ("queries", "take_cover"), ("queries", "take_cover", "options", 0)
KINDS = [*GENERATORS.members.values(), *TESTS.members.values()]
each_kind = pytest.mark.parametrize("kind", KINDS, ids=lambda kind: f"{kind.family.noun}-{kind.kind}")


def with_node(kind):
    project = storage.load(Project, examples()["courtyard"])
    node = node_edits.fresh(kind, project, OWNER)
    if kind.family is TESTS:
        return node_edits.add_test(project, OWNER, node, ())
    return replaced(project, (*OPTION, "generator"), node), (*OPTION, "generator")


def evaluate(project, path, pin=None):
    return Evaluator(Baker())(Request(project, "take_cover", 0, path[4:], pin))


@each_kind
def test_it_runs_and_its_handles_read_back_its_numbers(kind):
    project, path = with_node(kind)
    evaluation, node = evaluate(project, path, pin=(12.25, 15.25)), value_at(project, path)
    assert [one for one in evaluation.problems if one.severity is Severity.ERROR] == []
    assert evaluation.trace is not None and node.summary() and node.describe()[0].isalnum()
    for handle in (guide for guide in evaluation.guides if isinstance(guide, Handle)):
        assert handle.read(handle.at) == pytest.approx(value_at(node, handle.path), abs=1e-6)
    assert kind.family is GENERATORS or all(np.isfinite(stroke).all() for stroke in evaluation.pinned.strokes)


@each_kind
def test_each_of_its_numbers_can_be_bound_and_described(kind):
    project, path = with_node(kind)
    plain = evaluate(project, path).result.to_json(trace=True)
    for inner, hint, value in walk(value_at(project, path)):
        if isinstance(hint, Number) and not hint.fixed:
            name = "/".join(map(str, ("own", *inner)))
            project = replaced(replaced(project, (*OWNER, "params", name), value), (*path, *inner), {"param": name})
    assert value_at(project, path).describe()
    assert evaluate(project, path).result.to_json(trace=True) == plain


@each_kind
def test_its_form_has_a_control_for_each_of_its_fields(kind, monkeypatch):
    for name in ("variant", "font"):
        monkeypatch.setattr(theme, name, lambda *_, **__: 0)  # these need a window
    project, path = with_node(kind)
    node, rows = value_at(project, path), []
    rows += flattened([Form(300, owner=FormOwner(Session(Document(project)))).all_fields(node, path)])
    for row in rows:
        rows += row.children
    for key in node.slots().keys() - {"filter", "score", "current", NOTE}:
        assert any(row.name.startswith("/".join(map(str, (*path, key)))) for row in rows), key
