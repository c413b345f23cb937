"""An action is declared once, and the menus, the shortcuts, the palette and the help sheet all read it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ...widgets.menus import Entry


@dataclass(frozen=True, eq=False)
class Action:
    menu: str  # This is "File", "File/Open an example" for a submenu, or empty for a key alone.
    title: str  # A user's own shortcut is stored under this, so changing it loses the shortcut.
    run: Callable[[], object]
    usual_keys: tuple[str, ...] = ()
    enabled: Callable[[], object] = lambda: True
    checked: Callable[[], bool] | None = None
    detail: Callable[[], str | None] = lambda: None  # This is added to the title, as in "Undo move".
    starts_group: bool = False
    keys: tuple[str, ...] = ()  # These are the usual keys or the user's. The first enabled action with a key runs.

    @property
    def can_be_bound(self) -> bool:
        return "/" not in self.menu


def actions_of(menu: str, entries: Iterable[Entry]) -> list[Action]:
    return [Action(menu, entry.title, entry.run) for entry in entries]
