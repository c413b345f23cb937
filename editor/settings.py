"""The user's own preferences, which belong to no project."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

from pydantic import ConfigDict, Field

from ..model.declare.errors import InputError
from ..model.declare.files import read_text, write_atomically
from ..model.declare.folders import state_folder
from ..model.declare.hints import Choice, Flag, Named, Number, Several, Text
from ..model.declare.json_text import format_json, parse_json
from ..model.declare.spec import Spec
from ..model.declare.tree import to_json

MOST_RECENT = 10
SCALES = {scale: f"{scale:.0%}" for scale in (1.0, 1.25, 1.5, 1.75, 2.0)}


class Settings(Spec):
    model_config = ConfigDict(extra="allow")  # a later version's keys are kept

    recent: Annotated[tuple[str, ...], Several("Recent files", each=Text("File"))] = ()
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

    @classmethod
    def load(cls) -> "Settings":
        """Preferences are not worth a refusal to start."""
        with suppress(InputError):
            return cls.parse(parse_json(read_text(_file())))
        return cls.parse({})

    def store(self, before: "Settings") -> None:
        """Only what differs from `before`, so that what another open editor has stored stays."""
        stored, old = Settings.load(), before.fields()
        changes = {key: value for key, value in self.fields().items() if value != old.get(key)}
        if "recent" in changes:
            changes["recent"] = _latest([*self.recent[:1], *stored.recent, *self.recent])
        with suppress(InputError, OSError):
            _file().parent.mkdir(parents=True, exist_ok=True)
            write_atomically(_file(), format_json(to_json(stored.changed(**changes))).encode("utf-8", "replace"))

    def having_used(self, path: Path) -> "Settings":
        return self.changed(recent=_latest([str(path), *self.recent]))


def _latest(files: list[str]) -> list[str]:
    return list(dict.fromkeys(files))[:MOST_RECENT]


def _file() -> Path:
    return state_folder() / "settings.json"
