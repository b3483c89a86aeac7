import jostle
import pytest


@pytest.fixture
def world():
    world = jostle.World(gravity=(0, -30), history=4)
    world.spawn(kind="static", min=(-50, -1), size=(100, 1))
    return world


@pytest.fixture
def hero(world):
    return world.spawn(min=(0, 1), size=(1, 2), events=True)
