"""The keyword arguments of bodies and queries."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias, TypedDict

from ._geometry import Side, Slope, Xy

if TYPE_CHECKING:
    from ._body import Body

Kind: TypeAlias = Literal["dynamic", "static", "kinematic"]
"""What moves a body: gravity and other bodies, nothing, or its velocity whatever is in the way."""


@dataclass(frozen=True, slots=True)
class Chase:
    """Steering: each tick, the velocity turns to `speed` from the body's centre towards `target`."""

    target: Body | Xy
    """A point, or the centre of a body. The chase ends if that body is removed."""
    speed: float
    """Units a second."""
    acceleration: float | None = None
    """The most that the velocity changes in a second. With `None` it turns at once."""
    around: float | None = None
    """With a length, it goes round the static bodies that block it, by a field of cells of that size."""


class Properties(TypedDict, total=False):
    """The keywords of `World.spawn` and `Body.set`. `Body` describes each, as the attribute of that name."""

    kind: Kind
    min: Xy
    center: Xy
    size: Xy
    velocity: Xy
    user: int
    mass: float
    restitution: float
    friction: float
    gravity_scale: float
    damping: float
    max_speed: Xy | None
    chase: Chase | None
    pushable: bool
    layer: int
    mask: int
    ignore: Body | None
    sensor: bool
    detect: int
    one_way: Side | None
    carry: bool
    surface_velocity: Xy
    down: Side | None
    nudge: Xy
    events: bool
    soft: bool
    inherit: bool
    rideable: bool
    attach: Body | None
    time_scale: float
    max_eject: float | None
    slope: Slope | None
    max_slope: float
    slides: bool
    snap: float


class Filter(TypedDict, total=False):
    """The keywords of a query, which say what it sees. By default: all but sensors."""

    mask: int
    """Only bodies on one of these layers."""
    ignore: Body | None
    """Not this body, such as the one that is looking."""
    sensors: bool
    """Sensors too."""
    one_ways: bool
    """One-way bodies too, as it does by default."""
    as_of: int | None
    """The bodies as this step left them, and not as they are. It must be in the world's `history`."""
