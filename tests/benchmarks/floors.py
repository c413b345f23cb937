"""Levels with floors: loading and baking against Recast, a drag, and a million triangles."""

import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from support.buildings import box_triangles, random_building, write_obj

from navscope.model import Scene
from navscope.model.level import model_files
from navscope.model.level.baker import Baker
from navscope.model.level.level import Level
from navscope.model.level.memo import Memo
from navscope.model.level.models import Model
from navscope.model.project.project import Project

from .timing import Times, best, median, peak_memory, python, ratio, timed

PUBLISHED = Path(__file__).parents[3] / "shared" / "data" / "levels3d"
AGENT = {"cell": 0.25, "agent_radius": 0.5, "agent_height": 1.8, "max_step": 0.6, "max_slope": 45}


def level_of(model):
    plan = Model.parse(model).triangles()[..., :2].reshape(-1, 2)
    bounds = [*plan.min(axis=0).tolist(), *plan.max(axis=0).tolist()]
    return Level.parse({"bounds": bounds, "navigation": AGENT, "models": [model]})


def levels(folder):
    if not PUBLISHED.exists():
        print("  the public 3D levels are not here, so a generated building stands in for them")
        file = write_obj(folder / "building.obj", box_triangles(random_building(0)))
        return [level_of({"file": str(file), "up": "z"})]
    names = "recast/dungeon.obj", "recast/nav_test.obj", "dive/level.glb"
    return [level_of({"file": str(PUBLISHED / name)}) for name in names]


def recast_in(folder):
    """Gives what the program prints for a level, or for walks among spots, if g++ and the library are here."""
    source, program = Path(__file__).with_name("recast_bake.cpp"), folder / "recast"
    try:
        subprocess.run(["g++", "-O2", source, "-lRecast", "-lDetour", "-o", program], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        print("  g++ or Recast's headers are missing, so the comparison with it is skipped")
        return None

    def printed(level, spots=None):
        level.models[0].triangles()[:, ::-1, [0, 2, 1]].astype(np.float32).tofile(folder / "corners")
        command = [program, folder / "corners", *map(str, AGENT.values())]
        if spots is not None:
            spots[:, [0, 2, 1]].astype(np.float32).tofile(folder / "spots")
            command.append(folder / "spots")
        return np.array(subprocess.check_output(command).split(), float)

    return printed


def load_and_bake(level):
    model_files._read.cache_clear()
    Baker().world(level)


def drag(level):
    world = Baker().world(level)
    nodes = world.graph.positions[world.graph.islands == 0]
    spots = nodes[np.random.default_rng(0).integers(len(nodes), size=28)].tolist()
    enemies = [{"id": f"enemy{k}", "position": spot, "tags": ["enemy"]} for k, spot in enumerate(spots[:8])]
    tests = [
        {"id": "hidden", "type": "visible", "context": "enemies", "item_height": 0.9, "filter": {"equals": False}},
        {"id": "walk", "type": "path_length", "context": "self", "score": {"prefer": "low"}},
        {"id": "far", "type": "distance", "context": "enemies", "score": {}},
    ]
    grid = {"type": "grid", "context": "self", "half_size": 12.5, "spacing": 0.25}
    project = {
        "level": level,
        "entities": [{"id": "agent", "position": spots[8]}, *enemies],
        "contexts": {"enemies": {"tag": "enemy"}},
        "queries": {"cover": {"options": [{"name": "", "generator": grid, "tests": tests}]}},
    }
    scene = Scene(Project.parse(project))

    def step(name, spot):
        scene.move_entity(name, spot)
        scene.run(agent="agent")

    step("agent", spots[8])
    for name in ("agent", "enemy0"):
        times = [timed(lambda spot=spot, name=name: step(name, spot)).wall for spot in spots[9:]]
        print(f"  moving {name} to 19 spots: median {statistics.median(times):.0f} ms, at most {max(times):.0f} ms")


def main():
    """load and bake 3D levels (wanted: at most 2x Recast's bake), then drag with 10,201 points and 8 enemies"""
    with tempfile.TemporaryDirectory() as folder:
        recast, found = recast_in(Path(folder)), levels(Path(folder))
        for level in found:
            rounds = [
                (best(lambda one=level: load_and_bake(one)).cpu, recast(level)[0] if recast else np.nan)
                for _ in range(3)
            ]
            ours, theirs = np.median(rounds, axis=0)
            bake, name = best(lambda one=level: Baker().world(one)).cpu, Path(level.models[0].file).name
            print(
                f"  {name}: {ours:.0f} ms, of which the bake {bake:.0f}; Recast {theirs:.0f} ms; {ours / theirs:.1f}x"
            )
        drag(found[0])


def walks():
    """from one start to 10,000 points on 3D levels, with nothing remembered (wanted: 10x Detour, one at a time)"""
    with tempfile.TemporaryDirectory() as folder:
        recast = recast_in(Path(folder))
        for level in levels(Path(folder)) if recast else ():
            print(f"  {Path(level.models[0].file).name}: {_walks_text(level, recast)}")


def _walks_text(level, recast):
    """The points are scattered over the largest island, off its nodes. Each of five starts has a round."""
    world, chance, rounds, shares = Baker().world(level), np.random.default_rng(0), [], []
    nodes = world.graph.positions[world.graph.islands == 0]
    for _ in range(5):
        spots = nodes[chance.integers(len(nodes), size=10_001)]
        spots[:, :2] += chance.uniform(-0.5, 0.5, (len(spots), 2)) * AGENT["cell"]

        def ours(spots=spots):
            world._memo = Memo()
            return world.path_lengths(spots[0], spots[1:])

        milliseconds, *lengths = recast(level, spots)
        rounds.append({"ours": best(ours), "Detour": Times(milliseconds, milliseconds)})
        shares.append(ours() / np.maximum(lengths, 1e-9))
    shares = np.concatenate(shares)
    assert 0.9 < np.median(shares) < 1.1, "Detour's walks differ"
    return (
        f"{median(rounds, 'ours'):.1f} ms; Detour {median(rounds, 'Detour'):.0f} ms "
        f"({ratio(rounds, 'Detour', 'ours'):.1f}x); {np.mean(np.abs(shares - 1) < 0.1):.0%} of lengths within a tenth"
    )


def open_million(file):
    started = time.perf_counter()
    world = Baker().world(level_of({"file": file, "up": "z"}))
    print(json.dumps([len(world.building.solids.triangles), world.graph.node_count, time.perf_counter() - started]))
    print(peak_memory())


def write_town(folder):
    import trimesh

    random = np.random.default_rng(0)
    lows = np.column_stack([random.uniform(0, 198, (83_333, 2)), random.integers(0, 3, 83_333) * 3.0])
    floors = [(0, 0, z - 0.25, 200, 200, z) for z in (0, 3, 6)]
    corners = box_triangles([*floors, *np.hstack([lows, lows + random.uniform(0.05, 0.45, lows.shape)])]).reshape(-1, 3)
    trimesh.Trimesh(corners, np.arange(len(corners)).reshape(-1, 3), process=False).export(folder / "town.glb")
    return str(folder / "town.glb")


def million():
    """open a town of a million triangles, 200 m wide, in a new process (wanted: under 2 GB)"""
    with tempfile.TemporaryDirectory() as folder:
        file = write_town(Path(folder))
        code = "import sys; from benchmarks.floors import open_million; open_million(sys.argv[1])"
        figures, memory = python("-c", code, file)[0].splitlines()
    triangles, nodes, seconds = json.loads(figures)
    print(f"  {triangles:,} triangles, {nodes:,} nodes: {seconds:.1f} s, {memory}")
