"""Playing a recording back."""

from collections.abc import Iterator

from . import _native
from ._world import World


class Replay:
    """Plays a recording from any language, and checks each tick's hash. Iterating gives the world after each tick.

    >>> world = World()
    >>> world.start_recording()
    >>> world.step()
    >>> [replayed.tick for replayed in Replay(world.take_recording())]
    [1]
    """

    def __init__(
        self, recording: bytes, *, lenient: bool = False, threads: int = 1, sleep: bool = True, history: int = 0
    ) -> None:
        """Opens a recording at its start. With `lenient`, it goes on past a tick that differs."""
        native = _native.World.replay(recording, lenient, {"threads": threads, "sleep": sleep, "history": history})
        self._world = World.__new__(World)._hold(native, threads, sleep)

    @property
    def world(self) -> World:
        """The world as far as it has been played. It can be read and copied, but not edited."""
        return self._world

    def step(self) -> bool:
        """Plays the next tick's edits and its step; false if none was left. Raises `DivergedError` if it differs."""
        return self._world._native.step_replay(self._world.threads)

    @property
    def has_ended(self) -> bool:
        """Whether it has been played to where `take_recording` ended it. One that was only flushed just runs out."""
        return self._world._native.replay_facts()[0]

    @property
    def first_difference(self) -> int | None:
        """The first tick that has differed from the recording so far."""
        return self._world._native.replay_facts()[1]

    @property
    def step_version(self) -> int:
        """The `STEP_VERSION` that made the recording."""
        return self._world._native.replay_facts()[2]

    def __iter__(self) -> Iterator[World]:
        while self.step():
            yield self._world
