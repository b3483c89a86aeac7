"""A multithreaded, deterministic 2D physics world for axis-aligned boxes. Start at `World`.

>>> import jostle
>>> world = jostle.World(gravity=(0, -30))
>>> floor = world.spawn(kind="static", min=(-50, -1), size=(100, 1))
>>> hero = world.spawn(min=(0, 5), size=(0.8, 1.6))
>>> while not hero.is_grounded:
...     world.step()
>>> hero.min
Vec2(x=0.0, y=0.0)
"""

from . import _native
from ._body import Body
from ._errors import BadFileError, ClosedError, DivergedError, Error, InvalidError, NotFoundError
from ._geometry import Box, Side, Slope, Vec2, Xy
from ._grid import Grid
from ._level import Level, LevelGrid, Piece, PlacedLevel, Source, SpawnPoint, load_level
from ._properties import Chase, Filter, Kind, Properties
from ._records import Cell, Contact, Event, EventKind, Fill, Hit, Move, Nearby
from ._replay import Replay
from ._world import Checkpoint, World

__version__: str = _native.VERSION

STEP_VERSION: int = _native.STEP_VERSION
"""Goes up whenever some world gets another future. Peers and recordings agree only if theirs is the same."""

__all__ = [
    "STEP_VERSION",
    "BadFileError",
    "Body",
    "Box",
    "Cell",
    "Chase",
    "Checkpoint",
    "ClosedError",
    "Contact",
    "DivergedError",
    "Error",
    "Event",
    "EventKind",
    "Fill",
    "Filter",
    "Grid",
    "Hit",
    "InvalidError",
    "Kind",
    "Level",
    "LevelGrid",
    "Move",
    "Nearby",
    "NotFoundError",
    "Piece",
    "PlacedLevel",
    "Properties",
    "Replay",
    "Side",
    "Slope",
    "Source",
    "SpawnPoint",
    "Vec2",
    "World",
    "Xy",
    "load_level",
]

# Pickles and tracebacks then name the package, and not a private module that may move.
for _item in map(globals().get, __all__):
    if isinstance(_item, type):
        _item.__module__ = __name__
