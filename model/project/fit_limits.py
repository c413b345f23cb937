"""What Fit may do to a weight. This is kept beside the queries, so that it never reaches a game."""

from typing import Annotated

from ..declare.errors import InputError
from ..declare.hints import Flag, Name, Number, Text
from ..declare.spec import Spec


class FitLimit(Spec):
    """Locks or bounds the weight of the tests with this name, in every option of a query."""

    title = "Fit limit"

    query: Annotated[str, Name("Query", of="query")]
    test: Annotated[str, Text("Test")]
    locked: Annotated[bool, Flag("Locked", "Fit leaves the weight as it is.")] = False
    min: Annotated[float | None, Number("At least", "At 0 it cannot turn negative.", fixed=True, start=0)] = None
    max: Annotated[float | None, Number("At most", fixed=True, start=5)] = None

    def check(self) -> None:
        if self.min is not None and self.max is not None and self.max < self.min:
            raise InputError('must not be less than "min"', ("max",))
