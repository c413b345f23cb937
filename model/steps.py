"""Work that can be paused, so that a game can spread it over frames."""

from collections.abc import Callable, Generator, Hashable
from typing import Protocol, TypeVar

T = TypeVar("T")

# It yields wherever it may be paused, and returns its answer.
Steps = Generator[None, None, T]


class Pieces(Protocol):
    def __call__(self, job: Hashable, count: int, work: Callable[[slice], T]) -> Steps[list[T]]:
        """`work` on consecutive parts of `count` items. `job` names the kind of work, which decides their size."""
        ...


def in_one_piece(job: Hashable, count: int, work: Callable[[slice], T]) -> Steps[list[T]]:
    yield from ()
    return [work(slice(0, count))] if count else []


def finish(steps: Steps[T]) -> T:
    try:
        while True:
            next(steps)
    except StopIteration as end:
        return end.value
