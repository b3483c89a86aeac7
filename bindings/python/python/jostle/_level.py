"""Tiled maps and LDtk projects."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from . import _native
from ._body import Body
from ._geometry import Side, Slope, Vec2
from ._grid import Grid
from ._properties import Properties
from ._records import Fill
from ._world import World


@dataclass(frozen=True, slots=True)
class Source:
    """The tile or object behind a piece or a spawn point. A merged piece gives its top left tile."""

    level: str | None
    """The name of the LDtk level, or of the map in a Tiled world."""
    layer: str
    """The name of the layer."""
    cell: tuple[int, int] | None
    """The column and row of a tile in its layer."""
    tile_id: int | None
    """The id of the tile within its tileset, or the value of an IntGrid cell."""
    tileset: str | None
    """The name of the tile's tileset."""
    object_id: int | None
    """The id of a Tiled object."""
    name: str | None
    """The name of an object, or the identifier of an LDtk entity."""
    type: str | None
    """Its class in Tiled, or the identifier of an LDtk entity or IntGrid value."""
    properties: Mapping[str, Any] = field(hash=False)
    """Its custom properties, and those of its template, its tile and its layer."""


@dataclass(frozen=True, slots=True)
class Piece:
    """One box or slope of a level."""

    min: Vec2
    """The top left corner."""
    size: Vec2
    slope: Slope | None
    """Which half of its box it fills, if it is a slope."""
    one_way: Side | None
    """The only face that blocks, if it is one-way."""
    sensor: bool
    """Whether it only notices what overlaps it."""
    user: int
    """With `grid`, a tile's global id in Tiled, and its IntGrid value or its id in LDtk. Otherwise 0."""
    source: Source


@dataclass(frozen=True, slots=True)
class SpawnPoint:
    """A place where the game puts something of its own."""

    name: str
    """Its name or, failing that, its class or its layer's name."""
    position: Vec2
    """The position that the editor shows: an object's anchor, an entity's pivot, a cell's top left."""
    min: Vec2
    """The top left corner of its box, before any rotation."""
    size: Vec2
    """The size of its box, which is zero for a point."""
    rotation: float
    """Degrees clockwise around `position`."""
    source: Source


@dataclass(frozen=True, slots=True)
class LevelGrid:
    """The tiles of one layer."""

    name: str
    """That of its layer, numbered if it repeats."""
    min: Vec2
    """The top left corner of cell (0, 0)."""
    cell_size: Vec2
    kinds: list[Piece]
    """A piece for each tile in use, whose `min` is measured from the corner of its cell."""
    fills: list[Fill]


@dataclass(frozen=True, slots=True)
class Level:
    """The boxes, slopes and spawn points of a level, in pixels with y down. Get one from `load_level`."""

    pieces: list[Piece]
    """Every box and slope that is in no grid."""
    grids: list[LevelGrid]
    """With `grid=True`, one for each layer of tiles."""
    spawn_points: list[SpawnPoint]
    """What `spawn` selected, in the order of the file."""
    tile_size: Vec2
    """The width and height of a tile."""
    notes: list[str]
    """What was picked and skipped, and what the import may have got wrong."""

    def spawn(self, world: World, adjust: Callable[[Piece], Properties | None] | None = None) -> PlacedLevel:
        """Adds its grids, and a static body for each piece: all or none.

        `adjust` may give other properties to a piece or a kind of cell, such as no friction to ice.
        """

        def properties(it: Piece) -> Properties:
            own = Properties(
                kind="static", min=it.min, size=it.size, slope=it.slope, one_way=it.one_way, sensor=it.sensor
            )
            return own | Properties(user=it.user) | ((adjust and adjust(it)) or Properties())

        before, layers = world.checkpoint(), {}
        try:
            for layer in self.grids:
                grid = world.add_grid(layer.min, layer.cell_size)
                for kind in layer.kinds:
                    grid.add_kind(**properties(kind))
                for fill in layer.fills:
                    grid.fill(fill.at, fill.count, fill.kind)
                layers[grid] = layer
            return PlacedLevel({world.spawn(**properties(piece)): piece for piece in self.pieces}, layers)
        except BaseException:
            world.restore(before)
            raise


