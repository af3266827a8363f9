"""A batch of games in worker processes. Orders go through sockets, and the rest through memory."""

import mmap
import tempfile
from collections.abc import Sequence

import numpy as np
from gymnasium.spaces import Box, Discrete

from arena.contracts import Array, Tick, Variables
from arena.workers import START_PATIENCE, Crew
from arena_retro.emulation.job import Job

STEP_PATIENCE = 8
"""Seconds that a worker may take over a step, which needs milliseconds, before it is hung."""


class Pool:
    def __init__(self, job: Job, count: int) -> None:
        size = count * job.row.itemsize
        self.frame_space = Box(0, 255, job.frame_shape, np.uint8)
        self.action_space = Discrete(len(job.combos))
        self._names = job.variables
        self._patience = STEP_PATIENCE + (job.skip * count) // 1000
        # A file with no name, so that nothing is left behind however the run ends.
        with tempfile.TemporaryFile() as memory:
            memory.truncate(size)
            self._rows = np.frombuffer(mmap.mmap(memory.fileno(), size), job.row)
            name, target = f"The emulator of {job.id}", "arena_retro.emulation.worker:serve"
            self._workers = Crew(name, target, count, [memory.fileno()])
        self._playing = dict(enumerate(self._workers))
        with self._workers.closed_on_failure():
            for slot, worker in enumerate(self._workers):
                worker.send((job, slot, count))
            for worker in self._workers:
                worker.receive(START_PATIENCE)
            for level in job.cartridges:
                self._workers[0].send(("prepare", level))
                self._workers[0].receive(START_PATIENCE)

    def reset(
        self, games: Array, seeds: Array | None, levels: Sequence[str]
    ) -> tuple[Array, Variables]:
        slots = np.flatnonzero(games).tolist()
        for slot in slots:
            seed = None if seeds is None else int(seeds[slot])
            self._workers[slot].send(("reset", seed, levels[slot]))
        for slot in slots:
            self._workers[slot].receive(self._patience)
        return self._rows["frame"].copy(), self._variables()

    def send(self, actions: Array) -> None:
        self._rows["action"] = actions
        for worker in self._playing.values():
            worker.send()

    def recv(self) -> Tick:
        # The last to be told is the last to finish, so this process is woken about once.
        for worker in reversed(self._playing.values()):
            worker.receive(self._patience)
        rows = self._rows
        return Tick(
            frames=rows["frame"].copy(),
            rewards=rows["reward"].copy(),
            terminated=rows["over"].copy(),
            truncated=np.zeros(len(rows), bool),
            variables=self._variables(),
            outcomes=rows["outcome"].copy(),
        )

    def freeze(self, slot: int) -> None:
        del self._playing[slot]
        rows = self._rows
        rows["reward"][slot], rows["over"][slot], rows["outcome"][slot] = 0, False, np.nan

    def movie(self, slot: int) -> bytes:
        self._workers[slot].send(("movie",))
        content: bytes = self._workers[slot].receive(self._patience)
        return content

    def close(self) -> None:
        self._workers.close()

    def _variables(self) -> Variables:
        return dict(zip(self._names, self._rows["variables"].T.copy(), strict=True))
