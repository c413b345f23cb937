"""The inspector's form for a model."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from ...model.declare.errors import JsonPath
from ...model.declare.hints import Hint
from ...model.declare.tree import value_at
from ...model.level.model_files import read_model
from ...model.level.models import Model
from ...model.picture.marks import shortened
from ...model.project import model_edits
from ...model.project.project import Project
from ...widgets.controls import button, column, flow
from ...widgets.form import Form
from ...widgets.menus import Entry
from ...widgets.rows import GAP
from ...widgets.view import Child
from ..commands.tasks import Task
from ..files.models import choose_file_again
from ..state.session import Session
from .owner import name_row
from .problem_rows import problem_rows

MOST_NODES = 5000


def model_rows(session: Session, form: Form, path: JsonPath, model: Model) -> Iterator[Child]:
    room, choose = int(form.room), partial(choose_file_again, session, path)
    yield name_row(session, form, path, model.id)
    file = shortened(Path(model.file).name, room - 30) + "…"
    tip = f"Choose another file\n{model.file}"
    yield form.labelled(
        Hint("File", "It reloads when it changes."), button(file, choose, width=room, tip=tip, name="model/file")
    )
    yield form.fields(model, path, ["up", "scale", "rotation", "position"])
    yield _left_out(session, form, path, model)
    yield form.action("Fit the bounds to it", partial(_fit_bounds, session), "The navgraph ends at the level's bounds")
    yield problem_rows(session, form, path)
    yield form.remark("It blocks sight from every side, and agents walk on its floors.")


def _left_out(session: Session, form: Form, path: JsonPath, model: Model) -> Child:
    def change(label: str, names: Callable[[tuple[str, ...]], list[str]]) -> None:
        session.change(label, (*path, "leave_out"), names(value_at(session.project, path).leave_out))

    def leave_out(name: str) -> None:
        change("Leave out node", lambda old: [*old, name])

    def bring_back(name: str) -> None:
        change("Bring back node", lambda old: [one for one in old if one != name])

    def offer() -> None:
        names = {name for node in read_model(Path(model.file), model.include).nodes for name in node.names} - set(
            model.leave_out
        )
        session.dialogs.menu([Entry(name, partial(leave_out, name)) for name in sorted(names)[:MOST_NODES]])

    chips = [
        button(
            shortened(name, form.room - 34) + "  ×", partial(bring_back, name), tip="Bring it back", name=f"node-{name}"
        )
        for name in model.leave_out
    ]
    adder = button("Choose a node…", offer, width=int(form.room), name="model/leave out")
    return form.labelled(model.slots()["leave_out"].hint or Hint(""), column(flow(chips, form.room + GAP), adder))


def _fit_bounds(session: Session) -> None:
    work = partial(model_edits.with_bounds_round_models, session.project)

    def use(project: Project) -> None:
        session.apply_prepared("Fit bounds", project)
        session.viewport.frame()

    session.dialogs.open(Task(session, "Measuring the models…", "The bounds were not changed", work, use))
