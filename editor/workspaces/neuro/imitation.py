"""Teaching in mid-play as a feature: its keys, and its marks on the canvas and the timeline."""

from collections.abc import Iterator
from functools import partial

from ....model.declare.words import amount
from ....model.picture.camera import Camera
from ....model.picture.colours import CLEAR, DIM, PIN
from ....model.picture.entities import ENTITY_RADIUS
from ....model.picture.label_placer import LabelPlacer
from ....model.picture.marks import Dot, Mark, label, line
from ....widgets.timeline import Marker, MarkerRow
from ...commands import teaching
from ...commands.action import Action
from ...panels.workspace import Feature, Workbench


class Imitation(Feature):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        bench.canvas.marks.append(self._canvas_marks)
        bench.timeline.rows.append(self._timeline_row)

    def collect(self) -> bool:
        return teaching.follow_demonstration(self.session)

    def actions(self) -> list[Action]:
        session = self.session

        def is_in_control() -> bool:
            return session.playback.teaching.demonstration is not None

        def has_cues() -> bool:
            return bool(session.playback.instructions())

        def has_examples() -> bool:
            return any(one.teach for one in session.playback.instructions())

        def choose(place: int) -> None:
            if (network := teaching.network_of(session, teaching.pupil(session))) and place < len(network.actions):
                teaching.choose(session, network.actions[place])

        return [
            Action(
                "Simulate",
                teaching.TAKE_OVER,
                partial(teaching.toggle_control, session),
                (teaching.TAKE_OVER_KEY,),
                lambda: is_in_control() or teaching.pupil_state(session),
                starts_group=True,
            ),
            Action(
                "Simulate", "Keep teaching in network", partial(teaching.keep_in_network, session), (), has_examples
            ),
            Action("Simulate", "Keep teaching in script", partial(teaching.keep_in_script, session), (), has_cues),
            Action("Simulate", "Discard teaching", lambda: session.playback.teaching.discard(), (), has_cues),
            *(
                Action("", title, partial(choose, place), (key,), is_in_control)
                for place, (title, key) in enumerate(teaching.CHOICES.items())
            ),
        ]

    def _timeline_row(self) -> MarkerRow | None:
        """All that the agent's network is taught, through any agent, and when this one is taken over or handed back."""
        scenario, agent = self.session.shown.scenario, self.session.shown.agent
        script, network = scenario.simulation.script, scenario.controller_of(agent)
        cues = [one for one in script if one.teach and scenario.controller_of(one.entity) == network]
        cues += [one for one in script if one.instructs and not one.teach and one.entity == agent]

        def marker(index: int) -> Marker:
            cue = cues[index]
            tip, go = f"{amount(cue.time, 's')}\n{cue.describe()}", partial(self.bench.timeline.go_to, cue.time)
            return Marker(PIN if cue.teach else DIM, tip, go)

        return MarkerRow("taught", [one.time for one in cues], marker) if cues else None

    def _canvas_marks(self, camera: Camera, placer: LabelPlacer) -> Iterator[Mark]:
        """An agent that is taken over has a ring, and the canvas has a frame while the user is in control."""
        moment, demonstration = self.session.results.moment, self.session.playback.teaching.demonstration
        if demonstration is not None:
            right, foot = camera.width - 1, camera.height - 1
            yield line([(1, 1), (right, 1), (right, foot), (1, foot)], PIN, 2, closed=True)
        for name, state in moment.agents.items() if moment else ():
            if moment and state.ordered and (entity := moment.entity(name)):
                x, y = camera.to_pixels(entity.position).tolist()
                yield Dot((x, y), ENTITY_RADIUS + 9, CLEAR, PIN, 2.5)
                words = "you" if demonstration and demonstration.agent == name else "taken over"
                yield from label((x - ENTITY_RADIUS - 16, y), words, PIN, align=1)
