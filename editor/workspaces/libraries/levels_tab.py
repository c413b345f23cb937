"""Every level that shares a library, as a small heatmap with its expectations."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from ....model.declare.errors import InputError
from ....model.declare.words import counted, first_few, sentence
from ....model.picture.colours import ACCENT, BAD, DIM, GOOD, INK, VOID, WARNING, faded
from ....model.picture.glances import Glance
from ....model.picture.marks import SMALL, Block, Mark, line, shortened, text_width
from ....model.picture.marks import text as drawn_text
from ....model.project.users import titles_of, users_of
from ....model.world.units import XY
from ....widgets import theme
from ....widgets.controls import button, note, pane, row, sketch, text, toggle
from ....widgets.inputs import LEFT, Pointer
from ....widgets.texture import Texture
from ....widgets.view import Child, Element
from ...files.libraries import open_level
from ...files.picking import pick
from ...state.session import Session
from ...state.worker import ByIdentity
from .level_checks import LevelChecks

CAPTION, MOST_TILES, MOST_NAMED = 46, 100, 5
_COLOURS = {"passed": GOOD, "failed": BAD, "open": WARNING}
_ALONE = (
    "No other level uses these libraries yet. Include one in another project, with + beside Libraries, and that level"
    " is checked here as you edit. Projects are looked for near the library, and among your recent files."
)


class LevelsTab:
    def __init__(self, session: Session, checks: LevelChecks) -> None:
        self.session, self._checks = session, checks
        self._only_failing = False
        self._textures: list[tuple[Texture, Glance | None]] = []  # Dear PyGui never frees one, so they are reused.
        self._tiles: dict[int, tuple[object, Element]] = {}

    def failing(self) -> list[Path]:
        return [path for path in self._checks.levels if (one := self._checks.glance_at(path)) and one.is_alarming]

    def element(self, size: XY) -> Child:
        paths, failing = list(self._checks.levels), self.failing()
        titles = dict(zip(paths, (one.removesuffix(".json") for one in titles_of(paths)), strict=True))
        shown = (failing if self._only_failing else paths)[:MOST_TILES]
        tiles = [self._tile(place, path, titles[path]) for place, path in enumerate(shown)]
        per_row = max(int((size[0] - 14) // (self._checks.picture[0] + theme.GAP)), 1)
        rows = [row(tiles[first : first + per_row]) for first in range(0, len(tiles), per_row)]
        advice = note(_ALONE, size[0] - 20) if paths in ([], [self._checks.here]) else None
        more = len(failing if self._only_failing else paths) - len(shown)
        advice = (
            note(f"{more:,} more are checked, and show under Only failing if they fail.", size[0]) if more else advice
        )
        header = row(
            toggle("Only failing", self._only_failing, self._filter, tip="Hide the levels that pass"),
            button("Add a level…", self._add, tip="List a project that lies elsewhere"),
            self._summary([titles[one] for one in failing], size[0] - 200),
        )
        return header, pane(rows, advice, theme=theme.variant(WindowPadding=(2, 2)))

    def _summary(self, failing: list[str], width: float) -> Element:
        levels = self._checks.levels
        behind = sum(not self._checks.is_current(one) for one in levels)
        words = f"Failing: {first_few(failing)}." if failing else f"{counted(len(levels), 'level')}, none failing."
        words = f"Checking {behind} of {len(levels)}…  {words * bool(failing)}" if behind else words * bool(levels)
        return text(shortened(words, width), BAD if failing else DIM if behind else GOOD, name="levels/summary")

    def _filter(self) -> None:
        self._only_failing = not self._only_failing

    def _add(self) -> None:
        session = self.session

        def add(path: Path) -> None:
            if path.resolve() not in users_of([one.file for one in session.project.libraries], also=[path]):
                raise InputError("this is no project that includes one of these libraries", source=str(path))
            session.preferences.change(listed=list(dict.fromkeys([*session.preferences.settings.listed, str(path)])))

        pick(session, "Add a level", [".json"], add)

    def _tile(self, place: int, path: Path, title: str) -> Element:
        """Few tiles change from one frame to the next, so the others are kept."""
        found, is_here, is_current = (
            self._checks.glance_at(path),
            path == self._checks.here,
            self._checks.is_current(path),
        )
        width, height = size = self._checks.picture
        key = (path, title, ByIdentity(found), is_here, is_current, size)
        if place not in self._tiles or self._tiles[place][0] != key:
            colour = BAD if found and found.is_alarming else ACCENT if is_here else theme.BORDER
            frame = line([(1, 1), (width - 1, 1), (width - 1, height), (1, height)], colour, 2, closed=True)
            tile = sketch(
                width,
                height + CAPTION,
                [Block((0, 0), size, VOID)],
                self._picture(place, found),
                [frame, *_caption(title, found, is_here, is_current, size)],
                pointer=partial(self._pointed, path),
                tip=_tip(path, found, is_here),
                name=f"level/{title}",
            )
            self._tiles[place] = key, tile
        return self._tiles[place][1]

    def _picture(self, place: int, found: Glance | None) -> Element | None:
        self._textures += [(Texture(), None) for _ in range(place + 1 - len(self._textures))]
        texture, held = self._textures[place]
        if found is None or found.image is None:
            return None
        if held is not found:
            texture.put(texture.pixels_of(found.image))
            self._textures[place] = texture, found
        return texture.stretched((0, 0, found.image.shape[1], found.image.shape[0]), (0, 0, *self._checks.picture))

    def _pointed(self, path: Path, event: Pointer) -> None:
        if event.kind == "release" and event.button == LEFT and not event.dragged and path != self._checks.here:
            open_level(self.session, path)


def _caption(title: str, found: Glance | None, is_here: bool, is_current: bool, size: XY) -> Iterator[Mark]:
    (width, top), outcomes = size, found.outcomes if found else []
    tally = f"{sum(one.status == 'passed' for one in outcomes)} of {len(outcomes)}" if outcomes else ""
    room = width - text_width(tally) - 8
    yield drawn_text((1, top + 18), shortened("▶ " * is_here + title, room, SMALL), ACCENT if is_here else INK)
    yield drawn_text((width - 1, top + 18), tally, BAD if found and found.is_alarming else DIM, align=1)
    pitch = width / max(len(outcomes), 1)
    for place, one in enumerate(outcomes):
        colour, tall = _COLOURS[one.status], 0 if one.status == "passed" else 2  # A failure differs in shape too.
        right = (place + 1) * pitch - (pitch > 4)
        yield Block(
            (place * pitch, top + 5 - tall), (right, top + 8 + tall), colour if is_current else faded(colour, 110)
        )
    failed = next((one.name for one in outcomes if one.status == "failed"), "")
    words = "checking…" if found is None else found.problem or failed or "no expectations" * (not outcomes)
    yield drawn_text((1, top + 35), shortened(words, width - 2, SMALL), BAD if found and found.is_alarming else DIM)


def _tip(path: Path, found: Glance | None, is_here: bool) -> str:
    unmet = [f"{one.name}: {one.reason}" for one in (found.outcomes if found else ()) if one.status != "passed"]
    more = [f"And {len(unmet) - MOST_NAMED} more."] * (len(unmet) > MOST_NAMED)
    problem = [sentence(found.problem)] if found and found.problem else []
    return "\n".join(
        [path.name, *problem, *unmet[:MOST_NAMED], *more, "This level is open." if is_here else "Click to open it."]
    )
