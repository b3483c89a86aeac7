"""What a scene file and a log call bodies and grids."""

import re

from jostle import Body, Grid, World

Reference = str | int

CELL = re.compile(r"(.*)\[\s*(-?\d+)\s*,\s*(-?\d+)\s*\]")


class Names:
    def __init__(self, world: World) -> None:
        self._world = world
        self._bodies: dict[str, Body] = {}
        self._body_names: dict[Body, str] = {}
        self._grid_names: dict[Grid, str] = {}

    def name_body(self, body: Body, name: str | None) -> None:
        self._bodies.pop(self._body_names.pop(body, ""), None)
        if name is None:
            return
        if self.find(name):
            raise ValueError(f"the name {name!r} is taken")
        self._bodies[name], self._body_names[body] = body, name

    def name_grid(self, grid: Grid, name: str | None) -> None:
        self._grid_names.pop(grid, None)
        if name is not None:
            self._grid_names[grid] = name

    def recall(self, reference: Reference) -> Body | None:
        """The body that last had a name, even if it is gone, or that has an id or a cell."""
        if not isinstance(reference, str):
            return self._world.body(int(reference)) if int(reference) in self._world else None
        if reference in self._bodies:
            return self._bodies[reference]
        cell = CELL.fullmatch(reference)
        grid = cell and self._find_grid(cell[1])
        return grid.body((int(cell[2]), int(cell[3]))) if cell and grid else None

    def find(self, reference: Reference) -> Body | None:
        body = self.recall(reference)
        return body if body and body.exists else None

    def body(self, reference: Reference) -> Body:
        if body := self.find(reference):
            return body
        raise LookupError(f"there is no body {reference!r}")

    def grid(self, reference: Reference) -> Grid:
        if grid := self._find_grid(reference):
            return grid
        raise LookupError(f"there is no grid {reference!r}")

    def refer(self, body: Body) -> Reference:
        if cell := body.cell:
            return f"{self.refer_to_grid(cell.grid)}[{cell.at[0]},{cell.at[1]}]"
        return self._body_names.get(body, body.id)

    def refer_to_grid(self, grid: Grid) -> Reference:
        return self._grid_names.get(grid, grid.id)

    def _find_grid(self, reference: Reference) -> Grid | None:
        grids = self._world.grids()
        named = (grid for grid in grids if self._grid_names.get(grid) == reference)
        return next(named, None) or next((grid for grid in grids if str(grid.id) == str(reference)), None)
