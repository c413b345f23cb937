"""How good a query's picks are on a four-method world, judged by the level's own exact scores."""

import functools

import numpy as np

from navscope.model.level.world import LevelWorld
from navscope.model.project import storage
from navscope.model.project.project import Project
from navscope.model.project.templates import from_template, templates_in
from navscope.model.query.assess import measure
from navscope.model.query.pipeline import run_query
from navscope.model.query.points import Points
from navscope.model.query.trace import SURVIVED
from navscope.model.runtime.game_world import world_of_game
from navscope.model.scene import situation_of
from navscope.projects import TEMPLATES, examples

from .games import FourMethods

QUERY_TEMPLATES = {one.name: one for one in templates_in(TEMPLATES) if one.section == "queries"}
CAST = {"agent": [], "enemy": ["enemy"], "other enemy": ["enemy"], "charge": []}


@functools.cache
def level_of(example, navigation=None):
    level = storage.load(Project, examples()[example]).level
    return LevelWorld(level.changed(navigation={"type": navigation}) if navigation else level)


def random_project(world, template, chance):
    """Everyone stands at random on the largest island."""
    low, high = np.reshape(world.level.bounds, (2, 2))
    xy = chance.uniform(low, high, (60, 2))
    spots = world.graph.nearest(xy, 0.4, island=0)
    places = spots.xy[spots.places >= 0] + chance.uniform(-0.02, 0.02, 2)
    entities = [
        {"id": name, "position": place.tolist(), "facing": chance.uniform(-180, 180), "tags": tags}
        for (name, tags), place in zip(CAST.items(), places, strict=False)
    ]
    preview = {"agent": "agent", "target": "enemy", "seed": int(chance.integers(1000))}
    project = Project.parse({"level": world.level, "entities": entities, "preview": preview})
    return from_template(project, QUERY_TEMPLATES[template]).project


def shortfall(project, world, name):
    """What the estimated pick loses, as a share of the summed weights; infinite if it fails a filter.

    A random pick is held against the worst that the exact one could have drawn.
    """
    situation = situation_of(project, world)
    exact = run_query(project.scope(), name, situation).answer
    estimated = run_query(project.scope(), name, situation_of(project, world_of_game(FourMethods(world)))).answer
    if exact is None or estimated is None or exact.index != estimated.index:
        return 0.0 if exact is estimated else np.inf
    tests, pick = exact.trace.ranked.tests, Points.at(estimated.trace.points.positions[estimated.trace.picked[:1]])
    again = measure([one.test for one in tests], pick, np.array([SURVIVED]), situation, {}).tests
    if not all(one.passed[0] for one in again):
        return np.inf
    scored = [(one.test.score, new.values, one.range) for one, new in zip(tests, again, strict=True) if one.test.score]
    total = sum(score.weight * score.curved(values.copy(), *span)[0] for score, values, span in scored)
    best = exact.trace.ranked.totals[exact.trace.pool[-1 if exact.trace.pick.random else 0]]
    return (best - total) / sum(abs(score.weight) for score, _, _ in scored)


def share_good(template, levels, count, seed=0):
    chance, good = np.random.default_rng(seed), 0
    for turn in range(count):
        world = level_of(*levels[turn % len(levels)])
        good += shortfall(random_project(world, template, chance), world, template) <= 0.1
    return good / count
