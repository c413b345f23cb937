"""Queries on the standard scene, beside the peers."""

import contextlib
import itertools
import json
import math
import random
from unittest import mock

import numpy as np
from support.standard_scene import make_scene

from navscope.model import Scene
from navscope.model import scene as scene_module
from navscope.model.declare.tree import replaced, to_json
from navscope.model.level import geometry
from navscope.model.level.navigation import flooding
from navscope.model.level.navigation.waypoint_placement import placed_waypoints
from navscope.model.project.project import Project
from navscope.model.rules.text import from_data, from_text

from . import peers
from .timing import best, mean, median, peak_memory, python, ratio

SEEDS = range(3)
TESTS = ("queries", "cover", "options", 0, "tests")


def one_thread():
    return mock.patch.object(scene_module, "_test_threads", lambda process: None)


class Drag:
    """A scene in which everything moves on every step, so that nothing remembered can answer."""

    def __init__(self, data):
        self.scene, self._chance = Scene(from_text(Project, json.dumps(data))), random.Random(0)
        self._homes = {one["id"]: one["position"] for one in data["entities"]}
        self._obstacles = itertools.cycle([one["id"] for one in data["level"]["obstacles"]])
        self.result = self.scene.run()

    def _nudge(self):
        return self._chance.uniform(-0.4, 0.4), self._chance.uniform(-0.4, 0.4)

    def move_entities(self):
        for name, (x, y) in self._homes.items():
            dx, dy = self._nudge()
            self.scene.move_entity(name, (x + dx, y + dy))

    def step(self):
        self.scene.move_obstacle(next(self._obstacles), self._nudge())
        self.move_entities()
        self.result = self.scene.run()
        return self.result.picked[0]

    @property
    def world(self):
        return self.scene._world()

    def question(self):
        """What the last run asked: eyes, targets, the agent's node and the targets' nodes."""
        trace, (agent, *enemies) = self.result.answer.trace, self.scene._project.entities
        xy = trace.points.xy[trace.ranked.placed()]
        eyes = np.array([(*enemy.position, enemy.eye_height) for enemy in enemies])
        source = self.world.project(np.array([agent.position]), 2)[1][0]
        return eyes, np.column_stack([xy, np.full(len(xy), 0.9)]), int(source), self.world.project(xy, 2)[1]

    def values(self, place):
        ranked = self.result.answer.trace.ranked
        return ranked.tests[place].values[ranked.placed()]


def peer_step(drag):
    """The time that Embree and SciPy take over the rays and paths of the last step, once their answers are checked."""
    eyes, targets, source, goals = drag.question()
    build, rays = peers.embree_scene(drag.world.level), peers.embree_rays(eyes, targets)
    paths = peers.scipy_paths(drag.world.graph, source)
    peers.check_sight(drag.values(0), rays(build()).sum(axis=0))
    peers.check_paths(drag.values(1), paths()[goals])
    return best(lambda: (rays(build()), paths()))


def step_round(drag, with_peers=True):
    with one_thread():
        times = {"one": best(drag.step)}
    return times | {"all": best(drag.step)} | ({"peers": peer_step(drag)} if with_peers else {})


def step_text(rounds):
    one, every = f"one thread {median(rounds, 'one'):.2f} ms", f"all threads {median(rounds, 'all', 'wall'):.2f} ms"
    if "peers" not in rounds[0]:
        return f"{one}; {every}"
    return (
        f"{one} ({ratio(rounds, 'peers', 'one'):.1f}x); {every} ({ratio(rounds, 'peers', 'all', 'wall'):.1f}x); "
        f"Embree and SciPy {median(rounds, 'peers'):.1f} ms"
    )


def step():
    """move an obstacle, the agent and 8 enemies, then run `cover` (wanted: 6x the peers)"""
    for seed in SEEDS:
        drag = Drag(make_scene(1, seed))
        print(f"  seed {seed}: {step_text([step_round(drag) for _ in range(7)])}")


