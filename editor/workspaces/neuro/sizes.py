"""How often each number of hidden cells fits every example, over many seeds."""

import time
from collections.abc import Iterator
from functools import partial

import dearpygui.dearpygui as dpg

from ....model.declare.errors import InputError, check_limit
from ....model.declare.hints import Number
from ....model.declare.words import counted, parse_number, parse_numbers
from ....model.neuro import edits
from ....model.neuro.controller import NetworkController
from ....model.neuro.training import fitting_seeds
from ....model.picture.colours import DIM, rgb
from ....model.world.units import XY
from ....widgets.bars import Bar, BarRow, bar_table, table_height
from ....widgets.controls import field, note, row, sketch, text, toggle
from ....widgets.view import Child, element
from ...state.worker import Worker

Shares = dict[int, float]
Trials = Iterator[tuple[float, Shares]]
_COUNT = Number("", whole=True, least=0, most=1000, fixed=True)


def _trials(variants: dict[int, NetworkController], seeds: int) -> Trials:
    shares: Shares = {}
    for place, (size, controller) in enumerate(variants.items()):
        for done, fitted in fitting_seeds(controller, seeds):
            shares = shares | {size: float(fitted.mean())} if done == 1 else shares
            yield (place + done) / len(variants), shares


def _advance(trials: Trials) -> tuple[Trials, float, Shares]:
    deadline, done, shares = time.perf_counter() + 0.2, 0.0, {}
    while done < 1 and time.perf_counter() < deadline:
        done, shares = next(trials)
    return trials, done, shares


class SizesPanel:
    def __init__(self) -> None:
        self.shares: Shares = {}
        self._worker = Worker("sizes", _advance)
        self._sizes, self._seeds = [0, 1, 2, 3, 4, 6], 100
        self._trials: Trials | None = None
        self._done, self._title = 0.0, ""

    @property
    def running(self) -> bool:
        return self._trials is not None

    def _toggle(self, controller: NetworkController) -> None:
        if self.running:
            self._trials = None
            return
        if not (controller.examples and self._sizes and self._seeds):
            raise InputError("it needs examples, a size and a seed")
        variants = {size: edits.reshaped(controller, "hidden", [size] if size else []) for size in self._sizes}
        check_limit(self._seeds * len(controller.examples) * max(*self._sizes, *controller.sizes), 50_000_000, "values")
        seeds, rows = counted(self._seeds, "seed"), counted(len(controller.examples), "row")
        self._title = f"Share of {seeds} that fit all {rows} ({controller.recipe})"
        self._trials, self._done, self.shares = _trials(variants, self._seeds), 0.0, {}
        self._worker.submit(self._trials)

    def collect(self) -> bool:
        outcome = self._worker.take()
        if outcome is None or outcome[0] is not self._trials:
            return False
        trials, self._done, self.shares = outcome
        if self._done < 1:
            self._worker.submit(trials)
        else:
            self._trials = None
        return True

    def element(self, controller: NetworkController, size: XY) -> Child:
        def set_sizes(typed: str) -> None:
            self._sizes = sorted({_COUNT.check(one) for one in parse_numbers(typed)})

        def set_seeds(typed: str) -> None:
            self._seeds = _COUNT.check(parse_number(typed))

        titles = {cells: counted(cells, "hidden cell") if cells else "no hidden layer" for cells in self.shares}
        rows = [
            BarRow(titles[cells], [Bar(share, rgb(0x2C6E5C), f"{share:.0%}")]) for cells, share in self.shares.items()
        ]
        go = "Cancel" if self.running else "Compare"
        settings = row(
            text("Hidden cells", DIM),
            field(", ".join(map(str, self._sizes)), set_sizes, width=150, name="sizes/cells"),
            text("Seeds", DIM),
            field(str(self._seeds), set_seeds, width=56, name="sizes/seeds"),
            toggle(go, True, partial(self._toggle, controller), width=80, name="sizes/run"),
            element(dpg.add_progress_bar, value=self._done, overlay=f"{self._done:.0%}", width=220, show=self.running),
        )
        if not rows:
            advice = "Each size is trained from many random starts, with this controller's examples and recipe."
            return settings, note(advice, size[0])
        bars = bar_table([(self._title, DIM)], rows, min(size[0], 620), 110, full=1)
        return settings, sketch(size[0], table_height(rows), bars)
