"""A batch of games in worker processes. Orders go through sockets, and the rest through memory."""

import mmap
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import weakref
from collections.abc import Sequence
from multiprocessing import Pipe
from typing import IO, Any

import numpy as np
from gymnasium.spaces import Box, Discrete

from arena.contracts import Array, Tick, Variables
from arena.errors import ArenaError
from arena_retro.emulation.job import Job

STEP_PATIENCE = 8
"""Seconds that a worker may take over a step, which needs milliseconds, before it is hung."""
START_PATIENCE = 300


class Worker:
    def __init__(self, name: str, memory: IO[bytes]) -> None:
        self._name = name
        self._connection, theirs = Pipe()
        with theirs:
            handles = theirs.fileno(), memory.fileno()
            # A new interpreter: a fork would inherit torch, and a spawn rerun the user's script.
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "arena_retro.emulation.worker", *map(str, handles)],
                pass_fds=handles,
                stdin=subprocess.DEVNULL,
                stdout=2,
                process_group=0,
                env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
            )

    def order(self, name: str | None = None, *arguments: Any) -> None:
        """With no name, the order is to step."""
        try:
            self._connection.send_bytes(pickle.dumps((name, arguments)) if name else b"")
        except ConnectionError:
            raise self._death() from None

    def wait(self, patience: int) -> Any:
        try:
            # In slices, so that time spent suspended or asleep doesn't count.
            if not any(self._connection.poll(1) for _ in range(patience)):
                raise ArenaError(f"The emulator of {self._name} hung for {patience} seconds.")
            reply = self._connection.recv_bytes()
        except (EOFError, ConnectionError):
            raise self._death() from None
        result = pickle.loads(reply) if reply else None
        if isinstance(result, ArenaError):
            raise type(result)(f"{self._name} can't be played: {result}")
        return result

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        self._connection.close()

    def _death(self) -> ArenaError:
        status = self.process.wait()
        cause = f"signal {signal.Signals(-status).name}" if status < 0 else f"exit status {status}"
        return ArenaError(f"The emulator of {self._name} died, with {cause}.")


class Pool:
    def __init__(self, job: Job, count: int) -> None:
        size = count * job.row.itemsize
        self.frame_space = Box(0, 255, job.frame_shape, np.uint8)
        self.action_space = Discrete(len(job.combos))
        self._names = job.variables
        self._patience = STEP_PATIENCE + (job.skip * count) // 1000
        self._workers: list[Worker] = []
        self._stop = weakref.finalize(self, _stop, self._workers)
        try:
            # A file with no name, so that nothing is left behind however the run ends.
            with tempfile.TemporaryFile() as memory:
                memory.truncate(size)
                self._rows = np.frombuffer(mmap.mmap(memory.fileno(), size), job.row)
                self._workers.extend(Worker(job.id, memory) for _ in range(count))
            for slot, worker in enumerate(self._workers):
                worker.order("open", job, slot)
            for worker in self._workers:
                worker.wait(START_PATIENCE)
            for level in job.cartridges:
                self._workers[0].order("prepare", level)
                self._workers[0].wait(START_PATIENCE)
        except BaseException:
            self.close()
            raise

    def reset(
        self, games: Array, seeds: Array | None, levels: Sequence[str]
    ) -> tuple[Array, Variables]:
        slots = np.flatnonzero(games).tolist()
        for slot in slots:
            seed = None if seeds is None else int(seeds[slot])
            self._workers[slot].order("reset", seed, levels[slot])
        for slot in slots:
            self._workers[slot].wait(self._patience)
        return self._rows["frame"].copy(), self._variables()

    def send(self, actions: Array) -> None:
        self._rows["action"] = actions
        for worker in self._workers:
            worker.order()

    def recv(self) -> Tick:
        for worker in self._workers:
            worker.wait(self._patience)
        rows = self._rows
        return Tick(
            frames=rows["frame"].copy(),
            rewards=rows["reward"].copy(),
            terminated=rows["over"].copy(),
            truncated=np.zeros(len(rows), bool),
            variables=self._variables(),
            outcomes=rows["outcome"].copy(),
        )

    def movie(self, slot: int) -> bytes:
        self._workers[slot].order("movie")
        content: bytes = self._workers[slot].wait(self._patience)
        return content

    def close(self) -> None:
        self._stop()

    def _variables(self) -> Variables:
        return dict(zip(self._names, self._rows["variables"].T.copy(), strict=True))


def _stop(workers: list[Worker]) -> None:
    for worker in workers:
        worker.stop()
