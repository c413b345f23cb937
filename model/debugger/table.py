"""Every point of an option as a table, for the editor, the console and CSV."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..declare.csv_text import csv_bytes, plain_cell
from ..declare.words import figure
from ..query.trace import NOT_PROJECTED, Trace


@dataclass(frozen=True)
class Column:
    title: str
    numbers: Floats  # NaN is an empty cell.
    words: Sequence[str] | None = None  # If there are words, the numbers are places among them.
    digits: int = 4


class PointTable:
    def __init__(self, trace: Trace) -> None:
        ranked, points = trace.ranked, trace.points
        ranks = np.full(len(points), np.nan)
        ranks[ranked.ranking] = np.arange(1, len(ranked.ranking) + 1)
        x, y, z = np.where((ranked.fates == NOT_PROJECTED)[:, None], trace.generated, points.positions).T
        fates = [name or "" for name in ranked.fate_names()]
        self.columns = [
            Column("rank", ranks, digits=9),
            Column("x", x, digits=7),
            Column("y", y, digits=7),
            Column("z", z),
            Column("total", ranked.totals),
            Column("rejected by", (ranked.fates % len(fates)).astype(np.float64), fates),
        ]
        if points.subjects:
            names = ["", *(subject.id for subject in points.subjects)]
            self.columns.append(Column("from", points.owners + 1.0, names))
        for measured in ranked.tests:
            self.columns.append(Column(measured.test.id, measured.values))
            if measured.scores is not None:
                self.columns.append(Column(f"{measured.test.id} score", measured.scores))

    def sorted_by(self, column: int, descending: bool = False) -> Ints:
        """The points in the order of a column, with empty cells last."""
        keys, words = self.columns[column].numbers, self.columns[column].words
        if words is not None:
            alphabetical = np.argsort(np.argsort(np.array([word.casefold() for word in words])))
            keys = np.where([bool(word) for word in words], alphabetical, np.nan)[keys.astype(np.int64)]
        return np.argsort(-keys if descending else keys, kind="stable")

    def text_rows(self, points: Ints) -> Iterator[tuple[str, ...]]:
        return self._rows(points, figure, str)

    def to_csv(self, points: Ints) -> bytes:
        rows = self._rows(points, lambda number, _: f"{number + 0.0:.12g}", plain_cell)
        return csv_bytes((plain_cell(column.title) for column in self.columns), rows)

    def _rows(
        self, points: Ints, number_text: Callable[[float, int], str], word_text: Callable[[str], str]
    ) -> Iterator[tuple[str, ...]]:
        def cells(column: Column) -> Iterable[str]:
            numbers = column.numbers[points].tolist()
            if column.words is not None:
                return [word_text(column.words[int(number)]) for number in numbers]
            return [number_text(number, column.digits) if number == number else "" for number in numbers]

        return zip(*map(cells, self.columns), strict=True)
