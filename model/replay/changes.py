"""Deciding a whole recording again, and finding what comes out differently."""

import math
import time
from collections import Counter
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, NamedTuple

from ..declare.errors import InputError
from ..recording.entries import SECTION_OF
from ..recording.reader import Recording
from ..recording.rulebook import Rulebook
from .decided import Decided, Outcome, Place, decisions_in, differ

if TYPE_CHECKING:
    from ..level.world import LevelWorld

MOST_CAUSES = 20


class Change(NamedTuple):
    place: Place
    time: float  # This is on the recording's timeline.
    game_time: float
    agent: str | None
    kind: str
    name: str
    was: Any  # For a query these are the first pick that differs, or None where there is none.
    now: Any

    def to_json(self) -> dict[str, Any]:
        return {"time": self.game_time} | {key: getattr(self, key) for key in ("agent", "kind", "name", "was", "now")}


class Replay:
    """Each decision is made in its recorded situation, so what would have followed from a change is not known.

    Without `rules`, each is made with the config that was running. With `edits_only`, those whose rules are as they
    were are passed over. With `since`, a change is one from what those rules decide, and not from what was recorded.
    """

    def __init__(
        self,
        recording: Recording,
        rules: Rulebook | None = None,
        level: "LevelWorld | None" = None,
        edits_only: bool = False,
        since: Rulebook | None = None,
    ) -> None:
        self.recording, self.rules, self._level = recording, rules, level
        self._edits_only, self._since = edits_only, since
        self.decisions = self.unknown = self.blocks = 0
        self.changes: list[Change] = []
        self.subjects: dict[tuple[str, str], None] = {}  # These are what it has decided again.
        self.causes: Counter[str] = Counter()  # These say why decisions are unknown.

    @property
    def share_done(self) -> float:
        return self.blocks / len(self.recording) if len(self.recording) else 1.0

    def go_on(self, budget: float = math.inf) -> "Replay":
        """Go through the blocks that have been read so far, or for about `budget` seconds."""
        deadline = time.perf_counter() + budget
        while self.blocks < len(self.recording) and time.perf_counter() < deadline:
            if self._may_matter(self.recording.rules_of[self.blocks]):
                for decided in decisions_in(self.recording, self.blocks):
                    self._try(decided)
            self.blocks += 1
        return self

    def to_json(self) -> dict[str, Any]:
        counts = {"decisions": self.decisions, "changed": len(self.changes), "unknown": self.unknown}
        return counts | {"changes": [one.to_json() for one in self.changes]}

    def _may_matter(self, number: int) -> bool:
        if not self._edits_only or self.rules is None:
            return True
        try:
            then = self._since or self.recording.rules(number)
        except InputError:
            return True
        names = ((section, name) for section in SECTION_OF.values() for name in getattr(then.config, section))
        return any(then.essence(*one) != self.rules.essence(*one) for one in names)

    def _try(self, decided: Decided) -> None:
        subject, since = decided.subject, self._since
        try:
            rules = self.rules or decided.rules
            if self._edits_only and rules.essence(*subject) == (since or decided.rules).essence(*subject):
                return
            was = decided.again(since, self._level) if since and decided.is_touched_by(since) else decided.was
            if differ(was, now := decided.again(rules, self._level)):
                entry, when = decided.entry, (decided.time, decided.frame.time)
                self.changes.append(Change(decided.place, *when, entry.agent, entry.type, entry.name, *_told(was, now)))
        except InputError as error:
            self.unknown += 1
            if (cause := f"{subject[1]}: {error.message}") in self.causes or len(self.causes) < MOST_CAUSES:
                self.causes[cause] += 1
        self.decisions += 1
        self.subjects.setdefault(subject)


def _told(was: Outcome, now: Outcome) -> tuple[Any, Any]:
    if not (isinstance(was, list) and isinstance(now, list)):
        return was, now
    return next(pair for pair in zip_longest(was, now) if None in pair or differ([pair[0]], [pair[1]]))
