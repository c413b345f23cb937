"""Importing a changed map into the project that was made from it."""

import json
from functools import partial

import pytest

from navscope.model.declare.tree import replaced, updated
from navscope.model.importers.levels import import_level
from navscope.model.importers.losses import losses_in
from navscope.model.importers.merging import project_from, reimported
from navscope.model.project import edits, storage
from navscope.model.project.editor_state import ImportChoices
from navscope.model.project.project import Project
from navscope.model.rules.text import from_text, to_data, to_text

CHOICES = ImportChoices.parse({"walls": ["Walls"]})
GUARD = {"id": 1, "name": "ann", "type": "Guard", "x": 8, "y": 8, "point": True}
ORC = {"id": 2, "name": "e", "type": "Foe", "x": 24, "y": 8, "point": True}
HP = {"properties": [{"name": "hp", "type": "int", "value": 5}]}


@pytest.fixture
def read(tmp_path):
    def reading(*objects, name="a.tmj", offset=0, rows="....####....####"):
        cells = [int(one == "#") for one in rows]
        walls = {"type": "tilelayer", "name": "Walls", "width": 4, "height": 4, "data": cells, "offsety": offset}
        size = {"width": 4, "height": 4, "tilewidth": 16, "tileheight": 16}
        tiles = {"firstgid": 1, "name": "tiles", "tilewidth": 16, "tileheight": 16, "tilecount": 1, "columns": 1}
        layers = [walls, {"type": "objectgroup", "name": "Things", "objects": objects}]
        data = {"type": "map", "orientation": "orthogonal", "layers": layers, "tilesets": [tiles]} | size
        (path := tmp_path / name).write_text(json.dumps(data), encoding="utf-8")
        return import_level(path, CHOICES), path, CHOICES

    return reading


@pytest.fixture
def project(read):
    project = project_from(*read(GUARD | HP, ORC))
    return project.changed(contexts={"foes": {"entities": ["e_2"]}}, preview={"agent": "ann_1", "target": "e_2"})


def test_an_unchanged_map_changes_nothing(project, read):
    assert reimported(project, *read(GUARD | HP, ORC)) == (project, [])


def test_what_the_file_gave_is_taken_back_and_what_was_added_stays(project, read):
    project = updated(project, ("entities", 0, "tags"), lambda tags: [*tags, "mine"])
    project = replaced(project, ("entities", 0, "attributes", "mood"), 2)
    ann = reimported(project, *read(GUARD | {"type": "Boss"}, ORC)).project.entity("ann_1")
    assert (ann.tags, ann.attributes) == (("Boss", "mine"), {"mood": 2})


def test_references_follow_a_rename_in_the_file(project, read):
    after, warnings = reimported(project, *read(GUARD, ORC | {"name": "orc"}))
    assert (after.contexts["foes"].entities, after.preview.target, warnings) == (("orc_2",), "orc_2", [])
    assert reimported(after, *read(GUARD, ORC | {"name": "orc"})).project == after


def test_a_name_given_in_the_editor_stays_and_the_entity_still_follows(project, read):
    project = edits.rename(project, ("entities", 1), "player").project
    for name, x in (("e", 40), ("orc", 56)):
        project = reimported(project, *read(GUARD, ORC | {"name": name, "x": x})).project
        assert [(one.id, one.position[0]) for one in project.entities] == [("ann_1", 0.5), ("player", x / 16)]


def test_keys_of_another_file_mean_nothing(project, read):
    after, warnings = reimported(project, *read(GUARD, ORC | {"name": "chest"}, name="b.tmj"))
    assert [one.id for one in after.entities] == ["ann_1", "chest_2"] and after.preview.target is None
    assert warnings == ['No longer in the file, and removed: "e_2".']


def test_a_new_entity_gives_way_to_one_placed_by_hand(project, read):
    project = project.changed(entities=[*project.entities, {"id": "bob_3", "position": [3, 0.5]}])
    for x in (40, 56):
        project = reimported(project, *read(GUARD, ORC, GUARD | {"id": 3, "name": "bob", "x": x})).project
        assert [one.position[0] for one in project.entities[2:]] == [3, x / 16]


def test_a_grid_that_no_longer_fits_is_pointed_out(project, read):
    (warning,) = reimported(project, *read(GUARD, ORC, offset=4)).warnings
    assert "may be too coarse" in warning


def losses(project, reading):
    return [(one.thing, one.is_certain) for one in losses_in(partial(reimported, project, *reading))]


def keeping(project, reading):
    """It goes through its file, since the record of the last import must outlast that."""
    return from_text(Project, to_text(reimported(project, *reading, lambda loss: True).project))


def walls(project):
    return sorted((one.outline().bounds, one.height) for one in project.level.obstacles)


SHIFTED = "#.....##....####"


def test_a_change_in_the_file_alone_loses_nothing_and_needs_no_new_version(project, read):
    assert losses(project, read(GUARD | {"x": 40}, ORC, rows=SHIFTED)) == []
    assert to_data(project)["version"] == 1


def test_an_edited_wall_is_known_again_when_the_file_renumbers_its_walls(project, read):
    last = project.level.obstacles[-1]
    project = replaced(project, ("level", "obstacles", 1, "height"), 1.2)
    reading = read(GUARD | HP, ORC, rows=SHIFTED)
    assert [one.id for one in reading[0].level.obstacles if one.polygon == last.polygon] != [last.id]
    (loss,) = losses_in(partial(reimported, project, *reading))
    assert loss == (f'the wall "{last.id}"', "height is 1.2 here and 3 in the file", True)
    assert walls(reimported(project, *reading).project) == walls(project_from(*reading))
    for _ in range(2):
        project = keeping(project, reading)
        assert walls(project) == [((0, 0, 1, 1), 3), ((0, 3, 4, 4), 1.2), ((2, 1, 4, 2), 3)]
    assert losses(project, reading) == [(loss.thing, True)]


