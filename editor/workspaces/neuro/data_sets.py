"""The dialog that makes a network with made-up examples."""

from collections.abc import Iterator
from functools import partial

from ....model.declare.hints import Number
from ....model.neuro.data_sets import DATA_SETS, drawn_rows, generated
from ....model.neuro.edits import with_held_out
from ....model.picture.colours import ACCENT, DIM, shade
from ....model.picture.marks import Block, Dot, Mark
from ....model.project import edits
from ....model.world.units import XY
from ....widgets import theme
from ....widgets.controls import column, row, sketch, text, toggle
from ....widgets.dialogs import Dialog, answer_row, modal
from ....widgets.inputs import Pointer
from ....widgets.rows import Rows
from ....widgets.view import Child, Element
from ...state.session import Session

SIDE, MOST_DOTS = 128, 300
WIDTH = len(DATA_SETS) * (SIDE + theme.GAP) - theme.GAP
_NUMBERS = {
    "rows": Number("Rows", least=10, most=5000, slider=(20, 1000), whole=True, fixed=True),
    "noise": Number(
        "Noise",
        "It blurs the borders, as a player's mistakes would.",
        unit="%",
        least=0,
        most=50,
        slider=(0, 50),
        whole=True,
        fixed=True,
    ),
    "held": Number(
        "Held out",
        "These rows only test the network.",
        unit="%",
        least=0,
        most=90,
        slider=(0, 90),
        whole=True,
        fixed=True,
    ),
    "seed": Number("Seed", "Another seed draws other rows.", whole=True, fixed=True),
}


class DataSetDialog(Dialog):
    def __init__(self, session: Session) -> None:
        self.session, self.chosen = session, "blast"
        self._numbers = {"rows": 300, "noise": 0, "held": 30, "seed": 0}

    @property
    def _drawing(self) -> tuple[int, float, int]:
        return self._numbers["rows"], self._numbers["noise"] / 100, self._numbers["seed"]

    def cancel(self) -> None:
        self.session.dialogs.close()

    def accept(self) -> None:
        session = self.session
        made = with_held_out(generated(DATA_SETS[self.chosen], *self._drawing), self._numbers["held"] / 100)
        session.dialogs.close()
        session.apply("New controller", edits.add_named(session.project, "controllers", self.chosen, made))
        session.view.show_tab("Network")

    def _set(self, key: str, value: float) -> None:
        self._numbers[key] = _NUMBERS[key].check(value)

    def _dots(self, name: str) -> Iterator[Mark]:
        yield Block((0, 0), (SIDE, SIDE), ACCENT if name == self.chosen else theme.FIELD, 4)
        yield Block((2, 2), (SIDE - 2, SIDE - 2), theme.FIELD, 3)
        places, answers = (one[:MOST_DOTS].tolist() for one in drawn_rows(DATA_SETS[name], *self._drawing))
        for (x, y), answer in zip(places, answers, strict=True):
            yield Dot((SIDE / 2 + x * (SIDE / 2 - 7), SIDE / 2 - y * (SIDE / 2 - 7)), 2.4, shade(answer))

    def _card(self, name: str) -> Child:
        choose = partial(setattr, self, "chosen", name)

        def pointed(event: Pointer) -> None:
            if event.kind == "press":
                choose()

        picture = sketch(SIDE, SIDE, list(self._dots(name)), pointer=pointed)
        return column(picture, toggle(DATA_SETS[name].title, name == self.chosen, choose, width=SIDE))

    def element(self, window: XY) -> Element:
        form = Rows(420)
        numbers = [
            form.labelled(
                hint, form.number(hint, self._numbers[key], partial(self._set, key), form.room, f"data/{key}")
            )
            for key, hint in _NUMBERS.items()
        ]
        return modal(
            self,
            "New network from a data set",
            (WIDTH, 390),
            window,
            row(map(self._card, DATA_SETS)),
            text(DATA_SETS[self.chosen].about, DIM, wrap=WIDTH),
            numbers,
            answer_row([("Create", self.accept), ("Cancel", self.cancel)], WIDTH),
        )
