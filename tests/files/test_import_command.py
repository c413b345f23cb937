"""`navscope import` of Moving AI maps."""

from pathlib import Path

import pytest
import shapely

from navscope.model.project import storage
from navscope.model.project.project import Project

MAP = "type octile\nheight 3\nwidth 5\nmap\n@@...\n@..TS\n.G..W\n"
WALLS = {(0, 0), (1, 0), (0, 1), (3, 1), (4, 2)}


def blocked_cells():
    walls = shapely.union_all([one.outline() for one in storage.load(Project, Path("out.json")).level.obstacles])
    return {(x, y) for x in range(5) for y in range(3) if shapely.contains_xy(walls, x + 0.5, y + 0.5)}


def test_a_tile_is_a_unit_and_the_axes_are_kept(navscope, write):
    outcome = navscope("import", write(MAP, "den.map"), "-o", "out.json", "--json")
    assert outcome.status == 0
    assert {wall["name"][0]: wall["cells"] for wall in outcome.json["walls"]} == {"@": 3, "T": 1, "W": 1}
    level = storage.load(Project, Path("out.json")).level
    assert (level.bounds, level.y_axis) == ((0, 0, 5, 3), "down")
    assert blocked_cells() == WALLS


def test_walls_can_be_chosen_and_it_says_why(navscope, write):
    outcome = navscope("import", write(MAP, "den.map"), "-o", "out.json", "--walls", "swamp", "--walls", "T")
    assert "S (swamp): chosen as a wall" in outcome.out
    assert blocked_cells() == {(3, 1), (4, 1)}


@pytest.mark.parametrize(
    "text",
    [MAP.replace("\n", "\r\n"), "\ufeff" + MAP, MAP.replace("\n", " \n\n"), MAP.rstrip()],
    ids=["CRLF", "byte-order mark", "blank lines", "no last newline"],
)
def test_the_way_it_was_saved_does_not_matter(navscope, write, text):
    assert navscope("import", write(text, "DEN.MAP"), "-o", "out.json").status == 0
    assert blocked_cells() == WALLS


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("@..TS", "@..T", "line 6: the row has 4 cells"),
        ("@..TS", "@.?TS", 'line 6, column 3: unknown terrain "?"'),
        ("height 3", "height 4", "3 rows, but its height is 4"),
        ("height 3", "height three", "line 2"),
        ("height 3", "height 3000000", "limit"),
        ("width 5\n", "", 'no "width" line'),
        (MAP, "", "not a Moving AI map"),
    ],
)
def test_a_bad_map_is_one_message_and_no_project(navscope, write, old, new, words):
    assert words in navscope("import", write(MAP.replace(old, new), "den.map"), "-o", "out.json").refusal
    assert not Path("out.json").exists()


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("den.map", ["-o", "out.json", "--walls", "tres"], 'did you mean "trees"'),
        ("den.map", ["-o", "out.json", "--level", "dem"], 'did you mean "den"'),
        ("den.map", ["-o", "den.map"], "would replace the input"),
        ("den.mpa", ["-o", "out.json"], '".map"'),
    ],
)
def test_a_bad_argument_is_one_message(navscope, write, name, arguments, words):
    assert words in navscope("import", write(MAP, name), *arguments).refusal
