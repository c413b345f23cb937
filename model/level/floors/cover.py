"""Cover spots along a building's walls and obstacles."""

import numpy as np

from ...arrays import Floats, lengths
from ...world.contract import Cover, CoverRequest, Landmark
from ..cover import spots_along
from .building import Building
from .survey import Footing

_SLACK = 1e-3


def cover_in(building: Building, wanted: CoverRequest) -> Cover:
    """All of the level's spots, whatever the radius. A model has no tags, so with a tag only obstacles count."""
    spots, normals = _along_walls(building, wanted) if wanted.tag is None else (np.empty((0, 3)), np.empty((0, 2)))
    owners, landmarks = np.full(len(spots), -1), ()
    if standing := [one for one in building.obstacles if one.obstacle.gives_cover(wanted)]:
        on_side, outward, places = spots_along([one.outline.polygons[0] for one in standing], wanted.spacing)
        beside = np.column_stack([on_side + wanted.gap * outward, np.array([one.base for one in standing])[places]])
        spots, normals = np.concatenate([spots, beside]), np.concatenate([normals, outward])
        owners = np.concatenate([owners, places])
        landmarks = tuple(Landmark(one.obstacle.id, one.obstacle.tags) for one in standing)
    floors = building.ground(spots + np.array([0, 0, wanted.gap]))
    is_level = np.abs(floors - spots[:, 2]) <= building.agent.max_step + wanted.gap
    spots[:, 2] = floors
    kept = is_level & (building.clearance(spots, wanted.gap) > 0)
    return Cover(spots[kept], normals[kept], owners[kept], landmarks)


def _along_walls(building: Building, wanted: CoverRequest) -> tuple[Floats, Floats]:
    """In each square of the spacing, one spot for each way that the walls there face."""
    survey = building.survey
    edges = np.flatnonzero((survey.edge_walls >= 0) & (survey.footing[survey.edges] != Footing.NO_FLOOR))
    edges = edges[survey.in_use[survey.edges[edges]]]
    samples, marks, normals = survey.edges[edges], survey.edge_marks[edges], survey.normals[survey.edge_walls[edges]]
    is_upright = lengths(normals[:, :2]) > np.abs(normals[:, 2]) / 2
    samples, marks, normals = samples[is_upright], marks[is_upright], normals[is_upright, :2]
    normals = normals / lengths(normals)[:, None]
    normals[((survey.xy[samples] - marks) * normals).sum(axis=1) < 0] *= -1
    spots = np.column_stack([marks + wanted.gap * normals, survey.z[samples]])

    eyes = spots + np.array([0, 0, max(wanted.min_height - _SLACK, building.agent.max_step)])
    toward = np.column_stack([-normals, np.zeros(len(normals))])
    hits, away = building.solids.first_hits(eyes, eyes + toward * (wanted.gap + survey.agent.agent_height / 4))
    # What is met much sooner is another wall, which the spot has landed in or behind.
    covered = (hits >= 0) & (away > wanted.gap / 2)
    spots, normals = spots[covered], normals[covered]

    squares = np.floor(spots[:, :2] / wanted.spacing)
    order = np.argsort(lengths(spots[:, :2] / wanted.spacing - squares - 0.5).round(6), kind="stable")
    facing = np.rint(np.arctan2(normals[:, 1], normals[:, 0]) / (np.pi / 2)) % 4
    keys = np.column_stack([np.rint(spots[:, 2] / building.agent.agent_height), squares[:, ::-1], facing])
    kept = order[np.unique(keys[order], axis=0, return_index=True)[1]]
    return spots[kept], normals[kept]
