"""A building's chokepoints: narrow gaps with no short way round."""

import math

import numpy as np

from ...arrays import Floats, Ints, components, cosines, lengths
from ...world.thinning import thinned
from ..navigation.chokepoints import LEAST_DETOUR
from .building import Building
from .survey import Footing, Survey

# The two sides of a gap lie in directions from its middle that are at least this far from agreeing.
_OPPOSITE = math.cos(math.radians(140))


def narrows_of(building: Building) -> Floats:
    """Rows of (ax, ay, bx, by, z), each a segment across the walkable part of a gap, the narrowest first."""
    survey, agent = building.survey, building.agent
    walkable, marks = survey.footing == Footing.WALKABLE, survey.nearest_edges
    first, second = _neighbours(survey)
    here, there, middles = marks[first], marks[second], (survey.xy[first] + survey.xy[second]) / 2
    widths = lengths(there - here)
    is_gap = (cosines(here - middles, there - middles) < _OPPOSITE) & (walkable[first] | walkable[second])
    is_gap &= (widths <= agent.chokepoint_width) & (widths > 2 * agent.agent_radius)
    gaps = np.flatnonzero(is_gap & _is_no_crate(survey, first) & _is_no_crate(survey, second))
    gaps = gaps[np.argsort(widths[gaps].round(6), kind="stable")]
    centres = np.column_stack([(here[gaps] + there[gaps]) / 2, survey.z[first[gaps]]])
    # Height counts for more than distance, so that a doorway does not stand for the one above it.
    kept = thinned(centres * (1, 1, 4), math.sqrt(2) * widths[gaps], len(gaps)) if len(gaps) else gaps
    gaps, inward = gaps[kept], (there - here)[gaps[kept]] * (agent.agent_radius / widths[gaps[kept], None])
    return np.column_stack([here[gaps] + inward, there[gaps] - inward, centres[kept, 2]])


def _neighbours(survey: Survey) -> tuple[Ints, Ints]:
    """The pairs of samples side by side that both have a nearest edge."""
    beside, has_edge = survey.beside[:, ::2], np.isfinite(survey.nearest_edges[:, 0])
    first, axis = np.nonzero((beside >= 0) & has_edge[:, None] & has_edge[beside])
    return first, beside[first, axis].astype(np.int64)


def _is_no_crate(survey: Survey, samples: Ints) -> np.ndarray:
    """Whether the edge that is nearest to each sample goes on for long. Neighbours with nearby marks share an edge."""
    marks, cell = survey.nearest_edges, survey.lattice.cell
    first, second = _neighbours(survey)
    shared = lengths(marks[first] - marks[second]) <= max(2 * cell, survey.agent.agent_radius)
    edges = components(len(marks), first[shared], second[shared])
    sizes = np.bincount(edges[survey.edges], minlength=len(marks)) * cell
    return sizes[edges[samples]] >= LEAST_DETOUR * survey.agent.chokepoint_width
