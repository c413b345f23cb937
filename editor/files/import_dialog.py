"""A preview of another tool's level, with the choices that decide how it is read."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import CancelledError
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from ...model.declare.errors import InputError
from ...model.declare.words import amount, counted, figure, parse_number, sentence
from ...model.importers.levels import import_level, summary
from ...model.importers.parsed_level import ParsedLevel
from ...model.level.baker import Baker
from ...model.level.model_files import MODEL_SUFFIXES
from ...model.picture import colours, overlay
from ...model.picture.art import Art
from ...model.picture.backdrop import art_for, art_underlays
from ...model.picture.entities import entity_marks
from ...model.picture.label_placer import LabelPlacer
from ...model.picture.links import link_marks
from ...model.picture.marks import TEXT, Block, Mark, shortened
from ...model.picture.marks import text as drawn_text
from ...model.project.editor_state import ART_OPACITY, ImportChoices
from ...model.project.project import Project
from ...model.world.units import XY
from ...widgets import theme
from ...widgets.controls import button, checkbox, combo, field, note, pane, row, sketch, text
from ...widgets.dialogs import Dialog, answer_row, modal
from ...widgets.screen import SCREEN
from ...widgets.texture import Pixels, Texture
from ...widgets.view import Child, Element
from ..commands.tasks import Progress
from ..state.worker import Worker
from .model_choices import labelled, model_rows, node_rows
from .role_choices import RoleRows
from .scene_choices import scene_rows, unread_rows

PICTURE, SIDE = (620, 540), 420
WIDTH, INNER = PICTURE[0] + SIDE + theme.GAP, SIDE - 32

_ADVICE = {
    "walls": "Choose below what is a wall, or press No walls",
    "level": "Choose one",
}

Use = Callable[[ParsedLevel, ImportChoices], object]


@dataclass(frozen=True)
class Preview:
    choices: ImportChoices
    parsed: ParsedLevel
    pixels: Pixels
    marks: list[Mark]
    art_trouble: str


def _preview(job: tuple[Path, ImportChoices, Progress]) -> Preview:
    from ...model.picture.painter import paint  # numba takes a while to import.

    parsed = import_level(*job)
    level, (_, choices, report) = parsed.level, job
    report("Drawing…")
    camera = replace(SCREEN.camera(*PICTURE), y_up=level.y_axis == "up").framing(level.bounds)
    cast = entity_marks(Project.parse({"level": level, "entities": parsed.entities[:300]}), camera, most_names=10)
    art = Art() if level.models else art_for(str(job[0].resolve()), choices, level.bounds)
    under, world = art_underlays(art, choices, ART_OPACITY), parsed.world or Baker().world(level)
    pixels = _TEXTURE.pixels_of(paint(world, camera := camera.on(world), None, {"navgraph"}, under))
    marks = [*link_marks(world, camera, LabelPlacer(), named=False), *cast.marks, *overlay.scale_marks(camera)]
    return Preview(choices, parsed, pixels, marks, art.trouble)


_TEXTURE = Texture()


class ImportDialog(Dialog):
    def __init__(
        self,
        path: Path,
        choices: ImportChoices,
        uses: Mapping[str, Use],
        close: Callable[[], None],
        ask_navmesh: Callable[[Callable[[Path], object]], object],
        is_again: bool,
    ) -> None:
        self._may_scale = not is_again  # A level that is in the project keeps the scale that it has.
        self.path, self.uses, self._close = path, uses, close
        self._ask_navmesh = partial(ask_navmesh, lambda file: self._choose(navmesh=str(file.resolve())))
        self.look: Preview | None = None
        self._error = self._shown = ""
        self._worker, self._progress = Worker("import", _preview), Progress()
        self._roles = RoleRows(INNER, self._read, self._number)
        self._read(choices)

    def _choose(self, **fields: Any) -> None:
        self._read(self.choices.changed(**fields))

    def _read(self, choices: ImportChoices) -> None:
        self._progress.cancelled = True
        self.choices, self._progress = choices, Progress()
        self._progress("Reading…")
        self._worker.submit((self.path, choices, self._progress))

    def cancel(self) -> None:
        self._progress.cancelled = True
        self._close()

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def collect(self) -> bool:
        try:
            look = self._worker.take()
        except CancelledError:
            return False
        except InputError as error:
            self._error = str(error)
            return True
        if look is not None:
            self.look, self._error = look, ""
            _TEXTURE.put(look.pixels)
            if self._may_scale and look.parsed.tile_size and self.choices.scale is None:
                self._choose(scale=1 / look.parsed.tile_size)
        return look is not None or (self.busy and self._shown != self._progress.words)

    def _ready(self) -> Preview | None:
        look = self.look
        if look is None or look.choices is not self.choices:
            return None
        if (question := look.parsed.question) is None:
            return look
        # The designer sees what is on show, and may agree with it.
        if question.about == "walls" and look.parsed.walls:
            return replace(look, choices=look.choices.changed(walls=[one.name for one in look.parsed.walls]))
        return None

    def _use(self, use: Use) -> None:
        if (look := self._ready()) is not None:
            self.cancel()
            use(look.parsed, look.choices)

    def accept(self) -> None:
        self._use(next(iter(self.uses.values())))

    def _number(
        self, value: float, unit: str, change: Callable[[float], object], name: str, width: int = 80
    ) -> Element:
        def typed(words: str) -> None:
            try:
                change(parse_number(words, unit))
            except InputError as error:
                self._error = error.message

        return field(amount(value, unit, 7), typed, width=width, name=f"import/{name}")

    def _heights(self, parsed: ParsedLevel) -> Iterator[Child]:
        band = self.choices.heights
        bands: dict[tuple[float, float] | None, str] = {None: "all"}
        bands |= {one: f"{figure(one[0], 6)} to {amount(one[1], 'm', 6)}" for one in [*parsed.bands, band] if one}
        yield labelled(
            "Heights",
            combo(bands, band, lambda one: self._choose(heights=one), width=INNER - 70, name="import/heights"),
        )
        if band is None:
            return
        yield labelled(
            "",
            self._number(band[0], "m", lambda low: self._choose(heights=(low, band[1])), "low", (INNER - 76) // 2),
            self._number(band[1], "m", lambda high: self._choose(heights=(band[0], high)), "high", (INNER - 76) // 2),
        )

    def _side(self) -> Iterator[Child]:
        parsed = self.look and self.look.parsed
        question = parsed and parsed.question
        asked = f"{question.words.rstrip('.')}. {_ADVICE[question.about]}" if question else ""
        colour, trouble = colours.BAD if self._error else colours.WARNING, self._error or asked
        yield note(sentence(trouble).rstrip(".") + ".", INNER, colour, name="import/trouble", show=bool(trouble))
        taken = parsed and parsed.taken
        if is_model := self.path.suffix.lower() in MODEL_SUFFIXES:
            yield model_rows(self.choices, taken, INNER, self._read, self._ask_navmesh)
        if parsed or is_model:
            scale = self.choices.scale or (taken.scale if taken else 1.0)
            typed = self._number(scale, "m", lambda scale: self._choose(scale=scale), "scale", 104)
            unit = (
                "to a unit" if is_model else "to a pixel" if parsed and parsed.tile_size else "to a tile, pixel or unit"
            )
            by_tile = partial(self._choose, scale=1 / parsed.tile_size) if parsed and parsed.tile_size else None
            tip = "New queries and agents suit a level in metres"
            yield labelled(
                "Scale", typed, text(unit, colours.DIM), button("A tile is 1 m", by_tile, tip=tip) if by_tile else None
            )
        if parsed is None:
            none = ImportChoices.parse({})
            yield button("Forget the last choices", partial(self._read, none), show=self.choices != none)
            return
        if parsed.levels:
            levels: dict[str | None, str] = {None: "(choose one)" if asked and not self.choices.level else "(all)"}
            levels |= {name: name for name in parsed.levels}
            chooser = combo(
                levels, self.choices.level, lambda name: self._choose(level=name), width=INNER - 70, name="import/level"
            )
            yield labelled("Level", chooser)
        if parsed.entities or not self.choices.entities:
            keep = checkbox(
                "its points and objects",
                self.choices.entities,
                lambda on: self._choose(entities=on),
                name="import/entities",
            )
            yield labelled("Entities", keep)
        if parsed.bands or self.choices.heights:
            yield self._heights(parsed)
        yield scene_rows(self.choices, parsed, INNER, self._read)
        notes = [f"A {summary(parsed)}.", *parsed.notes[:12], self.look.art_trouble if self.look else ""]
        yield note("\n".join(filter(None, notes)), INNER, name="import/notes")
        unread, is_long = unread_rows(parsed.unread, INNER), len(parsed.unread) > 5
        words = f"{counted(len(parsed.unread), 'node')} could not be read; see the end of this list."
        yield note(words, INNER, colours.WARNING) if is_long else unread
        if parsed.candidates:
            yield self._roles.rows(self.choices, parsed.candidates)
        yield unread if is_long else None
        yield node_rows(self.choices, parsed.nodes, INNER, self._read)

    def element(self, window: XY) -> Element:
        self._shown = self._progress.words
        waiting = shortened(self._shown, 440) if self.busy else "" if self.look else "It cannot be imported."
        picture = sketch(
            *PICTURE,
            [Block((0, 0), PICTURE, colours.VOID)],
            self.look and _TEXTURE.drawn(),
            self.look and self.look.marks,
            [drawn_text((PICTURE[0] / 2, PICTURE[1] / 2), waiting, size=TEXT + 3, align=0.5)],
            name="import/preview",
        )
        uses = [(label, partial(self._use, use) if self._ready() else None) for label, use in self.uses.items()]
        body = row(picture, pane(self._side(), width=SIDE, height=PICTURE[1]))
        answers = [*uses, ("Cancel", self.cancel)]
        title = f"Import {shortened(self.path.name, 600)}"
        return modal(self, title, (WIDTH, PICTURE[1] + 80), window, body, answer_row(answers, WIDTH))
