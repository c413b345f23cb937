"""The example game, played without a display."""

import importlib
import math
import shutil
from pathlib import Path

import numpy as np
import pytest
import shapely

from navscope.model.project import storage
from navscope.model.project.project import Project
from navscope.model.rules.text import to_text
from navscope.projects.game import tiles
from navscope.projects.game.heist import CONFIG, Heist

PROJECT = CONFIG.with_name("guards.json")


def wait(game, seconds):
    for _ in range(round(seconds * 15)):
        game.step(1 / 15)
        assert all(tiles.tiles_at(tiles.OPEN, guard.xy) for guard in game.guards)


def in_sight(game, guard):
    return game.world.sees(guard.xy[None], game.player.xy[None])[0, 0]


@pytest.fixture
def met(tmp_path):
    """One guard, who has the player in front of it. Queries finish at once, so that every run is the same."""
    game = Heist(Path(shutil.copy(CONFIG, tmp_path)), budget=math.inf)
    game.player.xy, game.guards = np.array([14.5, 11.5]), game.guards[:1]
    return game, game.guards[0]


def test_the_config_is_a_fresh_export_of_a_project_with_the_game_s_map():
    project = storage.load(Project, PROJECT)
    assert CONFIG.read_text(encoding="utf-8") == to_text(storage.config_of(project))
    x, y = np.indices(tiles.TILES.shape) + 0.5
    for mark, blocks_sight in (("#", True), ("~", False)):
        shapes = [one.outline() for one in project.level.obstacles if one.blocks_sight == blocks_sight]
        assert np.array_equal(shapely.contains_xy(shapely.union_all(shapes), x, y), mark == tiles.TILES)


def test_a_guard_closes_in_and_shoots_then_hides_when_shot(met):
    game, guard = met
    wait(game, 2)
    assert (guard.action, guard.target, in_sight(game, guard)) == ("attack", "player", True)
    assert 2 <= math.dist(guard.xy, game.player.xy) <= 5.5
    assert game.player.health < 1
    for _ in range(3):
        game.fire(game.player, guard.xy)
        wait(game, 0.4)
    wait(game, 2)
    assert (guard.action, in_sight(game, guard)) == ("hide", False)


def test_a_guard_falls_for_a_decoy(met):
    game, guard = met
    game.drop_decoy()
    game.player.xy = np.array([15.5, 11.5])
    wait(game, 2)
    assert (guard.target, game.player.health) == ("decoy", 1)
    assert game.decoys[0].health <= 0.5


def test_a_new_export_changes_the_guards_at_once(met, tmp_path):
    game, guard = met
    wait(game, 0.2)
    assert guard.target == "player"
    project = storage.load(Project, PROJECT)
    blind = project.selectors["intruder"].changed(perception={"sight_range": 1})
    storage.save(storage.config_of(project.changed(selectors={"intruder": blind})), tmp_path / CONFIG.name)
    wait(game, 0.2)
    assert guard.target is None
    wait(game, 0.3)  # An action lasts at least until the next recheck.
    assert guard.action == "patrol"


def test_the_window_takes_keys_and_draws_the_game(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame = pytest.importorskip("pygame")
    window, game = importlib.import_module("navscope.projects.game.__main__"), Heist(budget=math.inf)
    game.gems = np.array([[6.5, 2.5]])
    keys = {1: pygame.K_SPACE, 2: pygame.K_RIGHT, 40: pygame.K_ESCAPE}

    class Clock:
        frame = 0

        def tick(self, rate):
            self.frame += 1
            if self.frame in keys:
                pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=keys[self.frame]))
            return 40

    monkeypatch.setattr(pygame.time, "Clock", Clock)
    try:
        window.play(game)
        x, y = map(round, window.pixels(game.player.xy))
        assert pygame.display.get_surface().get_at((x, y)) == pygame.Color("#5ee6c8")
    finally:
        pygame.quit()
    assert game.outcome == "You got them all!"
    assert game.decoys[0].xy.tolist() == [2.5, 2.5]
    assert not np.array_equal([guard.xy for guard in game.guards], tiles.spots("G"))
