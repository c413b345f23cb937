"""A navscope level dressed as a game's world, in plan, with as few of the optional methods as wanted."""

from navscope.model.world.contract import CoverRequest
from navscope.model.world.plan import PlanView


class FourMethods(PlanView):
    def __init__(self, level):
        super().__init__(level)
        self.reach = level.reach


class EveryMethod(FourMethods):
    def reachable(self, start, distance, spacing):
        return self._world.reachable(start, distance, spacing)[0][:, :2].tolist()

    def project_on_island(self, xy, max_distance, home):
        positions, spots = self._world.project_on_island(xy, max_distance, home)
        return positions[:, :2], spots

    def path_costs(self, start, xy):
        return self._world.path_costs(start, xy)

    def paths(self, start, xy):
        tree = self._world.path_tree(start, xy).in_steps()
        return [tree.path(point).tolist() or None for point in range(len(xy))]

    def clearance(self, xy, max_distance):
        return self._world.clearance(xy, max_distance)

    def cover(self, centres, *wanted):
        found = self._world.cover(centres, CoverRequest(*wanted))
        return found.positions[:, :2], 3 * found.normals

    def tagged_obstacles(self, tag):
        return self._world.tagged_obstacles(tag)[0][:, :2]

    def in_area(self, xy, tag):
        return self._world.in_area(xy, tag)

    def chokepoints(self):
        return self._world.chokepoints()[:, :2]
