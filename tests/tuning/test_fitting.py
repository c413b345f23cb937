"""Fitting weights. Every result is judged by running the real checks on the fitted project."""

import ctypes
import sys

import numpy as np
import pytest

from navscope.model.declare.errors import InputError
from navscope.model.declare.tree import replaced
from navscope.model.project import storage
from navscope.model.project.fit_limit_edits import follow_test_rename, limit_of, with_limit
from navscope.model.project.project import Project
from navscope.model.rules.text import from_text, to_text
from navscope.model.tuning import programs
from navscope.model.tuning.checking import check
from navscope.model.tuning.demands import demand_of
from navscope.model.tuning.fitting import fit_query
from navscope.model.tuning.problem import problems_of
from navscope.model.tuning.remedies import remedies_for
from navscope.model.tuning.solver import Solver
from navscope.model.tuning.weights import Weights, applied

PICKS = [
    {"mode": "best"},
    {"mode": "top", "count": 3},
    {"mode": "top", "count": 2, "min_spacing": 1.5},
    {"mode": "random_top_share", "share": 0.05},
    {"mode": "random_above", "threshold": 1.5},
    {"mode": "random_near_best", "within": 0.05},
]
every_pick = pytest.mark.parametrize("pick", PICKS, ids=lambda pick: "-".join(map(str, pick.values())))


def fitted(field, project):
    fit = fit_query(project, field.world, "go")
    assert [one.passed for one in check(fit.project, field.world)] == [one.passed for one in fit.after]
    return fit


def after(fit):
    return [one.after for one in fit.weights]


def limited(project, test, **fields):
    return with_limit(project, limit_of(project, "go", test).changed(**fields))


@pytest.mark.parametrize("pick", [*PICKS, {"mode": "all"}, {"mode": "random_near_best", "within": 1.2}], ids=str)
def test_the_linear_model_agrees_with_real_runs_at_random_weights(field, pick):
    by_health = {"attribute": "health", "from": [0, 2], "to": [1, 1]}
    first = [field.distance("chase", "target", by_health), field.distance("home", "home", {"param": "p"})]
    second = [field.distance("chase", "target", 1, "high"), field.distance("stay", "self", 1)]
    situation = {"positions": {"player": [13.3, 2.1]}, "attributes": {"guard": {"health": 0.5}}}
    cases = [
        {"inside": field.box(8.5, 4, 3.2)},
        {"outside": field.box(0.5, 4.5, 2.2)},
        {"prefer": [6, 3], "over": [3, 5], "params": {"p": -0.3}},
        {"option": "second"},
        {"finds": False},
    ]
    options = [field.option(first), field.option(second, "second")]
    project = field.project(*(one | situation for one in cases), options=options, params={"p": 1}, pick=pick)
    weights = Weights(project, ("queries", "go"))
    demands = [demand_of(project, field.world, one, weights) for one in project.expectations]
    for values in np.random.default_rng(1).uniform(-1, 2, (10, len(weights.free))):
        verdicts = check(applied(project, weights.set_to(values)), field.world)
        for demand, verdict in zip(demands, verdicts, strict=True):
            if verdict.reason.startswith("No point") and verdict.expectation.kind == "outside":
                continue  # it passes, but Fit does not aim for it
            assert (demand.margins(np.append(values, 1)[None])[0] > 0) == verdict.passed or (
                verdict.expectation.kind == "prefer" and pick["mode"] == "random_above" and verdict.passed
            )


@every_pick
def test_the_whole_pool_is_brought_into_the_region(field, pick):
    project = field.project({"inside": field.box(0.5, 4.5, 3.2)}, {"outside": field.box(8.5, 4.5, 2)}, pick=pick)
    fit = fitted(field, project)
    assert ([one.passed for one in fit.before], fit.met) == ([False, False], 2)
    assert after(fit) == [round(weight, 3) for weight in after(fit)]
    if "min_spacing" not in pick:  # the solver can do it without the sampler's help
        weights = Weights(project, ("queries", "go"))
        (problem,) = problems_of(
            [demand_of(project, field.world, one, weights) for one in project.expectations], weights.free
        )
        assert problem.met_by(Solver(problem, problem.start[None], every_winner=True).nearest().weights).all()


