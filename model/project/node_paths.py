"""The nodes of queries and selectors, each known by its path in the project.

The owner is the query or selector. Its rows are options or profiles. Each row has a head node and tests, and all
rows lead to one sink.
"""

from typing import NamedTuple

from ..declare.errors import JsonPath


class Keys(NamedTuple):
    rows: str
    head: str
    sink: str
    unwired: str


KEYS: dict[str | int, Keys] = {
    "queries": Keys("options", "generator", "pick", "unwired"),
    "selectors": Keys("profiles", "name", "mode", "unwired_in_selectors"),
}


def is_unwired(node: JsonPath) -> bool:
    return len(node) >= 3 and node[0] == "editor"


def owner_of(path: JsonPath) -> JsonPath:
    """Empty if the path leads into neither a query nor a selector."""
    if is_unwired(path):
        return next(((section, path[2]) for section, keys in KEYS.items() if keys.unwired == path[1]), ())
    return path[:2] if len(path) >= 2 and path[0] in KEYS else ()


def row_of(node: JsonPath) -> JsonPath:
    """Empty for a sink and for an unwired test."""
    return node[:4] if len(node) >= 4 and node[0] in KEYS and node[2] == KEYS[node[0]].rows else ()


def rows_of(owner: JsonPath) -> JsonPath:
    return (*owner, KEYS[owner[0]].rows)


def head_of(row: JsonPath) -> JsonPath:
    return (*row, KEYS[row[0]].head)


def sink_of(owner: JsonPath) -> JsonPath:
    return (*owner, KEYS[owner[0]].sink)


def unwired_of(owner: JsonPath) -> JsonPath:
    return ("editor", KEYS[owner[0]].unwired, owner[1])


def is_test(node: JsonPath) -> bool:
    return is_unwired(node) or node[4:5] == ("tests",)


def is_head(node: JsonPath) -> bool:
    return bool(row_of(node)) and node == head_of(row_of(node))


def is_in_row(node: JsonPath) -> bool:
    """Whether it is a node that can be deleted, duplicated or muted."""
    return bool(row_of(node)) or is_unwired(node)


def is_permanent(node: JsonPath) -> bool:
    """Whether it is a node that every query or selector has: a sink, or the candidates."""
    return len(node) == 3 and node[0] in KEYS


def switch_of(node: JsonPath) -> JsonPath:
    """The flag that mutes a node: a test's own, or else its row's."""
    return (*(node if is_test(node) else row_of(node)), "enabled")


def node_at(path: JsonPath) -> JsonPath:
    """The node, or else the thing, that a path leads into."""
    if row := row_of(path):
        if is_test(path) and len(path) >= 6:
            return path[:6]
        return path[:5] if path[4:5] == ("projection",) else head_of(row)
    if is_unwired(path):
        return path[:4]
    if owner := owner_of(path):
        return path[:3] if path[2:3] in (("pick",), ("mode",), ("candidates",)) else owner
    if path[:2] in (("simulation", "script"), ("level", "models"), ("level", "links")):
        return path[:3]
    return path[:2] if path[:1] in (("entities",), ("contexts",), ("controllers",), ("behaviours",)) else ()


def note_holder(node: JsonPath) -> JsonPath:
    """Where a node's note is kept. A head has its row's, and a sink or the candidates their owner's."""
    return row_of(node) if is_head(node) else owner_of(node) if is_permanent(node) else node
