"""The table of points: its cells, its sorting and its CSV."""

import csv
import io

import numpy as np
import pytest
from debugger.bench import PEN, distance, evaluate, project_of, trace_of
from support.sketches import entity, option

from navscope.model.debugger.table import PointTable

SPOTS = {"b": (2, 0), "Far": (-9, 0), "a": (-1, -1), "twin": (2.1, 0), "lost": (30, 0), 'é,"x"': (7, 7)}


@pytest.fixture(scope="module")
def table():
    walk = {"id": "walk", "type": "path_length", "context": "self", "filter": {"max": 8}}
    only = option(walk, distance(score={"range": [0, 4]}), projection={})
    entities = [entity(name, *xy, "spot") for name, xy in SPOTS.items()]
    return PointTable(evaluate(project_of(only, entities, level={"obstacles": [PEN]})).trace)


def read_back(table, points):
    return list(csv.reader(io.StringIO(table.to_csv(np.array(points, int)).decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize(
    ("title", "ascending", "descending"),
    [
        ("rank", [0, 2, 1, 3, 4, 5], [2, 0, 1, 3, 4, 5]),
        ("x", [1, 2, 0, 3, 5, 4], [4, 5, 0, 3, 2, 1]),
        ("walk", [0, 2, 1, 5, 3, 4], [5, 1, 0, 2, 3, 4]),
        ("rejected by", [3, 4, 1, 5, 0, 2], [1, 5, 4, 3, 0, 2]),
        ("from", [2, 0, 1, 4, 3, 5], [5, 3, 4, 1, 0, 2]),
    ],
)
def test_sorting_keeps_ties_in_order_and_empty_cells_last(table, title, ascending, descending):
    column = [one.title for one in table.columns].index(title)
    assert table.sorted_by(column).tolist() == ascending
    assert table.sorted_by(column, descending=True).tolist() == descending


def test_csv_reads_back_in_the_order_asked_for(table):
    assert read_back(table, [2, 0, 1, 3, 4, 5]) == [
        ["rank", "x", "y", "z", "total", "rejected by", "from", "walk", "far", "far score"],
        ["2", "-1", "-1", "0", "0.353553390593", "", "a", "2", "1.41421356237", "0.353553390593"],
        ["1", "2", "0", "0", "0.5", "", "b", "2", "2", "0.5"],
        ["", "-9", "0", "0", "", "walk", "Far", "9", "9", ""],
        ["", "2", "0", "0", "", "duplicate", "twin", "", "", ""],
        ["", "30", "0", "0", "", "projection", "lost", "", "", ""],
        ["", "7", "7", "0", "", "walk", 'é,"x"', "inf", "9.89949493661", ""],
    ]


def test_rows_for_reading_are_rounded(table):
    assert list(table.text_rows(np.array([2]))) == [("2", "-1", "-1", "0", "0.3536", "", "a", "2", "1.414", "0.3536")]


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@home", " =1"])
def test_a_name_that_looks_like_a_formula_stays_text(name):
    table = PointTable(trace_of(distance(name, filter={"max": 1}, score={}), entities=[entity(name, -3, 0, "spot")]))
    header, cells = read_back(table, [0])
    assert header[-2:] == [f"'{name}", f"'{name} score"]
    assert cells[1:7] == ["-3", "0", "0", "", f"'{name}", f"'{name}"]
    assert next(table.text_rows(np.array([0])))[5:7] == (name, name)


def test_an_option_without_points_gives_only_a_header():
    table = PointTable(trace_of(distance(score={})))
    assert len(read_back(table, table.sorted_by(5))) == 1
