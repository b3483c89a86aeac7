"""Races Rust and pymunk, with every place read on every tick. `docs/performance.md` has the method.

cargo build --release --package jostle-cli --package jostle-bindings --bins --example baseline
taskset -c 0 target/python/venv/bin/python bindings/python/bench.py target/release/jostle [SCENE]...
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import jostle
import numpy as np
import pymunk
import pymunk.batch

BASELINE = Path(__file__).parents[2] / "target/release/examples/baseline"
BODIES = 10_000
TICKS = 300
TURN = 10
"""The engines take turns of so many ticks, so that a slow spell of the machine falls on all."""
SCENES = ["gas", "horde", "pile", "level", "mixed", "bullets"]


Tick = Callable[[], None]


def seconds(tick: Tick) -> float:
    start = time.perf_counter()
    for _ in range(TURN):
        tick()
    return time.perf_counter() - start


def in_jostle(world: jostle.World) -> Tick:
    ids = np.array([body.id for body in world if body.kind != "static"], np.uint64)

    def tick() -> None:
        world.step()
        world.read_centers(ids)

    return tick


def in_pymunk(world: jostle.World, has_spatial_hash: bool) -> Tick:
    space = pymunk.Space()
    space.gravity = world.gravity
    if has_spatial_hash:
        space.use_spatial_hash(2, 10 * len(world))
    for body in world:
        if body.kind == "static":
            shape = pymunk.Poly.create_box_bb(space.static_body, pymunk.BB(*body.min, *body.max))
            # pymunk multiplies a pair's restitutions, where jostle takes the larger.
            shape.elasticity = 1
        else:
            mover = pymunk.Body(body.mass, float("inf"))
            mover.position, mover.velocity = body.center, body.velocity
            shape = pymunk.Poly.create_box(mover, body.size)
            shape.elasticity = body.restitution
            space.add(mover)
        shape.friction = body.friction**0.5
        space.add(shape)
    chase = next((body.chase for body in world if body.chase), None)
    read, written = pymunk.batch.Buffer(), pymunk.batch.Buffer()

    def tick() -> None:
        space.step(1 / world.tick_rate)
        read.clear()
        pymunk.batch.get_space_bodies(space, pymunk.batch.BodyFields.POSITION, read)
        places = np.frombuffer(read.float_buf()).reshape(-1, 2)
        if chase:
            ways = np.array(chase.target) - places
            velocities = ways * chase.speed / np.linalg.norm(ways, axis=1, keepdims=True).clip(1e-9)
            written.set_float_buf(velocities.tobytes())
            pymunk.batch.set_space_bodies(space, pymunk.batch.BodyFields.VELOCITY, written)

    return tick


def race(file: Path) -> tuple[float, float, float]:
    """Milliseconds a tick in Rust, in Python, and in pymunk with the quicker of its two broadphases."""
    world = jostle.World.from_snapshot(file.read_bytes(), sleep=False)
    has_spatial_hash = seconds(in_pymunk(world, True)) < seconds(in_pymunk(world, False))
    ours, theirs, turns = in_jostle(world), in_pymunk(world, has_spatial_hash), []
    with subprocess.Popen([BASELINE, file], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as baseline:
        assert baseline.stdin and baseline.stdout
        for _ in range(TICKS // TURN):
            print(TURN, file=baseline.stdin, flush=True)
            in_rust, hash_in_rust = baseline.stdout.readline().split()
            turns.append((float(in_rust), seconds(ours), seconds(theirs)))
            assert world.hash() == int(hash_in_rust)
    rust, python, peer = np.sum(turns, axis=0) * 1e3 / TICKS
    return rust, python, peer


def main(program: str, *chosen: str) -> None:
    print(f"Python {sys.version.split()[0]}, pymunk {pymunk.version}\n")
    print("| Scene | Rust, ms | Python, ms | Python / Rust | pymunk, ms | Times as fast |")
    print("| --- | ---: | ---: | ---: | ---: | ---: |")
    for name in chosen or SCENES:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "scene.snapshot")
            flags = ["--bodies", str(BODIES), "--ticks", "0", "--save", str(file)]
            subprocess.run([program, "run", f"stress:{name}", *flags], check=True, capture_output=True)
            rust, python, peer = race(file)
        print(f"| `{name}` | {rust:.2f} | {python:.2f} | {python / rust:.2f} | {peer:.1f} | {peer / python:.1f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
