"""A call that raises has changed nothing, and names its cause."""

from math import inf, nan

import jostle
import numpy as np
import pytest
from jostle import BadFileError, ClosedError, InvalidError, NotFoundError

BOX = {"min": (5, 0), "size": (1, 1)}
GONE = 3

REFUSALS = [
    (lambda w, h: w.spawn(min=(0, 0)), TypeError, "size"),
    (lambda w, h: w.spawn(**BOX, center=(0, 0)), TypeError, "not both"),
    (lambda w, h: w.spawn(**BOX, weight=2), TypeError, "weight"),
    (lambda w, h: w.spawn(**BOX, mass="2"), TypeError, "mass"),
    (lambda w, h: w.spawn(**BOX, mass=nan), InvalidError, "mass"),
    (lambda w, h: w.spawn(**BOX, kind="fluid"), InvalidError, "fluid"),
    (lambda w, h: w.spawn(**BOX, layer=2**32), InvalidError, "layer"),
    (lambda w, h: w.spawn(**BOX, user=-1), InvalidError, "user"),
    (lambda w, h: w.spawn(**BOX, one_way="+y"), InvalidError, "one_way"),
    (lambda w, h: w.spawn(**BOX, ignore=jostle.World().spawn(**BOX)), InvalidError, "another world"),
    (lambda w, h: h.set(mass=5, friction=-1), InvalidError, "friction"),
    (lambda w, h: setattr(h, "velocity", (inf, 0)), InvalidError, "velocity"),
    (lambda w, h: setattr(h, "velocity", (1, 2, 3)), (TypeError, ValueError), "2"),
    (lambda w, h: setattr(h, "velocty", (1, 2)), AttributeError, "velocty"),
    (lambda w, h: h.resize((1, 1), "down"), InvalidError, "down"),
    (lambda w, h: h.past_box(99), NotFoundError, "99"),
    (lambda w, h: w.body(GONE), NotFoundError, "3"),
    (lambda w, h: jostle.Body(w, GONE).min, NotFoundError, "3"),
    (lambda w, h: w.ray((0, 0), (nan, 0)), InvalidError, "NaN"),
    (lambda w, h: w.ray((0, 0), (1, 0), sensor=True), TypeError, "sensor"),
    (lambda w, h: w.events("touch"), InvalidError, "touch"),
    (lambda w, h: w.spawn_many(min=np.zeros((2, 3)), size=(1, 1)), InvalidError, "shape"),
    (lambda w, h: w.spawn_many(min=np.zeros((2, 2)), size=(1, 1), mass=[1, 2, 3]), InvalidError, "shape"),
    (lambda w, h: w.spawn_many(min=[(5, 0), (nan, 0)], size=(1, 1)), InvalidError, "index 1"),
    (lambda w, h: w.set_velocities([h], np.zeros(2)), InvalidError, "shape"),
    (lambda w, h: w.set_velocities([h, GONE], np.ones((2, 2))), NotFoundError, "index 1"),
    (lambda w, h: w.teleport_many([h, h], [(9, 9), (nan, 0)]), InvalidError, "index 1"),
    (lambda w, h: w.remove_many([h, GONE]), NotFoundError, "index 1"),
    (lambda w, h: w.read_mins(np.array([1.0])), TypeError, "integers"),
    (lambda w, h: w.read_mins([-1]), InvalidError, "id"),
    (lambda w, h: w.read_mins([h], out=np.zeros((2, 2))), InvalidError, "shape"),
    (lambda w, h: w.grids()[0].fill((0, 0), (1, 1), 7), NotFoundError, "7"),
    (lambda w, h: w.grids()[0].write((0, 0), [[0, 7]]), NotFoundError, "7"),
    (lambda w, h: w.restore(w), TypeError, "Checkpoint"),
    (lambda w, h: w.take_recording(), InvalidError, "not recording"),
    (lambda w, h: setattr(w, "threads", 0), InvalidError, "threads"),
    (lambda w, h: jostle.World.from_snapshot(w.snapshot()[:-1]), BadFileError, "snapshot"),
    (lambda w, h: jostle.Replay(w.snapshot()), BadFileError, "recording"),
    (lambda w, h: jostle.load_level("no such map.tmx"), FileNotFoundError, "no such map"),
]


@pytest.mark.parametrize(("call", "error", "cause"), REFUSALS)
def test_a_refused_call_changes_nothing(world, hero, call, error, cause):
    world.spawn(**BOX).remove()
    world.add_grid((0, 100), (1, 1)).add_kind()
    before = world.snapshot()
    with pytest.raises(error, match=cause):
        call(world, hero)
    assert world.snapshot() == before


def test_a_closed_world_refuses_all(world, hero):
    with world:
        grid = world.add_grid((0, 0), (1, 1))
    for call in (world.step, world.snapshot, world.ids, hero.remove, grid.fills, lambda: hero.mass, lambda: len(world)):
        with pytest.raises(ClosedError):
            call()
    world.close()
    assert world.closed and "closed" in repr(world)


def test_a_nan_in_a_bulk_edit_leaves_no_trace_in_a_recording(world, hero):
    world.start_recording()
    world.flush_recording()
    nothing = len(world.flush_recording())
    with pytest.raises(InvalidError):
        world.teleport_many([hero, hero], [(9, 9), (nan, 0)])
    assert len(world.flush_recording()) == nothing
