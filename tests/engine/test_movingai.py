"""Imported Moving AI maps give the benchmark's path lengths."""

import math
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

from navscope.model import InputError
from navscope.model.importers.levels import import_level
from navscope.model.level.world import LevelWorld
from navscope.model.project.editor_state import ImportChoices

# The published maps have their own licence, so they are kept beside the checkout and not in it.
BENCHMARKS = Path(__file__).parents[3] / "shared" / "data" / "levels" / "movingai"

# Every kind of terrain, a sealed yard with a pillar in it, and walls that touch only at a corner.
ROWS = [
    "..T......@@.",
    ".T..@@@@@..G",
    "....@...@.W.",
    ".SS.@.O.@W..",
    ".S..@...@..T",
    "..@.@@@@....",
    ".@.@......T.",
]


def map_text(rows=ROWS, height=7):
    return "\n".join(["type octile", f"height {height}", "width 12", "map", *rows])


def imported(folder, text, **choices):
    (folder / "yard.map").write_bytes(text.encode())
    return import_level(folder / "yard.map", ImportChoices.parse(choices))


def octile_graph(rows, passable):
    """The benchmark's rule: 8 neighbours, and a diagonal only if both cells beside it are free."""
    free = {(x, y) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell in passable}
    graph = nx.Graph()
    graph.add_nodes_from(free)
    for x, y in free:
        for dx, dy in [(1, 0), (0, 1), (1, 1), (1, -1)]:
            if {(x + dx, y + dy), (x + dx, y), (x, y + dy)} <= free:
                graph.add_edge((x, y), (x + dx, y + dy), weight=math.hypot(dx, dy))
    return graph


def assert_same_walks(level, graph):
    world, cells = LevelWorld(level), sorted(graph)
    assert (world.graph.node_count, world.graph.edge_count) == (len(graph.nodes), len(graph.edges))
    centres = np.array(cells) + 0.5
    for cell, centre in list(zip(cells, centres, strict=True))[::5]:
        walks = nx.single_source_dijkstra_path_length(graph, cell)
        assert world.path_lengths(centre, centres) == pytest.approx([walks.get(c, math.inf) for c in cells])


@pytest.mark.parametrize("name", ["arena", "den312d", "brc202d", "AR0011SR", "Berlin_0_256"])
def test_published_lengths(name):
    if not (BENCHMARKS / f"{name}.map.scen").exists():
        pytest.skip("the Moving AI benchmark maps are not beside this checkout")
    world = LevelWorld(import_level(BENCHMARKS / f"{name}.map").level)
    lines = (BENCHMARKS / f"{name}.map.scen").read_text().splitlines()[1:]
    rows = np.array([line.split()[4:] for line in lines if line.strip()], float)
    rows = rows[rows[:, 4].argsort()][np.linspace(0, len(rows) - 1, 25).astype(int)]
    lengths = [world.path_lengths(row[:2] + 0.5, row[None, 2:4] + 0.5)[0] for row in rows]
    assert lengths == pytest.approx(rows[:, 4], abs=0.006)


@pytest.mark.parametrize("text", [map_text() + "\n", map_text().replace("\n", "\r\n")], ids=["lf", "crlf"])
def test_a_small_map(tmp_path, text):
    result = imported(tmp_path, text)
    level = result.level
    assert (level.bounds, level.y_axis) == ((0, 0, 12, 7), "down")
    assert {wall.name[0]: wall.amount for wall in result.walls} == {"@": 20, "O": 1, "T": 4, "W": 2}
    assert_same_walks(level, octile_graph(ROWS, ".GS"))


def test_chosen_walls(tmp_path):
    level = imported(tmp_path, map_text(), walls=["@", "swamp"]).level
    assert_same_walks(level, octile_graph(ROWS, ".GOTW"))


@pytest.mark.parametrize("share", [0, 0.3, 0.5, 0.7])
def test_random_maps(tmp_path, share):
    rows = ["".join(row) for row in np.where(np.random.default_rng(1).random((14, 12)) < share, "@", ".")]
    assert_same_walks(imported(tmp_path, map_text(rows, 14)).level, octile_graph(rows, "."))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "not a Moving AI map"),
        (map_text(height=8), "7 rows, but its height is 8"),
        (map_text(height="tall"), "line 2"),
        (map_text(height=10**9), "limit"),
        (map_text([*ROWS[:6], "..."]), "line 11: the row has 3 cells"),
        (map_text().replace("G", "?"), "line 6, column 12"),
    ],
    ids=range(6),
)
def test_a_broken_map_says_where(tmp_path, text, words):
    with pytest.raises(InputError, match=words):
        imported(tmp_path, text)
