"""One agent's history, from the blocks of a recording."""

from ..history.history import History
from ..project.script import Simulation
from ..recording.entries import NEW
from ..recording.reader import Recording
from ..recording.unpacking import Block

CLOCK = Simulation.parse({})
# A longer recording gets longer ticks, so that its history takes no more memory.
MOST_TICKS = 16_384


class Chronicle:
    def __init__(self, recording: Recording, agent: str) -> None:
        self._recording, self.blocks = recording, 0
        self.history = History(agent, CLOCK, MOST_TICKS, recording.axes)

    def take(self, block: Block) -> None:
        """Take in the next block."""
        agent, shift = self.history.agent, self._recording.shifts[self.blocks]
        self.blocks += 1
        ids, positions = block.first_positions
        history = self._at(block.frames[0].time + shift)
        history.take_standing(block.standings.get(agent, NEW))
        history.put_at(positions[ids.index(agent)].tolist() if agent in ids else None)
        for frame in block.frames:
            for entry in frame.entries:
                if entry.agent == agent:
                    self._at(frame.time + shift).take(entry, frame.time + shift)
        self._at(block.frames[-1].time + shift)

    def _at(self, time: float) -> History:
        while (tick := self.history.clock.tick_at_or_after(time)) >= MOST_TICKS:
            self.history.go_on_to(MOST_TICKS - 1)
            self.history = self.history.coarser()
        self.history.go_on_to(tick)
        return self.history