def test_weights_that_meet_everything_stay(field):
    project = field.project({"inside": field.box(8.5, 4.5)})
    assert fitted(field, project).project is project


def test_a_narrow_miss_gets_a_small_change_and_leaves_other_weights_alone(field):
    rest = {"id": "room", "type": "clearance", "score": {"weight": 0.37, "range": [0, 0.1]}}
    tests = [field.distance("chase", "target", 1.05), field.distance("home", "home", 1), rest]
    fit = fitted(field, field.project({"prefer": [1.5, 4.5], "over": [7.5, 4.5]}, tests=tests))
    chase, home, room = after(fit)
    assert (fit.met, room) == (1, 0.37)
    assert home - chase > 0.03
    assert abs(chase - 1.05) + abs(home - 1) < 0.35


def test_a_weight_changes_sign_and_keeps_its_size(field):
    fit = fitted(field, field.project({"outside": field.box(8, 4, 3)}, tests=[field.distance("chase", "target", 2)]))
    assert (fit.met, after(fit)) == (1, [-2])


def test_locks_and_bounds_hold_and_are_never_exported(field):
    project = field.project({"prefer": [1.5, 4.5], "over": [7.5, 4.5]})
    locked = limited(project, "chase", locked=True)
    chase, home = after(fitted(field, locked))
    assert (chase, home > 2) == (2, True)
    chase, home = after(fitted(field, limited(limited(project, "home", max=1.2), "chase", min=1)))
    assert 1 <= chase < home <= 1.2
    stuck = fitted(field, limited(locked, "home", max=1.5))
    assert (stuck.met, after(stuck)) == (0, [2, 1])
    assert stuck.shortfalls[0].reason.startswith("No weights within the limits meet it, even alone.")
    assert from_text(Project, to_text(locked)) == locked
    assert storage.config_of(locked) == storage.config_of(project)


def test_a_limit_follows_its_test(field):
    project = limited(field.project({"finds": True}), "chase", locked=True)
    project = replaced(project, ("queries", "go", "options", 0, "tests", 0, "id"), "chaser")
    assert 'did you mean "chaser"' in fitted(field, project).notes[0]
    assert [one.test for one in follow_test_rename(project, "go", "chase", "chaser").fit_limits] == ["chaser"]


def test_both_ends_of_an_attribute_and_a_test_that_is_switched_on_are_fitted(field):
    weight = {"attribute": "health", "from": [0, 1], "to": [1, -1]}
    panic = field.distance("panic", "self", -1, when={"attribute": "health", "min": 0.4, "max": 0.6})
    expectations = [
        {"attributes": {"guard": {"health": health}}} | expected
        for health, expected in [
            (0, {"outside": field.box(8, 4, 3)}),
            (1, {"inside": field.box(8.5, 4.5)}),
            (0.5, {"inside": field.box(4.5, 4.5)}),
        ]
    ]
    fit = fitted(field, field.project(*expectations, tests=[field.distance("chase", "target", weight), panic]))
    assert (fit.met, np.sign(after(fit)).tolist()) == (3, [-1, 1, 1])
    assert fit.project.queries["go"].options[0].tests[0].score.weight.attribute == "health"


@pytest.mark.parametrize(("half_size", "met"), [(4, 1), ({"param": "p"}, 0)])
def test_a_parameter_is_fitted_unless_it_is_more_than_a_weight(field, half_size, met):
    option = field.option([field.distance("chase", "target", {"param": "p"})], half_size=half_size)
    fit = fitted(field, field.project({"outside": field.box(8, 4, 3)}, options=[option], params={"p": 4}))
    assert (fit.met, fit.project.queries["go"].params) == (met, {"p": -4 if met else 4})


def test_only_the_fallback_that_answers_is_changed(field):
    options = [field.option(name="hurt", when={"attribute": "health", "max": 0.5}), field.option()]
    fit = fitted(field, field.project({"inside": field.box(0.5, 4.5), "expect_failure": True}, options=options))
    assert (fit.met, after(fit)[:2], fit.project.expectations[0].expect_failure) == (1, [2, 1], False)


