"""Whatever is done to a project can be saved without loss, undone to the byte, and redone."""

import shutil
from contextlib import suppress
from pathlib import Path

from hypothesis import given
from support.properties import ODD_NUMBERS, ODD_WORDS, cases, chances

from navscope.model import InputError
from navscope.model.declare.hints import Number, Text
from navscope.model.declare.tree import replaced, value_at, walk
from navscope.model.level import shapes
from navscope.model.level.level import SHAPE_LISTS
from navscope.model.project import edits, library_edits, node_edits, scenario_edits, storage
from navscope.model.project.document import Document
from navscope.model.project.edits import Edit
from navscope.model.project.linking import home_of, standalone
from navscope.model.project.node_paths import KEYS, head_of, is_test, row_of, rows_of, sink_of, unwired_of
from navscope.model.project.project import Project
from navscope.model.project.saving import save_document
from navscope.model.query.generators import GENERATORS
from navscope.model.query.tests import TESTS
from navscope.model.rules.text import from_text, to_text
from navscope.projects import CAMPAIGN

START = Path(__file__).parents[1] / "fixtures" / "v1" / "project.json"


def things(project):
    for items in (("entities",), *(("level", kind) for kind in SHAPE_LISTS)):
        yield from ((*items, index) for index in range(len(value_at(project, items))))
    for section in edits.NAMED:
        yield from ((section, name) for name in value_at(project, (section,)))


def nodes(project, owner):
    for index, row in enumerate(value_at(project, rows_of(owner))):
        yield head_of((*rows_of(owner), index))
        yield from ((*rows_of(owner), index, "tests", place) for place in range(len(row.tests)))
    spare = value_at(project, unwired_of(owner)[:2]).get(owner[1], ())
    yield from ((*unwired_of(owner), place) for place in range(len(spare)))


def edit_of_things(project, chance):
    thing, name = chance.choice(list(things(project))), chance.choice([*ODD_WORDS, "guard", "cover", "enemies"])
    x, y = chance.uniform(0, 20), chance.uniform(0, 14)
    box = shapes.box((x, y), (x + chance.random(), y + chance.random()))
    return chance.choice(
        [
            lambda: edits.duplicate(project, thing),
            lambda: edits.delete(project, thing),
            lambda: edits.rename(project, thing, name),
            lambda: edits.add_entity(project, (x, y)),
            lambda: edits.add_shape(project, chance.choice(["obstacles", "areas"]), name, [box]),
            lambda: edits.add_hole(project, shapes.box((11.2, 9.3), (11.3 + x / 50, 9.8))),
            lambda: edits.add_named(project, "queries", name, {}),
            lambda: edits.add_selector(project),
        ]
    )()


def edit_of_nodes(project, chance):
    owner = chance.choice([thing for thing in things(project) if thing[0] in KEYS])
    present = list(nodes(project, owner))
    if not present:
        return node_edits.add_row(project, owner)
    node, other = chance.choice(present), chance.choice([*present, sink_of(owner)])

    def new(family):
        return node_edits.fresh(chance.choice(list(family.members.values())), project, owner)

    choices = [
        lambda: node_edits.add_test(project, owner, new(TESTS), node, chance.random() < 0.5),
        lambda: node_edits.connect(project, node, other),
        lambda: node_edits.disconnect(project, node, other),
        lambda: node_edits.duplicate_node(project, node),
        lambda: node_edits.delete_node(project, node),
        lambda: node_edits.toggle_mute(project, node),
    ]
    if row_of(node):
        choices.append(lambda: node_edits.move_row(project, row_of(node), chance.randint(-1, 3)))
    if row_of(node) and is_test(node):
        choices.append(lambda: node_edits.unwire(project, node))
    if owner[0] == "queries":
        choices.append(lambda: node_edits.add_generator(project, owner, new(GENERATORS), node))
        choices.append(lambda: node_edits.add_projection(project, owner, node))
    return chance.choice(choices)()


def edit_of_a_field(project, chance):
    path, hint, _ = chance.choice([found for found in walk(project) if isinstance(found[1], Number | Text)])
    value = chance.choice([chance.random(), *ODD_NUMBERS] if isinstance(hint, Number) else ODD_WORDS)
    return Edit(replaced(project, path, value), path)


@cases(8)
@given(chances)
def test_any_edits_are_saved_whole_undone_and_redone(chance):
    start = storage.load(Project, START)
    original, document = to_text(start), Document(start)
    for _ in range(30):
        try:
            edit = chance.choice([edit_of_things, edit_of_nodes, edit_of_a_field])(document.project, chance)
        except InputError:
            continue
        document.edit(chance.choice(["Drag", "Type"]), edit.project)
        chance.choice([document.seal] * 4 + [document.undo, document.cancel, lambda: None])()
    edited = to_text(document.project)
    reloaded = from_text(Project, edited.encode("utf-8").decode("utf-8"))
    assert (reloaded, to_text(reloaded)) == (document.project, edited)
    assert edited != original
    steps = len(list(iter(document.undo, None)))
    assert to_text(document.project) == original
    for _ in range(steps):
        document.redo()
    assert to_text(document.project) == edited


def edit_of_sharing(project, chance):
    key, scenario = chance.choice(list(project.items())), chance.choice([None, *project.scenarios])
    home = Path(project.libraries[0].file).parent
    return chance.choice(
        [
            lambda: library_edits.with_new_library(project, home / f"{chance.random()}.json"),
            lambda: library_edits.moved_to_library(project, key, chance.choice(project.libraries).file),
            lambda: library_edits.with_local_copy(project, key).project,
            lambda: scenario_edits.add_scenario(project),
            lambda: scenario_edits.rename_scenario(project, scenario or "none", chance.choice(ODD_WORDS)),
            lambda: scenario_edits.delete_scenario(project, scenario or "none"),
            lambda: project.in_scenario(scenario),
        ]
    )()


@cases(5)
@given(chances)
def test_any_edits_to_a_level_and_its_libraries_read_back_as_they_were(tmp_path_factory, chance):
    folder = shutil.copytree(CAMPAIGN.parent, tmp_path_factory.mktemp("game") / "levels")
    document = Document.of_file(folder / CAMPAIGN.name)
    for step in range(1, 31):
        with suppress(InputError, IndexError):  # Every query and selector may have been deleted.
            edit = chance.choice([edit_of_things, edit_of_nodes, edit_of_sharing])(document.project, chance)
            document.edit("Edit", getattr(edit, "project", edit))
        chance.choice([document.seal] * 4 + [document.undo])()
        if step % 10 == 0:
            save_document(document, document.path)
            read, project = Document.of_file(document.path).project, document.project.in_scenario(None)
            assert standalone(read) == standalone(project)
            assert [home_of(read, key) is None for key in project.items()] == [
                home_of(project, key) is None for key in project.items()
            ]
    list(iter(document.undo, None))
    save_document(document, document.path)
    assert storage.load(Project, document.path).items() == storage.load(Project, CAMPAIGN).items()
    assert document.path.read_bytes() == CAMPAIGN.read_bytes()
