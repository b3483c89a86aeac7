"""What steps and queries tell. They are no tuples, so that they can gain fields."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias

from ._geometry import Side, Vec2

if TYPE_CHECKING:
    from ._body import Body
    from ._grid import Grid

EventKind: TypeAlias = Literal["begin", "ongoing", "end", "enter", "inside", "exit", "crushed", "left"]
"""A contact's first tick, each later one and the first without it; the same for sharing area with something
detected; each tick in which a body has no room; and leaving the world's bounds."""


@dataclass(slots=True)
class Event:
    """Something that happened in the last step, told from the view of a body that has its `events` on."""

    kind: EventKind
    body: Body
    """To whom. It may have been removed since."""
    other: Body
    """With whom. It too may have been removed. On `left` it is `body` again."""
    side: Side
    """The face of `body`."""
    normal: Vec2
    """The unit vector from the face of `other` towards `body`."""
    user: int
    """The `user` of `body`."""
    other_user: int
    """The `user` of `other`."""
    speed: float
    """On `begin` and `ongoing`, the speed at which the two were closing; else 0."""
    impulse: float
    """On `begin` and `ongoing`, the momentum that passed between them in this tick; else 0."""
    fraction: float
    """On `enter`, the fraction of the tick at which it happened; else 0."""


@dataclass(slots=True)
class Hit:
    """A body that a ray, a cast or a move ran into."""

    body: Body
    user: int
    """Its `user`."""
    side: Side
    """Its face that was hit."""
    normal: Vec2
    """The unit vector that points out of that face."""
    fraction: float
    """How far along the way, from 0 to 1."""
    point: Vec2
    """Where the tip of the ray, or the `min` of the box, was then."""


@dataclass(slots=True)
class Nearby:
    """A body that is near a point."""

    body: Body
    user: int
    """Its `user`."""
    distance: float
    """From the point to the nearest part of it."""


@dataclass(slots=True)
class Contact:
    """A blocking body whose face lies against another's."""

    other: Body
    other_user: int
    """The `user` of `other`."""
    side: Side
    """The face of the body that was asked."""
    normal: Vec2
    """The unit vector from the face of `other` towards the body."""


@dataclass(slots=True)
class Move:
    """Where a move ends, and what it ran into."""

    min: Vec2
    """The body's `min` after the move."""
    hits: list[Hit]
    """What stopped it, in order: at most one body on each axis."""


@dataclass(frozen=True, slots=True)
class Cell:
    """A place in a tile grid."""

    grid: Grid
    at: tuple[int, int]
    """Its column and its row."""


@dataclass(frozen=True, slots=True)
class Fill:
    """A rectangle of cells that are all of one kind."""

    at: tuple[int, int]
    """Its first column and row."""
    count: tuple[int, int]
    """How many columns and rows it has."""
    kind: int
    """An index into the grid's kinds."""
