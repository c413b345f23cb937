"""What one pass through a recording finds out about all of its agents."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from ..arrays import Floats
from ..declare.errors import InputError
from ..recording.entries import NEW, Became, Chose, Ran, Selected
from ..recording.reader import Recording
from ..recording.unpacking import Block
from ..world.entities import Entity
from .decided import Decided, Place, decisions_in
from .findings import Findings

MOST_IN_THE_CAST = 1000
SAMPLE_SECONDS = 0.5  # Positions are looked at this often.
CELL = 1.0  # Time is added up in squares with this side.
_BITS = {"query": 1, "selector": 2, "controller": 4}


@dataclass
class Part:
    """What is known of one agent's part in the recording."""

    first: int
    kinds: bytearray = field(default_factory=bytearray)  # From its first block on, a bit for each kind of decision.
    uses: dict[str, str] = field(default_factory=dict)  # These name its latest behaviour, selector and so on.
    # For each square that it was in, this is for how long, and when it first was.
    stays: dict[tuple[int, int, float], tuple[float, float]] = field(default_factory=dict)


class Survey:
    def __init__(self, recording: Recording) -> None:
        self.recording, self.findings = recording, Findings()
        self.parts: dict[str | None, Part] = {}
        self.cast: dict[str, Entity] = {}  # Each is as it was first seen.
        self.decisions = 0
        self.low, self.high = np.full(2, np.inf), np.full(2, -np.inf)  # Everyone has kept within these corners.
        self._sampled_at = -math.inf

    def take(self, index: int, block: Block) -> None:
        shift, findings = self.recording.shifts[index], self.findings
        if (time := block.frames[0].time + shift) - self._sampled_at >= SAMPLE_SECONDS:
            self._sample(block, time, min(time - self._sampled_at, 2 * SAMPLE_SECONDS) if index else 0)
        for number, frame in enumerate(block.frames):
            for at, entry in enumerate(frame.entries):
                if type(entry) is Selected or type(entry) is Chose or type(entry) is Ran:
                    part = self.parts.get(entry.agent) or self._join(entry.agent, index, block, number)
                    if (missing := index - part.first + 1 - len(part.kinds)) > 0:
                        part.kinds += bytes(missing)
                    part.kinds[-1] |= _BITS[entry.type]
                    part.uses[entry.type] = entry.name
                    self.decisions += 1
                    if type(entry) is Ran:
                        findings.take_query(entry, frame.time + shift, Place(index, number, at))
                elif type(entry) is Became:
                    part = self.parts.get(entry.agent) or self._join(entry.agent, index, block, number)
                    part.uses["behaviour"] = entry.name
                else:
                    findings.take_change(entry, frame.time + shift)

    def _join(self, agent: str | None, index: int, block: Block, frame: int) -> Part:
        """An agent is always in the cast, however many others there are."""
        with suppress(InputError):
            found = (one for one in block.entities(block.frames[frame].cast) if one.id == agent)
            self.cast = self.cast | {one.id: one for one in found if agent not in self.cast}
        behaviour = block.standings.get(agent or "", NEW).behaviour
        self.parts = self.parts | {agent: Part(index, uses={"behaviour": behaviour} if behaviour else {})}
        return self.parts[agent]

    def _sample(self, block: Block, time: float, seconds: float) -> None:
        self._sampled_at, cast = time, block.frames[0].cast
        ids, positions = block.first_positions
        if len(self.cast) < MOST_IN_THE_CAST and not all(map(self.cast.__contains__, ids)):
            new = [one for one in block.entities(cast) if one.id not in self.cast]
            self.cast = self.cast | {one.id: one for one in new[: MOST_IN_THE_CAST - len(self.cast)]}
        self.low = np.vstack([self.low, positions[:, :2]]).min(axis=0)
        self.high = np.vstack([self.high, positions[:, :2]]).max(axis=0)
        standings, attacks, walkers = block.standings, self._attack_actions(block), {}
        for name, (x, y, z) in zip(ids, np.nan_to_num(positions).tolist(), strict=True):
            if (part := self.parts.get(name)) is not None:
                cell = math.floor(x / CELL), math.floor(y / CELL), round(2 * z) / 2
                so_far, first = part.stays.get(cell, (0.0, time))
                part.stays[cell] = so_far + seconds, first
                own = standings.get(name, NEW)
                # A game may well have an agent stand still while it attacks.
                if own.destination is not None and own.action != attacks.get(own.behaviour or "", ""):
                    walkers[name] = (x, y), own.destination
        self.findings.take_walkers(walkers, time)

    def _attack_actions(self, block: Block) -> dict[str, str]:
        with suppress(InputError):
            behaviours = self.recording.rules(block.log.rules).config.behaviours
            return {name: one.attack_action for name, one in behaviours.items()}
        return {}

    def time_spent(self, agents: list[str | None]) -> tuple[Floats, Floats, Floats]:
        """The middles of the squares that these agents were in, the seconds in each, and when one first was."""
        stays = [(*cell, *stay) for name in agents for cell, stay in self.parts[name].stays.copy().items()]
        table = np.array(stays, np.float64).reshape(-1, 5)
        cells, owners = np.unique(table[:, :3], axis=0, return_inverse=True)
        firsts = np.full(len(cells), np.inf)
        np.minimum.at(firsts, owners.ravel(), table[:, 4])
        seconds = np.bincount(owners.ravel(), table[:, 3], len(cells)).astype(np.float64)
        return cells * (CELL, CELL, 1) + (CELL / 2, CELL / 2, 0), seconds, firsts

    def decisions_from(self, place: Place, way: int, agent: str | None, kind: str | None = None) -> Iterator[Decided]:
        """An agent's decisions after a place, or with a `way` of -1 before it, the nearest first."""
        if (part := self.parts.get(agent)) is None:
            return
        blocks = np.flatnonzero(np.frombuffer(bytes(part.kinds), np.uint8) & _BITS.get(kind or "", 7)) + part.first
        for index in blocks[(blocks - place.block) * way >= 0][::way].tolist():
            for one in list(decisions_in(self.recording, index))[::way]:
                is_beyond = one.place > place if way > 0 else one.place < place
                if is_beyond and one.entry.agent == agent and kind in (None, one.entry.type):
                    yield one
