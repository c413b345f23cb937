"""The level that the C# sample plays on gives the same walks and sight as the project's."""

import json

import numpy as np
import pytest
from scipy.sparse import csgraph, csr_array

from navscope.model.declare.tree import replaced
from navscope.model.level.baker import Baker
from navscope.model.level.floors.solids import Solids
from navscope.model.project import storage
from navscope.model.project.project import Project
from navscope.model.project.templates import from_template, templates_in
from navscope.projects import TEMPLATES, examples

(SQUAD,) = (one for one in templates_in(TEMPLATES) if one.name == "squad")


@pytest.mark.parametrize("example", ["courtyard", "waypoints", "mesh", "mill"])
def test_walks_and_sight_are_the_level_s(navscope, tmp_path, example):
    project = from_template(storage.load(Project, examples()[example]), SQUAD).project
    storage.save(replaced(project, ("entities", 0, "agent"), {"behaviour": "squad"}), tmp_path / "mine.json")
    navscope("sample-level", tmp_path / "mine.json", "-o", tmp_path / "level.json")
    level, world = json.loads((tmp_path / "level.json").read_bytes()), Baker().whole_world(project.level)
    spots, ends = np.array(level["spots"]), [(spot, one) for spot, links in enumerate(level["links"]) for one in links]
    first, second = np.transpose(ends)
    graph = csr_array((np.hypot(*(spots[first] - spots[second])[:, :2].T) + 1e-9, (first, second)), [len(spots)] * 2)
    start = np.linalg.norm(spots - level["entities"][0]["position"], axis=1).argmin()
    goals = np.random.default_rng(0).integers(len(spots), size=200)
    # A ladder is as long as it is high in the editor, but has hardly any length in plan.
    slack = 8 if project.level.links else 0.5
    expected = world.path_lengths(spots[start], spots[goals])
    assert csgraph.dijkstra(graph, indices=start)[goals] == pytest.approx(expected, rel=0.05, abs=slack)
    eye, targets = spots[start] + (0.013, 0.007, 1.7), spots[goals] + (0, 0, 1)
    seen = Solids([("", np.reshape(level["triangles"], (-1, 3, 3)))]).are_clear(eye, targets)
    assert seen.tolist() == world.sees(eye[None], targets)[0].tolist() and 0 < seen.sum() < len(seen)


def test_it_needs_an_agent_and_replaces_only_its_own_output(navscope, tmp_path):
    out, other = tmp_path / "level.json", tmp_path / "notes.json"
    assert "give an entity a behaviour" in navscope("sample-level", examples()["cover"], "-o", out).refusal
    other.write_text('{"mine": 1}', encoding="utf-8")
    assert "--force" in navscope("sample-level", examples()["squad"], "-o", other).refusal
    assert [navscope("sample-level", examples()["squad"], "-o", out).status for _ in range(2)] == [0, 0]
