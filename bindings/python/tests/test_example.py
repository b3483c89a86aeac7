"""Plays the pygame example with no window."""

import runpy
import sys
from pathlib import Path

import pygame
import pytest
from pygame import K_DOWN, K_LEFT, K_RIGHT, K_SPACE, K_r

EXAMPLE = Path(__file__).parents[1] / "examples" / "platformer.py"


@pytest.fixture
def example(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(sys, "argv", [str(EXAMPLE)])
    yield runpy.run_path(str(EXAMPLE))
    pygame.quit()


@pytest.fixture
def game(example):
    return example["Game"](example["DEFAULT_MAP"])


def hold(game, ticks, *keys):
    for _ in range(ticks):
        game.tick(keys)


def test_the_hero_crosses_the_hill_and_drops_through_a_ledge(game):
    hold(game, 132, K_RIGHT)
    assert game.score == 3
    ground = game.hero.max.y
    hold(game, 20, K_SPACE)
    hold(game, 20)
    assert game.hero.is_grounded and game.hero.max.y == ground - 48
    hold(game, 30, K_DOWN)
    assert game.hero.max.y == ground


def test_the_hero_pushes_a_crate_to_the_cliff(game):
    hold(game, 320, K_RIGHT)
    assert game.hero.max.x == game.crates[0].min.x == 528


def test_rewinding_brings_the_coins_back(game):
    hold(game, 10, K_LEFT)
    before = game.world.hash()
    hold(game, 130, K_RIGHT)
    assert game.score == 3
    hold(game, 130, K_r)
    assert (game.score, game.world.hash()) == (0, before)
    hold(game, 20, K_r)
    assert game.world.tick == 0


def test_the_window_draws_a_frame_and_closes(example):
    pygame.display.init()
    pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_ESCAPE))
    example["main"]()
    screen = pygame.display.get_surface()
    assert screen.get_at((0, screen.get_height() - 1)) == pygame.Color(example["EARTH"])
