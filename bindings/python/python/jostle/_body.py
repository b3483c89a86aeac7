"""One body of a world."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, Unpack, cast, overload

from . import _native
from ._errors import InvalidError
from ._geometry import Box, Side, Slope, Vec2, Xy, box_of
from ._properties import Chase, Kind, Properties
from ._records import Cell, Contact, Hit, Move

if TYPE_CHECKING:
    from ._world import World

Out = TypeVar("Out")
In = TypeVar("In")


class _Property(Generic[Out, In]):
    """An attribute that the world holds."""

    def __init__(self, doc: str) -> None:
        self.__doc__ = doc

    def __set_name__(self, owner: type[Body], name: str) -> None:
        self._name = name

    @overload
    def __get__(self, body: None, owner: type[Body]) -> Self: ...
    @overload
    def __get__(self, body: Body, owner: type[Body]) -> Out: ...
    def __get__(self, body: Body | None, owner: type[Body]) -> Any:
        return self if body is None else rich(body._world, body._world._native.get(body._id, self._name))

    def __set__(self, body: Body, value: In) -> None:
        body._world._native.set(body._id, plain(body._world, {self._name: value}))


_Number = _Property[float, float]
_Whole = _Property[int, int]
_Flag = _Property[bool, bool]
_Pair = _Property[Vec2, Xy]
_SideOrNone = _Property[Side | None, Side | None]


class Body:
    """A body in a world, or a filled cell of one of its grids. Its properties can be read and assigned.

    It is only a handle: two are equal if they stand for the same body, and it can be a key of a dictionary. Once the
    body is removed, using it raises `NotFoundError`. Get one from `World.spawn` or `World.body`.
    """

    __slots__ = ("__weakref__", "_id", "_world")

    def __init__(self, world: World, id: int) -> None:
        self._world = world
        self._id = id

    kind = _Property[Kind, Kind]("What moves it. The default is `dynamic`.")
    size = _Pair("Width and height, each at least 0.001. Setting it keeps `min`; `resize` looks for room.")
    user = _Whole("64 bits of your own, which come back in events and hits.")
    mass = _Number("From 1e-6 to 1e12. The default is 1.")
    restitution = _Number("From 0, the default, to 1; or to 4 for a bumper that is not dynamic. The larger counts.")
    friction = _Number("Coulomb's coefficient; a pair uses the geometric mean. The default is 0 if dynamic, else 1.")
    gravity_scale = _Number("Multiplies the world's gravity. The default is 1.")
    damping = _Number("After gravity and steering, the velocity is divided by 1 + `damping` / tick rate.")
    max_speed = _Property[Vec2 | None, Xy | None]("A cap on the speed along each axis; 1e18 leaves one free.")
    chase = _Property[Chase | None, Chase | None]("Steers it on every tick.")
    pushable = _Flag("If false, other dynamic bodies can slow or stop it, but never move it.")
    layer = _Whole("The layers that it is on, as 32 bits. The default is 1.")
    mask = _Whole("The layers that it meets; all by default. Each of a pair must have the other's in its mask.")
    ignore = _Property["Body | None", "Body | None"]("One body that it never meets, such as its shooter.")
    sensor = _Flag("It blocks nothing and is blocked by nothing, and detects what it meets.")
    detect = _Whole("Layers that it detects as a sensor would, among those that it does not block. It needs `events`.")
    one_way = _SideOrNone("Only this face blocks. Not on dynamic bodies.")
    carry = _Flag("Whether a kinematic body takes its riders along, as it does by default.")
    surface_velocity = _Pair("Makes a conveyor. Not on dynamic bodies.")
    down = _SideOrNone("The side that it stands on. With `None`, where the world's gravity mainly points.")
    nudge = _Pair("How far it is shifted to get past a corner: y climbs steps, and x slips a jump past a ceiling.")
    events = _Flag("Whether it reports events. A new body does if it is a sensor.")
    soft = _Flag("Two soft bodies meet as discs, and give way. To any other it is an exact box. Only if dynamic.")
    inherit = _Flag("It keeps its speed in the world when it leaves a carrier or lands on one. Only if dynamic.")
    rideable = _Flag("It carries what stands on it. Only if dynamic.")
    attach = _Property["Body | None", "Body | None"]("A body that it goes along with. Only if kinematic.")
    time_scale = _Number("How fast its own time runs, from 0 to 16. The default is 1.")
    max_eject = _Property[float | None, float | None]("The longest push out of a wall; past it, it is `crushed`.")
    slope = _Property[Slope | None, Slope | None]("Makes it a right triangle. Not on dynamic bodies.")
    max_slope = _Number("The steepest slope that is ground to it, as rise over run. The default is 1. Only if dynamic.")
    slides = _Flag("No slope is ground to it: it slides down, unless friction holds it. Only if dynamic.")
    snap = _Number("If it stood on the ground and is not moving up, it follows a drop of up to this. Only if dynamic.")

    @property
    def world(self) -> World:
        """The world that it is in."""
        return self._world

    @property
    def id(self) -> int:
        """Counts from 1 in spawn order in every language, and only a `restore` frees one. A cell's is over 2**63."""
        return self._id

    @property
    def cell(self) -> Cell | None:
        """Its place, if it is of a tile grid. That holds even after the cell is emptied."""
        place = _native.cell_of(self._id)
        return place and Cell(self._world._grid(place[0]), (place[1][0], place[1][1]))

    @property
    def exists(self) -> bool:
        """Whether it is in the world."""
        return self._world._native.contains(self._id)

    @property
    def min(self) -> Vec2:
        """The corner with the smallest coordinates. Setting it teleports the body."""
        return self._pair("min")

    @min.setter
    def min(self, min: Xy) -> None:
        self.teleport(min)

    @property
    def center(self) -> Vec2:
        """Its middle. Setting it teleports the body."""
        return self._pair("center")

    @center.setter
    def center(self, center: Xy) -> None:
        self._world._native.teleport_center(self._id, center)

    @property
    def max(self) -> Vec2:
        """The corner with the largest coordinates."""
        return self._pair("max")

    @property
    def box(self) -> Box:
        """Its `min` and its `size`."""
        return Box(self._pair("min"), self._pair("size"))

    @property
    def velocity(self) -> Vec2:
        """Units a second, relative to its carrier if it has one. At most 1,000 units a tick on each axis."""
        return self._pair("velocity")

    @velocity.setter
    def velocity(self, velocity: Xy) -> None:
        self._world._native.set_velocity(self._id, velocity)

    @property
    def velocity_x(self) -> float:
        """Its velocity along x. Setting it leaves y to gravity."""
        return self.velocity.x

    @velocity_x.setter
    def velocity_x(self, speed: float) -> None:
        self._world._native.set_speed(self._id, 0, speed)

    @property
    def velocity_y(self) -> float:
        """Its velocity along y. Set it to jump."""
        return self.velocity.y

    @velocity_y.setter
    def velocity_y(self, speed: float) -> None:
        self._world._native.set_speed(self._id, 1, speed)

    @property
    def carrier_velocity(self) -> Vec2:
        """The velocity that its carrier lent it in the last step."""
        return self._pair("carrier_velocity")

    @property
    def push(self) -> Vec2:
        """How far it really moved in the last step, less what its velocity asked for."""
        return self._pair("push")

    @property
    def previous_min(self) -> Vec2:
        """Its `min` before the last step, for drawing between ticks."""
        return self._pair("previous_min")

    @property
    def touching(self) -> list[Side]:
        """Its sides that touch a blocking body."""
        return self._world._native.touching(self._id)

    @property
    def is_grounded(self) -> bool:
        """Whether its `down` side touches a blocking body."""
        return self._world._native.is_grounded(self._id)

    @property
    def is_suspended(self) -> bool:
        """Whether it is not static and meets the world's suspended region."""
        return self._world._native.is_suspended(self._id)

    def contacts(self) -> list[Contact]:
        """The blocking bodies that it touches, by side and then in spawn order."""
        rows = self._world._native.contacts(self._id)
        return [Contact(Body(self._world, other), user, side, Vec2(*normal)) for other, user, side, normal in rows]

    def properties(self) -> Properties:
        """Every property, as keywords that can be spawned again."""
        return cast(Properties, {name: getattr(self, name) for name, _ in _native.properties()})

    def past_box(self, tick: int) -> Box:
        """Where step `tick` left it, even if it has been removed since. The tick must be in the world's `history`."""
        return box_of(self._world._native.past_box(self._id, tick))

    def set(self, **changes: Unpack[Properties]) -> None:
        """Changes any of its properties at once. A cell cannot be changed: give it another kind."""
        self._world._native.set(self._id, plain(self._world, changes))

    def impulse(self, impulse: Xy) -> None:
        """Adds `impulse` over its mass to a dynamic body's velocity."""
        self._world._native.impulse(self._id, impulse)

    def teleport(self, min: Xy) -> None:
        """Puts it at `min`. It meets nothing on the way."""
        self._world._native.teleport(self._id, min)

    def move_to(self, min: Xy) -> None:
        """Sends a kinematic body to `min`. It gets there in the next step, exactly, and stops."""
        self._world._native.move_to(self._id, min)

    def move_by(self, by: Xy) -> Move:
        """Moves it now, sliding along what it meets. It pushes nothing."""
        min, hits = self._world._native.move_by(self._id, by)
        return Move(Vec2(*min), [hit_of(self._world, hit) for hit in hits])

    def test_move(self, by: Xy) -> Move:
        """What `move_by` would do, without doing it."""
        min, hits = self._world._native.test_move(self._id, by)
        return Move(Vec2(*min), [hit_of(self._world, hit) for hit in hits])

    def resize(self, size: Xy, anchor: Side) -> bool:
        """Resizes it if there is room, and says whether there was. Its `anchor` side stays put."""
        return self._world._native.resize(self._id, size, anchor)

    def drop_through(self) -> bool:
        """Lets it fall through the one-way bodies that it stands on, and says whether it did."""
        return self._world._native.drop_through(self._id)

    def remove(self) -> None:
        """Removes it, or empties its cell. Its contacts end in the next step."""
        self._world._native.remove(self._id)

    def _pair(self, name: str) -> Vec2:
        return Vec2._make(self._world._native.pair(self._id, name))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Body) and self._id == other._id and self._world is other._world

    def __hash__(self) -> int:
        return hash(self._id)

    def __reduce__(self) -> tuple[type[Body], tuple[World, int]]:
        return Body, (self._world, self._id)

    def __repr__(self) -> str:
        cell = self.cell
        return f"<Body at {cell.at} in grid {cell.grid.id}>" if cell else f"<Body {self._id}>"


def id_in(world: World, body: Body) -> int:
    if body._world is not world:
        raise InvalidError(f"{body!r} is of another world")
    return body._id


def plain(world: World, keywords: Mapping[str, object]) -> dict[str, object]:
    """As the native module has them: a body is `{"body": id}`, and a chase is a dictionary."""
    return {key: _plain_value(world, it) if isinstance(it, (Body, Chase)) else it for key, it in keywords.items()}


def _plain_value(world: World, value: Body | Chase) -> object:
    if isinstance(value, Body):
        return {"body": id_in(world, value)}
    return plain(world, {name: getattr(value, name) for name in Chase.__slots__})


def rich(world: World, value: Any) -> Any:
    """The way back, for the value of a property."""
    match value:
        case (float(), float()):
            return Vec2(*value)
        case {"body": id}:
            return Body(world, id)
        case dict():
            return Chase(**{key: rich(world, part) for key, part in value.items()})
    return value


def hit_of(world: World, row: _native._Hit) -> Hit:
    body, user, side, normal, fraction, point = row
    return Hit(Body(world, body), user, side, Vec2(*normal), fraction, Vec2(*point))
