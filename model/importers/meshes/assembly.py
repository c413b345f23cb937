"""From the polygons in a file to a level: the step that every mesh format shares."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely

from ...arrays import Ints, lengths
from ...declare.errors import InputError, check_limit, unknown
from ...declare.words import counted, figure
from ...level.faces import overlap_of
from ...level.level import Level
from ...level.navgraphs import FACE_LIMIT
from ...project.editor_state import ImportChoices
from ...world.units import COORDINATE_LIMIT
from ..parsed_level import ParsedLevel
from ..scaling import has_small_units, scale_advice
from .floors import Band, floor_bands, overlaps, trimmed
from .mending import TOUCHING, Gap, mended
from .polygons import Mesh

# A face that leans less than this from the vertical, in radians, is a wall and not a floor.
_UPRIGHT = 1e-3
# These are in metres: the widest crack and the highest step that are closed, and the relief of a flat mesh.
_CRACK, _STEP, _FLAT = 0.005, 0.25, 0.5


def check_size(mesh: Mesh) -> None:
    check_limit(len(mesh.faces), FACE_LIMIT, "faces")
    if not np.isfinite(mesh.vertices).all():
        raise InputError("a vertex is not a finite number")
    check_limit(np.abs(mesh.vertices).max(initial=0), int(COORDINATE_LIMIT), "as a coordinate")


def chosen_part(wanted: str | None, names: Sequence[str], whole: str) -> str:
    """The name of the part to read, or "" for all. The file's own name means all."""
    if wanted is None or wanted in names:
        return wanted or ""
    if wanted != whole:
        raise InputError(unknown("level", wanted, names or [whole]))
    return ""


def level_from_mesh(
    mesh: Mesh,
    choices: ImportChoices,
    y_axis: str,
    notes: Sequence[str] = (),
    in_pixels: bool = False,
    mend: bool = False,
    margin: float = 0.0,
    has_walls: bool = False,
    keeps_apart: bool = False,
) -> ParsedLevel:
    """A level from a mesh with z up. Floors may overlap, and the bands of heights that hold one each are listed.

    Unless it `has_walls` from elsewhere, those of a flat mesh lie a `margin` outside its edges. If it `keeps_apart`,
    islands that overlap on one floor stay as they are, since cutting them to fit would join them.
    """
    check_size(mesh)
    whole, dropped = _cleaned(mesh)
    notes = [_counts(whole, len(mesh.vertices)), *notes, *dropped]
    stacked, doubled = _overlaps(whole)
    kept, bands, scale = whole, floor_bands(whole, stacked), choices.scale or 1
    if band := choices.heights:
        kept = _between(whole, band)
        notes.append(f"Heights {band_words(band)} hold {_extent(kept)}.")
        stacked, doubled = _overlaps(kept)
    is_tangled = False
    if len(doubled) and (twice := _area(kept) - _area(cut := _cleaned(trimmed(kept))[0])) > 0:
        if is_tangled := keeps_apart and cut.island_count() < kept.island_count():
            notes.append(f"Regions overlap by an area of {figure(twice)}, which does not join them.")
        else:
            kept = cut
            notes.append(
                f"Faces that covered an area of {figure(twice)} twice were cut to fit, which leaves {_extent(kept)}."
            )
    gap = Gap(max(_CRACK / scale, TOUCHING.across), _STEP / scale)
    if mend and (joined := mended(kept, gap)).faces != kept.faces:
        kept = joined.compact()
        notes.append(f"Faces that touch without sharing corners were joined, which leaves {_extent(kept)}.")
    starts, ends = whole.vertices[whole.edges.T]
    sides = lengths(ends - starts)
    unit = scale if choices.scale or not has_small_units(sides) else 0.01
    is_flat = bool(np.ptp(kept.vertices[:, 2]) * unit <= _FLAT) and not len(stacked)
    if has_walls:
        notes.append("Sight is blocked by the walls, and not by the mesh's edges.")
    elif is_flat:
        where = (
            f"walls for sight stand {figure(margin)} outside its edges"
            if margin
            else "its edges count as walls for sight"
        )
        notes.append(f"The mesh is flat, so {where}." + " That is the radius that it was baked with." * bool(margin))
    else:
        relief = "Its floors lie above one another" if len(stacked) else "The mesh is not flat"
        notes.append(f"{relief}, so its edges do not block sight; for walls, import the level's geometry too.")
    notes += scale_advice(sides, choices, in_pixels=in_pixels, is_flat=in_pixels or not np.ptp(kept.vertices[:, 2]))
    edges = {"edges_block_sight": not is_tangled, "edge_margin": round(margin, 6)} if is_flat and not has_walls else {}
    return ParsedLevel(_level(kept, y_axis, edges), bands=bands, notes=notes)


def _overlaps(mesh: Mesh) -> tuple[Ints, Ints]:
    none = np.empty((0, 2), np.int64)
    return overlaps(mesh) if overlap_of(mesh.outlines) else (none, none)


def _area(mesh: Mesh) -> float:
    return float(shapely.area(mesh.outlines).sum())


def band_words(band: Band) -> str:
    return f"{band[0]:.15g} to {band[1]:.15g}"


def _cleaned(mesh: Mesh) -> tuple[Mesh, list[str]]:
    """The mesh welded, with only the faces that can be walked on, and notes on what was left out."""
    mesh = mesh.welded()
    faults: dict[str, int] = {}

    def keep(good: Sequence[bool] | np.ndarray, fault: str) -> Mesh:
        faults[fault] = faults.get(fault, 0) + len(good) - int(np.count_nonzero(good))
        return mesh if np.all(good) else mesh.only(good)

    mesh = keep([len(set(face)) >= 3 for face in mesh.faces], "vertical or without area")
    normals = mesh.normals()
    mesh = keep(np.abs(normals[:, 2]) > np.maximum(_UPRIGHT * lengths(normals), 1e-9), "vertical or without area")
    mesh = keep(shapely.is_valid(mesh.outlines), "self-crossing in plan")
    first: dict[frozenset[int], int] = {}
    mesh = keep([first.setdefault(frozenset(face), at) == at for at, face in enumerate(mesh.faces)], "repeated")
    if not mesh.faces:
        raise InputError("the mesh has no face with any area in plan")
    return mesh.compact(), [f"Left out {counted(count, 'face')}: {fault}." for fault, count in faults.items() if count]


def _between(mesh: Mesh, band: Band) -> Mesh:
    if band[0] > band[1]:
        raise InputError(f"the heights {band_words(band)} must be given low first")
    if not (inside := mesh.within(band)).any():
        span = f"{figure(mesh.middles.min(), 5)} to {figure(mesh.middles.max(), 5)}"
        raise InputError(f"no face has its middle at heights {band_words(band)}; they lie from {span}")
    return mesh.only(inside).compact()


def _counts(mesh: Mesh, stored_vertices: int) -> str:
    return f"The mesh has {_extent(mesh)}, on {len(mesh.vertices):,} vertices welded from {stored_vertices:,}."


def _extent(mesh: Mesh) -> str:
    area = _area(mesh)
    return f"{counted(len(mesh.faces), 'face')} in {counted(mesh.island_count(), 'island')} with an area of {area:,.2f}"


def _level(mesh: Mesh, y_axis: str, edges: dict[str, Any]) -> Level:
    plan = mesh.vertices[:, :2]
    stored = {"type": "mesh", **edges, "vertices": mesh.vertices.tolist(), "faces": mesh.faces}
    bounds = [*plan.min(axis=0).tolist(), *plan.max(axis=0).tolist()]
    return Level.parse({"bounds": bounds, "y_axis": y_axis, "navigation": stored})