def test_a_threshold_can_be_made_to_hand_over_to_the_fallback(field):
    options = [field.option(), field.option(name="else")]
    pick = {"mode": "random_above", "threshold": 1.5}
    assert fitted(field, field.project({"option": "else"}, options=options, pick=pick)).met == 1


def test_a_product_is_refused(field):
    with pytest.raises(InputError, match="in a product a weight scales every total alike"):
        fitted(field, field.project({"finds": True}, options=[field.option(total="product")]))


def test_the_fewest_are_given_up_and_the_conflict_is_named(field):
    west, east = [1.5, 4.5], [7.5, 4.5]
    expectations = [{"prefer": east, "over": west}, {"finds": True}, *[{"prefer": west, "over": east}] * 2]
    fit = fitted(field, field.project(*expectations))
    assert [one.passed for one in fit.after] == [False, True, True, True]
    assert fit.shortfalls[0].reason in [
        f'No weights meet it together with "r{a}". Nor with "r{b}".' for a, b in ((2, 3), (3, 2))
    ]
    assert remedies_for(fit) == []


@pytest.mark.parametrize("seed", range(3))
def test_as_many_are_met_as_by_any_direction_of_two_weights(field, seed):
    spots = np.random.default_rng(seed).uniform(0.5, 5.5, (6, 2, 2)).tolist()
    expectations = [{"prefer": first, "over": second} for first, second in spots]
    project = field.project(*expectations, {"inside": field.box(0.5, 4.5)}, {"inside": field.box(8.5, 4.5, 2)})
    weights, angles = Weights(project, ("queries", "go")), np.linspace(0, 2 * np.pi, 5000)
    trials = np.column_stack([np.cos(angles), np.sin(angles), np.ones_like(angles)])
    met = sum(demand_of(project, field.world, one, weights).margins(trials) > 1e-6 for one in project.expectations)
    assert fitted(field, project).met == met.max() < 8


def test_a_filter_in_the_way_is_named(field):
    tests = [field.distance("chase", "target", 1, filter={"max": 10})]
    (shortfall,) = fitted(field, field.project({"inside": field.box(0.5, 4.5)}, tests=tests)).shortfalls
    assert 'The filter "chase" removes every point in the region. No weight changes that.' in shortfall.reason


def test_an_unused_test_that_separates_the_expectations_is_offered(field):
    """The two spots mirror each other about the line to the player, so only the door tells them apart."""
    expectation = {"prefer": [4.5, 2.5], "over": [4.5, 6.5], "positions": {"door": [4.5, 0.5]}}
    fit = fitted(field, field.project(expectation, tests=[field.distance("chase", "target", 1)]))
    remedy = remedies_for(fit)[0]
    assert (fit.met, remedy.test.kind, remedy.test.context, remedy.test.score.weight < 0) == (
        0,
        "distance",
        "home",
        True,
    )
    assert check(remedy.fit.project, field.world)[0].passed
    assert [(one.label, one.before) for one in remedy.fit.weights] == [("chase", 1), ("distance_home", 0)]


def test_a_fit_can_be_cancelled(field):
    def cancel(words):
        if words.startswith("Widening"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fit_query(field.project({"inside": field.box(0.5, 4.5)}), field.world, "go", cancel)


@pytest.mark.skipif(sys.platform == "win32", reason="it prints through the POSIX C library")
def test_what_the_solver_prints_from_c_goes_nowhere(capfd):
    library = ctypes.CDLL(None)
    with programs._silenced():
        library.puts(b"noise")
    library.puts(b"after")
    library.fflush(None)
    assert capfd.readouterr().out == "after\n"


def test_the_command_may_replace_its_input_and_fails_if_an_expectation_is_left(field, navscope, write):
    path = write(to_text(field.project({"inside": field.box(0.5, 4.5)})))
    outcome = navscope("fit", path, "--query", "go", "-o", path, "--json")
    assert (outcome.status, outcome.json["met"], outcome.json["of"], navscope("check", path).status) == (0, 1, 1, 0)
    outcome = navscope("fit", write(to_text(field.project({"finds": False}))), "-o", "out.json")
    assert (outcome.status, 'Not met: "r0"' in outcome.out) == (1, True)
    assert "no expectations" in navscope("fit", write(to_text(field.project())), "-o", "out.json").refusal
