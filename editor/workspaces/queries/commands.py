"""The commands of the Query menu that change what the canvas shows."""

from ....model.debugger.stages import RESULT, stages_of
from ...state.session import Session


def step_stage(session: Session, way: int) -> None:
    if session.results.trace is None:
        return
    stages, now = stages_of(session.results.trace), session.heatmap.stage
    if now.kind == "test":
        now = next((stage for stage in stages if stage.test == now.test), RESULT)
    place = stages.index(now) if now in stages else len(stages) - 1
    session.heatmap.show_stage(stages[(place + way) % len(stages)])


def reseed(session: Session) -> None:
    session.change("Change seed", ("preview", "seed"), session.project.preview.seed + 1)


def freeze(session: Session) -> None:
    session.heatmap.freeze(session.results.evaluation)
    session.view.show_tab("Compare")
