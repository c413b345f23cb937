"""The small algorithms under meshes, waypoints and projection, against plain ones."""

import networkx
import numpy as np
import pytest
import shapely

from navscope.model.arrays import repeats
from navscope.model.kernels.graphs import Arcs, first_equal, shortest_walks
from navscope.model.kernels.layers import triangles_at
from navscope.model.level.bins import binned
from navscope.model.level.faces import triangles_of
from navscope.model.level.navigation import clusters


@pytest.mark.parametrize("limit", [6.0, np.inf])
@pytest.mark.parametrize("seed", range(5))
def test_walks_along_links_break_ties_as_networkx_does(seed, limit):
    chance = np.random.default_rng(seed)
    starts, ends = np.divmod(chance.choice(200 * 200, 900, replace=False), 200)
    starts, weights, is_open = np.sort(starts), chance.integers(0, 4, 900).astype(float), chance.random(900) < 0.8
    network = networkx.DiGraph()
    network.add_node(0)
    for k in range(900):
        is_open[k] &= not network.has_edge(starts[k], ends[k])
        network.add_weighted_edges_from([(starts[k], ends[k], weights[k])] * int(is_open[k]))
    source = max(network, key=network.out_degree)
    before, expected = networkx.dijkstra_predecessor_and_distance(network, source, limit)
    arcs = Arcs(starts.searchsorted(np.arange(201)), ends, np.arange(900))
    distances, parents, order = shortest_walks(arcs, weights, is_open, int(source), limit)
    assert list(zip(order, distances[order], strict=True)) == list(expected.items())
    assert parents[order[1:]].tolist() == [before[node][0] for node in order[1:]]


@pytest.mark.parametrize("count", [0, 1, 500])
def test_the_first_equal_row_is_found(count):
    chance = np.random.default_rng(count)
    listed, wanted = (chance.integers(-4, 4, (size, 3)) << 40 for size in (count, 300))
    known = listed.tolist()
    assert first_equal(listed, wanted).tolist() == [known.index(row) if row in known else -1 for row in wanted.tolist()]


@pytest.mark.parametrize(("count", "spread"), [(0, 1), (50, 20), (3000, 2000), (3000, 1 << 62)])
def test_repeats_are_all_but_the_first_of_each_number(count, spread):
    chance = np.random.default_rng(0)
    numbers = chance.choice(chance.integers(-spread, spread, count + 1), count)
    assert set(repeats(numbers)) == set(range(count)) - set(np.unique(numbers, return_index=True)[1])


def test_a_point_is_in_the_first_triangle_that_covers_it():
    ground = shapely.box(0, 0, 12, 9).difference(shapely.union(shapely.box(2, 2, 5, 4), shapely.box(7, 3, 9, 8)))
    triangles = triangles_of(np.array([ground]))[0][..., :2]
    xy = np.mgrid[-1:13:0.25, -1:10:0.25].reshape(2, -1).T.copy()
    covers = shapely.covers(shapely.polygons(triangles)[:, None], shapely.points(xy))
    expected = np.where(covers.any(axis=0), covers.argmax(axis=0), -1)
    np.testing.assert_equal(triangles_at(binned(triangles), xy), expected)


@pytest.mark.parametrize("most_pairs", [0, 100_000])
def test_boxes_overlap_if_they_touch(monkeypatch, most_pairs):
    monkeypatch.setattr(clusters, "_MOST_PAIRS", most_pairs)
    lows = np.random.default_rng(0).integers(0, 30, (80, 2)).astype(float)
    boxes, others = np.split(np.hstack([lows, lows + 2]), [60])
    expected = shapely.intersects(shapely.box(*boxes.T)[:, None], shapely.box(*others.T)).any(axis=1)
    np.testing.assert_equal(clusters.overlapping(boxes, others), expected)
