"""Small projects, evaluated as the editor does it."""

from support.sketches import CONTEXTS, FIELD, block, box, entity, option

from navscope.model.debugger.evaluation import Evaluator, Request
from navscope.model.level.baker import Baker
from navscope.model.project.project import Project

# Nobody can walk into the pen, whose inside is around (7, 7).
PEN = block(4.4, 4.4, 9.6, 9.6, id="pen", holes=[box(5.4, 5.4, 8.6, 8.6)])
GRID = {"type": "grid", "context": "self", "half_size": 3, "spacing": 1}


def project_of(query, entities=(), *, level=None, me=None, target=None, **fields):
    """The query, or the one option, is "main". Its agent, "me", stands at the origin."""
    return Project.parse(
        {
            "level": FIELD | (level or {}),
            "entities": [entity("me", 0, 0) | (me or {}), *entities],
            "contexts": CONTEXTS,
            "queries": {"main": query if "options" in query else {"options": [query]}},
            "preview": {"agent": "me", "target": target, "query": "main"},
        }
        | fields
    )


def evaluate(project, **request):
    return Evaluator(Baker())(Request(project, "main", **request))


def trace_of(*tests, entities=(), **fields):
    return evaluate(project_of(option(*tests, **fields), entities)).trace


def distance(name="far", context="self", **fields):
    return {"id": name, "type": "distance", "context": context} | fields