def test_a_wall_that_both_have_changed_is_kept_in_place_of_the_file_s(project, read):
    project = replaced(project, ("level", "obstacles", 0, "height"), 1)
    reading = read(GUARD, ORC, rows="....###.....####")
    assert "the file has changed it too" in losses_in(partial(reimported, project, *reading))[0].change
    assert walls(keeping(project, reading)) == walls(project)


def test_an_edited_wall_that_the_file_has_dropped_becomes_the_designer_s_own(project, read):
    project = replaced(project, ("level", "obstacles", 0, "height"), 1)
    kept = keeping(project, reading := read(GUARD, ORC, rows="............####"))
    assert (walls(kept), losses(kept, reading)) == (walls(project), [])


def test_a_deleted_wall_can_stay_away(project, read):
    project = edits.delete(project, ("level", "obstacles", 1)).project
    for _ in range(2):
        project = keeping(project, read(GUARD, ORC, rows=SHIFTED))
        assert walls(project) == [((0, 0, 1, 1), 3), ((2, 1, 4, 2), 3)]
    assert len(reimported(project, *read(GUARD, ORC, rows=SHIFTED)).project.level.obstacles) == 3


def test_keeping_an_entity_s_edits_still_takes_the_rest_from_the_file(project, read):
    project = replaced(project, ("entities", 0, "attributes", "hp"), 9)
    reading = read(GUARD | HP | {"x": 40, "type": "Boss"}, ORC)
    (loss,) = losses_in(partial(reimported, project, *reading))
    assert loss.change == "attribute hp is 9 here and 5 in the file"
    ann = keeping(project, reading).entity("ann_1")
    assert (ann.attributes, ann.position[0], ann.tags) == ({"hp": 9}, 2.5, ("Boss",))


def test_an_entity_in_use_can_outlast_the_file_s(project, read):
    assert losses(project, read(GUARD | HP)) == [('the entity "e_2"', True)]
    assert losses(project.changed(contexts={}, preview={}), read(GUARD | HP)) == []
    kept = keeping(project, read(GUARD | HP))
    assert (kept.preview.target, losses(kept, read(GUARD | HP))) == ("e_2", [])


def test_edited_bounds_can_be_kept(project, read):
    project = replaced(project, ("level", "bounds"), [0, 0, 9, 9])
    assert losses(project, read(GUARD | HP, ORC)) == [("the level's extent", True)]
    assert keeping(project, read(GUARD | HP, ORC)).level.bounds == (0, 0, 9, 9)


def test_moved_waypoints_are_a_loss_and_their_settings_are_not(tmp_path):
    def read(x):
        keys = "".join(f'<key id="{one}" for="node" attr.name="{one}" attr.type="double"/>' for one in "xy")
        node = '<node id="{}"><data key="x">{}</data><data key="y">{}</data></node>'.format
        graph = (
            f'<graph edgedefault="undirected">{node("a", 0, 0)}{node("b", x, 4)}<edge source="a" target="b"/></graph>'
        )
        (path := tmp_path / "a.graphml").write_text(f"<graphml>{keys}{graph}</graphml>", encoding="utf-8")
        return import_level(path, ImportChoices.parse({})), path, ImportChoices.parse({})

    project = replaced(project_from(*read(5)), ("level", "navigation", "agent_radius"), 0.1)
    assert losses(project, read(6)) == []
    project = replaced(project, ("level", "navigation", "nodes", 0, "position"), [1, 1])
    assert losses(project, read(6)) == [("the navgraph", True)]
    assert keeping(project, read(6)).level.navigation == project.level.navigation


def test_without_a_record_of_the_last_import_every_difference_is_a_possible_loss(project, read):
    project = replaced(project, ("editor", "imported"), None)
    assert losses(project, read(GUARD | HP, ORC)) == []
    project = replaced(replaced(project, ("level", "obstacles", 0, "height"), 1), ("entities", 1, "position"), [3, 0.5])
    wall = f'the wall "{project.level.obstacles[0].id}"'
    assert losses(project, read(GUARD | HP, ORC)) == [(wall, False), ('the entity "e_2"', False)]


@pytest.mark.parametrize(("flags", "height", "words"), [([], 3, "Replaced"), (["--keep-edits"], 1, "Kept")])
def test_the_command_says_what_became_of_an_edit(navscope, project, read, tmp_path, flags, height, words):
    storage.save(replaced(project, ("level", "obstacles", 0, "height"), 1), path := tmp_path / "mine.json")
    outcome = navscope("import", read(GUARD | HP, ORC)[1], "-o", path, "--update", "--json", *flags)
    assert outcome.status == 0 and outcome.json["warnings"][0].startswith(f"{words} your edit to the wall")
    assert storage.load(Project, path).level.obstacles[0].height == height


@pytest.mark.parametrize("edit", [(("level", "obstacles", 0, "height"), 1), (("entities", 0, "position"), [2, 0.5])])
def test_a_fresh_import_does_not_replace_edits_to_an_earlier_one(navscope, read, tmp_path, edit):
    command = "import", read(GUARD, ORC)[1], "-o", (path := tmp_path / "mine.json"), "--walls", "Walls"
    assert [navscope(*command).status for _ in range(2)] == [0, 0]
    storage.save(replaced(storage.load(Project, path), *edit), path)
    assert "1 edit to what was imported" in navscope(*command).refusal
