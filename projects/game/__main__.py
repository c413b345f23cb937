"""The window: input and drawing."""

import argparse
from pathlib import Path

import numpy as np
import pygame

from ...model import InputError
from .heist import CONFIG, Actor, Heist
from .tiles import TILES, spots

SCALE, BAR = 36, 40
WIDTH, HEIGHT = TILES.shape[0] * SCALE, TILES.shape[1] * SCALE
MOODS = {"patrol": "#9aa7b8", "attack": "#ff7a59", "hide": "#c792ea"}
HELP = "WASD or arrows: move     Click: shoot     Space: decoy     Tab: plans     R: restart"


def pixels(xy: np.ndarray) -> list:
    return (xy * SCALE).tolist()


def floor_plan() -> pygame.Surface:
    plan = pygame.Surface((WIDTH, HEIGHT + BAR))
    plan.fill("#12161d")
    for x, y in np.ndindex(TILES.shape):
        colour = {"#": "#465266", "~": "#1d4a6b"}.get(str(TILES[x, y]), "#1e242e" if (x + y) % 2 else "#212833")
        plan.fill(colour, (x * SCALE, y * SCALE, SCALE, SCALE))
        if TILES[x, y] == "#" and y + 1 < TILES.shape[1] and TILES[x, y + 1] != "#":
            plan.fill("#333d4d", (x * SCALE, (y + 1) * SCALE - 8, SCALE, 8))
    return plan


def draw_actor(screen: pygame.Surface, actor: Actor, colour: str, width: int = 0) -> None:
    middle = pygame.Vector2(pixels(actor.xy))
    pygame.draw.circle(screen, colour, middle, 12, width)
    if not width:
        pygame.draw.circle(screen, "#12161d", middle + pygame.Vector2(6, 0).rotate(actor.facing), 4)
    screen.fill("#12161d", (middle.x - 14, middle.y - 21, 28, 4))
    screen.fill(colour, (middle.x - 14, middle.y - 21, 28 * actor.health, 4))


def draw(screen: pygame.Surface, font: pygame.font.Font, game: Heist, plans: bool) -> None:
    def write(text: str, colour: str, **place: tuple[float, float]) -> None:
        words = font.render(text, True, colour)
        screen.blit(words, words.get_rect(**place))

    for gem in game.gems:
        pygame.draw.polygon(screen, "#ffd166", pixels(gem + 0.1 * np.array([(0, -3), (2, 0), (0, 3), (-2, 0)])))
    for guard in game.guards:
        colour = MOODS[guard.action]
        if plans and guard.path:
            pygame.draw.aalines(screen, colour, False, pixels(np.array([guard.xy, *guard.path])))
            pygame.draw.circle(screen, colour, pixels(guard.path[-1]), 7, 2)
        draw_actor(screen, guard, colour)
        if plans:
            label = f"{guard.action}: {guard.target}" if guard.target else guard.action
            write(label, colour, midtop=(guard.xy[0] * SCALE, guard.xy[1] * SCALE + 15))
    for decoy in game.decoys:
        draw_actor(screen, decoy, "#5ee6c8", 2)
    draw_actor(screen, game.player, "#5ee6c8")
    for bolt in game.bolts:
        colour = "#5ee6c8" if bolt.owner is game.player else MOODS["attack"]
        pygame.draw.line(screen, colour, pixels(bolt.xy), pixels(bolt.xy - 0.03 * bolt.velocity), 4)
    total, error, middle = len(spots("*")), game.ai.reload_error, HEIGHT + BAR / 2
    write(f"Gems {total - len(game.gems)} of {total}", "#ffd166", midleft=(16, middle))
    if error:
        write(f"Config not reloaded: {error.message}", MOODS["attack"], midleft=(140, middle))
    else:
        write(HELP, MOODS["patrol"], midright=(WIDTH - 16, middle))
    if game.outcome:
        pygame.draw.rect(screen, "#12161d", (WIDTH / 2 - 190, HEIGHT / 2 - 36, 380, 72), border_radius=10)
        write(f"{game.outcome}   Press R to play again.", "white", center=(WIDTH / 2, HEIGHT / 2))


def play(game: Heist) -> None:
    pygame.display.init()
    pygame.font.init()
    pygame.display.set_caption("Heist: a navscope example")
    screen, plan = pygame.display.set_mode((WIDTH, HEIGHT + BAR)), floor_plan()
    font, clock, plans, held = pygame.font.Font(None, 22), pygame.time.Clock(), True, set()
    while True:
        for event in pygame.event.get():
            pressed = event.key if event.type == pygame.KEYDOWN else None
            if event.type == pygame.QUIT or pressed == pygame.K_ESCAPE:
                return
            held = held - {event.key} if event.type == pygame.KEYUP else held | {pressed}
            plans ^= pressed == pygame.K_TAB
            if pressed == pygame.K_r:
                game.restart()
            elif pressed == pygame.K_SPACE:
                game.drop_decoy()
            elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
                game.fire(game.player, np.divide(event.pos, SCALE))
        left, right = bool(held & {pygame.K_a, pygame.K_LEFT}), bool(held & {pygame.K_d, pygame.K_RIGHT})
        up, down = bool(held & {pygame.K_w, pygame.K_UP}), bool(held & {pygame.K_s, pygame.K_DOWN})
        seconds = min(clock.tick(60) / 1000, 0.05)
        if not game.outcome:
            game.player.turn_to(np.divide(pygame.mouse.get_pos(), SCALE), 180)
            game.step(seconds, (right - left, down - up))
        screen.blit(plan, (0, 0))
        draw(screen, font, game, plans)
        pygame.display.flip()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m navscope.projects.game", description="Take every gem.")
    parser.add_argument("config", nargs="?", type=Path, default=CONFIG, help="an export; reloaded when it changes")
    parser.add_argument("--record", type=Path, metavar="FILE", help="write a recording, for navscope to open or follow")
    arguments = parser.parse_args()
    try:
        heist = Heist(arguments.config, record=arguments.record)
        with heist.ai:
            play(heist)
    except InputError as error:
        parser.exit(2, f"{error}\n")
