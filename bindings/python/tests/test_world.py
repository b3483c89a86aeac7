"""What a scene file cannot reach: arrays, levels, pickles and threads."""

import copy
import multiprocessing
import pickle
import sys
import threading
from pathlib import Path

import jostle
import numpy as np
import pytest

MAP = Path(__file__).parents[3] / "crates/level/tests/fixtures/cave.tmx"


def heap(threads=1):
    world = jostle.World(gravity=(0, -30), threads=threads)
    world.spawn(kind="static", min=(-1, -1), size=(200, 1))
    world.spawn_many(min=np.mgrid[0:120:2, 0:120:2].reshape(2, -1).T, size=(1, 1))
    return world


def stepped(world, ticks=20):
    for _ in range(ticks):
        world.step()
    return world.hash()


def test_every_property_can_be_read_assigned_and_spawned_again(world, hero):
    hero.set(chase=jostle.Chase(world.body(1), 2, around=1), max_speed=(3, 4), user=2**64 - 1, ignore=world.body(1))
    before, properties = world.hash(), hero.properties()
    assert set(properties) == set(jostle.Properties.__annotations__) - {"center"}
    for name, value in properties.items():
        setattr(hero, name, value)
    assert world.hash() == before
    assert world.spawn(**properties).properties() == properties


def test_a_bulk_spawn_is_the_same_as_one_at_a_time(world):
    twin, centers = world.copy(), np.arange(12, dtype=np.float32).reshape(2, 6).T[::2]
    users = np.array([1, 2**53 + 1, 2**64 - 1], np.uint64)
    ids = world.spawn_many(center=centers, size=(1, 2), user=users, mass=[1, 2.5, 3], soft=True)
    for center, user, mass in zip(centers, users, [1, 2.5, 3], strict=True):
        twin.spawn(center=center, size=(1, 2), user=user, mass=mass, soft=True)
    assert world.diff(twin) == []
    assert [world.body(id).user for id in ids] == users.tolist()
    assert (world.read_centers(ids, np.zeros((3, 2), np.float32)) == centers).all()


def test_bulk_edits_and_reads_agree_with_a_body(world, hero):
    world.teleport_many([hero], [(3, 4)])
    world.set_velocities(np.array([hero.id], np.int32), [(6, 0)])
    world.impulse_many([hero.id], [(0, 6)])
    world.step()
    assert world.moved().tolist() == [hero.id]
    reads = (world.read_mins, world.read_previous_mins, world.read_sizes, world.read_velocities)
    assert [tuple(read([hero])[0]) for read in reads] == [hero.min, (3, 4), (1, 2), (6, 5.5)]
    assert world.read_mins([]).shape == (0, 2)
    world.remove_many(world.ids())
    assert len(world) == 0


def test_cells_are_written_and_read_as_rows(world):
    grid = world.add_grid((0, 10), (1, 1))
    rows = [[grid.add_kind(), -1, grid.add_kind(one_way="+y")], [-1, 0, -1]]
    grid.write((-1, 0), rows)
    assert grid.read((-1, 0), (3, 2)).tolist() == rows
    assert (grid[1, 0], grid[0, 0], grid.filled, grid.body((1, 0)).one_way) == (1, None, 3, "+y")


@pytest.mark.parametrize("grid", [False, True])
def test_a_level_comes_and_goes(grid):
    world, level = jostle.World(), jostle.load_level(MAP, auto=True, grid=grid)
    placed = level.spawn(world, lambda piece: {"friction": 0.25})
    found = world.overlap((-1e4, -1e4), (2e4, 2e4))
    assert found and all(placed.piece(body).source.layer and body.friction == 0.25 for body in found)
    assert bool(level.grids) == grid
    placed.remove()
    assert world.overlap((-1e4, -1e4), (2e4, 2e4)) == []


def test_a_level_leaves_a_grid_that_took_its_id():
    world = jostle.World()
    placed = jostle.load_level(MAP, auto=True, grid=True).spawn(world)
    world.grids()[0].remove()
    own = world.add_grid((0, 0), (1, 1))
    own[0, 0] = own.add_kind()
    assert placed.piece(own.body((0, 0))) is None
    placed.remove()
    assert world.grids() == [own]


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_pickle_keeps_bodies_with_their_world(world, hero, duplicate):
    grid, start = world.add_grid((0, 10), (1, 1)), world.checkpoint()
    world.step()
    other, names, grids, checkpoint = duplicate((world, {hero: "hero"}, {grid}, start))
    assert names == {other.body(hero.id): "hero"} and grids == set(other.grids()) and other.history == 4
    assert stepped(other) == stepped(world)
    other.restore(checkpoint)
    assert other.snapshot() == start.snapshot()


def test_a_replay_gives_each_tick_and_cannot_be_edited(world, hero):
    world.start_recording()
    hashes = [stepped(world, 1) for _ in range(5)]
    replay = jostle.Replay(world.flush_recording() + world.take_recording())
    assert [played.hash() for played in replay] == hashes
    assert replay.has_ended and replay.step_version == jostle.STEP_VERSION
    with pytest.raises(jostle.InvalidError):
        replay.world.step()


def test_a_step_lets_other_threads_run():
    world, go, ran = heap(), threading.Lock(), []
    go.acquire()
    other = threading.Thread(target=lambda: ran.append(go.acquire()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # So the other runs only if this one lets go by itself.
    try:
        other.start()
        go.release()
        while not ran and world.tick < 5000:
            world.step()
        assert ran
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_threads_that_share_a_world_take_turns():
    world = heap(threads=2)
    others = [threading.Thread(target=stepped, args=(world,)) for _ in range(3)]
    for other in others:
        other.start()
    for other in others:
        other.join()
    assert world.hash() == stepped(heap(), 60)


@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_steps_on_threads_of_its_own():
    world, context = heap(threads=2), multiprocessing.get_context("fork")
    world.step()
    hashes = context.Queue()
    context.Process(target=lambda: hashes.put(stepped(world)), daemon=True).start()
    assert hashes.get(timeout=60) == stepped(world)
