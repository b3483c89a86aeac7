"""A line of `--log`."""

from dataclasses import asdict
from typing import Any

from jostle import Body, Event, Hit, Nearby, World
from names import Names
from scene import Json, Scene


def hash_of(world: World) -> str:
    return f"{world.hash():016x}"


def log_line(scene: Scene, answers: list[tuple[str, Any]]) -> Json:
    world, names = scene.world, scene.names
    return {
        "tick": world.tick,
        "hash": hash_of(world),
        "events": [event_json(names, event) for event in world.events()],
        "answers": [answer_json(names, verb, answer) for verb, answer in answers],
        "bodies": [body_json(names, body) for body in world],
    }


def body_json(names: Names, body: Body) -> Json:
    motion = {"velocity": body.velocity, "push": body.push, "touching": body.touching}
    return {"name": names.refer(body), "min": body.min, "size": body.size, **motion}


def cell_json(names: Names, body: Body) -> Json:
    cell = body.cell
    return {"cell": {"grid": names.refer_to_grid(cell.grid), "at": cell.at}} if cell else {}


def event_json(names: Names, it: Event) -> Json:
    is_alone = it.other == it.body
    told = {
        "kind": it.kind,
        "body": names.refer(it.body),
        "other": None if is_alone else names.refer(it.other),
        **(cell_json(names, it.body) or cell_json(names, it.other)),
        "side": it.side,
        "normal": it.normal,
        "user": it.user,
        "other_user": 0 if is_alone else it.other_user,
    }
    if it.kind in ("begin", "ongoing"):
        return told | {"speed": it.speed, "impulse": it.normal * it.impulse}
    return told | {"fraction": it.fraction} if it.kind == "enter" else told


def found_json(names: Names, it: Hit | Nearby) -> Json:
    named = {"body": names.refer(it.body), **cell_json(names, it.body), "user": it.user}
    if isinstance(it, Nearby):
        return named | {"distance": it.distance}
    return named | {"side": it.side, "normal": it.normal, "fraction": it.fraction, "point": it.point}


def answer_json(names: Names, verb: str, answer: Any) -> object:
    match verb:
        case "resize":
            return answer
        case "ray" | "cast":
            return answer and found_json(names, answer)
        case "get_cells":
            return [asdict(fill) for fill in answer]
        case "overlap" | "point" | "within":
            return sorted(map(names.refer, answer), key=lambda reference: (isinstance(reference, int), reference))
        case _:
            return [found_json(names, found) for found in answer]
