"""The same rays and paths by other libraries. Each prepares its input untimed, and returns the work to time."""

import numpy as np


def embree_scene(level):
    """Builds a scene of two triangles for each wall. No ray between points in the open meets a top alone."""
    from embreex import mesh_construction, rtcore, rtcore_scene

    walls = [
        [(*a, -1), (*b, -1), (*b, one.height), (*a, -1), (*b, one.height), (*a, one.height)]
        for one in level.obstacles
        for a, b in zip(one.polygon, (*one.polygon[1:], one.polygon[0]), strict=True)
    ]
    triangles = np.array(walls, np.float32).reshape(-1, 3, 3)
    nowhere = np.ones((1, 3), np.float32)

    def build(device=rtcore.EmbreeDevice()):  # noqa: B008  (one device serves every build)
        scene = rtcore_scene.EmbreeScene(device)
        mesh_construction.TriangleMesh(scene, triangles)
        scene.run(nowhere, nowhere, query="OCCLUDED")  # the first ray commits it
        return scene

    return build


def embree_rays(eyes, targets):
    """Says for a scene which targets each eye sees."""
    origins = np.repeat(eyes, len(targets), axis=0).astype(np.float32)
    directions = (targets - eyes[:, None]).reshape(-1, 3).astype(np.float32)
    ends = np.ones(len(origins), np.float32)
    return lambda scene: scene.run(origins, directions, dists=ends.copy(), query="OCCLUDED").reshape(len(eyes), -1) < 0


def scipy_paths(graph, source):
    """Gives the distance to every node."""
    from scipy.sparse import csgraph, csr_array

    lattice, links = graph.lattice, graph.links.ravel()
    nodes, bits = np.nonzero(links[:, None] >> np.arange(lattice.neighbours, dtype=np.uint16) & 1)
    ends = nodes.astype(np.int32), (nodes + lattice.offsets[bits]).astype(np.int32)
    matrix = csr_array((np.hypot(*lattice.steps.T)[bits] * lattice.cell, ends), shape=(len(links), len(links)))
    return lambda: csgraph.dijkstra(matrix, indices=source)


def networkx_paths(graph, source):
    """Gives the distance to every node that can be reached."""
    import networkx

    network = graph.to_networkx()
    return lambda: networkx.single_source_dijkstra_path_length(network, source)


def check_sight(ours, theirs):
    """Embree works in single precision, so a few grazing rays fall the other way. Gives how many."""
    differing = int(np.abs(ours.astype(int) - theirs).sum())
    assert differing <= 2 + ours.size / 5000, f"Embree disagrees on {differing} rays"
    return differing


def check_paths(ours, theirs):
    np.testing.assert_allclose(ours, theirs, rtol=1e-9, err_msg="the peer's path lengths differ")
