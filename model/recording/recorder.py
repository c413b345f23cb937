"""The log that goes to a file. It only queues what it sees, and leaves the packing to its writer."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from time import perf_counter
from typing import Any

from ..neuro.controller import NetworkController
from ..query.pipeline import start_query
from ..query.scope import Scope
from ..query.situation import Situation
from ..query.trace import Result
from ..rules.rules import Config
from ..steps import Steps
from ..targeting.selector_state import SelectorState, Switch
from ..world.entities import Entity
from .calls import Tape, taped
from .entries import Entry, Ran, Selected
from .log import Doors, Notes, entries_of
from .packing import Seen
from .writer import BLOCK_SECONDS, NewFrame, NewRules, Writer


class Recorder(Notes):
    """It records only `agents`, if they are given, and keeps the last `minutes`. A `listener` hears the entries too."""

    def __init__(
        self,
        path: Path,
        info: Mapping[str, Any],
        minutes: float | None = None,
        agents: Collection[str] | None = None,
        listener: Callable[[Entry], object] | None = None,
    ) -> None:
        super().__init__(listener or (lambda entry: None))
        self.writer = Writer(path, info, None if minutes is None else 60 * minutes)
        self._agents = None if agents is None else frozenset(agents)
        self._rules: NewRules | None = None
        self._frame: NewFrame | None = None
        self._written_at = math.inf
        self._rounds: dict[tuple[str, str], list[Seen]] = {}  # These evaluations are spread over ticks, and unfinished.

    def _records(self, agent: str | None) -> bool:
        return self.writer.is_open and (self._agents is None or agent in self._agents)

    def frame(
        self,
        time: float,
        entities: Sequence[Entity],
        rules: Config,
        taught: Mapping[str, NetworkController],
        doors: Doors = frozenset(),
    ) -> None:
        last, known, writer = self._frame, self._rules, self.writer
        if not writer.is_open:
            return
        if known is None or known.config is not rules or known.taught is not taught:
            self._rules = NewRules(known.number + 1 if known else 0, rules, taught)
            writer.queue.append(self._rules)
        if last is None or last.time != time or last.entities is not entities:
            # A game that runs faster than the clock would otherwise queue more and more.
            if not 0 <= time - self._written_at < 2 * BLOCK_SECONDS or len(writer.queue) > 10_000:
                self._written_at = time
                writer.write()
            self._frame = NewFrame(time, entities, doors)
            writer.queue.append(self._frame)
            if self._rounds:
                present = {one.id for one in entities}
                self._rounds = {key: ticks for key, ticks in self._rounds.items() if key[0] in present}

    def note(self, entry: Entry, seen: Sequence[Seen] = ()) -> None:
        self._listener(entry)
        if self._records(entry.agent):
            self.writer.queue.append((entry, seen))

    def select(
        self, name: str, selecting: SelectorState, situation: Situation, events: Collection[str]
    ) -> Switch | None:
        agent = situation.the_agent().id
        if not (selecting.may_evaluate(situation.time) and self._records(agent)) or self._rules is None:
            return super().select(name, selecting, situation, events)
        tape = Tape([], [])
        known, target = selecting.contacts, selecting.target
        since, failing = selecting.target_since, selecting.failing_since
        earlier = self._rounds.pop((agent, name), []) if selecting.round else []
        switch = selecting.update(taped(situation, tape), events)
        if selecting.evaluated or selecting.round:
            more = {"target": target, "target_since": since, "failing_since": failing}
            more["per_tick"] = getattr(selecting.selector.mode, "per_tick", None)
            contacts = selecting.contacts if selecting.selector.perception else None
            earlier.append(Seen(situation, tape, self._rules.config.contexts, more, contacts))
        if selecting.round:
            self._rounds[agent, name] = earlier
        for entry in entries_of(agent, name, selecting, known, switch):
            self.note(entry, earlier if type(entry) is Selected else ())
        return switch

    def query(
        self,
        scope: Scope,
        name: str,
        situation: Situation,
        params: Mapping[str, float] | None = None,
        behaviour: str | None = None,
        sense: bool = False,
    ) -> Steps[Result]:
        agent = situation.agent and situation.agent.id
        if not self._records(agent) or self._rules is None:
            return start_query(scope, name, situation, params)
        tape = Tape([], [])
        more = {"target": situation.target and situation.target.id, "certainty": situation.certainty}
        more |= {"params": params or None, "behaviour": behaviour}
        more = {key: value for key, value in more.items() if value is not None}
        steps = start_query(scope, name, taped(situation, tape), params)
        seen = Seen(situation, tape, self._rules.config.contexts, more)
        return self._noted(steps, Ran(agent, name, [], sense=sense), seen, self._rules)

    def _noted(self, steps: Steps[Result], entry: Ran, seen: Seen, rules: NewRules) -> Steps[Result]:
        """Only the time in the query's own steps counts, and not the frames between them."""
        while True:
            began = perf_counter()
            try:
                next(steps)
            except StopIteration as end:
                entry.seconds = round(entry.seconds + perf_counter() - began, 6)
                entry.picks = [one.position for one in end.value.picked]
                entry.rules = None if self._rules and self._rules.config is rules.config else rules.number
                self.note(entry, [seen])
                return end.value
            entry.seconds += perf_counter() - began
            yield
