"""A batch of environments, shared out among one worker process for each core."""

import contextlib
import pickle
import sys
from collections.abc import Sequence
from typing import Any

import cloudpickle
import numpy as np

from arena.contracts import Array, Backend, Setup, Tick, Variables, View
from arena.errors import ArenaError
from arena.workers import START_PATIENCE, Crew, Parent, Worker

PATIENCE = 30
"""Seconds that a worker may take over a step or a reset of all its games."""


class Pool:
    def __init__(
        self, backend: Backend, setup: Setup, view: View, count: int, threads: int
    ) -> None:
        self._shares = np.array_split(np.arange(count), threads)
        name = f"The worker of gym:{setup.game.name}"
        self._workers = Crew(name, f"{__name__}:serve", threads, stop=_stop)
        with self._workers.closed_on_failure():
            for worker, share in zip(self._workers, self._shares, strict=True):
                # By value, as an environment may be defined in the user's own script.
                worker.send((sys.path, cloudpickle.dumps((backend, setup, view, len(share)))))
            self.frame_space, self.action_space = self._replies(START_PATIENCE)[0]

    def reset(
        self, games: Array, seeds: Array | None, levels: Sequence[str]
    ) -> tuple[Array, Variables]:
        for worker, share in zip(self._workers, self._shares, strict=True):
            worker.send(("reset", games[share], None if seeds is None else seeds[share]))
        return np.concatenate(self._replies(PATIENCE + len(games))), {}

    def send(self, actions: Array) -> None:
        for worker, share in zip(self._workers, self._shares, strict=True):
            worker.send(("step", actions[share]))

    def recv(self) -> Tick:
        frames, rewards, terminated, truncated = map(
            np.concatenate, zip(*self._replies(PATIENCE), strict=True)
        )
        return Tick(frames, rewards, terminated, truncated, variables={})

    def close(self) -> None:
        self._workers.close()

    def _replies(self, patience: int) -> list[Any]:
        return [worker.receive(patience) for worker in self._workers]


def _stop(worker: Worker) -> None:
    # An environment may have files and processes of its own to clear away.
    with contextlib.suppress(ArenaError):
        worker.send(("close",))
        while worker.receive(patience=2) is not None:
            pass
    worker.stop()


def serve(pool: Parent) -> None:
    sys.path[:], order = pool.receive()
    backend, setup, view, count = pickle.loads(order)
    with contextlib.closing(backend.open(setup, view, count, threads=1)) as games:
        pool.send((games.frame_space, games.action_space))
        while True:
            match pool.receive():
                case "reset", mask, seeds:
                    pool.send(games.reset(mask, seeds, [""] * count)[0])
                case "step", actions:
                    games.send(actions)
                    tick = games.recv()
                    pool.send((tick.frames, tick.rewards, tick.terminated, tick.truncated))
                case _:
                    break
    pool.send()
