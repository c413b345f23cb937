"""The training of the controller on show: its history, its pace, and when its weights enter the document."""

import itertools
import time
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace

from ....model.declare.errors import InputError
from ....model.declare.tree import replaced
from ....model.neuro.advice import advice
from ....model.neuro.controller import NetworkController
from ....model.neuro.network import Network
from ....model.neuro.training import BackpropStep, Checkpoint, Trainer, TrainingState, first_network, has_finite_weights
from ....model.picture.colours import BAD, GOOD, WARNING
from ...state.session import Session
from ...state.worker import Worker

PACES = {"slow": "Slow motion", "watch": "Watch it learn", "full": "Full speed"}
BACKPROP_SECONDS, WATCH_SECONDS, CHUNK_SECONDS = 4.0, 10.0, 0.4
WEIGHTS_KEPT = 2_000_000

Run = Iterator[Checkpoint]


def _advance(job: tuple[Run, int | None]) -> tuple[Run, list[Checkpoint]]:
    (run, epochs), deadline, done = job, time.perf_counter() + CHUNK_SECONDS, []
    for checkpoint in itertools.islice(run, epochs):
        done.append(checkpoint)
        if time.perf_counter() > deadline:
            break
    return run, done


def _holds_out_learnt_rows(before: NetworkController | None, after: NetworkController | None) -> bool:
    """The curves so far were measured on other rows, and the weights on show may have seen those now held out."""
    return bool(before and after and after.held_out().sum() > before.held_out().sum())


