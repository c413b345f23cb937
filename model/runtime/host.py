"""What a `Scene` is to the runtime, which knows nothing of projects or levels."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

from ..world.contract import World
from ..world.entities import Context, Entity


class Host(ABC):
    """A world that brings its own entities and contexts. The methods are private since `Scene` is public."""

    @abstractmethod
    def _world(self) -> World: ...

    @abstractmethod
    def _entities(self) -> Sequence[Entity]: ...

    @abstractmethod
    def _contexts(self) -> Mapping[str, Context]: ...

    @abstractmethod
    def _axes(self) -> int:
        """What its world's `axes` is, without baking it."""
