"""The world."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Self, Unpack

from . import _arrays, _native
from ._arrays import Bodies, Floats, Ids
from ._body import Body, hit_of, plain
from ._errors import InvalidError, NotFoundError
from ._geometry import Box, Side, Vec2, Xy, box_of
from ._grid import Grid
from ._properties import Filter, Properties
from ._records import Event, EventKind, Hit, Nearby

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class World:
    """Boxes, and the rules that move them one fixed tick at a time.

    Edit it, call `step`, then read bodies and `events`. `len(world)` counts its bodies, and it iterates over them.
    Python's threads may share it, and take turns. It can be pickled and copied, with its bodies; a recording under
    way and the ticks in its history stay behind in a pickle.
    """

    def __init__(
        self,
        *,
        gravity: Xy = (0, 0),
        tick_rate: float = 60,
        bounds: tuple[Xy, Xy] | None = None,
        threads: int = 1,
        sleep: bool = True,
        history: int = 0,
    ) -> None:
        """An empty world at tick 0.

        Args:
            gravity: Units a second, squared. Units and the direction of y are yours.
            tick_rate: Steps a second.
            bounds: A `min` and a `size`. A moving body wholly outside that box is removed, with a `left` event.
            threads: How many share a step, from 1 to 1,024. Results are the same on any number.
            sleep: Whether what rests is left out of the step. Results are the same either way.
            history: How many ticks back a query may look, with `as_of`.
        """
        if bounds is not None and len(bounds) != 2:
            raise InvalidError("bounds must be a min and a size, such as ((0, 0), (80, 45))")
        box = None if bounds is None else dict(zip(("min", "size"), bounds, strict=True))
        effort = {"threads": threads, "sleep": sleep, "history": history}
        self._hold(_native.World({"gravity": gravity, "tick_rate": tick_rate, "bounds": box, **effort}), threads, sleep)

    @classmethod
    def from_snapshot(cls, snapshot: bytes, *, threads: int = 1, sleep: bool = True, history: int = 0) -> Self:
        """The world in a `snapshot` from any language, which has the same future as the original."""
        native = _native.World.load(snapshot, {"threads": threads, "sleep": sleep, "history": history})
        return cls.__new__(cls)._hold(native, threads, sleep)

    # The step

    def step(self) -> None:
        """Advances the world by one tick. Other Python threads run meanwhile."""
        self._native.step(self._threads)

    def events(self, *kinds: EventKind) -> list[Event]:
        """What happened in the last step to the bodies that have their `events` on. With `kinds`, only those."""
        return [
            Event(kind, Body(self, body), Body(self, other), side, Vec2(*normal), *rest)  # type: ignore[arg-type]
            for kind, body, other, side, normal, *rest in self._native.events(kinds)
        ]

    @property
    def tick(self) -> int:
        """The last step that was taken. The first is 1."""
        return self._native.tick()

    @property
    def tick_rate(self) -> float:
        """Steps a second."""
        return self._native.tick_rate()

    @property
    def gravity(self) -> Vec2:
        """Units a second, squared."""
        return Vec2(*self._native.gravity())

    @gravity.setter
    def gravity(self, gravity: Xy) -> None:
        self._native.set_gravity(gravity)

    @property
    def down(self) -> Side | None:
        """Where gravity mainly points: the side that bodies stand on by default."""
        return self._native.down()

    @property
    def bounds(self) -> Box | None:
        """The box outside which bodies are removed."""
        row = self._native.bounds()
        return row and box_of(row)

    @property
    def awake(self) -> int:
        """How many bodies the next step will work on: those neither static nor asleep."""
        return self._native.awake()

    @property
    def threads(self) -> int:
        """How many share a step."""
        return self._threads

    @threads.setter
    def threads(self, threads: int) -> None:
        self._native.set_threads(threads)
        self._threads = threads

    @property
    def sleep(self) -> bool:
        """Whether what rests is left out of the step."""
        return self._sleep

    @sleep.setter
    def sleep(self, sleep: bool) -> None:
        self._native.set_sleep(sleep)
        self._sleep = sleep

    def profile(self) -> dict[str, float]:
        """The seconds that each phase of the last step took."""
        return dict(self._native.profile())

    def suspend_region(self, min: Xy, size: Xy) -> None:
        """Stops time for each body that touches a box, or comes to it later, as when a game unloads the cells there."""
        self._native.suspend_region(min, size)

    def resume_region(self, min: Xy, size: Xy) -> None:
        """Takes a box out of the suspended region."""
        self._native.resume_region(min, size)

    def suspended_region(self) -> list[Box]:
        """The suspended region, as boxes that do not overlap."""
        return [box_of(row) for row in self._native.suspended_region()]

    # Bodies and grids

    def spawn(self, **properties: Unpack[Properties]) -> Body:
        """Adds a body. It needs a `size`, and a `min` or a `center`; `Body` describes the other keywords.

        If it is inside another, the next step pushes it out.
        """
        return Body(self, self._native.spawn(plain(self, properties)))

    def body(self, id: int) -> Body:
        """The body with this id, such as one from `spawn_many`."""
        if id not in self:
            raise NotFoundError(f"there is no body {id!r}")
        return Body(self, int(id))

    def bodies(self) -> list[Body]:
        """Every body but the cells of grids, in spawn order."""
        return [Body(self, id) for id in memoryview(self._native.ids()).cast("Q")]

    def add_grid(self, min: Xy, cell_size: Xy) -> Grid:
        """Adds a tile grid with no kinds and no cells filled. Its cell (0, 0) is the box of that size at `min`."""
        return self._grid(self._native.add_grid(min, cell_size))

    def grids(self) -> list[Grid]:
        """Every tile grid, in order of id."""
        return [self._grid(id) for id in self._native.grids()]

    # Many bodies at once

    def spawn_many(self, **properties: Any) -> Ids:
        """Adds a body for each row of `min` or `center`, all or none, and returns an array of their ids.

        The keywords are those of `spawn`. A number or a pair holds for all; an array of the shape (n,) or (n, 2) has
        one for each.

        >>> World().spawn_many(min=[(0, 0), (2, 0)], size=(1, 1), mass=[1, 5]).tolist()
        [1, 2]
        """
        shared, floats, wholes = _arrays.split(properties)
        return _arrays.view(self._native.spawn_many(plain(self, shared), floats, wholes), "uint64")

    def ids(self) -> Ids:
        """The id of every body but the cells of grids, in spawn order."""
        return _arrays.view(self._native.ids(), "uint64")

    def moved(self) -> Ids:
        """The ids of the bodies that the last step moved, in spawn order."""
        return _arrays.view(self._native.moved(), "uint64")

    def read_mins(self, bodies: Bodies, out: Floats | None = None) -> Floats:
        """The `min` of each of some bodies or ids, as an array of the shape (n, 2). It fills `out` if there is one."""
        return _arrays.read(self, "min", bodies, out)

    def read_centers(self, bodies: Bodies, out: Floats | None = None) -> Floats:
        """As `read_mins`, for each `center`."""
        return _arrays.read(self, "center", bodies, out)

    def read_sizes(self, bodies: Bodies, out: Floats | None = None) -> Floats:
        """As `read_mins`, for each `size`."""
        return _arrays.read(self, "size", bodies, out)

    def read_velocities(self, bodies: Bodies, out: Floats | None = None) -> Floats:
        """As `read_mins`, for each `velocity`."""
        return _arrays.read(self, "velocity", bodies, out)

    def read_previous_mins(self, bodies: Bodies, out: Floats | None = None) -> Floats:
        """As `read_mins`, for each `previous_min`."""
        return _arrays.read(self, "previous_min", bodies, out)

    def set_velocities(self, bodies: Bodies, velocities: ArrayLike) -> None:
        """Sets the velocity of each body, or of none, from an array of the shape (n, 2)."""
        ids = _arrays.ids_of(self, bodies)
        self._native.set_velocities(ids, _arrays.numbers(velocities, "velocities", (len(ids), 2)))

    def teleport_many(self, bodies: Bodies, mins: ArrayLike) -> None:
        """Teleports each body, or none, by an array of the shape (n, 2)."""
        ids = _arrays.ids_of(self, bodies)
        self._native.teleport_many(ids, _arrays.numbers(mins, "mins", (len(ids), 2)))

    def impulse_many(self, bodies: Bodies, impulses: ArrayLike) -> None:
        """Gives an impulse to each body, or to none, from an array of the shape (n, 2)."""
        ids = _arrays.ids_of(self, bodies)
        self._native.impulse_many(ids, _arrays.numbers(impulses, "impulses", (len(ids), 2)))

    def remove_many(self, bodies: Bodies) -> None:
        """Removes each body, or none."""
        self._native.remove_many(_arrays.ids_of(self, bodies))

    # Queries

    def ray(self, start: Xy, end: Xy, **filter: Unpack[Filter]) -> Hit | None:
        """The first body on the way from one point to another. Edges count as solid, so none slips through a seam."""
        row = self._native.ray(start, end, plain(self, filter))
        return row and hit_of(self, row)

    def ray_all(self, start: Xy, end: Xy, **filter: Unpack[Filter]) -> list[Hit]:
        """Every body on a ray, nearest first."""
        return [hit_of(self, row) for row in self._native.ray_all(start, end, plain(self, filter))]

    def cast(self, min: Xy, size: Xy, by: Xy, **filter: Unpack[Filter]) -> Hit | None:
        """The first body that a box would run into as it moves `by`. It slides freely along what it only touches."""
        row = self._native.cast(min, size, by, plain(self, filter))
        return row and hit_of(self, row)

    def cast_all(self, min: Xy, size: Xy, by: Xy, **filter: Unpack[Filter]) -> list[Hit]:
        """Every body in the way of a cast, nearest first."""
        return [hit_of(self, row) for row in self._native.cast_all(min, size, by, plain(self, filter))]

    def overlap(self, min: Xy, size: Xy, **filter: Unpack[Filter]) -> list[Body]:
        """The bodies that share area with a box, in spawn order."""
        return [Body(self, id) for id in self._native.overlap(min, size, plain(self, filter))]

    def point(self, at: Xy, **filter: Unpack[Filter]) -> list[Body]:
        """The bodies that a point is in or on, in spawn order."""
        return [Body(self, id) for id in self._native.point(at, plain(self, filter))]

    def within(self, at: Xy, radius: float, **filter: Unpack[Filter]) -> list[Body]:
        """The bodies of which some part is no further than `radius` from a point, in spawn order."""
        return [Body(self, id) for id in self._native.within(at, radius, plain(self, filter))]

    def nearest(self, at: Xy, count: int = 1, radius: float = math.inf, **filter: Unpack[Filter]) -> list[Nearby]:
        """Up to `count` bodies within `radius` of a point, nearest first."""
        rows = self._native.nearest(at, count, radius, plain(self, filter))
        return [Nearby(Body(self, id), user, distance) for id, user, distance in rows]

    @property
    def history(self) -> int:
        """How many ticks back a query may look, with `as_of`."""
        return self._native.history()

    @history.setter
    def history(self, ticks: int) -> None:
        self._native.set_history(ticks)

    @property
    def past_ticks(self) -> range:
        """The ticks that the history holds."""
        ends = self._native.past_ticks()
        return range(ends[0], ends[1] + 1) if ends else range(0)

    # Saving and rewinding

    def hash(self) -> int:
        """64 bits for all that decides its future, the same on every machine and in every language."""
        return self._native.hash()

    def diff(self, other: World) -> list[str]:
        """How another world differs in all that the hash covers, one line each."""
        return self._native.diff(native_of(other, World))

    def snapshot(self) -> bytes:
        """The world as bytes, for a file or the wire."""
        return self._native.checkpoint().snapshot()

    def copy(self) -> Self:
        """Another world with the same future. Its bodies have the same ids."""
        return type(self).__new__(type(self))._hold(self._native.copy(), self._threads, self._sleep, vars(self))

    __copy__ = copy

    def checkpoint(self) -> Checkpoint:
        """Notes the world as it is, for `restore`. That is much quicker than a snapshot."""
        return Checkpoint(self._native.checkpoint())

    def restore(self, checkpoint: Checkpoint) -> None:
        """Becomes the world in a checkpoint, which may be of any world. Each `Body` goes on by its id.

        That includes its events and its next id. So drop each `Body` that was spawned since: its id will be used again.
        """
        self._native.restore(native_of(checkpoint, Checkpoint))

    def start_recording(self) -> None:
        """Starts a recording, in place of any under way: a snapshot, and then every edit and each step's hash."""
        self._native.start_recording()

    @property
    def is_recording(self) -> bool:
        """Whether a recording is under way."""
        return self._native.is_recording()

    def flush_recording(self) -> bytes:
        """Hands over what has been recorded since the last call, and goes on. The parts, joined, are the recording."""
        return self._native.flush_recording()

    def take_recording(self) -> bytes:
        """Ends the recording, and returns all of it that was not flushed."""
        return self._native.take_recording()

    def close(self) -> None:
        """Frees its memory and threads now, as leaving a `with` block does. Any later use raises `ClosedError`."""
        self._native.close()

    @property
    def closed(self) -> bool:
        """Whether it has been closed."""
        return self._native.is_closed()

    def _hold(self, native: _native.World, threads: int, sleep: bool, rest: dict[str, Any] | None = None) -> Self:
        vars(self).update(rest or {})
        self._native, self._threads, self._sleep = native, int(threads), sleep
        return self

    def _grid(self, id: int) -> Grid:
        return Grid(self, id)

    def __len__(self) -> int:
        return self._native.len()

    def __bool__(self) -> bool:
        return True

    def __iter__(self) -> Iterator[Body]:
        return iter(self.bodies())

    def __contains__(self, body: Body | int) -> bool:
        if isinstance(body, Body):
            return body.world is self and body.exists
        return 0 <= body < 2**64 and self._native.contains(body)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_native": (self.snapshot(), self.history)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        (snapshot, history), threads, sleep = state["_native"], state["_threads"], state["_sleep"]
        loaded = World.from_snapshot(snapshot, threads=threads, sleep=sleep, history=history)
        self._hold(loaded._native, threads, sleep, state)

    def __repr__(self) -> str:
        return "<World, closed>" if self.closed else f"<World at tick {self.tick}, with {len(self)} bodies>"


class Checkpoint:
    """A world at one moment, from `World.checkpoint`. It copies the bodies that are awake, and shares the rest."""

    __slots__ = ("_native",)

    def __init__(self, native: _native.Checkpoint) -> None:
        self._native = native

    @property
    def tick(self) -> int:
        """The world's tick when this was taken."""
        return self._native.tick()

    def snapshot(self) -> bytes:
        """What the world's `snapshot` gave when this was taken. On another thread, it does not hold the world up."""
        return self._native.snapshot()

    def __getstate__(self) -> bytes:
        return self.snapshot()

    def __setstate__(self, snapshot: bytes) -> None:
        self._native = World.from_snapshot(snapshot)._native.checkpoint()

    def __repr__(self) -> str:
        return f"<Checkpoint at tick {self.tick}>"


def native_of(given: World | Checkpoint, wanted: type) -> Any:
    if not isinstance(given, wanted):
        raise TypeError(f"a {wanted.__name__} is needed, not a value of type {type(given).__name__}")
    return given._native
