"""A batch of points. A point may stand for an entity or an obstacle."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..world.contract import Landmark
from ..world.entities import EYE_HEIGHT, Entity

Subject = Entity | Landmark
_FIRST = np.zeros(1, np.int64)


@dataclass(frozen=True)
class Points:
    positions: Floats
    owners: Ints  # Each is a point's place in `subjects`, or -1.
    subjects: tuple[Subject, ...] = ()
    spacing: float = 1.0  # Neighbours are about this far apart, which sets the size of their marks.

    @classmethod
    def at(cls, positions: Floats, spacing: float = 1.0) -> "Points":
        return cls(positions.reshape(-1, 3), np.full(positions.size // 3, -1), spacing=spacing)

    @classmethod
    def of(cls, subjects: Sequence[Subject], positions: Floats) -> "Points":
        return cls(positions, np.arange(len(subjects)), tuple(subjects))

    @classmethod
    def joined(cls, batches: Sequence["Points"]) -> "Points":
        firsts = np.cumsum([0] + [len(batch.subjects) for batch in batches])
        owners = [np.where(b.owners < 0, -1, b.owners + first) for b, first in zip(batches, firsts, strict=False)]
        return cls(
            np.concatenate([np.empty((0, 3))] + [batch.positions for batch in batches]),
            np.concatenate([np.empty(0, np.int64), *owners]),
            tuple(subject for batch in batches for subject in batch.subjects),
            min((batch.spacing for batch in batches), default=1.0),
        )

    def __len__(self) -> int:
        return len(self.positions)

    @property
    def xy(self) -> Floats:
        return self.positions[:, :2]

    @property
    def z(self) -> Floats:
        return self.positions[:, 2]

    def take(self, which: Ints | Bools) -> "Points":
        which = np.flatnonzero(which) if which.dtype == np.bool_ else which
        return Points(self.positions.take(which, axis=0), self.owners.take(which), self.subjects, self.spacing)

    def only(self, place: int) -> "Points":
        """One of points that each have their own subject."""
        one = Points(self.positions[place : place + 1], _FIRST, self.subjects[place : place + 1])
        vars(one)["eyes"] = self.eyes[place : place + 1]
        return one

    def without(self, entity: Entity | None) -> "Points":
        if entity is None or id(entity) not in map(id, self.subjects):
            return self
        return self.take(self.per_entity(lambda one: one is not entity, 1) > 0)

    def entity(self, index: int) -> Entity | None:
        subject = self.subjects[self.owners[index]] if self.owners[index] >= 0 else None
        return None if isinstance(subject, Landmark) else subject

    def entities(self) -> list[Entity]:
        """The entities that the points carry, in order."""
        subjects = [self.subjects[owner] for owner in self.owners.tolist() if owner >= 0]
        return [subject for subject in subjects if not isinstance(subject, Landmark)]

    def per_subject(self, read: Callable[[Subject], float], otherwise: float) -> Floats:
        return np.array([*map(read, self.subjects), otherwise], dtype=np.float64)[self.owners]

    def per_entity(self, read: Callable[[Entity], float], otherwise: float) -> Floats:
        numbers = [otherwise if isinstance(one, Landmark) else read(one) for one in self.subjects]
        return np.array([*numbers, otherwise], dtype=np.float64)[self.owners]

    def facings(self) -> Floats:
        return self.per_entity(lambda entity: entity.facing, 0.0)

    def raised(self, height: float | None = None) -> Floats:
        """The positions this far above the ground; by default at eye height."""
        raised = self.positions.copy()
        raised[:, 2] += self._eye_heights if height is None else height
        return raised

    @cached_property
    def eyes(self) -> Floats:
        """These are kept, since every agent of a frame looks at the same others."""
        return self.raised()

    @cached_property
    def in_plan(self) -> np.ndarray:
        """Each (x, y) as one complex number, whose distances numpy finds quickest."""
        return self.positions[:, 0] + 1j * self.positions[:, 1]

    @cached_property
    def places(self) -> dict[str, int]:
        """Each subject's place, by its id."""
        return {subject.id: place for place, subject in enumerate(self.subjects)}

    @cached_property
    def _eye_heights(self) -> Floats:
        return self.per_entity(lambda entity: entity.eye_height, EYE_HEIGHT)

    def offsets_to(self, others: "Points", dimensions: int = 2) -> Floats:
        """Vectors from each of these (a row) to each of the others (a column)."""
        return others.positions[None, :, :dimensions] - self.positions[:, None, :dimensions]

    def distances_to(self, others: "Points", dimensions: int = 2) -> Floats:
        return np.sqrt(squares := self.squares_to(others, dimensions), out=squares)

    def squares_to(self, others: "Points", dimensions: int = 2) -> Floats:
        """The squared distance from each of these (a row) to each of the others (a column)."""
        if len(self) * len(others) < 1000:
            offsets = self.offsets_to(others, dimensions)
            return np.einsum("...k,...k->...", offsets, offsets)
        squares, columns = np.empty((len(self), len(others))), others.positions.T[:dimensions].copy()
        # One row at a time stays in the processor's cache.
        apart = np.empty(len(others))
        for row, position in zip(squares, self.positions.tolist(), strict=True):
            np.square(np.subtract(columns[0], position[0], out=row), out=row)
            for axis in range(1, dimensions):
                row += np.square(np.subtract(columns[axis], position[axis], out=apart), out=apart)
        return squares
