"""Rules that decisions are made again with: those that were running, or a designer's."""

from collections.abc import Mapping

from ..declare.errors import InputError, unknown
from ..neuro.controller import NetworkController
from ..rules.needs import items_under
from ..rules.rules import SECTIONS, Rules


class Rulebook:
    """It remembers what it finds out about its rules, since thousands of decisions ask the same."""

    def __init__(self, rules: Rules, taught: Mapping[str, NetworkController] | None = None) -> None:
        self.config, self.taught = rules.as_config(), taught or {}
        self.scope = self.config.scope()
        self._faults: dict[tuple[str, str], InputError | None] = {}
        self._essences: dict[tuple[str, str], object] = {}

    def require(self, section: str, name: str) -> None:
        """Raise the reason, if this item cannot run."""
        if (section, name) not in self._faults:
            if name in (known := getattr(self.config, section)):
                self._faults[section, name] = next(self.config.faults_of(section, name), None)
            else:
                self._faults[section, name] = InputError(unknown(SECTIONS[section], name, known))
        if fault := self._faults[section, name]:
            raise InputError(fault.message, fault.path)

    def essence(self, section: str, name: str) -> object:
        """Equal for two rulebooks if this item decides alike in both."""
        if (section, name) not in self._essences:
            item, behaviours = getattr(self.config, section).get(name), self.config.behaviours.items()
            under = items_under(self.config, [item]) if item and section != "controllers" else {}
            params = {one: own.params[name] for one, own in behaviours if section == "queries" and name in own.params}
            self._essences[section, name] = repr((item, sorted(under.items()), sorted(params.items())))
        return self._essences[section, name]
