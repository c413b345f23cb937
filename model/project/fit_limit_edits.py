"""Reading and changing a project's fit limits."""

from collections.abc import Iterator

from ..declare.errors import unknown
from .fit_limits import FitLimit
from .linking import logged
from .project import Project


def limit_of(project: Project, query: str, test: str) -> FitLimit:
    """The stored limit, or one that allows anything."""
    stored = (one for one in project.fit_limits if (one.query, one.test) == (query, test))
    return next(stored, None) or FitLimit.parse({"query": query, "test": test})


def with_limit(project: Project, limit: FitLimit) -> Project:
    """In place of the test's present limit. One that allows anything is not stored."""
    others = [one for one in project.fit_limits if (one.query, one.test) != (limit.query, limit.test)]
    binds = limit.locked or limit.min is not None or limit.max is not None
    return project.changed(fit_limits=[*others, limit] if binds else others)


def stray_limits(project: Project) -> Iterator[str]:
    for limit in project.fit_limits:
        if (query := project.queries.get(limit.query)) is None:
            yield f"a fit limit has no effect: {unknown('query', limit.query, project.queries)}"
        elif limit.test not in (tests := {test.id for option in query.options for test in option.tests}):
            yield f"a fit limit has no effect: {unknown('test', limit.test, tests)}"


def follow_test_rename(project: Project, query: str, old: str, new: str) -> Project:
    """For after the rename. The old name keeps its limit if another option still has such a test."""
    project, limit = logged(project, ("queries", query, "tests", old), new), limit_of(project, query, old)
    if old == new or limit not in project.fit_limits:
        return project
    if all(test.id != old for option in project.queries[query].options for test in option.tests):
        project = project.changed(fit_limits=[one for one in project.fit_limits if one is not limit])
    return with_limit(project, limit.changed(test=new))


def with_signs_kept(project: Project, query: str) -> Project:
    """Every plain weight of the query that has no bound yet gets one at 0."""
    for test in (test for option in project.queries[query].options for test in option.tests):
        limit, weight = limit_of(project, query, test.id), test.score and test.score.weight
        if isinstance(weight, float) and weight and limit.min is None and limit.max is None:
            project = with_limit(project, limit.changed(**{"min" if weight > 0 else "max": 0}))
    return project
