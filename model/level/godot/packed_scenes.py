"""The nodes of a scene in the form that binary files have it."""

from collections.abc import Iterator, Sequence
from typing import Any

from ...declare.errors import InputError, check_limit, quoted
from .values import NODE_DEPTH_LIMIT, SCENE_NODE_LIMIT, Link, NodePath, Resource, StoredNode

# A packed scene keeps flags in the high bits of its indices.
_NONE, _IS_PATH, _INDEX_BITS, _NAME_BITS = 2**31 - 1, 2**30, 2**24 - 1, 2**18 - 1


def item_of(items: Sequence[Any], index: int, what: str) -> Any:
    if not 0 <= index < len(items):
        raise InputError(f"the file is damaged: it uses {what} {index:,}, but has only {len(items):,}")
    return items[index]


def packed_nodes(scene: Resource) -> list[StoredNode]:
    """The nodes of a PackedScene, which are numbers that point into its tables."""
    bundle = scene.within("_bundled", scene.get("_bundled"))
    names, values, paths = (bundle.items(key) for key in ("names", "variants", "node_paths"))
    if not all(isinstance(one, str) for one in (*names, *paths)):
        raise scene.fault("_bundled", "a name is not text")
    numbers = bundle.wholes("nodes", 1).ravel()
    check_limit(len(numbers), 20 * SCENE_NODE_LIMIT, "numbers that describe nodes")
    waiting, nodes = iter(numbers.tolist()), list[StoredNode]()

    def take(count: int) -> Iterator[int]:
        for _ in range(count):
            if (number := next(waiting, None)) is None:
                raise InputError(f"the scene is cut off or damaged: it ends within node {len(nodes) + 1:,}")
            yield number

    def path_of(parent: int) -> NodePath:
        if parent & _IS_PATH:
            return tuple(step for step in item_of(paths, parent & _INDEX_BITS, "path").split("/") if step != ".")
        return item_of(nodes, parent & _INDEX_BITS, "node").path

    check_limit(bundle.whole("node_count"), SCENE_NODE_LIMIT, "nodes")
    for _ in range(bundle.whole("node_count")):
        parent, _, kind, name, instance, count = take(6)
        is_root, name = parent < 0 or parent == _NONE, item_of(names, name & _NAME_BITS, "name")
        pairs = list(take(2 * count))
        own = {
            item_of(names, key & _INDEX_BITS, "name"): item_of(values, at, "value")
            for key, at in zip(pairs[::2], pairs[1::2], strict=True)
        }
        groups = [item_of(names, one, "name") for one in take(*take(1))]
        instance = bundle.whole("base_scene", instance) if is_root else instance
        inner = item_of(values, instance & _INDEX_BITS, "value") if instance >= 0 else None
        inner = Link("PackedScene", inner, "", scene.file.path) if isinstance(inner, str) else inner
        if not isinstance(inner, Link | Resource | None):
            raise InputError(f"the file is damaged: the node {quoted(name)} is an instance of no scene")
        path = () if is_root else (*path_of(parent), name)
        check_limit(len(path), NODE_DEPTH_LIMIT, "nodes within one another")
        nodes.append(StoredNode(path, "" if kind == _NONE else item_of(names, kind, "name"), own, groups, inner))
    return nodes
