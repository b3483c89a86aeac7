"""Pairs, boxes and sides."""

from __future__ import annotations

import math
from typing import Literal, NamedTuple, Protocol, SupportsFloat, TypeAlias

Side: TypeAlias = Literal["-x", "+x", "-y", "+y"]
"""A face of a box, named for the way that it looks."""

Slope: TypeAlias = tuple[Side, Side]
"""The two sides towards which a slanted face looks. With y up, `("-x", "+y")` is a floor that rises to the right."""


class Xy(Protocol):
    """Two numbers, as they go in: a tuple, a list, a NumPy array or a `pygame.Vector2`."""

    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> SupportsFloat: ...


class Vec2(NamedTuple):
    """Two numbers, as they come out. It is a tuple, but adds and scales as a vector."""

    x: float
    y: float

    @property
    def length(self) -> float:
        """How long it is, with the same bits on every machine."""
        return math.sqrt(self.x * self.x + self.y * self.y)

    def lerp(self, other: Xy, fraction: float) -> Vec2:
        """The point that is `fraction` of the way to another, as for drawing between ticks."""
        return self + (-self + other) * fraction

    def __add__(self, other: Xy) -> Vec2:  # type: ignore[override]
        x, y = _floats(other)
        return Vec2(self.x + x, self.y + y)

    def __radd__(self, other: Xy) -> Vec2:
        return self + other

    def __sub__(self, other: Xy) -> Vec2:
        x, y = _floats(other)
        return Vec2(self.x - x, self.y - y)

    def __rsub__(self, other: Xy) -> Vec2:
        return -self + other

    def __mul__(self, factor: float) -> Vec2:  # type: ignore[override]
        return Vec2(self.x * float(factor), self.y * float(factor))

    def __rmul__(self, factor: float) -> Vec2:  # type: ignore[override]
        return self * factor

    def __truediv__(self, divisor: float) -> Vec2:
        return Vec2(self.x / divisor, self.y / divisor)

    def __neg__(self) -> Vec2:
        return Vec2(-self.x, -self.y)


class Box(NamedTuple):
    """A box, by its corner with the smallest coordinates and its size. `pygame.Rect(box)` takes it."""

    min: Vec2
    size: Vec2


def box_of(row: tuple[tuple[float, float], tuple[float, float]]) -> Box:
    return Box(Vec2(*row[0]), Vec2(*row[1]))


def _floats(pair: Xy) -> tuple[float, float]:
    if len(pair) != 2:
        raise ValueError(f"a vector has 2 numbers, not {len(pair)}")
    return float(pair[0]), float(pair[1])
