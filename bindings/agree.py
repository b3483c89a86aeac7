"""Holds a package's `run` to Rust: the pinned hashes, and each tick of the log of `tour.json`.

agree.py RUN JOSTLE PINNED_SCENES
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
STRESS_TICKS = "180"
TOUR_TICKS = "120"


def printed(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True).strip()


def check_pins(run: str, scenes: Path) -> None:
    for line in (HERE / "../crates/pins/pins.txt").read_text().splitlines()[1:]:
        name, _, pin, *_ = line.split()
        hashes = [printed(run, "replay", recording) for recording in sorted(scenes.glob(f"{name}.*.recording"))]
        found = hashes[-1] if hashes else printed(run, "run", scenes / f"{name}.json", "--ticks", STRESS_TICKS)
        if found != pin:
            sys.exit(f"{run}: {name} ends in {found}, and is pinned as {pin}")


def tour(program: str) -> list[dict[str, object]]:
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log")
        printed(program, "run", HERE / "tour.json", "--ticks", TOUR_TICKS, "--log", log)
        return [json.loads(line) for line in log.read_text().splitlines()]


def check_tour(run: str, jostle: str) -> None:
    for ours, rust in zip(tour(run), tour(jostle), strict=True):
        for key in ["hash"] if ours.keys() == {"tick", "hash"} else rust:
            if ours[key] != rust[key]:
                sys.exit(f"{run}: on tick {rust['tick']} of the tour, {key} is\n{ours[key]}\nand in Rust\n{rust[key]}")


if __name__ == "__main__":
    run, jostle, scenes = sys.argv[1:]
    check_pins(run, Path(scenes))
    check_tour(run, jostle)
    print(f"{run} agrees with Rust.")
