"""The config for a game: choosing what goes in, and previewing and writing it."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import dearpygui.dearpygui as dpg

from ...model import overwriting
from ...model.csharp.copying import Copy
from ...model.csharp.names import names_file, save_export
from ...model.debugger.shortfalls import shortfalls, unexported
from ...model.declare.errors import InputError
from ...model.declare.files import is_folder, is_on_another_computer
from ...model.declare.words import sentence
from ...model.picture.colours import BAD, GOOD, WARNING
from ...model.picture.marks import shortened
from ...model.project import storage
from ...model.project.node_paths import node_at
from ...model.project.project import Project
from ...model.rules.rules import SECTIONS, Config, Requirements
from ...model.rules.text import to_text
from ...model.world.units import XY
from ...widgets import theme
from ...widgets.controls import button, checkbox, note, pane, row, text
from ...widgets.dialogs import Dialog, answer_row, modal
from ...widgets.view import Child, Element, element
from ..state.session import Session
from . import game_world
from .csharp import ask_for_game
from .picking import output_of, pick_output, stem_of

WIDEST, SIDE = 1240, 240
MOST_LINES = 3000


def chosen_config(project: Project) -> Config:
    export = project.editor.export
    return storage.config_of(
        project,
        **{one: [name for name in getattr(project, one) if name not in export.left_out(one)] for one in SECTIONS},
    )


def export_on_save(session: Session) -> None:
    export = session.project.editor.export
    if export.on_save and export.file is not None:
        path = Path(export.file)
        if is_on_another_computer(export.file):
            raise InputError("this is on another computer; export by hand once", source=export.file)
        # The path may come from someone else's project, and must not be a way to overwrite other files.
        if path.suffix.lower() != ".json":
            raise InputError(
                "this is not a navscope config, so it is left alone; export by hand once", source=str(path)
            )
        if loss := output_of(session, overwriting.export).loss(path):
            raise InputError(
                f"the export would replace {loss}, so it is left alone; export by hand once", source=str(path)
            )
        _save(session, chosen_config(session.project), path)
        session.dialogs.say(f"Saved {session.document.name}, and exported {path}", GOOD)


def _save(session: Session, config: Config, path: Path) -> None:
    """Nobody is asked about the file of names, so it replaces only an earlier one."""
    with_names, file = session.project.editor.export.csharp_names, names_file(path)
    if with_names and (loss := output_of(session, overwriting.csharp_names).loss(file)):
        raise InputError(f"the C# constants would replace {loss}; move it, or export by another name", source=str(file))
    save_export(config, path, with_names)


class ExportDialog(Dialog):
    def __init__(self, session: Session) -> None:
        self.session = session
        self._copied, self._costs = False, game_world.CostTable(session)
        self._runtime: Copy | None = None
        self._prepare()

    def _prepare(self) -> None:
        self._config: Config | InputError
        try:
            self._config = chosen_config(self.session.project)
            self._text = to_text(self._config)
        except InputError as error:
            self._config, self._text = error, ""
        lines = self._text.splitlines()
        more = [f"… and {len(lines) - MOST_LINES:,} more lines"] * (len(lines) > MOST_LINES)
        self._preview, self._copied = "\n".join(lines[:MOST_LINES] + more), False
        self._costs.count(self._config.queries if isinstance(self._config, Config) else ())

    @property
    def busy(self) -> bool:
        return self._costs.busy

    def collect(self) -> bool:
        return self._costs.collect()

    def _set(self, key: str, value: object) -> None:
        self.session.change("Change export", ("editor", "export", key), value)
        self._prepare()

    def _include(self, section: str, name: str, included: bool) -> None:
        others = [one for one in self.session.project.editor.export.left_out(section) if one != name]
        self._set(f"without_{section}", others if included else [*others, name])

    def _copy(self) -> None:
        dpg.set_clipboard_text(self._text)
        self._copied = True

    def _copy_runtime(self) -> None:
        def back(copy: Copy | None) -> None:
            self._runtime = copy or self._runtime
            self.session.dialogs.open(self)

        ask_for_game(self.session, back)

    def _csharp_row(self, width: float) -> Element:
        tip = "Writes a class beside the export, so that a name which has changed is a compiler's error."
        wanted, change = self.session.project.editor.export.csharp_names, partial(self._set, "csharp_names")
        copy = self._runtime
        report = copy and shortened(f"Copied to {copy.engine.folder}. {copy.engine.next_step}", width - 500)
        return row(
            text("Unity and Godot", font=theme.bold()),
            button("Copy the C# runtime into a game…", self._copy_runtime, name="export/runtime"),
            checkbox("Also write C# constants", wanted, change, name="export/names", tip=tip),
            text(report, GOOD, tip=str(copy.folder), name="export/runtime report") if copy and report else None,
        )

    def accept(self) -> None:
        session, config, export = self.session, self._config, self.session.project.editor.export
        if isinstance(config, InputError):
            return

        def write(path: Path) -> None:
            _save(session, config, path)
            if export.on_save:
                session.change("Change export", ("editor", "export", "file"), str(path))

        if export.file is not None and not is_on_another_computer(export.file) and is_folder(Path(export.file).parent):
            session.preferences.set_folder(Path(export.file).parent)
        name = Path(export.file or "").name
        name = name if name.lower().endswith(".json") else f"{stem_of(session)}.config.json"
        pick_output(session, "Export for the game", name, overwriting.export, write)

    def _show_fault(self, fault: InputError) -> None:
        self.session.dialogs.close()
        self.session.reveal(node_at(fault.path))

    def cancel(self) -> None:
        self.session.dialogs.close()

    def _choices(self) -> Iterator[Child]:
        project, config = self.session.project, self._config
        for section in (one for one in SECTIONS if getattr(project, one)):
            yield text(section.title(), font=theme.bold())
            for name in getattr(project, section):
                wanted = name not in project.editor.export.left_out(section)
                needed = not wanted and isinstance(config, Config) and name in getattr(config, section)
                label = shortened(name, SIDE - 130) + "  (needed)" * needed
                yield checkbox(label, wanted, partial(self._include, section, name), name=f"export/{name}")
        for path, words in unexported(project):
            yield note(f"{project.entities[int(path[1])].id}: {words}.", SIDE - 30, WARNING)
        if isinstance(config, Config) and config.requires is not None:
            yield text("The game must supply", font=theme.bold())
            needs = [
                f"{slot.hint.label}: {', '.join(names)}"
                for key, slot in Requirements.slots().items()
                if slot.hint and key != "world" and (names := config.requires.fields()[key])
            ]
            yield note("\n".join(needs) or "Only self and target.", SIDE - 30, name="export/needs")

    def _game(self, width: float) -> Iterator[Child]:
        project = self.session.project
        rules = self._config if isinstance(self._config, Config) else project
        yield text("The game's world", font=theme.bold())
        yield game_world.supplies_rows(self.session, rules, width)
        if any(one.is_refused for one in shortfalls(rules, project.editor.game_supplies)):
            words = "This game would refuse the whole file. Add the method, or leave out what asks for it."
            yield note(words, width, WARNING, name="export/refused")
        yield self._costs.rows(width)

    def element(self, window: XY) -> Element:
        width, middle = int(min(window[0] - 60, WIDEST)), game_world.WIDTH + 30
        config, export = self._config, self.session.project.editor.export
        inner = max(width - SIDE - middle - 2 * theme.GAP, 160)
        height = int(min(window[1] - 232, 700))
        if isinstance(config, InputError):
            where = f"In {config.path[1]}: " if len(config.path) > 1 else ""
            body = pane(
                text("Finish it, or leave it out", BAD, font=theme.bold()),
                text(sentence(f"{where}{config.message}."), wrap=inner - 30, name="dialog/text"),
                button("Show me", lambda: self._show_fault(config)),
                width=inner,
                height=height,
            )
        else:
            look = {"multiline": True, "readonly": True, "font": theme.small(), "name": "export/preview"}
            body = element(dpg.add_input_text, value=self._preview, width=inner, height=height, **look)
        ready = isinstance(config, Config)
        answers = [
            ("Export…", self.accept if ready else None),
            ("Copied" if self._copied else "Copy", self._copy if ready else None),
            ("Close", self.session.dialogs.close),
        ]
        target = shortened(Path(export.file).name if export.file else "the file that you export to", 260)
        words = f"On every save, export again to {target}"
        again = checkbox(words, export.on_save, partial(self._set, "on_save"), name="export/on save")
        choices = pane(self._choices(), width=SIDE, height=height)
        game = pane(self._game(game_world.WIDTH), width=middle, height=height)
        footer = row(again, answer_row(answers, 400), xoffset=width - 400)
        rows = row(choices, game, body), self._csharp_row(width), footer
        return modal(self, "Export for the game", (width, height + 112), window, *rows)


def open_export(session: Session) -> None:
    session.dialogs.open(ExportDialog(session))
