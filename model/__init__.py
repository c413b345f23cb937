"""The engine. The names in `__all__` are the public API; every submodule is internal."""

from .declare.errors import InputError
from .query.trace import PickedPoint, Result
from .scene import Scene

__all__ = ["InputError", "PickedPoint", "Result", "Scene"]
