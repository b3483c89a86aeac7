"""NumPy arrays on their way in and out. NumPy is imported on first use, as that takes longer than all the rest."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _native
from ._body import Body, id_in
from ._errors import InvalidError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from ._world import World

Ids: TypeAlias = "NDArray[np.uint64]"
Floats: TypeAlias = "NDArray[np.floating[Any]]"
Bodies: TypeAlias = "NDArray[np.integer[Any]] | Iterable[Body | int]"
Columns: TypeAlias = "list[tuple[str, NDArray[Any]]]"

_WIDTHS = dict(_native.properties(), center=2)


def view(data: bytearray, dtype: str) -> NDArray[Any]:
    import numpy as np

    return np.frombuffer(data, dtype)


def ids_of(world: World, bodies: Bodies) -> Ids:
    import numpy as np

    if not isinstance(bodies, np.ndarray):
        ids = (id_in(world, body) if isinstance(body, Body) else body.__index__() for body in bodies)
        try:
            return np.fromiter(ids, np.uint64)
        except AttributeError:
            raise TypeError("bodies must be bodies or their ids") from None
        except OverflowError:
            raise InvalidError("an id must be from 1 to 2**64 - 1") from None
    if bodies.dtype.kind not in "iu":
        raise TypeError(f"ids must be integers, not {bodies.dtype}")
    if bodies.ndim != 1:
        raise InvalidError(f"ids must have one dimension, not the shape {bodies.shape}")
    if bodies.dtype.kind == "i" and (bodies < 0).any():
        raise InvalidError("an id cannot be negative")
    return np.require(bodies, np.uint64, ["C", "A"])


def numbers(values: ArrayLike, name: str, shape: tuple[int, ...] | None = None) -> NDArray[np.float64]:
    import numpy as np

    array = np.asarray(values)
    if array.dtype.kind not in "iuf":
        raise TypeError(f"{name} must be numbers, not {array.dtype}")
    if shape is not None and array.shape != shape and not (array.size == 0 == shape[0]):
        raise InvalidError(f"{name} must have the shape {shape}, not {array.shape}")
    return np.require(array, np.float64, ["C", "A"])


def read(world: World, name: str, bodies: Bodies, out: Floats | None) -> Floats:
    import numpy as np

    pairs = view(world._native.read_pairs(name, ids_of(world, bodies)), "float64").reshape(-1, 2)
    if out is None:
        return pairs
    if not isinstance(out, np.ndarray) or out.dtype.kind != "f":
        raise TypeError("out must be a NumPy array of floats")
    if out.shape != pairs.shape:
        raise InvalidError(f"out must have the shape {pairs.shape}, not {out.shape}")
    out[...] = pairs
    return out


def split(keywords: Mapping[str, Any]) -> tuple[dict[str, object], Columns, Columns]:
    """The keywords that hold for all bodies, and those with a float or an integer for each."""
    import numpy as np

    places = keywords.get("min", keywords.get("center"))
    count = len(places) if places is not None and np.ndim(places) == 2 else None
    if places is not None and count is None:
        raise InvalidError(f"min or center must have the shape (n, 2), not {np.shape(places)}")

    shared: dict[str, object] = {}
    floats: Columns = []
    wholes: Columns = []
    for name, value in keywords.items():
        width = _WIDTHS.get(name, 0)
        if count is None or width == 0 or np.ndim(value) < width:
            shared[name] = value
            continue
        column, given = numbers(value, name, (count, 2)[:width]), np.asarray(value)
        if given.dtype.kind in "iu" and not (given < 0).any():
            wholes.append((name, np.require(given, np.uint64, ["C", "A"])))
        else:
            floats.append((name, column))
    return shared, floats, wholes
