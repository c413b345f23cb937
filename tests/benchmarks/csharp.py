"""The C# runtime with a crowd of the arena's agents."""

import json
import tempfile
from pathlib import Path

import numpy as np
from support import dotnet

from navscope.model.level.baker import Baker
from navscope.model.project import storage
from navscope.model.project.project import Project
from navscope.model.rules.text import to_data
from navscope.projects import examples

TILE = 0.5


def battle(**settings):
    """The arena as tiles, with a behaviour for each of its agents."""
    arena = storage.load(Project, examples()["arena"])
    shared = arena.changed(behaviours={one.id: arena.behaviour_of(one) for one in arena.entities})
    kinds = [{"behaviour": one.id, "tags": one.tags, "attributes": one.attributes} for one in arena.entities]
    return {"config": to_data(storage.config_of(shared)), "kinds": kinds, "rows": _rows(arena), "tile": TILE} | settings


def _rows(arena):
    world, (_, _, width, depth) = Baker().world(arena.level), arena.level.bounds
    y, x = np.mgrid[TILE / 2 : depth : TILE, TILE / 2 : width : TILE]
    middles = np.column_stack([x.ravel(), y.ravel(), np.zeros(x.size)])
    tiles = np.where(world.is_in_an_obstacle(middles), "~", ".")
    for height, mark in ((0.6, "o"), (1.9, "#")):
        eyes = world.on_ground(middles) + np.array([0, 0, height])
        blocked = [
            not world.sees(eye - (TILE / 2, TILE / 2, 0), eye + np.array([TILE / 2, TILE / 2, 0])) for eye in eyes
        ]
        tiles[blocked] = mark
    return ["".join(row) for row in tiles.reshape(x.shape)]


def figures(setting, folder, host="dotnet"):
    (file := Path(folder) / "battle.json").write_text(json.dumps(setting), encoding="utf-8")
    return [json.loads(line) for line in dotnet.output_of("Tests", "benchmark", file, host=host).splitlines()]


def main():
    """100 of the arena's agents at 60 frames a second in C# (wanted: under 0.5 ms a frame, and no allocation)"""
    if not dotnet.is_installed("dotnet"):
        print("  skipped, since there is no dotnet here")
        return
    dotnet.build()
    setting = battle(agents=100, warm=10, seconds=20, repeats=5, budget=0.002)
    for host in filter(dotnet.is_installed, ("dotnet", "mono")):
        with tempfile.TemporaryDirectory() as folder:
            for one in figures(setting, folder, host):
                world = "four methods" if one["estimated"] else "with reachable, cover and clearance"
                print(f"  {host}, {world}: {1000 * one['mean']:.2f} ms a frame, longest {1000 * one['longest']:.2f} ms")
                print(f"    {one['bytes']} bytes allocated, and {one['bytes_with_budget']} with a budget of 2 ms")
                spared = [f"{one[key][0]:,} {key} for {one[key][1]:,}" for key in ("rays", "goals")]
                print(f"    {', '.join(spared)}; {'the same' if one['alike'] else 'OTHER'} {one['moves']:,} moves")
