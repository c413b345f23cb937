"""Commands that add to the project, or set up its entities."""

from collections.abc import Sequence
from functools import partial

from ...model.declare.errors import InputError
from ...model.declare.tree import replaced
from ...model.project import behaviour_edits, edits, sides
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
    """List the ways to start a query, a selector or a behaviour."""

    def start(template: Template) -> None:
        session.apply(f"New {edits.NAMED[section]}", from_template(session.project, template))
        session.view.show_tab("Picture" if section == "behaviours" else "Nodes")

    blank = Entry("Empty query", partial(new_query, session))
    if section == "selectors":
        blank = Entry("Nearest", partial(new_selector, session), help="One test, to build on.")
    elif section == "behaviours":
        blank = Entry("Blank behaviour", partial(new_behaviour, session), help="It only chooses targets, so far.")
    ready = [one for one in templates_in(TEMPLATES) if one.section == section]
    return [blank, *(Entry(one.title, partial(start, one), "Templates", one.help) for one in ready)]


def new_context(session: Session) -> None:
    """It starts with the selected entity, if there is one."""
    members = [session.selection.item.id] if isinstance(session.selection.item, PlacedEntity) else []
    session.apply("New context", edits.add_named(session.project, "contexts", "group", {"entities": members}))


def add_to_group(session: Session, group: str, entities: Sequence[str]) -> None:
    project = session.project
    for name in entities:
        project = sides.with_member(project, group, name)
    session.edit("Add to context", project)


def new_selector(session: Session) -> None:
    session.apply("New selector", edits.add_selector(session.project))
    session.view.show_tab("Nodes")


def _agent(session: Session, entity: str | None) -> str:
    if (name := entity or session.shown.agent) is None:
        raise InputError("choose the agent first")
    return name


def use_selector(session: Session, name: str | None, entity: str | None = None) -> None:
    """Give an entity, by default the watched agent, a selector or none."""
    project, entity = session.project, _agent(session, entity)
    session.edit("Change selector", edits.with_selector(project, project.entity_index(entity), name))
    session.shown.show("selectors", name or session.shown.selector)


def new_behaviour(session: Session) -> None:
    session.apply("New behaviour", behaviour_edits.add_behaviour(session.project))
    session.view.show_tab("Picture")


def use_behaviour(session: Session, name: str | None, entity: str | None = None) -> None:
    """Give an entity, by default the watched agent, a behaviour without overrides, or none."""
    project, entity = session.project, _agent(session, entity)
    changes = sides.changes_of_side(project, entity, name) if name else {}
    for group, is_in in changes.items():
        project = sides.with_member(project, group, entity, is_in)
    session.edit("Change behaviour", behaviour_edits.with_behaviour(project, project.entity_index(entity), name))
    if changes:
        moves = (f"{'joins' if is_in else 'leaves'} {group}" for group, is_in in changes.items())
        session.dialogs.say(f"{entity} {' and '.join(moves)}")
    if name is not None and session.view.workspace == "behaviours":
        session.shown.watch(entity)


def open_behaviour(session: Session, name: str, entity: str) -> None:
    session.shown.watch(entity)
    session.select(("behaviours", name))


def can_make_behaviour(session: Session) -> bool:
    entity = session.selection.item
    return isinstance(entity, PlacedEntity) and entity.agent is not None and entity.agent.behaviour is None


def make_behaviour(session: Session, entity: str | None = None) -> None:
    """The agent of an entity, by default the selected one, becomes a behaviour of the same name."""
    name = entity or session.selection.item.id
    edit = edits.share_behaviour(session.project, session.project.entity_index(name), name)
    session.shown.watch(name)
    session.apply("Make it a behaviour", edit)
    session.view.show_tab("Picture")


def keep_drags(session: Session) -> None:
    project = session.project
    for index, entity in enumerate(session.playback.scenario().entities):
        if entity.id in session.playback.routes:
            project = replaced(project, ("entities", index, "route"), smoothed(entity))
    script = [*project.simulation.script, *session.playback.standing_jumps()]
    project = replaced(project, ("simulation", "script"), script)
    session.edit("Keep movement as route", project)
    session.playback.discard_drags()
