"""A new generator, test, curve, direction or pick mode needs a check named after it."""

import re
from pathlib import Path

import pytest

from navscope.model.query.curves import CURVES
from navscope.model.query.generators import GENERATORS
from navscope.model.query.picking import PICKS
from navscope.model.query.tests import TESTS
from navscope.model.query.tests.direction import DIRECTIONS

FAMILIES = {
    "generator": GENERATORS,
    "measure": TESTS,
    "curve": CURVES,
    "direction": DIRECTIONS,
    "pick": PICKS,
}


@pytest.mark.parametrize("noun", FAMILIES)
def test_every_registered_kind_has_a_check(noun):
    sources = "\n".join(path.read_text("utf-8") for path in Path(__file__).parent.glob("test_*.py"))
    written = set(re.findall(rf"^def (test_{noun}_\w+)\(", sources, re.MULTILINE))
    assert {f"test_{noun}_{kind}" for kind in FAMILIES[noun].members} - written == set()
