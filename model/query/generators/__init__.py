"""The first stage: where the points come from. Importing a module registers its generators."""

from . import patterns, rings, sources, terrain
from .base import GENERATORS, Generator

__all__ = ["GENERATORS", "Generator", "patterns", "rings", "sources", "terrain"]
