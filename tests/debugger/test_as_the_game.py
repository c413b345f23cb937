"""What the editor says of a game's world before the export, against what the runtime then does on one."""

from collections import Counter

import pytest
from support.games import EveryMethod, FourMethods

from navscope.model import InputError, Runtime
from navscope.model.debugger.costs import cost_of, costed_situation
from navscope.model.debugger.evaluation import Evaluator, Request
from navscope.model.debugger.problems import Severity
from navscope.model.declare.tree import replaced, to_json
from navscope.model.level.baker import Baker
from navscope.model.project import storage
from navscope.model.project.project import Project
from navscope.model.runtime.game_entity import GameEntity
from navscope.model.world.contract import QUESTIONS
from navscope.projects import examples

OPTIONAL = [name for name, one in QUESTIONS.items() if not one.basic]
GENERATOR = ("queries", "cover", "options", 0, "generator")


def example(name, supplies=()):
    return replaced(storage.load(Project, examples()[name]), ("editor", "game_supplies"), supplies)


def runtime_on(game, project, folder):
    storage.save(storage.config_of(project), folder / "game.json")
    runtime = Runtime(folder / "game.json", game)
    keys = ("facing", "eye_height", "tags", "attributes")
    runtime.observe([GameEntity(e.id, e.position, **{key: getattr(e, key) for key in keys}) for e in project.entities])
    return runtime


def beside_cover(project, **fields):
    return replaced(project, GENERATOR, {"type": "cover", "context": "self", "radius": 12, "spacing": 1} | fields)


def marks(project):
    return [one for one in Evaluator(Baker())(Request(project, None)).problems if one.mark]


class Counting(FourMethods):
    def __init__(self, level):
        super().__init__(level)
        self.counts = Counter()

    def sees(self, eyes, targets):
        self.counts["rays"] += len(eyes) * len(targets)
        return super().sees(eyes, targets)

    def project(self, xy, max_distance):
        self.counts["projections"] += len(xy)
        return super().project(xy, max_distance)

    def path_lengths(self, start, xy):
        self.counts.update(searches=1, goals=len(xy))
        return super().path_lengths(start, xy)


@pytest.mark.parametrize("query", ["patrol", "guard", "cover"])
def test_the_costs_are_what_a_game_is_asked(query, tmp_path):
    project = example("sentry")
    world = Baker().world(project.level)
    situation, game = costed_situation(project, world), Counting(world)
    runtime_on(game, project, tmp_path).run(query, "sentry", target=situation.target.id)
    assert Counter(cost_of(project, query, situation)._asdict()) == game.counts
    assert game.counts["projections"]


def test_a_method_of_the_games_own_spares_the_rays_of_an_estimate():
    bare, whole = beside_cover(example("sentry")), beside_cover(example("sentry", OPTIONAL))
    situation = costed_situation(bare, Baker().world(bare.level))
    estimated, exact = (cost_of(project, "cover", situation) for project in (bare, whole))
    assert 0 < exact.rays < estimated.rays / 5


@pytest.mark.parametrize(("supplies", "game"), [((), FourMethods), (OPTIONAL, EveryMethod)])
def test_the_preview_picks_what_that_game_picks(supplies, game, tmp_path):
    project, evaluate = beside_cover(example("skirmish", supplies)), Evaluator(Baker())
    project = replaced(project, ("preview", "target"), project.entities[1].id)
    exact, seen = (evaluate(Request(project, "cover", as_game=as_game)) for as_game in (False, True))
    runtime = runtime_on(game(seen.world), project, tmp_path)
    picked = runtime.run("cover", project.preview.agent, target=project.preview.target).picked
    assert picked and picked == seen.result.picked
    assert (exact.trace.generated.tolist() == seen.trace.generated.tolist()) == bool(supplies)


@pytest.mark.parametrize("name", examples())
def test_a_warning_is_given_exactly_where_the_runtime_refuses(name, tmp_path):
    project = example(name)
    refused = [one for one in marks(project) if one.severity is Severity.WARNING]
    try:
        runtime_on(FourMethods(Baker().world(project.level)), project, tmp_path)
    except InputError as error:
        assert error.path == refused[0].path
    else:
        assert not refused
    assert not marks(example(name, OPTIONAL))


@pytest.mark.parametrize(("name", "query"), [("door", "guard_door"), ("mesh", "ambush")])
def test_a_refusal_leaves_the_preview_empty_and_is_no_error(name, query):
    seen = Evaluator(Baker())(Request(example(name), query, as_game=True))
    assert seen.result.attempts[0].trace is None
    assert seen.problems[0].mark == "refused"


def test_an_estimated_cover_is_said_to_ignore_its_tag():
    (note,) = [one for one in marks(beside_cover(example("sentry"), tag="crate")) if one.path == GENERATOR]
    assert (note.severity, note.mark) == (Severity.HINT, "estimated")
    assert "ignores the tag" in note.text


def test_what_an_entity_keeps_to_itself_is_said_not_to_be_exported():
    def notes(project):
        problems = Evaluator(Baker())(Request(project, None)).problems
        return [one.text for one in problems if "not exported" in one.text]

    squad = example("squad")
    assert not notes(squad)
    assert [text.endswith("speed") for text in notes(replaced(squad, ("entities", 0, "agent", "speed"), 9))] == [True]
    assert "make it a behaviour" in notes(example("arena"))[0]


def test_the_export_command_warns_of_what_the_game_would_refuse(navscope, write):
    for supplies, count in (((), 1), (("chokepoints",), 0)):
        data = {"format": "navscope-project", "version": 2} | to_json(example("mesh", supplies))
        done = navscope("export", write(data), "-o", "game.json", "--force")
        assert done.err.count("warning: queries.ambush") == done.err.count("without chokepoints()") == count