class PlacedLevel:
    """The bodies and the grids that `Level.spawn` made in a world."""

    pieces: Mapping[Body, Piece]
    """Each body, and the piece that it was made from."""
    grids: Mapping[str, Grid]
    """Each grid, by its name."""

    def __init__(self, pieces: dict[Body, Piece], layers: dict[Grid, LevelGrid]) -> None:
        self.pieces = pieces
        self.grids = {layer.name: grid for grid, layer in layers.items()}
        self._layers = layers
        self._layouts = {grid: (grid.min, grid.cell_size) for grid in layers}
        self._palettes = {grid: grid.kinds() for grid in layers}

    def piece(self, body: Body) -> Piece | None:
        """The piece behind a body, or the kind that fills a cell; `None` if it is not of this level."""
        cell = body.cell
        if cell is None:
            return self.pieces.get(body)
        kinds = self._layers[cell.grid].kinds if body.exists and self._owns(cell.grid) else []
        kind = cell.grid[cell.at] if kinds else None
        return kinds[kind] if kind is not None and kind < len(kinds) else None

    def remove(self) -> None:
        """Takes what is left of the level out of the world again."""
        for body in self.pieces:
            if body.exists:
                body.remove()
        for grid in self._layers:
            if self._owns(grid):
                grid.remove()

    def _owns(self, grid: Grid) -> bool:
        """The game may have removed one, and another grid taken its id."""
        if grid not in self._layers or grid not in grid.world.grids():
            return False
        palette = self._palettes[grid]
        return (grid.min, grid.cell_size) == self._layouts[grid] and grid.kinds()[: len(palette)] == palette


def load_level(
    path: str | os.PathLike[str],
    *,
    solid: str | Sequence[str] = (),
    one_way: str | Sequence[str] = (),
    sensor: str | Sequence[str] = (),
    spawn: str | Sequence[str] = (),
    unmerged: str | Sequence[str] = (),
    slope: str | Sequence[str] = (),
    polygons: bool = False,
    tile_objects: bool = False,
    grid: bool = False,
    auto: bool = False,
    level: str | None = None,
    selectors: str | None = None,
) -> Level:
    """Reads a Tiled map or world or an LDtk project, and the files that it refers to. Images are never opened.

    The keywords are the flags of `jostle import`. A selector is such as `layer:Ground`, `class:plank`, `name:hero` or
    `property:solid`. With none, or with `auto`, it picks what is plainly solid. Read the level's `notes`.

    Args:
        solid: Selects solids.
        one_way: Selects one-way platforms.
        sensor: Selects sensors.
        spawn: Selects spawn points.
        unmerged: Selects tiles that each stay a piece of their own.
        slope: Makes tiles into slopes, by the heights of their left and right edges, as in `tile:2=0,1`.
        polygons: Turns polygons, ellipses, turned rectangles and slanted tiles into boxes and slopes.
        tile_objects: Lets solid selectors take tile objects.
        grid: Makes a tile grid of each layer's tiles, so that a game can take out or put in any one of them.
        auto: Picks solids, slopes and ledges as it does with no selector, even though there are some.
        level: Reads one level of an LDtk project, or one map of a Tiled world.
        selectors: The contents, not the path, of a file of flags that serves all of a game's maps.
    """
    options = dict(locals())
    return _parse(json.loads(_native.read_level(options.pop("path"), options)))


def _parse(level: dict[str, Any]) -> Level:
    sets = [json.loads(text) for text in level["properties"]]

    def source(it: dict[str, Any]) -> Source:
        changed: dict[str, Any] = {"cell": it["cell"] and tuple(it["cell"]), "properties": sets[it["properties"]]}
        return Source(**it | changed)

    def placed(it: dict[str, Any]) -> dict[str, Any]:
        return it | {"min": Vec2(*it["min"]), "size": Vec2(*it["size"]), "source": source(it["source"])}

    def piece(it: dict[str, Any]) -> Piece:
        return Piece(**placed(dict(it, slope=it["slope"] and tuple(it["slope"]))))

    def grid(it: dict[str, Any]) -> LevelGrid:
        fills = [Fill(tuple(fill["at"]), tuple(fill["count"]), fill["kind"]) for fill in it["fills"]]
        return LevelGrid(it["name"], Vec2(*it["min"]), Vec2(*it["cell_size"]), list(map(piece, it["kinds"])), fills)

    return Level(
        pieces=list(map(piece, level["pieces"])),
        grids=list(map(grid, level["grids"])),
        spawn_points=[SpawnPoint(**placed(dict(it, position=Vec2(*it["position"])))) for it in level["spawn_points"]],
        tile_size=Vec2(*level["tile_size"]),
        notes=level["notes"],
    )
