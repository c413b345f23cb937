"""The list of problems, each leading to the thing to fix."""

from functools import partial

from ...model.debugger.problems import Problem
from ...model.declare.tree import find
from ...model.picture.colours import GOOD
from ...model.picture.marks import shortened
from ...model.project.node_paths import is_test, node_at, row_of
from ...model.project.project import Project
from ...model.world.units import XY
from ...widgets import theme
from ...widgets.controls import item, pane, row, text
from ...widgets.view import Child
from ..forms.problem_rows import SEVERITY_COLOURS
from ..state.session import Session


def problem_list(session: Session, size: XY) -> Child:
    if not session.results.problems:
        return text("No problems.", GOOD)
    rows = []
    for number, problem in enumerate(session.results.problems[:200]):
        severity = text(problem.severity.name.title(), SEVERITY_COLOURS[problem.severity], font=theme.bold())
        words = f"{_place(problem, session.project)}: {problem.text}"
        go = partial(session.reveal, node_at(problem.path))
        link = item(shortened(words, size[0] - 100), False, go, tip=f"Go there\n{words}", name=f"problem/{number}")
        rows.append(row(severity, link, xoffset=70))
    return pane(rows, theme=theme.variant(WindowPadding=(0, 0), FramePadding=(0, 0)))


def _place(problem: Problem, project: Project) -> str:
    node = node_at(problem.path)
    thing = find(project, node) if node else None
    if row := row_of(node):
        part = [thing.id] if thing and is_test(node) else [] if node[-1] == "name" else [node[-1]]
        return " › ".join(map(str, [node[1], find(project, (*row, "name")), *part]))
    section = str(problem.path[0] if problem.path else "preview")
    return getattr(thing, "id", None) or " › ".join(map(str, node[1:])) or section
