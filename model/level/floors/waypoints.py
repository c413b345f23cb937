"""Waypoints that may lie above one another."""

import numpy as np

from ...arrays import EPSILON, Bools, Floats, lengths, places_in_runs
from ...world.units import in_space
from ..bins import binned
from ..navgraphs import WaypointNavigation
from ..navigation.graph import GraphPoints
from ..navigation.waypoints import WaypointGraph
from .building import Building
from .graph import LayeredGraph

# Obstacles and slow ground are looked for this often along a link.
_PROBE = 0.1
_MOST_PROBES = 4_000_000


class LayeredWaypoints(LayeredGraph, WaypointGraph):
    def __init__(self, building: Building, placed: WaypointNavigation) -> None:
        self.building, self.positions = building, in_space(node.position for node in placed.nodes)
        self.z = self.positions[:, 2] = building.ground(self.positions)
        self.bins = binned(self.positions[:, None])
        super().__init__(building.geometry, placed)

    def _surveyed(self) -> tuple[Bools, Bools, Floats]:
        """A model's wall cuts a level link. One that climbs may be a ladder, and is taken on trust."""
        building, (starts, ends) = self.building, self.positions[self.ends.T]
        spans, waist = lengths(ends - starts), np.array([0, 0, building.agent.agent_height / 2])
        counts = (spans / max(_PROBE, spans.sum() / _MOST_PROBES)).astype(np.int64) + 2
        links = np.repeat(np.arange(len(counts)), counts)
        probes = starts[links] + (ends - starts)[links] * (places_in_runs(counts) / (counts[links] - 1))[:, None]
        climbs = np.abs(ends - starts)[:, 2] > building.agent.max_step
        uncut = climbs | building.solids.are_clear(starts + waist, ends + waist)
        uncut[links[~self._are_clear(probes)]] = False
        slowness = np.bincount(links, building.walking_costs(probes), len(counts)) / counts
        return self._are_clear(self.positions), uncut, slowness

    def _are_clear(self, points: Floats) -> Bools:
        room = max(self.radius, _PROBE / 2) + EPSILON
        return self.building.room_from_obstacles(points, 2 * room) > room

    def positions_of(self, spots: GraphPoints) -> Floats:
        return np.column_stack([spots.xy, np.append(self.positions[:, 2], 0)[spots.places]])
