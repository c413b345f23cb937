"""Seeded buildings made of boxes, and answers about them that owe nothing to navscope."""

import numpy as np

STOREY, SLAB, WALL = 3.0, 0.25, 0.2
WIDTH, DEPTH = 20.0, 14.0

# These go round each side of a box, turning left as seen from outside. A corner's bits are its x, y and z.
_SIDES = [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)]


def box_triangles(boxes):
    """Each box is (x0, y0, z0, x1, y1, z1)."""
    boxes = np.reshape(np.asarray(boxes, float), (-1, 2, 3))
    corners = np.stack([boxes[:, [k & 1, k >> 1 & 1, k >> 2], [0, 1, 2]] for k in range(8)], axis=1)
    faces = [face for a, b, c, d in _SIDES for face in ((a, b, c), (a, c, d))]
    return corners[:, faces].reshape(-1, 3, 3)


def write_obj(path, triangles):
    """With z up."""
    lines = [f"v {x!r} {y!r} {z!r}" for x, y, z in np.reshape(triangles, (-1, 3)).tolist()]
    lines += [f"f {k + 1} {k + 2} {k + 3}" for k in range(0, 3 * len(triangles), 3)]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def level_of(path, triangles, **fields):
    """A level with the triangles as its model."""
    navigation = {"type": "grid", "cell": 0.25, "agent_radius": 0.3, "max_step": 0.35, "max_slope": 45}
    return {
        "bounds": [0, 0, WIDTH, DEPTH],
        "models": [{"file": str(write_obj(path, triangles)), "up": "z"}],
        **fields,
        "navigation": navigation | fields.get("navigation", {}),
    }


def storeys(count):
    """Slabs with their tops at 0, 3, 6 m. Stairs climb in +x from x = 4 to 9, along y = 0 to 2 and 12 to 14 in turn."""
    boxes = [(0, 0, -SLAB, WIDTH, DEPTH, 0)]
    for storey in range(1, count):
        top, (south, north) = storey * STOREY, (0, 2) if storey % 2 else (12, 14)
        rest = (2, DEPTH) if storey % 2 else (0, 12)
        boxes += [(0, rest[0], top - SLAB, WIDTH, rest[1], top), (9, south, top - SLAB, WIDTH, north, top)]
        boxes += [(4 + k / 2, south, top - STOREY, 4.5 + k / 2, north, top - STOREY + 0.3 * (k + 1)) for k in range(10)]
    return boxes


def random_building(seed, count=3):
    """Each storey has a wall across it with a doorway, and a few crates. Nothing lines up with a grid."""
    random, boxes = np.random.default_rng(seed), storeys(count)
    for floor in STOREY * np.arange(count):
        x, door, ceiling = random.uniform(12, 16), random.uniform(3, 9), floor + STOREY - SLAB
        boxes += [(x, 0, floor, x + WALL, door, ceiling), (x, door + 1.8, floor, x + WALL, DEPTH, ceiling)]
        for x, y, size, height in random.uniform((1, 4, 0.6, 0.8), (9, 8, 1.8, 1.4), (2, 4)):
            boxes.append((x, y, floor, x + size, y + size, floor + height))
    return boxes


def sees_by_brute_force(triangles, eye, target):
    """Whether the line is clear, and how near, as a share of a triangle, it came to being otherwise."""
    a, first, second = triangles[:, 0], triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]
    matrices = np.stack([first, second, np.broadcast_to(eye - target, a.shape)], axis=2)
    solvable = np.abs(np.linalg.det(matrices)) > 1e-12
    u, v, t = np.linalg.solve(matrices[solvable], (eye - a)[solvable, :, None])[..., 0].T
    depth = np.min([u, v, 1 - u - v, t, 1 - t], axis=0).max(initial=-1)
    return depth < 0, abs(depth)