def large():
    """the same step at ten times the size (wanted: at most 4x the time, under 500 MB)"""
    for seed in SEEDS:
        small, big = Drag(make_scene(1, seed)), Drag(make_scene(10, seed))
        rounds = [
            {f"small {name}": times for name, times in step_round(small, False).items()} | step_round(big)
            for _ in range(3)
        ]
        growth = ratio(rounds, "one", "small one"), ratio(rounds, "all", "small all", "wall")
        print(f"  seed {seed}: {step_text(rounds)}; {growth[0]:.1f} and {growth[1]:.1f} times the standard step")
    peak, _ = python("-c", "from benchmarks.queries import weigh_large; weigh_large()")
    print(f"  peak memory of a whole process over 80 steps: {peak.strip()}")


def weigh_large():
    drag = Drag(make_scene(10))
    for _ in range(40):
        drag.step()
    for _ in range(40):  # in a level that stays the same, remembered answers pile up to their budget
        drag.move_entities()
        drag.scene.run()
    print(peak_memory())


def navgraphs():
    """the same step on a baked mesh and on generated waypoints (wanted: at most 3x the grid's time)"""
    for seed in SEEDS:
        data = make_scene(1, seed)
        waypoints = to_json(placed_waypoints(from_data(Project, data).level, 2))
        kinds = {"grid": {"type": "grid"}, "mesh": {"type": "mesh"}, "waypoints": waypoints}
        drags = {kind: Drag(data | {"level": data["level"] | {"navigation": one}}) for kind, one in kinds.items()}
        with one_thread():
            # What a moved obstacle costs depends on where it is, so a turn is a mean over several.
            rounds = [{kind: mean(drag.step, 8) for kind, drag in drags.items()} for _ in range(7)]
        others = [
            f"{drags[kind].world.graph.node_count:,} {noun} {median(rounds, kind):.1f} ms "
            f"({ratio(rounds, kind, 'grid'):.1f} times)"
            for kind, noun in (("mesh", "triangles"), ("waypoints", "waypoints"))
        ]
        print(f"  seed {seed}, one thread: grid {median(rounds, 'grid'):.1f} ms; {'; '.join(others)}")


def sight():
    """8 eyes and 10,000 targets, one thread; Embree's scene is already built (wanted: 5x)"""
    for seed, low in [*((seed, False) for seed in SEEDS), (0, True)]:
        data = make_scene(1, seed)
        for obstacle in data["level"]["obstacles"] if low else ():
            obstacle["height"] = 1.2
        print(f"  seed {seed}{', all cover low' if low else ''}: {_sight_text(Drag(data))}")


def _sight_text(drag):
    (eyes, targets, _, _), shapes = drag.question(), drag.world.geometry
    scene, rays = peers.embree_scene(drag.world.level)(), peers.embree_rays(eyes, targets)
    contenders = {"ours": lambda: shapes.sees(eyes, targets), "embree": lambda: rays(scene)}
    differing = peers.check_sight(contenders["ours"](), rays(scene))
    rounds = [{name: best(work) for name, work in contenders.items()} for _ in range(7)]
    text = f"{median(rounds, 'ours'):.2f} ms; Embree {median(rounds, 'embree'):.1f} ms"
    return f"{text} ({ratio(rounds, 'embree', 'ours'):.1f}x); {differing} of {len(eyes) * len(targets):,} rays differ"


def paths():
    """from one node to 10,000 others, one thread; the graphs are already built (wanted: 3x SciPy, 100x networkx)"""
    for seed in SEEDS:
        print(f"  seed {seed}: {_paths_text(Drag(make_scene(1, seed)))}")


