"""Where an agent can stand on a level's triangles, sampled under each cell, and why it cannot elsewhere."""

import enum
from functools import cached_property

import numpy as np

from ...arrays import EPSILON, Bools, Floats, Ints, headings, lengths, places_in_runs
from ...declare.errors import check_limit
from ...kernels.floors import Columns, find_walls, join_floors, label_parts, sample_floors, spread_marks
from ...kernels.layers import Bins
from ..bins import binned
from ..navgraphs import NODE_LIMIT, Navigation
from ..navigation.lattice import STEPS, Lattice
from .solids import Solids, normals_of

SAMPLE_LIMIT = 20_000_000

_SAME_HEIGHT = 1e-3
# A place is inside a solid if it sees only the backs of triangles in these directions, which follow no usual wall.
_AROUND = np.vstack([np.column_stack([headings(np.arange(7, 360, 45)), np.full(8, 0.01)]), (0.013, 0.007, 1)])


class Footing(enum.IntEnum):
    WALKABLE = 0
    STEEP = 1
    LOW = 2
    NARROW = 3  # A wall or a drop is within the agent's radius.
    BLOCKED = 4  # An obstacle is.
    NO_FLOOR = 5  # This is the top of a ceiling, or lies inside a solid.


class Survey:
    """A sample is a surface under the middle of a cell. They are listed column by column, the lowest first."""

    def __init__(self, solids: Solids, lattice: Lattice, agent: Navigation) -> None:
        self.solids, self.lattice, self.agent = solids, lattice, agent
        self.columns = Columns(lattice.x0, lattice.y0, lattice.cell, lattice.columns, lattice.rows)
        self.normals = normals_of(solids.triangles)
        self._is_lying = np.abs(self.normals[:, 2]) > 1e-4 * lengths(self.normals)
        self._sample()
        steep = self._join()
        self.footing = np.where(self._roomy, np.where(steep, Footing.STEEP, Footing.WALKABLE), Footing.LOW).astype("u1")
        self._part_at_walls(self._roomy & ~steep)
        self.footing[self._are_no_floors()] = Footing.NO_FLOOR
        narrow = self._spread(np.s_[:], agent.agent_radius)[0] <= agent.agent_radius + EPSILON
        self.footing[narrow & (self.footing == Footing.WALKABLE)] = Footing.NARROW
        check_limit(
            int((self.footing == Footing.WALKABLE).sum()), NODE_LIMIT, "navgraph nodes", ("level", "navigation")
        )

    def _sample(self) -> None:
        cells = self.lattice.columns * self.lattice.rows
        covered = np.minimum(np.abs(self.normals[:, 2]) / 2 / self.lattice.cell**2, cells).sum()
        check_limit(float(covered), SAMPLE_LIMIT, "surfaces under the grid's cells", ("level", "navigation"))
        lift = (self.normals[:, 2] > 0) * (_SAME_HEIGHT / 2)
        firsts, z, owners = sample_floors(self.solids.triangles, np.flatnonzero(self._is_lying), lift, self.columns)
        column = np.repeat(np.arange(cells), np.diff(firsts))
        above = np.where(np.diff(column, append=-1) == 0, np.diff(z, append=0), np.inf)
        # Most undersides have a top close above them, and are of no interest.
        kept = np.flatnonzero(above >= np.where(lift[owners] > 0, _SAME_HEIGHT, self.agent.agent_height - 1e-4))
        self.column, self.z, self.owners = column[kept], z[kept], owners[kept]
        self.firsts = np.concatenate([[0], np.cumsum(np.bincount(self.column, minlength=cells))])
        self.xy, self._roomy = self.lattice.positions(self.column), above[kept] >= self.agent.agent_height - 1e-4

    def _join(self) -> Bools:
        """Link the samples, and say which are steep. One that is a step from gentle ground, such as a bevel, is not."""
        with np.errstate(divide="ignore", invalid="ignore"):
            slopes = -self.normals[:, :2] / self.normals[:, 2:]
        steep, slopes = (lengths(slopes) > self.agent.most_rise)[self.owners], slopes.take(self.owners, axis=0)
        slopes[steep] = 0
        self.beside = join_floors(self.columns, self.firsts, self.z, slopes, self._roomy, self.agent.max_step)
        some = np.flatnonzero(steep)
        steep[some] = np.append(steep, True)[self.beside[some]].all(axis=1)
        return steep

    def _part_at_walls(self, standable: Bools) -> None:
        """Cut the links that walls cross, and note each edge of a floor: its sample, and the spot in plan."""
        agent, lattice, triangles = self.agent, self.lattice, self.solids.triangles
        free, walls = find_walls(
            triangles, self.columns, self.firsts, self.z, self.beside, agent.max_step, agent.agent_height
        )
        self.beside[(walls >= 0) | ~np.append(standable, False)[self.beside]] = -1
        self.beside[~standable] = -1
        samples, ways = np.divmod(np.flatnonzero((self.beside < 0) & standable[:, None]), 4)
        row, place = np.divmod(self.column[samples], lattice.columns)
        row, place, walls = row + STEPS[ways, 1], place + STEPS[ways, 0], walls[samples, ways]
        # The level's bounds are no edge.
        real = (walls >= 0) | ((row >= 0) & (row < lattice.rows) & (place >= 0) & (place < lattice.columns))
        marks = self.xy[samples] + STEPS[ways] * np.where(walls >= 0, free[samples, ways], lattice.cell / 2)[:, None]
        beside_poles, poles = self._poles(standable)
        self.edges = np.concatenate([samples[real], beside_poles])
        self.edge_marks = np.concatenate([marks[real], triangles[poles, 0, :2]])
        self.edge_walls = np.concatenate([walls[real], poles])  # A drop has -1 in place of a triangle.

    def _poles(self, standable: Bools) -> tuple[Ints, Ints]:
        """The triangles in an agent's way that are so thin that they lie between the lines, each with a sample."""
        triangles, lattice = self.solids.triangles, self.lattice
        places = (triangles[..., :2] - (lattice.x0, lattice.y0)) / lattice.cell
        between = np.floor(places).reshape(-1, 6)
        thin = np.flatnonzero((between[:, :4] == between[:, 2:]).all(axis=1))
        place, row = np.rint(places[thin, 0]).astype(np.int64).T
        inside = (row >= 0) & (row < lattice.rows) & (place >= 0) & (place < lattice.columns)
        column = (row * lattice.columns + place)[inside]
        counts = self.firsts[column + 1] - self.firsts[column]
        samples, thin = np.repeat(self.firsts[column], counts) + places_in_runs(counts), np.repeat(thin[inside], counts)
        heights = triangles[thin, :, 2] - self.z[samples, None]
        low = self.agent.max_step + min(self.agent.most_rise, 1) * lattice.cell
        met = standable[samples] & (heights.max(axis=1) > low) & (heights.min(axis=1) < self.agent.agent_height)
        return samples[met], thin[met]

    def _are_no_floors(self) -> Bools:
        """Only its winding tells a floor from the top of a ceiling, and a room from the inside of a pillar.

        Some files are wound the other way throughout, and some here and there, so whole floors are judged by a vote.
        """
        standable, rises = self.footing == Footing.WALKABLE, self.normals[self.owners, 2]
        parts = label_parts(self.beside, standable)
        self.up = -1 if (rises[standable] < 0).sum() > 0.75 * standable.sum() else 1
        sizes, facing_up = (np.bincount(parts + 1, votes)[1:] for votes in (None, rises * self.up > 0))
        # A sample from the middle of each part's list speaks for it.
        order = np.argsort(parts, kind="stable")[len(parts) - sizes.sum() :]
        speakers = order[np.cumsum(sizes) - 1 - sizes // 2]
        is_lowest = self.firsts[self.column[speakers]] == speakers
        hidden = ((facing_up < 0.1 * sizes) & ~is_lowest) | self._are_enclosed(speakers)
        return np.where(standable, np.append(hidden, False)[parts], rises * self.up < 0)

    def _are_enclosed(self, samples: Ints) -> Bools:
        starts = np.repeat(self.positions[samples] + (0, 0, self.agent.agent_height / 2), len(_AROUND), axis=0)
        directions = np.tile(_AROUND, (len(samples), 1))
        hits = self.solids.first_hits(starts, starts + 1e5 * directions)[0]
        backs = (hits >= 0) & ((self.normals[hits] * directions).sum(axis=1) * self.up > 0)
        return backs.reshape(-1, len(_AROUND)).all(axis=1)

    def _spread(self, edges: Bools | slice, limit: float) -> tuple[Floats, Floats]:
        """How far each sample is from the nearest of these edges, and where that is. A wall ends at its top."""
        walls, marks = self.edge_walls[edges], self.edge_marks[edges]
        tops = np.where(walls < 0, np.inf, self.solids.triangles[walls, :, 2].max(axis=1) - self.agent.max_step)
        away, nearest = spread_marks(
            self.beside, self.positions, self.edges[edges], np.column_stack([marks, tops]), limit
        )
        return away, np.vstack([marks, (np.inf, np.inf)]).take(nearest, axis=0)

    @cached_property
    def positions(self) -> Floats:
        return np.column_stack([self.xy, self.z])

    @cached_property
    def bins(self) -> Bins:
        return Bins(self.columns, self.firsts, np.arange(len(self.z)), self.positions[:, None])

    @cached_property
    def nearest_edges(self) -> Floats:
        """For each sample, the nearest spot in plan on a wall or a drop of its own floor; infinite if there is none."""
        return self._spread(np.s_[:], np.inf)[1]

    @cached_property
    def nearest_walls(self) -> Floats:
        return self._spread(self.edge_walls >= 0, np.inf)[1]

    @cached_property
    def in_use(self) -> Bools:
        """The walkable samples and the margins round them, but no top of a wall."""
        walkable, margin = np.flatnonzero(self.footing == Footing.WALKABLE), self.agent.agent_radius + self.lattice.cell
        marks = self.positions[walkable] + (0, 0, np.inf)
        return spread_marks(self.beside, self.positions, walkable, marks, 1.5 * margin)[0] <= 1.5 * margin

    @cached_property
    def floor_triangles(self) -> Bins:
        """All that something can lie on, walkable or not."""
        is_floor = self._is_lying & (self.normals[:, 2] * self.up > 0)
        is_floor[self.owners[(self.footing == Footing.WALKABLE) | (self.footing == Footing.NARROW)]] = True
        return binned(self.solids.triangles[is_floor], least_squares=20_000)
