"""The two ways to train."""

from typing import NamedTuple


class Recipe(NamedTuple):
    words: str
    activation: str
    softmax: bool
    rate: float
    goal: float  # the mean error at which it stops, once every row is right
    updates: int  # the most
    whole_table: bool  # each update looks at every row and uses Adam; otherwise at one row, with plain descent
    decay: float  # L2 on the weights
    glorot: bool  # otherwise weights and biases start uniform in ±0.5


RECIPES = {
    "modern": Recipe("modern: Adam, softmax", "tanh", True, 0.05, 0.01, 500, True, 0.001, True),
    "book": Recipe("book: one row at a time", "sigmoid", False, 0.2, 0.002, 100_000, False, 0.0, False),
}