def _paths_text(drag):
    graph, (_, targets, source, nodes) = drag.world.graph, drag.question()
    start, goals = (graph.nearest(xy, 2) for xy in (graph.lattice.positions(np.array([source])), targets[:, :2].copy()))
    by_scipy, by_networkx = peers.scipy_paths(graph, source), peers.networkx_paths(graph, source)

    def ours():
        return graph.search(start, goals, by_cost=False).distances

    reached = by_networkx()
    peers.check_paths(ours(), by_scipy()[nodes])
    peers.check_paths(ours(), [reached.get(node, math.inf) for node in nodes.tolist()])
    rounds = [{"ours": best(ours), "SciPy": best(by_scipy), "networkx": best(by_networkx, 1)} for _ in range(5)]
    others = [
        f"{name} {median(rounds, name):.1f} ms ({ratio(rounds, name, 'ours'):.1f}x)" for name in list(rounds[0])[1:]
    ]
    return "; ".join([f"{median(rounds, 'ours'):.2f} ms", *others])


def weight():
    """change a weight or a curve, then run `cover` (wanted: about 1 ms, with no ray or path)"""
    for seed in SEEDS:
        scene, numbers = Drag(make_scene(1, seed)).scene, itertools.count(1.01, 0.01)

        def change(key, value, scene=scene):
            scene._project = replaced(scene._project, (*TESTS, 1, "score", key), value)
            return scene.run().picked[0]

        contenders = {
            "weight": lambda numbers=numbers: change("weight", next(numbers)),
            "curve": lambda numbers=numbers: change("curve", {"type": "power", "exponent": next(numbers)}),
        }
        with contextlib.ExitStack() as stack:
            for module, kernel in ((geometry, "clear_rays"), (flooding, "flood")):
                stack.enter_context(mock.patch.object(module, kernel, side_effect=AssertionError(f"{kernel} ran")))
            rounds = [{name: best(work) for name, work in contenders.items()} for _ in range(15)]
        print(f"  seed {seed}: " + "; ".join(f"{name} {median(rounds, name, 'wall'):.2f} ms" for name in contenders))


def nearby():
    """move the agent and run a 10 m query, on the standard scene and amid 100 times as much (wanted: the same)"""
    for seed in SEEDS:
        drags = {"small": Drag(_neighbourhood(seed, 1)), "huge": Drag(_neighbourhood(seed, 10))}

        def run(drag):
            drag.move_entities()
            return drag.scene.run().picked[0]

        rounds = [{name: best(lambda drag=drag: run(drag)) for name, drag in drags.items()} for _ in range(15)]
        assert run(drags["small"]) == run(drags["huge"])
        small, huge, times = median(rounds, "small"), median(rounds, "huge"), ratio(rounds, "huge", "small")
        print(f"  seed {seed}: 40,000 nodes {small:.2f} ms; 4,000,000 nodes {huge:.2f} ms ({times:.2f} times as long)")


def _neighbourhood(seed, copies):
    """The standard scene repeated each way, with enemies near the agent, and points in a pen that it cannot enter."""
    data = make_scene(1, seed)
    level, (agent, *enemies) = data["level"], data["entities"]
    pen = {"id": "pen", "polygon": [[53, 53], [58, 53], [58, 58], [53, 58]], "height": 1}
    level["obstacles"] = [pen | {"holes": [[[53.2, 53.2], [57.8, 53.2], [57.8, 57.8], [53.2, 57.8]]]}] + [
        one | {"id": f"{one['id']}_{i}_{j}", "polygon": [[x + 100 * i, y + 100 * j] for x, y in one["polygon"]]}
        for i, j in itertools.product(range(-(copies // 2), copies - copies // 2), repeat=2)
        for one in level["obstacles"]
    ]
    level["bounds"] = [-100 * (copies // 2)] * 2 + [100 * (copies - copies // 2)] * 2
    data["entities"] = [agent, *sorted(enemies, key=lambda one: math.dist(one["position"], agent["position"]))[:3]]
    data["queries"]["cover"]["options"][0]["generator"]["half_size"] = 10
    return data