class Training:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.worker = Worker("train", _advance)
        self.pace = "watch"
        self.running = False
        self.checkpoints: list[Checkpoint] = []
        self.scrubbed: int | None = None
        self.backprop: BackpropStep | None = None
        self.holds_forward = False  # If true, the backprop step stops before its error flows back.
        self.trainer: Trainer | None = None
        self.controller: NetworkController | None = None
        self.advice = ""  # This says why the last run fell short, until anything changes.
        self._subject: Hashable = None
        self._run: Run | None = None
        self._until: float | None = None
        self._backprop_began = self._paced_at = 0.0
        self._teaching: str = ""  # Teaching goes "on" from the present weights, and then starts "afresh".

    @property
    def checkpoint(self) -> Checkpoint | None:
        return self.checkpoints[-1 if self.scrubbed is None else self.scrubbed] if self.checkpoints else None

    @property
    def as_taught(self) -> NetworkController | None:
        """The controller at the playhead, if it has been taught in mid-play and training is not on show instead."""
        moment, own = self.session.results.moment, self.controller
        taught = moment and moment.taught.get(self.session.shown.controller or "")
        is_training = self.running or self.scrubbed is not None or self.backprop is not None
        return taught if taught and own and taught.sizes == own.sizes and not is_training else None

    @property
    def network(self) -> Network | None:
        """While training, scrubbing or after teaching in mid-play, the network on show is not the document's."""
        if (taught := self.as_taught) is not None:
            return taught.network().rescaled(taught.scaling())
        if self.checkpoint is not None or self.controller is None:
            return self.checkpoint and self.checkpoint.state.network
        return self.controller.network() if self.controller.layers else first_network(self.controller)

    @property
    def backprop_phase(self) -> float:
        return min((time.monotonic() - self._backprop_began) / BACKPROP_SECONDS, 0.5 if self.holds_forward else 1.0)

    def sync(self) -> None:
        """Follow the document. New examples keep the history; other weights, as after an undo, start a new one."""
        session, before = self.session, self.controller
        found = session.project.controllers.get(session.shown.controller or "")
        self.controller = controller = found if isinstance(found, NetworkController) else None
        shape = controller and (controller.sizes, controller.recipe, controller.activation, controller.seed)
        subject = shape and (session.document, session.shown.controller, shape)
        if controller is before and subject == self._subject:
            return
        self.trainer = Trainer(controller) if controller and not controller.held_out().all() else None
        self._run = self.backprop = None
        self.advice = ""
        same_weights = controller and before and subject == self._subject and controller.layers == before.layers
        if self.trainer and same_weights and self.checkpoints and not _holds_out_learnt_rows(before, controller):
            state = self.checkpoints[-1].state
            network = state.network.rescaled(self.trainer.controller.scaling())
            self.checkpoints[-1] = self.trainer.checkpoint(replace(state, network=network))
            return
        self._subject, self.running, self.scrubbed, self._until, self.checkpoints = subject, False, None, None, []
        if self.trainer and controller:
            self.checkpoints = [
                self.trainer.checkpoint(self.trainer.start(controller.network() if controller.layers else None))
            ]

    def _ready(self) -> tuple[Trainer, Checkpoint]:
        """Go on from the state on show, dropping any later ones."""
        self.sync()
        if self.trainer is None or self.checkpoint is None:
            raise InputError("there are no examples to learn from; add some under Examples")
        if self.scrubbed is not None:
            self.checkpoints, self.scrubbed, self._run = self.checkpoints[: self.scrubbed + 1], None, None
        self.backprop, self.advice = None, ""
        return self.trainer, self.checkpoints[-1]

    def set_pace(self, pace: str) -> None:
        self.pace = pace

    def toggle_pass(self) -> None:
        self.holds_forward = not self.holds_forward

    def leave_backprop(self) -> None:
        self.backprop = None

    def toggle(self) -> None:
        if self.running:
            self.stop()
            return
        self._ready()
        self.running, self._teaching, self._paced_at = True, "", time.monotonic()

    def stop(self) -> None:
        if self.running:
            self.running, self._run = False, None
            self._commit("Teach" if self._teaching else "Train")

    def learn_now(self) -> None:
        """After a new example, train at full speed, as part of the same undo step."""
        self._ready()
        self.running, self._teaching, self._until = True, "on", None

    def reset(self) -> None:
        self.session.change("Reset training", ("controllers", str(self.session.shown.controller), "layers"), ())
        self._subject = None

    def one_epoch(self) -> None:
        self.stop()
        trainer, checkpoint = self._ready()
        self._take([next(trainer.run(checkpoint.state, checkpoint.epochs + 2))])
        self._commit("Train")

    def edit(self, label: str, change: Callable[[Network], Network]) -> None:
        """Change the network on show by hand. A run goes on from there, and Adam forgets its running means."""
        self.sync()
        if self.as_taught is not None:
            raise InputError("these weights were taught in mid-play; keep them in the network, or go back to the start")
        if self.trainer is None and self.controller and self.network:
            edited = self.controller.with_network(change(self.network))
            self.session.change(label, ("controllers", str(self.session.shown.controller)), edited)
            return
        trainer, last = self._ready()
        if not has_finite_weights(network := change(last.state.network)):
            raise InputError("that weight would be too large to be saved")
        if len(self.checkpoints) > 1 and self.checkpoints[-2].epochs == last.epochs:
            self.checkpoints.pop()  # A drag along the slider leaves one point on the curves.
        self.checkpoints.append(trainer.checkpoint(TrainingState(network, last.state.rows_seen)))
        self._run = None
        self._commit(label)

    def one_example(self, place: int | None = None) -> None:
        self.stop()
        self._teach_one(place)
        self._commit("Train")

    def keep_scrubbed(self) -> None:
        self._ready()
        self._commit("Go back in training")

    def scrub(self, epochs: float) -> None:
        self.stop()
        place = min(range(len(self.checkpoints)), key=lambda one: abs(self.checkpoints[one].epochs - epochs), default=0)
        self.scrubbed, self.backprop = place if place < len(self.checkpoints) - 1 else None, None

    def _teach_one(self, place: int | None = None) -> None:
        trainer, checkpoint = self._ready()
        state, backprop = trainer.example(checkpoint.state, place)
        if not has_finite_weights(state.network):
            self.running = False
            raise InputError("that step diverges, so it was not taken; lower the learning rate")
        self.checkpoints.append(trainer.checkpoint(state))
        self.holds_forward = False
        self.backprop, self._backprop_began, self._run = backprop, time.monotonic(), None

    def collect(self) -> bool:
        """Take in and ask for more training, and say whether the view has to change."""
        self.sync()
        done = self.worker.take()
        if done is not None and done[0] is self._run and self.running:
            self._take(done[1])
        animating = self.backprop is not None and time.monotonic() - self._backprop_began < BACKPROP_SECONDS + 0.6
        if self.running and self.pace == "slow" and not self._teaching:
            if not animating:
                self._teach_one()
        elif self.running and not self.worker.busy:
            self._ask()
        return animating or done is not None or (self.running and self.pace == "slow")

    def _ask(self) -> None:
        trainer, checkpoint = self._ready()
        if self._run is None:
            self._until = self._until or checkpoint.epochs + trainer.most_epochs
            self._run = trainer.run(checkpoint.state, self._until)
        owed = int(min(time.monotonic() - self._paced_at, 0.3) * trainer.most_epochs / WATCH_SECONDS)
        if (hurried := self.pace == "full" or bool(self._teaching)) or owed:
            self._paced_at = time.monotonic()
            self.worker.submit((self._run, None if hurried else owed))

    def _take(self, checkpoints: list[Checkpoint]) -> None:
        trainer, _ = self._ready()
        self.checkpoints += checkpoints
        size = sum(layer.weights.size for layer in checkpoints[0].state.network.layers) if checkpoints else 1
        if len(self.checkpoints) > min(max(WEIGHTS_KEPT // size, 50), 3000):
            self.checkpoints = [*self.checkpoints[:-1:2], self.checkpoints[-1]]
        last = self.checkpoints[-1]
        if not last.stopped:
            return
        self._run = self._until = None
        if self._teaching == "on" and last.correct < trainer.rows:  # The old weights were a dead end.
            self._teaching, self.checkpoints = "afresh", [trainer.checkpoint(trainer.start())]
            return
        self.session.dialogs.say(
            trainer.outcome(last),
            BAD if last.stopped == "diverged" else GOOD if last.correct == trainer.rows else WARNING,
        )
        self.stop()
        self.advice = advice(trainer, last)

    def _commit(self, label: str) -> None:
        session, checkpoint = self.session, self.checkpoint
        if self.controller is not None and checkpoint is not None:
            if label == "Teach":
                session.document.reopen(label)
            self.controller = self.controller.with_network(checkpoint.state.network)
            session.edit(
                label, replaced(session.project, ("controllers", str(session.shown.controller)), self.controller)
            )
