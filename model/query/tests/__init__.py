"""What can be measured about a point. Importing a module registers its tests."""

from . import direction, identity, memory, sight, space, walking
from .base import TESTS, PointTest

__all__ = ["TESTS", "PointTest", "direction", "identity", "memory", "sight", "space", "walking"]
