"""The inspector's form for a context."""

from collections.abc import Iterator
from dataclasses import replace

from ...model.declare.errors import JsonPath
from ...model.declare.hints import Hint, NameKind, Part
from ...model.declare.spec import Spec
from ...model.declare.words import counted, sentence
from ...model.picture.colours import BAD
from ...model.world.entities import CONTEXTS, Context, DestinationsContext, Group, TagContext, members_of, query_behind
from ...widgets.form import Form
from ...widgets.view import Child
from ..commands.building import add_to_group
from ..state.session import Session
from .owner import FormOwner, name_row

_HEADING = "Play, and a ring shows where each is heading. One without a destination counts where it stands."


class _ContextOwner(FormOwner):
    """A context cannot take its members from itself."""

    def names(self, kind: NameKind) -> list[str]:
        return [name for name in super().names(kind) if (f"{kind}s", name) != self.session.selection.path]

    def fresh(self, kind: type[Spec], old: Spec | None) -> Spec:
        if kind is not DestinationsContext:
            return super().fresh(kind, old)
        contexts = self.session.project.contexts
        groups = [name for name in self.names("context") if isinstance(contexts.get(name), Group)]
        return kind.parse({"destinations": "allies" if "allies" in groups else next(iter(groups), "target")})


def _recruiter(session: Session, form: Form, name: str, context: TagContext) -> Child:
    """Gives the context's tag to one entity, or to all that have another tag."""
    others = [one for one in session.project.entities[:500] if not context.holds(one)]
    tags = sorted({tag for one in others for tag in one.tags})
    choices = {f"all tagged {tag}": [one.id for one in others if tag in one.tags] for tag in tags}
    choices |= {one.id: [one.id] for one in others}

    def add(chosen: str) -> None:
        add_to_group(session, name, choices[chosen])

    hint = Hint("Add", "They get the tag, on this level only.")
    return form.chooser(hint, {one: one for one in choices}, "choose whom…", add, "recruit")


def context_rows(session: Session, form: Form, path: JsonPath, context: Context) -> Iterator[Child]:
    project, name, form = session.project, str(path[1]), replace(form, owner=_ContextOwner(session))
    yield name_row(session, form, path, name)
    yield form.field(path, Part("Made of", of=CONTEXTS), context)
    if fault := project.scope().context_fault(name):
        yield form.remark(f"{sentence(fault)}.", BAD)
    elif query_behind(name, project.contexts) is None:
        agent, target = map(project.entity, session.results.roles)
        names = [one.id for one in members_of(name, project.contexts, project.entities, agent, target)]
        is_for_all = isinstance(context, Group) and not context.without_self
        whose = "" if is_for_all or agent is None else f" for {agent.id}"
        words = f"{counted(len(names), 'member')}{whose}: {', '.join(names[:40])}"
        yield form.remark(words if names else f"It has no members{whose} on this level yet.", name="members")
    if isinstance(context, TagContext):
        yield _recruiter(session, form, name, context)
    yield form.remark(_HEADING) if isinstance(context, DestinationsContext) else None
    yield form.remark("Generators and tests name contexts, never entities, so a query works on any level.")
