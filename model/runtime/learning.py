"""What the networks of a game have been taught since it began.

A game reaches it through `Runtime.teach`, and the simulation calls it directly.
"""

import copy
from collections.abc import Mapping

from ..declare.errors import InputError, located, quoted, raise_first
from ..neuro.controller import Controller, NetworkController
from ..neuro.edits import taught
from ..neuro.teaching import learn
from ..rules.rules import Rules
from ..steps import Steps, finish

Inputs = tuple[float, ...]


class Learning:
    def __init__(self) -> None:
        # These stand in for the rules' own. The map is replaced, never modified, since frames and copies keep it.
        self.controllers: Mapping[str, NetworkController] = {}
        self._waiting: dict[tuple[str, Inputs], str] = {}  # These examples are in their tables, but not yet learnt.
        self._steps: Steps[None] | None = None

    def copy(self) -> "Learning":
        """The copy starts again on any example that is half learnt."""
        other = copy.copy(self)
        other._waiting, other._steps = dict(self._waiting), None
        return other

    def controller(self, rules: Rules, name: str) -> Controller:
        return self.controllers.get(name) or rules.controllers[name]

    def add(self, rules: Rules, name: str, inputs: Inputs, action: str) -> None:
        """Put an example in the table, in place of any with the same inputs. It then waits to be learnt."""
        controller = teachable(self.controller(rules, name), name)
        with located("controllers", name):
            self.controllers = {**self.controllers, name: taught(controller, inputs, action)}
        if self._waiting.get((name, inputs), action) != action:
            self._steps = None  # The example that it replaces may be the one under way.
        self._waiting[name, inputs] = action

    @property
    def is_done(self) -> bool:
        return not self._waiting

    def steps(self) -> Steps[None]:
        """Learn the examples that wait, oldest first. Any number of these may take turns at the same work."""
        while self._waiting:
            self._steps = self._steps or self._learn_next()
            if next(self._steps, True):
                self._steps = None
            yield

    def teach(self, rules: Rules, name: str, inputs: Inputs, action: str) -> None:
        self.add(rules, name, inputs, action)
        finish(self.steps())

    def forget(self, name: str) -> None:
        self.controllers = {other: one for other, one in self.controllers.items() if other != name}
        self._waiting, self._steps = {key: action for key, action in self._waiting.items() if key[0] != name}, None

    def _learn_next(self) -> Steps[None]:
        (name, inputs), action = next(iter(self._waiting.items()))
        before = self.controllers[name]
        network = yield from learn(before, inputs, action)
        if network is not None and network is not before.network():
            self.controllers = {**self.controllers, name: self.controllers[name].with_network(network)}
        del self._waiting[name, inputs]


def teachable(controller: Controller, name: str) -> NetworkController:
    if not isinstance(controller, NetworkController):
        raise InputError(f"{quoted(name)} is a utility table, and only a network can be taught")
    raise_first(controller.faults())
    return controller
