"""The commands of the Query and Simulate menus, shared with keys, buttons and pop-ups."""

from collections.abc import Callable
from functools import partial

from ..model.debugger.stages import RESULT, Stage, stages_of
from ..model.declare.errors import InputError
from ..model.declare.tree import replaced
from ..model.neuro.controller import Controller
from ..model.neuro.reference import reference_network, reference_utility
from ..model.project import edits
from ..model.project.edits import Edit
from ..model.project.entities import PlacedEntity
from ..model.project.templates import Template, from_template, templates_in
from ..model.query.query import Query
from ..model.simulation.routes import smoothed
from ..projects import TEMPLATES
from ..widgets.menus import Entry
from .session import Session


def toggle_role(session: Session, role: str) -> None:
    name = session.selected.id
    session.watched = None
    new = None if getattr(session.project.preview, role) == name else name
    session.change("Change self" if role == "agent" else "Change target", ("preview", role), new)


def new_query(session: Session) -> None:
    session.apply("New query", edits.add_named(session.project, "queries", "query", Query.parse({})))
    session.tab = "Nodes"


def from_templates(session: Session, section: str) -> list[Entry]:
    """The ways to start a query or a selector."""

    def start(template: Template) -> None:
        session.apply(f"New {edits.NAMED[section]}", from_template(session.project, template))
        session.tab = "Nodes"

    blank = (
        Entry("Empty query", partial(new_query, session))
        if section == "queries"
        else Entry("Nearest", partial(new_selector, session), help="One test, to build on.")
    )
    ready = [one for one in templates_in(TEMPLATES) if one.section == section]
    return [blank, *(Entry(one.title, partial(start, one), "Templates", one.help) for one in ready)]


def new_context(session: Session) -> None:
    """It starts with the selected entity, if there is one."""
    members = [session.selected.id] if isinstance(session.selected, PlacedEntity) else []
    session.apply("New context", edits.add_named(session.project, "contexts", "group", {"entities": members}))


def step_stage(session: Session, way: int) -> None:
    if session.trace is None:
        return
    stages, now = stages_of(session.trace), session.stage
    if now.kind == "test":
        now = next((stage for stage in stages if stage.test == now.test), RESULT)
    place = stages.index(now) if now in stages else len(stages) - 1
    session.stage = stages[(place + way) % len(stages)]


def freeze(session: Session) -> None:
    session.frozen, session.tab = session.evaluation, "Compare"


def unfreeze(session: Session) -> None:
    session.frozen = None
    if session.stage == Stage("change"):
        session.stage = RESULT


def reseed(session: Session) -> None:
    session.change("Change seed", ("preview", "seed"), session.project.preview.seed + 1)


def new_selector(session: Session) -> None:
    session.apply("New selector", edits.add_selector(session.project))
    session.tab = "Nodes"


def selector_of_self(session: Session) -> str | None:
    agent = session.shown.entity(session.agent)
    return (behaviour := session.project.behaviour_of(agent)) and behaviour.selector


def use_selector(session: Session, name: str | None, entity: str | None = None) -> None:
    """Give an entity, by default the watched agent, a selector or none."""
    project, entity = session.project, entity or session.agent
    if entity is None:
        raise InputError("choose the agent first")
    session.apply(
        "Change selector", Edit(edits.with_selector(project, project.entity_index(entity), name), session.selection)
    )
    session.selector = name or session.selector


def new_controllers(session: Session) -> list[Entry]:
    def add(name: str, make: Callable[[], Controller]) -> None:
        session.apply("New controller", edits.add_named(session.project, "controllers", name, make()))

    return [
        Entry(
            "New network",
            lambda: add("brain", reference_network),
            help="It starts as the reference, with its 18 examples.",
        ),
        Entry(
            "New utility table",
            lambda: add("table", reference_utility),
            help="Curves over the same inputs, to compare with.",
        ),
    ]


def toggle_play(session: Session) -> None:
    session.playback.toggle(session.project)


def seek_switch(session: Session, way: int) -> None:
    times = [
        one.time
        for one in (session.history.switches if session.history else ())
        if (one.time - session.time) * way > 1e-9
    ]
    if times:
        session.playback.playing = False
        session.playback.seek(
            session.project, session.project.simulation.tick_at_or_before(times[0 if way > 0 else -1])
        )


def keep_takes(session: Session) -> None:
    project = session.project
    for index, entity in enumerate(session.playback.scenario(project).entities):
        if entity.id in session.playback.takes:
            project = replaced(project, ("entities", index, "route"), smoothed(entity))
    project = replaced(project, ("simulation",), session.playback.scenario(session.project).simulation)
    session.apply("Keep movement as route", Edit(project, session.selection))
    discard_takes(session)


def discard_takes(session: Session) -> None:
    session.playback.takes, session.playback.jumps = {}, ()
