"""Races Rust and pymunk, with every place read on every tick. `docs/performance.md` has the method.

cargo build --release --package jostle-cli --package jostle-bindings --bins --example baseline
target/python/venv/bin/python bindings/python/bench.py target/release/jostle [SCENE]...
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
ROUNDS = 5
TRIAL = 20
"""The ticks by which the quicker of pymunk's two broadphases is picked."""
SCENES = ["gas", "horde", "pile", "level", "mixed", "bullets"]


def stress_scene(program: str, name: str) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "scene.snapshot")
        flags = ["--bodies", str(BODIES), "--ticks", "0", "--save", str(file)]
        subprocess.run([program, "run", f"stress:{name}", *flags], check=True, capture_output=True)
        return jostle.World.from_snapshot(file.read_bytes()).snapshot()


def milliseconds(tick: Callable[[], object], ticks: int = TICKS) -> float:
    start = time.perf_counter()
    for _ in range(ticks):
        tick()
    return (time.perf_counter() - start) * 1e3 / ticks


def race_python(snapshot: bytes) -> tuple[float, int]:
    world = jostle.World.from_snapshot(snapshot, sleep=False)
    ids = np.array([body.id for body in world if body.kind != "static"], np.uint64)

    def tick() -> None:
        world.step()
        world.read_centers(ids)

    return milliseconds(tick), world.hash()


def race_rust(snapshot: bytes) -> tuple[float, int]:
    printed = subprocess.check_output([BASELINE, str(TICKS)], input=snapshot).split()
    return float(printed[0]), int(printed[1], 16)


def race_pymunk(snapshot: bytes, has_spatial_hash: bool, ticks: int) -> float:
    world, space = jostle.World.from_snapshot(snapshot), pymunk.Space()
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

    return milliseconds(tick, ticks)


def main(program: str, *chosen: str) -> None:
    print(f"Python {sys.version.split()[0]}, pymunk {pymunk.version}\n")
    print("| Scene | Rust, ms | Python, ms | Python / Rust | pymunk, ms | Times as fast |")
    print("| --- | ---: | ---: | ---: | ---: | ---: |")
    for name in chosen or SCENES:
        snapshot = stress_scene(program, name)
        rounds = [(race_rust(snapshot), race_python(snapshot)) for _ in range(ROUNDS)]
        (rust, rust_hash), (python, python_hash) = map(min, zip(*rounds, strict=True))
        assert python_hash == rust_hash
        has_spatial_hash = race_pymunk(snapshot, True, TRIAL) < race_pymunk(snapshot, False, TRIAL)
        peer = race_pymunk(snapshot, has_spatial_hash, TICKS)
        print(f"| `{name}` | {rust:.2f} | {python:.2f} | {python / rust:.2f} | {peer:.1f} | {peer / python:.1f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
