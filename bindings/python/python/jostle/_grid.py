"""A tile grid of a world."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Unpack, cast

from . import _arrays, _native
from ._body import Body, plain, rich
from ._errors import InvalidError
from ._geometry import Box, Vec2, Xy, box_of
from ._properties import Properties
from ._records import Fill

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from ._world import World


@dataclass(frozen=True, slots=True)
class Grid:
    """Static bodies on a lattice, at about two bytes each: a palette of kinds, and for each cell a kind or none.

    It has no edge. `grid[column, row]` reads a cell's kind and assigns it, with `None` for an empty one. Hits, contacts
    and events give a filled cell as a `Body`, whose `cell` tells where it is. Get one from `World.add_grid`.
    """

    world: World
    """The world that it is in."""
    id: int
    """From 0 to 127. Once it is removed, a later grid may take its id, and this object then stands for that one."""

    __iter__ = None

    @property
    def min(self) -> Vec2:
        """The smallest corner of cell (0, 0)."""
        return Vec2(*self.world._native.grid_facts(self.id)[0])

    @property
    def cell_size(self) -> Vec2:
        """The width and height of a cell."""
        return Vec2(*self.world._native.grid_facts(self.id)[1])

    @property
    def filled(self) -> int:
        """How many cells are filled."""
        return self.world._native.grid_facts(self.id)[2]

    @property
    def bounds(self) -> Box | None:
        """The smallest box that holds all that is in its cells; `None` if it is empty."""
        row = self.world._native.grid_bounds(self.id)
        return row and box_of(row)

    def kinds(self) -> list[Properties]:
        """Its palette. The `min` of each is measured from the corner of its cell."""
        kinds = self.world._native.cell_kinds(self.id)
        return [cast(Properties, {key: rich(self.world, value) for key, value in kind.items()}) for kind in kinds]

    def add_kind(self, **properties: Unpack[Properties]) -> int:
        """Adds a kind of cell, with any properties of a static body, and returns its index.

        Its `min` is measured from the corner of the cell, and with no `size` it fills the cell from there on.
        """
        return self.world._native.add_cell_kind(self.id, plain(self.world, properties))

    def __getitem__(self, at: tuple[int, int]) -> int | None:
        return self.world._native.get_cell(self.id, at)

    def __setitem__(self, at: tuple[int, int], kind: int | None) -> None:
        self.fill(at, (1, 1), kind)

    def fill(self, at: tuple[int, int], count: tuple[int, int], kind: int | None) -> None:
        """Fills so many columns and rows, from the cell `at`, with a kind, or empties them."""
        self.world._native.set_cells(self.id, at, count, kind)

    def read(self, at: tuple[int, int], count: tuple[int, int]) -> NDArray[np.int32]:
        """The kinds of so many columns and rows, as an array of the shape (rows, columns). An empty cell is -1."""
        return _arrays.view(self.world._native.read_cells(self.id, at, count), "int32").reshape(count[1], count[0])

    def write(self, at: tuple[int, int], kinds: ArrayLike) -> None:
        """Gives each cell of a rectangle its own kind, from an array such as `read` gives."""
        array = _arrays.numbers(kinds, "kinds")
        if array.ndim != 2:
            raise InvalidError(f"kinds must have the shape (rows, columns), not {array.shape}")
        self.world._native.write_cells(self.id, at, (array.shape[1], array.shape[0]), array)

    def fills(self) -> list[Fill]:
        """Rectangles that cover the filled cells and no others, for drawing."""
        return [Fill(*row) for row in self.world._native.fills(self.id)]

    def fills_in(self, at: tuple[int, int], count: tuple[int, int]) -> list[Fill]:
        """As `fills`, for one rectangle of cells."""
        return [Fill(*row) for row in self.world._native.fills_in(self.id, at, count)]

    def cell_at(self, point: Xy) -> tuple[int, int]:
        """The column and row of the cell that holds a point, filled or not."""
        return self.world._native.cell_at(self.id, point)

    def body(self, at: tuple[int, int]) -> Body | None:
        """The body that fills a cell; `None` if it is empty."""
        id = None if self[at] is None else _native.cell_id(self.id, at)
        return None if id is None else Body(self.world, id)

    def remove(self) -> None:
        """Removes it and all its cells."""
        self.world._native.remove_grid(self.id)
