"""The rules of the architecture that import-linter cannot state."""

import ast
import re
from pathlib import Path

import grimp
import networkx as nx

EDITOR = Path(__file__).parents[2] / "editor"


def test_no_modules_import_one_another_in_a_ring_even_for_types():
    packages = [f"navscope.{name}" for name in ("editor", "widgets", "model", "projects")]
    found = grimp.build_graph(*packages, cache_dir=None)
    graph = nx.DiGraph((one, other) for one in found.modules for other in found.find_modules_directly_imported_by(one))
    assert len(graph) > 200
    assert [ring for ring in nx.strongly_connected_components(graph) if len(ring) > 1] == []


def test_the_sessions_state_is_assigned_only_by_its_owners():
    owned = re.compile(r"\b(session|playback|heatmap|preferences|dialogs|results|viewport)\.\w")
    assigned = [
        f"{path.name}: {ast.unparse(node)}"
        for path in EDITOR.rglob("*.py")
        if path.parent.name != "state"
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store) and owned.search(ast.unparse(node))
    ]
    assert assigned == []
