"""Bringing a config or a table into a project that has things of the same name."""

from functools import partial

from support.tables import with_table

from navscope.model.declare.tree import replaced
from navscope.model.importers.losses import losses_in
from navscope.model.importers.merging_rules import merged_config, merged_examples
from navscope.model.project import storage
from navscope.model.project.project import Project
from navscope.projects import examples


def test_each_thing_of_a_config_that_differs_is_asked_about():
    project = storage.load(Project, examples()["arena"])
    config = storage.config_of(project)
    assert losses_in(partial(merged_config, project, config)) == []
    query, selector, controller, context = (
        next(iter(getattr(config, section))) for section in ("queries", "selectors", "controllers", "contexts")
    )
    mine = replaced(project, ("queries", query, "params", "mine"), 1)
    mine = replaced(mine, ("selectors", selector, "params", "mine"), 1)
    mine = replaced(mine, ("controllers", controller, "layers"), ())
    mine = replaced(mine, ("contexts", context), {"tag": "mine"})
    losses = losses_in(partial(merged_config, mine, config))
    assert [one.thing.split()[1] for one in losses] == ["context", "query", "selector", "controller"]
    assert merged_config(mine, config, lambda loss: True) == mine
    assert merged_config(mine, config, lambda loss: False) == project
    some = merged_config(mine, config, losses[1].__eq__)
    assert (some.queries, some.selectors) == (mine.queries, project.selectors)


def test_examples_that_a_table_lacks_can_be_kept(write):
    own = with_table(None, write("a,action\n0,no\n1,yes\n2,yes\n", "own.csv"))
    loaded = with_table(own, write("a,action\n0,no\n1,no\n", "new.csv"))
    assert [one.thing for one in losses_in(partial(merged_examples, own, loaded))] == ["2 examples"]
    kept = merged_examples(own, loaded, lambda loss: True)
    assert [(*one.inputs, one.action) for one in kept.examples] == [(0, "no"), (1, "yes"), (2, "yes")]
    other = with_table(own, write("b,action\n0,no\n1,yes\n", "other.csv"))
    assert [merged_examples(own, other, lambda loss, answer=answer: answer) for answer in (True, False)] == [own, other]
