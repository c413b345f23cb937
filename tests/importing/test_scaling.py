"""A scale changes sizes and not where one can walk."""

import numpy as np
import pytest
from support.mesh_files import PLAN, ROADS_GRAPHML, SLOPE_TRES, png, read

from navscope.model import InputError
from navscope.model.importers.parsed_level import ParsedLevel
from navscope.model.importers.scaling import scaled
from navscope.model.level.level import Level
from navscope.model.level.world import LevelWorld
from navscope.model.project.entities import PlacedEntity


@pytest.mark.parametrize("scale", [0.1, 1 / 3, 7])
def test_walks_on_a_grid_scale_with_it(tmp_path, scale):
    spots = np.argwhere(~PLAN)[:, ::-1] + 0.5
    plain, changed = (LevelWorld(read(tmp_path, "a.png", png(~PLAN), scale=one).level) for one in (1, scale))
    assert changed.graph.node_count == len(spots)
    expected = plain.path_lengths(spots[0], spots) * scale
    assert changed.path_lengths(spots[0] * scale, spots * scale) == pytest.approx(expected)


def test_a_mesh_scales_in_height_too_and_keeps_the_radius(tmp_path):
    level = read(tmp_path, "a.tres", SLOPE_TRES, scale=0.5).level
    assert (level.bounds, level.navigation.vertices[2], level.navigation.agent_radius) == (
        (0, 0, 2, 1),
        (2, 1, 0.5),
        0.4,
    )


@pytest.mark.parametrize(("scale", "reach"), [(0.1, 2), (3, 15.1)])
def test_waypoints_get_the_reach_that_their_new_size_needs(tmp_path, scale, reach):
    graph = read(tmp_path, "a.graphml", ROADS_GRAPHML, scale=scale).level.navigation
    assert graph.nodes[3].position == pytest.approx((13 * scale, 4 * scale))
    assert (graph.reach, graph.agent_radius, {link.cost for link in graph.links}) == (reach, 0.4, {1, 2, 3})


def test_entities_and_their_routes_move():
    guard = PlacedEntity.parse(
        {"id": "guard", "position": [1, 2], "route": {"points": [[3, 4]]}, "attributes": {"hp": 5}}
    )
    (moved,) = scaled(ParsedLevel(Level.parse({"bounds": [0, 0, 9, 9]}), [guard]), 2).entities
    assert (moved.position, moved.route.points, moved.attributes) == ((2, 4), ((6, 8),), {"hp": 5})


@pytest.mark.parametrize("scale", [1e-300, 1e6, 1e8])
def test_an_absurd_scale_is_refused(tmp_path, scale):
    with pytest.raises(InputError, match=r"a scale of .* cannot be used.*limit"):
        read(tmp_path, "a.graphml", ROADS_GRAPHML, scale=scale)
