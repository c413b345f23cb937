"""The game's own world: a map of one-metre tiles, with the four methods that navscope asks of a world."""

import math
from collections import deque

import numpy as np

# "#" is a wall, "~" water, "*" a gem, "G" a guard and "P" the player.
MAP = """
##############################
#.......#............#.......#
#.P.....#..*.........#....*..#
#.......#.....###....#.......#
#..##.........###.......G....#
#..##........................#
#.......#............###..####
####..###...~~~~~............#
#...........~~~~~....#.......#
#...........~~~~~....#..##...#
#..#...G.............#..##.*.#
#..#.........*.......#.......#
#..####...##....##...###..####
#.........##....##...........#
#.*..................G.......#
#......#............##....*..#
#......#............##.......#
##############################
"""
TILES = np.array([list(row) for row in MAP.split()]).T  # It is indexed by x and then y.
WALLS, OPEN = TILES == "#", ~np.isin(TILES, ["#", "~"])
SIDES = ((0, -1), (-1, 0), (1, 0), (0, 1))

Tile = tuple[int, int]


def spots(mark: str) -> np.ndarray:
    return np.argwhere(np.isin(TILES, mark)) + 0.5


def tiles_at(grid: np.ndarray, xy: np.ndarray) -> np.ndarray:
    """What a grid holds under each point. Beyond the map lies more of its outer wall."""
    tiles = np.clip(np.floor(xy).astype(int), 0, np.array(grid.shape) - 1)
    return grid[tiles[..., 0], tiles[..., 1]]


class TileWorld:
    def ground(self, xy: np.ndarray) -> np.ndarray:
        return np.zeros(len(xy))

    def sees(self, eyes: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Walls reach the ceiling, so heights do not matter. Each ray is sampled along its length."""
        starts, shares = eyes[:, None, None, :2], np.linspace(0, 1, 64)[:, None]
        return tiles_at(WALLS, starts + shares * (targets[:, None, :2] - starts)).sum(axis=2) == 0

    def project(self, xy: np.ndarray, max_distance: float) -> tuple[np.ndarray, np.ndarray]:
        """A point goes to the middle of its own tile, if one can stand there."""
        middles = np.floor(xy) + 0.5
        found = tiles_at(OPEN, xy) & (np.hypot(*(middles - xy).T) <= max_distance)
        return middles, np.where(found, tiles_at(np.arange(TILES.size).reshape(TILES.shape), xy), -1)

    def path_lengths(self, start: np.ndarray, xy: np.ndarray) -> np.ndarray:
        return tiles_at(self._flood((int(start[0]), int(start[1]))), xy)

    def path(self, start: np.ndarray, goal: tuple[float, ...]) -> list[np.ndarray]:
        """The middles of the tiles on the way. navscope says where to go; getting there is the game's business."""
        steps, way = self._flood((int(goal[0]), int(goal[1]))), [(int(start[0]), int(start[1]))]
        while 0 < steps[way[-1]] < math.inf:
            nearer = [tile for tile in _beside(way[-1]) if steps[tile] < steps[way[-1]]]
            way.append(min(nearer, key=lambda tile: math.dist(tile, goal[:2])))
        return [np.add(tile, 0.5) for tile in way[1:] or way]

    def _flood(self, start: Tile) -> np.ndarray:
        steps, front = np.full(TILES.shape, math.inf), deque([start])
        steps[start] = 0
        while front:
            here = front.popleft()
            for tile in _beside(here):
                if OPEN[tile] and steps[tile] == math.inf:
                    steps[tile] = steps[here] + 1
                    front.append(tile)
        return steps


def _beside(tile: Tile) -> list[Tile]:
    return [(tile[0] + dx, tile[1] + dy) for dx, dy in SIDES]
