"""Commands that add to the project, or set up its entities."""

from functools import partial

from ...model.declare.errors import InputError
from ...model.declare.tree import replaced
from ...model.project import edits
from ...model.project.entities import PlacedEntity
from ...model.project.templates import Template, from_template, templates_in
from ...model.query.query import Query
from ...model.simulation.routes import smoothed
from ...projects import TEMPLATES
from ...widgets.menus import Entry
from ..state.session import Session


def toggle_role(session: Session, role: str) -> None:
    name = session.selection.item.id
    session.shown.watch(None)
    new = None if getattr(session.project.preview, role) == name else name
    session.change("Change self" if role == "agent" else "Change target", ("preview", role), new)


def new_query(session: Session) -> None:
    session.apply("New query", edits.add_named(session.project, "queries", "query", Query.parse({})))
    session.view.show_tab("Nodes")


def from_templates(session: Session, section: str) -> list[Entry]:
    """List the ways to start a query or a selector."""

    def start(template: Template) -> None:
        session.apply(f"New {edits.NAMED[section]}", from_template(session.project, template))
        session.view.show_tab("Nodes")

    blank = Entry("Empty query", partial(new_query, session))
    if section == "selectors":
        blank = Entry("Nearest", partial(new_selector, session), help="One test, to build on.")
    ready = [one for one in templates_in(TEMPLATES) if one.section == section]
    return [blank, *(Entry(one.title, partial(start, one), "Templates", one.help) for one in ready)]


def new_context(session: Session) -> None:
    """It starts with the selected entity, if there is one."""
    members = [session.selection.item.id] if isinstance(session.selection.item, PlacedEntity) else []
    session.apply("New context", edits.add_named(session.project, "contexts", "group", {"entities": members}))


def new_selector(session: Session) -> None:
    session.apply("New selector", edits.add_selector(session.project))
    session.view.show_tab("Nodes")


def use_selector(session: Session, name: str | None, entity: str | None = None) -> None:
    """Give an entity, by default the watched agent, a selector or none."""
    project, entity = session.project, entity or session.shown.agent
    if entity is None:
        raise InputError("choose the agent first")
    session.edit("Change selector", edits.with_selector(project, project.entity_index(entity), name))
    session.shown.show("selectors", name or session.shown.selector)


def keep_drags(session: Session) -> None:
    project = session.project
    for index, entity in enumerate(session.playback.scenario().entities):
        if entity.id in session.playback.routes:
            project = replaced(project, ("entities", index, "route"), smoothed(entity))
    project = replaced(project, ("simulation",), session.playback.scenario().simulation)
    session.edit("Keep movement as route", project)
    session.playback.discard_drags()
