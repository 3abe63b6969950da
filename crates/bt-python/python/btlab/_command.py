"""Plays a game with a `world.command` on an executor's workers, each of which keeps its own copies of it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock, Thread
from uuid import uuid4

from ._native import Outcome, Trial, World

IDLE_SECONDS = 30
"""An executor cannot tell its workers that a search is over, so they end a game that has been idle for this long."""


@dataclass(frozen=True)
class Command:
    """The `play` function of one call of `evolve` or `evaluate`. The next call starts the game afresh."""

    out: Path | None
    """The run folder. A worker that can see it adds the game's output to the log there."""
    call: str = field(default_factory=lambda: uuid4().hex)

    def __call__(self, trial: Trial) -> Outcome:
        with self._world(trial) as world:
            return world.play(trial)

    def close(self) -> None:
        """Ends the copies that threads of this process have started."""
        with _lock:
            if kept := _kept.pop(self, None):
                kept.world.close()

    @contextmanager
    def _world(self, trial: Trial) -> Iterator[World]:
        with _lock:
            if self not in _kept:
                _kept[self] = _Kept(World(trial.experiment, None))
                Thread(target=self._close_when_idle, daemon=True).start()
                if self.out is not None and self.out.is_dir():
                    _kept[self].world.log_into(self.out)
            kept = _kept[self]
            kept.players += 1
        try:
            yield kept.world
        finally:
            with _lock:
                kept.players, kept.last_use = kept.players - 1, time.monotonic()

    def _close_when_idle(self) -> None:
        while self in _kept:
            time.sleep(1)
            with _lock:
                if (kept := _kept.get(self)) and not kept.players and time.monotonic() > kept.last_use + IDLE_SECONDS:
                    _kept.pop(self).world.close()


@dataclass
class _Kept:
    world: World
    players: int = 0
    last_use: float = field(default_factory=time.monotonic)


_kept: dict[Command, _Kept] = {}
_lock = Lock()
