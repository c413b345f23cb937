"""Every figure that an independent evaluation gave for the contract's example."""

import json
from collections import Counter
from pathlib import Path

import pytest
from support.oracle import OracleLevel
from support.sketches import world

from navscope.model import Scene

FIXTURES = Path(__file__).parents[1] / "fixtures"
LEVEL = json.loads((FIXTURES / "courtyard.json").read_text())["level"]
EXPECTED = json.loads((FIXTURES / "courtyard.expected.json").read_text())


@pytest.fixture(scope="module", params=EXPECTED["runs"], ids=lambda run: f"{run['query']}-{run['agent']}")
def run(request):
    result = Scene.load(FIXTURES / "courtyard.json").run(request.param["query"], agent=request.param["agent"])
    return result.to_json(trace=True), request.param


def test_nodes_and_edges():
    graph = world(LEVEL).graph
    assert (graph.node_count, graph.edge_count) == (EXPECTED["nodes"], EXPECTED["edges"])


def test_the_oracle_counts_the_same():
    graph = OracleLevel(LEVEL).graph
    assert (len(graph.nodes), len(graph.edges)) == (EXPECTED["nodes"], EXPECTED["edges"])


def test_counts_of_each_option(run):
    result, expected = run
    found = []
    for tried in result["trace"]:
        fates = Counter(point["rejected_by"] for point in tried["points"])
        counts = {"generated": fates.total(), "survivors": fates.pop(None, 0), "rejected_by": fates}
        found.append({"name": tried["option"]} | counts)
    assert found == expected["options"]
    assert (result["option"], result["warnings"]) == (expected["option"], [])


def test_picks_with_their_values_and_scores(run):
    result, expected = run
    survivors = [point for point in result["trace"][-1]["points"] if point["rejected_by"] is None]
    for pick, wanted in zip(result["picked"], expected["picked"], strict=True):
        (point,) = (one for one in survivors if one["position"] == pick["position"])
        assert pick["total"] == point["total"]
        for key, figures in wanted.items():
            assert point[key] == pytest.approx(figures, abs=1e-6)
