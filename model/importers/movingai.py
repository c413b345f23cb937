"""Moving AI benchmark maps: a four-line header, then a character for each cell."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ..declare.errors import InputError, check_limit, quoted
from ..declare.files import read_text
from ..level.navgraphs import NODE_LIMIT
from ..project.editor_state import ImportChoices
from .markers import Evidence, Offer
from .parsed_level import ParsedLevel
from .roles import cast
from .tile_levels import masked_level

TERRAIN = {
    ".": "ground",
    "G": "ground",
    "S": "swamp",
    "@": "out of bounds",
    "O": "out of bounds",
    "T": "trees",
    "W": "water",
}
BLOCKING = "@OTW"
_WHY = "the format says that it cannot be entered from the ground"


def read_map(path: Path, choices: ImportChoices) -> ParsedLevel:
    """Read a map. Walls are chosen by a terrain's character, its name or both, as in "T (trees)"."""
    cells = _cells(read_text(path).splitlines())
    offers = []
    for character, name in TERRAIN.items():
        mask, evidence = cells == character, Evidence.MARKED if character in BLOCKING else Evidence.NONE
        offer = Offer(f"{character} ({name})", name, int(mask.sum()), "cell", mask, evidence, _WHY)
        offers.append(replace(offer, spellings=(character,)))
    # A diagonal past a wall's corner touches it, so any radius below half a cell forbids corner cutting.
    grid = {"type": "grid", "cell": 1, "neighbours": 8, "agent_radius": 0.4}
    return masked_level(cast(offers, choices, "terrain"), grid)


def _cells(lines: list[str]) -> np.ndarray:
    numbered = [(number, line.strip()) for number, line in enumerate(lines, 1) if line.strip(" \t\x1a")]
    end = next((place for place, (_, line) in enumerate(numbered[:12]) if line.lower() == "map"), None)
    if end is None:
        raise InputError('this is not a Moving AI map: its header has no line that says "map"')
    header = {line.split()[0].lower(): (number, line.split()[1:]) for number, line in numbered[:end]}
    height, width = (_size(header, key) for key in ("height", "width"))
    check_limit(height * width, NODE_LIMIT, "cells")
    body = numbered[end + 1 :]
    for number, line in body:
        if strange := sorted(set(line) - TERRAIN.keys()):
            column = line.index(strange[0]) + 1
            raise InputError(f"line {number}, column {column}: unknown terrain {quoted(strange[0])}")
        if len(line) != width:
            raise InputError(f"line {number}: the row has {len(line)} cells, but the width is {width}")
    if len(body) != height:
        raise InputError(f"the map has {len(body)} rows, but its height is {height}")
    return np.array([line for _, line in body]).view("U1").reshape(height, width)


def _size(header: dict[str, tuple[int, list[str]]], key: str) -> int:
    if key not in header:
        raise InputError(f"the header has no {quoted(key)} line")
    number, words = header[key]
    if len(words) != 1 or not words[0].isdecimal() or len(words[0]) > 18 or int(words[0]) == 0:
        raise InputError(f"line {number}: the {key} must be a whole number above 0")
    return int(words[0])
