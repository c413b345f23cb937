"""What the agent loop reports to. Decisions are made through it, so that it can see what they read."""

from collections.abc import Callable, Collection, Mapping, Sequence

from ..neuro.controller import NetworkController
from ..query.pipeline import start_query
from ..query.scope import Scope
from ..query.situation import Situation
from ..query.trace import Result
from ..rules.rules import Config
from ..steps import Steps
from ..targeting.perception import Contact
from ..targeting.selector_state import SelectorState, Switch
from ..world.entities import Entity
from .entries import Entry, Looked, Selected, Switched

Doors = frozenset[tuple[str, bool]]


class Log:
    """This one keeps nothing."""

    def frame(
        self,
        time: float,
        entities: Sequence[Entity],
        rules: Config,
        taught: Mapping[str, NetworkController],
        doors: Doors = frozenset(),
    ) -> None:
        """Entries from now on belong to this frame. It may be told the same one again."""

    def note(self, entry: Entry) -> None: ...

    def select(
        self, name: str, selecting: SelectorState, situation: Situation, events: Collection[str]
    ) -> Switch | None:
        return selecting.update(situation, events)

    def query(
        self,
        scope: Scope,
        name: str,
        situation: Situation,
        params: Mapping[str, float] | None = None,
        behaviour: str | None = None,
        sense: bool = False,
    ) -> Steps[Result]:
        return start_query(scope, name, situation, params)


NO_LOG = Log()


class Notes(Log):
    """This one passes on the entries that a history is made of."""

    def __init__(self, listener: Callable[[Entry], object]) -> None:
        self._listener = listener

    def note(self, entry: Entry) -> None:
        self._listener(entry)

    def select(
        self, name: str, selecting: SelectorState, situation: Situation, events: Collection[str]
    ) -> Switch | None:
        known, switch = selecting.contacts, selecting.update(situation, events)
        for entry in entries_of(situation.the_agent().id, name, selecting, known, switch):
            self.note(entry)
        return switch


def entries_of(
    agent: str, name: str, selecting: SelectorState, known: Mapping[str, Contact], switch: Switch | None
) -> list[Entry]:
    """What one tick of a selector did. Before it, the agent had the `known` contacts."""
    entries: list[Entry] = []
    if selecting.evaluated:
        profile = selecting.decision and (selecting.decision.profile_index, selecting.decision.profile.name)
        entries.append(Selected(agent, name, selecting.target, profile, _totals(selecting), len(selecting.tested)))
    elif selecting.tested or selecting.contacts.keys() != known.keys():
        entries.append(Looked(agent, _totals(selecting), len(selecting.tested)))
    if switch is not None:
        entries.append(Switched(agent, switch.old, switch.new, switch.reason))
    return entries


def _totals(selecting: SelectorState) -> dict[str, float]:
    """The latest totals of the candidates that passed, and that it still knows of."""
    if (decision := selecting.decision) is None:
        return {}
    pairs = zip(decision.candidates, decision.totals.tolist(), strict=True)
    return {name: total for name, total in pairs if total == total and name in selecting.contacts}
