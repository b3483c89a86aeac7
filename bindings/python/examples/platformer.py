"""A pygame platformer on a Tiled map: `python platformer.py [MAP]`.

A map needs an object of the class `hero`. It may have objects of the classes `coin` and `crate`, and `ledge` tiles.
"""

import sys
from collections import deque
from collections.abc import Container
from pathlib import Path

import jostle
import pygame

DEFAULT_MAP = Path(__file__).with_name("level.tmx")
# Unlike keywords, these may select nothing, so a map can do without coins or crates.
SELECTORS = "--auto --sensor class:coin --spawn class:hero --spawn class:crate"
CONTROLS = "Left, Right: run     Space: jump     Down: drop through     Hold R: rewind     Esc: quit"
VIEW, ZOOM = pygame.Vector2(480, 272), 2
GRAVITY, RUN_SPEED, JUMP_SPEED, HOP_SPEED = 900, 120, 330, 120
REWIND_TICKS = 60 * 60
SKY, PAST_SKY, EARTH, GRASS, WOOD, INK = "#bfe3f2", "#d9cdee", "#7d5a44", "#6ab04c", "#c8914f", "#33303d"


class Game:
    """All that changes is in the world, so a checkpoint rewinds the coins too."""

    def __init__(self, path: Path) -> None:
        level = jostle.load_level(path, selectors=SELECTORS)
        starts = [point for point in level.spawn_points if point.source.type == "hero"]
        if not starts or not level.pieces:
            raise ValueError(f"{path} needs ground, and an object of the class hero")
        self.world = jostle.World(gravity=(0, GRAVITY))
        placed = level.spawn(self.world)
        self.coins = [body for body in self.world if body.sensor]
        self.terrain = [piece for body in self.world if (piece := placed.piece(body)) and not piece.sensor]
        self.width = max(piece.min.x + piece.size.x for piece in level.pieces)
        self.height = max(piece.min.y + piece.size.y for piece in level.pieces)
        for x in (-16, self.width):
            self.world.spawn(kind="static", min=(x, -self.height), size=(16, 3 * self.height))
        self.crates = [
            self.world.spawn(min=point.min, size=point.size, friction=0.8, snap=4)
            for point in level.spawn_points
            if point.source.type == "crate"
        ]
        self.hero = self.world.spawn(center=starts[0].min + starts[0].size * 0.5, size=(12, 20), nudge=(3, 3), snap=4)
        self.past: deque[jostle.Checkpoint] = deque(maxlen=REWIND_TICKS)
        self.is_rewinding = False

    @property
    def score(self) -> int:
        return sum(not coin.exists for coin in self.coins)

    @property
    def has_fallen(self) -> bool:
        return self.hero.min.y > self.height

    def tick(self, keys: Container[int]) -> None:
        self.is_rewinding = pygame.K_r in keys
        if self.is_rewinding:
            if self.past:
                self.world.restore(self.past.pop())
        elif not self.has_fallen:
            self.past.append(self.world.checkpoint())
            self.steer(keys)
            self.world.step()
            for event in self.world.events("enter"):
                if event.other == self.hero:
                    event.body.remove()

    def steer(self, keys: Container[int]) -> None:
        self.hero.velocity_x = RUN_SPEED * ((pygame.K_RIGHT in keys) - (pygame.K_LEFT in keys))
        if pygame.K_SPACE not in keys:
            self.hero.velocity_y = max(self.hero.velocity_y, -HOP_SPEED)  # Letting go cuts a jump short.
        elif self.hero.is_grounded:
            self.hero.velocity_y = -JUMP_SPEED
        if pygame.K_DOWN in keys:
            self.hero.drop_through()


def outline(piece: jostle.Piece, rect: pygame.Rect) -> list[tuple[int, int]]:
    corners = {
        ("-x", "-y"): rect.topleft,
        ("+x", "-y"): rect.topright,
        ("+x", "+y"): rect.bottomright,
        ("-x", "+y"): rect.bottomleft,
    }
    # A slope lacks the corner that its face looks towards.
    return [corner for sides, corner in corners.items() if sides != piece.slope]


def draw(screen: pygame.Surface, font: pygame.font.Font, game: Game, between_ticks: float) -> None:
    def smooth_min(body: jostle.Body) -> jostle.Vec2:
        if game.is_rewinding or game.has_fallen:
            return body.min
        return body.previous_min + (body.min - body.previous_min) * between_ticks

    corner = smooth_min(game.hero) - VIEW / 2
    camera = (max(0, min(corner.x, game.width - VIEW.x)), min(max(0, corner.y), game.height - VIEW.y))
    scroll = [-round(length * ZOOM) for length in camera]

    def on_screen(corner: jostle.Vec2, size: jostle.Vec2) -> pygame.Rect:
        return pygame.Rect(round(corner.x * ZOOM), round(corner.y * ZOOM), size.x * ZOOM, size.y * ZOOM).move(scroll)

    screen.fill(PAST_SKY if game.is_rewinding else SKY)
    for color, rise in ((GRASS, 5), (EARTH, 0)):  # Earth hides the grass wherever that is not on top.
        for piece in game.terrain:
            rect = on_screen(piece.min, piece.size)
            if piece.one_way and not piece.slope:
                pygame.draw.rect(screen, WOOD, (rect.topleft, (rect.width, 10)), border_radius=4)
            else:
                pygame.draw.polygon(screen, color, outline(piece, rect.move(0, -rise)))
    for coin in game.coins:
        if coin.exists:
            pygame.draw.ellipse(screen, "#f2b01e", on_screen(coin.min, coin.size))
    for crate in game.crates:
        rect = on_screen(smooth_min(crate), crate.size)
        pygame.draw.rect(screen, WOOD, rect)
        pygame.draw.lines(screen, EARTH, False, [rect.move(2, 2).topleft, rect.move(-3, -3).bottomright], 3)
        pygame.draw.rect(screen, EARTH, rect, 3)
    rect = on_screen(smooth_min(game.hero), game.hero.size)
    pygame.draw.rect(screen, "#e2574c", rect, border_radius=6)
    for eye in (-4, 4):
        pygame.draw.circle(screen, "white", (rect.centerx + eye + 3 * game.hero.velocity_x / RUN_SPEED, rect.y + 12), 3)

    news = "You fell. Hold R!" if game.has_fallen else "You have them all!" if game.score == len(game.coins) > 0 else ""
    screen.blit(font.render(f"Coins: {game.score} of {len(game.coins)}     {news}", True, INK), (16, 42))
    screen.blit(font.render(CONTROLS, True, INK), (16, 14))


def main() -> None:
    try:
        game = Game(Path(sys.argv[1]) if len(sys.argv) > 1 else DEFAULT_MAP)
    except (OSError, ValueError) as error:
        sys.exit(str(error))
    pygame.display.init()
    pygame.font.init()
    pygame.display.set_caption("jostle platformer")
    screen, font, clock = pygame.display.set_mode(VIEW * ZOOM), pygame.font.Font(None, 26), pygame.time.Clock()
    keys: set[int] = set()
    ticks_owed = 0.0
    while pygame.K_ESCAPE not in keys:
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                return
            if event.type == pygame.KEYDOWN:
                keys.add(event.key)
            elif event.type == pygame.KEYUP:
                keys.discard(event.key)
        ticks_owed += min(clock.tick(120) / 1000, 0.1) * game.world.tick_rate  # The cap forgives a stall.
        while ticks_owed >= 1:
            game.tick(keys)
            ticks_owed -= 1
        draw(screen, font, game, ticks_owed)
        pygame.display.flip()


if __name__ == "__main__":
    main()
