"""A worker process, which plays one game as its pool orders."""

import mmap
import os
import signal

import cv2
import numpy as np

from arena.workers import Parent
from arena_retro.emulation.game import Replay, RetroGame


def serve(pool: Parent, memory: int) -> None:
    # There are more workers than cores. The learner is alone, so it must not wait for its turn.
    os.nice(15)
    cv2.setNumThreads(0)
    job, slot = pool.receive()
    row = np.frombuffer(mmap.mmap(memory, 0), job.row)[slot, ...]
    game = (Replay if job.movie else RetroGame)(job, row)
    pool.send()
    while True:
        name, *arguments = pool.receive() or ["step"]
        # Stuck inside the emulator, a worker can't see its pool go. This ends it even there.
        signal.setitimer(signal.ITIMER_PROF, 10 if name == "step" else 300)
        pool.send(getattr(game, name)(*arguments))
