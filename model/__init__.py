"""The engine. The names in `__all__` are the public API; every submodule but `plugins` is internal."""

from .declare.errors import InputError
from .query.trace import PickedPoint, Result
from .runtime.game_entity import GameEntity
from .runtime.job import Job
from .runtime.runtime import Intent, Runtime
from .scene import Scene
from .world.plan import PlanWorld as World

__all__ = ["GameEntity", "InputError", "Intent", "Job", "PickedPoint", "Result", "Runtime", "Scene", "World"]
