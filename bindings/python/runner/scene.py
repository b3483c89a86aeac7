"""Plays a scene file with the package's own calls."""

import math
from typing import Any

from jostle import Body, Chase, Filter, Grid, World
from names import Names, Reference

Json = dict[str, Any]

LINKS = ("chase", "ignore", "attach")
"""The keys that may name a body which has yet to come."""
SECTIONS = {"format", "tick_rate", "gravity", "bounds", "history", "bodies", "grids", "suspended", "script"}
QUERIES = {"ray", "ray_all", "cast", "cast_all", "overlap", "point", "within", "nearest"}
ANSWERED = QUERIES | {"move", "test_move", "resize", "get_cells"}


def linked(key: str, value: Any) -> Reference | None:
    target = value["target"] if key == "chase" and value else value
    return None if isinstance(target, list) else target


class Scene:
    def __init__(self, file: Json) -> None:
        if unknown := file.keys() - SECTIONS:
            raise ValueError(f"a scene has no {min(unknown)!r}")
        if file["format"] != 1:
            raise ValueError("the scene's format must be 1")
        bounds = file.get("bounds")
        settings = {key: file[key] for key in ("tick_rate", "gravity", "history") if key in file}
        self.world = World(bounds=bounds and (bounds["min"], bounds["size"]), **settings)
        self.names = Names(self.world)
        self._script: list[Json] = file.get("script", [])
        self._waiting: dict[Body, Json] = {}
        for keys in file.get("bodies", []):
            self._spawn(keys)
        for keys in file.get("grids", []):
            self._add_grid(keys)
        for box in file.get("suspended", []):
            self.world.suspend_region(**box)

    def step(self) -> list[tuple[str, Any]]:
        """Applies the next tick's commands and steps. Gives each command that has an answer, and that answer."""
        tick = self.world.tick + 1
        due = [cue for cue in self._script if cue["tick"] <= tick <= (cue.get("until") or cue["tick"])]
        answers = [(cue["do"].lower(), self._apply(cue["do"].lower(), cue)) for cue in due]
        self.world.step()
        return [(verb, answer) for verb, answer in answers if verb in ANSWERED]

    def _apply(self, verb: str, it: Json) -> object:
        if verb in QUERIES:
            return self._query(verb, it)
        match verb:
            case "spawn":
                self._spawn(it["body"])
            case "set_gravity":
                self.world.gravity = it["gravity"]
            case "suspend_region":
                self.world.suspend_region(it["min"], it["size"])
            case "resume_region":
                self.world.resume_region(it["min"], it["size"])
            case "add_grid":
                self._add_grid(it["grid"])
            case "remove_grid":
                self.names.grid(it["grid"]).remove()
            case "add_cell_kind":
                self.names.grid(it["grid"]).add_kind(**self._keywords(it["kind"]))
            case "set_cells":
                self._fill(self.names.grid(it["grid"]), it)
            case "get_cells":
                return self.names.grid(it["grid"]).fills_in(it["at"], it.get("count", (1, 1)))
            case _:
                return self._edit(verb, self.names.body(it["body"]), it)
        return None

    def _edit(self, verb: str, body: Body, it: Json) -> object:
        match verb:
            case "remove":
                body.remove()
            case "set":
                self._set(body, {key: it[key] for key in it if key not in ("tick", "until", "do", "body")})
            case "set_velocity":
                set_velocity(body, *it["velocity"])
            case "impulse":
                body.impulse(it["impulse"])
            case "teleport":
                body.teleport(it["min"])
            case "move_to":
                body.move_to(it["min"])
            case "drop_through":
                body.drop_through()
            case "move":
                return body.move_by(it["by"]).hits
            case "test_move":
                return body.test_move(it["by"]).hits
            case "resize":
                return body.resize(it["size"], it["anchor"])
            case _:
                raise ValueError(f"there is no command {verb!r}")
        return None

    def _query(self, verb: str, it: Json) -> object:
        keys: Any = {key: it[key] for key in ("mask", "sensors", "one_ways", "as_of") if key in it}
        seen: Filter = keys | {"ignore": None if it.get("ignore") is None else self.names.recall(it["ignore"])}
        match verb:
            case "ray":
                return self.world.ray(it["from"], it["to"], **seen)
            case "ray_all":
                return self.world.ray_all(it["from"], it["to"], **seen)
            case "cast":
                return self.world.cast(it["min"], it["size"], it["by"], **seen)
            case "cast_all":
                return self.world.cast_all(it["min"], it["size"], it["by"], **seen)
            case "overlap":
                return self.world.overlap(it["min"], it["size"], **seen)
            case "point":
                return self.world.point(it["at"], **seen)
            case "within":
                return self.world.within(it["at"], it["radius"], **seen)
            case _:
                radius = math.inf if it.get("radius") is None else it["radius"]
                return self.world.nearest(it["at"], it.get("count", 1), radius, **seen)

    def _spawn(self, keys: Json) -> None:
        self._note(self.world.spawn(**self._keywords(keys)), keys)

    def _set(self, body: Body, keys: Json) -> None:
        body.set(**self._keywords(keys))
        self._note(body, keys)

    def _add_grid(self, keys: Json) -> None:
        grid = self.world.add_grid(keys.get("min", (0, 0)), keys["cell"])
        self.names.name_grid(grid, keys.get("name"))
        for kind in keys.get("kinds", []):
            grid.add_kind(**self._keywords(kind))
        for fill in keys.get("fills", []):
            self._fill(grid, fill)

    def _fill(self, grid: Grid, fill: Json) -> None:
        grid.fill(fill["at"], fill.get("count", (1, 1)), fill["kind"])
        self._complete_links()

    def _note(self, body: Body, keys: Json) -> None:
        """Keeps what the world cannot: a name, and links to bodies that are not there yet."""
        if "name" in keys:
            self.names.name_body(body, keys["name"])
        links = self._waiting.pop(body, {}) | {key: keys[key] for key in LINKS if key in keys}
        if absent := {key: value for key, value in links.items() if self._is_absent(key, value)}:
            self._waiting[body] = absent
        self._complete_links()

    def _is_absent(self, key: str, value: Any) -> bool:
        other = linked(key, value)
        return other is not None and self.names.find(other) is None

    def _complete_links(self) -> None:
        for body, links in list(self._waiting.items()):
            has_come = not all(self._is_absent(key, value) for key, value in links.items())
            if has_come and self._waiting.pop(body, {}) and body.exists:
                self._set(body, links)

    def _keywords(self, keys: Json) -> Json:
        links = {key: self._link(key, keys[key]) for key in LINKS if keys.get(key) is not None}
        return {key: value for key, value in keys.items() if key != "name"} | links

    def _link(self, key: str, value: Any) -> Body | Chase | None:
        reference = linked(key, value)
        if reference is None:
            return Chase(**value)
        other = self.names.find(reference)
        return Chase(**value | {"target": other}) if other and key == "chase" else other


def set_velocity(body: Body, x: float | None, y: float | None) -> None:
    if x is not None and y is not None:
        body.velocity = (x, y)
    elif x is not None:
        body.velocity_x = x
    elif y is not None:
        body.velocity_y = y
