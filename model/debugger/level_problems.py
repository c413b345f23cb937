"""What is suspect in a baked level, whatever the query."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..arrays import rows
from ..declare.errors import JsonPath
from ..world.contract import NO_SPOT

if TYPE_CHECKING:
    from ..level.world import LevelWorld


def level_warnings(world: "LevelWorld") -> Iterator[tuple[JsonPath, str]]:
    """A level that lacks a part has its fault, and all else would follow from that."""
    level = world.level
    if world.faults:
        return
    if level.models and not world.graph.node_count:
        advice = "check the model's up axis and scale, the level's bounds, and the agent's size"
        yield ("level", "models", 0), f"no floor can be walked on; {advice}"
    elif level.links:
        ends = rows([(one.from_, one.to) for one in level.links], 3)
        for end in (world.walk_ends(ends).spots == NO_SPOT).nonzero()[0].tolist():
            words = f"its {('start', 'end')[end % 2]} is over {world.reach:g} m off the navgraph, so no path takes it"
            yield ("level", "links", end // 2), words
