"""`navscope import` and `navscope graph`."""

import json
from pathlib import Path

import numpy as np
import pytest
import shapely
from support.mesh_files import HOUSE_OBJ, ROADS_GRAPHML, png

from navscope.model.level.world import LevelWorld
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
    assert "S (swamp): chosen as walls" in outcome.out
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
        ("den.map", ["-o", "out.json", "--walls", "tres"], 'did you mean "T (trees)"'),
        ("den.map", ["-o", "out.json", "--level", "dem"], 'did you mean "den"'),
        ("den.map", ["-o", "den.map"], "would replace the input"),
        ("den.map", ["-o", "out.json", "--walls", "T", "--no-walls"], "not both"),
        ("den.map", ["-o", "out.json", "--heights", "0", "1"], "a Moving AI map has no heights to choose"),
        ("den.map", ["-o", "out.json", "--scale", "0"], "--scale: "),
        ("den.map", ["-o", "out.json", "--scale", "nan"], "--scale: "),
        ("den.map", ["-o", "out.json", "--update"], "out.json: cannot be read"),
        ("den.xml", ["-o", "out.json"], "neither a Tiled map nor a GraphML graph"),
        ("den.json", ["-o", "out.json"], "line 1: not valid JSON"),
        ("den.mpa", ["-o", "out.json"], '".map"'),
    ],
)
def test_a_bad_argument_is_one_message(navscope, write, name, arguments, words):
    assert words in navscope("import", write(MAP, name), *arguments).refusal


def test_no_walls_and_the_candidates(navscope, write):
    facts = navscope("import", write(MAP, "den.map"), "-o", "out.json", "--no-walls", "--json").json
    assert (facts["walls"], facts["counts"]["obstacles"], blocked_cells()) == ([], 0, set())
    name = facts["candidates"][-1]["name"]
    assert navscope("import", "den.map", "-o", "out.json", "--walls", name).status == 0
    assert blocked_cells() == {(4, 2)}


def test_heights_choose_among_floors_that_are_otherwise_all_kept(navscope, write):
    assert navscope("import", write(HOUSE_OBJ, "house.obj"), "-o", "out.json", "--json").json["counts"]["faces"] == 4
    flags = ["--heights 0 2", "--heights 1 3"]
    answers = [navscope("import", "house.obj", "-o", "out.json", "--json", *flag.split()).json for flag in flags]
    assert [one["counts"]["faces"] for one in answers] == [3, 2]
    assert "4 faces in 2 islands" in answers[0]["notes"][0]


def test_a_question_about_walls_lists_the_candidates(navscope, write):
    write("", "plan.png").write_bytes(png(np.uint8([[200, 255, 255]])))
    words = navscope("import", "plan.png", "-o", "out.json").refusal
    assert "--walls" in words and '"#c8c8c8" (1 pixel)' in words


def test_an_update_keeps_the_choices_and_what_was_made_by_hand(navscope, write, yard):
    navscope("import", write(MAP, "den.map"), "-o", "out.json", "--walls", "T", "--scale", "2")
    by_hand = {key: yard[key] for key in ("entities", "contexts", "queries")}
    write(json.loads(Path("out.json").read_bytes()) | by_hand, "out.json")
    assert navscope("import", write(MAP.replace("..TS", "T..S"), "den.map"), "-o", "out.json", "--update").status == 0
    project = storage.load(Project, Path("out.json"))
    assert [one.outline().bounds for one in project.level.obstacles] == [(2, 2, 4, 4)]
    assert (list(project.queries), len(project.entities)) == (["approach"], 3)


def test_a_graph_goes_out_as_it_came_in(navscope, write):
    navscope("import", write(ROADS_GRAPHML, "roads.graphml"), "-o", "first.json")
    facts = navscope("graph", "first.json", "-o", "out.graphml", "--json").json
    assert (facts["nodes"], facts["edges"], facts["directed"]) == (4, 7, True)
    navscope("import", "out.graphml", "-o", "second.json")
    first, second = (storage.load(Project, Path(name)).level.navigation for name in ("first.json", "second.json"))
    assert (second.nodes, set(second.links)) == (first.nodes, set(first.links))


TILED_JSON = {"type": "map", "orientation": "orthogonal", "width": 5, "height": 3, "tilewidth": 8, "tileheight": 8}
TILED_XML = """<map orientation="orthogonal" width="5" height="3" tilewidth="8" tileheight="8">
<objectgroup name="walls"><object id="1" x="8" y="0" width="8" height="8"/></objectgroup></map>"""


@pytest.mark.parametrize("name", ["a.tmx", "a.xml", "a.tmj", "a.json"])
def test_a_tiled_map_is_known_by_suffix_or_by_content(navscope, write, name):
    layer = {"type": "objectgroup", "name": "walls", "objects": [{"id": 1, "x": 8, "y": 0, "width": 8, "height": 8}]}
    write(TILED_XML if name in ("a.tmx", "a.xml") else TILED_JSON | {"layers": [layer]}, name)
    assert navscope("import", name, "-o", "out.json").status == 0
    assert blocked_cells() == {(1, 0)}


def test_a_project_is_not_a_level(navscope, write, yard):
    assert "open it instead" in navscope("import", write(yard), "-o", "out.json").refusal


def test_a_tuned_project_is_not_replaced(navscope, write, yard):
    before = write(yard).read_bytes()
    write("a,action\n0,no\n1,yes\n", "table.csv")
    assert "--update" in navscope("import", write(MAP, "den.map"), "-o", "yard.json").refusal
    assert "would replace a project" in navscope("export", write(yard, "other.json"), "-o", "yard.json").refusal
    assert "would replace a project" in navscope("train", "table.csv", "-o", "yard.json").refusal
    assert Path("yard.json").read_bytes() == before


def test_an_update_from_another_format_starts_from_its_own_choices(navscope, write):
    navscope("import", write(MAP, "den.map"), "-o", "out.json", "--walls", "T")
    floor = write("v 0 0 0\nv 4 0 0\nv 0 0 4\nf 1 2 3\n", "floor.obj")
    assert navscope("import", floor, "-o", "out.json", "--update", "--json").json["counts"]["faces"] == 1


def test_an_obj_in_a_windows_code_page_is_joined_where_faces_touch(navscope, write):
    corners = "".join(f"v {x} 0 {z}\n" for x, z in [(0, 0), (4, 0), (4, 2), (0, 2), (4, 1), (8, 0), (8, 1), (8, 2)])
    write("", "floor.obj").write_bytes(f"o Café\n{corners}f 1 2 3 4\nf 2 6 7 5\nf 5 7 8 3\n".encode("cp1252"))
    assert navscope("import", "floor.obj", "-o", "out.json", "--level", "Café").status == 0
    world = LevelWorld(storage.load(Project, Path("out.json")).level)
    assert world.path_lengths(np.array([1, 0.5]), np.array([[7, 0.5]])) == pytest.approx([6])


@pytest.mark.parametrize(("name", "words"), [("a.tmx", "is empty"), ("a.tsx", "tileset"), ("a.world", "Tiled world")])
def test_what_is_not_a_map_is_named(navscope, write, name, words):
    assert words in navscope("import", write("", name), "-o", "out.json").refusal
