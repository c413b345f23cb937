"""The user's own preferences, which belong to no project."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import ConfigDict, Field

from ...model.declare.errors import InputError, path_text, quoted
from ...model.declare.files import exists, read_text, write_atomically
from ...model.declare.folders import state_folder
from ...model.declare.hints import Choice, File, Flag, Named, Number, Several, Text
from ...model.declare.json_text import format_json, parse_json
from ...model.declare.spec import Spec
from ...model.declare.tree import to_json
from .key_names import is_shortcut

MOST_RECENT, MOST_FAULTS = 10, 6
SCALES = {scale: f"{scale:.0%}" for scale in (1.0, 1.25, 1.5, 1.75, 2.0)}


class Settings(Spec):
    model_config = ConfigDict(extra="allow")  # A later version's keys are kept.

    recent: Annotated[tuple[str, ...], Several("Recent files", each=File("File"))] = ()
    listed: Annotated[tuple[str, ...], Several("Levels that were listed by hand", each=File("File"))] = ()
    light: Annotated[bool, Flag("Light theme")] = False
    scale: Annotated[float, Choice("Interface scale", words=SCALES)] = 1.0
    snap: Annotated[bool, Flag("Snap")] = False
    snap_step: Annotated[float, Number("Snap to", least=1e-3, fixed=True)] = 0.5
    start_screen: Annotated[bool, Flag("Start screen")] = True
    keys: Annotated[dict[str, str], Named("Changed shortcuts", each=Text("Keys", may_be_empty=True))] = Field(
        default_factory=dict
    )
    panes: Annotated[dict[str, float], Named("Pane sizes", each=Number("Size", least=0, fixed=True))] = Field(
        default_factory=dict
    )

    def check(self) -> None:
        for action, shortcut in self.keys.items():
            if shortcut and not is_shortcut(shortcut):
                raise InputError(
                    f'expected a shortcut such as "Ctrl+Shift+K", not {quoted(shortcut)}', ("keys", action)
                )

    def store(self, before: "Settings") -> None:
        """Store only what differs from `before`, so that what another open editor has stored stays."""
        found, old = read_settings(), before.fields()
        stored = found.settings or before
        changes = {key: value for key, value in self.fields().items() if value != old.get(key)}
        if "recent" in changes:
            changes["recent"] = _latest([*self.recent[:1], *stored.recent, *self.recent])
        with suppress(InputError, OSError):
            _file().parent.mkdir(parents=True, exist_ok=True)
            text = format_json(to_json(stored.changed(**changes)))
            write_atomically(_file(), text.encode("utf-8", "replace"), keep_backup=bool(found.faults))


class Preferences:
    """This owns the settings, and the folder where file dialogs start."""

    def __init__(self, folder: Path) -> None:
        self.at_start = read_settings()
        self.settings, self.folder = self.at_start.settings or Settings.parse({}), folder

    def change(self, **fields: Any) -> None:
        settings = self.settings.changed(**fields)
        settings.store(before=self.settings)
        self.settings = settings

    def is_on(self, name: str) -> bool:
        return getattr(self.settings, name)

    def toggle(self, name: str) -> None:
        self.change(**{name: not self.is_on(name)})

    def add_recent(self, path: Path) -> None:
        self.change(recent=_latest([str(path), *self.settings.recent]))

    def known_projects(self) -> list[Path]:
        return [Path(name) for name in (*self.settings.listed, *self.settings.recent)]

    def set_folder(self, folder: Path) -> None:
        self.folder = folder


class StoredSettings(NamedTuple):
    settings: Settings | None  # This is None if nothing could be read.
    faults: list[str]  # There is one for each value that is left out.

    def complaint(self) -> str | None:
        if not self.faults:
            return None
        start = (
            "Your other preferences are kept, but these are left out of" if self.settings else "Nothing is read from"
        )
        more = [f"and {len(self.faults) - MOST_FAULTS:,} more"] * (len(self.faults) > MOST_FAULTS)
        end = f"When a preference is next stored, the file as it is now stays as {_file().name}.bak."
        return "\n".join([f"{start} {_file()}:", "", *self.faults[:MOST_FAULTS], *more, "", end])


def read_settings() -> StoredSettings:
    """Preferences are not worth a refusal to start, so each value that cannot be used is left out alone."""
    if not exists(_file()):
        return StoredSettings(None, [])
    try:
        data = _loose_json(read_text(_file()))
    except InputError as error:
        return StoredSettings(None, [str(error)])
    if not isinstance(data, dict):
        return StoredSettings(None, [f"expected an object, not {quoted(data)}"])
    faults: list[str] = []

    def is_usable(key: str, value: Any, *place: str | int) -> bool:
        try:
            Settings.parse(parse_json(json.dumps({key: value})))
        except InputError as error:
            faults.append(f"{path_text((key, *place))}: {error.message}".encode("utf-8", "replace").decode())
            return False
        return True

    usable = {}
    for key, value in data.items():
        if key in ("recent", "listed") and isinstance(value, list):
            usable[key] = [one for index, one in enumerate(value) if is_usable(key, [one], index)]
        elif key in ("keys", "panes") and isinstance(value, dict):
            usable[key] = {name: one for name, one in value.items() if is_usable(key, {name: one}, name)}
        elif is_usable(key, value):
            usable[key] = value
    return StoredSettings(Settings.parse(usable), faults)


def _loose_json(text: str) -> Any:
    """`parse_json` would refuse the whole file for one NaN or one repeated key, so it only words a syntax error."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return parse_json(text)


def _latest(files: list[str]) -> list[str]:
    return list(dict.fromkeys(files))[:MOST_RECENT]


def _file() -> Path:
    return state_folder() / "settings.json"
