"""Write the model of the example `mill.json`: `python docs/make_mill.py`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import trimesh

FILE = Path(__file__).parents[1] / "projects" / "models" / "mill.glb"
STOREY, SLAB, WALL, RAIL = 3.0, 0.25, 0.3, 1.0

Box = tuple[float, float, float, float, float, float]  # This is the lowest corner, and then the highest.
Opening = tuple[float, float, float, float]  # It runs from here to here along its wall, and from sill to lintel.


def windows(*starts: float) -> list[Opening]:
    return [(start, start + 1.5, 0.9, 2.3) for start in starts]


def door(start: float, end: float) -> Opening:
    return start, end, 0, 2.6


def wall(
    along: str, at: float, span: tuple[float, float], z: float, height: float, gaps: Sequence[Opening]
) -> list[Box]:
    """A wall that runs along x or y, with its middle at `at` on the other axis."""
    pieces, start = [], span[0]
    for first, last, sill, lintel in sorted(gaps):
        pieces += [(start, first, 0, height), (first, last, 0, sill), (first, last, lintel, height)]
        start = last
    pieces = [(a, b, low, high) for a, b, low, high in [*pieces, (start, span[1], 0, height)] if high > low]
    near, far = at - WALL / 2, at + WALL / 2
    if along == "x":
        return [(a, near, z + low, b, far, z + high) for a, b, low, high in pieces]
    return [(near, a, z + low, far, b, z + high) for a, b, low, high in pieces]


def walls(plan: tuple[float, float, float, float], z: float, height: float, **gaps: Sequence[Opening]) -> list[Box]:
    west, south, east, north = plan
    across, between = (west - WALL / 2, east + WALL / 2), (south + WALL / 2, north - WALL / 2)
    sides = {
        "south": ("x", south, across),
        "north": ("x", north, across),
        "west": ("y", west, between),
        "east": ("y", east, between),
    }
    return [box for name, side in sides.items() for box in wall(*side, z, height, gaps.get(name, ()))]


def slab(west: float, south: float, east: float, north: float, top: float) -> Box:
    return west, south, top - SLAB, east, north, top


def stairs(foot: float, way: int, south: float, north: float, z: float) -> Iterator[Box]:
    """Twelve steps that climb a storey along x."""
    for step in range(12):
        west, east = sorted((foot + way * step / 2, foot + way * (step + 1) / 2))
        yield west, south, z, east, north, z + STOREY * (step + 1) / 12


def railing(west: float, east: float, y: float, z: float) -> Iterator[Box]:
    """It stops an agent, but hardly hides one."""
    yield west, y - 0.04, z + RAIL - 0.08, east, y + 0.04, z + RAIL
    for x in np.linspace(west + 0.04, east - 0.04, round(east - west) + 1).tolist():
        yield x - 0.04, y - 0.04, z, x + 0.04, y + 0.04, z + RAIL - 0.08


def crate(x: float, y: float, z: float, size: float = 1.0) -> Box:
    return x, y, z, x + size, y + 1, z + 1.2


def ladder(x: float, y: float) -> Iterator[Box]:
    yield from ((side - 0.03, y, 0, side + 0.03, y + 0.06, STOREY) for side in (x - 0.3, x + 0.3))
    yield from ((x - 0.27, y, 0.3 * rung, x + 0.27, y + 0.06, 0.3 * rung + 0.04) for rung in range(1, 10))


def parts() -> dict[str, list[Box]]:
    mill, granary, first, top, room = (4, 6, 20, 22), (30, 9, 40, 19), STOREY, 2 * STOREY, STOREY - SLAB
    usual = {"south": windows(16), "north": windows(5.5, 17), "west": windows(10, 16)}
    return {
        "yard": [slab(0, 0, 44, 28, 0)],
        "ground floor": walls(mill, 0, STOREY, **usual, east=[door(12.5, 15.5), *windows(18)]),
        "first floor": [
            *(slab(*plan, first) for plan in ((4, 8.5, 20, 22), (14, 6, 20, 8.5), (4, 6, 8, 8.5))),
            *walls(mill, first, STOREY, **usual, east=[door(13, 15), *windows(8, 18)]),
        ],
        "top floor": [
            *(slab(*plan, top) for plan in ((4, 6, 20, 20), (4, 20, 9, 22), (15, 20, 20, 22))),
            *walls(mill, top, room, **usual | {"south": windows(7, 12, 17)}, east=windows(8, 13.25, 18)),
        ],
        "stairs": [*stairs(8, 1, 6, 8.5, 0), *stairs(15, -1, 20, 22, first)],
        "granary": [
            *walls(granary, 0, room, west=[door(10, 11.5)], east=windows(13)),
            slab(30 - WALL / 2, 9 - WALL / 2, 40 + WALL / 2, 19 + WALL / 2, first),
            *walls(granary, first, RAIL, west=[door(13, 15)], north=[door(34.5, 36)], south=[door(32.5, 34)]),
        ],
        "bridge": [slab(20 + WALL / 2, 13, 30 - WALL / 2, 15, first)],
        "railings": [
            *railing(20.2, 29.8, 13.05, first),
            *railing(20.2, 29.8, 14.95, first),
            *railing(8, 14, 8.55, first),
            *railing(9, 15, 19.95, top),
        ],
        "ladder": [*ladder(35.25, 19 + WALL / 2)],
        "crates": [
            *(crate(*at, 0) for at in ((24, 6), (25, 21), (8, 16), (36, 4))),
            *(crate(*at, first) for at in ((9, 13), (36, 12))),
            crate(11, 12, top),
        ],
    }


def scene() -> trimesh.Scene:
    """Each part is a named node. glTF has y up."""
    made = trimesh.Scene()
    for name, boxes in parts().items():
        meshes = [trimesh.creation.box(bounds=np.reshape(box, (2, 3))[:, [0, 2, 1]]) for box in boxes]
        made.add_geometry(trimesh.util.concatenate(meshes), node_name=name, geom_name=name)
    return made


if __name__ == "__main__":
    FILE.parent.mkdir(exist_ok=True)
    scene().export(FILE)
