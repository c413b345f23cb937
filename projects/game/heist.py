"""The rules: take every gem. `Heist.think` is all that the guards need of navscope."""

import math
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ...model import GameEntity, Intent, Runtime
from .tiles import OPEN, WALLS, TileWorld, spots, tiles_at

CONFIG = Path(__file__).with_name("guards.config.json")
BUDGET = 0.002  # The queries get this many seconds of each frame.
SPEEDS = {"patrol": 1.6, "attack": 3.0, "hide": 4.0}
IDLE = Intent(None, None, None)
BODY = 0.3 * np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)])


@dataclass(eq=False)
class Actor:
    id: str
    tag: str
    xy: np.ndarray
    facing: float = 0.0
    health: float = 1.0
    fired_at: float = -math.inf
    intent: Intent = IDLE
    path: list[np.ndarray] = field(default_factory=list)

    @property
    def action(self) -> str:
        return self.intent.action or "patrol"

    @property
    def target(self) -> str | None:
        return self.intent.target

    def as_observed(self) -> GameEntity:
        return GameEntity(self.id, self.xy, facing=self.facing, tags=[self.tag], attributes={"health": self.health})

    def turn_to(self, spot: np.ndarray, most: float) -> None:
        wanted = math.degrees(math.atan2(*(spot - self.xy)[::-1]))
        self.facing += min(max((wanted - self.facing + 180) % 360 - 180, -most), most)


@dataclass(eq=False)
class Bolt:
    owner: Actor
    xy: np.ndarray
    velocity: np.ndarray


class Heist:
    def __init__(self, config: Path = CONFIG, budget: float = BUDGET, record: Path | None = None) -> None:
        self.world, self.budget = TileWorld(), budget
        self.ai = Runtime(config, self.world, record=record)
        self.restart()

    def restart(self) -> None:
        self.time, self.gems = 0.0, spots("*")
        self.player = Actor("player", "intruder", spots("P")[0])
        self.guards = [Actor(f"guard {number}", "guard", xy) for number, xy in enumerate(spots("G"), 1)]
        self.decoys: list[Actor] = []
        self.bolts: list[Bolt] = []

    @property
    def outcome(self) -> str | None:
        return "Caught!" if self.player.health <= 0 else None if len(self.gems) else "You got them all!"

    def think(self) -> None:
        self.ai.reload()
        self.ai.observe([one.as_observed() for one in (self.player, *self.decoys, *self.guards)], time=self.time)
        for guard in self.guards:
            before, guard.intent = guard.intent, self.ai.think("guard", guard.id, budget=self.budget)
            if (goal := guard.intent.destination) != before.destination:
                guard.path = self.world.path(guard.xy, goal) if goal else []

    def step(self, seconds: float, move: tuple[float, float] = (0, 0)) -> None:
        self.time += seconds
        # Moving one axis at a time slides along walls.
        for shift in np.diag(move) / max(math.hypot(*move), 1) * 5 * seconds:
            if tiles_at(OPEN, self.player.xy + shift + BODY).all():
                self.player.xy = self.player.xy + shift
        self.gems = self.gems[np.hypot(*(self.gems - self.player.xy).T) > 0.7]
        for decoy in self.decoys:
            decoy.health -= seconds / 8
        self.decoys = [decoy for decoy in self.decoys if decoy.health > 0]
        self.think()
        for guard in self.guards:
            self._act(guard, seconds)
        self.bolts = [bolt for bolt in self.bolts if self._flies_on(bolt, seconds)]

    def drop_decoy(self) -> None:
        if not self.decoys:
            self.decoys.append(Actor("decoy", "intruder", self.player.xy))

    def fire(self, shooter: Actor, spot: np.ndarray) -> None:
        pause, speed = (0.35, 14) if shooter is self.player else (1.1, 8)
        if self.time - shooter.fired_at >= pause and (gap := math.dist(spot, shooter.xy)):
            shooter.fired_at = self.time
            self.bolts.append(Bolt(shooter, shooter.xy, (spot - shooter.xy) / gap * speed))

    def _act(self, guard: Actor, seconds: float) -> None:
        guard.health = min(guard.health + seconds / 50, 1)
        foe = next((one for one in [self.player, *self.decoys] if one.id == guard.target), None)
        if foe and guard.action == "attack" and self.world.sees(guard.xy[None], foe.xy[None])[0, 0]:
            guard.turn_to(foe.xy, 360 * seconds)
            self.fire(guard, foe.xy)
        elif guard.path:
            guard.turn_to(guard.path[:3][-1], 240 * seconds)
        else:
            guard.facing += 50 * seconds
        if guard.path:
            gap, stride = math.dist(guard.xy, guard.path[0]), SPEEDS[guard.action] * seconds
            guard.xy = guard.path.pop(0) if gap <= stride else guard.xy + (guard.path[0] - guard.xy) * stride / gap

    def _flies_on(self, bolt: Bolt, seconds: float) -> bool:
        bolt.xy = bolt.xy + bolt.velocity * seconds
        for victim in self.guards if bolt.owner is self.player else [self.player, *self.decoys]:
            if math.dist(victim.xy, bolt.xy) < 0.45:
                victim.health = max(victim.health - 0.25, 0)
                victim.turn_to(bolt.owner.xy, 180)
                self.ai.hit(victim.id, bolt.owner.id, 25)
                return False
        return not tiles_at(WALLS, bolt.xy)
