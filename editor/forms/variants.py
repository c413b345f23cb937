"""The variants of a query, which can each be looked at."""

from collections.abc import Iterator, Mapping
from functools import partial

from ...model.declare.tree import updated
from ...model.declare.words import figure
from ...model.picture.marks import shortened
from ...model.project.behaviour_edits import variants
from ...model.project.project import Project
from ...widgets.controls import item
from ...widgets.form import Form
from ...widgets.view import Child
from ..state.session import Session
from ..state.situation_view import SituationView

MOST_LISTED = 30


class VariantView(SituationView):
    def __init__(self, project: Project, query: str, who: str) -> None:
        self.who = who
        super().__init__(project, ("queries", query))

    def title(self, project: Project) -> str:
        return f"the variant of {self.who}"

    def params(self, project: Project) -> Mapping[str, float]:
        return variants(project, self.subject[1]).get(self.who, {}) if self.subject[1] in project.queries else {}

    def arranged(self, project: Project) -> Project:
        return updated(project, (*self.subject, "params"), lambda defaults: defaults | self.params(project))


def variant_rows(session: Session, form: Form, query: str) -> Iterator[Child]:
    view, found = session.shown.situation, variants(session.project, query)
    if not session.project.queries[query].params:
        return
    yield form.heading("Variants", tip="Behaviours and entities that run it with other parameters")
    for who, values in list(found.items())[:MOST_LISTED]:
        words = f"{who.split(' ', 2)[2]}: {', '.join(f'{name} {figure(one, 4)}' for name, one in values.items())}"
        is_shown = isinstance(view, VariantView) and (view.who, view.subject[1]) == (who, query)
        look = partial(_look, session, query, who)
        yield item(
            shortened(words, form.width), is_shown, look, name=f"variant/{who}", tip=f"{words}\nClick to view it."
        )
    yield None if found else form.remark("A behaviour or an entity can set these parameters for itself, in its form.")


def _look(session: Session, query: str, who: str) -> None:
    session.look_at(VariantView(session.project, query, who))
