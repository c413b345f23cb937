"""The two ways to train."""

from typing import NamedTuple


class Recipe(NamedTuple):
    words: str
    activation: str
    softmax: bool
    rate: float
    goal: float  # Training stops at this mean error, once every row is right.
    updates: int  # Training stops after this many updates in any case.
    whole_table: bool  # An update uses every row and Adam, or else one row and plain gradient descent.
    penalty: float  # This is the strength of the regularisation, which pulls the weights towards 0.
    glorot: bool  # Without Glorot's initialisation, weights and biases start uniform in ±0.5.


RECIPES = {
    "modern": Recipe("modern: Adam, softmax", "tanh", True, 0.05, 0.01, 500, True, 0.001, True),
    "book": Recipe("book: one row at a time", "sigmoid", False, 0.2, 0.002, 100_000, False, 0.0, False),
}
