"""`jostle run FILE --ticks N --log F` and `jostle replay FILE`, through the Python package. Each prints the last hash."""

import json
import os
import sys
from argparse import ArgumentParser
from pathlib import Path

import jostle
from report import hash_of, log_line
from scene import Scene


def run(file: Path, ticks: int, log: Path | None) -> jostle.World:
    scene = Scene(json.loads(file.read_bytes()))
    with open(log or os.devnull, "w", encoding="utf-8") as lines:
        for _ in range(ticks):
            answers = scene.step()
            if log:
                print(json.dumps(log_line(scene, answers)), file=lines)
    return scene.world


def replay(file: Path) -> jostle.World:
    played = jostle.Replay(file.read_bytes())
    while played.step():
        pass
    return played.world


def main() -> None:
    parser = ArgumentParser(prog="run")
    parser.add_argument("verb", choices=["run", "replay"])
    parser.add_argument("file", type=Path)
    parser.add_argument("--ticks", type=int, default=600)
    parser.add_argument("--log", type=Path)
    given = parser.parse_args()
    try:
        print(hash_of(run(given.file, given.ticks, given.log) if given.verb == "run" else replay(given.file)))
    except KeyError as key:
        sys.exit(f"error: {given.file}: the key {key} is missing")
    except (jostle.Error, LookupError, OSError, TypeError, ValueError) as error:
        sys.exit(f"error: {given.file}: {error}")


if __name__ == "__main__":
    main()
