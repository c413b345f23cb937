"""The flow from the document to pixels: play, evaluate and paint, each on its own thread."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ...model.debugger.evaluation import Evaluation, Evaluator, Request
from ...model.debugger.stages import RESULT
from ...model.history.moment import Played
from ...model.picture.composition import Picture, Shot, compose
from ...model.picture.cuts import storeys_of
from ...model.picture.warming import compile_the_rest, warm_up
from ...model.replay.viewer import NEWEST
from ...model.simulation.player import Player
from ...widgets.texture import Pixels, Texture
from .recording_view import RecordingView
from .session import Session
from .worker import ByIdentity, Worker


class Painting:
    """One view of the canvas, painted on a thread of its own."""

    def __init__(self, name: str) -> None:
        self.picture: Picture | None = None
        self.texture, self.worker = Texture(), Worker(name, self._paint)

    def _paint(self, shot: Shot) -> tuple[Picture, Pixels]:
        picture = compose(shot)
        return picture, self.texture.pixels_of(picture.image)

    def collect(self) -> Picture | None:
        if (painted := self.worker.take()) is None:
            return None
        self.picture = painted[0]
        self.texture.put(painted[1])
        return self.picture


class Engine:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.plan, self.orbit = Painting("paint"), Painting("paint in 3D")
        self.starting: tuple[str, float] | None = ("the kernels", 0.0)  # This is the step, and the share done.
        self._evaluator = Evaluator(session.baker)
        self._warm = False
        self._evaluating = Worker("evaluate", self._evaluate)
        self._player = Player(session.baker)
        self._playing = Worker("play", self._play)

    @property
    def picture(self) -> Picture | None:
        """This is the plan, unless only the 3D view is on show."""
        return (self.orbit if self.session.viewport.layout == "3d" else self.plan).picture

    @property
    def busy(self) -> bool:
        return self._playing.busy or self._evaluating.busy or self.plan.worker.busy or self.orbit.worker.busy

    @property
    def is_slow(self) -> bool:
        """The canvas has been waiting long enough for the designer to wonder."""
        return max(one.seconds_on_job for one in (self._evaluating, self.plan.worker, self.orbit.worker)) > 0.7

    def _evaluate(self, job: tuple[object, Request]) -> tuple[object, Evaluation]:
        if not self._warm:
            self._warm = True
            warm_up(lambda step, done: setattr(self, "starting", (step, done)))
        evaluation = self._evaluator(job[1])
        storeys_of(evaluation.world)  # They are found here, so that the main thread need not wait for them.
        return job[0], evaluation

    def _play(self, job: tuple[object, Callable[[], Played]]) -> tuple[object, Played]:
        return job[0], job[1]()

    def collect(self) -> bool:
        """Take in what the workers have finished, and say whether there was anything."""
        evaluated, painted = self._evaluating.take(), max([self.plan.collect(), self.orbit.collect()], key=bool)
        recording = self.session.shown.recording
        if (played := self._playing.take()) is not None and played[0] == (self.session.document, recording):
            self.session.results.set_played(played[1])
            if recording is not None:
                self._keep_up_with(recording, played[1])
        if evaluated is not None and evaluated[0] is self.session.document:
            self.session.results.set_evaluation(evaluated[1])
            self.session.viewport.follow(evaluated[1])
        if painted is not None and self.starting is not None:
            self.starting = None
            threading.Thread(target=compile_the_rest, name="compile", daemon=True).start()
        if changed := self.session.watch.look():
            self.session.dialogs.say(changed)
        has_grown = recording is not None and recording.look_at_file()
        return bool(changed) or has_grown or any(outcome is not None for outcome in (played, evaluated, painted))

    def _keep_up_with(self, recording: RecordingView, played: Played) -> None:
        playback, shown = self.session.playback, self.session.shown
        is_following, had = recording.looking(playback.tick) is NEWEST, (shown.agent, shown.agent_selector)
        recording.catch_up()
        playback.keep_within()
        if is_following and played.moment is not None:
            playback.step(played.moment.tick - playback.tick)
            recording.follow(playback.tick)
        if had != (shown.agent, shown.agent_selector):
            shown.watch(shown.agent)

    def request(self) -> None:
        """Ask for whatever is out of date."""
        session, shown, heatmap = self.session, self.session.shown, self.session.heatmap
        if shown.simulating and self.starting is None:
            self._request_moment()
        query, node, moment = session.query_on_canvas(), heatmap.node[4:], session.results.moment
        query = None if shown.recording and moment is None else query  # The project's own heatmap must not flash up.
        alone, amend = heatmap.stage != RESULT, shown.situation and shown.situation.amend(session.project)
        as_game, params = session.view.as_game, session.params_on_canvas()
        request = Request(
            shown.project, query, heatmap.option, node, heatmap.pin, moment, alone, amend, as_game, params
        )
        subject = (session.document, ByIdentity(shown.project), shown.situation, moment, query, as_game, params)
        key = (*subject, session.watch.changes, heatmap.option, node, heatmap.pin, heatmap.pin and alone)
        self._evaluating.ask(key, (session.document, request))
        if session.results.evaluation is not None:
            shot, viewport = self.shot(session.results.evaluation), session.viewport
            key = (shot.evaluation, shot.stage, heatmap.frozen, shot.overlays, heatmap.map)
            for painting, camera, hidden_in in (self.plan, viewport.camera, "3d"), (self.orbit, viewport.orbit, "plan"):
                if viewport.layout != hidden_in:
                    painting.worker.ask((*key, camera), replace(shot, camera=camera))

    def _request_moment(self) -> None:
        session, playback, played = self.session, self.session.playback, self.session.results.played
        scenario, ahead = session.shown.scenario, not playback.is_steered
        unfinished = played is not None and not played.finished and (ahead or played.moment is None)
        tick, agent, recording = playback.tick, session.shown.agent, session.shown.recording
        play, where = partial(self._player, scenario, tick, agent, ahead), tick
        if recording is not None:
            looking = recording.looking(tick)
            play = partial(recording.viewer.play, scenario, tick, agent, session.baker, looking)
            where = recording, recording.changes, looking, tick if looking.time is None else None
        job = (session.document, recording), play
        key = (session.document, ByIdentity(scenario), session.watch.changes, where, agent)
        self._playing.ask(key, job)
        if unfinished and not self._playing.busy:
            self._playing.submit(job)

    def shot(self, evaluation: Evaluation) -> Shot:
        session, heatmap = self.session, self.session.heatmap
        frozen, layer = heatmap.frozen and heatmap.frozen.trace, heatmap.map and heatmap.map.layer
        camera = session.viewport.orbit if session.viewport.layout == "3d" else session.viewport.camera
        overlays = session.view.overlays
        if session.shown.recording is not None and session.project.level.is_empty:
            overlays -= {"navgraph"}  # It is no part of the game.
        return Shot(evaluation, camera, heatmap.peek or heatmap.stage, frozen, overlays, layer)
