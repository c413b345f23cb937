"""A thing's problems, at the foot of its form."""

from ...model.debugger.problems import Severity
from ...model.declare.errors import JsonPath
from ...model.declare.words import sentence
from ...model.picture.colours import BAD, DIM, WARNING
from ...model.project.node_paths import node_at
from ...widgets.form import Form
from ...widgets.view import Child
from ..state.session import Session

SEVERITY_COLOURS = {Severity.ERROR: BAD, Severity.WARNING: WARNING, Severity.HINT: DIM}


def problem_rows(session: Session, form: Form, path: JsonPath) -> Child:
    problems = [one for one in session.results.problems if node_at(one.path) == path and not one.mark]
    return [form.remark(sentence(one.text) + ".", SEVERITY_COLOURS[one.severity]) for one in problems]
